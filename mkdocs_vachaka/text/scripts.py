"""The scripts that a block can be typed or shown in."""

from collections.abc import Sequence

from indic_transliteration import sanscript

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.text.plan import Plan

SCRIPTS = ("devanagari", "iast", "iso", "hk", "itrans", "slp1", "kannada", "telugu", "malayalam")


def script_name(name: str) -> str:
    if name.lower() not in SCRIPTS:
        raise VachakaError(f"Unknown script {name!r}. Choose from: {', '.join(SCRIPTS)}.")
    return name.lower()


def switch_script(lines: Sequence[str], plan: Plan, target: str) -> list[list[str]]:
    return [
        [sanscript.transliterate(s, plan.script, script_name(target)) for s in row]
        if len(row) > 1
        else row
        for row in plan.segments(lines)
    ]
