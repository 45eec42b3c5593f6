"""A process for each local device."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from mkdocs_vachaka.render.workers.remote import Host, Remote
from mkdocs_vachaka.render.workers.worker import Worker, WorkerLostError


@contextmanager
def on_devices(worker: Worker, devices: Sequence[str]) -> Iterator[Sequence[Remote]]:
    children = [_Child(worker.on(device)) for device in devices]
    try:
        yield children
    finally:
        for child in children:
            child.close()


class _Child(Remote):
    def __init__(self, worker: Worker) -> None:
        self._worker = worker
        self._process: BaseProcess | None = None
        self._closed = False
        self._lock = threading.Lock()

    def start(self) -> None:
        # CUDA does not survive a fork.
        context = multiprocessing.get_context("spawn")
        with self._lock:
            if self._closed:
                raise WorkerLostError("it was shut down")
            self._kill()
            self._pipe, far_end = context.Pipe()
            # Not a daemon, which could not start torch.compile's own processes.
            self._process = context.Process(target=_serve, args=(self._worker, far_end))
            self._process.start()
            far_end.close()

    def ask(self, method: str, *arguments: Any) -> Any:
        try:
            self._pipe.send((method, *arguments))
            return self._pipe.recv()
        except (EOFError, OSError) as error:
            raise WorkerLostError(f"the process for {self._worker.voice.device} died") from error

    def close(self) -> None:
        with self._lock:
            self._closed = True
            self._kill()

    def _kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()


def _serve(worker: Worker, pipe: Connection) -> None:
    # Ctrl-C reaches the whole process group, and is the parent's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    host = Host(worker)
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(host.answer(*pipe.recv()))


def _exit_with_parent() -> None:
    """Free the GPU at once if the build is killed."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
