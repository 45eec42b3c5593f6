"""Descriptions of a voice and an ear. They travel to workers, and load only when first used."""

from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from mkdocs_vachaka.errors import VachakaError, needs_extra
from mkdocs_vachaka.render.settings import AUTO, Settings
from mkdocs_vachaka.render.sources import Source
from mkdocs_vachaka.voices.vagdhenu import bank

if TYPE_CHECKING:
    from mkdocs_vachaka.ear.recogniser import Recogniser
    from mkdocs_vachaka.voices.preview import Preview
    from mkdocs_vachaka.voices.vagdhenu.voice import Vagdhenu

_VOICE_MODULES = ("torch", "pydub", "pooch", "huggingface_hub")


@dataclass(frozen=True)
class PreviewModel:
    device: str = "cpu"

    @cached_property
    def loaded(self) -> "Preview":
        from mkdocs_vachaka.voices.preview import Preview

        return Preview()

    def verify(self) -> None:
        """It has no files."""


@dataclass(frozen=True)
class VagdhenuModel:
    """`references` is a folder, or None for the pinned download; `bank` is its identities."""

    source: Source
    references: Path | None
    bank: dict[str, str]
    device: str
    precision: str
    steps: int

    @cached_property
    def loaded(self) -> "Vagdhenu":
        with needs_extra("vagdhenu", "The Vāgdhenu voice"):
            from mkdocs_vachaka.voices.vagdhenu.pinned import pinned_references
            from mkdocs_vachaka.voices.vagdhenu.voice import Vagdhenu

            voice_file, vocoder_file, *own_vocab = self.source.fetch()
            references = self.references or pinned_references()
            vocabs = filter(Path.exists, [*own_vocab, references / bank.VOCAB])
            vocab = next(vocabs, None) or pinned_references() / bank.VOCAB
            return Vagdhenu(
                voice_file,
                vocoder_file,
                references,
                vocab,
                device=self.device,
                precision=self.precision,
                steps=self.steps,
            )

    def verify(self) -> None:
        self.source.verify()
        if self.references and bank.reference_identities(self.references) != self.bank:
            raise VachakaError(f"{self.references} holds other files on a worker. Copy it afresh.")


@dataclass(frozen=True)
class EarModel:
    source: Source
    device: str

    @cached_property
    def loaded(self) -> "Recogniser":
        with needs_extra("vagdhenu", "Listening back (or set `ear: none`)"):
            from mkdocs_vachaka.ear.recogniser import Recogniser

            return Recogniser(self.source.fetch()[0], self.device)

    def verify(self) -> None:
        self.source.verify()


VoiceModel = PreviewModel | VagdhenuModel


def has_extra(settings: Settings) -> bool:
    return all(map(find_spec, _VOICE_MODULES + (("nemo",) if settings.has_ear else ())))


def has_gpu(settings: Settings) -> bool:
    from mkdocs_vachaka.devices import resolve_device

    return resolve_device(local_devices(settings.device)[0]).type != "cpu"


def named_devices(setting: str) -> list[str]:
    return [name.strip() for name in setting.split(",")]


def local_devices(setting: str) -> list[str]:
    """The devices that the setting means here: for `auto` and `cuda`, every GPU."""
    if setting not in (AUTO, "cuda"):
        return named_devices(setting)
    with needs_extra("vagdhenu", "The Vāgdhenu voice"):
        import torch

    gpus = torch.cuda.device_count()
    return [f"cuda:{number}" for number in range(gpus)] if gpus > 1 else [setting]
