"""What is typed beside the words: brackets, sigla, and characters that stand in for others.

Every step keeps a line's length, so that a position in the result is a position in the original.
"""

from collections.abc import Sequence

import regex

from mkdocs_vachaka.text.letters import INVISIBLE, VEDIC_NASALS
from mkdocs_vachaka.text.plan import gloss_of

# Stands for a character that is shown and not spoken.
HIDDEN = "\0"
_JOINER = "\u2060"

_INDIC = r"[[\p{L}\p{M}]--[\p{Latin}\p{Common}\u0300-\u036f]]"
_AFTER_INDIC = rf"(?<={_INDIC}[{INVISIBLE}]{{0,3}})"
_LATIN = r"[\p{Latin}\u0300-\u036f]"
_DANDA = r"[।॥|/]"
_TAMIL = r"(?<=\p{Tamil}[²³⁴₂₃₄ʼˮ]?)"


def _compile(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.V1)


def _word(latin_extras: str) -> regex.Pattern[str]:
    # A sign that a space or an emphasis mark has parted from its letter is still in the word.
    inner = rf"[{INVISIBLE}]|[*_\0]{{1,20}}(?=\p{{M}})| (?=[ःंँ{VEDIC_NASALS}])"
    other = rf"[[\p{{L}}\p{{M}}{VEDIC_NASALS}]--[\p{{Latin}}ʼˮ]]"
    return _compile(
        rf"(?P<latin>(?:ऽ|{latin_extras})*+\p{{Latin}}(?:[ऽ\p{{Latin}}\p{{M}}]|{latin_extras}"
        rf"|{inner})*+)|ॐ(?=[अ-ह])(?!कार)|{other}(?:{other}|{_TAMIL}[²³⁴₂₃₄ʼˮ꞉]|{inner})*+"
    )


WORD = _word(r"~")
ITRANS_WORD = _word(r"~|\^(?=[iIa-z])|\.[anmhN]|(?<=\w)\\['`_\"]")

_BRACKETED_SOUND = _compile(r"\((?:[गగಗ](?:[्్್]|ु)[ंँంಂ]|gm|g[ṃṁ]|gu[ṃṁM])\)|\{\\m\+\}")
_BRACKETED_AVAGRAHA = _compile(r"(?<=[\p{M}²³⁴₂₃₄])\([அఅಅඅ]\)")
_PAIRS = {"(": ")", "[": "]", "{": "}", "<": ">", "⟨": "⟩", "〈": "〉", "（": "）"}
_BRACKET = _compile(f"[{regex.escape(''.join([*_PAIRS, *_PAIRS.values()]))}]")
# A bracket left open for longer than this is a slip, and must not swallow what follows.
_BRACKET_LINES = 8

_NUMBER = r"\d[\d.,:*\-]{0,20}+"
_SIGLUM = _compile(
    "|".join(
        [
            # BharSt_1.1, BhP_01.01.001/1, MBh.1.2
            r"(?<![\p{L}\p{M}])\p{L}[\p{L}\p{M}.]{0,19}+_\*?\d(?:[\w.,:*@\-]|/\d){0,30}+",
            rf"(?<![\p{{L}}\p{{M}}])\p{{Lu}}{_LATIN}{{0,9}}+\.?\d++[.,:]\d[\w.,:\-]{{0,20}}+",
            # Verse 3:, ॥ श्लोक ३ ॥, ॥ ch.1 v.3 ॥, and ध्रु० for a refrain
            rf"(?<=(?:^|{_DANDA}) {{0,3}})"
            rf"(?:(?i:verse|text|ch|v|श्लोकः?)[. ]{{0,2}}+{_NUMBER} ?)++",
            rf"(?<={_DANDA} {{0,3}})ध्रु०",
            # छा.उ. ६.८.७ in running text
            rf"(?<![\p{{L}}\p{{M}}])(?:{_INDIC}{{1,4}}+[.०॰] ?){{2,4}}+ ?\d++[.,\-]{_NUMBER}",
            # 1.1ab, १२क
            r"(?<=\d)(?<![\p{L}\p{M}]\d)(?:[a-f]{1,4}|[A-F]|[अकखगघ])(?![\p{L}\p{M}])",
            # ॥ BG 2.47 ॥, Verse 3, ॥ भ.गी. २.४७ ॥, ॥ गीता २.४७ ॥
            rf"(?<=(?:^|{_DANDA}) {{0,3}})(?:\p{{Lu}}{_LATIN}{{0,11}}+[., ]{{0,2}}+){{1,3}}+"
            rf"(?:{_NUMBER}[a-f]{{0,4}}(?= *+(?:{_DANDA}|\s*+$))|\d++[.,]{_NUMBER})",
            rf"(?<={_DANDA} {{0,3}})(?:[\p{{L}}\p{{M}}]{{1,6}}+[.०॰] ?){{1,4}}+ ?{_NUMBER}"
            rf"(?= *+(?:{_DANDA}|\s*+$))",
            r"(?<=[\p{L}\p{M}] ?(?:॥|।।|\|\||//) ?)[\p{L}\p{M}]{1,10}+ \d++[.,\-]"
            rf"{_NUMBER}(?= *+{_DANDA})",
        ]
    )
)

