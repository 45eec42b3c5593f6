"""Matches the names of metres and references in any spelling."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from functools import lru_cache

from indic_transliteration import sanscript
from rapidfuzz import fuzz, process

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.text.letters import from_indic
from mkdocs_vachaka.text.roman import ASCII_SCHEMES
from mkdocs_vachaka.text.words import indic_script

_MOST_LISTED = 20
_OTHER_NAMES = {
    "śloka": "anuṣṭubh",
    "vaṃśasthavila": "vaṃśastha",
    "sundarī": "viyoginī",
    "mālabhāriṇī": "aupacchandasika",
    "nardaṭaka": "narkuṭaka",
    "kanakamañjarī": "indirā",
    "mahāmālikā": "nārāca",
    "dhṛtaśrī": "pañcakāvalī",
    "kalahaṃsa": "nandinī",
    "kuṭajā": "nandinī",
    "prabhā": "pramuditavadanā",
    "sarasī": "pañcakāvalī",
    "pajjhaṭikā": "pādākulaka",
}
# Applied in turn, these leave what all spellings of a name share.
_FOLDS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("[^a-z0-9]|h", ""),
        ("w", "v"),
        ("ee", "i"),
        ("oo", "u"),
        ("r[iu]", "r"),
        ("m(?=[^aeiou])", "n"),
        (r"([a-z])\1+", r"\1"),
        ("(?<=tu)p$", "b"),
        ("(?<=.)am?$", ""),
    ]
]


def find_name(name: str, choices: Collection[str]) -> str | None:
    """The choice that this name is a spelling of."""
    return _find(name, tuple(choices))


def require_name(name: str, choices: Collection[str], what: str) -> str:
    if found := find_name(name, choices):
        return found
    folded = {choice: _fold(choice) for choice in choices}
    close = process.extract(_fold(name[:100]), folded, scorer=fuzz.ratio, limit=_MOST_LISTED)
    if close and close[0][1] >= 60:
        hint = f"Did you mean {close[0][2]}?"
    else:
        lead = "Choose from" if len(choices) <= _MOST_LISTED else "The nearest are"
        hint = f"{lead}: {', '.join(choice for _, _, choice in close)}."
    raise VachakaError(f"Unknown {what} “{name[:100]}”. {hint}")


@lru_cache(maxsize=1024)
def _find(name: str, choices: tuple[str, ...]) -> str | None:
    for choice in choices:
        if _romanised(choice) == _romanised(name):
            return choice
    for key in _keys(name[:100]):
        for choice in choices:
            if key == _key(choice):
                return choice
    wanted = _key(name[:100])
    return next((choice for choice in choices if wanted in _keys(choice)), None)


def _keys(name: str) -> Iterator[str]:
    yield _key(name)
    if name.isascii():
        for scheme in ASCII_SCHEMES:
            yield _key(sanscript.transliterate(name, scheme, "iast"))


@lru_cache(maxsize=1024)
def _key(name: str) -> str:
    key = _fold(name)
    return next((_fold(usual) for other, usual in _OTHER_NAMES.items() if _fold(other) == key), key)


@lru_cache(maxsize=1024)
def _romanised(name: str) -> str:
    if script := indic_script(name):
        name = sanscript.transliterate(from_indic(name, script), "devanagari", "iast")
    return unicodedata.normalize("NFD", name)


@lru_cache(maxsize=1024)
def _fold(name: str) -> str:
    name = _romanised(name).lower()
    for pattern, replacement in _FOLDS:
        name = pattern.sub(replacement, name)
    return name
