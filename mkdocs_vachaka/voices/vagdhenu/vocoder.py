"""BigVGAN, from mel to sound. Always float32: half precision is audibly wrong here."""

import torch
from torch import Tensor
from torch.nn import functional as F

from mkdocs_vachaka.voices.vagdhenu.fusion import Fusable
from mkdocs_vachaka.voices.vagdhenu.mel import BANDS
from mkdocs_vachaka.voices.vagdhenu.weights import Affine, Weights

_STRIDES = (4, 4, 2, 2, 2, 2)
_KERNELS = (3, 7, 11)
_DILATIONS = (1, 3, 5)
_PHASE_TAPS = 6

Snake = tuple[Tensor, ...]


class Vocoder:
    def __init__(self, weights: Weights, device: torch.device) -> None:
        self.device = device
        self.activate = Fusable(activate, varying=[[0, 1, 2], [0], [0]])
        width = weights.size("conv_pre.weight_v")
        self._pre = _conv(weights, "conv_pre", width, BANDS, 7).to(device)
        self._stages = []
        for stage, stride in enumerate(_STRIDES):
            upsampler = _Upsampler(weights, f"ups.{stage}.0", width, stride, device)
            width //= 2
            blocks = [
                _ResidualBlock(weights, f"resblocks.{3 * stage + k}", width, kernel, device)
                for k, kernel in enumerate(_KERNELS)
            ]
            self._stages.append((upsampler, blocks))
        self._post_snake = _snake(weights, "activation_post", width, device)
        self._post = _folded(weights, "conv_post", 1, width, 7).to(device)
        weights.finish()

    def __call__(self, mels: Tensor) -> Tensor:
        """[pieces, frames, BANDS] to [pieces, frames * HOP], on the CPU."""
        x = F.conv1d(mels.mT.contiguous().to(self.device), *self._pre, padding=3)
        for upsampler, blocks in self._stages:
            x = upsampler(x)
            first, second, third = (block(x, self.activate) for block in blocks)
            x = (first + second + third) / 3
        x = F.conv1d(self.activate(x, *self._post_snake), self._post, padding=3)
        return x[:, 0].clamp(-1, 1).cpu()


def activate(x: Tensor, frequency: Tensor, gain: Tensor, up: Tensor, down: Tensor) -> Tensor:
    """The snake activation at twice the rate, with odd and even samples kept apart.

    Index i of either phase holds the doubled signal's samples 2i - 5 and 2i - 4.
    """
    padded = _extend(x, x[..., :1], 5, x[..., -1:], 5)
    odd, even = (_fir(padded, taps) for taps in up)
    odd, even = (torch.addcmul(y, (y * frequency).sin().square(), gain) for y in (odd, even))
    # Beyond its ends, the doubled signal repeats its first and its last sample.
    first, last = even[..., 2:3], odd[..., -3:-2]
    odd = _extend(odd[..., 3:-2], first, 3, last, 2)
    even = _extend(even[..., 2:-3], first, 2, last, 3)
    return _fir(odd, down[0]) + _fir(even, down[1])


def _extend(x: Tensor, first: Tensor, before: int, last: Tensor, after: int) -> Tensor:
    # F.pad is avoided, as on MPS it has silently corrupted tensors of over 65,535 samples.
    return torch.cat([first.expand(-1, -1, before), x, last.expand(-1, -1, after)], dim=-1)


def _fir(x: Tensor, taps: Tensor) -> Tensor:
    channels, length = x.shape[1], x.shape[2] - _PHASE_TAPS + 1
    if not torch.compiler.is_compiling():
        return F.conv1d(x, taps.repeat(channels, 1, 1), groups=channels)
    # The compiler fuses a sum of shifts with its neighbours, but never a convolution.
    total = taps[0] * x[..., :length]
    for shift in range(1, _PHASE_TAPS):
        total = total + taps[shift] * x[..., shift : shift + length]
    return total


class _Upsampler:
    """A transposed convolution, as a plain one that makes each phase a channel."""

    def __init__(
        self, weights: Weights, name: str, width: int, stride: int, device: torch.device
    ) -> None:
        self._stride = stride
        weight = _folded(weights, name, width, width // 2, 2 * stride)
        phases = weight.unflatten(2, (2, stride)).flip(2).permute(1, 3, 0, 2).flatten(0, 1)
        bias = weights.take(f"{name}.bias", width // 2).repeat_interleave(stride)
        self._conv = Affine(phases.contiguous(), bias).to(device)

    def __call__(self, x: Tensor) -> Tensor:
        phases = F.conv1d(x, *self._conv, padding=1).unflatten(1, (-1, self._stride))
        edge = self._stride // 2
        return phases.mT.flatten(2)[..., edge:-edge].contiguous()


class _ResidualBlock:
    def __init__(
        self, weights: Weights, name: str, width: int, kernel: int, device: torch.device
    ) -> None:
        self._reach = kernel // 2
        self._layers = [
            [
                (
                    _snake(weights, f"{name}.activations.{2 * j + i}", width, device),
                    _conv(weights, f"{name}.convs{i + 1}.{j}", width, width, kernel).to(device),
                    dilation,
                )
                for i, dilation in enumerate((spread, 1))
            ]
            for j, spread in enumerate(_DILATIONS)
        ]

    def __call__(self, x: Tensor, activate: Fusable) -> Tensor:
        for layer in self._layers:
            y = x
            for snake, conv, dilation in layer:
                y = activate(y, *snake)
                y = F.conv1d(y, *conv, padding=self._reach * dilation, dilation=dilation)
            x = x + y
        return x


def _folded(weights: Weights, name: str, *shape: int) -> Tensor:
    direction = weights.take(f"{name}.weight_v", *shape)
    norm = torch.linalg.vector_norm(direction, dim=(1, 2), keepdim=True)
    return direction * (weights.take(f"{name}.weight_g", shape[0], 1, 1) / norm)


def _conv(weights: Weights, name: str, *shape: int) -> Affine:
    return Affine(_folded(weights, name, *shape), weights.take(f"{name}.bias", shape[0]))


def _snake(weights: Weights, name: str, width: int, device: torch.device) -> Snake:
    """The arguments of `activate` after the first."""
    frequency = weights.take(f"{name}.act.alpha", width).exp()[:, None]
    gain = 1 / (weights.take(f"{name}.act.beta", width).exp()[:, None] + 1e-9)
    up, down = (
        weights.take(f"{name}.{part}.filter", 1, 1, 2 * _PHASE_TAPS).reshape(_PHASE_TAPS, 2).T
        for part in ("upsample", "downsample.lowpass")
    )
    parts = (frequency, gain, 2 * up.flip(1), down)
    return tuple(part.clone(memory_format=torch.contiguous_format).to(device) for part in parts)
