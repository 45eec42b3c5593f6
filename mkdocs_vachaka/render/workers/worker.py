"""Renders and listens. A worker never touches the cache, so it can run anywhere."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from mkdocs_vachaka.ear import Clip, Hearing
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.render.models import EarModel, VagdhenuModel, VoiceModel
from mkdocs_vachaka.render.takes import checksum
from mkdocs_vachaka.voices import SAMPLE_RATE, Request, Sound

# A GPU sorts a large batch by length to fill its own; elsewhere a small one gets heard sooner.
_GPU_BATCH = 192
_CPU_BATCH = 8


class Batch(NamedTuple):
    to_render: list[Request]
    to_hear: dict[Request, bytes]


class Made(NamedTuple):
    request: Request
    sound: Sound | None


class Heard(NamedTuple):
    request: Request
    checksum: str
    hearing: Hearing


class Refused(NamedTuple):
    request: Request
    reason: str


Result = Made | Heard | Refused


class Readiness(NamedTuple):
    """`cpu_seconds` is how long the sample would take, where Vāgdhenu runs on a CPU."""

    batch_size: int
    cpu_seconds: float | None = None


class WorkerLostError(Exception):
    """A worker died. What it had not finished can go to another."""


class Works(Protocol):
    def prepare(self, sample: list[Request], pieces: int) -> Readiness: ...

    def work(self, batch: Batch) -> Iterator[Result]: ...


@dataclass(frozen=True)
class Worker:
    voice: VoiceModel
    ear: EarModel | None

    def on(self, device: str) -> "Worker":
        """The same worker, not yet loaded, for another device."""
        ear = self.ear and replace(self.ear, device=device)
        return Worker(replace(self.voice, device=device), ear)

    def verify(self) -> None:
        self.voice.verify()
        if self.ear:
            self.ear.verify()

    def prepare(self, sample: list[Request], pieces: int) -> Readiness:
        """Load the models, so that a fault in either shows before any time is spent.

        `sample` is some of the `pieces` to render. With none, the voice is not needed.
        """
        voice = self.voice.loaded if sample and isinstance(self.voice, VagdhenuModel) else None
        if self.ear:
            _ = self.ear.loaded
        if voice is None:
            return Readiness(_CPU_BATCH * 4)
        voice.expect(pieces)
        if voice.device.type != "cpu":
            return Readiness(_GPU_BATCH)
        usable = [request for request in sample if self._refusal(request) is None]
        return Readiness(_CPU_BATCH, voice.seconds_for(usable) if usable else None)

    def work(self, batch: Batch) -> Iterator[Result]:
        if self.ear and batch.to_hear:
            yield from _listen(self.ear, batch.to_hear)
        refusals = {request: self._refusal(request) for request in batch.to_render}
        yield from filter(None, refusals.values())
        if usable := [request for request, refusal in refusals.items() if refusal is None]:
            yield from (Made(*made) for made in self.voice.loaded.render(usable))

    def _refusal(self, request: Request) -> Refused | None:
        voice = self.voice.loaded
        try:
            voice.check(request)
        except VachakaError as error:
            return Refused(request, str(error))
        return None


def _listen(ear: EarModel, flacs: dict[Request, bytes]) -> Iterator[Heard]:
    from mkdocs_vachaka.render.audio import from_flac

    with ThreadPoolExecutor() as pool:
        sounds = dict(zip(flacs, pool.map(from_flac, flacs.values()), strict=True))
    clips = [Clip(audio, SAMPLE_RATE, request.text) for request, audio in sounds.items()]
    for (request, flac), hearing in zip(flacs.items(), ear.loaded.listen(clips), strict=True):
        yield Heard(request, checksum(flac), hearing)
