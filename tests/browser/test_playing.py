import pytest
from playwright.sync_api import expect

from tests.browser.pages import AUDIO, SAMPLES, again_if_starved, assert_lit_in_time, word_times

BOXES = """words => words.map((word) => {
  const {x, y, width, height} = word.getBoundingClientRect();
  return [x + scrollX, y + scrollY, width, height];
})"""


@pytest.mark.parametrize("speed", [0.5, 1, 1.5])
@again_if_starved
def test_the_right_word_is_lit_at_any_speed_and_after_a_seek(read, site, speed):
    reader = read()
    reader.options()
    reader.part("speed").select_option(str(speed))
    reader.page.evaluate(SAMPLES)
    reader.words().nth(0 if speed > 1 else 5).click()
    samples = reader.page.wait_for_function("window.samples").json_value()
    assert_lit_in_time(samples, word_times(site().folder), speed)
    assert (reader.audio("playbackRate"), reader.audio("preservesPitch")) == (speed, True)
    assert reader.audio("webkitAudioDecodedByteCount") > 0
    expect(reader.lit_word).to_have_count(0)


def test_a_click_starts_at_that_word_and_the_button_pauses(read, site):
    reader = read()
    reader.words().nth(2).click()
    reader.until_sounding()
    start = word_times(site().folder)[2][1]
    assert reader.first_heard_ms() == pytest.approx(start, abs=50)
    reader.play(1)
    reader.play(0)
    reader.page.get_by_role("button", name="Pause: Gītā 2.47").click()
    assert reader.audio("paused")
    expect(reader.page.get_by_role("button", name="Play: Gītā 2.47")).to_be_visible()


def test_the_highlight_is_underlined_and_moves_nothing(read):
    reader = read()
    at_rest = reader.words().evaluate_all(BOXES)
    reader.options()
    reader.seek_to_line(0)
    expect(reader.lit_word).to_have_css("text-decoration-line", "underline")
    assert reader.words().evaluate_all(BOXES) == at_rest
    reader.part("hide").check()
    assert reader.words().evaluate_all(BOXES) == at_rest


def test_one_block_sounds_at_a_time(read):
    reader = read()
    reader.play(0)
    first = reader.audio("src")
    reader.play(2)
    assert reader.audio("src") != first
    expect(reader.page.locator("audio")).to_have_count(1)
    expect(reader.blocks.nth(0).locator("[aria-current]")).to_have_count(0)
    expect(reader.blocks.nth(2).locator(".vachaka-line[aria-current]")).to_have_count(1)


def test_selecting_text_plays_nothing_and_copies_the_verse(read):
    reader = read()
    box = reader.words().first.bounding_box()
    reader.page.mouse.move(box["x"] + 2, box["y"] + box["height"] / 2)
    reader.page.mouse.down()
    reader.page.mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] / 2, steps=4)
    reader.page.mouse.up()
    assert reader.page.evaluate("String(getSelection())") == "कर्मण्येवाधिकारस्ते"
    expect(reader.bar).to_have_count(0)
    copied = reader.blocks.first.locator(".vachaka-line").evaluate_all(
        "([a, b]) => (getSelection().setBaseAndExtent(a, 0, b, 2), String(getSelection()))"
    )
    assert copied == "कर्मण्येवाधिकारस्ते मा फलेषु कदाचन ।\nमा "


