"""The library: the plugin's pipeline, for scripts and notebooks."""

import base64
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import soxr

from mkdocs_vachaka.ear import DEFAULT_EAR, Clip
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.files import located
from mkdocs_vachaka.log import log
from mkdocs_vachaka.render import audio as codec
from mkdocs_vachaka.render.blocks import (
    Block,
    Planned,
    Planner,
    raise_problems,
    report_notices,
)
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.joining import Joining, Span, Timed, word_spans
from mkdocs_vachaka.render.models import EarModel
from mkdocs_vachaka.render.options import read_options, unknown_option
from mkdocs_vachaka.render.pipeline import Pipeline
from mkdocs_vachaka.render.sections import block_of, check_sections, plan_sections, warn_of_mistyped
from mkdocs_vachaka.render.settings import NO_EAR, SETTING_NAMES, VAGDHENU, Settings
from mkdocs_vachaka.render.sources import Sources
from mkdocs_vachaka.render.takes import Rank, Takes, seeds
from mkdocs_vachaka.render.timings import report_doubts, section_facts
from mkdocs_vachaka.text.plan import Piece
from mkdocs_vachaka.text.planner import plan_block, plan_lines
from mkdocs_vachaka.voices import SAMPLE_RATE

PathLike = str | os.PathLike[str]
_DEFAULT = Settings()


