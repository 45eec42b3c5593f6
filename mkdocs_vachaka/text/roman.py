"""Romanised Sanskrit: which scheme it is in, if any, and its words as Devanagari."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from indic_transliteration import sanscript

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.text.letters import INVISIBLE

ASCII_SCHEMES = ("hk", "itrans", "slp1")

# Past this share of ill-formed words, the rest cannot be trusted either.
_ILL_FORMED_SHARE = 0.08
_REMEDY = "Type it in Devanagari or IAST, or name its scheme with script=iast, hk, itrans or slp1."

_ENGLISH = re.compile(
    "(?i)the|of|and|was|by|this|that|these|then|there|them|his|her|had|but|all|my|lord|god|said"
    "|verse|verses|chapter|meaning|text|end|var|variant|cf|ms|mss|ed|etc|see|also|repeat|hello"
    "|english|sanskrit|translation|commentary|contents|title|introduction|part|canto|section"
)
# These could be Sanskrit, but a line with several of them is English.
_PERHAPS_ENGLISH = re.compile("(?i)is|are|in|on|or|it|as|at|be|him|has|have|not|note|here|some")
_HIATUS = "[eo][aeiou]|[iu][aeiou]|aa"
_ENGLISH_ENDING = "(?:[lrs]d|[lnps]t|[cln]k|ng|[^aeiouAIUEOR]s|ll|tch|ght)$"
_MISPLACED_SIGN = "^[MH]|[b-df-hj-np-tv-z][MH]"
_ILL_FORMED = {
    "hk": re.compile(
        rf"[BCEFKOPQVWXYZfqwx.^]|[szS]h|R[aeiouAIU]|~[nN]|{_HIATUS}|{_MISPLACED_SIGN}"
    ),
    "itrans": re.compile(
        r"[BEFKOPQVWXZfqz]|J(?!N)|G(?!Y)|(?<!G)Y|(?<!R)R(?![R^][iI])|\.[^anmhN]|ksh"
        rf"|[aiueoAIU]\.h|e[aiou]|o[aeiu]|i[aeou]|u[aeio]|{_MISPLACED_SIGN}"
    ),
    "slp1": re.compile(rf"[VZ.^]|[kgcjtdpbTDCszS]h|~[nN]|a[iu]|{_HIATUS}|^[MH]"),
}
# Possible, but far likelier to be another scheme's spelling.
_UNLIKELY = {
    "hk": re.compile(
        "^[TDN]|^S(?![ao][TDSN])|S[cr]|aS[aiu]|[GJ][aAo](?<!jJ.)|N[kg]"
        "|kz|[sn]T|nD|(?<![cJr])ch(?!id|in[adn]|Ay|Ad|and(?!r)|att?r|al|av|ed)|rchi"
    ),
    "itrans": re.compile("c(?!h)|S(?!h)|^[TDN]|[sn]T|nD|chin[dn]|ched|chAyA"),
    "slp1": re.compile("^[RNYWQJ]|^z(?![ao][wqzR])|z[cr]|az|[kr]S|S[TN]|N[aAiIeo]|jJ|Jc|G[kg]"),
}
_LOOK_ALIKE = re.compile("ṛi|ṝi|[śṣs]h|chh|^cha$")
# In text that never has a plain c, a ch outside the few stems with that sound stands for c.
# Sandhi turns n and ś into ñch, so ch after ñ usually does not, and a final ñ counts as a plain c.
_PLAIN_C = re.compile("c(?!c?h)|ñ$")
_CH_FOR_C = re.compile(
    "(?:(?<![cṛñ])(?<!^[iā])(?<!ga|ya|ūr)|(?<=[pscvk]añ|kāñ|kiñ|siñ))"
    "ch(?!and(?!r|an)|ānd|ā[ydg]|āt+r|at+r|a(?:l[aei]|v|d|ṭ|nn|rd|g)|i(?:d[yrai]|nn|nat|nd[ahyi]|t+v)"
    "|e(?:d|tt)|u(?:r|ch)|[rṛlv])"
)
# What is left of ā, ṛ, ṇ and ṭ when text set in the Balaram font is copied.
_OLD_FONT = re.compile("(?i)[aeo]\u0308|a\u030a")

# Applied to decomposed lower-case text, so that IAST and ISO 15919 read alike.
_TO_IAST = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("\u0325", "\u0323"),
        ("m\u0310|\u0310|(?<=[aiueo\u0304])\u0303", "~"),
        ("m[\u0307\u0301]", "m\u0323"),
        ("n[\u0301]", "n\u0307"),
        ("c\u0327", "s\u0301"),
        ("h[\u0331\u032e]", "h\u0323"),
        ("\u0302", "\u0304"),
        ("([eo][\u0320\u0331\u0332]?)\u0304", r"\1"),
        ("([iu])\u0308", r" \1"),
    ]
]
_ACCENT = re.compile(
    "(?<!s)\u0301|[\u0300\u030d\u030e\u0320\u032d\u0951\u0952\u1cda]|(?<!l)[\u0331\u0332]"
)
_ISO_ONLY = re.compile("\u0325|[eo]\u0304")
_IGNORED = re.compile(f"[{INVISIBLE}\\s]")
_ITRANS_ACCENT = re.compile(r"\\['`_\"]")


def is_english(word: str) -> bool:
    return bool(_ENGLISH.fullmatch(word))


def looks_english(word: str) -> bool:
    return is_english(word) or bool(_PERHAPS_ENGLISH.fullmatch(word)) or _english_shape(word)


def _english_shape(word: str) -> bool:
    return bool(
        word.isascii()
        and word[1:].islower()
        and re.search(f"e[aiu]|o[aeiu]|i[aeo]|u[ae]|ck|wh|qu|{_ENGLISH_ENDING}", word)
    )


def has_accent(word: str) -> bool:
    return bool(_ITRANS_ACCENT.search(word)) if word.isascii() else _as_iast(word)[1]


def has_diacritic(word: str) -> bool:
    return not word.isascii() and bool(re.search("[āīūṛṝḷṃḥṅñṭḍṇśṣ]", _as_iast(word)[0]))


def detect(words: Sequence[str], named: str | None) -> str:
    """The scheme of these words. Raises when they are in none, or could be in two."""
    if named in ASCII_SCHEMES:
        return named
    old = [word for word in words if _OLD_FONT.search(unicodedata.normalize("NFD", word))]
    if len(old) > _ILL_FORMED_SHARE * len(words):
        raise VachakaError(
            f"{_examples(old)} is in no known scheme. It may be from an old font that drew ä as "
            "ā. Type it in Devanagari or in standard IAST."
        )
    if named or any(map(has_diacritic, words)):
        _refuse_look_alike(words, trust_ch=bool(named))
        iso = _ISO_ONLY.search(unicodedata.normalize("NFD", " ".join(words)))
        return named or ("iso" if iso else "iast")
    return _ascii_scheme([_bare(word) for word in words], any(map(_ITRANS_ACCENT.search, words)))


def _refuse_look_alike(words: Sequence[str], trust_ch: bool) -> None:
    spelled = [(word, _as_iast(word)[0]) for word in words]
    alike = [word for word, iast in spelled if _LOOK_ALIKE.search(iast)]
    if len(alike) > _ILL_FORMED_SHARE * len(words):
        raise VachakaError(
            f"{_examples(alike)} looks like IAST but is not: ṛi, śh, ṣh, sh and ch (for c) "
            "would be read as extra sounds. Type it in Devanagari or in standard IAST."
        )
    if trust_ch or any(_PLAIN_C.search(iast) for _, iast in spelled):
        return
    if doubtful := [word for word, iast in spelled if _CH_FOR_C.search(iast)]:
        raise VachakaError(
            f"{_examples(doubtful)} looks like IAST but is not, if its ch stands for च. "
            "Type च as c. If each ch is meant as छ, say so with script=iast."
        )


def _ascii_scheme(words: Sequence[str], itrans_accents: bool) -> str:
    marked = any(re.search(r".[A-Z~^]|\.[anh]", word) and not word.isupper() for word in words)
    ill = {s: [word for word in words if _ill_formed(word, s)] for s in ASCII_SCHEMES}
    if any(re.search(".[TDN]|Sh", word) for word in words):
        # Older ITRANS has ksh for kṣ, as informal spelling does, but it marks retroflexes too.
        ill["itrans"] = [w for w in ill["itrans"] if _ill_formed(_modern_itrans(w), "itrans")]
    fewest = min(ill.values(), key=len)
    if not marked or len(fewest) > max(_ILL_FORMED_SHARE * len(words), len(words) >= 6):
        raise VachakaError(
            f"{_examples(fewest or words)} is Roman text in no known scheme: long vowels and "
            f"retroflexes would be lost. {_REMEDY}"
        )
    if itrans_accents and len(ill["itrans"]) == len(fewest):
        return "itrans"
    doubt = {
        scheme: sum(len(_UNLIKELY[scheme].findall(word)) for word in words)
        for scheme in ASCII_SCHEMES
        if len(ill[scheme]) == len(fewest)
    }
    best, *rivals = (scheme for scheme in doubt if doubt[scheme] == min(doubt.values()))
    for rival in rivals:
        if differing := [w for w in words if from_roman(w, best) != from_roman(w, rival)]:
            raise VachakaError(
                f"{_examples(differing)} reads one way in {best} and another in {rival}. "
                f"Name the scheme with script={best} or script={rival}."
            )
    return best


@lru_cache(maxsize=1 << 15)
def from_roman(word: str, scheme: str) -> str | None:
    """Devanagari, or None for a word that the scheme cannot have spelled."""
    if scheme in ASCII_SCHEMES:
        word = _modern_itrans(_bare(word)) if scheme == "itrans" else _bare(word)
        if _ill_formed(word, scheme):
            return None
    else:
        word, scheme = _as_iast(word)[0], "iast"
        if _LOOK_ALIKE.search(word) or re.search("[fqwxz]", word):
            return None
        if word.isascii() and (_english_shape(word) or re.search("aa|ee|oo", word)):
            return None
    return sanscript.transliterate(word, scheme, "devanagari").replace(" ", "")


def _ill_formed(word: str, scheme: str) -> bool:
    return word not in ("OM", "AUM") and bool(_ILL_FORMED[scheme].search(word))


def _modern_itrans(word: str) -> str:
    return re.sub(r"(?<![aiueoAIU])\.h", "_", word.replace("ksh", "kSh")).removesuffix("_")


def _bare(word: str) -> str:
    return _ITRANS_ACCENT.sub("", _IGNORED.sub("", word))


@lru_cache(maxsize=1 << 15)
def _as_iast(word: str) -> tuple[str, bool]:
    """Standard IAST, and whether it had accents."""
    word = unicodedata.normalize("NFD", _IGNORED.sub("", word).lower())
    for pattern, replacement in _TO_IAST:
        word = pattern.sub(replacement, word)
    word, accents = _ACCENT.subn("", word)
    word = unicodedata.normalize("NFC", unicodedata.normalize("NFD", word))
    return re.sub("ḷ(?=h?[aāiīuūeo])", "ḻ", word), accents > 0


def _examples(words: Sequence[str]) -> str:
    return (
        "The text (" + ", ".join(f"“{word[:40]}”" for word in list(dict.fromkeys(words))[:3]) + ")"
    )
