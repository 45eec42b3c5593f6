"""How well a run of light and heavy syllables fits each metre.

Evidence is counted in bits: how much likelier the text is as this verse than as prose.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import ganapati
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from mkdocs_vachaka.text.metres import METRES, PADAKULAKA, Half, Metre, Pada, unlisted
from mkdocs_vachaka.text.syllables import AKSHARA, VOWEL, count_syllables

SHORTEST_HALF = 10
LONGEST_HALF = 56

# That a half-verse stops where a daṇḍa or a line does.
_LENGTH_BITS = 5.0
# By the number of slips in one half. Slips come together, as when a word is left out.
_SLIP_BITS = (0.0, 7.0, 12.0, 16.5, 22.0)
_MOST_SLIPS = len(_SLIP_BITS) - 1
# For each half, in favour of the metre that the author named.
_NAMED_BITS = 8.0

_VAMSHAMALAS = ("vaṃśastha", "indravaṃśā", "vaṃśamālā")
_UPAJATIS = ("indravajrā", "upendravajrā", "upajāti")
# Their pāda with a heavy third or seventh syllable, as in śālinī.
_USUAL_IN_EPIC = re.compile(".G.GGL.GLG.")

_CACHED = 1 << 15
_WORDS_A_SCAN = 16
_LONG_WORD = 100
# ganapati scans by way of IAST, where a + i would become ai, and k + h would become kh.
_WOULD_FUSE = re.compile(f"(?={VOWEL})|(?<=्)(?=ह)")
# After a vowel छ is said double, whether or not the edition prints च्छ.
_SINGLE_CH = re.compile("(?<!्)छ")


class Scanned(NamedTuple):
    """One pāda as typed, beside the nearest form that its metre allows."""

    weights: str
    nearest: str
    template: str


class Fit(NamedTuple):
    metre: Metre
    halves: tuple[str, ...]
    slips: int
    bits: float

    def padas(self) -> Iterator[Scanned]:
        for index, weights in enumerate(self.halves):
            half = self.metre.half(index)
            cut = _divide(weights, half)[1]
            for pada, typed in zip(half, (weights[:cut], weights[cut:]), strict=True):
                nearest = _nearest(typed, pada)[0]
                yield Scanned(typed, nearest, pada.forms[nearest])


def weigh(words: Sequence[str]) -> str:
    """`L` or `G` for each syllable of these plain Devanagari words, read as one stream."""
    weights = []
    # A little at a time, because the scanner's time grows with the square of its input.
    words = [part for w in words for part in (AKSHARA.findall(w) if len(w) > _LONG_WORD else [w])]
    for at in range(0, len(words), _WORDS_A_SCAN):
        text = " ".join(words[at : at + _WORDS_A_SCAN])
        ahead = AKSHARA.search(" ".join(words[at + _WORDS_A_SCAN : at + _WORDS_A_SCAN + 2]))
        stream = _SINGLE_CH.sub("च्छ", f"{text} {ahead[0] if ahead else ''}")
        scanned = ganapati.scan(_WOULD_FUSE.sub(" ", stream))
        weights.append(scanned[: count_syllables(text)].upper())
    return "".join(weights)


@lru_cache(maxsize=_CACHED)
def best_fit(halves: tuple[str, ...], named: str | None = None) -> Fit | None:
    """The likeliest metre of one, two or three half-verses."""
    candidates = dict.fromkeys(metre for half in halves for metre in _suggested(half))
    fits = [fit for metre in candidates if (fit := fit_to(metre, halves, named))]
    best = max(fits, key=lambda fit: fit.bits, default=None)
    if best and best.metre.name != named:
        for fit in fits:
            if fit.slips < best.slips and _is_licence(best, fit):
                return fit._replace(bits=best.bits)
    return best


def _is_licence(strict: Fit, free: Fit) -> bool:
    """Whether what are slips in a strict metre are likelier the liberties of a freer one."""
    if free.metre is PADAKULAKA:
        # A typo would seldom leave the morae as they were.
        return all(pada.choices[0] in PADAKULAKA.first[0].forms for pada in strict.metre.first)
    near_epic = strict.metre.first[0].longest == 11 or strict.metre.name in _VAMSHAMALAS
    if free.metre.name != "triṣṭubh" or not near_epic:
        return False
    # Several odd pādas that are good epic ones are not typos, nor is one of the usual kind.
    if strict.slips - free.slips > 1:
        return True
    odd = [pada.weights for pada in strict.padas() if pada.weights != pada.nearest]
    return strict.metre.name in _UPAJATIS and all(map(_USUAL_IN_EPIC.fullmatch, odd))


def fit_to(metre: Metre, halves: tuple[str, ...], named: str | None = None) -> Fit | None:
    slips, bits = 0, -metre.rarity
    for index, weights in enumerate(halves):
        odd, even = half = metre.half(index)
        wrong = _divide(weights, half)[0]
        # Little is left of a very short pāda with a slip in it.
        if wrong > (_MOST_SLIPS if odd.longest >= 8 else 0):
            return None
        slips += wrong
        bits += odd.bits + even.bits + _LENGTH_BITS - _SLIP_BITS[wrong]
    # A rare metre of eight syllables with several slips is likelier to be a loose śloka.
    if slips > 1 and metre.rarity and metre.first[0].longest == 8 and metre.name != named:
        return None
    return Fit(metre, halves, slips, bits + _NAMED_BITS * len(halves) * (metre.name == named))


def _by_half() -> dict[Half, list[Metre]]:
    metres = defaultdict(list)
    for metre in METRES:
        for half in dict.fromkeys((metre.first, metre.second)):
            metres[half].append(metre)
    return metres


def _by_form(position: int) -> dict[str, list[Half]]:
    """For each form of a pāda, the halves that have it in this position."""
    halves = defaultdict(list)
    for half in _METRES_OF:
        for form in half[position].forms:
            halves[form].append(half)
    return halves


_METRES_OF = _by_half()
_OPENINGS, _CLOSINGS = _by_form(0), _by_form(1)


@lru_cache(maxsize=_CACHED)
def is_half_verse(weights: str) -> bool:
    """Whether this is a faultless half of some verse."""
    for cut in range(4, len(weights) // 2 + 5):
        for _, even in _OPENINGS.get(weights[:cut], ()):
            if weights[cut:] in even.forms:
                return True
    return _repeats(weights)


def _repeats(weights: str) -> bool:
    middle = len(weights) // 2
    return middle >= 8 and weights[: middle - 1] == weights[middle:-1]


@lru_cache(maxsize=_CACHED)
def _suggested(weights: str) -> tuple[Metre, ...]:
    """The metres in which at least one pāda of this half is faultless."""
    size = len(weights)
    found = []
    for length in range(4, min(size - 3, size // 2 + 7)):
        openings, closings = _OPENINGS.get(weights[:length]), _CLOSINGS.get(weights[-length:])
        for halves, other in ((openings, 1), (closings, 0)):
            for half in halves or ():
                rest = half[other]
                if rest.shortest - _MOST_SLIPS <= size - length <= rest.longest + _MOST_SLIPS:
                    found += _METRES_OF[half]
    if _repeats(weights):
        found.append(unlisted(weights[: size // 2]))
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=_CACHED)
def _divide(weights: str, half: Half) -> tuple[int, int]:
    """The fewest slips that make this a half-verse, and where its second pāda then starts."""
    odd, even = half
    size = len(weights)
    cuts = {cut for cut in range(odd.shortest, odd.longest + 1) if weights[:cut] in odd.forms}
    cuts.update(
        size - length
        for length in range(even.shortest, min(even.longest, size) + 1)
        if weights[-length:] in even.forms
    )
    if odd.longest - odd.shortest <= 1:
        cuts.update((odd.shortest, size - even.shortest, size // 2))
    return min(
        (
            (_nearest(weights[:cut], odd)[1] + _nearest(weights[cut:], even)[1], cut)
            for cut in sorted(cuts)
            if 0 < cut < size
        ),
        key=lambda found: (found[0], abs(found[1] - odd.shortest)),
        default=(_MOST_SLIPS + 1, 0),
    )


@lru_cache(maxsize=_CACHED)
def _nearest(weights: str, pada: Pada) -> tuple[str, int]:
    if weights in pada.forms:
        return weights, 0
    nearest = process.extractOne(weights, pada.choices, scorer=Levenshtein.distance)
    assert nearest  # There is no cutoff, and every pāda has a form.
    form, distance, _ = nearest
    return form, int(distance)
