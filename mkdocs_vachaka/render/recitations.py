"""Finished blocks in the cache."""

import hashlib
from collections.abc import Callable
from typing import Any, NamedTuple

from mkdocs_vachaka.render.blocks import Planned
from mkdocs_vachaka.render.cache.entry import Entry, Kind, code_version, digest, key_for
from mkdocs_vachaka.render.joining import Joining, Timed
from mkdocs_vachaka.render.takes import Takes
from mkdocs_vachaka.render.timings import line_times, part_facts

AUDIO_FOLDER = "vachaka"


def content_name(content: bytes, suffix: str) -> str:
    return f"{AUDIO_FOLDER}/{hashlib.sha256(content).hexdigest()[:20]}{suffix}"


class Recited(NamedTuple):
    planned: Planned
    voice: str
    mp3: bytes
    audio: str
    ms: int
    timed: list[Timed]

    def manifest_entry(self) -> dict[str, Any]:
        return {
            "audio": self.audio,
            "ms": self.ms,
            "voice": self.voice,
            "parts": part_facts(self.planned, self.timed),
            "lines": line_times(self.planned, self.timed),
        }


class Recitations:
    """Keyed by what is spoken, so that a title, a number or a gloss changes nothing."""

    def __init__(self, takes: Takes) -> None:
        self._takes = takes
        identities = {name: value for name, value in vars(takes).items() if name != "store"}
        self._common = digest(code_version("render", "ear", "text"), identities)

    def key(self, planned: Planned) -> str:
        parts = [
            (part.kind, [[word[3:] for word in piece.words] for piece in part.pieces])
            for part in planned.plan.parts
        ]
        wants = [(*order.request[1:], order.max_cer) for order in planned.orders]
        return key_for(Kind.RECITATION, self._common, parts, wants)

    def get(self, planned: Planned) -> Recited | None:
        entry = self._takes.store.get(self.key(planned))
        if entry is None:
            return None
        facts, timed = entry.facts, list(map(Timed._make, entry.facts["timed"]))
        return Recited(planned, self._takes.voice, entry.sound, facts["audio"], facts["ms"], timed)

    def make(self, planned: Planned, go_on: Callable[[], None]) -> None:
        from mkdocs_vachaka.render.audio import to_mp3

        joining = Joining(self._takes, [planned], go_on)
        mp3 = to_mp3(joining, self._takes.voice)
        facts = {"audio": content_name(mp3, ".mp3"), "ms": joining.ms, "timed": joining.timed[0]}
        self._takes.store.put(self.key(planned), Entry(facts, mp3))
