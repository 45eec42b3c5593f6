"""The options of one block, from a fence, front matter or a job."""

import difflib
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from numbers import Integral, Real
from typing import Any

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.render.settings import check_value

Options = dict[str, Any]

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_FROM_TEXT: dict[str, Callable[[str], Any]] = {
    "title": str,
    "id": str,
    "metre": str,
    "meter": str,
    "kind": str.lower,
    "ref": str,
    "script": str,
    "seed": int,
    "pace": float,
    "max_cer": float,
    "recite": lambda text: _FLAGS.get(text.lower(), text),
}
OPTION_NAMES = tuple(_FROM_TEXT)
_FOR_ONE_LINE = re.compile(r"(seed|max_cer)\.(\d{1,9})")


def unknown_option(name: str, known: Iterable[str]) -> VachakaError:
    known = list(known)
    close = difflib.get_close_matches(name.lower(), known, n=1)
    remedy = f"Did you mean `{close[0]}`?" if close else f"The options are {', '.join(known)}."
    return VachakaError(f"There is no option `{name}`. {remedy}")


def read_options(given: Mapping[Any, Any]) -> Options:
    """Check options, and give each its type. One that names a line keeps the form `seed.3`."""
    options: Options = {}
    for typed_name, value in given.items():
        name = key = "metre" if typed_name == "meter" else str(typed_name)
        if for_line := _FOR_ONE_LINE.fullmatch(name):
            name, key = for_line[1], f"{for_line[1]}.{int(for_line[2])}"
        if name not in _FROM_TEXT:
            raise unknown_option(name, OPTION_NAMES)
        if value is None:
            continue
        if key in options:
            raise VachakaError(f"The option `{key}` is given twice. Keep one.")
        if isinstance(value, str):
            with suppress(ValueError):
                value = _FROM_TEXT[name](value)
        elif isinstance(value, Real) and not isinstance(value, bool):
            # A notebook's numbers are often numpy's.
            value = int(value) if isinstance(value, Integral) else float(value)
        check_value(name, value)
        options[key] = value
    return options


def by_line(options: Options, name: str) -> dict[int, Any]:
    """The values that `name.N` sets, by line index."""
    prefix = f"{name}."
    return {int(key[len(prefix) :]) - 1: v for key, v in options.items() if key.startswith(prefix)}
