"""The metres: ganapati's table, and what it lacks."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product

import ganapati

# The share of heavy syllables in prose, for the odds that prose fits a metre by chance.
_HEAVY_IN_PROSE = 0.56

# In bits: how much more evidence a rare metre needs than one that readers meet often.
_RARE = 5.0
_COMMON = {*ganapati.METERS, *ganapati.ARDHASAMA, "pañcacāmara", "sragviṇī", "pramitākṣarā"}

# ganapati's pañcacāmara has 12 syllables; the one that people chant has 16.
_RENAMED = {"pañcacāmara": "vibhāvarī", "mauktidadāma": "mauktikadāma"}

# One recipe for all four pādas, or two that alternate.
_MORE_RECIPES = {
    "indirā": ["na ra ra la ga"],
    "prabhāvatī": ["ta bha sa ja ga"],
    "mṛgendramukha": ["na ja ja ra ga"],
    "pathyā": ["sa ja sa ya la ga"],
    "pramadā": ["na ja bha ja la ga"],
    "tūṇaka": ["ra ja ra ja ra"],
    "pañcacāmara": ["ja ra ja ra ja ga"],
    "citralekhā": ["ma bha na ya ya ya"],
    "mallikāmālā": ["ra sa ja ja bha ra"],
    "nārāca": ["na na ra ra ra ra"],
    "mattebhavikrīḍita": ["sa bha ra na ma ya la ga"],
    "pañcakāvalī": ["na ja bha ja ja ja ra"],
    "aśvadhāṭī": ["ta bha ya ja sa ra na ga"],
    "madirā": ["bha bha bha bha bha bha bha ga"],
    "mahāsragdharā": ["sa ta ta na sa ra ra ga"],
    "śravaṇābharaṇa": ["na ja ja ja ja ja ja la ga"],
    "durmilā": ["sa sa sa sa sa sa sa sa"],
    "aparavaktra": ["na na ra la ga", "na ja ja ra"],
    "hariṇaplutā": ["sa sa sa la ga", "na bha bha ra"],
    "vegavatī": ["sa sa sa ga", "bha bha bha ga ga"],
}


class Pada:
    """The ways a pāda may scan. `forms` maps each run of weights to its template."""

    def __init__(self, *templates: str, never: str | None = None) -> None:
        self.forms = {
            form: template
            for template in reversed(templates)
            for form in map("".join, product(*(w.replace("X", "LG") for w in template)))
            if not (never and re.match(never, form))
        }
        self.choices = list(self.forms)
        self.shortest = min(map(len, templates))
        self.longest = max(map(len, templates))
        self.bits = -math.log2(sum(map(_chance, self.forms)))


Half = tuple[Pada, Pada]


@dataclass(frozen=True, eq=False)
class Metre:
    """`rarity` is in bits. The āryā family is `read`; every other metre is chanted."""

    name: str
    first: Half
    second: Half
    rarity: float = 0.0
    read: bool = False

    def half(self, index: int) -> Half:
        return self.second if index % 2 else self.first


def _chance(weights: str) -> float:
    return _HEAVY_IN_PROSE ** weights.count("G") * (1 - _HEAVY_IN_PROSE) ** weights.count("L")


def _free_end(weights: str) -> str:
    return weights[:-1].upper() + "X"


def _from_recipes(*recipes: str) -> Pada:
    return Pada(*(_free_end(ganapati.gana_pattern(recipe)) for recipe in recipes))


def _alternating(name: str, odd: Pada, even: Pada, rarity: float = 0.0) -> Metre:
    return Metre(name, (odd, even), (odd, even), rarity)


def _fixed() -> Iterable[Metre]:
    recipes = {name: [recipe] for name, recipe in ganapati.METERS.items()}
    padas = {
        _RENAMED.get(name, name): [Pada(_free_end(weights))]
        for name, weights in (entry.split(":") for entry in ganapati.VRTTA_EXTRA.split())
    }
    for name, each in (recipes | ganapati.ARDHASAMA | _MORE_RECIPES).items():
        padas[name] = [_from_recipes(recipe) for recipe in each]
    for name, each in padas.items():
        yield _alternating(name, each[0], each[-1], 0.0 if name in _COMMON else _RARE)
    yield Metre(
        "udgatā",
        (_from_recipes("sa ja sa la"), _from_recipes("na sa ja ga")),
        (_from_recipes("bha na ja la ga", "bha na bha ga"), _from_recipes("sa ja sa ja ga")),
        _RARE,
    )


def _families() -> Iterable[Metre]:
    # The śloka as the poets keep it, and then as loosely as the epics and Purāṇas do.
    yield _alternating(
        "anuṣṭubh",
        Pada("XXXXLGGX", "XXXGLLLX", "XGLGGLLX", "XGLGGGGX", "XXXGGLGX", never=".LL"),
        Pada("XXXXLGLX", never=".LL|.GLG"),
    )
    yield _alternating(
        "anuṣṭubh",
        Pada("XXXXLGGX", "XXXXLLLX", "XXXXGLLX", "XXXXGGGX", "XXXXGLGX", "XGLGLLGX"),
        Pada("XXXXLGLX"),
    )
    for name, pada in {
        "upajāti": Pada("XGLGGLLGLGX"),
        "vaṃśamālā": Pada("XGLGGLLGLGLX"),
        "triṣṭubh": Pada(
            "XGXXXXXGLGX", "XXXGXXXGLGX", "XGXGXXXGLGLX", "XGXGXXXXGLGX", "XGXXGXXXGLGX"
        ),
    }.items():
        yield _alternating(name, pada, pada)


def _fill(morae: int) -> list[str]:
    """Every run of weights that lasts this long."""
    if morae < 2:
        return ["L" * morae]
    return [*("L" + w for w in _fill(morae - 1)), *("G" + w for w in _fill(morae - 2))]


def _joined(*choices: Iterable[str]) -> list[str]:
    return list(map("".join, product(*choices)))


@cache
def _arya_half(slots: tuple[tuple[str, int], ...]) -> Half:
    """An odd gaṇa is never ⏑–⏑, and the sixth is that, four lights, or a single light."""
    ganas = []
    for number, (_, morae) in enumerate(slots, 1):
        options = _fill(morae) if morae else ["G"]
        if number % 2:
            options = [gana for gana in options if gana != "LGL"]
        elif number == 6 and morae == 4:
            options = ["LGL", "LLLL"]
        ganas.append(options)
    closing = [_free_end(weights) for weights in _joined(*ganas[3:]) if weights.endswith("G")]
    return Pada(*_joined(*ganas[:3])), Pada(*closing)


def _by_morae() -> Iterable[Metre]:
    for name, (first, second) in ganapati.MATRA_METERS.items():
        halves = _arya_half(tuple(first)), _arya_half(tuple(second))
        yield Metre(name, *halves, 0.0 if name == "āryā" else 3.0, read=True)
    # In these two, no heavy syllable may start on an even mora.
    pairs = _fill(2)
    for name, close in {"vaitālīya": ["GLGLX"], "aupacchandasika": ["GLGLGX"]}.items():
        odd, even = (Pada(*_joined(*[pairs] * count, close)) for count in (3, 4))
        # A śloka with a syllable too many is often nearly a vaitālīya.
        yield _alternating(name, odd, even, 3.0 if name == "vaitālīya" else 0.0)


_SIXTEEN_MORAE = Pada(*_joined(*[_fill(4)] * 3, ["GX", "LLX"]))
PADAKULAKA = _alternating("pādākulaka", _SIXTEEN_MORAE, _SIXTEEN_MORAE, _RARE + 1)
METRES = (*_fixed(), *_families(), *_by_morae(), PADAKULAKA)
METRE_NAMES = tuple(dict.fromkeys(metre.name for metre in METRES))
READ_METRES = {metre.name for metre in METRES if metre.read}


@lru_cache(maxsize=1024)
def unlisted(weights: str) -> Metre:
    """A metre that is in no table, known only by having four pādas alike."""
    pada = Pada(_free_end(weights))
    # The pāda that the pattern was taken from is no evidence for it.
    return _alternating("samavṛtta", pada, pada, pada.bits + 4 * _RARE)
