import pytest
from playwright.sync_api import expect

from tests.browser.pages import AUDIO, JOURNAL, again_if_starved

LAST_BLOCK_ENDED = (
    "audio.ended && [...document.querySelectorAll('vachaka-verse')].pop().dataset.state"
)


def play_the_page(reader):
    reader.page.evaluate(JOURNAL)
    reader.options()
    reader.part("options").click()
    reader.bar.get_by_role("button", name="Play the page").click()


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
@again_if_starved
def test_the_page_plays_through_and_scrolls_along(read, motion):
    spy = """const scroll = scrollTo;
      window.scrolls = [];
      window.scrollTo = (to) => (scrolls.push(to.behavior), scroll(to));"""
    reader = read("far.html", init=spy, reduced_motion=motion)
    play_the_page(reader)
    reader.until_audio(LAST_BLOCK_ENDED)
    heard = [note[:2] for note in reader.page.evaluate("journal")]
    assert heard == [[0, 0], [3, 0], [3, 1], [3, 2], [4, 0]]
    expect(reader.blocks.last).to_be_in_viewport(ratio=1)
    expect(reader.bar).to_be_in_viewport(ratio=1)
    assert set(reader.page.evaluate("scrolls")) == {"instant" if motion == "reduce" else "smooth"}


def test_scrolling_yields_to_the_reader_until_asked_back(read):
    reader = read("far.html", reduced_motion="reduce")
    reader.options(3)
    reader.part("repeat").select_option("line")
    reader.part("times").fill("999")
    reader.part("page").click()
    reader.until_sounding()
    reader.page.mouse.move(400, 200)
    reader.page.mouse.wheel(0, -10_000)
    reader.page.wait_for_function("scrollY == 0")
    reader.part("times").fill("1")
    reader.until_audio(LAST_BLOCK_ENDED)
    assert reader.page.evaluate("scrollY") == 0
    reader.part("title").click()
    expect(reader.blocks.last).to_be_in_viewport()


def test_a_nudge_delays_the_scrolling_and_does_not_end_it(read):
    # The player's clock stands still until the recitation has moved on, out of sight.
    reader = read("far.html", init="window.time = 1; performance.now = () => time")
    page = reader.page
    reader.options()
    reader.part("options").click()
    reader.seek_to_line(0)
    page.evaluate(f"""{AUDIO}.addEventListener('playing', () => {{
      dispatchEvent(new Event('touchmove'));
    }}, {{once: true}})""")
    reader.part("page").click()
    reader.until_audio(LAST_BLOCK_ENDED)
    assert page.evaluate("scrollY") == 0
    page.evaluate(f"time += 5000, {AUDIO}.loop = true, {AUDIO}.play()")
    expect(reader.blocks.last).to_be_in_viewport()


def test_the_lock_screen_names_the_verse_and_controls_it(read):
    spy = """window.actions = {};
      const set = navigator.mediaSession.setActionHandler.bind(navigator.mediaSession);
      navigator.mediaSession.setActionHandler = (name, act) => set(name, actions[name] = act);"""
    reader = read(init=spy)
    page = reader.page
    reader.play()
    names = page.evaluate("[navigator.mediaSession.metadata].flatMap((m) => [m.title, m.artist])")
    assert names == ["Gītā 2.47", "synthetic preview voice"]
    page.evaluate("actions.pause(), actions.seekto({seekTime: 0.5}), actions.nexttrack()")
    expect(reader.lit_line).to_contain_text("४७")
    assert page.evaluate("actions.play(), !document.querySelector('audio').paused")
    page.evaluate("actions.stop()")
    expect(reader.bar).to_have_count(0)
    assert page.evaluate("[navigator.mediaSession.metadata, actions.play]") == [None, None]


def test_a_link_leads_to_its_verse(read):
    reader = read("far.html", permissions=["clipboard-read", "clipboard-write"])
    reader.options(4)
    reader.part("link").click()
    expect(reader.part("link")).to_have_text("Link copied")
    link = reader.page.evaluate("navigator.clipboard.readText()")
    reader.page.goto("about:blank")
    reader.page.goto(link)
    expect(reader.blocks.last).to_be_in_viewport(ratio=1)


def test_700_verses_fetch_no_audio_until_asked_and_only_the_playing_one_changes(read, site):
    reader = read(site=site("long"))
    page, fetched = reader.page, []
    page.on("request", lambda request: fetched.append(request.url))
    page.reload(wait_until="networkidle")
    expect(page.locator(".vachaka-play")).to_have_count(700)
    assert not [url for url in fetched if url.endswith((".mp3", ".vtt"))]
    reader.blocks.nth(600).evaluate("""block => {
      window.strays = 0;
      new MutationObserver((changes) => {
        strays += changes.filter(({target}) => !block.contains(target)).length;
      }).observe(block.closest('[role=main]'), {subtree: true, attributes: true, childList: true});
    }""")
    reader.blocks.nth(600).locator(".vachaka-play").click()
    reader.until_audio("audio.ended")
    assert len({url for url in fetched if url.endswith(".mp3")}) == 1
    assert page.evaluate("strays") == 0
