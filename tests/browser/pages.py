"""The pages that the browser tests read, and the means of reading them."""

import json
import os
from functools import wraps
from itertools import pairwise

import pytest
from playwright.sync_api import expect

SLOKA = """```sanskrit title="Gītā 2.47"
कर्मण्येवाधिकारस्ते मा फलेषु कदाचन ।
मा कर्मफलहेतुर्भूर्मा ते सङ्गोऽस्त्वकर्मणि ॥ ४७ ॥
> Your right is to the deed alone.
```
"""
SAYINGS = """```sanskrit title="Sayings" kind=read
सत्यं वद ॥

धर्मं चर ॥

तत्त्वम् असि ॥
```
"""
SHORT = "```sanskrit kind=read\nसत्यं वद ॥\n```\n"
SPOKEN_TO = """```sanskrit title="Gītā 2.4"
अर्जुन उवाच ।
कथं भीष्ममहं सङ्ख्ये द्रोणं च मधुसूदन ।
इषुभिः प्रतियोत्स्यामि पूजार्हावरिसूदन ॥ ४ ॥

इति शम् ॥
```
"""
SILENT = "```sanskrit recite=false\nधर्मं चर ॥\n```\n"
GAP = '\n<div style="height: 150vh"></div>\n\n'
FOLDED = f'<details markdown="1"><summary>Folded</summary>\n\n{SHORT}\n</details>\n'

PAGES = {
    "index.md": "\n".join(["# Verses\n\n[Onward](far.md)\n", SLOKA, SAYINGS, SPOKEN_TO, SILENT]),
    "far.md": "\n".join(["# Far apart\n", SHORT, SILENT, FOLDED, GAP, SAYINGS, GAP, SHORT, GAP]),
}

AUDIO = "document.querySelector('.vachaka-dock audio')"
PAUSE_IN_TURN = f"""() => new MutationObserver(() => {AUDIO}.muted && {AUDIO}.pause())
  .observe(document.querySelector('.vachaka-bar'), {{attributeFilter: ['data-state']}})"""

# The audio can reach its end between rounds, too; only the last end leaves no status.
FINISHED = "audio.ended && !document.querySelector('[data-part=status]').textContent"

# Notes where the audio has played. Chromium's own `played` counts a starting position as played.
EAR = """for (const type of ['loadstart', 'seeking', 'playing', 'timeupdate']) {
  addEventListener(type, ({target: audio}) => {
    if (type == 'loadstart') window.places = [];
    else if (audio.readyState && (audio.ended || !audio.paused)) {
      places.push(audio.currentTime * 1000);
    }
  }, true);
}
// Audio that a test wants to find playing goes round until the test gets to it.
addEventListener('loadstart', ({target: audio}) => {
  audio.loop = Boolean(window.looping);
  window.looping = false;
}, true);
// Notes whether the machine kept the page waiting for as long as a word while the audio ran on.
addEventListener('playing', () => {
  let last = performance.now();
  window.watch ??= setInterval(() => {
    window.starved ||= performance.now() - last > 250;
    last = performance.now();
  }, 20);
}, true);"""
# Until a new file has begun to load, `places` are still those of the last one.
SOUNDING = f"""window.places && {AUDIO}?.readyState &&
  (Math.max(...places) > Math.min(...places) + 20 || places.length && {AUDIO}.ended)"""
FIRST_HEARD = "Math.min(...places)"

# Notes each change of block, line, state or status, as the reader would see it.
JOURNAL = """() => {
  window.journal = [];
  new MutationObserver(() => {
    const line = document.querySelector('.vachaka-line[aria-current]');
    if (!line) return;
    const block = line.closest('vachaka-verse');
    const note = [
      [...document.querySelectorAll('vachaka-verse')].indexOf(block),
      [...block.querySelectorAll('.vachaka-line')].indexOf(line),
      document.querySelector('[data-part=status]').textContent,
    ];
    const sounding = block.dataset.state != 'paused';
    if (sounding && String(note) != String(journal.at(-1))) journal.push(note);
  }).observe(document.body, {subtree: true, attributes: true, childList: true});
}"""

