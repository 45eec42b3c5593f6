"""Where the models' files are, and the identities that keys are made from."""

import hashlib
import re
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mkdocs_vachaka import downloads, ear
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.files import located
from mkdocs_vachaka.render.cache.entry import Entry, Kind, digest, key_for
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.settings import Settings
from mkdocs_vachaka.voices.vagdhenu import bank, checkpoints

_HUB_ID = re.compile(r"(\w[\w.-]*/[\w.-]+)(?:@([\w.-]+))?")


@dataclass(frozen=True)
class Source:
    """Files in a Hub repository at a `revision`, or in a folder with their `hashes`."""

    place: str
    files: tuple[str, ...]
    revision: str | None = None
    hashes: tuple[str, ...] = ()

    @property
    def identity(self) -> str:
        return (
            digest(self.place, self.revision, self.files) if self.revision else digest(self.hashes)
        )

    def fetch(self) -> list[Path]:
        if self.revision:
            return [downloads.hub_file(self.place, name, self.revision) for name in self.files]
        paths = [Path(self.place, name) for name in self.files]
        for path in paths:
            if not path.is_file():
                raise VachakaError(f"{path} is not on this machine. Put it there to render.")
        return paths

    def verify(self) -> None:
        """Raise unless this machine's copy is the one that the keys were made from."""
        if self.hashes and tuple(map(_sha256, self.fetch())) != self.hashes:
            raise VachakaError(f"{self.place} holds other files on a worker. Copy them afresh.")


class Sources:
    """Finds what `model`, `references` and `ear` name.

    The cache remembers each answer, so that it can be read on a machine that lacks the files.
    Unless `required`, nothing is asked of the network and what cannot be told is None.
    """

    def __init__(self, settings: Settings, store: Store, base: Path, *, hashed: bool) -> None:
        self._settings, self._store, self._base = settings, store, base
        self._hashed = hashed

    def references_folder(self) -> Path | None:
        name = self._settings.references
        return located(name, self._base) if name else None

    def references(self, *, required: bool = False) -> dict[str, str] | None:
        """The identity of each reference, by name."""
        folder = self.references_folder()
        if folder is None:
            return bank.PINNED_IDENTITIES
        key = key_for(Kind.IDENTITY, "references", self._settings.references)
        known = self._recall(key)
        # A folder whose recordings git ignores is as good as absent.
        if folder.exists() and (required or not known or _has_recordings(folder)):
            return self._remember(key, bank.reference_identities(folder))
        if required:
            raise VachakaError(f"`references` names {folder}, which is not there.")
        return known

    def model(self, *, required: bool = False) -> Source | None:
        name, checkpoint = self._settings.model, self._settings.checkpoint

        def choose(names: Collection[str]) -> Sequence[str]:
            return [*checkpoints.choose_files(names, checkpoint), *{bank.VOCAB}.intersection(names)]

        if name == checkpoints.DEFAULT_MODEL:
            pinned = {*checkpoints.PINNED_FILES, *_file_name(checkpoint)}
            files = checkpoints.choose_files(pinned, checkpoint)
            return Source(name, files, checkpoints.PINNED_REVISION)
        key = key_for(Kind.IDENTITY, "model", name, checkpoint)
        return self._find("model", name, key, choose, required)

    def ear(self, *, required: bool = False) -> Source | None:
        name = self._settings.ear
        if name == ear.DEFAULT_EAR:
            return Source(name, (ear.PINNED_FILE,), ear.PINNED_REVISION)
        key = key_for(Kind.IDENTITY, "ear", name)
        return self._find("ear", name, key, _choose_archive, required)

    def _find(
        self,
        option: str,
        name: str,
        key: str,
        choose: Callable[[Collection[str]], Sequence[str]],
        required: bool,
    ) -> Source | None:
        path = located(name, self._base)
        is_file = path.suffix == ".nemo" or path.is_file()
        folder = path.parent if is_file else path
        known = self._recall(key)
        present = path.exists()
        if present and known and not is_file:
            # An empty mount point, or a folder whose weights git ignores, is as good as absent.
            present = required or any(p.suffix in _WEIGHTS for p in path.iterdir())
        if present:
            files = choose([path.name] if is_file else [p.name for p in path.iterdir()])
            hashes = [self._hash(folder / file) for file in files]
            known = self._remember(key, {"files": list(files), "hashes": hashes})
        elif required and not known:
            hub_id = _HUB_ID.fullmatch(name)
            if is_file or not hub_id or (self._base / Path(name).parts[0]).exists():
                raise VachakaError(
                    f"`{option}` names {path}, which is not there. "
                    "Give a path that exists, or a Hub id such as owner/name."
                )
            revision, names = downloads.hub_listing(hub_id[1], hub_id[2])
            found = {"files": list(choose(names)), "repo": hub_id[1], "revision": revision}
            known = self._remember(key, found)
        if known is None:
            return None
        if "revision" in known:
            return Source(known["repo"], tuple(known["files"]), known["revision"])
        return Source(str(folder), tuple(known["files"]), hashes=tuple(known["hashes"]))

    def _recall(self, key: str) -> Any:
        entry = self._store.get(key)
        return entry.facts["value"] if entry else None

    def _remember(self, key: str, value: dict[str, Any]) -> dict[str, Any]:
        if self._recall(key) != value:
            self._store.put(key, Entry({"value": value, "noted": time.time()}))
        return value

    def _hash(self, path: Path) -> str:
        status = path.stat()
        stamp = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
        if not self._hashed:
            # No key outlives this run, so reading gigabytes would buy nothing.
            return digest(stamp)
        key = key_for(Kind.FILE_HASH, str(path))
        entry = self._store.get(key)
        if entry is None or entry.facts["stamp"] != stamp:
            entry = Entry({"stamp": stamp, "sha256": _sha256(path)})
            self._store.put(key, entry)
        return entry.facts["sha256"]


_WEIGHTS = (".pt", ".pth", ".ckpt", ".nemo")


def _has_recordings(folder: Path) -> bool:
    return any(path.suffix.lower() == ".wav" for path in folder.rglob("*"))


def _file_name(checkpoint: str) -> list[str]:
    return [checkpoint] if Path(checkpoint).suffix in _WEIGHTS else []


def _choose_archive(names: Collection[str]) -> list[str]:
    archives = sorted(name for name in names if name.endswith(".nemo"))
    if len(archives) != 1:
        raise VachakaError(f"`ear` must lead to one .nemo file, and it leads to {len(archives)}.")
    return archives


def _sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise VachakaError(f"Could not read {path}: {error.strerror}.") from error
