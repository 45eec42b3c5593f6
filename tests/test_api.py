import base64
import io
import re

import numpy as np
import pytest
import soundfile

from mkdocs_vachaka import Chanter, Ear, VachakaError, best_of, recite
from tests.sites import KRISHNA, SUTRA, Site, fence

LINES = [line.rstrip(" ।॥") for line in KRISHNA.split("\n")]


@pytest.fixture(scope="module")
def chanter(standin_voice):
    return Chanter(**standin_voice)


@pytest.fixture(scope="module")
def ear(standin_ear):
    return Ear(model=standin_ear)


def test_chant_gives_a_span_for_each_line(chanter):
    lines = ["वसुदेवसुतं देवं", "कंसचाणूरमर्दनम् ।", "", "देवकीपरमानन्दं कृष्णं वन्दे जगद्गुरुम् ॥"]
    r = chanter.chant(lines, meter=None, seed=60)
    assert (r.sr, r.audio.dtype, r.ms, r.cer) == (24000, np.float32, len(r.audio) / 24, None)
    assert [start < end for start, end in r.spans] == [True, True, False, True]
    assert sorted(sum(r.spans, ())) == list(sum(r.spans, ())) and r.spans[-1][1] < r.ms


def test_the_seed_decides_the_sound(chanter):
    one, same, other = (chanter.chant(LINES, seed=seed).audio for seed in (None, 60, 61))
    assert np.array_equal(one, same) and not np.array_equal(one, other)


def test_read_gives_a_span_for_each_piece(chanter):
    text = "अथातो धर्मजिज्ञासा । " + "चोदनालक्षणोऽर्थो धर्मः इति वदन्ति बुधाः सर्वे ।"
    assert len(chanter.read(text, ref="anushtubh").spans) == 2


@pytest.mark.parametrize("name", ["a.mp3", "new/b.wav", "c.FLAC"])
def test_save(chanter, tmp_path, name):
    r = chanter.chant(LINES)
    assert soundfile.info(r.save(str(tmp_path / name))).frames == len(r.audio)


def test_a_recitation_plays_in_a_notebook():
    r = Chanter(voice="preview").chant(LINES)
    mp3 = re.fullmatch(
        '<audio controls .*src="data:audio/mpeg;base64,(.*)"></audio>', r._repr_html_()
    )
    assert soundfile.info(io.BytesIO(base64.b64decode(mp3[1]))).frames == len(r.audio)


def test_it_caches_only_when_given_a_folder(tmp_path, scripted, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for cache_dir, rendered in ((None, 2), (None, 4), ("cache", 6), ("cache", 6)):
        Chanter(cache_dir=cache_dir, **scripted.options).chant(LINES)
        assert len(scripted.rendered) == rendered and any(tmp_path.iterdir()) == bool(cache_dir)
    assert not scripted.heard


def test_the_library_and_the_plugin_share_takes_and_timings(tmp_path, scripted, ear):
    site = Site(tmp_path, fence(KRISHNA), **scripted.options)
    site.build()
    chanter = Chanter(cache_dir=site.cache, **scripted.options)
    r, [info] = recite(chanter, ear, [{"lines": KRISHNA.split("\n")}])
    [block] = site.blocks
    assert (r.ms, info["parts"], info["lines"]) == (block["ms"], block["parts"], block["lines"])
    assert len(scripted.rendered) == len(scripted.heard) == 2
    assert r.save(tmp_path / "a.mp3").read_bytes() == (site.out / block["audio"]).read_bytes()


def test_recite_sections_with_no_ear(chanter):
    sections = [{"lines": LINES}, {"lines": [SUTRA], "kind": "read", "ref": "gadya"}]
    r, (verse, sutra) = recite(chanter, None, sections)
    assert (verse["kind"], verse["ref"], verse["cer"], sutra["ref"]) == (
        "chant",
        "anuṣṭubh",
        None,
        "gadya",
    )
    assert verse["parts"][0]["estimated"] and sutra["lines"][0]["e"] == r.ms - 500


def test_recite_gives_the_worst_error_rate(chanter, ear):
    r, [info] = recite(chanter, ear, [{"lines": [SUTRA, *LINES]}], tries=1)
    assert r.cer == info["cer"] == max(part["cer"] for part in info["parts"]) > 0.08


class Hearsay:
    def __init__(self, *transcripts):
        self.transcripts = iter(transcripts)

    def hear(self, audio, sr):
        return next(self.transcripts)


@pytest.mark.parametrize(
    ("heard", "seeds", "best"),
    [
        ([*LINES], [60], 0),
        (["", LINES[1], *LINES], [60, 67], 1),
        (["", "", LINES[0], "देवकी", "", LINES[1]], [60, 67, 74], 1),
    ],
)
def test_best_of(chanter, heard, seeds, best):
    made = {}

    def make(seed):
        return made.setdefault(seed, chanter.chant(LINES, seed=seed))

    r = best_of(make, Hearsay(*heard), KRISHNA)
    assert list(made) == seeds and r is made[seeds[best]]
    assert r.cer == min(take.cer for take in made.values())


def test_the_ear_hears_and_times_words_as_shown(chanter, ear):
    r = best_of(lambda seed: chanter.chant(LINES, seed=seed), ear, " ".join(LINES), tries=1)
    stereo = np.stack([r.audio, r.audio], axis=1)
    assert 0 < r.cer <= 1 and ear.hear(stereo, r.sr) == ear.hear(r.audio, r.sr) != ""
    shown = [line.split() for line in KRISHNA.split("\n")]
    for words, timed, (start, end) in zip(shown, ear.words(r, shown), r.spans, strict=True):
        assert [word for word, *_ in timed] == words
        *spoken, danda = timed
        assert all(start <= s < e <= end for _, s, e in spoken) and danda[1] == danda[2]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda c, e: Chanter(step=3), "Did you mean `steps`?"),
        (lambda c, e: Chanter(model="./absent").chant(LINES), "absent"),
        (lambda c, e: Ear("absent.nemo"), "absent.nemo"),
        (lambda c, e: c.chant([]), "empty"),
        (lambda c, e: c.read("Maamakaah paandavashchaiva kimakurvata"), "script"),
        (lambda c, e: c.chant(LINES, meter="limerick"), "limerick"),
        (lambda c, e: c.chant(LINES, sead=1), "Did you mean `seed`?"),
        (lambda c, e: c.read(SUTRA, ref="opera"), "opera"),
        (lambda c, e: c.read(SUTRA).save("a.ogg"), ".mp3"),
        (lambda c, e: recite(c, None, [{"lines": [SUTRA]}, {"text": SUTRA}]), "section 2"),
        (lambda c, e: e.words(c.chant(LINES), [["राम"]]), "2 spans"),
        (lambda c, e: e.hear(np.zeros(100, np.int16), 16000), "floats"),
    ],
)
def test_bad_input(chanter, ear, call, said):
    with pytest.raises(VachakaError, match=re.escape(said)):
        call(chanter, ear)


def test_options_may_be_numpys_numbers():
    say = Chanter(voice="preview").read
    assert say("अथ योगः", seed=np.int64(3), pace=np.float32(1.5)).ms > 1.1 * say("अथ योगः").ms


def test_the_method_decides_the_kind():
    with pytest.raises(VachakaError, match="Call `read` instead"):
        Chanter(voice="preview").chant("अथ योगः", kind="read")
