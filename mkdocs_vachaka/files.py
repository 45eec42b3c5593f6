"""Writing files so that a crash or a full disk leaves no half of one."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mkdocs_vachaka.errors import VachakaError

PARTIAL_SUFFIX = ".partial"


def located(name: str | os.PathLike[str], base: Path) -> Path:
    """A path as a user gives it: from `base`, or from a home folder."""
    # Path.expanduser raises on a name such as ~cache.
    return (base / os.path.expanduser(name)).absolute()  # noqa: PTH111


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write into a message."""
    try:
        yield
    except OSError as error:
        raise VachakaError(
            f"Could not write {path}: {error.strerror or error}. Free some disk space or check "
            "the folder's permissions, then run again. What is already cached stays."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `path` once it is whole."""
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield partial
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, *, sync: bool = False) -> None:
    with replacing(path) as partial, partial.open("wb") as file:
        file.write(data)
        if sync:
            file.flush()
            os.fsync(file.fileno())
