import re

import pytest
import soundfile
import torch

from mkdocs_vachaka import VachakaError
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.pipeline import Pipeline
from mkdocs_vachaka.render.settings import Settings
from mkdocs_vachaka.voices.vagdhenu import voice
from tests.sites import cli


def doctor(folder, options, status=0):
    return cli(folder, "doctor", *(f"--{k}={v}" for k, v in options.items()), status=status)


def test_doctor_with_the_stand_ins(tmp_path, scripted):
    said = doctor(tmp_path, scripted.options).stdout
    assert f"torch {torch.__version__}" in said and "Device: cpu" in said and "Speed: " in said
    assert "heard  वसुदेवसुतं" in said and "0.000 for chant" in said and "float32 here" in said
    written = sorted((tmp_path / "vachaka-doctor").iterdir())
    assert [path.stem for path in written] == ["anushtubh", "preview", "prose", "upajati"]
    assert all(soundfile.info(path).duration > 1 for path in written)


def test_doctor_measures_half_precision_against_float32(tmp_path, standin_voice, monkeypatch):
    dtypes = {"auto": torch.bfloat16, "float32": torch.float32}
    monkeypatch.setattr(voice, "choose_dtype", lambda precision, device: dtypes[precision])
    said = doctor(tmp_path, standin_voice).stdout
    assert 0 < float(re.search(r"bfloat16 differs from float32 by a mean (\S+) dB", said)[1]) < 6


def test_doctor_names_what_is_missing(tmp_path, standin_voice):
    result = doctor(tmp_path, standin_voice | {"ear": "absent.nemo"}, status=1)
    assert "preview voice works" in result.stdout and "absent.nemo" in result.stderr


@pytest.mark.real_weights
def test_the_real_models_chant_what_they_are_given(tmp_path):
    with Store(None) as store:
        worker = Pipeline(Settings(), store, tmp_path).worker("vagdhenu")
    try:
        for model in (worker.voice, worker.ear):
            model.source.fetch()
    except VachakaError as error:
        pytest.skip(f"the Hub refused the real weights: {error}")
    said = doctor(tmp_path, {}).stdout
    print(said)
    chant, prose = re.search(r"(\S+) for chant, (\S+) for prose", said).groups()
    assert float(chant) <= 0.08 and float(prose) <= 0.08
    if rates := re.search(r"Mean error rate: (\S+), and (\S+) in float32", said):
        assert float(rates[1]) <= float(rates[2]) + 0.03
