import os
import shutil

import pytest
import torch

from mkdocs_vachaka.errors import VachakaError
from tests.standins.voice import VOCODER_FILE, VOICE_FILE
from tests.voices.vagdhenu.parts import (
    assert_all_close,
    load_engine,
    random_prompts,
    rewrite_voice,
    waves_of,
)

OUT = "ema_model.transformer.proj_out.weight"
INPUT = "ema_model.transformer.input_embed.proj.weight"
PROMPTS = random_prompts(20)


@pytest.fixture
def copy(tiny, tmp_path):
    return shutil.copytree(tiny, tmp_path / "model")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.pop(OUT), "proj_out.weight is missing"),
        (lambda t: t.update({OUT: "text"}), "proj_out.weight is missing"),
        (lambda t: t.update({OUT: t[OUT][:80]}), r"shape \[80, 128\], not \[100, 128\]"),
        (lambda t: t.update({INPUT: t[INPUT][:100]}), "width 100"),
        (lambda t: t.update({INPUT: torch.tensor(1.0)}), r"shape \[\]"),
        (lambda t: t.update({"ema_model.transformer.skip": t[OUT]}), "unknown, such as skip"),
        (lambda t: t[OUT][3, 4].fill_(torch.nan), "not finite"),
        (lambda t: t.clear(), "does not hold"),
    ],
)
def test_wrong_tensors(tiny, tmp_path, change, message):
    with pytest.raises(VachakaError, match=f"{VOICE_FILE}.*{message}.*download the file again"):
        load_engine(rewrite_voice(tiny, tmp_path, change))


def test_bookkeeping_tensors_may_come_and_go(tiny, tmp_path):
    def change(tensors):
        del tensors["step"], tensors["ema_model.transformer.rotary_embed.inv_freq"]
        tensors["ema_model.mel_spec.mel_stft.spectrogram.window"] = torch.ones(1024)

    changed = load_engine(rewrite_voice(tiny, tmp_path, change))
    assert_all_close(waves_of(changed, PROMPTS), waves_of(load_engine(tiny), PROMPTS), within=0)


def test_the_vocoder_may_be_at_the_top_level(tiny, copy):
    torch.save(torch.load(tiny / VOCODER_FILE, weights_only=True)["model"], copy / VOCODER_FILE)
    expected = waves_of(load_engine(tiny), PROMPTS)
    assert_all_close(waves_of(load_engine(copy), PROMPTS), expected, within=0)


def test_a_loaded_model_no_longer_depends_on_its_files(copy):
    engine = load_engine(copy)
    before = waves_of(engine, PROMPTS)
    for name in (VOICE_FILE, VOCODER_FILE):
        with (copy / name).open("r+b") as file:
            file.write(bytes((copy / name).stat().st_size))
    assert_all_close(waves_of(engine, PROMPTS), before, within=0)


@pytest.mark.parametrize("name", [VOICE_FILE, VOCODER_FILE])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.unlink(), "no checkpoint at"),
        (lambda path: os.truncate(path, 50_000), "download it again"),
        (lambda path: path.write_text("version https://git-lfs"), "Git LFS pointer"),
        (lambda path: torch.save([1, 2], path), "wrong tensors"),
        (lambda path: torch.save({"model": path}, path), "plain tensors"),
    ],
)
def test_damaged_files(copy, name, damage, message):
    damage(copy / name)
    with pytest.raises(VachakaError, match=message):
        load_engine(copy)


def test_the_voice_is_not_a_vocoder(copy):
    shutil.copy(copy / VOICE_FILE, copy / VOCODER_FILE)
    with pytest.raises(VachakaError, match="wrong tensors for a Vāgdhenu vocoder"):
        load_engine(copy)
