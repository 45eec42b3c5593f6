"""A worker in another process, driven by plain calls. Pipes and Ray both carry them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.render.workers.worker import Batch, Readiness, Result, Worker
from mkdocs_vachaka.voices import Request


class Host:
    """The far end. It returns a user's error, which would otherwise arrive inside a traceback."""

    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._results: Iterator[Result] = iter(())

    def answer(self, method: str, *arguments: Any) -> Any:
        try:
            return getattr(self, method)(*arguments)
        except VachakaError as error:
            return error

    def prepare(self, sample: list[Request], pieces: int) -> Readiness:
        self._worker.verify()
        return self._worker.prepare(sample, pieces)

    def begin(self, batch: Batch) -> None:
        self._results = self._worker.work(batch)

    def advance(self) -> Result | None:
        return next(self._results, None)


class Remote(ABC):
    """The near end. After a loss, `prepare` starts a new host."""

    def prepare(self, sample: list[Request], pieces: int) -> Readiness:
        self.start()
        return self._call("prepare", sample, pieces)

    def work(self, batch: Batch) -> Iterator[Result]:
        self._call("begin", batch)
        while result := self._call("advance"):
            yield result

    def _call(self, method: str, *arguments: Any) -> Any:
        answer = self.ask(method, *arguments)
        if isinstance(answer, VachakaError):
            raise answer
        return answer

    @abstractmethod
    def start(self) -> None: ...

    @abstractmethod
    def ask(self, method: str, *arguments: Any) -> Any:
        """Call the host's `answer`, or raise WorkerLostError."""
