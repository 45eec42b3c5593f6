"""The keys and bytes of entries, the same in a cache and in an export."""

import functools
import hashlib
import json
import re
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from mkdocs_vachaka import __version__
from mkdocs_vachaka.errors import VachakaError

FORMAT = 1
FORMAT_FILE = "FORMAT"
_FILE_NAME = re.compile(r"([0-9a-f]{64})\.val")


class Kind(StrEnum):
    TAKE = "take"
    HEARING = "hearing"
    IDENTITY = "identity"
    PREVIEW = "preview"
    PLAN = "plan"
    RECITATION = "recitation"
    FILE_HASH = "file-hash"
    JOB = "job"


class Entry(NamedTuple):
    facts: dict[str, Any]
    sound: bytes = b""


def digest(*values: Any) -> str:
    return hashlib.sha256(json.dumps(values, separators=(",", ":")).encode()).hexdigest()


def key_for(kind: Kind, *values: Any) -> str:
    return f"{kind}/{digest(*values)}"


def kind_of(key: str) -> Kind:
    return Kind(key.partition("/")[0])


def file_of(key: str) -> str:
    kind, _, name = key.partition("/")
    return f"{kind}/{name[:2]}/{name}.val"


def keys_in(folder: Path, kind: Kind) -> Iterator[str]:
    """The keys of a folder's files. Nothing else there is ever read, moved or removed."""
    for path in (folder / kind).glob("??/*.val"):
        named = _FILE_NAME.fullmatch(path.name)
        if named and path.parent.name == named[1][:2] and path.is_file():
            yield f"{kind}/{named[1]}"


@functools.cache
def code_version(*packages: str) -> str:
    """The version for entries that are cheap to remake.

    It covers the source too, since an install from git changes without a new version number.
    """
    root = Path(__file__).parents[2]
    sources = sorted(path for package in packages for path in (root / package).rglob("*.py"))
    checksum = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    return f"{__version__}+{checksum.hexdigest()[:12]}"


def _first_line(key: str, body: bytes) -> bytes:
    return f"vachaka {FORMAT} {key} {hashlib.sha256(body).hexdigest()}".encode()


def pack(key: str, entry: Entry) -> bytes:
    facts = json.dumps(entry.facts, ensure_ascii=False, separators=(",", ":"))
    body = facts.encode(errors="backslashreplace") + b"\n" + entry.sound
    return _first_line(key, body) + b"\n" + body


def unpack(key: str, data: bytes) -> Entry | None:
    """The entry, or None if the bytes were cut, altered or stored under another key."""
    first_line, _, body = data.partition(b"\n")
    if first_line != _first_line(key, body):
        return None
    facts, _, sound = body.partition(b"\n")
    return Entry(json.loads(facts), sound)


def has_our_format(folder: Path) -> bool:
    """Whether a folder is marked as a cache or an export. A newer one is refused."""
    try:
        found = int((folder / FORMAT_FILE).read_bytes())
    except (OSError, ValueError):
        return False
    if found > FORMAT:
        raise VachakaError(
            f"{folder} has format {found}, and this mkdocs-vachaka reads up to format {FORMAT}. "
            "It was left untouched. Upgrade mkdocs-vachaka to use it."
        )
    return found == FORMAT
