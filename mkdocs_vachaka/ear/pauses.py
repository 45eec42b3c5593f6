"""Where a clip has sound, and where to cut one that is too long to hear whole."""

from collections.abc import Iterator

import numpy as np

RATE = 16_000
SAMPLES_PER_MS = RATE // 1000
WINDOW_MS = 10
# Su-śrotā was tuned on clips of up to 20 s, and loses words in longer ones.
LONGEST_MS = 20_000
PAUSE_MS = 400
# Longer than the closure of a stop, which is silent too but lies inside a word.
SHORT_PAUSE_MS = 200
SILENT_RMS = 1e-4
SILENT_BELOW_PEAK = 0.01


class Loudness:
    """The level over time of audio at RATE. All times are in ms."""

    def __init__(self, audio: np.ndarray) -> None:
        self.ms = len(audio) // SAMPLES_PER_MS
        size = WINDOW_MS * SAMPLES_PER_MS
        windows = audio[: len(audio) // size * size].reshape(-1, size)
        self._levels = np.sqrt(np.einsum("ij,ij->i", windows, windows) / size)
        # A peak that is not finite leaves nothing above the threshold.
        threshold = np.maximum(SILENT_RMS, SILENT_BELOW_PEAK * self._levels.max(initial=0))
        self._sounding = np.flatnonzero(self._levels > threshold) * WINDOW_MS

    @property
    def sound(self) -> tuple[int, int] | None:
        """From the first sound to the last, or None for silence."""
        if not self._sounding.size:
            return None
        return int(self._sounding[0]), int(self._sounding[-1]) + WINDOW_MS

    @property
    def onsets(self) -> np.ndarray:
        """Where the sound comes back after each pause."""
        return self._sounding[1:][np.diff(self._sounding) > SHORT_PAUSE_MS]

    def stretches(self) -> Iterator[tuple[int, int]]:
        """What to hear: a short clip whole, a long one from pause to pause, silence never."""
        if self.sound is None:
            return
        if self.ms <= LONGEST_MS:
            yield 0, self.ms
            return
        pauses = np.flatnonzero(np.diff(self._sounding) > PAUSE_MS)
        for run in np.split(self._sounding, pauses + 1):
            start = max(0, int(run[0]) - PAUSE_MS // 2)
            end = min(self.ms, int(run[-1]) + WINDOW_MS + PAUSE_MS // 2)
            while end - start > LONGEST_MS:
                latest = min(start + LONGEST_MS, end - LONGEST_MS // 4)
                cut = self._quietest(start + LONGEST_MS // 4, latest)
                yield start, cut
                start = cut
            yield start, end

    def _quietest(self, start: int, end: int) -> int:
        width = SHORT_PAUSE_MS // WINDOW_MS
        levels = self._levels[start // WINDOW_MS : end // WINDOW_MS]
        quietest = int(np.convolve(levels, np.ones(width), "valid").argmin())
        return start + (quietest + width // 2) * WINDOW_MS
