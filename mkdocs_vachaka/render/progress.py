"""Progress with an estimate: a bar on a terminal, and a line now and then in a log."""

import logging
import sys
import time

from tqdm import tqdm

from mkdocs_vachaka.log import duration, log

_FIRST_REPORT_S = 3
_REPORT_EVERY_S = 30


class Progress:
    """Counts pieces, and estimates from their sizes."""

    def __init__(self, pieces: int, size: int) -> None:
        self._pieces, self._size = pieces, size
        self._pieces_done = self._size_done = 0
        self.restart()
        self._bar = None
        if sys.stderr.isatty() and log.isEnabledFor(logging.INFO):
            layout = "vachaka: {percentage:3.0f}% {bar} {desc}"
            self._bar = tqdm(total=size, bar_format=layout, delay=1, leave=False)

    def restart(self) -> None:
        """Leave the loading of models out of the estimate."""
        if not self._pieces_done:
            self._started = time.monotonic()
            self._next_report = self._started + _FIRST_REPORT_S

    def advance(self, size: int) -> None:
        self._pieces_done += 1
        self._size_done += size
        now = time.monotonic()
        left = (now - self._started) * (self._size / self._size_done - 1)
        status = f"{self._pieces_done:,} of {self._pieces:,} pieces, about {duration(left)} left"
        if self._bar is not None:
            self._bar.set_description_str(status, refresh=False)
            self._bar.update(size)
        elif now >= self._next_report and self._pieces_done < self._pieces:
            log.info("vachaka: %s", status)
            self._next_report = now + _REPORT_EVERY_S

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
