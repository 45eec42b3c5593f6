"""What a plan is made of. A cached build loads only this module of the package."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Kind = Literal["chant", "read"]
Level = Literal["notice", "warning", "error"]


class Word(NamedTuple):
    """A shown word, `lines[line][start:end]`, and the plain Devanagari spoken for it.

    `runs_on` marks the later half of one spoken word, as after a hyphen at a line's end.
    A shown word that is cut between two pieces is in both, with the same range.
    """

    line: int
    start: int
    end: int
    spoken: str
    runs_on: bool = False


@dataclass(frozen=True, slots=True)
class Piece:
    """What a voice says in one breath."""

    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        """Plain Devanagari words with single spaces between them."""
        return "".join(w.spoken if w.runs_on else f" {w.spoken}" for w in self.words).lstrip()

    @property
    def lines(self) -> list[int]:
        return sorted({word.line for word in self.words})


@dataclass(frozen=True, slots=True)
class Part:
    """A verse, a speaker line or a stretch of prose.

    `pattern` is the metre's, one string a pāda: `L` light, `G` heavy, `X` either. `exact` is
    false for a near miss, and `borrowed` is true when the tune is another metre's.
    """

    kind: Kind
    metre: str | None
    ref: str
    pieces: tuple[Piece, ...]
    pattern: tuple[str, ...] = ()
    exact: bool = True
    borrowed: bool = False

    @property
    def lines(self) -> list[int]:
        return sorted({word.line for piece in self.pieces for word in piece.words})


class Finding(NamedTuple):
    """Something the author should know. `topic` groups findings in a summary.

    `message` stands alone: it names the line, counted from 1, where there is one.
    """

    level: Level
    topic: str
    message: str


@dataclass(frozen=True, slots=True)
class Plan:
    """How a block is recited. `script` is the one that it was typed in."""

    parts: tuple[Part, ...]
    findings: tuple[Finding, ...]
    script: str

    @property
    def pieces(self) -> Iterator[Piece]:
        return (piece for part in self.parts for piece in part.pieces)

    def segments(self, lines: Sequence[str]) -> list[list[str]]:
        """Cut each line into text before a word, the word, ..., and text after the last."""
        cuts: list[list[int]] = [[0] for _ in lines]
        for line, start, end in dict.fromkeys(w[:3] for p in self.pieces for w in p.words):
            cuts[line] += (start, end)
        return [
            [line[start:end] for start, end in zip(at, [*at[1:], len(line)], strict=True)]
            for line, at in zip(lines, cuts, strict=True)
        ]

    def to_json(self) -> dict[str, Any]:
        parts = [
            [p.kind, p.metre, p.ref, [c.words for c in p.pieces], p.pattern, p.exact, p.borrowed]
            for p in self.parts
        ]
        return {"parts": parts, "findings": self.findings, "script": self.script}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Plan":
        parts = tuple(
            Part(
                kind,
                metre,
                ref,
                tuple(Piece(tuple(map(Word._make, words))) for words in pieces),
                tuple(pattern),
                exact,
                borrowed,
            )
            for kind, metre, ref, pieces, pattern, exact, borrowed in data["parts"]
        )
        return cls(parts, tuple(map(Finding._make, data["findings"])), data["script"])


def gloss_of(line: str) -> str | None:
    """The text of a line that is shown and not spoken, or None for any other line."""
    stripped = line.lstrip().lstrip("\ufeff\u200b\u200c\u200d\u2060 \t")
    return stripped[1:].strip() if stripped.startswith(">") else None


def ends_closed(text: str) -> bool:
    """Whether plain Devanagari ends on a consonant, which takes a longer pause after it."""
    return text.endswith(("्", "ं", "ँ", "ॐ"))
