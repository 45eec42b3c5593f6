"""Posteriors and sounds whose true times are known."""

import numpy as np

from mkdocs_vachaka.ear.pauses import RATE


def spikes(frames, columns, column_at):
    """Log posteriors that are sure of the blank, except at the frames given."""
    posteriors = np.full((frames, columns), -12, np.float32)
    posteriors[np.arange(frames), [column_at.get(frame, 0) for frame in range(frames)]] = 0
    return posteriors


def bursts(ms, spans, rate=RATE):
    """Silence, with noise in each (start, end)."""
    audio = np.zeros(ms * rate // 1000, np.float32)
    for start, end in spans:
        part = audio[start * rate // 1000 : end * rate // 1000]
        part[:] = np.random.default_rng(start).normal(0, 0.1, len(part))
    return audio
