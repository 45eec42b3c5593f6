"""Prompts to untrimmed sound: batching, recovery and compiling. Needs only torch and numpy."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from mkdocs_vachaka.devices import is_out_of_memory
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices.vagdhenu import hardware
from mkdocs_vachaka.voices.vagdhenu.dit import DiT
from mkdocs_vachaka.voices.vagdhenu.mel import BANDS
from mkdocs_vachaka.voices.vagdhenu.packing import Prompt
from mkdocs_vachaka.voices.vagdhenu.sampler import sample, time_grid
from mkdocs_vachaka.voices.vagdhenu.vocoder import Vocoder
from mkdocs_vachaka.voices.vagdhenu.weights import Weights

log = logging.getLogger("mkdocs.plugins.vachaka")

# Compiling takes some tens of seconds, and saves some tens of milliseconds on each piece.
COMPILE_FROM_PIECES = 400
# A frame needs about this many times more memory in the vocoder than in the DiT.
_VOCODER_MEMORY_RATIO = 3
# Some cards get every piece wrong in float16, and should not render a whole site twice.
_OVERFLOWS_TO_GIVE_UP = 8


class Engine:
    """`batch_frames` is the most that a batch may hold; a longer piece goes alone."""

    def __init__(
        self,
        voice_file: Path,
        vocoder_file: Path,
        device: torch.device,
        dtype: torch.dtype,
        steps: int,
    ) -> None:
        if steps < 1:
            raise VachakaError(f"steps is {steps}. Set it to 1 or more; the default is 64.")
        self.device = device
        self._voice_file, self._grid = voice_file, time_grid(steps)
        self._expected = self._sampled = self._overflows = 0
        self._compile_tried = False
        with self._needing_memory("the model"):
            self.dit = self._load_dit(dtype)
            self.vocoder = Vocoder(
                Weights.of_vocoder(vocoder_file), hardware.vocoder_device(device)
            )
        self.batch_frames = hardware.batch_frames(device, self.dit.width)

    def expect(self, pieces: int) -> None:
        self._expected = pieces

    def compile(self) -> None:
        self._compile_tried = True
        self.dit.add_and_norm.compile()
        self.vocoder.activate.compile()

    def render(self, prompts: Sequence[Prompt]) -> Iterator[tuple[Prompt, np.ndarray]]:
        """Longest first, so that any lack of memory shows early and freed blocks are reused."""
        repays = max(self._expected, self._sampled + len(prompts)) >= COMPILE_FROM_PIECES
        if repays and self.device.type == "cuda" and not self._compile_tried:
            log.info("Compiling Vāgdhenu's kernels, so the first pieces will take longer")
            self.compile()
        waiting = deque(sorted(prompts, key=lambda p: (p.frames, p.new_frames), reverse=True))
        while waiting:
            batch = [waiting.popleft()]
            room = self.batch_frames - batch[0].frames
            while waiting and waiting[0].frames <= room:
                room -= waiting[0].frames
                batch.append(waiting.popleft())
            if (waves := self._render_or_shrink(batch)) is None:
                waiting.extendleft(reversed(batch))
            else:
                yield from zip(batch, waves, strict=True)

    def seconds_for(self, prompts: Sequence[Prompt]) -> float:
        per_multiplication, per_vocoded_frame = self._rates
        multiplications = (len(self._grid) - 1) * sum(self.dit.cost(p.frames) for p in prompts)
        vocoded = sum(prompt.new_frames for prompt in prompts)
        return multiplications * per_multiplication + vocoded * per_vocoded_frame

    def _render_or_shrink(self, batch: list[Prompt]) -> list[np.ndarray] | None:
        with self._needing_memory("one piece"):
            try:
                with hardware.true_float32():
                    return self._vocode(self._sample(batch))
            except RuntimeError as error:
                if len(batch) == 1 or not is_out_of_memory(error):
                    raise
        # Only now, with the traceback gone, are the failed batch's tensors free.
        torch.cuda.empty_cache()
        self.batch_frames = sum(prompt.frames for prompt in batch) // 2
        log.info("The GPU ran out of memory on %d pieces; halving the batch", len(batch))
        return None

    def _sample(self, batch: list[Prompt]) -> list[Tensor]:
        mels = dict(zip(batch, sample(self.dit, batch, self._grid), strict=True))
        self._sampled += len(batch)
        overflowed = [prompt for prompt, mel in mels.items() if not mel.isfinite().all()]
        if overflowed and self.dit.dtype != torch.float32:
            log.info("Half precision overflowed on %d pieces; redoing in float32", len(overflowed))
            redone = sample(self._float32_dit, overflowed, self._grid)
            mels.update(zip(overflowed, redone, strict=True))
            self._overflows += len(overflowed)
            if self._overflows >= max(_OVERFLOWS_TO_GIVE_UP, self._sampled / 2):
                log.info("Half precision fails too often on this GPU; going on in float32")
                self.dit = self._float32_dit
        return [mels[prompt][prompt.first_new_frame :] for prompt in batch]

    def _vocode(self, mels: list[Tensor]) -> list[np.ndarray]:
        """Only mels of one length go together, as padding would reach the ends of the sound."""
        waves: list[np.ndarray] = []
        for frames, run in groupby(mels, len):
            together = max(1, self.batch_frames // (_VOCODER_MEMORY_RATIO * frames))
            for stack in torch.stack(list(run)).split(together):
                waves.extend(self.vocoder(stack).numpy())
        return waves

    def _load_dit(self, dtype: torch.dtype) -> DiT:
        return DiT(Weights.of_voice(self._voice_file), self._grid[:-1], self.device, dtype)

    @cached_property
    def _float32_dit(self) -> DiT:
        return self._load_dit(torch.float32)

    @cached_property
    def _rates(self) -> tuple[float, float]:
        """Seconds for a multiplication in the DiT and for a frame in the vocoder, timed here."""
        frames, vocoded = (256, 32) if self.device.type == "cpu" else (1024, 512)
        pieces = max(1, self.batch_frames // (4 * frames))
        prompts = [Prompt([], torch.zeros(1, BANDS), frames, seed) for seed in range(pieces)]
        with self._needing_memory("one batch"), hardware.true_float32():
            batch, noisy = self.dit.prepare(prompts), torch.ones(pieces * frames, BANDS)
            step = self._time(lambda: self.dit(batch, noisy.to(self.device), 0)[0].cpu())
            vocoding = self._time(lambda: self.vocoder(noisy[None, :vocoded]))
        return step / (pieces * self.dit.cost(frames)), vocoding / vocoded

    def _time(self, work: Callable[[], Tensor]) -> float:
        if self.device.type != "cpu":
            work()  # A GPU's first call loads its kernels.
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    @contextmanager
    def _needing_memory(self, what: str) -> Iterator[None]:
        try:
            yield
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            raise VachakaError(
                f"{self.device} has too little free memory for {what}. "
                "Close other programs that use it, or set device to another GPU or to cpu."
            ) from error
