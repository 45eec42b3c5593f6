"""What suits each device: precision, batch size, and the settings that keep float32 exact."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import torch

from mkdocs_vachaka.errors import VachakaError

# Larger batches are no faster, and keep finished takes from the cache for longer.
MAX_BATCH_FRAMES = 16_384
# Both guidance branches, each with some sixteen float32 rows alive at once.
_BYTES_PER_FRAME_AND_CHANNEL = 2 * 16 * 4
# The rest is left to the ear, to libraries' workspaces and to fragmentation.
_SHARE_OF_FREE_MEMORY = 0.5


def choose_dtype(precision: str, device: torch.device) -> torch.dtype:
    """Half precision only where matrix units make it much faster: NVIDIA's, from Volta on."""
    if precision not in ("auto", "float32"):
        raise VachakaError(f"Unknown precision {precision!r}. Use auto or float32.")
    if precision == "float32" or device.type != "cuda":
        return torch.float32
    # torch.cuda.is_bf16_supported also counts slow emulation, and asks only the current card.
    major, _ = torch.cuda.get_device_capability(device)
    return torch.bfloat16 if major >= 8 else torch.float16 if major == 7 else torch.float32


def batch_frames(device: torch.device, width: int) -> int:
    """How many frames a batch may hold. One piece already fills a CPU or an Apple GPU."""
    if device.type != "cuda":
        return 1
    free, _ = torch.cuda.mem_get_info(device)
    free += torch.cuda.memory_reserved(device) - torch.cuda.memory_allocated(device)
    fitting = _SHARE_OF_FREE_MEMORY * free / (_BYTES_PER_FRAME_AND_CHANNEL * width)
    return min(MAX_BATCH_FRAMES, int(fitting))


def vocoder_device(device: torch.device) -> torch.device:
    """Before macOS 15.1, MPS refuses a convolution of more than 65,536 samples."""
    if device.type == "mps" and not torch.backends.mps.is_macos_or_newer(15, 1):
        return torch.device("cpu")
    return device


@contextmanager
def true_float32() -> Iterator[None]:
    """By default cuDNN rounds a float32 convolution's operands to float16's ten bits."""
    try:
        allowed = torch.backends.cudnn.allow_tf32
    except RuntimeError:  # The calling program has made its own choice, through fp32_precision.
        allowed = False
    with ExitStack() as stack:
        if allowed:
            torch.backends.cudnn.allow_tf32 = False
            stack.callback(setattr, torch.backends.cudnn, "allow_tf32", True)
        yield
