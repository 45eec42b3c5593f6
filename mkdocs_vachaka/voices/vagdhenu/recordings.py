"""A reference recording, trimmed and levelled as the model's author does it."""

import warnings
from pathlib import Path

import numpy as np
import soundfile
import soxr

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices import SAMPLE_RATE

with warnings.catch_warnings():
    # pydub warns of ffmpeg, which is not needed for raw samples, and of audioop.
    warnings.simplefilter("ignore")
    from pydub import AudioSegment, silence

MAX_SECONDS = 15
_MAX_UNTRIMMED_SECONDS = 60
_EDGE_DBFS = -42
_MIN_RMS = 0.1
_FULL_SCALE = 32768
# What pydub makes of 50 ms of silence, which it resamples from 11,025 Hz.
_CLOSING_SAMPLES = 1198


def read_recording(path: Path) -> np.ndarray:
    """Mono float32 at SAMPLE_RATE, without its silences."""
    speech = _trim(_read(path))
    if not len(speech):
        raise VachakaError(f"The reference {path} is silent. Replace it with a louder recording.")
    wave = np.pad(speech, (0, _CLOSING_SAMPLES)).astype(np.float32) / _FULL_SCALE
    _refuse_long(path, len(wave) / SAMPLE_RATE, MAX_SECONDS)
    rms = float(np.sqrt(np.mean(wave**2)))
    return wave * _MIN_RMS / rms if rms < _MIN_RMS else wave


def _read(path: Path) -> AudioSegment:
    try:
        with soundfile.SoundFile(path) as file:
            _refuse_long(path, file.frames / file.samplerate, _MAX_UNTRIMMED_SECONDS)
            wave, rate = file.read(always_2d=True).mean(axis=1), file.samplerate
    except soundfile.SoundFileError as error:
        raise VachakaError(
            f"Cannot read the reference {path} ({error}). Save it again as a WAV file."
        ) from error
    if rate != SAMPLE_RATE:
        wave = soxr.resample(wave, rate, SAMPLE_RATE)
    pcm = (wave * _FULL_SCALE).round().clip(-_FULL_SCALE, _FULL_SCALE - 1).astype(np.int16)
    return AudioSegment(pcm.tobytes(), sample_width=2, frame_rate=SAMPLE_RATE, channels=1)


def _trim(sound: AudioSegment) -> np.ndarray:
    stretches = silence.split_on_silence(
        sound, min_silence_len=1000, silence_thresh=-50, keep_silence=1000, seek_step=10
    )
    sound = sum(stretches, sound[:0])
    sound = sound[silence.detect_leading_silence(sound, _EDGE_DBFS) :]
    # Counting down in floating point often costs one more millisecond. The length of the
    # prompt decides the frames, and with them the noise, so the author's rounding is kept.
    seconds = sound.duration_seconds
    for ms in reversed(range(len(sound))):
        if sound[ms].dBFS > _EDGE_DBFS:
            break
        seconds -= 0.001
    return np.frombuffer(sound[: max(0, int(seconds * 1000))].raw_data, np.int16)


def _refuse_long(path: Path, seconds: float, limit: int) -> None:
    if seconds > limit:
        raise VachakaError(
            f"The reference {path} lasts {seconds:.1f} s, and the most is {MAX_SECONDS} s. "
            "Cut it, and its ref_text, to half a verse."
        )
