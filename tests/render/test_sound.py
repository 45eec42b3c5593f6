"""The published mp3, decoded."""

from itertools import pairwise

import numpy as np
import pyloudnorm
import pytest
import soundfile

from mkdocs_vachaka.render.audio import levelled
from mkdocs_vachaka.voices import Request
from mkdocs_vachaka.voices.preview import Preview
from tests.shared import shared_rows
from tests.sites import KARMA, KRISHNA, Site, fence


@pytest.fixture(scope="module", params=["preview", "vagdhenu"])
def published(request, tmp_path_factory, standin_voice):
    options = standin_voice | {"voice": request.param}
    site = Site(tmp_path_factory.mktemp("site"), fence(f"{KRISHNA}\n{KARMA}"), **options)
    site.build()
    [block] = site.blocks
    return block, site.out / block["audio"], soundfile.read(site.out / block["audio"])[0]


def test_mono_at_a_constant_64_kbps(published):
    block, path, _ = published
    with soundfile.SoundFile(path) as sound:
        assert (sound.channels, sound.samplerate) == (1, 24000)
    # LAME's header says Info for a constant rate, and Xing for a variable one.
    assert b"Info" in path.read_bytes()[:1000]
    assert path.stat().st_size * 8 / block["ms"] == pytest.approx(64, abs=1.5)


def test_tagged_as_synthetic_with_credit(published):
    block, path, _ = published
    with soundfile.SoundFile(path) as sound:
        assert "Synthetic" in sound.artist
        assert ("Vagdhenu" in sound.artist) == (block["voice"] == "vagdhenu")


def test_level_with_no_clipping(published):
    *_, audio = published
    assert pyloudnorm.Meter(24000).integrated_loudness(audio) == pytest.approx(-18, abs=1.5)
    assert np.abs(audio).max() < 0.99


def test_timings_are_true_to_the_decoded_file(published):
    block, _, audio = published
    assert len(audio) / 24 == pytest.approx(block["ms"], abs=1)
    sounding = np.flatnonzero(np.abs(audio) > 0.002) / 24
    for before, line in pairwise(block["lines"]):
        middle = (before["e"] + line["s"]) / 2
        assert sounding[sounding < middle].max() < before["e"] + 20
        assert sounding[sounding > middle].min() > line["s"] - 20
    # This line opens on a consonant that sounds at once.
    last = block["lines"][-1]["s"]
    assert sounding[sounding > last - 200].min() == pytest.approx(last, abs=20)


def test_pauses(published):
    block, *_ = published
    gaps = [line["s"] - before["e"] for before, line in pairwise(block["lines"])]
    assert gaps == [550 + 200, 800, 550] and block["ms"] - block["lines"][-1]["e"] == 500


def test_a_click_neither_clips_nor_makes_its_take_quiet():
    audio = 0.01 * np.sin(np.arange(48000, dtype=np.float32) / 10)
    audio[100] = 0.5
    result = levelled(audio)
    assert result.max() < 0.85
    assert pyloudnorm.Meter(24000).integrated_loudness(result) == pytest.approx(-18, abs=0.5)


def test_a_sound_too_short_for_the_meter_is_levelled_like_a_long_one():
    audio = np.random.default_rng(0).normal(0, 0.01, 48000).astype(np.float32)
    assert levelled(audio[:4800]).std() == pytest.approx(levelled(audio).std(), rel=0.05)


def test_estimates_share_time_by_syllable_weight(tmp_path, standin_voice):
    site = Site(tmp_path, fence("हरि रामो नारायणः ॥"), **standin_voice)
    site.build()
    lengths = np.array([end - start for _, start, end in site.blocks[0]["lines"][0]["w"]])
    assert lengths / lengths[0] == pytest.approx([1, 4 / 2, 7 / 2], abs=0.05)


def test_the_halves_of_a_hyphenated_word_are_lit_in_turn(tmp_path):
    site = Site(tmp_path, fence(KRISHNA.replace("कंसचाणूर", "कंस-\nचाणूर")))
    site.build()
    first, second, _ = site.blocks[0]["lines"]
    assert first["w"][-1][1] < first["e"] == second["s"] < second["e"]


def say(text):
    [(_, sound)] = Preview().render([Request(text, "anuṣṭubh", 60, 1.0)])
    return sound


@pytest.mark.parametrize(
    ("text", "like"), [("सोऽहम्", "सोहम्"), ("कॢप्तः", "क्लृप्तः"), ("ॐ नमः", "ओम् नमः")]
)
def test_the_preview_spells_nothing_out(text, like):
    assert len(say(text).audio) == pytest.approx(len(say(like).audio), rel=0.05)


def test_the_preview_says_the_whole_of_a_long_compound():
    unit = "द्वन्द्वस्त्रैण"
    sound = say(unit * 22 + " च")
    assert len(sound.audio) == pytest.approx(2 * len(say(unit * 11).audio), rel=0.1)
    assert len(sound.word_starts) == 2


def test_the_wheels_espeak_serves_where_the_system_has_none(tmp_path):
    hook = tmp_path / "no_system_espeak.py"
    hook.write_text("import ctypes.util\nctypes.util.find_library = lambda name: None\n")
    site = Site(tmp_path, fence(KRISHNA), {"hooks": [hook.name]})
    site.run("mkdocs", "build")
    assert "estimated" not in site.blocks[0]["parts"][0]


def test_every_word_of_the_gita_has_a_time_inside_its_file(tmp_path):
    pages = {}
    for row in shared_rows("corpus/gita.jsonl"):
        name = f"{row['chapter']:02}.md"
        pages[name] = pages.get(name, "") + fence(row["text"])
    site = Site(tmp_path, pages)
    site.build(strict=True)
    assert len(site.blocks) == 701
    for block in site.blocks:
        assert soundfile.info(site.out / block["audio"]).duration * 1000 == pytest.approx(
            block["ms"], abs=1
        )
        spans = [word[1:] for line in block["lines"] if line for word in line["w"]]
        assert all(0 <= start < end < block["ms"] for start, end in spans)
        assert all(one[1] <= other[0] for one, other in pairwise(spans))
        assert not any(part.get("estimated") for part in block["parts"])
