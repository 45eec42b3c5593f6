"""Pieces of unequal length laid end to end, so that a batch has no padding."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import torch
from torch import Tensor

MAX_FRAMES = 4096


@dataclass(frozen=True, eq=False)
class Prompt:
    """What the DiT is given for one piece. `frames` counts the reference's `mel` too."""

    tokens: Sequence[int]
    mel: Tensor
    frames: int
    seed: int

    @property
    def first_new_frame(self) -> int:
        """The reference's last frame is centred on its end, and so opens the take."""
        return len(self.mel) - 1

    @property
    def new_frames(self) -> int:
        return self.frames - self.first_new_frame


class Packing:
    """Where each frame of a batch lies.

    The sampler's state has one row a frame. The DiT has two, one for each guidance branch: a
    run of pieces of one length is all their conditioned rows, then all their unconditioned rows.
    A run is thus a plain batch to attention, with no mask. Length follows from reference and
    syllables, so a sorted batch has few runs.
    """

    def __init__(self, prompts: Sequence[Prompt], gap: int, device: torch.device) -> None:
        self.runs = [list(run) for _, run in groupby(prompts, lambda prompt: prompt.frames)]
        self.run_rows = [2 * len(run) * run[0].frames for run in self.runs]
        lengths = [prompt.frames for run in self.runs for prompt in run * 2]
        halves = [rows // 2 for rows in self.run_rows]
        rows = torch.arange(sum(lengths))
        branches = rows.split([half for half in halves for _ in range(2)])
        frames = torch.arange(sum(halves)).split(halves)
        sequences = torch.cat([torch.full((length,), i) for i, length in enumerate(lengths)])

        # For each frame of the state, its row in either branch.
        self.conditioned = torch.cat(branches[::2]).to(device)
        self.unconditioned = torch.cat(branches[1::2]).to(device)
        # For each row: its frame of the state, its position in its piece, and its place when
        # `gap` empty rows part the pieces, as a convolution needs.
        self.frames = torch.cat([run.repeat(2) for run in frames]).to(device)
        self.positions = torch.cat([torch.arange(length) for length in lengths]).to(device)
        self.spaced = (rows + gap * sequences).to(device)
        self.spaced_rows = len(rows) + gap * (len(lengths) - 1)
