"""Compiling the few memory-bound functions that lie between the matrix products."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mkdocs_vachaka.devices import is_out_of_memory

log = logging.getLogger("mkdocs.plugins.vachaka")


class Fusable:
    """A pure function of tensors that runs eagerly until `compile`, and again if that fails.

    `varying` lists, for each leading argument, the axes whose size changes between calls, so
    that one compilation serves every length.
    """

    def __init__(self, function: Callable[..., Any], varying: Sequence[Sequence[int]]) -> None:
        self._eager, self._varying = function, varying
        self._compiled: Callable[..., Any] | None = None

    @property
    def compiled(self) -> bool:
        return self._compiled is not None

    def compile(self) -> None:
        try:
            # There are too few kernels to repay a pool of compiler processes.
            options: dict[str, Any] = {"compile_threads": 1}
            self._compiled = torch.compile(self._eager, fullgraph=True, options=options)
        except Exception as error:
            self._give_up(error)

    def __call__(self, *tensors: Tensor) -> Any:
        if self._compiled is not None:
            try:
                for tensor, axes in zip(tensors, self._varying, strict=False):
                    for axis in axes:
                        torch._dynamo.maybe_mark_dynamic(tensor, axis)
                return self._compiled(*tensors)
            except Exception as error:  # No Triton, no C compiler, too old a card, and so on.
                if is_out_of_memory(error):
                    raise
                self._give_up(error)
        return self._eager(*tensors)

    def _give_up(self, error: Exception) -> None:
        self._compiled = None
        log.info(
            "Could not compile %s, so it runs uncompiled and slower (%s: %s)",
            self._eager.__name__,
            type(error).__name__,
            str(error).strip().partition("\n")[0],
        )
