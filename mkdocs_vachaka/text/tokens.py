"""Words in their setting: what stands between each and the one before it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import regex
from rapidfuzz import fuzz

from mkdocs_vachaka.text.letters import INVISIBLE
from mkdocs_vachaka.text.marks import HIDDEN
from mkdocs_vachaka.text.plan import Finding, Word
from mkdocs_vachaka.text.syllables import count_syllables
from mkdocs_vachaka.text.words import Reading


class Gap(IntEnum):
    """From the weakest to the strongest."""

    SPACE = 0
    COMMA = 1
    LINE = 2
    DANDA = 3
    DOUBLE_DANDA = 4
    VERSE_NUMBER = 5


@dataclass(frozen=True, slots=True)
class Token:
    """A word, or one member of a hyphenated word.

    `runs_on`: it is spoken as one word with the token before it. `attached`: it is also shown as
    one. `set_off`: a quotation mark, a dash or a line's end comes before it.
    `shares_range`: it is a part of a shown word, and has the whole word's range.
    """

    line: int
    start: int
    end: int
    spoken: str
    syllables: int
    gap: Gap
    runs_on: bool = False
    attached: bool = False
    set_off: bool = False
    shares_range: bool = False


_HYPHEN = r"[\-‐‑+]"
_DANDA = r"[।॥|/¦‖ǀǁ꣎꣏\U000111c5\U000111c6\U000115c2\U000115c3\U0001144b\U0001144c]"
_STOP = rf"(?:{_DANDA}|(?<![\d.])\.|\.(?![\d.]))"
_DOUBLE = regex.compile(
    rf"[॥‖ǁ꣏\U000111c6\U000115c3\U0001144c]|{_DANDA} ?{_DANDA}|(?<!\.)\.\.(?!\.)"
)
_NUMBERED = regex.compile(rf"{_STOP} {{0,4}}\d[\d.,:\- ]{{0,40}}+(?:{_DANDA}|(?<=\.\.))")
_SINGLE = regex.compile(rf"{_DANDA}|[?!]|(?<![\d.])\.(?![\d.])")
_COMMA = regex.compile(r"[,;:…&$%]|\.\.\.|\d ")
_SET_OFF = regex.compile(r"[\n\"'‘’“”«»—–―:=]|\s-|-\s")
_IN_WORD = regex.compile(rf"(?:{_HYPHEN}|[*_\0]|\\(?=-))*+|(?<=^)\.")
_ACROSS_LINES = regex.compile(
    rf"[*_\0]*+[\\/]?(?:{_HYPHEN}|\u00ad)[*_\0\\ \t\r]*+\n\s*+[*_]*+{_HYPHEN}?[*_]*+"
)
# No spoken word starts so: sandhi has made it one with the word before.
_NEVER_FIRST = regex.compile("ऽ|र्[क-ह]|[ङञणन]्[क-भ]|म्[प-म]")
_SLASH_AS_DANDA = regex.compile(r"//|/\s*+$")
_INVISIBLE = regex.compile(f"[{INVISIBLE}]")

_SPEAKS = "(?:[उुो]वाच|[ऊूो]चुः|[ऊूो]चतुः)"
SPEAKS = regex.compile(f"{_SPEAKS}$")
_SPEAKS_GLUED = regex.compile(f"{_SPEAKS}(?=[अ-हॐ])")
MOST_SPEAKER_WORDS = 4
_MOST_WITHOUT_A_VOWEL = 8


def tokenise(reading: Reading) -> tuple[list[Token], list[Finding]]:
    lines = reading.lines
    slash_is_danda = any(map(_SLASH_AS_DANDA.search, lines))
    has_dandas = any(mark in line for line in lines for mark in "।॥|")
    dandas_are_spaced = any(" /" in line for line in lines)
    tokens: list[Token] = []
    findings: dict[tuple, Finding] = {}
    before, in_clause = None, 0
    for word in reading.words:
        between = _between(lines, before, word) if before else "॥1॥"
        if before and between.strip(" ") == "/":
            alike = fuzz.ratio(before.spoken, word.spoken) >= 50
            unlike_a_danda = has_dandas or (between == "/" and dandas_are_spaced)
            if (between == "/" and not slash_is_danda) or (alike and unlike_a_danda):
                findings[word[:2]] = _two_readings(lines, before, word)
                before = word
                continue
        token = _token(word, between, before)
        if not token.syllables and _has_no_vowel(tokens[-_MOST_WITHOUT_A_VOWEL:]):
            findings["no vowel", word.line] = _no_vowel(word)
            before = word
            continue
        in_clause = 0 if token.gap >= Gap.LINE else in_clause + 1
        tokens += _unglued(token, lines) if in_clause < MOST_SPEAKER_WORDS else [token]
        before = word
    return tokens, list(findings.values())


def _between(lines: Sequence[str], before: Word, word: Word) -> str:
    if before.line == word.line:
        return lines[word.line][before.end : word.start]
    soft_hyphen = lines[before.line][before.end - 1] == "\u00ad"
    rest = "-" * soft_hyphen + lines[before.line][before.end :]
    return "\n".join([rest, *lines[before.line + 1 : word.line], lines[word.line][: word.start]])


def _token(word: Word, between: str, before: Word | None) -> Token:
    place = word.line, word.start, word.end, word.spoken, count_syllables(word.spoken)
    broken = bool(before and (_NEVER_FIRST.match(word.spoken) or before.spoken.endswith("ऽ")))
    if between == " ":
        return Token(*place, Gap.SPACE, runs_on=broken)
    between = _INVISIBLE.sub("", between)
    if between and _IN_WORD.fullmatch(between):
        return Token(*place, Gap.SPACE, runs_on=True, attached=HIDDEN not in between)
    if _ACROSS_LINES.fullmatch(between):
        return Token(*place, Gap.LINE, runs_on=True)
    gap = _gap(between)
    runs_on = broken and gap <= Gap.LINE
    return Token(*place, gap, runs_on=runs_on, set_off=bool(_SET_OFF.search(between)))


def _gap(between: str) -> Gap:
    double = _DOUBLE.search(between)
    numbered = _NUMBERED.search(between)
    if double and (numbered or regex.search(r"\d", between.split("\n")[0])):
        return Gap.VERSE_NUMBER
    if double or numbered:
        return Gap.DOUBLE_DANDA
    if _SINGLE.search(between):
        return Gap.DANDA
    if "\n" in between:
        return Gap.LINE
    return Gap.COMMA if _COMMA.search(between) or _SET_OFF.search(between) else Gap.SPACE


def _unglued(token: Token, lines: Sequence[str]) -> list[Token]:
    """Allow a cut after उवाच, where a lost line break has glued it to the verse."""
    speaks = _SPEAKS_GLUED.search(token.spoken)
    if not speaks:
        return [token]
    head, tail = token.spoken[: speaks.end()], token.spoken[speaks.end() :]
    first = replace(token, spoken=head, syllables=count_syllables(head))
    second = Token(
        token.line, token.start, token.end, tail, count_syllables(tail), Gap.SPACE, True, True
    )
    if lines[token.line].startswith(head, token.start):
        cut = token.start + len(head)
        return [replace(first, end=cut), replace(second, start=cut)]
    return [replace(half, shares_range=True) for half in (first, second)]


def _has_no_vowel(tokens: Sequence[Token]) -> bool:
    return len(tokens) == _MOST_WITHOUT_A_VOWEL and not any(token.syllables for token in tokens)


def _no_vowel(word: Word) -> Finding:
    return Finding(
        "warning",
        "no vowel",
        f"Line {word.line + 1} has more than {_MOST_WITHOUT_A_VOWEL} words in a row with no vowel, "
        "which the voice cannot say. The rest are not recited. Put them in brackets.",
    )


def _two_readings(lines: Sequence[str], first: Word, second: Word) -> Finding:
    both = lines[first.line][first.start : second.end]
    kept = lines[first.line][first.start : first.end]
    return Finding(
        "warning",
        "two readings",
        f"Line {first.line + 1}: a slash joins two readings, “{both[:80]}”, and only "
        f"“{kept[:40]}” is recited. Keep one, and put the other in brackets.",
    )
