"""Runs a schedule: workers render while other threads store takes and finish blocks."""

import os
import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager
from typing import Any

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.log import counted, duration, log
from mkdocs_vachaka.render.progress import Progress
from mkdocs_vachaka.render.schedule import POLL_S, Schedule, need_of
from mkdocs_vachaka.render.takes import Need, Order, Takes
from mkdocs_vachaka.render.workers.worker import Result, WorkerLostError, Works

Hire = Callable[[Schedule], AbstractContextManager[Sequence[Works]]]

_SAMPLE = 16
_MOST_LOSSES = 3
# Results that may wait to be stored: a bound on memory, and on what a crash can cost.
_BACKLOG = 64


class Run:
    """Settles groups of orders, and calls `finish` on each group in a pool of threads.

    Workers are hired only if there is something to render or to hear. `finish` is given a
    function to call now and then, which raises if the run has been stopped.
    """

    def __init__(
        self,
        takes: Takes,
        groups: Sequence[Iterable[Order]],
        finish: Callable[[int, Callable[[], None]], None],
    ) -> None:
        self._takes, self._groups, self._finish = takes, groups, finish
        self._sizes = [sum(order.size for order in group) for group in groups]
        self._progress = Progress()
        self._progress.expect("recitations", [size for size in self._sizes if size])
        self._clerk = ThreadPoolExecutor(1, "vachaka-store")
        self._finishers = ThreadPoolExecutor(min(8, os.cpu_count() or 1), "vachaka-finish")
        self._finishing: list[Future[None]] = []
        self._backlog = threading.Semaphore(_BACKLOG)
        self._error: Exception | None = None
        self._stopped = False
        self._hands = 1
        self._announced = threading.Lock()
        self.schedule: Schedule | None = None

    def complete(self, hire: Hire) -> Schedule:
        try:
            schedule = Schedule(self._takes, self._groups, self._progress, self._on_settled)
            self.schedule = schedule
            if not schedule.done and not self._stopped:
                with hire(schedule) as workers:
                    self._employ(schedule, workers)
            while wait(self._finishing, POLL_S).not_done and not self._stopped:
                self._finishing = [future for future in self._finishing if not future.done()]
        finally:
            self._stop()
            # Takes that are already made are stored, even after Ctrl-C.
            self._clerk.shutdown()
            self._finishers.shutdown(cancel_futures=True)
            self._progress.close()
            if self.schedule:
                self.schedule.forget_failures()
        if self._error:
            raise self._error
        return schedule

    def _employ(self, schedule: Schedule, workers: Sequence[Works]) -> None:
        self._hands = len(workers)
        if len(workers) == 1:
            # On this thread, where Ctrl-C can break into the model's work.
            self._drive(schedule, workers[0])
            return
        try:
            for worker in workers:
                arguments = (self._drive, schedule, worker)
                threading.Thread(target=self._guarded, args=arguments, daemon=True).start()
            schedule.wait()
        finally:
            schedule.stop()

    def _drive(self, schedule: Schedule, worker: Works) -> None:
        losses = 0
        while not schedule.done:
            in_flight: set[Need] = set()
            try:
                size = self._prepare(schedule, worker)
                while batch := schedule.next_batch(size, self._hands):
                    in_flight = {Need(request) for request in batch.to_render}
                    in_flight |= {Need(request, listen=True) for request in batch.to_hear}
                    for result in worker.work(batch):
                        losses = 0
                        in_flight.remove(need_of(result))
                        self._backlog.acquire()
                        self._clerk.submit(self._guarded, self._store, schedule, result)
                        if schedule.stopped:
                            return
                    # Let the last results be judged, so that their retries share a batch.
                    self._clerk.submit(int).result()
            except WorkerLostError as error:
                schedule.give_back(in_flight)
                losses += 1
                if losses == _MOST_LOSSES:
                    self._retire(error)
                    return
                if not schedule.done:
                    log.info("vachaka: lost a worker (%s). Its pieces go back in line.", error)

    def _retire(self, error: WorkerLostError) -> None:
        self._hands -= 1
        if not self._hands:
            self._hands = 1
            raise VachakaError(
                f"Every worker died {_MOST_LOSSES} times running ({error}). Check that each has "
                "enough memory and the same mkdocs-vachaka. What was rendered is cached."
            )

    def _prepare(self, schedule: Schedule, worker: Works) -> int:
        requests = schedule.to_render()
        sample = requests[:: max(1, len(requests) // _SAMPLE)]
        batch_size, cpu_seconds = worker.prepare(sample, len(requests) // self._hands)
        if cpu_seconds is not None and self._announced.acquire(blocking=False):
            log.info(
                "vachaka: rendering %s with Vāgdhenu on a CPU will take about %s, retries aside. "
                "Each is cached as it is made, so it is safe to stop.",
                counted(len(requests), "piece"),
                duration(cpu_seconds * len(requests) / len(sample) / self._hands),
            )
        self._progress.restart()
        return batch_size

    def _store(self, schedule: Schedule, result: Result) -> None:
        try:
            schedule.finish(result)
        finally:
            self._backlog.release()

    def _on_settled(self, index: int) -> None:
        if not self._stopped:
            future = self._finishers.submit(self._guarded, self._finish_group, index)
            self._finishing.append(future)

    def _finish_group(self, index: int) -> None:
        self._finish(index, self._go_on)
        self._progress.advance("recitations", self._sizes[index])

    def _go_on(self) -> None:
        if self._stopped:
            raise CancelledError

    def _guarded(self, action: Callable[..., None], *arguments: Any) -> None:
        """Carry the first error of another thread to the main one."""
        try:
            action(*arguments)
        except Exception as error:
            if not self._stopped:
                self._error = error
                self._stop()

    def _stop(self) -> None:
        self._stopped = True
        if self.schedule:
            self.schedule.stop()
