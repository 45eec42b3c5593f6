"""Joins takes into a recitation, and times its words."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.render.blocks import Planned
from mkdocs_vachaka.render.takes import Take, Takes
from mkdocs_vachaka.text.plan import Piece, ends_closed
from mkdocs_vachaka.voices import SAMPLE_RATE

if TYPE_CHECKING:
    import numpy as np

_BETWEEN_PIECES_MS = {"chant": 550, "read": 300}
_AFTER_CLOSED_END_MS = 200
_BETWEEN_PARTS_MS = 800
_BETWEEN_SECTIONS_MS = 1200
_AT_END_MS = 500

Span = tuple[int, int]


class Timed(NamedTuple):
    """A take's place in its recitation. `words` has a span for each of the piece's words."""

    start: int
    end: int
    words: list[Span]
    estimated: bool
    seed: int
    cer: float | None
    transcript: str | None


def pauses(planned: Planned, last_ms: int = _AT_END_MS) -> list[int]:
    """The silence after each piece, in ms."""
    after = []
    for part in planned.plan.parts:
        for piece in part.pieces[:-1]:
            closed = _AFTER_CLOSED_END_MS if ends_closed(piece.text) else 0
            after.append(_BETWEEN_PIECES_MS[part.kind] + closed)
        after.append(_BETWEEN_PARTS_MS)
    return [*after[:-1], last_ms]


class Joining:
    """Gives the sound a take at a time, so that memory does not grow with a block's length.

    `timed`, a list for each section, and `ms` are complete once all of it has been read.
    """

    def __init__(
        self, takes: Takes, sections: Sequence[Planned], go_on: Callable[[], None]
    ) -> None:
        self._takes, self._sections, self._go_on = takes, sections, go_on
        self.timed: list[list[Timed]] = [[] for _ in sections]
        self.ms = 0

    def __iter__(self) -> Iterator["np.ndarray"]:
        import numpy as np

        from mkdocs_vachaka.render.audio import from_flac, levelled

        per_ms = SAMPLE_RATE // 1000
        for section, timed in zip(self._sections, self.timed, strict=True):
            last_ms = _AT_END_MS if timed is self.timed[-1] else _BETWEEN_SECTIONS_MS
            steps = zip(section.plan.pieces, section.orders, pauses(section, last_ms), strict=True)
            for piece, order, pause in steps:
                self._go_on()
                take = self._takes.judge(order)
                if not isinstance(take, Take):
                    where = section.block.where
                    raise VachakaError(f"{where}: a take left the cache just now. Run again.")
                # Levelled alone, so that mending one take never changes another.
                audio = levelled(from_flac(take.flac))
                length = -(-len(audio) // per_ms)
                timed.append(_time(piece, take, self.ms, length))
                self.ms += length + pause
                yield np.pad(audio, (0, (length + pause) * per_ms - len(audio)))


def _time(piece: Piece, take: Take, at: int, length: int) -> Timed:
    known = take.hearing.words if take.hearing else None
    if take.word_starts:
        known = list(pairwise([*take.word_starts, length]))
    words = word_spans(piece, known, at, length)
    transcript = take.hearing.transcript if take.hearing else None
    return Timed(at, at + length, words, not known, take.request.seed, take.cer, transcript)


def word_spans(piece: Piece, known: Sequence[Span] | None, at: int, length: int) -> list[Span]:
    """A span for each shown word, from those of the spoken words or else by estimate."""
    spoken: list[list[str]] = []
    for word in piece.words:
        if word.runs_on and spoken:
            spoken[-1].append(word.spoken)
        else:
            spoken.append([word.spoken])
    spans = known or _share((0, length), ["".join(halves) for halves in spoken])
    return [
        (at + min(start, length), at + min(end, length))
        for span, halves in zip(spans, spoken, strict=True)
        for start, end in _share(span, halves)
    ]


def _share(span: Span, words: Sequence[str]) -> list[Span]:
    """Divide a span among words by the weight of their syllables."""
    if len(words) == 1:
        return [span]
    from mkdocs_vachaka.text.syllables import morae

    start, end = span
    reached = list(accumulate(map(morae, words), initial=0))
    return list(pairwise(start + (end - start) * weight // reached[-1] for weight in reached))
