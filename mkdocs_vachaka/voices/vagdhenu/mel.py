"""The log mel spectrogram that the DiT and the vocoder were trained on."""

import math

import torch
from torch import Tensor

from mkdocs_vachaka.voices import SAMPLE_RATE

BANDS = 100
HOP = 256
WINDOW = 1024


def log_mel(wave: Tensor) -> Tensor:
    """[samples] to [samples // HOP + 1, BANDS]."""
    window = torch.hann_window(WINDOW)
    spectrum = torch.stft(wave, WINDOW, HOP, window=window, return_complex=True).abs()
    return (spectrum.T @ _triangles()).clamp(min=1e-5).log()


def _triangles() -> Tensor:
    nyquist = SAMPLE_RATE // 2
    mels = torch.linspace(0, 2595 * math.log10(1 + nyquist / 700), BANDS + 2)
    corners = 700 * (10 ** (mels / 2595) - 1)
    low, peak, high = corners[:-2], corners[1:-1], corners[2:]
    hertz = torch.linspace(0, nyquist, WINDOW // 2 + 1)[:, None]
    return torch.minimum((hertz - low) / (peak - low), (high - hertz) / (high - peak)).clamp(min=0)
