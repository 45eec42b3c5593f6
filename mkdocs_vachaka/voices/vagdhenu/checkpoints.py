"""Which of a model's files are the voice and the vocoder."""

from collections.abc import Collection
from pathlib import PurePosixPath

from mkdocs_vachaka.errors import VachakaError

DEFAULT_MODEL = "prathoshap/vagdhenu"
PINNED_REVISION = "0b8b7474c1899471b3d2b6a3ee919ab6c9373ebc"

_VOICES = {"steer": "voice_steer_ema_2026-06-17.pt", "armA": "voice_armA_ema_2026-06-11.pt"}
_VOCODER = "voc_bigvgan_EMA_2026-06-11.pth"
PINNED_FILES = (*_VOICES.values(), _VOCODER, "vocab.txt")


def choose_files(names: Collection[str], checkpoint: str) -> tuple[str, str]:
    """The voice's and the vocoder's file, for `checkpoint`: steer, armA or a file name."""
    weights = sorted(name for name in names if name.endswith((".pt", ".pth")))
    vocoders = [name for name in weights if _is_vocoder(name)]
    voice = _choose_voice([name for name in weights if name not in vocoders], checkpoint)
    if len(vocoders) == 1:
        return voice, vocoders[0]
    if _VOCODER in vocoders:
        return voice, _VOCODER
    if vocoders:
        raise VachakaError(
            f"The model has several vocoders: {', '.join(vocoders)}. "
            "Set model to a folder that holds the voice and only one of them."
        )
    raise VachakaError(
        "The model has no vocoder: a .pt or .pth file named voc_…, or with vocoder or bigvgan in "
        f"its name. Set model to a folder that holds the voice and {DEFAULT_MODEL}'s {_VOCODER}."
    )


def _is_vocoder(name: str) -> bool:
    stem = PurePosixPath(name).stem.lower()
    return "voc" in stem.replace("-", "_").split("_") or "vocoder" in stem or "bigvgan" in stem


def _choose_voice(voices: list[str], checkpoint: str) -> str:
    if not voices:
        raise VachakaError(
            "The model has no voice checkpoint (a .pt or .pth file). "
            f"Set model to {DEFAULT_MODEL}, or to a folder that holds its files."
        )
    if (name := _VOICES.get(checkpoint, checkpoint)) in voices:
        return name
    if checkpoint in _VOICES:
        matches = [name for name in voices if checkpoint.lower() in name.lower()]
        if not matches and checkpoint == "steer":
            # The default also stands for a fine-tune's only voice, but never for armA.
            matches = [name for name in voices if name != _VOICES["armA"]]
        if len(matches) == 1:
            return matches[0]
    raise VachakaError(
        f"checkpoint {checkpoint!r} does not pick out one of the model's voices. "
        f"Set checkpoint to one of: {', '.join(voices)}."
    )
