"""How much text a block may hold, and how much a voice is given at once."""

import re
from collections.abc import Sequence

from mkdocs_vachaka.text.plan import Finding

MAX_BLOCK_CHARACTERS = 1_000_000
MAX_BLOCK_LINES = 50_000
MAX_LINE_CHARACTERS = 200_000
MAX_WORD_CHARACTERS = 5_000

# In syllables. The model is trusted with 44, and with one unbroken word of up to 68.
PROSE_PIECE = 24
LONGEST_PIECE = 44
LONGEST_WORD = 68
# It renders a piece this short almost silent.
SCRAP = 2

_OVERLONG_WORD = re.compile(rf"(?<!\S)\S{{{MAX_WORD_CHARACTERS + 1}}}")


def limit_finding(lines: Sequence[str]) -> Finding | None:
    """The error for a block that is past a limit, or None."""
    problem = _problem(lines)
    return Finding("error", "too long", problem) if problem else None


def _problem(lines: Sequence[str]) -> str | None:
    for size, limit, unit in (
        (len(lines), MAX_BLOCK_LINES, "lines"),
        (sum(map(len, lines)), MAX_BLOCK_CHARACTERS, "characters"),
    ):
        if size > limit:
            return (
                f"The block has {size:,} {unit}, and the limit is {limit:,}. "
                "Divide it into several blocks."
            )
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE_CHARACTERS:
            return (
                f"Line {number} has {len(line):,} characters, and the limit is "
                f"{MAX_LINE_CHARACTERS:,}. Break it into several lines."
            )
        if len(line) > MAX_WORD_CHARACTERS and _OVERLONG_WORD.search(line):
            return (
                f"Line {number} has a word longer than the limit of {MAX_WORD_CHARACTERS:,} "
                "characters. Put spaces between its words."
            )
    return None
