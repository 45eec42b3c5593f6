import subprocess
import sys

import numpy as np
import pytest
import torch

from mkdocs_vachaka.ear import Clip, Hearing, recogniser
from mkdocs_vachaka.ear.recogniser import Recogniser
from mkdocs_vachaka.errors import VachakaError
from tests.ear.posteriors import bursts, spikes
from tests.shared import shared
from tests.standins.ear import PIECES, write_ear

TEXT = "ॐ वसुदेवसुतं देवं"


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return write_ear(tmp_path_factory.mktemp("ear") / "tiny.nemo")


@pytest.fixture
def ear(archive):
    return Recogniser(archive, "cpu")


def clip(ms, rate=24_000, text=TEXT):
    return Clip(bursts(ms, [(0, ms)], rate), rate, text)


def script(ear, *passes):
    """Have the model fire the pieces given by frame, one dictionary for each wave in turn."""
    heard = []

    def log_posteriors(waves):
        heard.extend(waves)
        column = ear.model.tokenizer.piece_to_id
        return [
            spikes(len(wave) // 640, PIECES + 1, {at: column(p) + 1 for at, p in pieces.items()})
            for wave, pieces in zip(waves, passes, strict=True)
        ]

    ear.log_posteriors = log_posteriors
    return heard


def test_posteriors_match_nemo():
    expected = np.load(shared("ear/tiny_expected.npz"))
    [found] = Recogniser(shared("ear/tiny.nemo"), "cpu").log_posteriors([expected["wave"]])
    np.testing.assert_allclose(found, expected["log_posteriors"], atol=1e-3, rtol=0)


def test_a_batch_hears_each_wave_as_it_would_alone(ear):
    waves = [bursts(ms, [(0, ms)]) for ms in (1310, 4000, 650, 2222)]
    for wave, together in zip(waves, ear.log_posteriors(waves), strict=True):
        np.testing.assert_allclose(together, ear.log_posteriors([wave])[0], atol=1e-3, rtol=0)


def test_hearings_come_back_in_the_order_of_the_clips(ear, monkeypatch):
    monkeypatch.setattr(recogniser, "CLIPS_AT_ONCE", 2)
    clips = [clip(3000), clip(1000, 44_100), clip(0), clip(2000, 16_000), clip(1500, 8000)]
    hearings = ear.listen(clips)
    assert [h.words and h.words[-1][1] for h in hearings] == [3000, 1000, None, 2000, 1500]
    assert hearings == [ear.listen([one])[0] for one in clips]


def test_padding_is_added_for_the_model_and_taken_off_the_times(ear):
    waves = script(ear, {10: "▁", 11: "ख", 12: "ख", 20: "<unk>", 25: "▁", 40: "घ"})
    assert ear.listen([clip(2000, text="ख घ")]) == [Hearing("ख घ", [(0, 1300), (1300, 2000)])]
    [wave] = waves
    assert len(wave) == 2600 * 16
    assert np.flatnonzero(wave)[[0, -1]].tolist() == [300 * 16, 2300 * 16 - 1]


def test_a_long_clip_is_heard_in_stretches_and_timed_as_one(ear):
    script(ear, {15: "ख"}, {15: "घ", 20: "▁", 50: "झ"})
    audio = bursts(40_000, [(1000, 9000), (30_000, 35_000)])
    assert ear.listen([Clip(audio, 16_000, "ख घ झ")]) == [
        Hearing("ख घ झ", [(1000, 30_000), (30_000, 31_500), (31_500, 35_000)])
    ]


def test_a_word_that_the_tokenizer_lacks_still_gets_a_time(ear):
    script(ear, {10: "ख", 25: "▁", 40: "घ"})
    [hearing] = ear.listen([clip(2000, text="ख ॡ घ")])
    assert hearing.words == [(0, 650), (650, 1300), (1300, 2000)]


def test_more_text_than_the_sound_can_hold_is_heard_but_not_timed(ear):
    [hearing] = ear.listen([clip(500, text=TEXT * 10)])
    assert hearing.transcript
    assert hearing.words is None


@pytest.mark.parametrize("audio", [np.zeros(0), np.zeros(24_000), np.full(24_000, np.nan)])
def test_no_sound_is_heard_as_nothing(ear, audio):
    clips = [Clip(audio, 24_000, TEXT), Clip(audio, 24_000, "")]
    assert ear.listen(clips) == [Hearing("", None), Hearing("", [])]


def test_stereo_is_refused(ear):
    with pytest.raises(VachakaError, match="one channel"):
        ear.listen([Clip(np.zeros((100, 2), np.float32), 24_000, "")])


def limit_batches(ear, most):
    sizes = []

    def allocate(_, arguments):
        sizes.append(len(arguments[0]))
        if sizes[-1] > most:
            raise torch.OutOfMemoryError

    ear.model.register_forward_pre_hook(allocate)
    return sizes


def test_batches_halve_until_they_fit_and_stay_that_size(ear):
    clips = [clip(1000)] * 8
    expected = ear.listen(clips)
    sizes = limit_batches(ear, 3)
    assert ear.listen(clips) == expected
    assert sizes == [8, 4, 2, 2, 2, 2]


def test_no_room_for_one_clip_is_explained(ear):
    limit_batches(ear, 0)
    with pytest.raises(VachakaError, match="ran out of memory on cpu"):
        ear.listen([clip(1000)] * 2)


@pytest.mark.cuda
def test_a_gpu_hears_what_a_cpu_does(ear, archive):
    waves = [bursts(ms, [(0, ms)]) for ms in (1310, 4000)]
    on_gpu = Recogniser(archive, "cuda").log_posteriors(waves)
    for found, expected in zip(on_gpu, ear.log_posteriors(waves), strict=True):
        np.testing.assert_allclose(found, expected, atol=0.1, rtol=0)


def test_nemo_is_silent_and_leaves_logging_as_it_was(archive):
    code = """
import logging, sys, warnings
from pathlib import Path
import numpy as np

logging.basicConfig(level=logging.INFO, format="%(message)s", stream=sys.stdout)
def state():
    return logging.root.level, logging.root.handlers[:], warnings.showwarning
before = state()

from mkdocs_vachaka.ear import Clip
from mkdocs_vachaka.ear.recogniser import Recogniser

audio = np.random.default_rng(0).normal(0, 0.1, 24000).astype("float32")
Recogniser(Path(sys.argv[1]), "cpu").listen([Clip(audio, 24000, "राम")])
assert state() == before
logging.getLogger("mkdocs").info("still heard")
"""
    run = subprocess.run([sys.executable, "-c", code, archive], capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("still heard\n", "")
