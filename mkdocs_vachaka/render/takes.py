"""The takes in the cache: their keys, and which of a piece's tries is the one to use."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from mkdocs_vachaka.ear import Hearing, score
from mkdocs_vachaka.render.cache.entry import Entry, Kind, key_for
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.settings import PREVIEW, SEED_STEP
from mkdocs_vachaka.voices import Request, Sound

# Raising one of these makes every user render, or listen, again. Raise it only when the same
# request now gives a different result, and say so in the changelog.
VAGDHENU_RECIPE = 1
PREVIEW_RECIPE = 1
HEARING_RECIPE = 1


class Order(NamedTuple):
    """A piece as a block wants it: its first try, and the error rate that will do."""

    request: Request
    max_cer: float

    @property
    def size(self) -> int:
        """A measure of the work in it."""
        return len(self.request.text)


class Need(NamedTuple):
    """The next step for an order: to render a try, or to listen to one."""

    request: Request
    listen: bool = False


class Silent(NamedTuple):
    """Every one of these tries failed."""

    tries: list[Request]


class Rank(NamedTuple):
    """How good a hearing is. The lowest is the best."""

    rejected: bool
    cer: float
    first_word_missing: bool

    @classmethod
    def of(cls, text: str, transcript: str, max_cer: float) -> "Rank":
        cer = round(score.error_rate(text, transcript), 3)
        missing = score.first_word_missing(text, transcript)
        return cls(cer > max_cer or missing, cer, missing)


@dataclass(frozen=True)
class Take:
    request: Request
    flac: bytes
    word_starts: list[int] | None
    hearing: Hearing | None = None
    cer: float | None = None


def seeds(first: int, tries: int) -> range:
    return range(first, first + SEED_STEP * tries, SEED_STEP)


def checksum(flac: bytes) -> str:
    return hashlib.sha256(flac).hexdigest()


@dataclass(frozen=True)
class Takes:
    """One voice's takes. An identity that cannot be told here is None, and matches nothing."""

    store: Store
    voice: str
    tries: int
    steps: int = 0
    model: str | None = None
    references: dict[str, str] | None = None
    listens: bool = False
    ear: str | None = None

    @property
    def identified(self) -> bool:
        voice_known = self.voice == PREVIEW or None not in (self.model, self.references)
        return voice_known and (self.ear is not None or not self.listens)

    def key(self, request: Request) -> str:
        text, ref, seed, pace = request
        if self.voice == PREVIEW:
            return key_for(Kind.PREVIEW, PREVIEW_RECIPE, text, pace)
        reference = (self.references or {}).get(ref)
        sound = (text, seed, pace, self.steps)
        return key_for(Kind.TAKE, VAGDHENU_RECIPE, *sound, self.model, reference)

    def tries_of(self, order: Order) -> Iterator[Request]:
        # The preview voice has no seed, so a second try would be the first again.
        for seed in seeds(order.request.seed, 1 if self.voice == PREVIEW else self.tries):
            yield order.request._replace(seed=seed)

    def judge(self, order: Order) -> Take | Need | Silent:
        """The best take, once one will do or no try is left.

        Later tries that are already made stay in the running. Otherwise raising `max_cer` to
        accept the take that the author has heard could swap it for an earlier, worse one.
        """
        ranked: list[tuple[Rank, Take]] = []
        for request in self.tries_of(order):
            found = self._find(request)
            if isinstance(found, Need):
                if all(rank.rejected for rank, _ in ranked):
                    return found
                break
            if found is None:
                continue
            if found.hearing is None:
                return found
            rank = Rank.of(request.text, found.hearing.transcript, order.max_cer)
            ranked.append((rank, replace(found, cer=rank.cer)))
        if not ranked:
            return Silent(list(self.tries_of(order)))
        return min(ranked, key=lambda pair: pair[0])[1]

    def flac(self, request: Request) -> bytes:
        entry = self.store.get(self.key(request))
        return entry.sound if entry else b""

    def keep_sound(self, request: Request, sound: Sound | None) -> None:
        """Store a take. A failed one is stored with no sound, so that its try is not repeated."""
        from mkdocs_vachaka.render.audio import to_flac

        if self.flac(request):
            return  # Another build got there first, and may be using its take.
        facts = {**request._asdict(), "word_starts": sound and sound.word_starts}
        facts["samples"] = len(sound.audio) if sound else 0
        self.store.put(self.key(request), Entry(facts, to_flac(sound.audio) if sound else b""))

    def keep_hearing(self, request: Request, flac_checksum: str, hearing: Hearing) -> None:
        facts = {"take": self.key(request), **hearing._asdict()}
        self.store.put(self._hearing_key(request, flac_checksum), Entry(facts))

    def forget(self, silent: Silent) -> None:
        """Let a later run, perhaps on a sounder machine, try again."""
        for request in silent.tries:
            self.store.delete(self.key(request))

    def _hearing_key(self, request: Request, flac_checksum: str) -> str:
        # By the sound itself: two machines' takes of one request can differ.
        return key_for(Kind.HEARING, HEARING_RECIPE, self.key(request), flac_checksum, self.ear)

    def _find(self, request: Request) -> Take | Need | None:
        entry = self.store.get(self.key(request))
        if entry is None:
            return Need(request)
        if not entry.sound:
            return None
        hearing = None
        if self.listens:
            heard = self.store.get(self._hearing_key(request, checksum(entry.sound)))
            if heard is None:
                return Need(request, listen=True)
            hearing = Hearing(heard.facts["transcript"], heard.facts["words"])
        return Take(request, entry.sound, entry.facts["word_starts"], hearing)
