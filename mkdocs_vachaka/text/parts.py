"""Makes parts of verses and prose: their pieces, their references and what to say of them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rapidfuzz.distance import Levenshtein

from mkdocs_vachaka.text.limits import LONGEST_PIECE, PROSE_PIECE, SCRAP
from mkdocs_vachaka.text.metres import READ_METRES
from mkdocs_vachaka.text.names import find_name
from mkdocs_vachaka.text.pieces import Run, cut_at, is_short, make_pieces, size
from mkdocs_vachaka.text.plan import Finding, Kind, Part
from mkdocs_vachaka.text.scansion import Fit, Scanned
from mkdocs_vachaka.text.structure import OM
from mkdocs_vachaka.text.syllables import AKSHARA
from mkdocs_vachaka.text.tunes import SPARE_TUNE, tunes_for

_LONGEST_SHORT_HALF = 20


@dataclass
class Draft:
    """A part before it is cut to size. Each run starts a new piece."""

    kind: Kind
    metre: str | None
    runs: list[Run]
    fit: Fit | None = None

    @property
    def is_prose(self) -> bool:
        return self.kind == "read" and self.metre is None


def join_scraps(drafts: Sequence[Draft]) -> list[Draft]:
    """Join each run that is too short to sound to a neighbour, sparing verses where it can."""
    slots = [(draft, run) for draft in drafts for run in draft.runs]
    before: tuple[Draft, Run] | None = None
    for (draft, run), after in zip_longest(slots, slots[1:]):
        # A short word can stand alone, and does rather than cross the bounds of its part.
        neighbours = [
            slot if slot and (size(run) <= SCRAP or slot[0] is draft) else None
            for slot in (before, after)
        ]
        back, ahead = neighbours if is_short(run) else (None, None)
        if back and (not ahead or _leans_back(run, back[0], ahead[0])):
            back[1].extend(run)
        elif ahead:
            ahead[1][:0] = run
        else:
            before = draft, run
            continue
        run.clear()
    for draft in drafts:
        draft.runs = [run for run in draft.runs if run]
    return [draft for draft in drafts if draft.runs]


def _leans_back(run: Run, before: Draft, after: Draft) -> bool:
    if after.is_prose or run[-1].spoken in OM:
        return False
    return before.is_prose or run[0].spoken == "इति"


def finish(
    draft: Draft, ref: str | None, references: Collection[str]
) -> tuple[Part, list[Finding]]:
    """`ref` is the reference that the author chose."""
    chanted = draft.kind == "chant"
    pieces, findings = [], []
    for run in draft.runs:
        cut, notices = make_pieces(run, LONGEST_PIECE if chanted else PROSE_PIECE, draft.is_prose)
        pieces += cut
        findings += notices
    tune = draft.metre if chanted and draft.metre not in READ_METRES else None
    # A verse in no metre takes the long tune if its halves are too long for a śloka's.
    long_lined = chanted and not draft.metre and max(map(size, draft.runs)) > _LONGEST_SHORT_HALF
    in_bank = (find_name(n, references) for n in tunes_for(SPARE_TUNE if long_lined else tune))
    used = ref or next(filter(None, in_bank), min(references))
    borrowed = tune is not None and used != find_name(tune, references)
    if borrowed and not ref:
        line = draft.runs[0][0].line + 1
        message = f"Line {line}: {tune} has no reference, so it is chanted to the tune of {used}."
        findings.append(Finding("notice", "borrowed tune", message))
    pattern = tuple(pada.template for pada in draft.fit.padas()) if draft.fit else ()
    exact = not draft.fit.slips if draft.fit else draft.is_prose
    return Part(draft.kind, draft.metre, used, tuple(pieces), pattern, exact, borrowed), findings


def near_misses(tokens: Run, fit: Fit) -> Iterator[Finding]:
    """One notice for a verse, naming each pāda that does not scan."""
    if not fit.slips:
        return
    padas = list(fit.padas())
    faults, lines = [], []
    runs = cut_at(tokens, [len(pada.weights) for pada in padas])
    for number, (pada, run) in enumerate(zip(padas, runs, strict=True), 1):
        if pada.weights != pada.nearest:
            syllables = [(a, token) for token in run for a in AKSHARA.findall(token.spoken)]
            edit = next(iter(Levenshtein.editops(pada.weights, pada.nearest)))
            at = min(edit.src_pos, len(syllables) - 1)
            akshara, token = syllables[at]
            place = f"syllable {at + 1} ({akshara} in {token.spoken[:40]})"
            faults.append(f"pāda {number} {_fault(pada, at, place)}")
            lines.append(token.line + 1)
    yield Finding(
        "notice",
        "likely typo",
        f"Line {lines[0]}: nearly {fit.metre.name}, but {'; '.join(faults)}. "
        "Check for a typo; it is recited as typed.",
    )


def _fault(pada: Scanned, at: int, place: str) -> str:
    if extra := len(pada.weights) - len(pada.nearest):
        count = "one syllable" if abs(extra) == 1 else f"{abs(extra)} syllables"
        return f"is {count} {'too long' if extra > 0 else 'short'}, near {place}"
    found, wanted = ("heavy", "light") if pada.weights[at] == "G" else ("light", "heavy")
    return f"has a {found} {place} where the metre has a {wanted} one"
