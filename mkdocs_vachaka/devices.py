"""Where the models run."""

import re

import torch

from mkdocs_vachaka.errors import VachakaError


def resolve_device(name: str) -> torch.device:
    """The device for the `device` option. `auto` is cuda, then mps, then cpu."""
    if name == "auto":
        if torch.cuda.is_available():
            return resolve_device("cuda")
        return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
    if name == "mps" and not torch.backends.mps.is_available():
        raise VachakaError(
            "device is 'mps', but PyTorch finds no Apple GPU here. Set device to auto or cpu."
        )
    if name in ("cpu", "mps"):
        return torch.device(name)
    cuda = re.fullmatch(r"cuda(?::([0-9]+))?", name)
    if not cuda:
        raise VachakaError(f"Unknown device {name!r}. Use auto, cpu, mps, cuda or cuda:N.")
    if not torch.cuda.is_available():
        raise VachakaError(
            f"device is {name!r}, but PyTorch {torch.__version__} finds no CUDA GPU here. "
            "Install a CUDA build of PyTorch and NVIDIA's driver, or set device to auto or cpu."
        )
    # The current device belongs to a thread, so the index is fixed here.
    index = int(cuda[1]) if cuda[1] else torch.cuda.current_device()
    if index >= (count := torch.cuda.device_count()):
        raise VachakaError(
            f"device is {name!r}, but the last GPU here is cuda:{count - 1}. "
            "Name one that exists, or set device to auto."
        )
    return torch.device("cuda", index)


def is_out_of_memory(error: BaseException) -> bool:
    """Only the CUDA allocator raises the typed error; MPS, cuBLAS and cuDNN say it in words."""
    return isinstance(error, torch.OutOfMemoryError) or (
        isinstance(error, RuntimeError)
        and re.search(r"out of memory|_ALLOC(ATION)?_FAILED", str(error)) is not None
    )
