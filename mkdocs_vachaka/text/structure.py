"""Finds the verses in a run of tokens. What is left between them is prose.

Each way of reading some tokens as a verse earns its metre's evidence, less a cost in bits for
whatever is unusual about its punctuation. The reading of the whole that earns most wins.
"""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from mkdocs_vachaka.text.metres import METRES
from mkdocs_vachaka.text.scansion import (
    LONGEST_HALF,
    SHORTEST_HALF,
    Fit,
    best_fit,
    fit_to,
    is_half_verse,
    weigh,
)
from mkdocs_vachaka.text.songs import as_song
from mkdocs_vachaka.text.syllables import CONSONANT, VOWEL
from mkdocs_vachaka.text.tokens import MOST_SPEAKER_WORDS, SPEAKS, Gap, Token

OM = ("ॐ", "ओम्")

_VERSE = 4.0
_LONE_HALF = 8.0
_THIRD_HALF = 2.5
_LONE_SLIP = 3.0
# For each end of a lone half that is not a stanza's end.
_SET_OFF, _BARE_LINE_END, _MID_LINE = 0.75, 1.5, 3.0
# For each such end of a verse with several slips.
_FAULTY_IN_PROSE = 2.0
# For a verse with no mark at its middle or its end.
_RUN_TOGETHER = 16.0
_BEFORE_ITI = 3.0
# By the gap at that place.
_STARTS = (8.0, 1.5, 0.5, 0.0, 0.0, 0.0)
_MIDDLE = (2.5, 1.0, 0.5, 0.0, 7.0)
_ENDS = (8.0, 2.5, 2.0, 1.0, 0.0, 0.0)
_AFTER_A_PADA = (0.0, 0.0, 0.0, 1.0, 5.0)
_INSIDE_A_PADA = (0.0, 0.0, 0.3, 5.0, 16.0)
_INSIDE_A_WORD = 6.0
# A litany's lines are alike enough to scan by chance, and each starts with ॐ.
_INNER_OM = 7.0
# Given back for each syllable too many that undone sandhi explains: tathā antar for tathāntar.
_UNJOINED_VOWELS = 4.0
_HIATUS = re.compile(f"(?:{CONSONANT}|[ा-ृ]) {VOWEL}|[ेोः] अ")

_MOST_MARKS = 12
_MOST_SPEAKER_SYLLABLES = 16
# Halves of an āryā may differ by twice this many syllables.
_OFF_CENTRE = 5


class Verse(NamedTuple):
    """`tokens[start:end]`."""

    start: int
    end: int
    fit: Fit
    bits: float


def find_speakers(tokens: Sequence[Token]) -> dict[int, int]:
    """For each clause that may name a speaker: where it ends, and where it starts."""
    speakers, start = {}, 0
    for at, token in enumerate(tokens):
        if token.gap >= Gap.LINE:
            start = at
        if (
            at - start < MOST_SPEAKER_WORDS
            and SPEAKS.search(token.spoken)
            and sum(t.syllables for t in tokens[start : at + 1]) <= _MOST_SPEAKER_SYLLABLES
        ):
            speakers[at + 1] = start
    return speakers


def find_verses(tokens: Sequence[Token], named: str | None = None) -> list[Verse]:
    """`named` is the metre that the author expects."""
    return _Search(tokens, named).verses()


