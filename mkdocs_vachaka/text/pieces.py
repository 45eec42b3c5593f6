"""Cuts tokens into pieces that a voice can say in one breath."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice, pairwise

from mkdocs_vachaka.text.letters import fuse
from mkdocs_vachaka.text.limits import LONGEST_PIECE, LONGEST_WORD, SCRAP
from mkdocs_vachaka.text.plan import Finding, Piece, Word
from mkdocs_vachaka.text.syllables import AKSHARA, CONSONANT, VOWEL
from mkdocs_vachaka.text.tokens import Gap, Token

Run = list[Token]

_COMPLETE = re.compile("(?:[ःंँ्ाीूॄेैोौआईऊएऐओऔॐ])$")
# Sandhi has changed this word's end for the sake of the next: ity, tv, punar, rāmaś, tad.
_BOUND = re.compile("[यवरशषसदगबडजचलञ]्$")
_OPENS_WITH_VOWEL = re.compile(VOWEL)
_ENCLITICS = {"च", "वा", "तु", "हि", "एव", "इव", "अपि", "इति", "स्म", "खलु", "वै", "चेत्", "नमः"}
_LAST_CONSONANTS = re.compile(f"(?:{CONSONANT}्)+$")

# What each fault of a cut costs. Every piece costs 1.
_INCOMPLETE, _BEFORE_VOWEL, _BEFORE_ENCLITIC, _UNEVEN = 3.0, 4.0, 2.0, 1.5
_AT_COMMA, _OVERFULL, _SCRAP = -0.9, 50.0, 1000.0


def size(tokens: Iterable[Token]) -> int:
    return sum(token.syllables for token in tokens)


def is_short(tokens: Sequence[Token]) -> bool:
    """A scrap, or one word that is barely longer."""
    return size(tokens) <= SCRAP + all(token.runs_on for token in tokens[1:])


def cut_at(tokens: Sequence[Token], lengths: Sequence[int]) -> list[Run]:
    """Runs of these many syllables each, even if that means cutting a word."""
    runs: list[Run] = [[]]
    stops = list(accumulate(lengths[:-1]))[::-1]
    done = 0
    for token in _fused(tokens):
        # A word with no vowel, as tv or hy, leans on the next.
        leans = token.gap > Gap.SPACE or token.spoken.endswith(("य्", "व्"))
        while stops and done + (token.syllables or leans) > stops[-1]:
            if room := stops.pop() - done:
                head, token = _split(token, room)
                runs[-1].append(head)
                done += room
            runs.append([])
        runs[-1].append(token)
        done += token.syllables
    return runs


def make_pieces(run: Run, limit: int, prose: bool) -> tuple[list[Piece], list[Finding]]:
    """Only in prose does the punctuation inside a run have a say in where it is cut."""
    words: list[Run] = []
    for token in _fused(run):
        if words and token.runs_on:
            words[-1].append(token)
        else:
            words.append([token])
    if size(run) <= limit:
        return [_piece(words)], []
    findings = [_cut_compound(word) for word in words if size(word) > LONGEST_WORD]
    words = [member for word in words for member in _within_limit(word)]
    return [_piece(words[a:b]) for a, b in pairwise(_cuts(words, limit, prose))], findings


def _cuts(words: Sequence[Run], limit: int, prose: bool) -> list[int]:
    """The cheapest places to cut, with the two ends."""
    offsets = [0, *accumulate(map(size, words))]
    # In chant the pāda's end, at the middle, matters more than how a word ends.
    weight = 0.001 if limit == LONGEST_PIECE else 1.0
    best = [(0.0, 0)]
    for end in range(1, len(words) + 1):
        options = []
        for start in range(end - 1, max(end - LONGEST_WORD, 0) - 1, -1):
            syllables, count = offsets[end] - offsets[start], end - start
            cost = 1 + _UNEVEN * (min(syllables, limit) / limit) ** 2
            if count > 1 and syllables > limit:
                # Allowed only to save a scrap beside a long compound.
                if syllables > LONGEST_WORD or count > 3:
                    break
                cost += _OVERFULL * (1 + (syllables > LONGEST_PIECE)) + syllables
            if syllables <= SCRAP + (count == 1):
                cost += _SCRAP * (1 if syllables else 10)
            options.append((best[start][0] + cost, start))
        total, start = min(options)
        if end < len(words):
            total += _cut_cost(words[end - 1][-1], words[end][0], prose) * weight
        best.append((total, start))
    cuts = [len(words)]
    while cuts[-1]:
        cuts.append(best[cuts[-1]][1])
    return cuts[::-1]


def _cut_cost(before: Token, after: Token, prose: bool) -> float:
    if prose and after.gap >= Gap.COMMA and after.gap != Gap.LINE:
        return _AT_COMMA
    incomplete = not _COMPLETE.search(before.spoken) or bool(_BOUND.search(before.spoken))
    return (
        _INCOMPLETE * incomplete
        + _BEFORE_VOWEL * bool(_OPENS_WITH_VOWEL.match(after.spoken))
        + _BEFORE_ENCLITIC * (after.spoken in _ENCLITICS or before.spoken == "ॐ")
    )


def _within_limit(word: Run) -> list[Run]:
    """Cut a compound that the model cannot take whole: at its hyphens, or after a long vowel."""
    total = size(word)
    if total <= LONGEST_WORD:
        return [word]
    aksharas = [akshara for token in word for akshara in AKSHARA.findall(token.spoken)]
    joints = set(accumulate(token.syllables for token in word))
    stops = [0]
    while (left := total - stops[-1]) > LONGEST_PIECE:
        aim = stops[-1] + left // math.ceil(left / LONGEST_PIECE)
        near = range(aim - 8, min(aim + 8, stops[-1] + LONGEST_PIECE) + 1)
        costs = [
            abs(at - aim) - 20 * (at in joints) - 4 * bool(_COMPLETE.search(aksharas[at - 1]))
            for at in near
        ]
        stops.append(near[costs.index(min(costs))])
    return cut_at(word, [b - a for a, b in pairwise([*stops, total])])


def _split(token: Token, syllables: int) -> tuple[Token, Token]:
    at = next(islice(AKSHARA.finditer(token.spoken), syllables, None)).start()
    # A nasal or r that opens a cluster belongs to the syllable before.
    if re.match(f"[ङञणनमर]्(?![यवर]){CONSONANT}|म्[यव]", token.spoken[at:]):
        at += 2
    token = replace(token, shares_range=True)
    head = replace(token, spoken=token.spoken[:at], syllables=syllables)
    left = token.syllables - syllables
    return head, replace(token, spoken=token.spoken[at:], syllables=left, gap=Gap.SPACE)


def _fused(tokens: Sequence[Token]) -> Iterator[Token]:
    """Hand a member's last consonants to the vowel after the hyphen: svānubhūty-eka."""
    held = None
    for token in tokens:
        if held and token.runs_on and _OPENS_WITH_VOWEL.match(token.spoken):
            closing = _LAST_CONSONANTS.search(held.spoken)
            if closing and closing.start():
                token = replace(token, spoken=fuse(closing[0] + token.spoken))
                held = replace(held, spoken=held.spoken[: closing.start()])
        if held:
            yield held
        held = token
    if held:
        yield held


def _piece(words: Sequence[Run]) -> Piece:
    shown: list[Word] = []
    shared = False
    for token in (token for word in words for token in word):
        # A range that another piece has too must not grow.
        attached = token.attached and not (shared or token.shares_range)
        shared = token.shares_range
        if shown and (attached or shown[-1][:3] == (token.line, token.start, token.end)):
            last = shown[-1]
            shown[-1] = last._replace(end=token.end, spoken=fuse(last.spoken + token.spoken))
        else:
            runs_on = token.runs_on and bool(shown)
            shown.append(Word(token.line, token.start, token.end, token.spoken, runs_on))
    return Piece(tuple(shown))


def _cut_compound(word: Run) -> Finding:
    return Finding(
        "notice",
        "long compound",
        f"Line {word[0].line + 1}: the compound that starts “{word[0].spoken[:20]}” has "
        f"{size(word)} syllables, and is cut because the voice takes {LONGEST_WORD} at most. "
        "Put in a space to choose where.",
    )
