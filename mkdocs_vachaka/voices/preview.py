"""The preview voice: eSpeak NG, for hearing a page at once on any machine."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

import numpy as np
import soxr

from mkdocs_vachaka.voices import SAMPLE_RATE, Request, Sound
from mkdocs_vachaka.voices.espeak import speak
from mkdocs_vachaka.voices.vagdhenu.spelling import spell

# Its Kannada voice keeps the vowels that its Hindi one drops. This rate is near the chant's.
_VOICE = "kn"
_WORDS_PER_MINUTE = 120
_AUDIBLE = 0.002
# It cuts a very long word short, so a space goes in after every fifty letters or so.
_LONG_STRETCH = re.compile(r"(\S{50,}?(?<!್))(?=[ಕ-ಹ]\S{3})")


class Preview:
    def check(self, request: Request) -> None:
        """Any plain Devanagari will do."""

    def render(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Sound | None]]:
        for request in requests:
            yield request, _say(request)


def _say(request: Request) -> Sound | None:
    # It spells out an avagraha, and the whole word with it.
    spelled = spell(request.text).text.split()
    words = [_LONG_STRETCH.sub(r"\1 ", word.replace("ಽ", "")) for word in spelled]
    speech = speak(" ".join(words), _VOICE, round(_WORDS_PER_MINUTE / request.pace))
    audible = np.flatnonzero(np.abs(speech.audio) > _AUDIBLE)
    if not audible.size:
        return None
    audio = soxr.resample(speech.audio[: audible[-1] + 1], speech.rate, SAMPLE_RATE)
    starts = dict(reversed(speech.word_starts))
    offsets = list(accumulate((len(word) + 1 for word in words[:-1]), initial=0))
    timed = len(words) == len(request.text.split()) and all(at in starts for at in offsets)
    return Sound(audio, [starts[at] for at in offsets] if timed else None)
