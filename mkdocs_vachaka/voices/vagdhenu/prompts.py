"""A request as the DiT takes it: a reference's mel and words, then the spelled piece."""

from pathlib import Path

import torch

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices import SAMPLE_RATE, Request
from mkdocs_vachaka.voices.vagdhenu.bank import read_bank
from mkdocs_vachaka.voices.vagdhenu.mel import HOP, log_mel
from mkdocs_vachaka.voices.vagdhenu.packing import MAX_FRAMES, Prompt
from mkdocs_vachaka.voices.vagdhenu.recordings import read_recording
from mkdocs_vachaka.voices.vagdhenu.spelling import Spelling, describe, spell


class Prompter:
    def __init__(self, references: Path, vocab_file: Path) -> None:
        self._bank = read_bank(references)
        self._heard: dict[Path, tuple[int, torch.Tensor]] = {}
        try:
            # The first line is a space, so nothing may be stripped.
            lines = vocab_file.read_text("utf-8").removesuffix("\n").split("\n")
        except (OSError, UnicodeDecodeError) as error:
            raise VachakaError(
                f"Cannot read {vocab_file} ({error}). Put the model's vocab.txt there."
            ) from error
        self.vocabulary_size = len(lines)
        self._tokens = {character: token for token, character in enumerate(lines)}

    def __call__(self, request: Request) -> tuple[Prompt, Spelling]:
        reference = self._bank.references.get(request.ref)
        if reference is None:
            raise VachakaError(
                f"The bank has no reference {request.ref!r}. "
                f"Add it to bank.json, or set ref to one of: {', '.join(self._bank.references)}."
            )
        spelling = spell(request.text)
        if not spelling.syllables:
            raise VachakaError(f"“{request.text}” has no vowel to chant. Join it to a word.")
        recording = (spelling.needs_prime and self._bank.prime) or reference.recording
        tokens = self._encode(recording.text, f"the ref_text of {recording.wav.name}")
        tokens += self._encode(f".  {spelling.text}", f"“{request.text}”")
        samples, mel = self._listen(recording.wav)

        seconds = spelling.syllables * reference.seconds_per_syllable * request.pace
        frames = (samples / SAMPLE_RATE + seconds) * SAMPLE_RATE / HOP
        if frames >= MAX_FRAMES + 1:
            raise VachakaError(
                f"“{request.text}” would last {seconds:.0f} s at pace {request.pace:g}, and "
                f"Vāgdhenu can chant {(MAX_FRAMES * HOP - samples) / SAMPLE_RATE:.0f} s against "
                f"{request.ref}. Break it with a space or a daṇḍa, or lower pace."
            )
        if not frames >= max(len(tokens), len(mel) + 1):
            raise VachakaError(
                f"At pace {request.pace:g} there is no time to say “{request.text}”. Raise pace."
            )
        return Prompt(tokens, mel, int(frames), request.seed), spelling

    def _encode(self, text: str, source: str) -> list[int]:
        try:
            return [self._tokens[character] for character in text]
        except KeyError as error:
            raise VachakaError(
                f"The model's vocab.txt has no {describe(error.args[0])}, which {source} needs. "
                "Respell the word, or use the vocab.txt that came with the model."
            ) from None

    def _listen(self, wav: Path) -> tuple[int, torch.Tensor]:
        if wav not in self._heard:
            wave = read_recording(wav)
            self._heard[wav] = len(wave), log_mel(torch.from_numpy(wave))
        return self._heard[wav]
