"""What is left to render and to hear, shared out among workers."""

import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Sequence

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.render.progress import Progress
from mkdocs_vachaka.render.takes import Need, Order, Silent, Take, Takes
from mkdocs_vachaka.render.workers.worker import Batch, Heard, Made, Result
from mkdocs_vachaka.voices import Request

# The main thread waits in slices, so that it notices Ctrl-C on every system.
POLL_S = 0.1
_MOST_REPEATS = 5


class Schedule:
    """Takes groups of orders to their best takes. Any thread may call it.

    `on_settled` gets a group's index once all of its takes are in the cache.
    """

    def __init__(
        self,
        takes: Takes,
        groups: Sequence[Iterable[Order]],
        progress: Progress,
        on_settled: Callable[[int], None],
    ) -> None:
        self._takes, self._progress, self._on_settled = takes, progress, on_settled
        self._changed = threading.Condition()
        self._waiting: dict[Need, list[Order]] = {}
        self._queues: dict[bool, deque[Request]] = {False: deque(), True: deque()}
        self._asked: Counter[Need] = Counter()
        self._groups_of: dict[Order, list[int]] = defaultdict(list)
        self._unsettled = [set(group) for group in groups]
        self._silent: list[Silent] = []
        self.stopped = False
        self.failures: dict[Order, str] = {}
        self.made = 0
        for index, group in enumerate(groups):
            for order in dict.fromkeys(group):
                self._groups_of[order].append(index)
        for order in self._groups_of:
            self._advance(order, retry=False)
        self.worked_on = {index for index, left in enumerate(self._unsettled) if left}
        orders = [order for waiting in self._waiting.values() for order in waiting]
        progress.expect("pieces", [order.size for order in orders])

    @property
    def done(self) -> bool:
        with self._changed:
            return self.stopped or not self._waiting

    def to_render(self) -> list[Request]:
        with self._changed:
            return list(self._queues[False])

    def next_batch(self, size: int, workers: int) -> Batch | None:
        """Wait for work, which a take still in flight may yet give. None when all is done."""
        with self._changed:
            while not self.done and not any(self._queues.values()):
                self._changed.wait(POLL_S)
            if self.done:
                return None
            # Near the end, leave the other workers their share.
            to_render, to_hear = (
                [queue.popleft() for _ in range(min(size, -(-len(queue) // workers)))]
                for queue in self._queues.values()
            )
        flacs = {request: self._takes.flac(request) for request in to_hear}
        for request in [request for request, flac in flacs.items() if not flac]:
            del flacs[request]
            self._judge_again(Need(request, listen=True))
        return Batch(to_render, flacs)

    def give_back(self, needs: Iterable[Need]) -> None:
        with self._changed:
            for need in needs:
                self._queues[need.listen].appendleft(need.request)
            self._changed.notify_all()

    def finish(self, result: Result) -> None:
        if isinstance(result, Made):
            self._takes.keep_sound(*result)
            self.made += 1
        elif isinstance(result, Heard):
            self._takes.keep_hearing(*result)
        else:
            with self._changed:
                for order in self._waiting.pop(need_of(result)):
                    self._fail(order, result.reason)
            return
        self._judge_again(need_of(result))

    def stop(self) -> None:
        self.stopped = True

    def forget_failures(self) -> None:
        for silent in self._silent:
            self._takes.forget(silent)

    def wait(self) -> None:
        with self._changed:
            while not self.done:
                self._changed.wait(POLL_S)

    def _judge_again(self, need: Need) -> None:
        with self._changed:
            for order in self._waiting.pop(need):
                self._advance(order, retry=True)
            self._changed.notify_all()

    def _advance(self, order: Order, *, retry: bool) -> None:
        verdict = self._takes.judge(order)
        if isinstance(verdict, Take):
            self._progress.advance("pieces", order.size)
            for index in self._groups_of[order]:
                self._unsettled[index].remove(order)
                if not self._unsettled[index]:
                    self._on_settled(index)
        elif isinstance(verdict, Silent):
            self._silent.append(verdict)
            seeds = ", ".join(str(request.seed) for request in verdict.tries)
            self._fail(
                order,
                f"came out silent or broken on every try (seeds {seeds}). Set another `seed`, "
                "or join a very short piece to its neighbour.",
            )
        else:
            self._wait(order, verdict, retry)

    def _wait(self, order: Order, need: Need, retry: bool) -> None:
        if need not in self._waiting:
            self._asked[need] += 1
            if self._asked[need] > _MOST_REPEATS:
                raise VachakaError(
                    f"Takes keep vanishing from {self._takes.store.folder}. "
                    "Check the disk, and that nothing else is clearing the folder."
                )
            # A retry goes first, so that its block is finished and stored soon.
            queue = self._queues[need.listen]
            (queue.appendleft if retry and not need.listen else queue.append)(need.request)
        self._waiting.setdefault(need, []).append(order)

    def _fail(self, order: Order, reason: str) -> None:
        self.failures[order] = reason
        self._progress.advance("pieces", order.size)


def need_of(result: Result) -> Need:
    return Need(result.request, listen=isinstance(result, Heard))
