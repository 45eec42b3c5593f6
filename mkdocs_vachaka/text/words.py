"""Finds the Sanskrit words in typed lines, and says why any other word is left out."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.text import letters, marks, roman
from mkdocs_vachaka.text.plan import Finding, Level, Word
from mkdocs_vachaka.text.scripts import ROMAN

_HINDI = regex.compile(
    "है|हैं|और|में|नहीं|लिये|लिए|किया|हुए|हुआ|हूँ|उस|इस|ने|से|जी|यह|भी|जो|था|थे|करते|करता|करने|होता|वाले|अपने|उनके"
)
# After a daṇḍa, an editor's word and the reading that it brings in.
_VARIANT = regex.compile(r"\b(?i:var|variant|or|v\.l)\b(?<=[।॥|][\W\d]{0,12}[\w.]{2,7})[^।॥|/]*+")
_ACCENT = regex.compile(f"[{letters.ACCENTS}]")
_EDITORIAL = regex.compile(r"(?<![\-+])[b-df-hj-np-tv-z]\.|(?<=\\)[a-z]")
_UNREADABLE = regex.compile(r"[\p{Co}\p{Cs}\ufffd]")
_JOINS_ENGLISH = {"the", "of", "and", "by"}
_AS_GLOSS = "Put a note in brackets, or start a translation's line with “>”."


class Reading(NamedTuple):
    """`lines` are the block's, with all that is neither word nor punctuation hidden."""

    words: list[Word]
    lines: list[str]
    script: str
    findings: list[Finding]


def read_words(lines: Sequence[str], script: str | None) -> Reading:
    return _Reader(lines, script).read()


def indic_script(word: str) -> str | None:
    """A Kannada word may borrow Devanagari's avagraha or visarga, but not the other way round."""
    found = [script for script in map(letters.script_of, word) if script]
    return next((script for script in found if script != "devanagari"), found[0] if found else None)


def spell_indic(word: str, script: str, block: str) -> str:
    """`block` is all the text around the word, or just the distinct characters in it."""
    merged = script in ("bengali", "oriya") and not any(v in block for v in "ৱଵ")
    return letters.from_indic(word, script, merged)


