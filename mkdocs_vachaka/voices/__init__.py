"""What the pipeline asks of a voice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

if TYPE_CHECKING:
    import numpy as np

SAMPLE_RATE = 24_000


class Request(NamedTuple):
    """One try at one piece: plain Devanagari, and a reference by its name in the bank."""

    text: str
    ref: str
    seed: int
    pace: float


@dataclass(frozen=True)
class Sound:
    """Trimmed mono float32 audio at SAMPLE_RATE.

    `word_starts` has a time in ms for each word of the text, from a voice that knows them.
    """

    audio: "np.ndarray"
    word_starts: list[int] | None = None


class Voice(Protocol):
    def check(self, request: Request) -> None:
        """Raise VachakaError if no seed could render the request."""

    def render(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Sound | None]]:
        """Yield each request, in any order, as soon as it is made. None is a failed take."""
