"""Best of three, by piece."""

import re

import pytest

from tests.sites import KARMA, KRISHNA, Site, fence, takes_in

FIRST, SECOND = (line.rstrip(" ।॥") for line in KRISHNA.split("\n"))
SHORT_OF_A_WORD = FIRST.replace("देवं ", "")
FAR_OFF = "वसुदेवसुतं"


@pytest.fixture
def site(tmp_path, scripted):
    return Site(tmp_path, fence(KRISHNA), **scripted.options)


def part(site):
    return site.blocks[0]["parts"][0]


def test_good_takes_are_heard_once_and_timed_by_the_ear(site, scripted):
    site.build(strict=True)
    assert (
        sorted(scripted.rendered) == sorted(scripted.heard) == sorted([(FIRST, 60), (SECOND, 60)])
    )
    assert part(site)["cer"] == 0 and not {"doubtful", "estimated"} & part(site).keys()


def test_only_the_bad_pieces_are_retried_and_together(site, scripted):
    other = KARMA.split(" ।")[0]
    site.write(fence(KRISHNA) + fence(KARMA))
    scripted.transcripts = {(FIRST, 60): SHORT_OF_A_WORD, (other, 60): "मा"}
    site.build(strict=True)
    assert sorted(scripted.batches[-1]) == sorted([(FIRST, 67), (other, 67)])
    assert len(scripted.rendered) == 6 and part(site)["cer"] == 0


def test_a_missing_first_word_is_retried_whatever_the_error_rate(site, scripted):
    site.write(fence("न हि कश्चित्क्षणमपि जातु तिष्ठत्यकर्मकृत् ।", "max_cer=0.5"))
    text = "न हि कश्चित्क्षणमपि जातु तिष्ठत्यकर्मकृत्"
    scripted.transcripts = {(text, 60): text[2:]}
    site.build()
    assert scripted.rendered == [(text, 60), (text, 67)]


def test_a_silent_take_is_retried_with_or_without_an_ear(site, scripted):
    scripted.silent = {(FIRST, 60)}
    site.configure(ear="none")
    site.build(strict=True)
    assert scripted.batches[-1] == [(FIRST, 67)]
    assert part(site)["estimated"] and part(site)["cer"] is None
    site.configure(ear=scripted.options["ear"])
    assert site.build(strict=True).takes == 0
    assert sorted(scripted.heard) == sorted([(FIRST, 67), (SECOND, 60)])


def test_silent_on_every_try_is_an_error_and_the_rest_is_kept(site, scripted):
    scripted.silent = {(FIRST, seed) for seed in (60, 67, 74)}
    message = site.error()
    assert "index.md, block 1" in message and "line 1" in message and "60, 67, 74" in message
    scripted.silent = set()
    assert site.build(strict=True).takes == 1


@pytest.fixture
def doubtful(site, scripted):
    scripted.transcripts = {
        (FIRST, 60): FAR_OFF,
        (FIRST, 67): SHORT_OF_A_WORD,
        (FIRST, 74): FAR_OFF,
    }
    site.build()
    return site


def test_the_best_doubtful_take_is_kept_and_warned_of_on_every_build(doubtful):
    built = doubtful.build()
    [warning] = built.warnings
    assert built.takes == 0 and part(doubtful)["doubtful"] and 0.08 < part(doubtful)["cer"] < 0.2
    assert SHORT_OF_A_WORD in warning and "index.md, block 1" in warning
    assert not doubtful.attempt(strict=True).ok


@pytest.mark.parametrize(("advice", "takes"), [(r"`(seed\.1=81)`", 1), (r"`(max_cer\.1=.*?)`", 0)])
def test_the_warnings_advice_ends_it(doubtful, advice, takes):
    option = re.search(advice, doubtful.build().warnings[0])[1]
    doubtful.write(fence(KRISHNA, option))
    assert doubtful.build(strict=True).takes == takes and "doubtful" not in part(doubtful)


def test_accepting_a_take_keeps_that_very_take(doubtful):
    audio = doubtful.blocks[0]["audio"]
    doubtful.configure(max_cer=1)
    assert doubtful.build(strict=True).takes == 0 and doubtful.blocks[0]["audio"] == audio


def test_changing_tries_reuses_the_takes_made(doubtful, scripted):
    doubtful.configure(tries=2)
    assert doubtful.build().takes == 0
    doubtful.configure(tries=5)
    assert doubtful.build(strict=True).takes == 1 and scripted.rendered[-1] == (FIRST, 81)


def test_another_ear_listens_again_without_rendering(site, scripted, tmp_path):
    from tests.standins.ear import write_ear

    site.build()
    site.configure(ear=str(write_ear(tmp_path / "other.nemo", salt="other")))
    assert site.build().takes == 0 and len(scripted.heard) == 4


def test_a_take_that_cannot_be_aligned_gets_estimates_and_a_notice(site, monkeypatch):
    from mkdocs_vachaka.ear import Hearing
    from mkdocs_vachaka.ear.recogniser import Recogniser

    monkeypatch.setattr(
        Recogniser, "listen", lambda _, clips: [Hearing(c.text, None) for c in clips]
    )
    assert "line 1 could not be aligned" in site.build(strict=True).log
    assert part(site)["estimated"]


def test_the_unscripted_stand_ins_end_to_end(tmp_path, standin_voice, standin_ear):
    site = Site(tmp_path, fence(KRISHNA), **standin_voice | {"ear": standin_ear})
    output = site.run("mkdocs", "build")
    assert takes_in(output) == 6 and output.count("is doubtful") == 2
    assert all(line.startswith(("INFO", "WARNING")) for line in output.splitlines())
    assert part(site)["doubtful"]
