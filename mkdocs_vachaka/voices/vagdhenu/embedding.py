"""The DiT's view of time and text. Both are float32, and neither depends on the noisy mel."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from mkdocs_vachaka.voices.vagdhenu.packing import MAX_FRAMES
from mkdocs_vachaka.voices.vagdhenu.weights import Weights, place

EPSILON = 1e-6
FILLER = 0


def position_angles(width: int) -> Tensor:
    """[MAX_FRAMES, width / 2], made on the CPU so that every device turns by the same angles."""
    rates = 1.0 / 10000 ** (torch.arange(0, width, 2) / width)
    return torch.outer(torch.arange(MAX_FRAMES), rates)


def embed_times(weights: Weights, times: Tensor, width: int) -> Tensor:
    """[steps] to [steps, width], after the SiLU with which every modulation begins."""
    angles = 1000 * times[:, None] * torch.exp(torch.arange(128) * -(math.log(10000) / 127))
    first = weights.affine("time_embed.time_mlp.0", width, 256)
    second = weights.affine("time_embed.time_mlp.2", width, width)
    return F.silu(second(F.silu(first(torch.cat([angles.sin(), angles.cos()], dim=1)))))


class TextEmbedding:
    def __init__(self, weights: Weights, device: torch.device) -> None:
        table, blocks = "text_embed.text_embed.weight", "text_embed.text_blocks."
        rows, self.width = weights.size(table), weights.size(table, 1)
        self.vocabulary_size = rows - 1
        self._table = place(weights.take(table, rows, self.width), device)
        angles = position_angles(self.width)
        self._positions = torch.cat([angles.cos(), angles.sin()], dim=1).to(device)
        self._blocks = [
            _TextBlock(weights, f"{blocks}{i}", self.width, device)
            for i in range(weights.count(blocks))
        ]

    def __call__(self, texts: list[list[int]], frames: int) -> Tensor:
        """[texts, frames, width]. An empty text is the unconditioned branch's."""
        rows = torch.full((len(texts), frames), FILLER)
        for row, tokens in zip(rows, texts, strict=True):
            row[: len(tokens)] = torch.tensor(tokens, dtype=torch.long) + 1
        x = F.embedding(rows.to(self._table.device), self._table) + self._positions[:frames]
        for block in self._blocks:
            x = x + block(x)
        return x


class _TextBlock:
    def __init__(self, weights: Weights, name: str, width: int, device: torch.device) -> None:
        inner = weights.size(f"{name}.pwconv1.weight")
        self._conv = weights.affine(f"{name}.dwconv", width, 1, 7).to(device)
        self._norm = weights.affine(f"{name}.norm", width).to(device)
        self._expand = weights.affine(f"{name}.pwconv1", inner, width).to(device)
        self._gamma = place(weights.take(f"{name}.grn.gamma", 1, 1, inner), device)
        self._beta = place(weights.take(f"{name}.grn.beta", 1, 1, inner), device)
        self._contract = weights.affine(f"{name}.pwconv2", width, inner).to(device)

    def __call__(self, x: Tensor) -> Tensor:
        width = x.shape[-1]
        x = F.conv1d(x.mT.contiguous(), *self._conv, padding=3, groups=width).mT
        x = F.gelu(self._expand(F.layer_norm(x, (width,), *self._norm, eps=EPSILON)))
        energy = torch.linalg.vector_norm(x, dim=1, keepdim=True)
        response = energy / (energy.mean(dim=-1, keepdim=True) + EPSILON)
        return self._contract(self._gamma * (x * response) + self._beta + x)
