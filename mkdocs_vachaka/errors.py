"""The errors that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class VachakaError(Exception):
    """A fault that the user can mend. Its message gives the cause and the remedy."""


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import of an optional dependency into the command that installs it."""
    try:
        yield
    except ImportError as error:
        raise VachakaError(
            f"{purpose} needs the [{extra}] extra ({error}). "
            f"Install it with: pip install 'mkdocs-vachaka[{extra}]'"
        ) from error
