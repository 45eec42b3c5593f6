"""What the tests of the voice share. Needs only numpy and torch."""

import json
from contextlib import contextmanager

import numpy as np
import torch

from mkdocs_vachaka.voices.vagdhenu.dit import DiT
from mkdocs_vachaka.voices.vagdhenu.engine import Engine
from mkdocs_vachaka.voices.vagdhenu.packing import Prompt
from mkdocs_vachaka.voices.vagdhenu.weights import Weights
from tests.standins.voice import VOCABULARY_SIZE, VOCODER_FILE, VOICE_FILE

CPU = torch.device("cpu")


def load_dit(folder, times, device=CPU, dtype=torch.float32):
    return DiT(Weights.of_voice(folder / VOICE_FILE), times, device, dtype)


def load_engine(folder, device=CPU, dtype=torch.float32, steps=2, batch_frames=None):
    engine = Engine(folder / VOICE_FILE, folder / VOCODER_FILE, device, dtype, steps)
    engine.batch_frames = batch_frames or engine.batch_frames
    return engine


def random_prompts(*lengths):
    prompts = []
    for seed, frames in enumerate(lengths):
        generator = torch.Generator().manual_seed(seed)
        tokens = torch.randint(VOCABULARY_SIZE, (frames // 4,), generator=generator).tolist()
        mel = torch.randn(frames // 3, 100, generator=generator)
        prompts.append(Prompt(tokens, mel, frames, seed))
    return prompts


def waves_of(engine, prompts):
    """The waves in the order of the prompts, each of which must come exactly once."""
    rendered = list(engine.render(prompts))
    assert len(rendered) == len(prompts)
    return [dict(rendered)[prompt] for prompt in prompts]


def rewrite_voice(source, target, change):
    """Copy a model to `target`, with `change` applied to the voice's tensors."""
    checkpoint = torch.load(source / VOICE_FILE, weights_only=True)
    change(checkpoint["ema_model_state_dict"])
    torch.save(checkpoint, target / VOICE_FILE)
    (target / VOCODER_FILE).write_bytes((source / VOCODER_FILE).read_bytes())
    return target


@contextmanager
def edit_bank(folder):
    entries = json.loads((folder / "bank.json").read_bytes())
    yield entries
    (folder / "bank.json").write_text(json.dumps(entries, indent=1, sort_keys=True))


def overflow_float16(tensors):
    """Take one block's values past 65,504, and scale them back after attention."""
    attention = "ema_model.transformer.transformer_blocks.0.attn"
    tensors[f"{attention}.to_v.weight"] *= 1e5
    tensors[f"{attention}.to_out.0.weight"] /= 1e5


def assert_close(actual, expected, within=1e-4):
    actual = actual.cpu().numpy() if isinstance(actual, torch.Tensor) else actual
    np.testing.assert_allclose(actual, expected, rtol=0, atol=within, equal_nan=False)


def assert_all_close(actual, expected, within=1e-4):
    for one, other in zip(actual, expected, strict=True):
        assert_close(one, other, within)


def relative_error(actual, expected):
    actual, expected = np.concatenate(actual), np.concatenate(expected)
    return np.linalg.norm(actual - expected) / np.linalg.norm(expected)
