"""Devanagari as sounds, one character for each, so that spellings that sound alike are equal.

A consonant stands for itself with no vowel, and a vowel is written as its independent letter.
"""

import re
import unicodedata
from dataclasses import dataclass

OM = "ॐ"
OM_SOUNDS = "ओम"
VISARGA = "ः"
VOWELS = "अआइईउऊऋएऐओऔ"

_VOWEL_OF = {
    **dict(zip(VOWELS + "ािीुूृेैोौ", VOWELS + VOWELS[1:], strict=True)),
    **dict.fromkeys("ऎॆऍॅ", "ए"),
    **dict.fromkeys("ऒॊऑॉ", "ओ"),
    # The voice is told to say these three with a consonant.
    **dict.fromkeys("ॠॄ", "रऊ"),
    **dict.fromkeys("ऌॢ", "लऋ"),
    **dict.fromkeys("ॡॣ", "लरऊ"),
}
_SIGN_OF = {**dict.fromkeys("ंँऀꣲꣳꣴᳩᳪᳫᳬ", "म"), **dict.fromkeys("ःᳲᳳᳵᳶ", VISARGA)}
_ECHO_OF = dict(zip(VOWELS, "अआइइउउऋएइओउ", strict=True))
# Nukta, accents and joiners may stand between a consonant and its vowel sign or virāma.
_HAS_OWN_VOWEL = re.compile("[\u093c\u0951-\u0954\u200c\u200d]*[\u093e-\u094d\u0962\u0963]")
_OM_SPELLED_OUT = re.compile(r"(?<![ऀ-ॣ])ओ३?(?:म्|ं|ँ)(?![ऀ-ॣ])")

# Applied in order. Each rewrites what its pattern matches as the same number of sounds.
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        # The voice, like most chanters, sounds the h after the nasal.
        ("(ह)([णनम])", r"\2\1"),
        # A nasal before its own class is how an anusvāra sounds there.
        ("(?<!र)(?:ङ(?=[कखगघङ])|ञ(?=[चछजझञ])|ण(?=[टठडढण])|न(?=[तथदधन]))", "म"),
        # नमश्शिवाय is नमः शिवाय.
        (r"([शषस])(?=\1)", VISARGA),
    ]
]
_DOUBLE = r"(?:(?P<{0}>[क-ह])(?=(?P={0}))|क(?=ख)|ग(?=घ)|ज(?=झ)|ट(?=ठ)|ड(?=ढ)|त(?=थ)|द(?=ध)|ब(?=भ))"
# Doubling is a matter of spelling inside a cluster (धर्म्म, तत्त्व) and for छ.
_UNHEARD_DOUBLE = re.compile(f"(?<=र){_DOUBLE.format('a')}|{_DOUBLE.format('b')}(?=.[क-ह])|च(?=छ)")


@dataclass(frozen=True, slots=True)
class Sound:
    """The ways that a sound may be written down, the usual one first, and its place in the text."""

    readings: tuple[str, ...]
    at: int


def sounds_of(text: str) -> list[Sound]:
    """The sounds of a text. Spaces, avagrahas, accents, digits and punctuation have none."""
    letters, places = _letters(text)
    for pattern, replacement in _RESPELLINGS:
        letters = pattern.sub(replacement, letters)
    unheard = {match.start() for match in _UNHEARD_DOUBLE.finditer(letters)}
    return [
        Sound(_readings(letter, letters[index - 1 : index]), at)
        for index, (letter, at) in enumerate(zip(letters, places, strict=True))
        if index not in unheard
    ]


def with_om_as_sign(text: str) -> str:
    """Write the word ओम् as ॐ, keeping every other character in its place."""
    return _OM_SPELLED_OUT.sub(lambda match: OM.ljust(len(match[0]), "ऽ"), text)


def _letters(text: str) -> tuple[str, list[int]]:
    letters: list[str] = []
    places: list[int] = []
    in_syllable: set[str] = set()
    for at, typed in enumerate(text):
        character = unicodedata.normalize("NFD", typed)[0]
        if "क" <= character <= "ह":
            sounds = character if _HAS_OWN_VOWEL.match(text, at + 1) else f"{character}अ"
        elif character == OM:
            sounds = OM
        elif not (sounds := _VOWEL_OF.get(character) or _SIGN_OF.get(character, "")):
            continue
        if not unicodedata.category(character).startswith("M"):
            in_syllable.clear()
        elif sounds in in_syllable:
            # The recogniser repeats a sign for as long as the sound is held.
            continue
        if not "क" <= character <= "ह":
            in_syllable.add(sounds)
        letters += sounds
        places += [at] * len(sounds)
    return "".join(letters), places


def _readings(letter: str, previous: str) -> tuple[str, ...]:
    if letter == OM:
        return ("", OM_SOUNDS, "ओ", "औम")
    if letter == VISARGA:
        # Chant echoes a visarga: नमः is namaha, and हरिः is harihi.
        return (VISARGA, "ह", "हअ", f"ह{_ECHO_OF.get(previous, 'अ')}")
    return (letter,)
