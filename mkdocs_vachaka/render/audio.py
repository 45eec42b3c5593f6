"""Sound as bytes: FLAC for takes, mp3 for readers."""

import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
import soxr

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.files import write_whole
from mkdocs_vachaka.render import mp3
from mkdocs_vachaka.render.settings import PREVIEW, VAGDHENU
from mkdocs_vachaka.voices import SAMPLE_RATE

TARGET_LUFS = -18
# The mp3 encoder drops what is above about 11 kHz, so that must not count towards the level.
_METER_RATE = 22_050
# Headroom for the overshoot of mp3 decoding.
_PEAK = 10 ** (-1.5 / 20)
# Longer than a period of the lowest voice, so that the limiter does not distort it.
_LIMITER_SAMPLES = SAMPLE_RATE // 50 + 1
_SUFFIXES = (".mp3", ".wav", ".flac")
_COMMENT = "Synthetic speech, made with mkdocs-vachaka"
# ASCII, which every player shows rightly.
_ARTISTS = {
    VAGDHENU: "Synthetic voice: Vagdhenu, by Prathosh A. P.",
    PREVIEW: "Synthetic preview voice: eSpeak NG",
}


def to_flac(audio: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    soundfile.write(buffer, np.clip(audio, -1, 1), SAMPLE_RATE, "PCM_16", format="FLAC")
    return buffer.getvalue()


def from_flac(flac: bytes) -> np.ndarray:
    return soundfile.read(io.BytesIO(flac), dtype="float32")[0]


def excerpt(encoded: bytes, start_ms: int, end_ms: int) -> np.ndarray:
    start, stop = (ms * SAMPLE_RATE // 1000 for ms in (start_ms, end_ms))
    return soundfile.read(io.BytesIO(encoded), start=start, stop=stop, dtype="float32")[0]


def levelled(audio: np.ndarray) -> np.ndarray:
    """The audio at the target loudness, turned down briefly wherever it would clip."""
    import pyloudnorm
    from scipy.ndimage import minimum_filter1d, uniform_filter1d

    # The meter needs 400 ms, and repeating a shorter sound leaves its loudness alone.
    long_enough = np.resize(audio, max(len(audio), SAMPLE_RATE // 2))
    measured = soxr.resample(long_enough, SAMPLE_RATE, _METER_RATE)
    loudness = pyloudnorm.Meter(_METER_RATE).integrated_loudness(measured)
    if not np.isfinite(loudness):
        return audio
    audio = audio * np.float32(10 ** ((TARGET_LUFS - loudness) / 20))
    if abs(audio).max() <= _PEAK:
        return audio
    allowed = minimum_filter1d(_PEAK / np.maximum(abs(audio), _PEAK), _LIMITER_SAMPLES)
    return audio * uniform_filter1d(allowed, _LIMITER_SAMPLES)


def to_mp3(stretches: Iterable[np.ndarray], voice: str) -> bytes:
    return mp3.encode((np.clip(stretch, -1, 1) for stretch in stretches), _ARTISTS[voice], _COMMENT)


def check_name(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise VachakaError(f"The name {path.name!r} must end in one of {', '.join(_SUFFIXES)}.")


def save(path: Path, stretches: Iterable[np.ndarray], voice: str) -> None:
    check_name(path)
    format = path.suffix[1:].upper()
    write_whole(
        path, to_mp3(stretches, voice) if format == "MP3" else _lossless(stretches, voice, format)
    )


def _lossless(stretches: Iterable[np.ndarray], voice: str, format: str) -> bytes:
    buffer = io.BytesIO()
    with soundfile.SoundFile(buffer, "w", SAMPLE_RATE, 1, "PCM_16", format=format) as sound:
        sound.artist, sound.comment = _ARTISTS[voice], _COMMENT
        for stretch in stretches:
            sound.write(np.clip(stretch, -1, 1))
    return buffer.getvalue()
