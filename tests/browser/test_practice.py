import pytest
from playwright.sync_api import expect

from tests.browser.pages import AUDIO, FINISHED, again_if_starved

HIDDEN = """words => words.map(
  (word) => getComputedStyle(word).webkitTextFillColor == 'rgba(0, 0, 0, 0)')"""


def practising(read, block, repeat):
    reader = read()
    reader.options(block)
    reader.part("speed").select_option("1.5")
    reader.part("repeat").select_option(repeat)
    if repeat:
        reader.part("times").fill("2")
    return reader


def counted(journal):
    return [(line, status) for _, line, status in journal if status]


@again_if_starved
def test_each_line_is_repeated(read):
    journal = practising(read, 1, "line").journal_until(FINISHED)
    assert counted(journal) == [(line, count) for line in range(3) for count in ("1/2", "2/2")]


@again_if_starved
def test_each_verse_is_repeated_with_its_speaker(read):
    journal = practising(read, 2, "verse").journal_until(FINISHED)
    verse = [(line, count) for count in ("1/2", "2/2") for line in range(3)]
    assert counted(journal) == [*verse, (3, "1/2"), (3, "2/2")]


@again_if_starved
def test_a_range_is_repeated_and_stops_ready_to_go_again(read):
    reader = practising(read, 1, "range")
    reader.part("from").select_option(index=2)
    reader.part("to").select_option(index=0)
    assert reader.part("from").evaluate("menu => menu.selectedIndex") == 0
    reader.part("to").select_option(index=1)
    expect(reader.page.locator("[data-ranged]")).to_have_count(2)
    journal = reader.journal_until("audio.paused")
    assert counted(journal) == [(0, "1/2"), (1, "1/2"), (0, "2/2"), (1, "2/2")]
    expect(reader.lit_word).to_have_text("सत्यं")


@again_if_starved
def test_the_readers_turn_is_silent_and_as_long_as_the_line(read):
    reader = practising(read, 1, "")
    reader.part("echo").check()
    reader.page.evaluate(f"""() => {{
      const audio = {AUDIO};
      window.silences = [];
      audio.addEventListener('seeking', () => audio.muted && silences.push(audio.currentTime));
    }}""")
    journal = reader.journal_until(f"{FINISHED} && silences.length == 3")
    turns = [(1, line, status) for line in range(3) for status in ("", "Your turn")]
    assert journal[:6] == turns
    starts = reader.blocks.nth(1).locator("[data-times]")
    starts = starts.evaluate_all(
        "lines => lines.map((line) => parseInt(line.dataset.times) / 1000)"
    )
    assert reader.page.evaluate("silences") == pytest.approx(starts, abs=0.05)
    assert not reader.audio("muted")


def test_a_range_starts_as_the_verse_in_hand(read):
    reader = read()
    reader.options(2)
    for line, verse in (3, [3]), (1, [0, 1, 2]):
        reader.part("repeat").select_option("")
        reader.seek_to_line(line)
        reader.part("repeat").select_option("range")
        lines = reader.blocks.nth(2).locator(".vachaka-line").all_text_contents()
        expect(reader.page.locator("[data-ranged]")).to_have_text([lines[at] for at in verse])
        expect(reader.lit_line).to_have_text(lines[verse[0]])


WAYS_OUT_OF_A_TURN = {
    "untick": lambda reader: reader.part("echo").uncheck(),
    "seek": lambda reader: reader.seek_to_line(2),
    "next line": lambda reader: reader.part("next").click(),
    "another block": lambda reader: reader.options(0),
    "the browser's skip button": lambda reader: reader.audio("currentTime += 1"),
}


@pytest.mark.parametrize("way", WAYS_OUT_OF_A_TURN)
def test_leaving_a_turn_brings_the_sound_back(read, way):
    reader = practising(read, 1, "")
    reader.part("echo").check()
    reader.pause_in_turn()
    expect(reader.part("status")).to_have_text("Your turn")
    WAYS_OUT_OF_A_TURN[way](reader)
    reader.until_audio("!audio.muted")
    expect(reader.part("status")).to_be_empty()


def test_a_change_of_script_or_speed_keeps_the_turn_and_the_count(read):
    reader = practising(read, 1, "line")
    reader.part("echo").check()
    reader.pause_in_turn()
    reader.part("script").select_option("iast")
    reader.part("speed").select_option("0.5")
    expect(reader.part("status")).to_have_text("Your turn · 1/2")
    expect(reader.lit_line).to_contain_text("satyaṃ")
    assert reader.audio("muted")


def test_hiding_covers_what_was_heard_before(read):
    reader = read()
    reader.options(0)
    reader.seek_to_line(1)
    reader.words(1).last.click()
    reader.until_audio("audio.ended")
    reader.part("hide").check()
    assert all(reader.page.locator("[data-times] > span").evaluate_all(HIDDEN))


def test_hidden_words_appear_as_they_are_heard(read):
    reader = read()
    reader.options(1)
    reader.part("hide").check()
    words = reader.words(1)
    assert words.evaluate_all(HIDDEN) == [True] * 6
    reader.seek_to_line(1)
    assert words.evaluate_all(HIDDEN) == [False] * 2 + [True] * 4
    reader.part("play").click()
    reader.until_audio("audio.ended")
    assert words.evaluate_all(HIDDEN) == [False] * 6
    assert all(reader.words(0).evaluate_all(HIDDEN))
    reader.part("close").click()
    assert not any(reader.words(0).evaluate_all(HIDDEN))


@again_if_starved
def test_repeating_goes_on_where_no_frames_are_drawn(read):
    reader = practising(read, 1, "range")
    reader.part("to").select_option(index=0)
    reader.page.evaluate("() => { window.requestAnimationFrame = () => 0 }")
    assert counted(reader.journal_until("audio.paused")) == [(0, "1/2"), (0, "2/2")]