def test_the_seek_bar_and_line_buttons_move_the_highlight(read, site):
    reader = read()
    reader.play()
    reader.part("play").click()
    word, start, end = word_times(site().folder)[5]
    reader.part("seek").fill(str((start + end) // 2))
    expect(reader.lit_word).to_have_text(word)
    expect(reader.part("time")).to_contain_text(f"0:{(start + end) // 2000:02} / 0:")
    reader.part("next").click()
    expect(reader.lit_line).to_have_text("सत्यं वद ॥")
    reader.part("previous").click()
    expect(reader.lit_line).to_contain_text("४७")
    reader.part("previous").click()
    expect(reader.lit_word).to_have_text("कर्मण्येवाधिकारस्ते")


def test_the_keyboard_does_everything_without_a_stop_on_each_word(read):
    reader = read()
    page, keys = reader.page, reader.page.keyboard
    reader.blocks.first.locator(".vachaka-play").focus()
    for _ in "metre", "options", "next block":
        keys.press("Tab")
    button = page.get_by_role("button", name="Play: Sayings")
    expect(button).to_be_focused()
    keys.press("Shift+Tab")
    keys.press("Enter")
    keys.press("Tab")
    expect(reader.part("repeat")).to_be_focused()
    keys.press("Escape")
    expect(reader.part("options")).to_be_focused()
    keys.press("Enter")
    keys.press("Tab")
    expect(reader.part("repeat")).to_be_focused()
    keys.press("Escape")
    keys.press("ArrowLeft")
    expect(reader.lit_word).to_have_text("कर्मण्येवाधिकारस्ते")
    keys.press("Shift+ArrowRight")
    expect(reader.lit_word).to_have_text("मा")
    keys.press("ArrowRight")
    expect(reader.lit_line).to_contain_text("४७")
    keys.press("Escape")
    expect(reader.bar).to_have_count(0)
    expect(page.get_by_role("button", name="Play: Gītā 2.47")).to_be_focused()
    page.evaluate("window.looping = true")
    keys.press("Enter")
    reader.until_sounding()
    keys.press("Space")
    assert reader.audio("paused")


def test_the_script_switch_keeps_the_highlight_and_is_remembered_with_the_speed(read):
    reader = read()
    line = reader.blocks.first.locator(".vachaka-line").first
    typed = line.text_content()
    reader.options()
    reader.seek_to_line(0)
    reader.part("script").select_option(label="IAST")
    reader.part("speed").select_option("0.75")
    expect(reader.lit_word).to_have_text("karmaṇyevādhikāraste")
    expect(line).to_have_attribute("lang", "sa-Latn")
    expect(reader.blocks.last).to_contain_text("dharmaṃ cara")
    reader.page.reload()
    expect(reader.words().nth(2)).to_have_text("phaleṣu")
    reader.play()
    assert reader.audio("playbackRate") == 0.75
    reader.part("options").click()
    reader.part("script").select_option(label="Kannada")
    expect(reader.words().nth(2)).to_have_text("ಫಲೇಷು")
    reader.part("script").select_option(label="Devanagari")
    expect(line).to_have_text(typed)


def test_a_block_with_no_sound_still_offers_the_scripts(read):
    reader = read()
    reader.options(3)
    expect(reader.part("play")).to_be_hidden()
    reader.part("script").select_option("iast")
    expect(reader.blocks.last).to_contain_text("dharmaṃ cara")


def test_every_script_has_a_name_of_its_own(read, site):
    reader = read(site=site("scripts"), locale="en-US")
    reader.options()
    names = reader.part("script").locator("option").all_text_contents()
    assert names == ["Devanagari", "Assamese", "Bangla", "Grantha", "Sharada", "IAST"]


def test_the_metre_opens_its_pattern(read):
    reader = read()
    name = reader.blocks.first.get_by_role("button", name="anuṣṭubh")
    name.click()
    expect(name).to_have_attribute("aria-expanded", "true")
    padas = reader.blocks.first.get_by_role("img")
    expect(padas).to_have_count(4)
    assert padas.nth(1).get_attribute("aria-label").split()[4:7] == ["light", "heavy", "light"]
    name.click()
    expect(padas).to_have_count(0)


def test_the_downloads_are_the_sound_and_captions_that_a_browser_reads(read, site):
    reader = read()
    reader.options()
    with reader.page.expect_download() as download:
        reader.part("audio").click()
    assert download.value.suggested_filename == "Gītā 2.47.mp3"
    assert b"synthetic" in download.value.path().read_bytes()[:2000].lower().replace(b"\0", b"")
    cues = reader.part("captions").evaluate("""link => new Promise((resolve) => {
      const track = document.createElement('track');
      track.src = link.href;
      track.onload = () => resolve(
        [...track.track.cues].map((cue) => [cue.startTime, cue.getCueAsHTML().textContent]));
      document.createElement('video').append(track);
      track.track.mode = 'hidden';
    })""")
    lines = reader.blocks.first.locator(".vachaka-line").all_text_contents()
    assert [text for _, text in cues] == lines
    assert cues[1][0] * 1000 == pytest.approx(word_times(site().folder)[4][1])


def test_a_failed_load_is_shown_and_can_be_tried_again(read):
    reader = read()
    reader.page.route("**/*.mp3", lambda route: route.fulfill(status=404))
    reader.words().nth(4).click()
    expect(reader.bar.get_by_role("alert")).to_contain_text("did not load")
    reader.page.unroute("**/*.mp3")
    reader.bar.get_by_role("button", name="Play", exact=True).click()
    assert reader.first_heard_ms() > 1000
    expect(reader.part("alert")).to_be_empty()


def test_a_slow_load_is_shown_and_gives_away_no_hidden_word(read):
    reader, held = read(), []
    reader.page.route("**/*.mp3", lambda route: held.append(route))
    reader.options()
    reader.part("hide").check()
    with reader.page.expect_request("**/*.mp3"):
        reader.words().first.click()
    expect(reader.part("play")).to_have_css("opacity", "0.5")
    expect(reader.page.locator("[data-heard]")).to_have_count(0)
    held[0].continue_()
    reader.until_sounding()
    expect(reader.part("play")).to_have_css("opacity", "1")


def test_a_refused_play_is_shown(read):
    # The page presses play by itself, which the browser's autoplay policy refuses.
    press = "onload = () => document.querySelector('.vachaka-play').click()"
    reader = read(init=press)
    expect(reader.bar.get_by_role("alert")).to_contain_text("blocked")
    assert reader.page.evaluate(f"{AUDIO}.paused")
    reader.part("play").click()
    reader.until_sounding()


def test_blocked_storage_does_no_harm(read):
    reader = read(init="Object.defineProperty(window, 'localStorage', {get() { throw Error() }})")
    reader.options()
    reader.part("script").select_option("iast")
    expect(reader.words().nth(2)).to_have_text("phaleṣu")
