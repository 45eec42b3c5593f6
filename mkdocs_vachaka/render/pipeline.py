"""From blocks to recitations: the one path that the plugin, library and commands all take."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.render import fallback
from mkdocs_vachaka.render.blocks import Planned, Planner, raise_problems
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.models import (
    EarModel,
    PreviewModel,
    VagdhenuModel,
    local_devices,
    named_devices,
)
from mkdocs_vachaka.render.recitations import Recitations, Recited
from mkdocs_vachaka.render.settings import PREVIEW, VAGDHENU, Settings
from mkdocs_vachaka.render.sources import Sources
from mkdocs_vachaka.render.takes import Order, Take, Takes
from mkdocs_vachaka.render.workers.worker import Worker, Works
from mkdocs_vachaka.voices.vagdhenu.bank import PINNED_IDENTITIES

if TYPE_CHECKING:
    from mkdocs_vachaka.render.schedule import Schedule

Model = TypeVar("Model")
Crew = Callable[[Worker], AbstractContextManager[Sequence[Works]]]
Finish = Callable[[Takes, int, Callable[[], None]], None]
Shard = Callable[[Order], bool]

# Fewer pieces than this are done on one GPU before the others could load the models.
_PIECES_FOR_ALL_GPUS = 64


class Pipeline:
    """`base` is the folder that relative paths start from, and `command` is MkDocs's.

    `kept` holds loaded models from one pipeline to the next. `crew` supplies the workers in place
    of this machine's devices, and `ear` listens in place of the one in the settings.
    """

    def __init__(
        self,
        settings: Settings,
        store: Store,
        base: Path,
        *,
        command: str = "build",
        kept: dict[type, Any] | None = None,
        crew: Crew | None = None,
        ear: EarModel | None = None,
    ) -> None:
        self.settings, self.store = settings, store
        self.sources = Sources(settings, store, base, hashed=store.folder is not None)
        self.first_voice = PREVIEW if settings.voice == PREVIEW else VAGDHENU
        self._command, self._crew, self._ear = command, crew, ear
        self._kept = {} if kept is None else kept
        self.rendered: set[Planned] = set()
        self.takes_made = 0

    def planner(self, scripts: Sequence[str] = ()) -> Planner:
        references = self.sources.references() or PINNED_IDENTITIES
        return Planner(self.store, self.settings, references, scripts)

    def takes(self, voice: str) -> Takes:
        """The voice's takes, as far as they can be identified with no download."""
        takes = Takes(self.store, voice, self.settings.tries)
        ear = self._ear.source if self._ear else None
        listens = ear is not None
        if voice == VAGDHENU:
            model = self.sources.model()
            takes = replace(takes, steps=self.settings.steps, references=self.sources.references())
            takes = replace(takes, model=model.identity if model else None)
            if not listens and self.settings.has_ear:
                listens, ear = True, self.sources.ear()
        return replace(takes, listens=listens, ear=ear.identity if ear else None)

    def worker(self, voice: str) -> Worker:
        if voice == PREVIEW:
            return Worker(PreviewModel(), self._ear)
        settings, sources, ear = self.settings, self.sources, self._ear
        device = named_devices(settings.device)[0]
        model, bank = sources.model(required=True), sources.references(required=True)
        assert model and bank
        folder = sources.references_folder()
        if not ear and settings.has_ear and (archive := sources.ear(required=True)):
            ear = self._keep(EarModel(archive, device))
        vagdhenu = VagdhenuModel(model, folder, bank, device, settings.precision, settings.steps)
        return Worker(self._keep(vagdhenu), ear)

    def missing(self, blocks: Sequence[Planned], voice: str) -> list[Planned]:
        """The blocks that still need a voice or an ear."""
        takes = self.takes(voice)
        return [b for b in blocks if not all(isinstance(takes.judge(o), Take) for o in b.orders)]

    def voice_for(self, blocks: Sequence[Planned]) -> str:
        """The one voice in which all of these can be had."""
        missing = self.missing(blocks, self.first_voice)
        return self._voice_for_missing(missing) if missing else self.first_voice

    def recite(self, blocks: Sequence[Planned]) -> Iterator[Recited]:
        """Yield each block that has something to say, the cached ones first."""
        voice = self.first_voice
        left = yield from self._cached([b for b in blocks if b.orders], voice)
        missing = self.missing(left, voice) if left else []
        if missing and self._voice_for_missing(missing) != voice:
            previewed = set(missing)
            yield from self._make([b for b in left if b not in previewed], voice)
            voice = PREVIEW
            left = yield from self._cached(missing, voice)
        yield from self._make(left, voice)

    def fill(self, blocks: Sequence[Planned], shard: Shard | None = None) -> None:
        """Render what the cache lacks, or only the orders in a shard."""
        if missing := self.missing(blocks, self.first_voice):
            self._finish(missing, self._voice_for_missing(missing), shard)

    def settle(
        self,
        voice: str,
        groups: Sequence[Sequence[Planned]],
        finish: Finish,
        shard: Shard | None = None,
    ) -> dict[int, list[str]]:
        """Render and hear what the groups lack, and `finish` each group as it becomes whole.

        Returns what went wrong with single pieces, by group. All the other groups get finished.
        """
        from mkdocs_vachaka.render.run import Run

        orders = [list(filter(shard, (o for b in group for o in b.orders))) for group in groups]
        takes = self.takes(voice)
        run = None
        try:
            if self.settings.render and not takes.identified:
                self.worker(voice)
                takes = self.takes(voice)
            run = Run(takes, orders, lambda index, go_on: finish(takes, index, go_on))
            schedule = run.complete(lambda schedule: self._hire(voice, schedule))
        except VachakaError as error:
            waiting = run.schedule.worked_on if run and run.schedule else None
            first = groups[min(waiting or [0])][0]
            raise VachakaError(f"{first.block.where}: {error}") from error
        finally:
            if run and run.schedule:
                self.takes_made += run.schedule.made
                self.rendered.update(b for index in run.schedule.worked_on for b in groups[index])
        return _problems(groups, schedule.failures)

    def _voice_for_missing(self, missing: Sequence[Planned]) -> str:
        voice = self.first_voice
        if self._crew is None:
            voice = fallback.voice_for(missing, self.settings, self.store, self._command)
        if not self.settings.render and (absent := self.missing(missing, voice)):
            raise fallback.refuse_to_render(absent)
        return voice

    def _cached(self, blocks: list[Planned], voice: str) -> Generator[Recited, None, list[Planned]]:
        """Yield the blocks that are finished, and return the others."""
        recitations = Recitations(self.takes(voice))
        left = []
        for planned in blocks:
            if recited := recitations.get(planned):
                yield recited
            else:
                left.append(planned)
        return left

    def _make(self, blocks: list[Planned], voice: str) -> Iterator[Recited]:
        if not blocks:
            return
        self._finish(blocks, voice)
        if lost := (yield from self._cached(blocks, voice)):
            raise fallback.not_cached(lost, "it was there a moment ago", "Build again.")

    def _finish(self, blocks: list[Planned], voice: str, shard: Shard | None = None) -> None:
        def finish(takes: Takes, index: int, go_on: Callable[[], None]) -> None:
            recitations = Recitations(takes)
            # A shard has only some of a block's takes, and a block may come twice in a site.
            if shard is None and recitations.get(blocks[index]) is None:
                recitations.make(blocks[index], go_on)

        problems = self.settle(voice, [[planned] for planned in blocks], finish, shard)
        raise_problems([problem for group in problems.values() for problem in group])

    def _hire(self, voice: str, schedule: "Schedule") -> AbstractContextManager[Sequence[Works]]:
        if not self.settings.render:
            raise VachakaError("A take left the cache just now, and `render` is false.")
        if voice == VAGDHENU and self.store.folder and not self.store.keeps:
            raise VachakaError(
                f"The cache {self.store.folder} is read-only, so what Vāgdhenu rendered would be "
                "lost. Make it writable, or set another `cache_dir`."
            )
        worker = self.worker(voice)
        if self._crew:
            return self._crew(worker)
        if voice == VAGDHENU and self._command != "library":
            devices = local_devices(self.settings.device)
            named = len(named_devices(self.settings.device)) > 1
            if len(devices) > 1 and (named or len(schedule.to_render()) >= _PIECES_FOR_ALL_GPUS):
                from mkdocs_vachaka.render.workers.processes import on_devices

                return on_devices(worker, devices)
        return nullcontext([worker])

    def _keep(self, model: Model) -> Model:
        if self._kept.get(type(model)) != model:
            self._kept[type(model)] = model
        return self._kept[type(model)]


def _problems(
    groups: Sequence[Sequence[Planned]], failures: dict[Order, str]
) -> dict[int, list[str]]:
    problems = defaultdict(list)
    for index, group in enumerate(groups if failures else ()):
        for planned in group:
            for piece, order in zip(planned.plan.pieces, planned.orders, strict=True):
                if order in failures:
                    line = f"line {piece.lines[0] + 1}, “{piece.text}”"
                    problems[index].append(f"{planned.block.where}: {line}: {failures[order]}")
    return problems
