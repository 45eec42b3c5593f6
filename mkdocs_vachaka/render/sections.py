"""Sections: blocks as the library and job files give them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.log import log
from mkdocs_vachaka.render.blocks import Block, Planned, Planner, check_findings, raise_problems
from mkdocs_vachaka.render.options import OPTION_NAMES, read_options
from mkdocs_vachaka.text.plan import Plan

# These two are for pages, so a section's own may hold anything.
_OPTIONS = set(OPTION_NAMES) - {"id", "title"}


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, kind) for item in value)


def block_of(section: Any, where: str) -> Block:
    """Keys that are no option are left alone: a job may carry fields of its own."""
    try:
        if not isinstance(section, Mapping) or not _is_list_of(str, section.get("lines")):
            raise VachakaError('It needs "lines", a list of strings.')
        given = {k: v for k, v in section.items() if str(k).partition(".")[0] in _OPTIONS}
        options = read_options(given)
        if not options.get("recite", True):
            raise VachakaError("`recite` cannot be false here. Leave the section out instead.")
    except VachakaError as error:
        raise VachakaError(f"{where}: {error}") from error
    return Block(tuple(section["lines"]), options, where)


def warn_of_mistyped(keys: Iterable[Any]) -> None:
    """No error, since a field of the job's own, such as `page`, may be as near to an option."""
    for name in sorted({str(key).partition(".")[0] for key in keys} - _OPTIONS):
        for meant in get_close_matches(name.lower(), _OPTIONS, n=1, cutoff=0.75):
            log.warning("vachaka: a section's `%s` is ignored. Did you mean `%s`?", name, meant)


def plan_sections(planner: Planner, sections: Any, where: str) -> list[Planned]:
    """`where` goes before "section N" in messages."""
    if not isinstance(sections, list | tuple) or not sections:
        raise VachakaError(f'{where}"sections" must be a list with at least one section.')
    planned = []
    for number, section in enumerate(sections, 1):
        block = block_of(section, f"{where}section {number}")
        if section.get("parts"):
            plan = _plan_parts(planner, block, section["parts"])
            planned.append(Planned.of(block, plan, planner.settings))
        else:
            planned.append(planner.plan(block))
    return planned


def check_sections(sections: Sequence[Planned]) -> Counter[str]:
    """As for a site's blocks, but here it is an error if nothing of one can be spoken."""
    raise_problems(
        [f"{s.block.where}: {f.message}" for s in sections if not s.orders for f in s.findings]
    )
    return check_findings(sections)


def _plan_parts(planner: Planner, block: Block, parts: Sequence[Any]) -> Plan:
    """A section may divide itself, as `[{"lines": [0, 1], "meter": "anuṣṭubh"}, ...]`."""
    valid = _is_list_of(Mapping, parts) and all(_is_list_of(int, p.get("lines")) for p in parts)
    named = [line for part in parts for line in part["lines"]] if valid else []
    if not named or named != sorted(set(named) & set(range(len(block.lines)))):
        raise VachakaError(
            f'{block.where}: each of "parts" needs "lines": indexes into the section\'s lines, '
            "from 0, in order and each used once."
        )
    plans = []
    for part in parts:
        metre = part.get("meter") or part.get("metre")
        options = block.options | ({"metre": str(metre)} if metre else {"kind": "read"})
        own = set(part["lines"])
        lines = tuple(line if at in own else "" for at, line in enumerate(block.lines))
        if any(char.isalpha() for line in lines for char in line):
            plans.append(planner.plan(Block(lines, options, block.where)).plan)
    if not plans:
        return planner.plan(block).plan
    return Plan(
        tuple(part for plan in plans for part in plan.parts),
        tuple(finding for plan in plans for finding in plan.findings),
        plans[0].script,
    )
