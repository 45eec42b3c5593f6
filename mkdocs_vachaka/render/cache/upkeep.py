"""Counting, checking and pruning a cache."""

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from mkdocs_vachaka.files import PARTIAL_SUFFIX
from mkdocs_vachaka.render.blocks import Planned
from mkdocs_vachaka.render.cache.entry import Kind, kind_of
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.pipeline import Pipeline
from mkdocs_vachaka.render.recitations import Recitations
from mkdocs_vachaka.render.settings import PREVIEW, VAGDHENU
from mkdocs_vachaka.render.takes import Take

# A partial file this old belongs to no running build.
_ABANDONED_S = 3600


class Amount(NamedTuple):
    entries: int
    size: int


def amounts(store: Store, keys: Iterable[str]) -> dict[Kind, Amount]:
    result: dict[Kind, Amount] = {}
    for key in keys:
        entries, size = result.get(kind_of(key), (0, 0))
        with suppress(FileNotFoundError):
            result[kind_of(key)] = Amount(entries + 1, size + store.path(key).stat().st_size)
    return result


def verify(store: Store) -> tuple[int, int]:
    """Count the whole and the faulty entries, dropping the faulty and indexing any that lack it."""
    indexed = store.index.keys() if store.keeps else set()
    whole = {key for key in indexed.union(store.keys(*Kind)) if store.get(key)}
    if store.keeps:
        store.index.register(whole - indexed)
    return len(whole), len(store.reported)


def unused(pipeline: Pipeline, blocks: Sequence[Planned]) -> list[str]:
    """The keys of the entries that these blocks have no use for, in either voice."""
    store = pipeline.store
    orders = {order for planned in blocks for order in planned.orders}
    used = {planned.plan_key for planned in blocks}
    for voice in (PREVIEW, VAGDHENU):
        takes = pipeline.takes(voice)
        used.update(takes.key(request) for order in orders for request in takes.tries_of(order))
        used.update(map(Recitations(takes).key, blocks))
    # This machine's settings may not be those that rendered the site. So a take of words that
    # are still there goes only once the current settings have one to take its place.
    vagdhenu = pipeline.takes(VAGDHENU)
    kept_texts = {
        order.request.text
        for order in orders
        if pipeline.first_voice == PREVIEW or not isinstance(vagdhenu.judge(order), Take)
    }
    others = [key for key in store.keys(Kind.TAKE) if key not in used]
    used.update(key for key in others if _fact(store, key, "text") in kept_texts)
    used.update(key for key in store.keys(Kind.HEARING) if _fact(store, key, "take") in used)
    prunable = (Kind.TAKE, Kind.HEARING, Kind.PREVIEW, Kind.PLAN, Kind.RECITATION)
    return sorted(key for key in store.keys(*prunable) if key not in used)


def remove(store: Store, keys: Sequence[str]) -> None:
    # The files go first, since on a full disk the index needs their room.
    for key in keys:
        store.path(key).unlink(missing_ok=True)
    for key in keys:
        store.delete(key)
    for path in store.folder.glob(f"*/??/.*{PARTIAL_SUFFIX}") if store.folder else ():
        with suppress(FileNotFoundError):
            if time.time() - path.stat().st_mtime > _ABANDONED_S:
                path.unlink()


def _fact(store: Store, key: str, name: str) -> str | None:
    entry = store.get(key)
    return entry.facts[name] if entry else None
