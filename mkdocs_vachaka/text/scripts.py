"""The scripts that a block can be typed or shown in. Importing this module is cheap."""

from collections.abc import Sequence
from difflib import get_close_matches

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.text.plan import Plan

ROMAN = ("iast", "iso", "hk", "itrans", "slp1")
INDIC = (
    "devanagari",
    "kannada",
    "telugu",
    "malayalam",
    "tamil",
    "grantha",
    "bengali",
    "assamese",
    "oriya",
    "gujarati",
    "gurmukhi",
    "sinhala",
    "sharada",
    "siddham",
    "newa",
)
SCRIPTS = (*INDIC, *ROMAN)

_OTHER_NAMES = {
    "devanāgarī": "devanagari",
    "harvardkyoto": "hk",
    "iso15919": "iso",
    "odia": "oriya",
    "bangla": "bengali",
}


def script_name(name: str) -> str:
    """The canonical name of a script."""
    key = "".join(filter(str.isalnum, name.lower()))
    key = _OTHER_NAMES.get(key, key)
    if key in SCRIPTS:
        return key
    hint = "".join(f" Did you mean {close}?" for close in get_close_matches(key[:40], SCRIPTS, 1))
    raise VachakaError(f"Unknown script “{name[:40]}”.{hint} Choose from: {', '.join(SCRIPTS)}.")


def library_name(script: str) -> str:
    """indic-transliteration's name for it. Tamil spells Sanskrit only with numbered letters."""
    return "tamil_superscripted" if script == "tamil" else script


def switch_script(lines: Sequence[str], plan: Plan, target: str) -> list[list[str]]:
    """`plan.segments(lines)`, for a reader of another script."""
    from mkdocs_vachaka.text.switching import switch

    return switch(lines, plan, script_name(target))
