"""Sound as bytes: FLAC for takes, mp3 for readers."""

import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import soundfile
import soxr

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.files import write_whole
from mkdocs_vachaka.render.settings import PREVIEW, VAGDHENU
from mkdocs_vachaka.voices import SAMPLE_RATE

TARGET_LUFS = -18
# The mp3 encoder drops what is above about 11 kHz, so that must not count towards the level.
_METER_RATE = 22_050
# Headroom for the overshoot of mp3 decoding.
_PEAK = 10 ** (-1.5 / 20)
# Longer than a period of the lowest voice, so that the limiter does not distort it.
_LIMITER_SAMPLES = SAMPLE_RATE // 50 + 1
# Below 64 kbps there is no gapless header, and decoders start 46 ms late.
_KBPS = 64
_MP3 = {"bitrate_mode": "CONSTANT", "compression_level": (160 - _KBPS) / 152}
_FORMATS = {".mp3": "MP3", ".wav": "WAV", ".flac": "FLAC"}
# ASCII, because libsndfile writes ID3 text as Latin-1.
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


def excerpt(mp3: bytes, start_ms: int, end_ms: int) -> np.ndarray:
    start, stop = (ms * SAMPLE_RATE // 1000 for ms in (start_ms, end_ms))
    return soundfile.read(io.BytesIO(mp3), start=start, stop=stop, dtype="float32")[0]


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


def to_mp3(stretches: Iterable[np.ndarray], voice: str, rate: int = SAMPLE_RATE) -> bytes:
    return _encode("MP3", stretches, voice, rate)


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _FORMATS:
        raise VachakaError(f"The name {path.name!r} must end in one of {', '.join(_FORMATS)}.")
    return _FORMATS[path.suffix.lower()]


def save(path: Path, stretches: Iterable[np.ndarray], voice: str, rate: int = SAMPLE_RATE) -> None:
    # Encoded in memory first, because libsndfile's mp3 writer does not report a full disk.
    write_whole(path, _encode(format_of(path), stretches, voice, rate))


def _encode(format: str, stretches: Iterable[np.ndarray], voice: str, rate: int) -> bytes:
    buffer = io.BytesIO()
    options = _MP3 if format == "MP3" else {}
    with soundfile.SoundFile(buffer, "w", rate, 1, format=format, **options) as sound:
        sound.artist = _ARTISTS[voice]
        sound.comment = "Synthetic speech, made with mkdocs-vachaka"
        for stretch in stretches:
            sound.write(np.clip(stretch, -1, 1))
    return buffer.getvalue()
