"""Each network against what the author's code computes from the same stand-in."""

import numpy as np
import pytest
import torch

from mkdocs_vachaka.voices.vagdhenu.hardware import true_float32
from mkdocs_vachaka.voices.vagdhenu.mel import log_mel
from mkdocs_vachaka.voices.vagdhenu.packing import Prompt
from mkdocs_vachaka.voices.vagdhenu.sampler import sample, time_grid
from mkdocs_vachaka.voices.vagdhenu.vocoder import Vocoder
from mkdocs_vachaka.voices.vagdhenu.weights import Weights
from tests.shared import shared
from tests.standins.voice import HERE, VOCODER_FILE
from tests.voices.vagdhenu.parts import assert_close, load_dit


@pytest.fixture(autouse=True)
def exact():
    with true_float32():
        yield


@pytest.fixture(params=["tiny", "full"])
def size(request):
    return request.param


@pytest.fixture
def oracle(size):
    path = HERE / "parts_tiny.npz" if size == "tiny" else shared("oracle/parts_full.npz")
    with np.load(path) as arrays:
        return {name: torch.from_numpy(array) for name, array in arrays.items()}


@pytest.fixture
def model(request, size, oracle):
    return request.getfixturevalue(size)


@pytest.fixture
def prompt(oracle):
    return Prompt(oracle["tokens"].tolist(), oracle["prompt_mel"], frames=96, seed=60)


def test_text_embedding_and_both_velocities(model, oracle, prompt, device):
    dit = load_dit(model, oracle["time"][None], device)
    assert_close(dit.text([prompt.tokens], 96)[0], oracle["text_embedding"])
    conditioned, unconditioned = dit(dit.prepare([prompt]), oracle["noisy"].to(device), 0)
    assert_close(conditioned, oracle["velocity"])
    assert_close(unconditioned, oracle["velocity_unconditioned"])


def test_sampler(model, oracle, prompt, device):
    grid = time_grid(8)
    [mel] = sample(load_dit(model, grid[:-1], device), [prompt], grid)
    assert_close(mel, oracle["sampled_8_steps"])


def test_vocoder(model, oracle, device):
    vocoder = Vocoder(Weights.of_vocoder(model / VOCODER_FILE), device)
    assert_close(vocoder(oracle["vocoder_mel"][None])[0], oracle["vocoder_wave"])


def test_mel(oracle):
    assert_close(log_mel(oracle["mel_input_wave"]), oracle["mel_of_wave"])
