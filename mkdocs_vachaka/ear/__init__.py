"""Listening back with Su-śrotā. Only `recogniser` and `archive` need the [vagdhenu] extra."""

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np

DEFAULT_EAR = "prathoshap/sushrota-sanskrit-asr"
PINNED_REVISION = "5452d080bbffa62ff879e3ddd53b42dfa7a1db64"
PINNED_FILE = "sushrota_sanskrit_asr_v13b.nemo"


class Clip(NamedTuple):
    """Mono float32 audio, and the plain Devanagari words to time in it, if any."""

    audio: "np.ndarray"
    rate: int
    text: str = ""


class Hearing(NamedTuple):
    """What was heard, and a (start, end) in ms for each word, unless they cannot be aligned."""

    transcript: str
    words: list[tuple[int, int]] | None
