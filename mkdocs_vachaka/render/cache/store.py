"""Reading and writing a cache folder."""

import errno
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.files import write_whole, writing
from mkdocs_vachaka.log import log
from mkdocs_vachaka.render.cache.entry import (
    FORMAT,
    FORMAT_FILE,
    Entry,
    Kind,
    file_of,
    has_our_format,
    keys_in,
    pack,
    unpack,
)

if TYPE_CHECKING:
    from mkdocs_vachaka.render.cache.index import Index

_READ_ONLY = (errno.EROFS, errno.EACCES, errno.EPERM)


class Store:
    """A cache folder. Its files are the truth, so a hit needs no index and survives its loss.

    With no folder, or one that is read-only, new entries last only until the store is closed.
    """

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self._folders = [folder] if folder else []
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._index: Index | None = None
        self._lock = threading.Lock()
        self.reported: set[str] = set()
        if folder is None or not _prepare(folder):
            self._scratch = tempfile.TemporaryDirectory(prefix="vachaka-")
            self._folders.insert(0, Path(self._scratch.name))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._index is not None:
            self._index.close()
        if self._scratch is not None:
            self._scratch.cleanup()

    @property
    def keeps(self) -> bool:
        """Whether what is written outlives this run."""
        return self._scratch is None

    @property
    def index(self) -> "Index":
        from mkdocs_vachaka.render.cache.index import Index

        with self._lock:
            if self._index is None:
                self._index = Index(self._folders[0])
            return self._index

    def path(self, key: str) -> Path:
        """Where the entry lies in the cache folder."""
        return self._folders[-1] / file_of(key)

    def get(self, key: str) -> Entry | None:
        for folder in self._folders:
            try:
                entry = unpack(key, (folder / file_of(key)).read_bytes())
            except FileNotFoundError:
                continue
            except OSError as error:
                # The file may be whole, so it stays.
                self._report(key, f"cannot be read ({error.strerror})")
                return None
            if entry is None:
                self._report(key, "is damaged")
                self.delete(key)
            return entry
        # A full disk cannot open the index, and must still be prunable.
        with suppress(VachakaError):
            # The second look at the file is for another build, which may have just written it.
            if self.keeps and key in self.index and not self.path(key).exists():
                self._report(key, "is missing")
                self.delete(key)
        return None

    def put(self, key: str, entry: Entry) -> None:
        if self.keeps:
            self.index.write(key, pack(key, entry))
        else:
            write_whole(self._folders[0] / file_of(key), pack(key, entry))

    def delete(self, key: str) -> None:
        if self.keeps:
            self.index.forget(key)
        with writing(self._folders[0]):
            (self._folders[0] / file_of(key)).unlink(missing_ok=True)

    def keys(self, *kinds: Kind) -> Iterator[str]:
        return (key for kind in kinds for key in keys_in(self._folders[-1], kind))

    def _report(self, key: str, fault: str) -> None:
        if key not in self.reported:
            self.reported.add(key)
            log.warning("vachaka: %s %s, so it counts as not cached.", self.path(key), fault)


def _prepare(folder: Path) -> bool:
    """Make the folder a cache if it is not one yet. False if it is read-only."""
    marked = has_our_format(folder)
    with writing(folder):
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            if error.errno in _READ_ONLY:
                return False
            raise
        if not (folder / ".gitignore").exists():
            write_whole(folder / ".gitignore", _ignore_rules(folder).encode())
    if not marked:
        write_whole(folder / FORMAT_FILE, b"%d\n" % FORMAT)
    return True


def _ignore_rules(folder: Path) -> str:
    """Ignore everything, unless that would hide someone's own files from git."""
    ours = [*Kind, FORMAT_FILE, "cache.db", "cache.db-wal", "cache.db-shm", ".gitignore"]
    if all(path.name in ours or path.name.startswith(".") for path in folder.iterdir()):
        return "*\n"
    return "".join(f"/{name}\n" for name in ours)
