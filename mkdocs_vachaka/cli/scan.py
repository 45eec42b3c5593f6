"""`scan`: what would be recited, and how."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import click

from mkdocs_vachaka.cli.common import FILE, open_site, site_options
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.log import counted
from mkdocs_vachaka.render.blocks import Planned, Planner
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.pipeline import Pipeline
from mkdocs_vachaka.render.settings import Settings
from mkdocs_vachaka.render.takes import Order, Take, Takes
from mkdocs_vachaka.text.plan import Part

# About the mean of the references' own rates.
_SECONDS_PER_SYLLABLE = 0.3
_MISS = 3


@click.command()
@site_options
@click.option("--jsonl", type=FILE, help='Plan the "text" of each row of this file instead.')
@click.option("--check", is_flag=True, help=f"Exit with {_MISS} if anything is left to render.")
def scan(config_file: Path | None, built: Path | None, jsonl: Path | None, check: bool) -> None:
    """List each block's metre, tune, findings and cache state. Makes no sound."""
    if jsonl:
        whole, left = _scan_rows(jsonl), 0
    else:
        with open_site(config_file, built) as (project, pages, pipeline):
            planner = pipeline.planner(project.scripts)
            blocks = [planner.plan(found.block) for page in pages for found in page.blocks]
            problems = [problem for page in pages for problem in page.problems]
            whole, left = _scan_blocks(blocks, problems, pipeline.takes(pipeline.first_voice))
    if not whole:
        raise SystemExit(1)
    if check and left:
        raise SystemExit(_MISS)


def _scan_blocks(
    blocks: Sequence[Planned], problems: Sequence[str], takes: Takes
) -> tuple[bool, int]:
    """Whether there is no error, and how many pieces are left to render."""
    from mkdocs_vachaka.text.syllables import count_syllables

    levels = Counter(error=len(problems))
    left: set[Order] = set()
    for planned in blocks:
        verdicts = {order: takes.judge(order) for order in planned.orders}
        missing = {order for order, take in verdicts.items() if not isinstance(take, Take)}
        left |= missing
        state = f"{counted(len(missing), 'piece')} to render" if missing else "cached"
        if any(isinstance(t, Take) and (t.cer or 0) > o.max_cer for o, t in verdicts.items()):
            state += ", doubtful"
        click.echo(f"{planned.block.where}: {state if planned.orders else 'not recited'}")
        for line, parts in groupby(map(_describe, planned.plan.parts if planned.orders else ())):
            repeats = len(list(parts))
            click.echo(f"  {line}" + (f" (×{repeats})" if repeats > 1 else ""))
        for level, _, message in planned.findings:
            levels[level] += 1
            click.echo(f"  {level}: {message}")
    for problem in problems:
        click.echo(f"error: {problem}")
    syllables = sum(count_syllables(order.request.text) * order.request.pace for order in left)
    findings = ", ".join(counted(levels[level], level) for level in ("error", "warning", "notice"))
    click.echo(
        f"{counted(len(blocks) + len(problems), 'block')}; {findings}; "
        f"{counted(len(left), 'piece')} left to render with the {takes.voice} voice, "
        f"about {syllables * _SECONDS_PER_SYLLABLE / 3600:.2f} hours of sound."
    )
    return not levels["error"], len(left)


def _describe(part: Part) -> str:
    metre = (part.metre or "prose") if part.exact else f"nearly {part.metre}"
    if part.kind == "read":
        return f"{metre}, read against {part.ref}"
    return f"{metre}, chanted to the {'borrowed ' if part.borrowed else ''}tune of {part.ref}"


def _scan_rows(path: Path) -> bool:
    """A row out for each row in, so that the two files stay in step past a bad one."""
    from mkdocs_vachaka.render.jobs import as_row, numbered_lines, parse_row

    whole = True
    with Store(None) as store:
        planner = Pipeline(Settings(), store, Path.cwd()).planner()
        for where, line in numbered_lines(path):
            try:
                result = _scan_row(planner, parse_row(line))
            except VachakaError as error:
                click.echo(f"Error: {where}: {error}", err=True)
                result = {
                    "parts": [],
                    "findings": [{"level": "error", "message": f"{where}: {error}"}],
                }
                whole = False
            click.echo(as_row(result), nl=False)
    return whole


def _scan_row(planner: Planner, row: dict[str, Any]) -> dict[str, Any]:
    from mkdocs_vachaka.render.sections import block_of

    if not isinstance(row.get("text"), str):
        raise VachakaError('It needs a "text", a string.')
    # Not `metre` or `kind`: in a corpus those are labels, and must not become the answer.
    section = {"lines": row["text"].splitlines(), "script": row.get("script")}
    plan = planner.plan(block_of(section, "its options")).plan
    parts = [
        {"kind": p.kind, "metre": p.metre, "ref": p.ref, "pieces": [c.text for c in p.pieces]}
        for p in plan.parts
    ]
    findings = [{"level": level, "message": message} for level, _, message in plan.findings]
    return {"parts": parts, "findings": findings}
