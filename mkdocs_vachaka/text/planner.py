"""Turns a block's lines into a plan."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.text.limits import PROSE_PIECE, limit_finding
from mkdocs_vachaka.text.metres import METRE_NAMES, READ_METRES
from mkdocs_vachaka.text.names import find_name, require_name
from mkdocs_vachaka.text.parts import Draft, finish, join_scraps, near_misses
from mkdocs_vachaka.text.pieces import Run, cut_at, size
from mkdocs_vachaka.text.plan import Finding, Kind, Plan
from mkdocs_vachaka.text.scansion import LONGEST_HALF, Fit
from mkdocs_vachaka.text.scripts import script_name
from mkdocs_vachaka.text.structure import OM, find_speakers, find_verses
from mkdocs_vachaka.text.tokens import Gap, tokenise
from mkdocs_vachaka.text.tunes import REFERENCES
from mkdocs_vachaka.text.words import read_words


def plan_block(
    lines: Sequence[str],
    *,
    metre: str | None = None,
    kind: Kind | None = None,
    ref: str | None = None,
    script: str | None = None,
    references: Collection[str] = REFERENCES,
) -> Plan:
    """Plan one block. Whatever is wrong with the text or the options comes back as a finding."""
    return _plan(_Drafter.block, lines, metre, kind, ref, script, references)


def plan_lines(
    lines: Sequence[str],
    *,
    metre: str | None = None,
    ref: str | None = None,
    script: str | None = None,
    references: Collection[str] = REFERENCES,
) -> Plan:
    """Plan one chanted part in which each line is a piece, unless it is too long for the model."""
    return _plan(_Drafter.line_by_line, lines, metre, "chant", ref, script, references)


def _plan(
    draft: Callable[["_Drafter", Run], list[Draft]],
    lines: Sequence[str],
    metre: str | None,
    kind: Kind | None,
    ref: str | None,
    script: str | None,
    references: Collection[str],
) -> Plan:
    if finding := limit_finding(lines):
        return Plan((), (finding,), "devanagari")
    try:
        if not references:
            raise VachakaError("The bank has no references. Add one to its bank.json.")
        if kind not in (None, "chant", "read"):
            raise VachakaError(f"Unknown kind “{kind}”. Choose from: chant, read.")
        script = script and script_name(script)
        ref = ref and require_name(ref, references, "reference")
        if metre:
            # A site's own bank may hold a metre that the table lacks.
            known = find_name(metre, METRE_NAMES)
            metre = known or require_name(metre, (*METRE_NAMES, *references), "metre")
    except VachakaError as error:
        return Plan((), (Finding("error", "option", str(error)),), "devanagari")

    reading = read_words(lines, script)
    tokens, findings = tokenise(reading)
    findings = reading.findings + findings
    if not size(tokens):
        return Plan((), _nothing_to_recite(lines, findings), reading.script)
    drafter = _Drafter(metre or None, kind, findings)
    parts = []
    for each in draft(drafter, tokens):
        part, notices = finish(each, ref, references)
        parts.append(part)
        findings += notices
    return Plan(tuple(parts), tuple(findings), reading.script)


def _nothing_to_recite(lines: Sequence[str], findings: list[Finding]) -> tuple[Finding, ...]:
    if any(finding.topic in ("romanisation", "Tamil") for finding in findings):
        return tuple(findings)
    cause = "has no Sanskrit to recite" if any(map(str.strip, lines)) else "is empty"
    message = (
        f"The block {cause}. Put Sanskrit in it, outside brackets and “>” lines, or remove it."
    )
    return Finding("error", "no Sanskrit", message), *findings


@dataclass
class _Drafter:
    """Divides tokens into parts, as the block's `metre` and `kind` ask."""

    metre: str | None
    kind: Kind | None
    findings: list[Finding] = field(default_factory=list)

    def block(self, tokens: Run) -> list[Draft]:
        drafts: list[Draft] = []
        done = 0
        for verse in find_verses(tokens, self.metre) if self.kind != "read" else ():
            drafts += self._unscanned(tokens[done : verse.start])
            own = tokens[verse.start : verse.end]
            halves = cut_at(own, [len(half) for half in verse.fit.halves])
            drafts.append(self._verse(own, halves, verse.fit))
            done = verse.end
        return join_scraps([*drafts, *self._unscanned(tokens[done:])])

    def line_by_line(self, tokens: Run) -> list[Draft]:
        runs = [list(run) for _, run in groupby(tokens, lambda token: token.line)]
        verse = max(find_verses(tokens, self.metre), key=lambda verse: verse.bits, default=None)
        if verse is None:
            return [self._verse(tokens, runs, None)]
        return [self._verse(tokens[verse.start : verse.end], runs, verse.fit)]

    def _verse(self, tokens: Run, runs: list[Run], fit: Fit | None) -> Draft:
        metre = self.metre or (fit.metre.name if fit else None)
        kind = self.kind or ("read" if metre in READ_METRES else "chant")
        if fit and fit.metre.name == metre:
            self.findings += near_misses(tokens, fit)
            return Draft(kind, metre, runs, fit)
        scans = f"scans as {fit.metre.name}, not {metre}" if fit else "does not scan"
        scans += f" as {metre}" if metre and not fit else ""
        message = f"Line {tokens[0].line + 1}: the text {scans}. It is recited as asked."
        self.findings.append(Finding("notice", "does not scan", message))
        return Draft(kind, metre, runs)

    def _unscanned(self, tokens: Run) -> Iterator[Draft]:
        """A part for each speaker, and for each stretch up to a double daṇḍa."""
        if not tokens:
            return
        tokens = [replace(tokens[0], gap=max(tokens[0].gap, Gap.LINE)), *tokens[1:]]
        forced = self.kind == "chant" or (self.kind is None and self.metre is not None)
        speakers = {
            (start, end)
            for end, start in find_speakers(tokens).items()
            if end == len(tokens) or tokens[end].gap >= Gap.LINE
        }
        stops = {at for at, token in enumerate(tokens) if token.gap >= Gap.DOUBLE_DANDA}
        for span in pairwise(sorted(stops.union((0, len(tokens)), *speakers))):
            stretch = tokens[slice(*span)]
            if not forced or span in speakers or all(token.spoken in OM for token in stretch):
                if self.kind is None and _is_laid_out_as_verse(stretch):
                    message = (
                        f"Line {stretch[0].line + 1}: the text is laid out like a verse but fits "
                        "no metre, so it is read as prose. Check for typos, or use kind=chant."
                    )
                    self.findings.append(Finding("notice", "does not scan", message))
                yield Draft("read", None, _sentences(stretch))
            else:
                has_danda = any(token.gap == Gap.DANDA for token in stretch[1:])
                level = Gap.DANDA if has_danda else Gap.LINE
                stops_at = [at for at, token in enumerate(stretch) if token.gap >= level]
                yield self._verse(stretch, _runs(stretch, stops_at), None)


def _is_laid_out_as_verse(tokens: Run) -> bool:
    """Two halves of about one length, with a daṇḍa and a line's end between them."""
    halves = _runs(tokens, [at for at, token in enumerate(tokens) if token.gap >= Gap.DANDA])
    if len(halves) != 2 or halves[0][-1].line == halves[1][0].line:
        return False
    shorter, longer = sorted(map(size, halves))
    return 14 <= shorter <= longer <= min(1.25 * shorter, LONGEST_HALF)


def _sentences(tokens: Run) -> list[Run]:
    """Cut at daṇḍas, and after lines that are too short to have been wrapped."""
    stops, in_line = [], 0
    for at, token in enumerate(tokens):
        short_line = token.gap == Gap.LINE and in_line <= PROSE_PIECE and not token.runs_on
        if short_line or token.gap >= Gap.DANDA:
            stops.append(at)
        same_line = at and token.line == tokens[at - 1].line
        in_line = token.syllables + (in_line if same_line else 0)
    return _runs(tokens, stops)


def _runs(tokens: Run, stops: Sequence[int]) -> list[Run]:
    return [tokens[start:end] for start, end in pairwise(sorted({0, *stops, len(tokens)}))]
