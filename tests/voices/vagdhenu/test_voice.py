import numpy as np
import pytest
import torch

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices import SAMPLE_RATE, Request
from mkdocs_vachaka.voices.vagdhenu.prompts import Prompter
from mkdocs_vachaka.voices.vagdhenu.voice import Vagdhenu
from tests.standins.voice import SECONDS_PER_SYLLABLE, VOCODER_FILE, VOICE_FILE
from tests.voices.vagdhenu.parts import edit_bank, rewrite_voice

PIECE = Request("वसुदेवसुतं देवं", "anuṣṭubh", 60, 1.0)
REPEATS = PIECE._replace(text="जय जय जय हे")


def load(model, bank, **options):
    options = {"device": "cpu", "steps": 2} | options
    return Vagdhenu(model / VOICE_FILE, model / VOCODER_FILE, bank, bank / "vocab.txt", **options)


@pytest.fixture
def voice(tiny, bank):
    return load(tiny, bank)


def prompt_of(bank, request):
    prompt, _ = Prompter(bank, bank / "vocab.txt")(request)
    vocabulary = (bank / "vocab.txt").read_text("utf-8").split("\n")
    return prompt, "".join(vocabulary[token] for token in prompt.tokens)


def test_every_request_gets_its_own_take(voice):
    changes = [{}, {"seed": 67}, {"seed": -1}, {"seed": 2**70}, {"ref": "mālinī"}, {"pace": 1.5}]
    requests = [PIECE._replace(**change) for change in changes]
    takes = dict(voice.render(requests))
    assert takes.keys() == set(requests)
    assert len({sound.audio.tobytes() for sound in takes.values()}) == len(requests)
    for request, sound in takes.items():
        assert sound.audio.dtype == np.float32
        seconds = 8 * SECONDS_PER_SYLLABLE * request.pace
        assert len(sound.audio) / SAMPLE_RATE == pytest.approx(seconds, abs=0.03)
    [(_, again)] = voice.render([PIECE])
    np.testing.assert_array_equal(again.audio, takes[PIECE].audio)
    assert (voice.device.type, voice.dtype) == ("cpu", torch.float32)


def test_no_requests(voice):
    assert list(voice.render([])) == []
    assert voice.seconds_for([]) == 0 < voice.seconds_for([PIECE])


def test_a_take_that_is_not_finite_has_failed(tiny, bank, tmp_path):
    def explode(tensors):
        tensors["ema_model.transformer.proj_out.weight"] *= 1e36

    assert list(load(rewrite_voice(tiny, tmp_path, explode), bank).render([PIECE])) == [
        (PIECE, None)
    ]


def test_the_prompt(bank):
    prompt, text = prompt_of(bank, PIECE._replace(pace=1.15))
    assert text == "नमो नमः.  ವಸುದೇವಸುತನ್ ದೇವಮ್"
    assert len(prompt.mel) == (12_000 + 1198) // 256 + 1
    assert prompt.frames == int((13_198 / 24_000 + 8 * 0.12 * 1.15) * 24_000 / 256)


def test_the_prime_lends_its_recording_and_the_metre_keeps_its_tempo(bank):
    with edit_bank(bank) as entries:
        entries["anuṣṭubh"]["sec_per_syll"] = 0.4
    prompt, text = prompt_of(bank, REPEATS)
    assert text == "ಜಯ ಜಯ ಜಯ.  ಜಯ ಜಯ ಜಯ ಹೇ"
    assert prompt.new_frames == pytest.approx(7 * 0.4 * 24_000 / 256, abs=1)


def test_a_bank_with_no_primes(bank):
    with edit_bank(bank) as entries:
        del entries["repeat_primes"]
    assert prompt_of(bank, REPEATS)[1] == "नमो नमः.  ಜಯ ಜಯ ಜಯ ಹೇ"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"ref": "anushtubh"}, "no reference 'anushtubh'.*one of: anuṣṭubh"),
        ({"text": "राम?"}, r"U\+003F"),
        ({"text": "क्"}, "no vowel"),
        ({"text": "राम" * 200}, "would last 48 s.*can chant 43 s"),
        ({"pace": 100}, "lower pace"),
        ({"pace": 0}, "Raise pace"),
        ({"pace": float("nan")}, "Raise pace"),
    ],
)
def test_what_cannot_be_rendered_is_found_first(voice, change, message):
    request = PIECE._replace(**change)
    with pytest.raises(VachakaError, match=message):
        voice.check(request)
    with pytest.raises(VachakaError, match=message):
        next(voice.render([PIECE, request]))


def test_the_longest_piece_has_4096_frames(bank):
    def lasting(frames):
        return PIECE._replace(pace=(frames * 256 - 13_198) / 24_000 / (8 * SECONDS_PER_SYLLABLE))

    assert prompt_of(bank, lasting(4096.5))[0].frames == 4096
    with pytest.raises(VachakaError, match="lower pace"):
        prompt_of(bank, lasting(4097.5))


@pytest.mark.parametrize(("letter", "source"), [("ವ", "वसुदेव"), ("म", "ref_text of tone0.wav")])
def test_a_character_outside_the_vocabulary(tiny, bank, letter, source):
    vocab = bank / "vocab.txt"
    vocab.write_text(vocab.read_text("utf-8").replace(letter, "é"), "utf-8")
    with pytest.raises(VachakaError, match=f"vocab.txt has no '{letter}'.*{source}"):
        load(tiny, bank).check(PIECE)


def test_a_wrong_or_missing_vocabulary(tiny, bank):
    (bank / "vocab.txt").write_text(" \na\n")
    with pytest.raises(VachakaError, match=r"has 2 lines.*trained with 2545"):
        load(tiny, bank)
    (bank / "vocab.txt").unlink()
    with pytest.raises(VachakaError, match=r"Cannot read.*vocab\.txt"):
        load(tiny, bank)


@pytest.mark.parametrize("option", [{"device": "tpu"}, {"precision": "int8"}, {"steps": 0}])
def test_bad_options(tiny, bank, option):
    with pytest.raises(VachakaError, match=next(iter(option))):
        load(tiny, bank, **option)
