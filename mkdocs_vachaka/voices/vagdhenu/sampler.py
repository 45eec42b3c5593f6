"""From noise to mel by Euler steps, with classifier-free guidance. All in float32."""

from collections.abc import Sequence

import torch
from torch import Tensor

from mkdocs_vachaka.voices.vagdhenu.dit import DiT
from mkdocs_vachaka.voices.vagdhenu.mel import BANDS
from mkdocs_vachaka.voices.vagdhenu.packing import Prompt

GUIDANCE = 3.0


def time_grid(steps: int) -> Tensor:
    """`steps + 1` times from 0 to 1, closest together at the noisy end."""
    even = torch.linspace(0, 1, steps + 1)
    # This is 1 - cos(π/2 · even), rounded as the author's is: the DiT multiplies it by 1000.
    return even - (torch.cos(torch.pi / 2 * even) - 1 + even)


def sample(dit: DiT, prompts: Sequence[Prompt], grid: Tensor) -> list[Tensor]:
    """Each prompt's mel, [frames, BANDS], from a DiT that was made for this grid."""
    batch = dit.prepare(prompts)
    x = torch.cat([draw_noise(prompt) for prompt in prompts]).to(dit.device)
    for step, interval in enumerate(grid.diff().tolist()):
        conditioned, unconditioned = dit(batch, x, step)
        x = x + interval * (conditioned + GUIDANCE * (conditioned - unconditioned))
    mels = list(x.cpu().split([prompt.frames for prompt in prompts]))
    for mel, prompt in zip(mels, prompts, strict=True):
        mel[: len(prompt.mel)] = prompt.mel
    return mels


def draw_noise(prompt: Prompt) -> Tensor:
    # Drawn on the CPU, so that a seed means the same take on every device and in every batch.
    generator = torch.Generator().manual_seed(prompt.seed % 2**64)
    return torch.randn(prompt.frames, BANDS, generator=generator)
