"""PyPI's f5-tts and bigvgan, run on the same checkpoints and prompts as our own code."""

import json
import sys
import warnings
from contextlib import contextmanager, redirect_stdout
from types import SimpleNamespace
from unittest.mock import MagicMock

import torch

from benchmarks.peers import install_apart
from mkdocs_vachaka.voices.vagdhenu.sampler import GUIDANCE, draw_noise, time_grid
from tests.standins.voice import HERE, VOCODER_FILE, VOICE_FILE

PACKAGES = ["f5-tts==1.1.22", "bigvgan==2.4.1", "x-transformers==1.31.14", "einops==0.8.1"]
# They import these for training, plots and Chinese text. Inference calls none of them.
UNUSED = [
    "f5_tts.model.cfm",
    "f5_tts.model.trainer",
    "bigvgan.meldataset",
    "librosa.filters",
    "matplotlib",
    "matplotlib.pylab",
    "pypinyin",
    "rjieba",
    "scipy.io.wavfile",
    "torchaudio",
]


class HubMixin:
    def __init_subclass__(cls, **model_card):
        pass


def install(folder):
    """Put the peers in a folder of their own, unless they are there, and on the path."""
    if not (folder / "f5_tts").exists():
        install_apart(folder, PACKAGES, "Offline, name a copy of them with --peers.")
    sys.path.insert(0, str(folder))


class Peer:
    """One piece at a time. `paired` turns on the text cache and joins the guidance branches."""

    def __init__(self, model, size, device, dtype, steps, *, paired):
        self.device, self.dtype, self.steps, self.paired = device, dtype, steps, paired
        shapes = json.loads((HERE / f"tensors_{size}.json").read_text())
        with _without_unused_imports(), redirect_stdout(None), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            self.dit = _load_dit(model, shapes["voice"]).eval().to(device, dtype)
            self.bigvgan = _load_vocoder(model, shapes["vocoder"]).eval().to(device)

    @torch.inference_mode()
    def sample(self, prompt, steps=None):
        grid = time_grid(steps or self.steps).to(self.device, self.dtype)
        x = draw_noise(prompt)[None].to(self.device, self.dtype)
        condition = torch.zeros_like(x)
        condition[0, : len(prompt.mel)] = prompt.mel
        given = condition, torch.tensor([prompt.tokens], device=self.device)
        for time, interval in zip(grid, grid.diff(), strict=False):
            if self.paired:
                guided, free = self.dit(x, *given, time, cfg_infer=True, cache=True).chunk(2)
            else:
                guided = self.dit(x, *given, time)
                free = self.dit(x, *given, time, drop_audio_cond=True, drop_text=True)
            x = x + interval * (guided + GUIDANCE * (guided - free))
        self.dit.clear_cache()
        return torch.cat([prompt.mel, x[0, len(prompt.mel) :].float().cpu()])

    @torch.inference_mode()
    def vocode(self, mel):
        return self.bigvgan(mel.T[None].to(self.device))[0, 0].cpu()

    def render(self, prompts):
        for prompt in prompts:
            yield prompt, self.vocode(self.sample(prompt)[prompt.first_new_frame :]).numpy()


@contextmanager
def _without_unused_imports():
    hub = SimpleNamespace(PyTorchModelHubMixin=HubMixin, hf_hub_download=None)
    stubs = {name: MagicMock() for name in UNUSED} | {"huggingface_hub": hub}
    stubs = {name: stub for name, stub in stubs.items() if name not in sys.modules}
    sys.modules.update(stubs)
    try:
        yield
    finally:
        for name in stubs:
            del sys.modules[name]


def _load_dit(model, shapes):
    from f5_tts.model.backbones.dit import DiT

    [width] = shapes["transformer.input_embed.proj.bias"]
    rows, text_width = shapes["transformer.text_embed.text_embed.weight"]
    dit = DiT(
        dim=width,
        depth=sum(name.endswith("to_q.bias") for name in shapes),
        heads=width // 64,
        ff_mult=2,
        text_num_embeds=rows - 1,
        text_dim=text_width,
        conv_layers=sum(name.endswith("grn.gamma") for name in shapes),
        text_mask_padding=False,
        pe_attn_head=1,
    )
    tensors = torch.load(model / VOICE_FILE, weights_only=True, mmap=True)["ema_model_state_dict"]
    dit.load_state_dict({n.removeprefix("transformer."): tensors[f"ema_model.{n}"] for n in shapes})
    return dit


def _load_vocoder(model, shapes):
    from bigvgan.bigvgan import BigVGAN
    from bigvgan.env import AttrDict

    settings = AttrDict(
        num_mels=100,
        upsample_initial_channel=shapes["conv_pre.bias"][0],
        upsample_rates=[4, 4, 2, 2, 2, 2],
        upsample_kernel_sizes=[8, 8, 4, 4, 4, 4],
        resblock="1",
        resblock_kernel_sizes=[3, 7, 11],
        resblock_dilation_sizes=[[1, 3, 5]] * 3,
        activation="snakebeta",
        snake_logscale=True,
        use_bias_at_final=False,
        use_tanh_at_final=False,
    )
    vocoder = BigVGAN(settings)
    vocoder.load_state_dict(torch.load(model / VOCODER_FILE, weights_only=True)["model"])
    vocoder.remove_weight_norm()
    return vocoder
