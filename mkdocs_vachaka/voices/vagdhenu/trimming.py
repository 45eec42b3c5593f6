"""Cutting the breath and hum from either end of a take."""

import numpy as np

from mkdocs_vachaka.voices import SAMPLE_RATE

_MS = SAMPLE_RATE // 1000
_WINDOW = 20 * _MS
_MIN_RMS = 0.04


def trim(wave: np.ndarray, *, soft_onset: bool, closed_end: bool) -> np.ndarray | None:
    """The take without its edges, or None if it has failed.

    An opening fricative and a closing consonant are quiet, so they are cut more gently.
    """
    if len(wave) < _WINDOW or not np.isfinite(wave).all() or _rms(wave) < _MIN_RMS:
        return None
    levels = _rms(wave[: len(wave) // _WINDOW * _WINDOW].reshape(-1, _WINDOW))
    loud, audible, fade_in = (0.006, 0.006, 0) if soft_onset else (0.08, 0.012, 15)
    floor, tail, fade_out = (0.012, 120, 18) if closed_end else (0.035, 180, 120)

    sounding = np.flatnonzero(levels > floor)
    if not len(sounding):
        return None
    onsets = np.flatnonzero((levels[:-1] > loud) & (levels[1:] > audible))
    first = onsets[0] if len(onsets) else sounding[0]
    while first and levels[first - 1] > audible:
        first -= 1
    start = max(0, first * _WINDOW - 30 * _MS)
    take = wave[start : (sounding[-1] + 1) * _WINDOW + tail * _MS].copy()

    opening, closing = take[: fade_in * _MS], take[-fade_out * _MS :]
    opening *= np.linspace(0, 1, len(opening))
    closing *= (1 + np.cos(np.linspace(0, np.pi, len(closing)))) / 2
    return take


def _rms(samples: np.ndarray) -> np.ndarray:
    return np.sqrt(np.mean(samples**2, axis=-1))
