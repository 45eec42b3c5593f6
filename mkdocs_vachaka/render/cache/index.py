"""The diskcache index, which writes entries and remembers which ones there should be."""

import sqlite3
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import diskcache
from diskcache.core import DBNAME, MODE_BINARY

from mkdocs_vachaka.files import write_whole, writing
from mkdocs_vachaka.log import log
from mkdocs_vachaka.render.cache.entry import Kind, file_of, keys_in, kind_of

T = TypeVar("T")

_DISK_FAULTS = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_BUSY)
# diskcache applies whatever its Settings table holds, so damage there raises these too.
_DAMAGE = (sqlite3.DatabaseError, LookupError, TypeError, ValueError)


class _EntryDisk(diskcache.Disk):
    """Keeps each value in a file named by its key, and trusts nothing that a row says.

    diskcache lets a row choose to be unpickled (CVE-2025-69872) and name any file to delete.
    """

    def store(self, value: bytes, read: bool, key: Any = None) -> tuple[int, int, str, None]:
        path = Path(self._directory, file_of(key))
        # An empty value only registers a file that is there already.
        if value:
            write_whole(path, value, sync=kind_of(key) == Kind.TAKE)
        return len(value), MODE_BINARY, file_of(key), None

    def get(self, key: Any, raw: bool) -> str:
        if not raw or not isinstance(key, str):
            raise ValueError("a key is not text")
        return key

    def fetch(self, mode: int, filename: str, value: Any, read: bool) -> NoReturn:
        raise ValueError("values are read from their files, never through a row")

    def remove(self, file_path: str) -> None:
        """Leave the file: a replaced value has the same name as the new one."""


class Index:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._cache: diskcache.Cache | None = None
        # diskcache opens a connection for each thread and can close only the caller's. One left
        # open keeps rows in the write-ahead log, out of the file that CI archives.
        self._thread = ThreadPoolExecutor(1, "vachaka-index")

    def write(self, key: str, data: bytes) -> None:
        self._use(lambda cache: cache.set(key, data, retry=True))

    def register(self, keys: Iterable[str]) -> None:
        self._use(lambda cache: _register(cache, keys))

    def forget(self, key: str) -> None:
        self._use(lambda cache: cache.delete(key, retry=True))

    def __contains__(self, key: str) -> bool:
        return self._use(lambda cache: key in cache)

    def keys(self) -> set[str]:
        return self._use(set)

    def close(self) -> None:
        if self._cache is not None:
            self._thread.submit(self._cache.close).result()
        self._thread.shutdown()

    def _use(self, action: Callable[[diskcache.Cache], T]) -> T:
        return self._thread.submit(self._use_or_rebuild, action).result()

    def _use_or_rebuild(self, action: Callable[[diskcache.Cache], T]) -> T:
        with writing(self._folder / DBNAME):
            try:
                return action(self._open())
            except _DAMAGE as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DISK_FAULTS:
                    raise OSError(str(error)) from error
                log.info("vachaka: rebuilding the cache's damaged index (%s).", error)
            if self._cache is not None:
                self._cache.close()
                self._cache = None
            for path in self._folder.glob(f"{DBNAME}*"):
                path.unlink(missing_ok=True)
            try:
                return action(self._open())
            except sqlite3.DatabaseError as error:
                raise OSError(str(error)) from error

    def _open(self) -> diskcache.Cache:
        if self._cache is None:
            self._cache = diskcache.Cache(
                self._folder,
                disk=_EntryDisk,
                disk_min_file_size=0,
                eviction_policy="none",
                cull_limit=0,
            )
            if not len(self._cache):
                _register(self._cache, (k for kind in Kind for k in keys_in(self._folder, kind)))
        return self._cache


def _register(cache: diskcache.Cache, keys: Iterable[str]) -> None:
    with cache.transact(retry=True):
        for key in keys:
            cache.set(key, b"")
