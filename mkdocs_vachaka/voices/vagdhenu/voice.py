"""The Vāgdhenu voice."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import torch

from mkdocs_vachaka.devices import resolve_device
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices import Request, Sound
from mkdocs_vachaka.voices.vagdhenu.engine import Engine
from mkdocs_vachaka.voices.vagdhenu.hardware import choose_dtype
from mkdocs_vachaka.voices.vagdhenu.prompts import Prompter
from mkdocs_vachaka.voices.vagdhenu.trimming import trim


class Vagdhenu:
    """`references` is a folder with a bank.json."""

    def __init__(
        self,
        voice_file: Path,
        vocoder_file: Path,
        references: Path,
        vocab_file: Path,
        *,
        device: str = "auto",
        precision: str = "auto",
        steps: int = 64,
    ) -> None:
        self.device = resolve_device(device)
        dtype = choose_dtype(precision, self.device)
        self._prompter = Prompter(references, vocab_file)
        self._engine = Engine(voice_file, vocoder_file, self.device, dtype, steps)
        listed, embedded = self._prompter.vocabulary_size, self._engine.dit.text.vocabulary_size
        if listed != embedded:
            raise VachakaError(
                f"{vocab_file} has {listed} lines, but {voice_file.name} was trained with "
                f"{embedded}. Use the vocab.txt that came with the model."
            )

    @property
    def dtype(self) -> torch.dtype:
        """The precision of the DiT's matrix products."""
        return self._engine.dit.dtype

    def check(self, request: Request) -> None:
        """Raise VachakaError if the request cannot be rendered."""
        self._prompter(request)

    def expect(self, pieces: int) -> None:
        """Say how many pieces are coming in all, which decides whether compiling repays."""
        self._engine.expect(pieces)

    def seconds_for(self, requests: Sequence[Request]) -> float:
        """Estimate the time to render, from one short step that is timed on first use."""
        return self._engine.seconds_for([self._prompter(request)[0] for request in requests])

    def render(self, requests: Sequence[Request]) -> Iterator[tuple[Request, Sound | None]]:
        pieces = {}
        for request in requests:
            prompt, spelling = self._prompter(request)
            pieces[prompt] = request, spelling
        for prompt, wave in self._engine.render(list(pieces)):
            request, spelling = pieces[prompt]
            audio = trim(wave, soft_onset=spelling.soft_onset, closed_end=spelling.closed_end)
            yield request, None if audio is None else Sound(audio)
