"""The settings of a whole run, and the rules that their values obey."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

from mkdocs_vachaka.ear import DEFAULT_EAR
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices.vagdhenu.checkpoints import DEFAULT_MODEL

AUTO, VAGDHENU, PREVIEW = "auto", "vagdhenu", "preview"
NO_EAR = "none"
SEED_STEP = 7

_DEVICE = r"(auto|cpu|mps|cuda(:\d+)?)"

Rule = tuple[Callable[[Any], bool], str]


def _whole(low: int, high: int) -> Rule:
    return lambda v: type(v) is int and low <= v <= high, f"a whole number from {low} to {high:,}"


def _number(low: float, high: float, hint: str = "") -> Rule:
    def within(value: Any) -> bool:
        return type(value) in (int, float) and low <= value <= high

    return within, f"a number from {low} to {high}{hint}"


def _one_of(*choices: str) -> Rule:
    return lambda value: value in choices, f"one of {', '.join(choices)}"


_TEXT: Rule = (lambda value: isinstance(value, str) and bool(value.strip()), "some text")
_FLAG: Rule = (lambda value: isinstance(value, bool), "true or false")
_RULES: dict[str, Rule] = {
    "voice": _one_of(AUTO, VAGDHENU, PREVIEW),
    "kind": _one_of("chant", "read"),
    "precision": _one_of(AUTO, "float32"),
    "device": (
        lambda value: bool(re.fullmatch(rf"{_DEVICE}(, *{_DEVICE})*", str(value))),
        "auto, cpu, mps, cuda, cuda:N, or several of them with commas between",
    ),
    "render": _FLAG,
    "recite": _FLAG,
    "steps": _whole(1, 1000),
    "tries": _whole(1, 20),
    "seed": _whole(0, 2**32 - 1),
    "pace": _number(0.5, 2),
    "max_cer": _number(0, 1, " (8% is 0.08)"),
}


def check_value(name: str, value: Any) -> None:
    """Raise unless the value suits the setting or block option of that name."""
    holds, wanted = _RULES.get(name, _TEXT)
    if not holds(value):
        raise VachakaError(f"`{name}` must be {wanted}, not {value!r}.")


@dataclass(frozen=True)
class Settings:
    voice: str = AUTO
    render: bool = True
    model: str = DEFAULT_MODEL
    checkpoint: str = "steer"
    references: str | None = None
    ear: str = DEFAULT_EAR
    device: str = AUTO
    precision: str = AUTO
    steps: int = 64
    pace: float = 1.0
    seed: int = 60
    tries: int = 3
    max_cer: float = 0.08

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if (name, value) != ("references", None):
                check_value(name, value)

    @property
    def has_ear(self) -> bool:
        return self.ear.lower() != NO_EAR


SETTING_NAMES = tuple(field.name for field in fields(Settings))