class _Reader:
    def __init__(self, typed: Sequence[str], named: str | None) -> None:
        self.typed = typed
        self.named = named if named in ROMAN else None
        self.tidy = marks.tidy(typed)
        self.unbracketed = marks.hide_brackets(self.tidy)
        self.lines = [marks.hide_sigla(line) for line in self.unbracketed]
        self.characters = "".join({character for line in self.lines for character in line})
        self.findings: dict[object, Finding] = {}
        self.scripts: Counter[str] = Counter()

    def read(self) -> Reading:
        found = [list(marks.WORD.finditer(line)) for line in self.lines]
        indic = [any(map(_is_indic, matches)) for matches in found]
        has_indic = any(indic)
        romanised = {
            number
            for number, matches in enumerate(found)
            if not indic[number] and _may_be_romanised(matches)
        }
        # Beside an Indic script, Latin letters are Sanskrit only if diacritics show it.
        marked = (roman.has_diacritic(match[0]) for number in romanised for match in found[number])
        if has_indic and not self.named and not any(marked):
            romanised.clear()
        scheme = self._scheme(sorted(romanised))
        words = []
        for number, matches in enumerate(found):
            if number in romanised and scheme == "itrans":
                matches = list(marks.ITRANS_WORD.finditer(self.lines[number]))
            if number in romanised and not scheme:
                continue
            words += self._line(number, matches, scheme if number in romanised else None)
            self._check_unspoken(number)
        if scheme and has_indic and not self.named:
            self._tell(
                "notice",
                "two scripts",
                f"Line {min(romanised) + 1} is romanised and is recited too. "
                "If it only transliterates another line, start it with “>”.",
            )
        script = max(self.scripts, key=self.scripts.__getitem__, default=scheme or "devanagari")
        return Reading(words, self.lines, script, list(self.findings.values()))

    def _scheme(self, numbers: Sequence[int]) -> str | None:
        words = [
            match[0]
            for number in numbers
            for match in marks.ITRANS_WORD.finditer(self.lines[number])
            if match["latin"] and not roman.is_english(match[0])
        ]
        if not words:
            return self.named if numbers else None
        try:
            return roman.detect(words, self.named)
        except VachakaError as error:
            self._tell("warning", "romanisation", f"Line {numbers[0] + 1} is not recited. {error}")
            return None

    def _line(self, number: int, matches: list[regex.Match[str]], scheme: str | None) -> list[Word]:
        if len({match[0] for match in matches if _HINDI.fullmatch(match[0])}) > 1:
            message = f"Line {number + 1} looks like Hindi, and is not recited. {_AS_GLOSS}"
            self._tell("warning", "not Sanskrit", message, number)
            return []
        if variant := _VARIANT.search(self.lines[number]):
            matches = [match for match in matches if match.start() not in range(*variant.span())]
            shown = self.typed[number][variant.start() : variant.end()]
            message = (
                f"Line {number + 1}: “{shown.strip()[:80]}” is a variant marked in Latin "
                "letters, and is not recited. Put it in brackets."
            )
            self._tell("warning", "two readings", message, number)
        words, foreign = [], []
        for match in matches:
            shown = self.typed[number][match.start() : match.end()]
            spelled = self._spell(number, match, scheme)
            mended = None if spelled is None else letters.mend(spelled)
            if mended is None:
                foreign.append((shown, match["latin"]))
                continue
            spoken, stray = mended
            if stray:
                message = f"Line {number + 1}: “{shown[:40]}” has a sign that belongs to no letter."
                self._tell("notice", "stray sign", f"{message} The sign is not spoken.", number)
            if spoken.strip("ऽ"):
                words.append(Word(number, match.start(), match.end(), spoken))
        if foreign:
            cause = "cannot be read as Sanskrit"
            if foreign[0][1]:
                cause = f"are not {scheme} Sanskrit" if scheme else "are in Latin letters"
            quoted = " ".join(shown for shown, _ in foreign)[:80]
            message = f"Line {number + 1}: the words “{quoted}” {cause}, and are not recited."
            self._tell("warning", "not Sanskrit", f"{message} {_AS_GLOSS}", number)
        return words

    def _spell(self, number: int, match: regex.Match[str], scheme: str | None) -> str | None:
        word = regex.sub(r"[*\0]|(?<!\\)_", "", match[0]) if not match[0].isalpha() else match[0]
        if match["latin"]:
            if not scheme or roman.is_english(word) or _is_editorial(match):
                return None
            script, spelled = scheme, roman.from_roman(word, scheme)
            accented = roman.has_accent(word)
        else:
            script = indic_script(word) or "devanagari"
            if script == "tamil" and not any(digit in self.characters for digit in "²³⁴₂₃₄"):
                message = (
                    f"Line {number + 1} is not recited: Tamil letters alone do not tell k, kh, g "
                    "and gh apart. Number them (க² க³ க⁴), or use Grantha or Devanagari."
                )
                self._tell("warning", "Tamil", message)
                return ""
            spelled = spell_indic(word, script, self.characters)
            accented = bool(_ACCENT.search(word))
            if spelled != letters.from_indic(word, script):
                message = (
                    f"Line {number + 1}: this script has one letter for b and v. It is read as v, "
                    "except in common words with b. Type ৱ or ଵ for v to tell them apart."
                )
                self._tell("notice", "b or v", message)
        if accented:
            message = f"Line {number + 1} has Vedic accents, which are shown but not sounded."
            self._tell("notice", "accents", message)
        self.scripts[script] += len(word)
        return spelled

    def _check_unspoken(self, number: int) -> None:
        if unreadable := _UNREADABLE.search(self.lines[number]):
            message = (
                f"Line {number + 1} has U+{ord(unreadable[0]):04X}, which is not a letter in "
                "Unicode, so a sound may be missing. Type the letter that it stands for."
            )
            self._tell("warning", "unreadable", message, number)
        for hidden in regex.finditer(r"\0+", self.unbracketed[number]):
            text = self.tidy[number][hidden.start() : hidden.end()]
            if any(_is_indic(m) or roman.has_diacritic(m[0]) for m in marks.WORD.finditer(text)):
                message = f"Line {number + 1}: “{text[:60]}” is in brackets, and is not recited."
                self._tell("notice", "brackets", message, number)

    def _tell(self, level: Level, topic: str, message: str, line: int | None = None) -> None:
        """Say a thing once for each line, or once for the block."""
        self.findings.setdefault((topic, line), Finding(level, topic, message))


def _may_be_romanised(matches: list[regex.Match[str]]) -> bool:
    latin = [match[0] for match in matches if match["latin"]]
    english = sum(map(roman.looks_english, latin))
    # An editor's one word may stand among Sanskrit ones, but "of" stands among English ones.
    alone = english == 1 and not _JOINS_ENGLISH.intersection(map(str.lower, latin))
    return english * 4 < len(latin) or (alone and len(latin) > 1)


def _is_editorial(match: regex.Match[str]) -> bool:
    """An editor's v.l. or p., as against the particles tv and hy, or a TeX command."""
    return bool(_EDITORIAL.match(match.string, match.start()))


def _is_indic(match: regex.Match[str]) -> bool:
    """ॐ is at home in romanised text too."""
    return not match["latin"] and bool(indic_script(match[0].strip("ॐऽ")))
