"""A Ray actor for each GPU of a cluster."""

import logging
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from mkdocs_vachaka.errors import VachakaError, needs_extra
from mkdocs_vachaka.log import counted, log
from mkdocs_vachaka.render.schedule import POLL_S
from mkdocs_vachaka.render.workers.remote import Host, Remote
from mkdocs_vachaka.render.workers.worker import Worker, WorkerLostError

with needs_extra("ray", "Rendering on a cluster"):
    import ray


@contextmanager
def on_cluster(address: str, count: int | None, worker: Worker) -> Iterator[Sequence[Remote]]:
    """Start `count` actors: by default one a GPU, or one a node where there are no GPUs."""
    on_sigterm = signal.getsignal(signal.SIGTERM)
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ConnectionError, ValueError, RuntimeError) as error:
        raise VachakaError(
            f"Could not reach a Ray cluster at {address}: {error} "
            "Start one with `ray start --head`, and give the address that it prints."
        ) from error
    # Ray takes over this signal, by which `render` stops cleanly.
    signal.signal(signal.SIGTERM, on_sigterm)
    actors: list[_Actor] = []
    try:
        gpus = 0 if worker.voice.device == "cpu" else int(ray.cluster_resources().get("GPU", 0))
        if gpus:
            count, resources = count or gpus, {"num_gpus": 1}
        else:
            count = count or sum(node["Alive"] for node in ray.nodes())
            share = int(ray.cluster_resources().get("CPU", 0)) // count
            smallest = min(n["Resources"].get("CPU", 0) for n in ray.nodes() if n["Alive"])
            resources = {"num_cpus": min(share, int(smallest))}
        log.info("vachaka: %s on %s.", counted(count, "Ray worker"), "GPUs" if gpus else "CPUs")
        # Ray shows an actor only its own GPU.
        placed = worker.on("cuda" if gpus else "cpu")
        actors += (_Actor(placed, resources) for _ in range(count))
        yield actors
    finally:
        for actor in actors:
            actor.close()
        # The actors end with the job that owns them.
        ray.shutdown()


class _Actor(Remote):
    def __init__(self, worker: Worker, resources: dict[str, int]) -> None:
        self._worker, self._resources = worker, resources
        self._handle: Any = None
        self._closed = False
        self._calling = threading.RLock()

    def start(self) -> None:
        with self._in_ray():
            self._handle = ray.remote(Host).options(**self._resources).remote(self._worker)

    def ask(self, method: str, *arguments: Any) -> Any:
        with self._in_ray():
            answer = self._handle.answer.remote(method, *arguments)
        while True:
            with self._in_ray(), suppress(ray.exceptions.GetTimeoutError):
                return ray.get(answer, timeout=POLL_S)

    def close(self) -> None:
        """Wait for its thread to leave Ray, which ends the process if used after shutdown."""
        self._closed = True
        with self._calling:
            self._handle = None

    @contextmanager
    def _in_ray(self) -> Iterator[None]:
        with self._calling:
            if self._closed:
                raise WorkerLostError("it was shut down")
            try:
                yield
            except ray.exceptions.RayError as error:
                raise WorkerLostError(str(error).strip().splitlines()[-1]) from error
