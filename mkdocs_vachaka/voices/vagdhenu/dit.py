"""The flow-matching transformer, for a fixed list of times.

Only the blocks' matrix products, attention and the position convolutions run in `dtype`. The
residual stream, the norms and everything before and after the blocks are float32.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from mkdocs_vachaka.voices.vagdhenu.embedding import (
    EPSILON,
    TextEmbedding,
    embed_times,
    position_angles,
)
from mkdocs_vachaka.voices.vagdhenu.fusion import Fusable
from mkdocs_vachaka.voices.vagdhenu.mel import BANDS
from mkdocs_vachaka.voices.vagdhenu.packing import Packing, Prompt
from mkdocs_vachaka.voices.vagdhenu.weights import Affine, Weights

HEAD = 64
_CONV_KERNEL, _CONV_GROUPS = 31, 16


@dataclass(frozen=True)
class Batch:
    """All that stays the same from step to step, with a row for each of the packing's."""

    packing: Packing
    context: Tensor
    cos: Tensor
    sin: Tensor


class DiT:
    def __init__(
        self, weights: Weights, times: Tensor, device: torch.device, dtype: torch.dtype
    ) -> None:
        self.device, self.dtype = device, dtype
        self.width = width = weights.size("input_embed.proj.weight")
        depth = weights.count("transformer_blocks.")
        if width % HEAD or not depth:
            raise weights.fault(f"it has {depth} blocks of width {width}")
        self.text = TextEmbedding(weights, device)

        weight, bias = weights.affine("input_embed.proj", width, 2 * BANDS + self.text.width)
        self._noisy_weight = weight[:, :BANDS].contiguous().to(device)
        self._context = Affine(weight[:, BANDS:].contiguous(), bias).to(device)
        self._convs = [
            weights.affine(
                f"input_embed.conv_pos_embed.conv1d.{i}", width, width // _CONV_GROUPS, _CONV_KERNEL
            ).to(device, dtype)
            for i in (0, 2)
        ]
        self._angles = position_angles(HEAD).to(device)

        # The modulations depend on time alone, so their weights, 40% of all, are used once here.
        time = embed_times(weights, times, width)
        self._blocks = [
            _Block(weights, f"transformer_blocks.{i}", time, device, dtype) for i in range(depth)
        ]
        scale, shift = weights.affine("norm_out.linear", 2 * width, width)(time).chunk(2, dim=1)
        self._out_norms = _by_step(device, 1 + scale, shift)
        self._out = weights.affine("proj_out", BANDS, width).to(device)
        weights.finish()
        self.add_and_norm = Fusable(add_and_norm, varying=[[0], [0]])

    def prepare(self, prompts: Sequence[Prompt]) -> Batch:
        packing = Packing(prompts, _CONV_KERNEL // 2, self.device)
        contexts = []
        for run in packing.runs:
            texts = [*(list(prompt.tokens) for prompt in run), []]
            mels = torch.zeros(len(texts), run[0].frames, BANDS)
            for mel, prompt in zip(mels, run, strict=False):
                mel[: len(prompt.mel)] = prompt.mel
            given = torch.cat([mels.to(self.device), self.text(texts, run[0].frames)], dim=-1)
            *conditioned, unconditioned = self._context(given)
            contexts += conditioned + [unconditioned] * len(run)
        angles = self._angles[packing.positions][:, None, :, None]
        cos, sin = angles.cos(), angles.sin()
        return Batch(packing, torch.cat(contexts), cos, torch.cat([-sin, sin], dim=-1))

    def __call__(self, batch: Batch, noisy: Tensor, step: int) -> tuple[Tensor, Tensor]:
        """The conditioned and the unconditioned velocity of `noisy`, [frames, BANDS]."""
        packing = batch.packing
        x = batch.context + F.linear(noisy, self._noisy_weight).index_select(0, packing.frames)
        change, gate = self._convolve(x, packing), x.new_ones(self.width)
        # Each branch's result is added as the next is normed, which saves a pass over memory.
        for block in self._blocks:
            scale, shift, next_gate = block.attention_modulations[step]
            x, normed = self.add_and_norm(x, change, gate, scale, shift)
            change, gate = block.attend(normed, batch), next_gate
            scale, shift, next_gate = block.feed_forward_modulations[step]
            x, normed = self.add_and_norm(x, change, gate, scale, shift)
            change, gate = block.feed_forward(normed), next_gate
        _, normed = add_and_norm(x, change.float(), gate, *self._out_norms[step])
        velocity = self._out(normed)
        return velocity[packing.conditioned], velocity[packing.unconditioned]

    def cost(self, frames: int) -> int:
        """Multiplications in one step of one piece, near enough to compare lengths."""
        return 2 * frames * len(self._blocks) * self.width * (8 * self.width + 2 * frames)

    def _convolve(self, x: Tensor, packing: Packing) -> Tensor:
        x = x.to(self.dtype)
        spaced = x.new_zeros(packing.spaced_rows, self.width)
        for weight, bias in self._convs:
            spaced[packing.spaced] = x
            convolved = _convolve_rows(spaced, weight, bias, _CONV_GROUPS)
            x = F.mish(convolved.index_select(0, packing.spaced))
        return x


def add_and_norm(
    x: Tensor, change: Tensor, gate: Tensor, scale: Tensor, shift: Tensor
) -> tuple[Tensor, Tensor]:
    """The new residual stream, and its modulated norm in the precision of `change`."""
    x = torch.addcmul(x, change, gate)
    return x, F.layer_norm(x, x.shape[-1:], scale, shift, EPSILON).to(change.dtype)


class _Block:
    def __init__(
        self, weights: Weights, name: str, time: Tensor, device: torch.device, dtype: torch.dtype
    ) -> None:
        width, inner = time.shape[1], weights.size(f"{name}.ff.ff.0.0.weight")
        modulations = weights.affine(f"{name}.attn_norm.linear", 6 * width, width)(time)
        self.attention_modulations, self.feed_forward_modulations = (
            _by_step(device, 1 + scale, shift, gate)
            for shift, scale, gate in (half.chunk(3, dim=1) for half in modulations.chunk(2, dim=1))
        )
        qkv = [weights.affine(f"{name}.attn.to_{part}", width, width) for part in "qkv"]
        self._qkv = Affine(*map(torch.cat, zip(*qkv, strict=True))).to(device, dtype)
        self._out = weights.affine(f"{name}.attn.to_out.0", width, width).to(device, dtype)
        self._expand = weights.affine(f"{name}.ff.ff.0.0", inner, width).to(device, dtype)
        self._contract = weights.affine(f"{name}.ff.ff.2", width, inner).to(device, dtype)

    def attend(self, x: Tensor, batch: Batch) -> Tensor:
        rows, width = x.shape
        qkv = _project(x, self._qkv)
        # The model was trained with only its first head's queries and keys turned.
        pairs = qkv.view(rows, 3, -1, 2)[:, :2, : HEAD // 2]
        pairs.copy_(torch.addcmul(pairs * batch.cos, pairs.flip(-1), batch.sin))
        heard = []
        for run, part in zip(batch.packing.runs, qkv.split(batch.packing.run_rows), strict=True):
            q, k, v = part.view(-1, run[0].frames, 3, width // HEAD, HEAD).permute(2, 0, 3, 1, 4)
            heard.append(F.scaled_dot_product_attention(q, k, v).transpose(1, 2).reshape(-1, width))
        return _project(torch.cat(heard) if len(heard) > 1 else heard[0], self._out)

    def feed_forward(self, x: Tensor) -> Tensor:
        if x.is_cuda:
            # cuBLASLt applies GELU as it writes the product. Only CUDA's is the tanh kind.
            weight, bias = self._expand
            return self._contract(torch._addmm_activation(bias, x, weight.T, use_gelu=True))
        return _project(F.gelu(_project(x, self._expand), approximate="tanh"), self._contract)


def _project(x: Tensor, layer: Affine) -> Tensor:
    """A linear layer on [rows, width]."""
    if not (x.is_cpu and x.dtype == torch.float32 and torch.backends.mkl.is_available()):
        return layer(x)
    # As a 1×1 convolution it goes to oneDNN, which uses AVX-512 on AMD's CPUs where MKL does not.
    return _convolve_rows(x, layer.weight[..., None], layer.bias).contiguous()


def _convolve_rows(x: Tensor, weight: Tensor, bias: Tensor, groups: int = 1) -> Tensor:
    """A convolution down [rows, width] that keeps their number."""
    # Seen as an image one pixel high, the rows are already channels-last, which cuDNN and oneDNN
    # take without a transposition. MPS is given the plain layout.
    image = x[None, None].permute(0, 3, 1, 2)
    if x.is_mps:
        image = image.contiguous()
    padding = (0, weight.shape[-1] // 2)
    return F.conv2d(image, weight[:, :, None], bias, padding=padding, groups=groups)[0, :, 0].T


def _by_step(device: torch.device, *tables: Tensor) -> list[tuple[Tensor, ...]]:
    """Tables of [steps, width] as a tuple of rows for each step."""
    return [step.unbind() for step in torch.stack(tables, dim=1).to(device)]