@dataclass(eq=False)
class Recitation:
    """Mono float32 `audio` at `sr` samples a second, with `spans` as (start, end) in ms."""

    audio: np.ndarray = field(repr=False)
    sr: int
    spans: list[Span]
    cer: float | None = None
    voice: str = VAGDHENU

    @property
    def ms(self) -> int:
        return round(1000 * len(self.audio) / self.sr)

    def save(self, path: PathLike) -> Path:
        """Write an .mp3, .wav or .flac file."""
        codec.save(Path(path), [self._resampled()], self.voice)
        return Path(path)

    def _repr_html_(self) -> str:
        mp3 = base64.b64encode(codec.to_mp3([self._resampled()], self.voice)).decode()
        return (
            f'<audio controls title="Synthetic voice" src="data:audio/mpeg;base64,{mp3}"></audio>'
        )

    def _resampled(self) -> np.ndarray:
        return (
            self.audio
            if self.sr == SAMPLE_RATE
            else soxr.resample(self.audio, self.sr, SAMPLE_RATE)
        )

    def _cut(self, span: Span) -> np.ndarray:
        return self.audio[span[0] * self.sr // 1000 : span[1] * self.sr // 1000]


class Ear:
    """The recogniser. `model` is a Hub id or a .nemo file, and loads when first used."""

    def __init__(self, model: PathLike = DEFAULT_EAR, *, device: str = _DEFAULT.device) -> None:
        with Store(None) as store:
            settings = Settings(ear=os.fspath(model), device=device)
            source = Sources(settings, store, Path.cwd(), hashed=True).ear(required=True)
        assert source
        self._model = EarModel(source, device)

    def hear(self, audio: np.ndarray, sr: int) -> str:
        """The transcript of float samples, as [frames] or [frames, channels]."""
        samples = np.asarray(audio)
        if samples.ndim not in (1, 2) or samples.dtype.kind != "f":
            raise VachakaError("`audio` must hold floats from -1 to 1, as [frames] or [frames, 2].")
        mono = samples.mean(axis=1) if samples.ndim == 2 else samples
        return self._model.loaded.listen([Clip(mono.astype(np.float32), sr)])[0].transcript

    def words(
        self, recitation: Recitation, words: Sequence[Sequence[str]]
    ) -> list[list[list[Any]]]:
        """For each span, [word, start, end] for each of its words. A daṇḍa gets no length."""
        if len(words) != len(recitation.spans):
            raise VachakaError(
                f"There are {len(recitation.spans)} spans and {len(words)} lists of words. "
                "Give one list for each span."
            )
        plans = [plan_block(list(shown), kind="read") for shown in words]
        pieces = [Piece(tuple(w for piece in plan.pieces for w in piece.words)) for plan in plans]
        spans = zip(recitation.spans, pieces, strict=True)
        clips = [Clip(recitation._cut(span), recitation.sr, piece.text) for span, piece in spans]
        hearings = self._model.loaded.listen(clips)
        result = []
        for shown, piece, (at, end), hearing in zip(
            words, pieces, recitation.spans, hearings, strict=True
        ):
            if piece.words and hearing.words is None:
                log.warning(
                    "vachaka: “%s” could not be aligned; its times are estimates.", piece.text
                )
            times = word_spans(piece, hearing.words, at, end - at) if piece.words else []
            timed, reached = [], at
            for index, word in enumerate(shown):
                own = [span for w, span in zip(piece.words, times, strict=True) if w.line == index]
                start, reached = (own[0][0], own[-1][1]) if own else (reached, reached)
                timed.append([word, start, reached])
            result.append(timed)
        return result


class Chanter:
    """A voice, with the plugin's options. It caches only when given a `cache_dir`."""

    def __init__(self, *, cache_dir: PathLike | None = None, **options: Any) -> None:
        for name in options.keys() - set(SETTING_NAMES):
            raise unknown_option(name, SETTING_NAMES)
        given = {k: os.fspath(v) if isinstance(v, os.PathLike) else v for k, v in options.items()}
        # An ear listens only where one is handed in.
        self.settings = Settings(**{"voice": VAGDHENU, **given, "ear": NO_EAR})
        self._base = Path.cwd()
        self._cache_dir = None if cache_dir is None else located(cache_dir, self._base)
        self._models: dict[type, Any] = {}

    def chant(
        self,
        lines: str | Sequence[str],
        meter: str | None = None,
        seed: int | None = None,
        **options: Any,
    ) -> Recitation:
        """Chant each line in one breath. There is a span for each line."""
        lines = lines.splitlines() if isinstance(lines, str) else list(lines)
        block = _block("chant", lines, meter=meter, seed=seed, **options)

        def plan(planner: Planner) -> list[Planned]:
            named = {name: block.options.get(name) for name in ("metre", "ref", "script")}
            lined = plan_lines(block.lines, references=planner.references, **named)
            return [Planned.of(block, lined, planner.settings)]

        recitation, [(planned, timed)] = self._recite(plan, None, self.settings)
        spans, reached = [], 0
        for index in range(len(lines)):
            own = [t for p, t in zip(planned.plan.pieces, timed, strict=True) if index in p.lines]
            start, reached = (own[0].start, own[-1].end) if own else (reached, reached)
            spans.append((start, reached))
        return replace(recitation, spans=spans)

    def read(
        self, text: str, ref: str | None = None, seed: int | None = None, **options: Any
    ) -> Recitation:
        """Read prose. There is a span for each piece."""
        lines = text.splitlines() if isinstance(text, str) else text
        block = _block("read", lines, ref=ref, seed=seed, **options)
        return self._recite(lambda planner: [planner.plan(block)], None, self.settings)[0]

    def _recite(
        self, plan: Callable[[Planner], list[Planned]], ear: Ear | None, settings: Settings
    ) -> tuple[Recitation, list[tuple[Planned, list[Timed]]]]:
        made = []
        with Store(self._cache_dir) as store:
            pipeline = Pipeline(
                settings,
                store,
                self._base,
                command="library",
                kept=self._models,
                ear=ear._model if ear else None,
            )
            sections = plan(pipeline.planner())
            report_notices(check_sections(sections))

            def finish(takes: Takes, _: int, go_on: Callable[[], None]) -> None:
                joining = Joining(takes, sections, go_on)
                made.append((np.concatenate(list(joining)), joining.timed))

            voice = pipeline.voice_for(sections)
            raise_problems(pipeline.settle(voice, [sections], finish).get(0, []))
        audio, timed = made[0]
        takes = [take for section in timed for take in section]
        cer = max((take.cer for take in takes if take.cer is not None), default=None)
        recitation = Recitation(audio, SAMPLE_RATE, [(t.start, t.end) for t in takes], cer, voice)
        return recitation, list(zip(sections, timed, strict=True))


def _block(method: str, lines: Sequence[str], /, **given: Any) -> Block:
    options = read_options(given)
    if options.setdefault("kind", method) != method:
        raise VachakaError(f"`{method}` takes no other `kind`. Call `{options['kind']}` instead.")
    return block_of({"lines": lines, **options}, method)


def best_of(
    make: Callable[[int], Recitation],
    ear: Ear,
    text: str,
    tries: int = _DEFAULT.tries,
    max_cer: float = _DEFAULT.max_cer,
    seed: int = _DEFAULT.seed,
) -> Recitation:
    """Call `make` with one seed after another until it says `text`. The best has its `cer` set."""
    Settings(tries=tries, max_cer=max_cer, seed=seed)
    plan = plan_block(text.splitlines(), kind="read")
    raise_problems([finding.message for finding in plan.findings if finding.level == "error"])
    spoken = Piece(tuple(word for piece in plan.pieces for word in piece.words)).text
    ranked = []
    for next_seed in seeds(seed, tries):
        recitation = make(next_seed)
        # The recogniser loses stretches of a whole verse that it hears in each half.
        spans = [span for span in recitation.spans if span[0] < span[1]] or [(0, recitation.ms)]
        transcript = " ".join(ear.hear(recitation._cut(span), recitation.sr) for span in spans)
        rank = Rank.of(spoken, transcript, max_cer)
        recitation.cer = rank.cer
        ranked.append((rank, recitation))
        if not rank.rejected:
            break
    return min(ranked, key=lambda pair: pair[0])[1]


def recite(
    chanter: Chanter,
    ear: Ear | None,
    sections: Sequence[dict[str, Any]],
    *,
    tries: int | None = None,
    max_cer: float | None = None,
) -> tuple[Recitation, list[dict[str, Any]]]:
    """Recite sections as the plugin does blocks. Gives one recitation, and each one's timings."""
    changes: dict[str, Any] = {"tries": tries, "max_cer": max_cer}
    settings = replace(chanter.settings, **{k: v for k, v in changes.items() if v is not None})

    def plan(planner: Planner) -> list[Planned]:
        planned = plan_sections(planner, sections, "")
        warn_of_mistyped(key for section in sections for key in section)
        return planned

    recitation, done = chanter._recite(plan, ear, settings)
    for planned, timed in done:
        report_doubts(planned, timed, settings.tries)
    return recitation, [section_facts(planned, timed) for planned, timed in done]
