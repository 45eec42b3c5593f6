"""Rewrites a block for readers of another script."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import regex
from indic_transliteration import sanscript

from mkdocs_vachaka.text import letters, marks, roman
from mkdocs_vachaka.text.plan import Plan, gloss_of
from mkdocs_vachaka.text.scripts import ROMAN, library_name
from mkdocs_vachaka.text.words import indic_script, spell_indic

_ACCENT = regex.compile(f"[{letters.ACCENTS}]")
# A chunk with Latin letters in it is a siglum or English, and keeps its digits.
_PUNCTUATION = regex.compile(
    r"(?P<kept>(?<![^\s।॥|/])[^\s।॥|/\p{Latin}]*+\p{Latin}[^\s।॥|]*+(?: \d[\d.,]*+)?|\[\^\w+\])"
    r"|(?P<double>॥|।।|\|\||//)|(?P<single>[।|]|(?<!\S)/|/(?!\S))|(?P<digit>\d)"
)


def switch(lines: Sequence[str], plan: Plan, target: str) -> list[list[str]]:
    segments = plan.segments(lines)
    if target == plan.script:
        return segments
    switcher = _Switcher(plan.script, target, "".join(set().union(*lines)))
    return [
        row if gloss_of(line) is not None else switcher.line(line, tidy, row)
        for line, tidy, row in zip(lines, marks.tidy(lines), segments, strict=True)
    ]


class _Switcher:
    def __init__(self, source: str, target: str, characters: str) -> None:
        self.scheme = source if source in ROMAN else "iast"
        self.pattern = marks.ITRANS_WORD if source == "itrans" else marks.WORD
        self.target = target
        self.characters = characters

    def line(self, typed: str, tidy: str, row: Sequence[str]) -> list[str]:
        spans = pairwise([0, *accumulate(map(len, row))])
        return [
            self._segment(typed[start:end], tidy[start:end], spoken=index % 2 == 1)
            for index, (start, end) in enumerate(spans)
        ]

    def _segment(self, typed: str, tidy: str, spoken: bool) -> str:
        """Unspoken Sanskrit, as in a bracket, is converted too where it cannot be mistaken."""
        out: list[str] = []
        done = 0
        for match in self.pattern.finditer(tidy):
            if word := self._devanagari(match, spoken):
                out += self._punctuation(typed[done : match.start()]), _write(word, self.target)
                done = match.end()
        return "".join([*out, self._punctuation(typed[done:])])

    def _devanagari(self, match: regex.Match[str], spoken: bool) -> str | None:
        word = match[0]
        if match["latin"]:
            siglum = regex.match(r"[_.]?\d", match.string[match.end() :])
            sanskrit = spoken or (roman.has_diacritic(word) and not siglum)
            spelled = roman.from_roman(word, self.scheme) if sanskrit else None
        else:
            script = indic_script(word)
            spelled = spell_indic(word, script, self.characters) if script else None
            if spelled and _ACCENT.search(spelled) and self.target not in ROMAN:
                return spelled
        mended = letters.mend(spelled) if spelled else None
        return mended[0] if mended else None

    def _punctuation(self, text: str) -> str:
        def convert(match: regex.Match[str]) -> str:
            if match["kept"]:
                return match[0]
            if match["digit"]:
                value = unicodedata.decimal(match[0], None)
                return match[0] if value is None else _write(chr(ord("०") + value), self.target)
            single, double = ("|", "||") if self.target in ROMAN else "।॥"
            return double if match["double"] else single

        return _PUNCTUATION.sub(convert, text)


@lru_cache(maxsize=1 << 15)
def _write(devanagari: str, target: str) -> str:
    text = sanscript.transliterate(devanagari, "devanagari", library_name(target))
    if target == "iast":
        return text.replace("~", "m̐")
    # A number between a Tamil letter and its vowel sign would break the akṣara.
    return regex.sub(r"([²³⁴])(\p{M}+)", r"\2\1", text) if target == "tamil" else text