# Notes the audio's clock and the lit word on every frame, from the next click until the audio ends.
SAMPLES = f"""() => addEventListener('click', () => {{
  const audio = {AUDIO};
  const words = [...document.querySelectorAll('vachaka-verse[data-state] [data-times] > span')];
  const samples = [];
  (function sample() {{
    const lit = words.findIndex((word) => word.hasAttribute('aria-current'));
    if (audio.readyState && !audio.seeking) samples.push([audio.currentTime * 1000, lit]);
    if (audio.ended) window.samples = samples;
    else requestAnimationFrame(sample);
  }})();
}}, {{once: true}})"""

TRIES = 8


def again_if_starved(test):
    """For a test that has to see words or lines as they go by.

    Audio runs on while a loaded machine holds up its page. A failure on a page that was held up
    says nothing of the player, so the test starts afresh. Any other failure stands.
    """

    @wraps(test)
    def patient(**fixtures):
        browser = fixtures.get("read") or fixtures["tab"]
        for _ in range(TRIES - 1):
            try:
                return test(**fixtures)
            except AssertionError:
                if not browser.reset_if_starved():
                    raise
        return test(**fixtures)

    return patient


def unavailable(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def word_times(site_dir, first_word="कर्मण्येवाधिकारस्ते"):
    """The manifest's words for the block that starts with a given word."""
    blocks = json.loads((site_dir / "vachaka/manifest.json").read_text("utf-8"))["blocks"]
    lists = ([w for line in block["lines"] if line for w in line["w"]] for block in blocks)
    return next(words for words in lists if words[0][0] == first_word)


def assert_lit_in_time(samples, words, speed=1):
    """Each frame shows a word that sounded within 50 ms of the time since the frame before."""
    slack = 50 * min(speed, 1)
    for (before, _), (clock, lit) in pairwise(samples):
        earliest, latest = before - slack, clock + slack
        if lit < 0:
            assert not any(start < earliest and latest < end for _, start, end in words), clock
        else:
            until = words[lit + 1][1] if lit + 1 < len(words) else words[lit][2]
            assert words[lit][1] <= latest and earliest <= until, (clock, words[lit])
    assert len({lit for _, lit in samples if lit >= 0}) >= 2


class Reader:
    """A reader at one page."""

    def __init__(self, page):
        self.page = page
        self.blocks = page.locator("vachaka-verse")
        self.bar = page.locator(".vachaka-bar")
        self.lit_word = page.locator(".vachaka-line > [aria-current]")
        self.lit_line = page.locator(".vachaka-line[aria-current]")

    def part(self, name):
        return self.bar.locator(f"[data-part={name}]")

    def words(self, block=0):
        return self.blocks.nth(block).locator(".vachaka-line > span")

    def audio(self, expression):
        return self.page.evaluate(f"{AUDIO}.{expression}")

    def until_audio(self, condition):
        self.page.wait_for_function(f"(audio => audio && {condition})({AUDIO})", polling=20)

    def play(self, block=0):
        """Start a block, which then plays until it is stopped."""
        self.page.evaluate("window.places = [], window.looping = true")
        self.blocks.nth(block).locator(".vachaka-play").click()
        self.until_sounding()

    def until_sounding(self):
        self.page.wait_for_function(SOUNDING, polling=20)

    def first_heard_ms(self):
        self.until_sounding()
        return self.page.evaluate(FIRST_HEARD)

    def options(self, block=0):
        self.blocks.nth(block).locator(".vachaka-more").click()
        expect(self.part("panel")).to_be_visible()

    def pause_in_turn(self):
        """Play, and pause as the reader's turn begins."""
        self.page.evaluate(PAUSE_IN_TURN)
        self.part("play").click()
        self.until_audio("audio.paused && audio.muted")

    def seek_to_line(self, number):
        line = self.page.locator("vachaka-verse[data-state] [data-times]").nth(number)
        self.part("seek").fill(line.get_attribute("data-times").split()[0])

    def journal_until(self, condition):
        """Press play, and return what was shown until the audio meets a condition."""
        self.page.evaluate(JOURNAL)
        self.part("play").click()
        self.until_sounding()
        self.until_audio(condition)
        return [tuple(note) for note in self.page.evaluate("journal")]
