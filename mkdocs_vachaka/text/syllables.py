"""Syllables of plain Devanagari, counted without loading the scanner."""

import re

CONSONANT = "[क-ह]"
VOWEL = "[अ-औॠॡ]"
VOWEL_SIGN = "[ा-ौॢॣ]"

# One written syllable, with the consonants that end a word.
AKSHARA = re.compile(
    rf"ऽ*(?:(?:{CONSONANT}्[ंँ]?)*(?:{CONSONANT}(?!्){VOWEL_SIGN}?|{VOWEL}|ॐ))[ंँःऽ]*"
    rf"(?:(?:{CONSONANT}्[ंँऽ]*)+(?!\S))?"
)
_NUCLEUS = re.compile(rf"{CONSONANT}(?!्)|{VOWEL}|ॐ")
_LIGHT = re.compile(
    rf"(?:{CONSONANT}(?![्ा-ौॢॣ])|[अइउऋऌिुृॢ])"
    rf"(?![ंँः]|[ ऽ]*{CONSONANT}्(?![ ऽ]*{VOWEL}))"
)


def count_syllables(text: str) -> int:
    return len(_NUCLEUS.findall(text))


def morae(text: str) -> int:
    """One for each light syllable and two for each heavy one; at least one in all."""
    return max(1, 2 * count_syllables(text) - len(_LIGHT.findall(text)))