class _Search:
    """A place is the gap before the token of that index, or the end of the block."""

    def __init__(self, tokens: Sequence[Token], named: str | None) -> None:
        self.tokens = tokens
        self.named = named
        self.weights = weigh([token.spoken for token in tokens])
        self.offsets = [0, *accumulate(token.syllables for token in tokens)]
        self.gaps = [*(token.gap for token in tokens), Gap.VERSE_NUMBER]
        self.hiatuses = [0, 0, *accumulate(_is_hiatus(*pair) for pair in pairwise(tokens))]
        speakers = find_speakers(tokens)
        self.before_speaker = set(speakers.values())
        # Where a verse may start as freely as after a double daṇḍa.
        self.openings = {at for at, gap in enumerate(self.gaps) if gap >= Gap.DOUBLE_DANDA}
        self.openings.update(speakers)
        for at, token in enumerate(tokens):
            if token.spoken in OM and (token.gap >= Gap.LINE or at in self.openings):
                self.openings.add(at + 1)
        marked = (at for at, token in enumerate(tokens) if token.gap >= Gap.LINE or token.set_off)
        self.marks = sorted(self.openings.union(marked))

    def verses(self) -> list[Verse]:
        """A faultless verse between double daṇḍas is settled first, and its neighbours apart."""
        found: list[Verse] = []
        unsettled = 0
        stanzas = [at for at in self.marks if self.gaps[at] >= Gap.DOUBLE_DANDA]
        for start, end in pairwise(stanzas):
            if whole := self._whole(start, end):
                found += [*self._best(unsettled, start), whole]
                unsettled = end
            elif self.gaps[end] == Gap.VERSE_NUMBER:
                found += self._best(unsettled, end)
                unsettled = end
        return found

    def _whole(self, start: int, end: int) -> Verse | None:
        for first in range(start, min(start + MOST_SPEAKER_WORDS + 2, end)):
            if first in self.openings:
                verse = max(self._two_halves(first, end), key=_bits, default=None)
                if verse and not verse.fit.slips and verse.bits > 2 * _VERSE:
                    halved = self._middles(first, end)[0][0] <= _MIDDLE[Gap.LINE]
                    return verse if halved else None
        return None

    def _best(self, start: int, end: int) -> list[Verse]:
        ending: dict[int, list[Verse]] = {}
        for verse in self._candidates(start, end):
            if verse.bits > 0:
                ending.setdefault(verse.end, []).append(verse)
        totals = {start: 0.0}
        last: dict[int, Verse] = {}
        for at in range(start + 1, end + 1):
            totals[at] = totals[at - 1]
            for verse in ending.get(at, ()):
                if totals[verse.start] + verse.bits > totals[at]:
                    totals[at], last[at] = totals[verse.start] + verse.bits, verse
        chosen = []
        while end > start:
            if end in last:
                chosen.append(last[end])
            end = last[end].start if end in last else end - 1
        return chosen[::-1]

    def _candidates(self, start: int, end: int) -> Iterator[Verse]:
        marks = self._marks_in(start, end)
        for index, first in enumerate(marks):
            ahead = marks[index + 1 : index + 1 + _MOST_MARKS]
            for last in ahead:
                if self.offsets[last] - self.offsets[first] > 2 * LONGEST_HALF:
                    break
                yield from self._lone_half(first, last)
                for verse in self._two_halves(first, last):
                    yield verse
                    yield from self._three_halves(verse, ahead)
            if ahead and self.offsets[ahead[0]] - self.offsets[first] > 32:
                yield from self._run_together(first, ahead[0])
            if start < first < end and Gap.LINE <= self.gaps[first] <= Gap.DANDA:
                yield from self._quoted(first, start, end)

    def _lone_half(self, start: int, end: int) -> Iterator[Verse]:
        weights = self._weights(start, end)
        if not 16 <= len(weights) <= LONGEST_HALF:
            return
        cost = _LONE_HALF
        for at, free in ((start, self.openings), (end, self.before_speaker)):
            if self.gaps[at] < Gap.DOUBLE_DANDA and at not in free:
                beside_prose = _SET_OFF if self.tokens[at].set_off else _MID_LINE
                cost += _BARE_LINE_END if self.gaps[at] == Gap.LINE else beside_prose
        fit = best_fit((weights,), self.named)
        # A metre whose length varies is too easily met by chance to be known from one half.
        if fit and fit.metre.first[0].longest == fit.metre.first[0].shortest:
            yield self._verse(start, end, fit, cost + _LONE_SLIP * fit.slips)

    def _two_halves(self, start: int, end: int) -> Iterator[Verse]:
        if not 2 * SHORTEST_HALF <= self.offsets[end] - self.offsets[start] <= 2 * LONGEST_HALF:
            return
        edges = _VERSE + self._edges(start, end)
        has_danda = max(self.gaps[start + 1 : end], default=Gap.SPACE) >= Gap.DANDA
        for cost, middle in self._middles(start, end):
            if has_danda and _MIDDLE[Gap.SPACE] <= cost <= _INSIDE_A_WORD:
                continue
            halves = (
                self.weights[self.offsets[start] : middle],
                self.weights[middle : self.offsets[end]],
            )
            # With no mark at the middle, only a faultless half shows that it is there.
            if cost > _MIDDLE[Gap.COMMA] and not any(map(is_half_verse, halves)):
                continue
            if song := as_song(self.tokens[start:end], halves, self.gaps[end], self.named):
                yield self._verse(start, end, song, edges + cost)
            fit = best_fit(halves, self.named)
            if not fit or (cost == _INSIDE_A_WORD and (fit.slips or fit.metre not in METRES)):
                continue
            # A very short metre is easily seen in one half of a longer.
            if cost <= _MIDDLE[Gap.COMMA] or fit.metre.first[0].longest >= 8:
                yield self._verse(start, end, fit, edges + cost)

    def _three_halves(self, verse: Verse, ahead: Sequence[int]) -> Iterator[Verse]:
        if not Gap.LINE <= self.gaps[verse.end] <= Gap.DANDA or verse.fit.metre.read:
            return
        end = next((at for at in ahead if at > verse.end and self._closes(at)), None)
        if end is None or not 0 < len(third := self._weights(verse.end, end)) <= LONGEST_HALF:
            return
        fit = fit_to(verse.fit.metre, (*verse.fit.halves, third), self.named)
        if fit and (verse.start in self.openings or not fit.slips):
            cost = _VERSE + _THIRD_HALF + self._edges(verse.start, end)
            for at in self._marks_in(verse.start + 1, end - 1):
                if self.offsets[at] - self.offsets[verse.start] == len(fit.halves[0]):
                    # Without a daṇḍa after it, a first line that does not scan is a title.
                    cost += _MIDDLE[self.gaps[at]] * (1 + 5 * fit.slips)
            yield self._verse(verse.start, end, fit, cost)

    def _quoted(self, middle: int, low: int, high: int) -> Iterator[Verse]:
        """Faultless verses around this mark that nothing parts from the prose beside them."""
        starts = [at for at in self._reach(middle, low, -1) if self._is_half(at, middle)]
        if not starts:
            return
        for end in (at for at in self._reach(middle, high, 1) if self._is_half(middle, at)):
            for start in starts:
                halves = self._weights(start, middle), self._weights(middle, end)
                if (fit := best_fit(halves, self.named)) and not fit.slips:
                    cost = _VERSE + self._edges(start, end)
                    yield self._verse(start, end, fit, cost)

    def _run_together(self, start: int, limit: int) -> Iterator[Verse]:
        """Faultless verses, one after another, in a line with no marks."""
        while verses := [
            Verse(start, end, fit, fit.bits - _RUN_TOGETHER)
            for middle in self._reach(start, limit, 1)
            if self._is_half(start, middle)
            for end in self._reach(middle, limit, 1)
            if self._is_half(middle, end)
            and (fit := best_fit((self._weights(start, middle), self._weights(middle, end))))
            and not fit.slips
        ]:
            verse = max(verses, key=lambda each: each.bits / len("".join(each.fit.halves)))
            yield verse
            start = verse.end

    def _reach(self, origin: int, limit: int, step: int) -> Iterator[int]:
        """The places, one way, at which a half-verse that touches `origin` could stop."""
        lines = 0
        for at in range(origin + step, limit + step, step):
            if abs(self.offsets[at] - self.offsets[origin]) > LONGEST_HALF:
                return
            yield at
            lines += self.gaps[at] == Gap.LINE
            if self.gaps[at] >= Gap.DANDA or lines > 2:
                return

    def _middles(self, start: int, end: int) -> list[tuple[float, int]]:
        """The syllables at which the second half might start, each after its cost."""
        centre = (self.offsets[start] + self.offsets[end]) // 2
        low = bisect_left(self.offsets, centre - _OFF_CENTRE, start + 1, end)
        high = bisect_right(self.offsets, centre + _OFF_CENTRE, start + 1, end)
        # A word with no vowel shares its offset with the next, and the stronger gap counts.
        near = dict(sorted((self.offsets[at], self.gaps[at]) for at in range(low, high)))
        if any(gap >= Gap.LINE for gap in near.values()):
            near = {at: gap for at, gap in near.items() if gap >= Gap.LINE or at == centre}
        elif centre not in near:
            return sorted([(_INSIDE_A_WORD, centre), *((_MIDDLE[g], at) for at, g in near.items())])
        return sorted((_MIDDLE[gap], at) for at, gap in near.items())

    def _verse(self, start: int, end: int, fit: Fit, cost: float) -> Verse:
        if fit.slips and (hiatuses := self.hiatuses[end] - self.hiatuses[start]):
            spare = sum(len(pada.weights) - len(pada.nearest) for pada in fit.padas())
            cost -= _UNJOINED_VOWELS * max(0, min(spare, hiatuses))
        if fit.slips > 1:
            cost += _FAULTY_IN_PROSE * ((start not in self.openings) + (not self._closes(end)))
        if fit.bits > cost:
            origin = self.offsets[start]
            padas = list(accumulate(len(pada.weights) for pada in fit.padas()))
            for at in range(start + 1, end):
                cost += _INNER_OM * (self.tokens[at].spoken in OM)
                offset = self.offsets[at] - origin
                if self.gaps[at] >= Gap.LINE and offset not in padas[1::2]:
                    after_pada = any(abs(offset - stop) <= fit.slips for stop in padas[::2])
                    cost += (_AFTER_A_PADA if after_pada else _INSIDE_A_PADA)[self.gaps[at]]
        return Verse(start, end, fit, fit.bits - cost)

    def _edges(self, start: int, end: int) -> float:
        cost = 0.0 if start in self.openings else _STARTS[self.gaps[start]]
        if self._closes(end):
            return cost
        quoted = self.tokens[end].spoken.startswith(("इति", "इत्य"))
        return cost + min(_ENDS[self.gaps[end]], _BEFORE_ITI if quoted else math.inf)

    def _closes(self, at: int) -> bool:
        return self.gaps[at] >= Gap.DOUBLE_DANDA or at in self.before_speaker

    def _is_half(self, start: int, end: int) -> bool:
        weights = self._weights(start, end)
        return len(weights) >= 16 and is_half_verse(weights)

    def _weights(self, start: int, end: int) -> str:
        return self.weights[self.offsets[start] : self.offsets[end]]

    def _marks_in(self, start: int, end: int) -> list[int]:
        return self.marks[bisect_left(self.marks, start) : bisect_right(self.marks, end)]


def _is_hiatus(before: Token, after: Token) -> bool:
    return after.gap < Gap.DANDA and bool(_HIATUS.match(f"{before.spoken[-1]} {after.spoken}"))


def _bits(verse: Verse) -> float:
    return verse.bits