# Each pattern is replaced, character for character, by what it stands for.
_STAND_INS = [
    (_compile(pattern), meant)
    for pattern, meant in [
        (rf"{_AFTER_INDIC}(?:S{{1,2}}(?!\p{{Latin}})|[s$]{{1,2}}(?={_INDIC}))", "ऽ"),
        (rf"(?<=[ाेोಾೇೋాేోാേോાેોােোାେୋ])['’ʼ`´∫]{{1,2}}(?={_INDIC})", "ऽ"),
        # Some sites print Tamil's u for an avagraha in other scripts.
        (rf"உ{{1,2}}(?=[{_INDIC}--\p{{Tamil}}])(?<=[\p{{M}}{INVISIBLE}]உ{{1,2}})", "ऽ"),
        ("🕉", "ॐ"),
        # Printed for the visarga before k and p.
        (rf"≍(?<={_INDIC}.)", "ः"),
        (rf"(?<!\p{{Latin}})S{{1,2}}(?={_INDIC})", "ऽ"),
        (rf"(?<={_LATIN}-?)['’‘ʼ`]{{1,2}}(?=\p{{Latin}})", "ऽ"),
        (r"(?<=(?:[eoāēōA]|\u0304)[\s\-|/]{1,12}|^\s{0,12}-?)['’ʼ](?=\p{Ll})", "ऽ"),
        (r"(?<=[[\p{Kannada}\p{Telugu}]--\d])[೦౦]", "ं"),
        (rf"{_AFTER_INDIC}~(?=\p{{M}})", _JOINER),
        # Pluta and kampa numerals, and footnote numbers, inside a word.
        (r"(?<=[\p{L}\p{M}])[13१३೧೩౧౩](?=[\p{L}\p{M}])", _JOINER),
        (r"(?<=[[\p{L}\p{M}]--\p{Tamil}])[⁰¹²³⁴-⁹]++(?=[\p{L}\p{M}])", _JOINER),
    ]
]
# After these words a colon is punctuation: none of them takes a visarga.
_NO_VISARGA = (
    r"(?<![उुो]वाच|[uo]v(?:ā|a\u0304|A)ca|[ಉುೋ]ವಾಚ|[ఉుో]వాచ|[्ंः್ಂಃ్ంః]"
    r"|(?<![\p{L}\p{M}])(?:च|हि|इति|अपि|आह|ca|hi|iti|api|āha)|[यत]था|ाह|[yt]athā)"
)
_INDIC_COLON = _compile(
    rf"[:：∶](?<={_INDIC}[{INVISIBLE}]{{0,3}}{_NO_VISARGA}.)|꞉(?<=[{_INDIC}--\p{{Tamil}}].)"
)
_SPACED_COLON = _compile(rf":(?!-)(?<={_INDIC}{_NO_VISARGA} .)")
_COLON_BEFORE_DANDA = _compile(rf" : ?{_DANDA}")
_ROMAN_COLON = _compile(rf":(?<=[aiueoāīūēōAIU\u0304]{_NO_VISARGA}.)(?![iu])")
_ROMAN_VISARGA = _compile(r"ḥ|h\u0323|\BH")
_LETTER_DANDA = _compile(r"(?<!\p{Latin})(?:ll?|II?)(?!\p{Latin})")
_HAS_INDIC = _compile(rf"(?![ऽॐ]){_INDIC}{{2}}")


def tidy(lines: Sequence[str]) -> list[str]:
    """The lines with stand-ins replaced, and glosses blank."""
    lines = [" " * len(line) if gloss_of(line) is not None else line for line in lines]
    # The rest of the block shows whether these colons are visargas or punctuation.
    colons = [] if any(map(_ROMAN_VISARGA.search, lines)) else [_ROMAN_COLON]
    if any(map(_COLON_BEFORE_DANDA.search, lines)):
        colons.append(_SPACED_COLON)
    return [_tidy(line, colons) for line in lines]


def _tidy(line: str, colons: Sequence[regex.Pattern[str]]) -> str:
    line = _BRACKETED_SOUND.sub(lambda found: "ं".ljust(len(found[0]), _JOINER), line)
    line = _BRACKETED_AVAGRAHA.sub(f"ऽ{_JOINER * 2}", line)
    line = _INDIC_COLON.sub("ः", line.replace(HIDDEN, " "))
    for colon in colons:
        line = colon.sub("ः", line)
    for pattern, meant in _STAND_INS:
        line = _overwrite(pattern, meant, line)
    return _overwrite(_LETTER_DANDA, "|", line) if _HAS_INDIC.search(line) else line


def hide_sigla(line: str) -> str:
    """Reduce each siglum to a number."""
    return _overwrite(_SIGLUM, "0", line) if regex.search(r"\d", line) else line


def hide_brackets(lines: Sequence[str]) -> list[str]:
    """Overwrite each pair of brackets, and all between them, with HIDDEN."""
    opened: list[tuple[str, int, int]] = []
    closed: list[tuple[tuple[int, int], tuple[int, int]]] = []
    for number, line in enumerate(lines):
        for found in _BRACKET.finditer(line):
            if found[0] in _PAIRS:
                opened.append((_PAIRS[found[0]], number, found.start()))
            elif opened and opened[-1][0] == found[0]:
                opening = opened.pop()[1:]
                if number - opening[0] <= _BRACKET_LINES:
                    while closed and closed[-1][0] > opening:
                        closed.pop()
                    closed.append((opening, (number, found.end())))
    touched = {at for (first, _), (last, _) in closed for at in range(first, last + 1)}
    letters = {at: list(lines[at]) for at in touched}
    for (first, start), (last, end) in closed:
        for at in range(first, last + 1):
            left, right = start if at == first else 0, end if at == last else len(lines[at])
            mark = " " if lines[at][left : left + 3].lower() == "<br" else HIDDEN
            letters[at][left:right] = mark * (right - left)
    return ["".join(letters[at]) if at in letters else line for at, line in enumerate(lines)]


def _overwrite(pattern: regex.Pattern[str], character: str, line: str) -> str:
    return pattern.sub(lambda found: character * len(found[0]), line)
