"""Progress with an estimate: a bar on a terminal, and a line now and then in a log."""

import logging
import sys
import threading
import time
from collections.abc import Collection

from tqdm import tqdm

from mkdocs_vachaka.log import duration, log

_FIRST_REPORT_S = 3
_REPORT_EVERY_S = 30


class _Stage:
    def __init__(self, sizes: Collection[int]) -> None:
        self.count, self.size = len(sizes), sum(sizes)
        self.count_done = self.size_done = 0


class Progress:
    """Follows stages that run side by side. Each is named, with the sizes of its items.

    The slowest gives the estimate: the voice with Vāgdhenu, the mp3 encoder with the preview.
    """

    def __init__(self) -> None:
        self._stages: dict[str, _Stage] = {}
        self._lock = threading.Lock()
        self._bar = None
        self.restart()
        if sys.stderr.isatty() and log.isEnabledFor(logging.INFO):
            layout = "vachaka: {percentage:3.0f}% {bar} {desc}"
            self._bar = tqdm(total=1, bar_format=layout, delay=1, miniters=0, leave=False)

    def expect(self, stage: str, sizes: Collection[int]) -> None:
        with self._lock:
            if sizes:
                self._stages[stage] = _Stage(sizes)

    def restart(self) -> None:
        """Leave the loading of models out of the estimate."""
        if not any(stage.count_done for stage in self._stages.values()):
            self._started = time.monotonic()
            self._next_report = self._started + _FIRST_REPORT_S

    def advance(self, stage: str, size: int) -> None:
        with self._lock:
            if stage in self._stages:
                self._stages[stage].count_done += 1
                self._stages[stage].size_done += size
                self._report()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()

    def _report(self) -> None:
        stages = self._stages
        share = min((s.size_done / s.size for s in stages.values() if s.size_done), default=1)
        now = time.monotonic()
        counts = ", ".join(f"{s.count_done:,} of {s.count:,} {name}" for name, s in stages.items())
        status = f"{counts}, about {duration((now - self._started) * (1 / share - 1))} left"
        if self._bar is not None:
            self._bar.set_description_str(status, refresh=False)
            self._bar.update(share - self._bar.n)
        elif now >= self._next_report and share < 1:
            log.info("vachaka: %s", status)
            self._next_report = now + _REPORT_EVERY_S
