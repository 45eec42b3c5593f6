"""Batching, half precision, recovery and compiling, on the CPU and on any GPU that is here.

This folder needs only torch, numpy and pytest:
python -m pytest --confcutdir tests/voices/vagdhenu tests/voices/vagdhenu/model -m cuda
"""

import logging
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch._dynamo.utils import counters

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices.vagdhenu import engine as engine_module
from mkdocs_vachaka.voices.vagdhenu.hardware import choose_dtype
from mkdocs_vachaka.voices.vagdhenu.sampler import sample
from tests.shared import ROOT
from tests.voices.vagdhenu.parts import (
    assert_all_close,
    load_engine,
    overflow_float16,
    random_prompts,
    relative_error,
    rewrite_voice,
    waves_of,
)

PROMPTS = random_prompts(41, 64, 23, 64, 64, 65, 41)


@pytest.fixture(scope="module")
def alone(tiny):
    """Each prompt rendered by itself, in float32, on the CPU."""
    engine = load_engine(tiny)
    return [waves_of(engine, [prompt])[0] for prompt in PROMPTS]


@pytest.fixture
def batches(monkeypatch):
    """The frames of each piece in each batch that is sampled."""
    seen = []

    def recording(dit, prompts, grid):
        seen.append([prompt.frames for prompt in prompts])
        return sample(dit, prompts, grid)

    monkeypatch.setattr(engine_module, "sample", recording)
    return seen


@pytest.fixture
def notices(caplog):
    caplog.set_level(logging.INFO, "mkdocs.plugins.vachaka")
    yield caplog
    ours = [record for record in caplog.get_records("call") if record.name.startswith("mkdocs")]
    assert all(record.levelno == logging.INFO for record in ours)


@pytest.fixture
def fresh_compiler():
    torch._dynamo.reset()
    counters.clear()


def test_a_piece_in_a_batch_equals_the_piece_alone(tiny, device, alone, batches):
    assert_all_close(waves_of(load_engine(tiny, device, batch_frames=1000), PROMPTS), alone)
    assert batches == [[65, 64, 64, 64, 41, 41, 23]]


def test_batches_are_sorted_filled_and_yielded_one_by_one(tiny, batches):
    rendering = load_engine(tiny, batch_frames=130).render(PROMPTS)
    next(rendering)
    assert batches == [[65, 64]]
    list(rendering)
    assert batches == [[65, 64], [64, 64], [41, 41, 23]]


@pytest.mark.parametrize(("dtype", "most"), [(torch.bfloat16, 2e-2), (torch.float16, 3e-3)])
def test_half_precision_stays_near_float32(tiny, device, alone, dtype, most):
    if (
        device.type == "cuda"
        and dtype == torch.bfloat16
        and not torch.cuda.is_bf16_supported(False)
    ):
        pytest.skip("this card has no bfloat16")
    waves = waves_of(load_engine(tiny, device, dtype, batch_frames=1000), PROMPTS)
    assert {wave.dtype for wave in waves} == {np.dtype("float32")}
    assert 1e-5 < relative_error(waves, alone) < most


def test_an_overflow_is_redone_in_float32_until_half_is_given_up(
    tiny, tmp_path, device, alone, batches, notices
):
    model = rewrite_voice(tiny, tmp_path, overflow_float16)
    exact = waves_of(load_engine(model), PROMPTS)
    engine = load_engine(model, device, torch.float16, batch_frames=1000)
    for samplings, dtype in [(2, torch.float16), (2, torch.float32), (1, torch.float32)]:
        batches.clear()
        assert_all_close(waves_of(engine, PROMPTS), exact)
        assert (len(batches), engine.dit.dtype) == (samplings, dtype)
    assert "redoing in float32" in notices.text


def test_only_the_piece_that_overflows_is_redone(tiny, batches):
    prompts = random_prompts(41, 41, 30)
    prompts[1].mel[5] = 1e6
    waves = waves_of(load_engine(tiny, dtype=torch.float16, batch_frames=1000), prompts)
    assert batches == [[41, 41, 30], [41]]
    assert all(np.isfinite(wave).all() for wave in waves)


def starve(monkeypatch, error, most_pieces):
    def starved(dit, prompts, grid):
        if len(prompts) > most_pieces:
            raise error
        return sample(dit, prompts, grid)

    monkeypatch.setattr(engine_module, "sample", starved)


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
        RuntimeError("MPS backend out of memory (MPS allocated: 9.01 GB)"),
    ],
)
def test_running_out_of_memory_halves_the_batch(tiny, alone, monkeypatch, notices, error):
    starve(monkeypatch, error, most_pieces=2)
    engine = load_engine(tiny, batch_frames=1000)
    assert_all_close(waves_of(engine, PROMPTS), alone)
    assert engine.batch_frames < 181
    assert "halving the batch" in notices.text


