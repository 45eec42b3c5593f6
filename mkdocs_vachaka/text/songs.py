"""Songs of sixteen morae a pāda. Prose meets that count too easily, so they need other signs."""

import re
from collections.abc import Sequence
from itertools import accumulate

from mkdocs_vachaka.text.metres import PADAKULAKA
from mkdocs_vachaka.text.scansion import Fit, fit_to
from mkdocs_vachaka.text.syllables import CONSONANT, VOWEL_SIGN
from mkdocs_vachaka.text.tokens import Gap, Token

# In bits: for each half whose pādas rhyme, and for a verse printed a pāda to a line.
_RHYME = 8.0
_FOUR_LINES = 8.0
_MORAE_OF_A_HALF = range(28, 37)
_ENDING = re.compile(f"{VOWEL_SIGN}?(?:{CONSONANT}्)*{CONSONANT}{VOWEL_SIGN}?(?=[ंः]?$|म्$)")


def as_song(
    tokens: Sequence[Token], halves: tuple[str, ...], after: Gap, named: str | None
) -> Fit | None:
    """The fit with its further evidence, if it has any. `after` is the gap that ends the tokens."""
    if any(len(half) + half.count("G") not in _MORAE_OF_A_HALF for half in halves):
        return None
    if not (fit := fit_to(PADAKULAKA, halves, named)):
        return None
    reached = list(accumulate(token.syllables for token in tokens))
    lasts = [
        min(range(len(tokens)), key=lambda at: abs(reached[at] - stop))
        for stop in accumulate(len(pada.weights) for pada in fit.padas())
    ]
    endings = [_ENDING.search(tokens[at].spoken) for at in lasts]
    rhymes = sum(bool(a and b and a[0] == b[0]) for a, b in (endings[:2], endings[2:]))
    gaps = [token.gap for at in lasts[:3] for token in tokens[at + 1 : at + 2]]
    lined = gaps == [Gap.LINE, Gap.DANDA, Gap.LINE] and after >= Gap.DOUBLE_DANDA
    evidence = _RHYME * rhymes + _FOUR_LINES * lined
    return fit._replace(bits=fit.bits + evidence) if evidence else None
