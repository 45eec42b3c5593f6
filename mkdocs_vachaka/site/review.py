"""The review page: each piece beside what was heard of it, worst first."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from mkdocs_vachaka.ear.score import differences, first_word_missing
from mkdocs_vachaka.files import write_whole
from mkdocs_vachaka.render.audio import excerpt
from mkdocs_vachaka.render.blocks import Planned
from mkdocs_vachaka.render.pipeline import Pipeline
from mkdocs_vachaka.render.recitations import Recitations
from mkdocs_vachaka.render.timings import Checked, checked, is_doubtful
from mkdocs_vachaka.text.plan import Part
from mkdocs_vachaka.theme_files import theme_dir

_BARS = 200


class _Row(NamedTuple):
    planned: Planned
    voice: str
    part: Part
    checked: Checked

    @property
    def flags(self) -> list[str]:
        part, (piece, order, take, *_) = self.part, self.checked
        heard = take.transcript
        flags = {
            "doubtful": is_doubtful(order, take),
            "first word not heard": heard is not None and first_word_missing(piece.text, heard),
            "inexact metre": not part.exact,
            "borrowed tune": part.borrowed,
            "verse read as prose": _is_verse_read(self.planned, part),
            "estimated word times": take.estimated,
        }
        return [name for name, raised in flags.items() if raised]

    def badness(self) -> tuple[bool, float, int]:
        take = self.checked.take
        return is_doubtful(self.checked.order, take), take.cer or 0, len(self.flags)


def _is_verse_read(planned: Planned, part: Part) -> bool:
    """In a metre that has no tune, or set out like a verse that did not scan."""
    if part.kind == "chant":
        return False
    return part.metre is not None or (
        len(part.lines) in (2, 4) and "kind" not in planned.block.options
    )


def write_review(
    pipeline: Pipeline, blocks: Sequence[Planned], folder: Path, most: int, themes: Sequence[Path]
) -> Path:
    rows: list[_Row] = []
    for recited in pipeline.recite(blocks):
        planned = recited.planned
        parts = (part for part in planned.plan.parts for _ in part.pieces)
        pieces = checked(planned, recited.timed, pipeline.settings.tries)
        rows += (_Row(planned, recited.voice, *pair) for pair in zip(parts, pieces, strict=True))
    place = {planned: index for index, planned in enumerate(blocks)}
    rows.sort(key=lambda row: place[row.planned])
    first_rows = [row for row in rows if row.checked.piece is row.part.pieces[0]]
    rows.sort(key=_Row.badness, reverse=True)
    if not folder.exists():
        write_whole(folder / ".gitignore", b"*\n")
    loader = FileSystemLoader([*(theme / "vachaka" for theme in themes), theme_dir()])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    page = environment.get_template("review.html").render(
        cards=_cards(pipeline, rows[:most], folder),
        pieces=len(rows),
        doubtful=sum(row.badness()[0] for row in rows),
        borrowed=[row for row in first_rows if row.part.borrowed],
        read_as_prose=[row for row in first_rows if _is_verse_read(row.planned, row.part)],
        findings=[(b.block.where, finding) for b in blocks for finding in b.findings],
    )
    write_whole(folder / "index.html", page.encode())
    return folder / "index.html"


def _cards(pipeline: Pipeline, rows: Sequence[_Row], folder: Path) -> list[dict[str, Any]]:
    """Each with the very mp3 that the site will publish."""
    cards, written = [], set()
    recitations = {v: Recitations(pipeline.takes(v)) for v in {row.voice for row in rows}}
    for row in rows:
        recited = recitations[row.voice].get(row.planned)
        assert recited
        if recited.audio not in written:
            write_whole(folder / recited.audio, recited.mp3)
            written.add(recited.audio)
        piece, _, take, *_ = row.checked
        text, heard = [(piece.text, False)], None
        if take.transcript is not None:
            text, heard = differences(piece.text, take.transcript)
        length = take.end - take.start
        words = [
            (word.spoken, 100 * (start - take.start) / length, 100 * (end - start) / length)
            for word, (start, end) in zip(piece.words, take.words, strict=True)
        ]
        wave = _waveform(excerpt(recited.mp3, take.start, take.end))
        cards.append(
            {"row": row, "audio": recited.audio, "text": text, "heard": heard}
            | {"words": words, "wave": wave}
        )
    return cards


def _waveform(audio: np.ndarray) -> str:
    """An SVG path of bars, in a box `_BARS` wide that runs from -20 to 20."""
    peaks = np.array([np.abs(bar).max(initial=0) for bar in np.array_split(audio, _BARS)])
    heights = np.ceil(20 * peaks / max(peaks.max(), 1e-6)).astype(int)
    return "".join(f"M{x}.5 {-height}V{height}" for x, height in enumerate(heights))
