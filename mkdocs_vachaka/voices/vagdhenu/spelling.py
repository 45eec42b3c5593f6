"""Devanagari as the model must be given it: in Kannada script, and written as it sounds."""

import re
import unicodedata
from dataclasses import dataclass

from indic_transliteration import sanscript

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.text.plan import ends_closed

# Candrabindu and the Vedic nasals; ardhavisarga, jihvāmūlīya and upadhmānīya.
_NASALS = re.compile("[\u0900-\u0902\ua8f2-\ua8f7\u1ce9-\u1cec\u1cee-\u1cf1]+")
_BREATHS = re.compile("[\u0903\u1cf2\u1cf3\u1cf5\u1cf6]+")
# Anything else would pass through SLP1 as it is, or be taken for one of its letters.
_FOREIGN = re.compile("[^ ंःअ-ऌऎ-ऐऒ-ह\u093c-\u0944\u0946-\u0948\u094a-\u094dॐॠ-\u0963]")

# One nasalised syllable of a shape that ordinary words (taṃ, kiṃ, māṃ, tvaṃ) do not have.
_SEED = "(?:[आईऊऐओऔगरलवह]|[दह]ु|(?:[क-ह]्)*[क-ह][ीूैोौ]|(?:[क-ह]्)+[रल]ा?)ं"
_SEED_WORD = re.compile(f"(?<![^ ])(?:{_SEED}|ओम्)+(?![^ ])")

_VIRAMA = "್"
_CLASS_NASALS = {
    consonant: row[-1] for row in ("ಕಖಗಘಙ", "ಚಛಜಝಞ", "ಟಠಡಢಣ", "ತಥದಧನ") for consonant in row
}
_ECHOES = {"ಿ": "ಹಿ", "ು": "ಹು", "ೃ": "ಹೃ"} | dict.fromkeys("ಾೀೂೄೇೈೋೌ", "ಃ")
_RESPELLINGS = {"ಹ್ಣ": "ಣ್ಹ", "ಹ್ನ": "ನ್ಹ", "ೢ": "್ಲೃ", "ಌ": "ಲೃ", "ೣ": "್ಲ್ರೂ", "ೡ": "ಲ್ರೂ"}
_SYLLABLE = re.compile("[ಅ-ಔ]|[ಕ-ಹೞ](?!಼?್)")
_AKSHARA_START = re.compile("(?<!್)(?=[ಅ-ಹೞ])")


@dataclass(frozen=True)
class Spelling:
    """`needs_prime` marks two syllables said three times running, which the model miscounts."""

    text: str
    syllables: int
    needs_prime: bool
    soft_onset: bool
    closed_end: bool


def spell(devanagari: str) -> Spelling:
    plain = _plain(devanagari)
    slp1 = sanscript.transliterate(_close_seeds(plain), sanscript.DEVANAGARI, sanscript.SLP1)
    text = sanscript.transliterate(slp1.replace("F", "rU"), sanscript.SLP1, sanscript.KANNADA)
    text = re.sub("ಂ(?= *(.?))", lambda m: _CLASS_NASALS.get(m[1], "ಮ") + _VIRAMA, text)
    text = re.sub("(.)ಃ(?= *ಕ್ಷ|$)", lambda m: m[1] + _ECHOES.get(m[1], "ಹ"), text)
    for written, spoken in _RESPELLINGS.items():
        text = text.replace(written, spoken)
    return Spelling(
        text,
        syllables=len(_SYLLABLE.findall(text)),
        needs_prime=_most_repeats(_AKSHARA_START.split(text)) == 3,
        soft_onset=text.startswith(("ಶ", "ಷ", "ಸ", "ಹ")),
        closed_end=ends_closed(plain),
    )


def describe(character: str) -> str:
    return f"{character!r} (U+{ord(character):04X} {unicodedata.name(character, 'unnamed')})"


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    text = _BREATHS.sub("ः", _NASALS.sub("ं", text))
    if foreign := _FOREIGN.search(text):
        raise VachakaError(
            f"Vāgdhenu cannot speak {describe(foreign[0])} in “{text}”. "
            "Respell the word with Sanskrit letters."
        )
    # A nasal semivowel's mark, typed after the virāma, belongs to the vowel before.
    return re.sub("([यलव]्)ं", r"ं\1", text)


def _close_seeds(text: str) -> str:
    """End ॐ and seed syllables in m, whatever follows. In oṅkāra the nasal does assimilate."""
    text = text.replace("ॐकार", "ओंकार").replace("ॐ", "ओम्")
    return _SEED_WORD.sub(lambda word: word[0].replace("ं", "म्"), text)


def _most_repeats(aksharas: list[str]) -> int:
    """The most times that a pair of different akṣaras comes running."""
    most = echoed = 0
    for first, second, third in zip(aksharas, aksharas[1:], aksharas[2:], strict=False):
        echoed = echoed + 1 if first == third != second else 0
        most = max(most, echoed)
    return 1 + most // 2