def test_no_memory_for_one_piece_is_explained(tiny, monkeypatch):
    starve(monkeypatch, torch.OutOfMemoryError(), most_pieces=0)
    with pytest.raises(VachakaError, match="too little free memory for one piece"):
        waves_of(load_engine(tiny, batch_frames=1000), PROMPTS)


def test_other_failures_are_not_taken_for_lack_of_memory(tiny, monkeypatch):
    starve(monkeypatch, RuntimeError("device-side assert triggered"), most_pieces=1)
    with pytest.raises(RuntimeError, match="device-side"):
        waves_of(load_engine(tiny, batch_frames=1000), PROMPTS)


def test_compiled_forms_agree_and_serve_every_length(tiny, device, alone, fresh_compiler):
    if device.type == "mps":
        pytest.skip("nothing is compiled on an Apple GPU")
    engine = load_engine(tiny, device, batch_frames=1000)
    half = load_engine(tiny, device, torch.float16, batch_frames=1000)
    engine.compile()
    half.compile()
    assert_all_close(waves_of(engine, PROMPTS), alone)
    assert relative_error(waves_of(half, PROMPTS), alone) < 3e-3
    graphs = counters["stats"]["unique_graphs"]
    assert 0 < graphs <= 4
    for lengths in [(70,), (81, 81, 20), (128, 96)]:
        waves_of(engine, random_prompts(*lengths))
    assert counters["stats"]["unique_graphs"] == graphs
    assert engine.dit.add_and_norm.compiled
    assert engine.vocoder.activate.compiled


def test_a_missing_compiler_falls_back_with_a_notice(tiny, alone, notices, fresh_compiler):
    engine = load_engine(tiny, batch_frames=1000)
    engine.compile()
    broken = {"cpp.cxx": ("/no/such/compiler",), "force_disable_caches": True}
    with torch._inductor.config.patch(broken):
        assert_all_close(waves_of(engine, PROMPTS), alone)
    assert notices.text.count("runs uncompiled") == 2


def test_only_much_work_on_cuda_is_compiled(tiny, device, monkeypatch):
    engine = load_engine(tiny, device)
    # With no compiler behind it, the choice alone is tested.
    monkeypatch.setattr(torch, "compile", lambda function, **options: function)
    waves_of(engine, PROMPTS[:1])
    assert not engine.dit.add_and_norm.compiled
    engine.expect(engine_module.COMPILE_FROM_PIECES)
    waves_of(engine, PROMPTS[:1])
    assert engine.dit.add_and_norm.compiled == (device.type == "cuda")


def test_the_estimate_grows_with_the_work(tiny, device):
    engine = load_engine(tiny, device)
    short, long = (engine.seconds_for(random_prompts(frames)) for frames in (300, 900))
    assert 0 < 3 * short < long
    assert engine.seconds_for(random_prompts(300, 900)) == pytest.approx(short + long)


def test_the_engine_needs_only_torch_and_numpy():
    blocked = ["indic_transliteration", "pydub", "soundfile", "soxr", "mkdocs", "scipy"]
    code = f"import sys; sys.modules |= dict.fromkeys({blocked}); import benchmarks.voice"
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


@pytest.mark.cuda
@pytest.mark.parametrize("compiled", [False, True])
def test_full_size_in_the_cards_own_precision(full, fresh_compiler, compiled):
    cuda = torch.device("cuda", 0)
    prompts = random_prompts(933, 933, 964, 1850)
    exact = load_engine(full, cuda, steps=8)
    expected = [waves_of(exact, [prompt])[0] for prompt in prompts]
    assert_all_close(waves_of(exact, prompts), expected)
    del exact
    engine = load_engine(full, cuda, choose_dtype("auto", cuda), steps=8)
    if compiled:
        engine.compile()
    assert relative_error(waves_of(engine, prompts), expected) < 0.05
    assert engine.dit.add_and_norm.compiled == engine.vocoder.activate.compiled == compiled


@pytest.mark.cuda
def test_a_card_that_really_runs_out_of_memory(full, notices):
    cuda = torch.device("cuda", 0)
    engine = load_engine(full, cuda, batch_frames=32_000)
    prompts = random_prompts(*[933] * 32)
    expected = waves_of(engine, prompts[:2])
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved(cuda) + 1.2e9
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info(cuda)[1], cuda)
    try:
        assert_all_close(waves_of(engine, prompts)[:2], expected)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0, cuda)
    assert "halving the batch" in notices.text
