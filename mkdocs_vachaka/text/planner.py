"""Turns a block's lines into a plan."""

import re
from collections.abc import Collection, Sequence

from ganapati import meter_name

from mkdocs_vachaka.text.limits import limit_finding
from mkdocs_vachaka.text.plan import Finding, Kind, Part, Piece, Plan, Word, gloss_of
from mkdocs_vachaka.text.tunes import REFERENCES


def plan_block(
    lines: Sequence[str],
    *,
    metre: str | None = None,
    kind: Kind | None = None,
    ref: str | None = None,
    script: str | None = None,
    references: Collection[str] = REFERENCES,
) -> Plan:
    if finding := limit_finding(lines):
        return Plan((), (finding,), "devanagari")
    pieces = tuple(
        Piece(words)
        for at, line in enumerate(lines)
        if gloss_of(line) is None
        and (words := tuple(Word(at, *m.span(), m[0]) for m in re.finditer("[ँ-ॐॠ-ॣ]+", line)))
    )
    if not pieces:
        return Plan((), (Finding("error", "empty", "The block has no Sanskrit."),), "devanagari")
    metre = metre or meter_name(" ".join(piece.text for piece in pieces)) or None
    ref = ref or (metre if metre and metre in references else "anuṣṭubh")
    return Plan(
        (Part(kind or ("chant" if metre else "read"), metre, ref, pieces),), (), "devanagari"
    )


def plan_lines(
    lines: Sequence[str],
    *,
    metre: str | None = None,
    ref: str | None = None,
    script: str | None = None,
    references: Collection[str] = REFERENCES,
) -> Plan:
    return plan_block(lines, metre=metre, kind="chant", ref=ref, references=references)
