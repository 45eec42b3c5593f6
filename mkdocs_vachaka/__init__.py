"""Recite Sanskrit, and know when each line and word is heard."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mkdocs_vachaka.errors import VachakaError

if TYPE_CHECKING:
    from mkdocs_vachaka.api import Chanter, Ear, Recitation, best_of, recite

__version__ = "0.1.0"
__all__ = ["Chanter", "Ear", "Recitation", "VachakaError", "best_of", "recite"]


def __getattr__(name: str) -> Any:
    # Every build imports this package, and a cached one has no use for the library.
    if name in __all__:
        return getattr(import_module("mkdocs_vachaka.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
