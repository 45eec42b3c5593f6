"""A block arranged as the rows that its template sets."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from mkdocs_vachaka.site.verse import Verse
from mkdocs_vachaka.text.plan import Part, gloss_of

# ISO 15924 codes. Every other scheme that can be typed or chosen is a romanisation.
_SCRIPT_CODES = {
    "assamese": "Beng",
    "bengali": "Beng",
    "devanagari": "Deva",
    "grantha": "Gran",
    "gujarati": "Gujr",
    "gurmukhi": "Guru",
    "kannada": "Knda",
    "malayalam": "Mlym",
    "newa": "Newa",
    "oriya": "Orya",
    "sharada": "Shrd",
    "siddham": "Sidd",
    "sinhala": "Sinh",
    "tamil": "Taml",
    "telugu": "Telu",
}


class Metre(NamedTuple):
    """`pattern` has a space between pādas. `tune` is given when it is another metre's."""

    name: str
    pattern: str
    exact: bool
    tune: str | None


@dataclass(slots=True)
class Row:
    """One line of a block.

    `segments` alternate between unspoken text and words. `times` has the start of each word and
    then the end of the line. A line that `opens` a verse is where repeating that verse begins,
    and `metre` is set on it where the block changes metre.
    """

    kind: Literal["line", "gloss", "blank"]
    segments: list[str]
    times: str = ""
    opens: bool = False
    prose: bool = False
    doubtful: bool = False
    metre: Metre | None = None


def language_tag(script: str) -> str:
    return f"sa-{_SCRIPT_CODES.get(script, 'Latn')}"


def arrange(verse: Verse) -> tuple[Metre | None, list[Row]]:
    """The metre for the block's head, if it has only one or opens in one, and its rows."""
    rows = list(map(_row, verse.lines, verse.plan.segments(verse.lines)))
    spans = [(part, part.lines) for part in verse.plan.parts]
    _mark_verses(rows, spans)
    if verse.entry:
        for row, line in zip(rows, verse.entry["lines"], strict=True):
            if line:
                row.times = " ".join([*(str(word[1]) for word in line["w"]), str(line["e"])])
        for (_, lines), heard in zip(spans, verse.entry["parts"], strict=True):
            if heard.get("doubtful"):
                for at in lines:
                    rows[at].doubtful = True
    changes = [row for row in rows if row.metre]
    if len(changes) != 1 and not rows[0].metre:
        return None, rows
    metre, changes[0].metre = changes[0].metre, None
    return metre, rows


def _row(line: str, segments: list[str]) -> Row:
    if (gloss := gloss_of(line)) is not None:
        return Row("gloss", [gloss]) if gloss else Row("blank", [])
    return Row("line", segments) if line.strip() else Row("blank", [])


def _mark_verses(rows: list[Row], spans: list[tuple[Part, list[int]]]) -> None:
    named, last_line, after_heading = None, -1, False
    first = rows[0]
    for part, lines in spans:
        # A speaker's line is repeated with the verse that it stands over.
        introduced = after_heading and part.metre and lines[0] == last_line + 1
        if lines[0] > last_line and not introduced:
            first = rows[lines[0]]
            first.opens = True
        if part.metre is None:
            for at in lines:
                rows[at].prose = True
        else:
            tune = part.ref if part.borrowed else None
            metre = Metre(part.metre, " ".join(part.pattern), part.exact, tune)
            if metre != named and not first.metre:
                first.metre = named = metre
        last_line, after_heading = lines[-1], part.metre is None and len(part.pieces) == 1
