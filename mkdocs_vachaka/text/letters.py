"""One word of an Indic script, as plain Devanagari."""

import re
import unicodedata
from functools import cache, lru_cache

from indic_transliteration import sanscript

from mkdocs_vachaka.text.scripts import INDIC, library_name
from mkdocs_vachaka.text.syllables import CONSONANT, VOWEL, VOWEL_SIGN

INVISIBLE = "\u00ad\u034f\u200b-\u200f\u2060\ufeff\ufe00-\ufe0f"
ACCENTS = "\u0951-\u0954\u1cd0-\u1ce8\u1ced\u1cf4\u1cf7-\u1cf9\ua8e0-\ua8f1"
VEDIC_NASALS = "\u0900\u1ce9-\u1cec\u1cee-\u1cf1\u1cfa\ua8f2-\ua8f7"

_IGNORED = re.compile(f"[{INVISIBLE}\\s]")
_SIGN_OF = dict(zip("अआइईउऊऋॠऌॡएऐओऔ", ["", *"ािीुूृॄॢॣेैोौ"], strict=True))
_CLUSTER = f"(?:{CONSONANT}्){{0,5}}{CONSONANT}"

# Letters that indic-transliteration passes over, as others that it knows.
_RESPELLED = str.maketrans(
    {"ൺ": "ണ്", "ൻ": "ന്", "ർ": "ര്", "ൽ": "ല്", "ൾ": "ള്", "ൿ": "ക്", "ൎ": "ര്", "ൗ": "ൌ", "ൔ": "മ്"}
    | {"ୱ": "ଵ", "ೱ": "ಃ", "ೲ": "ಃ", "ఀ": "ఁ", "ಀ": "ಁ", "ৎ": "ত্", "ੰ": "ਂ"}
    | {"₂": "²", "₃": "³", "₄": "⁴"}
)
# Letters of other languages and of Vedic, as the Sanskrit ones that they stand for.
_PLAINER = str.maketrans("ऎऒऍऑॆॊऩऱऴᳲᳳᳵᳶꣽ", "एओएओेोनरळःःःःॐ")

_MENDS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (f"[{ACCENTS}]", ""),
        (f"[{VEDIC_NASALS}]्?|(?<=.)(?:ग्){{1,2}}[ंँ]|(?<=.)ग्ग्$", "ं"),
        # What converters leave of old fonts: ṝ with a dot, and i where it was drawn.
        ("ृ़", "ॄ"),
        ("़", ""),
        (f"(^|्)ि({_CLUSTER})(?!्|{VOWEL_SIGN})", r"\1\2ि"),
        ("ॅं", "ँ"),
        ("ॉं", "ाँ"),
        ("ॉ", "ो"),
        (f"([ंँः])({VOWEL_SIGN}+)", r"\2\1"),
        # Letters built from the strokes of others.
        ("ाे|ेा", "ो"),
        ("ाै|ैा", "ौ"),
        ("्ा", ""),
        (f"्({VOWEL_SIGN})", r"\1"),
        ("अा", "आ"),
        ("अो|आे", "ओ"),
        ("अौ|आै", "औ"),
        ("एे", "ऐ"),
        ("([लयव]्)([ंँ])", r"\2\1"),
        ("ँं|ंँ", "ं"),
        (r"([ँ-ःा-्])\1+", r"\1"),
        ("^ओ[ंँ]$", "ॐ"),
    ]
]
_HALTED_VOWEL = re.compile(f"्({VOWEL})")
_SOUND = re.compile(f"{CONSONANT}्|(?:{CONSONANT}{VOWEL_SIGN}?|{VOWEL})[ंँ]?ः?|[ऽॐ]")
_UNSAYABLE = re.compile(f"(?:{CONSONANT}्[ऽंँः]*){{8}}|ऽ{{8}}")
_DEVANAGARI = re.compile("[\u0900-\u0963]*")

# Bengali and Odia usually write b and v with one letter. These are the common stems with b.
_B_STEMS = re.compile(
    "(?<=म्)व|(?<=पि)व(?=[तन्ेस])|(?<=महा)व(?=ल|ाहो)|^व(?=ा[धण](?!ी)|ा?ल(?![्यि]))"
    "|व(?=्[दधज]|्र(?:ा?ह्म|ू|व|ुव)|[ुो](?:ध|द्ध)|ा?न्ध|द्ध|ध्न|ह[ुूवि]|ाह[ुू]|ाह्[यव]|ाष्प|ीज"
    "|ि(?:भर्|भेत|म्|न्दु|ल्व)|भूव|ृह)"
)


@cache
def script_of(letter: str) -> str | None:
    """The Indic script that a letter belongs to."""
    name = unicodedata.name(letter, "?").split()[0].lower()
    return name if name in INDIC else None


@lru_cache(maxsize=1 << 15)
def from_indic(word: str, script: str, one_letter_for_b_and_v: bool = False) -> str:
    """Devanagari with its accents and faults still in it."""
    word = unicodedata.normalize("NFC", _IGNORED.sub("", word))
    if script == "devanagari":
        return word
    if script in ("bengali", "assamese"):
        # Only the library's Assamese keeps b and v apart, and it spells r its own way.
        word, script = word.replace("র", "ৰ"), "assamese"
    word = sanscript.transliterate(word.translate(_RESPELLED), library_name(script), "devanagari")
    word = unicodedata.normalize("NFC", word.replace("\u09bc", "़"))
    return _B_STEMS.sub("ब", word.replace("ब", "व")) if one_letter_for_b_and_v else word


@lru_cache(maxsize=1 << 15)
def mend(word: str) -> tuple[str, str] | None:
    """Plain Devanagari, and any signs left out for want of a letter. None if it is not Sanskrit."""
    word = word.translate(_PLAINER)
    for pattern, replacement in _MENDS:
        word = pattern.sub(replacement, word)
    if not _DEVANAGARI.fullmatch(word) or _UNSAYABLE.search(word):
        return None
    word = fuse(word)
    return "".join(_SOUND.findall(word)), _SOUND.sub("", word)


def fuse(text: str) -> str:
    """Write a bare consonant and the vowel after it as one akṣara."""
    return _HALTED_VOWEL.sub(lambda found: _SIGN_OF.get(found[1], found[0]), text)
