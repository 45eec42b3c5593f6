"""Makes parts of verses and prose: their pieces, their references and what to say of them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from mkdocs_vachaka.text.limits import LONGEST_PIECE, PROSE_PIECE
from mkdocs_vachaka.text.metres import READ_METRES
from mkdocs_vachaka.text.names import find_name
from mkdocs_vachaka.text.pieces import Run, cut_at, is_scrap, make_pieces, size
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
    """Join each scrap to what follows it, unless that is a verse and its own part has more."""
    slots = [(draft, run) for draft in drafts for run in draft.runs]
    kept: Run | None = None
    kept_in: Draft | None = None
    for index, (draft, run) in enumerate(slots):
        following = slots[index + 1] if index + 1 < len(slots) else None
        if not is_scrap(run) or not (following or kept):
            kept, kept_in = run, draft
            continue
        spares_verse = following and not following[0].is_prose and kept_in is draft
        if kept and (not following or (spares_verse and run[-1].spoken not in OM)):
            kept += run
        elif following:
            following[1][:0] = run
        run.clear()
    for draft in drafts:
        draft.runs = [run for run in draft.runs if run]
    return [draft for draft in drafts if draft.runs]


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
