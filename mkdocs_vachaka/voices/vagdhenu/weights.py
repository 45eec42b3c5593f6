"""A checkpoint's tensors, each handed out once and only in the shape that is expected."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from mkdocs_vachaka.errors import VachakaError


class Affine(NamedTuple):
    """A layer's weight and bias. Calling it applies them as a linear layer."""

    weight: Tensor
    bias: Tensor

    def __call__(self, x: Tensor) -> Tensor:
        return F.linear(x, self.weight, self.bias)

    def to(self, device: torch.device, dtype: torch.dtype = torch.float32) -> "Affine":
        return Affine(*(place(tensor, device).to(dtype) for tensor in self))


def place(tensor: Tensor, device: torch.device) -> Tensor:
    """Move a tensor to a device, and out of the checkpoint's mapped file if it lies there.

    One tensor left behind would keep the whole file in memory. Mapped storage cannot be resized.
    """
    return tensor.to(device, copy=not tensor.untyped_storage().resizable())


class Weights:
    def __init__(self, path: Path, role: str, tensors: Any) -> None:
        self._path, self._role = path, role
        if not isinstance(tensors, dict) or not tensors:
            raise self.fault("it does not hold the tensors")
        self._tensors = {str(name): tensor for name, tensor in tensors.items()}

    @classmethod
    def of_voice(cls, path: Path) -> "Weights":
        weights = cls(path, "voice", _open(path).get("ema_model_state_dict"))
        named = {name.removeprefix("ema_model."): t for name, t in weights._tensors.items()}
        weights._tensors = {
            name.removeprefix("transformer."): tensor
            for name, tensor in named.items()
            if name not in ("initted", "step", "transformer.rotary_embed.inv_freq")
            and not name.startswith("mel_spec.")
        }
        return weights

    @classmethod
    def of_vocoder(cls, path: Path) -> "Weights":
        checkpoint = _open(path)
        return cls(path, "vocoder", checkpoint.get("model", checkpoint))

    def size(self, name: str, axis: int = 0) -> int:
        tensor = self._find(name)
        if axis >= tensor.ndim:
            raise self.fault(f"{name} has the shape {list(tensor.shape)}")
        return tensor.shape[axis]

    def count(self, prefix: str) -> int:
        """How many numbered layers lie under `prefix`."""
        below = (name.removeprefix(prefix) for name in self._tensors if name.startswith(prefix))
        return len({name.partition(".")[0] for name in below})

    def take(self, name: str, *shape: int) -> Tensor:
        tensor = self._find(name).detach().float()
        if tensor.shape != shape:
            raise self.fault(f"{name} has the shape {list(tensor.shape)}, not {list(shape)}")
        # One NaN or infinity spoils the sum, which is far quicker than testing each number.
        if not tensor.sum().isfinite():
            raise self.fault(f"{name} holds numbers that are not finite")
        del self._tensors[name]
        return tensor

    def affine(self, name: str, *shape: int) -> Affine:
        return Affine(self.take(f"{name}.weight", *shape), self.take(f"{name}.bias", shape[0]))

    def finish(self) -> None:
        """A tensor left over means another architecture, which would speak nonsense."""
        if self._tensors:
            raise self.fault(f"it has {len(self._tensors)} unknown, such as {min(self._tensors)}")

    def fault(self, reason: str) -> VachakaError:
        return VachakaError(
            f"{self._path} has the wrong tensors for a Vāgdhenu {self._role}: {reason}. "
            "Check the model and checkpoint options, or download the file again."
        )

    def _find(self, name: str) -> Tensor:
        tensor = self._tensors.get(name)
        if not isinstance(tensor, Tensor) or not tensor.is_floating_point():
            raise self.fault(f"{name} is missing")
        return tensor


def _open(path: Path) -> dict[str, Any]:
    if not path.is_file():
        raise VachakaError(f"There is no checkpoint at {path}. Check the model option.")
    try:
        checkpoint = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    except Exception as error:  # A damaged archive can fail in any way.
        # PyTorch's own message advises unpickling, so it is not passed on.
        raise VachakaError(
            f"Cannot read {path} as a checkpoint of plain tensors ({type(error).__name__}). "
            "It may be cut short, or a Git LFS pointer: delete it and download it again."
        ) from error
    return checkpoint if isinstance(checkpoint, dict) else {}
