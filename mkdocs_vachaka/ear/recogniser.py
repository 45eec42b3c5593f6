"""Su-śrotā: one pass over a clip gives both its transcript and its word times."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import soxr

from mkdocs_vachaka.ear import Clip, Hearing
from mkdocs_vachaka.ear.alignment import decode, word_times
from mkdocs_vachaka.ear.archive import load_model
from mkdocs_vachaka.ear.pauses import RATE, SAMPLES_PER_MS, Loudness
from mkdocs_vachaka.errors import VachakaError, needs_extra

with needs_extra("vagdhenu", "Listening back"):
    import torch

    from mkdocs_vachaka.devices import is_out_of_memory, resolve_device

# Without silence around a clip, the model misses its first and last sounds.
PADDING_MS = 300
GPU_BATCH_SECONDS = 240
CPU_BATCH_SECONDS = 30
# Bounds the resampled audio and the posteriors held at one time.
CLIPS_AT_ONCE = 128


class Recogniser:
    def __init__(self, archive: Path, device: str = "auto") -> None:
        self.device = resolve_device(device)
        self.model = load_model(archive)
        try:
            self.model.to(self.device)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            raise self._no_room() from error
        seconds = CPU_BATCH_SECONDS if self.device.type == "cpu" else GPU_BATCH_SECONDS
        self._batch_samples = seconds * RATE
        self._soundless = {self.model.tokenizer.piece_to_id(p) + 1 for p in ("▁", "ऽ", "▁ऽ")}

    def listen(self, clips: Sequence[Clip]) -> list[Hearing]:
        """Hear each clip alone. Silent, empty or non-finite audio is heard as nothing."""
        for clip in clips:
            if clip.audio.ndim != 1 or clip.rate <= 0:
                raise VachakaError(
                    f"The ear got audio of shape {clip.audio.shape} at {clip.rate} Hz. Give it "
                    "one channel, such as audio.mean(axis=1), and that audio's sample rate."
                )
        order = sorted(range(len(clips)), key=lambda i: len(clips[i].audio) / clips[i].rate)
        hearings: dict[int, Hearing] = {}
        for first in range(0, len(order), CLIPS_AT_ONCE):
            group = order[first : first + CLIPS_AT_ONCE]
            hearings.update(zip(group, self._listen([clips[i] for i in group]), strict=True))
        return [hearings[i] for i in range(len(clips))]

    def log_posteriors(self, waves: Sequence[np.ndarray]) -> list[np.ndarray]:
        """The model's output for each 16 kHz wave as given, heard in batches of like lengths."""
        waiting = sorted(range(len(waves)), key=lambda i: len(waves[i]), reverse=True)
        outputs: dict[int, np.ndarray] = {}
        while len(outputs) < len(waves):
            done = len(outputs)
            longest = len(waves[waiting[done]])
            batch = waiting[done : done + max(1, self._batch_samples // longest)]
            try:
                outputs.update(zip(batch, self._run([waves[i] for i in batch]), strict=True))
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                if len(batch) == 1:
                    raise self._no_room() from error
                self._batch_samples = len(batch) // 2 * longest
        return [outputs[i] for i in range(len(waves))]

    def _listen(self, clips: Sequence[Clip]) -> Iterator[Hearing]:
        waves = [soxr.resample(np.asarray(c.audio, np.float32), c.rate, RATE) for c in clips]
        levels = [Loudness(wave) for wave in waves]
        stretches = [list(loudness.stretches()) for loudness in levels]
        padded = [
            np.pad(wave[start * SAMPLES_PER_MS : end * SAMPLES_PER_MS], PADDING_MS * SAMPLES_PER_MS)
            for wave, spans in zip(waves, stretches, strict=True)
            for start, end in spans
        ]
        outputs = iter(self.log_posteriors(padded))
        for clip, loudness, spans in zip(clips, levels, stretches, strict=True):
            heard = {span: next(outputs) for span in spans}
            transcript = " ".join("".join(map(self._transcribe, heard.values())).split())
            yield Hearing(transcript, self._time(clip.text.split(), heard, loudness))

    def _run(self, waves: Sequence[np.ndarray]) -> list[np.ndarray]:
        audio = torch.nn.utils.rnn.pad_sequence([torch.tensor(w) for w in waves], batch_first=True)
        lengths = torch.tensor([len(wave) for wave in waves])
        with torch.inference_mode():
            outputs, frames = self.model(audio.to(self.device), lengths.to(self.device))
        return [out[:n] for out, n in zip(outputs.cpu().numpy(), frames.tolist(), strict=True)]

    def _transcribe(self, log_posteriors: np.ndarray) -> str:
        tokenizer = self.model.tokenizer
        ids = [column - 1 for column in decode(log_posteriors)]
        pieces = [tokenizer.id_to_piece(i) for i in ids if i != tokenizer.unk_id()]
        return "".join(pieces).replace("▁", " ") + " "

    def _time(
        self,
        words: list[str],
        heard: dict[tuple[int, int], np.ndarray],
        loudness: Loudness,
    ) -> list[tuple[int, int]] | None:
        if not words:
            return []
        if not heard:
            return None
        frame_ms = [
            np.clip(start - PADDING_MS + self.model.frame_ms * np.arange(len(output)), start, end)
            for (start, end), output in heard.items()
        ]
        return word_times(
            np.concatenate(list(heard.values())),
            np.concatenate(frame_ms),
            [self._columns(word) for word in words],
            loudness,
            self._soundless,
        )

    def _columns(self, word: str) -> list[int]:
        tokenizer = self.model.tokenizer
        columns = [i + 1 for i in tokenizer.encode(word) if i != tokenizer.unk_id()]
        return [] if self._soundless.issuperset(columns) else columns

    def _no_room(self) -> VachakaError:
        return VachakaError(
            f"The ear ran out of memory on {self.device}. Stop other programs that use the "
            "device, or choose another with `device`."
        )
