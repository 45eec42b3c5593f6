"""The real references, and whole pieces, against the results of the author's code."""

import numpy as np
import pytest
import torch

from mkdocs_vachaka.voices import Request
from mkdocs_vachaka.voices.vagdhenu.bank import PINNED_IDENTITIES, reference_identities
from mkdocs_vachaka.voices.vagdhenu.mel import log_mel
from mkdocs_vachaka.voices.vagdhenu.prompts import Prompter
from mkdocs_vachaka.voices.vagdhenu.recordings import read_recording
from mkdocs_vachaka.voices.vagdhenu.sampler import sample, time_grid
from mkdocs_vachaka.voices.vagdhenu.spelling import Spelling, spell
from tests.shared import shared, shared_rows
from tests.voices.vagdhenu.parts import assert_close, load_engine


def test_spelling():
    for row in shared_rows("oracle/spelling.jsonl"):
        flags = row["prime"] is not None, row["soft_onset"], row["closed_end"]
        assert spell(row["text"]) == Spelling(row["spelled"], row["syllables"], *flags)


def test_recordings():
    for row in shared_rows("oracle/references.jsonl"):
        wave = read_recording(shared("reference_bank") / row["file"])
        mel = log_mel(torch.from_numpy(wave))
        assert (len(wave), len(mel)) == (row["samples"], row["mel_frames"])
        assert np.sqrt(np.mean(wave**2)) == pytest.approx(max(row["rms"], 0.1), abs=1e-6)
        assert mel.mean().item() == pytest.approx(row["mel_mean"], abs=1e-4)


def test_pinned_identities_are_those_of_the_pinned_bank():
    assert reference_identities(shared("reference_bank")) == PINNED_IDENTITIES


@pytest.mark.parametrize("name", ["tiny0", "tiny1", "tiny2", "tiny3", "full0"])
def test_whole_piece(request, name):
    [row] = [row for row in shared_rows("oracle/renders.jsonl") if row["id"] == name]
    prompter = Prompter(shared("reference_bank"), shared("reference_bank/vocab.txt"))
    prompt, _ = prompter(Request(row["text"], row["reference"], row["seed"], row["pace"]))
    assert (prompt.tokens, prompt.frames) == (row["tokens"], row["frames"])
    assert prompt.first_new_frame == row["prompt_samples"] // 256

    engine = load_engine(request.getfixturevalue(row["size"]), steps=row["steps"])
    [mel] = sample(engine.dit, [prompt], time_grid(row["steps"]))
    mel = mel[prompt.first_new_frame :]
    with np.load(shared("oracle/renders.npz")) as expected:
        assert_close(mel, expected[f"{name}_mel"])
        assert_close(engine.vocoder(mel[None])[0], expected[f"{name}_wave"])
