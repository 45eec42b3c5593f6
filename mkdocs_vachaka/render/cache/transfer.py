"""Export to a folder of plain files, and import from one. Both merge and never remove."""

from collections import Counter
from pathlib import Path

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.files import write_whole
from mkdocs_vachaka.log import log
from mkdocs_vachaka.render.cache.entry import (
    FORMAT,
    FORMAT_FILE,
    Entry,
    Kind,
    file_of,
    has_our_format,
    keys_in,
    kind_of,
    pack,
    unpack,
)
from mkdocs_vachaka.render.cache.store import Store

# A base install remakes the other kinds from these.
EXPORTED = (Kind.TAKE, Kind.HEARING, Kind.IDENTITY, Kind.PREVIEW)


def export_to(store: Store, folder: Path) -> Counter[str]:
    if not has_our_format(folder):
        write_whole(folder / FORMAT_FILE, b"%d\n" % FORMAT)
    for kind in EXPORTED:
        if not (attributes := folder / kind / ".gitattributes").exists():
            # git must not convert line ends: that would break the checksums.
            write_whole(attributes, b"*.val binary\n")
    tally: Counter[str] = Counter()
    for key in store.keys(*EXPORTED):
        entry = store.get(key)
        outcome = _compare(key, entry, _read(folder, key))
        if entry and outcome == "copied":
            write_whole(folder / file_of(key), pack(key, entry))
        tally[outcome] += 1
    return tally


def import_from(store: Store, folder: Path) -> Counter[str]:
    if not has_our_format(folder):
        raise VachakaError(
            f"{folder} has no readable {FORMAT_FILE} file, so it is not an export or a cache. "
            "Name the folder that `cache export` wrote."
        )
    tally: Counter[str] = Counter()
    for key in (key for kind in EXPORTED for key in keys_in(folder, kind)):
        entry = _read(folder, key)
        outcome = _compare(key, entry, store.get(key))
        if entry is None:
            log.warning("vachaka: %s is damaged and was left out.", folder / file_of(key))
        elif outcome == "copied":
            store.put(key, entry)
        tally[outcome] += 1
    return tally


def _read(folder: Path, key: str) -> Entry | None:
    try:
        return unpack(key, (folder / file_of(key)).read_bytes())
    except (OSError, ValueError):
        return None


def _compare(key: str, offered: Entry | None, held: Entry | None) -> str:
    if offered is None:
        return "damaged"
    if held is None:
        return "copied"
    if kind_of(key) == Kind.IDENTITY:
        better = offered.facts["noted"] > held.facts["noted"]
    else:
        # A take that someone may have listened to stays; the mark of a failed one gives way.
        better = bool(offered.sound) and not held.sound
    return "copied" if better else "already there"
