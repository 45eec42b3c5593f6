"""Measures the player in Chromium: its size, its highlight's lag, and a page of 700 verses.

    python -m benchmarks.player

The page is 360 px wide, in the mkdocs theme with two more scripts, and its audio really plays.
Lag is how far the audio's clock is past a word's start when the word is lit, in real time. It
leaves out the display's delay and the speaker's. CPU times are those of the page's main thread.
"""

import argparse
import gzip
import shutil
import statistics
import tempfile
from collections.abc import Callable
from itertools import cycle, islice, pairwise
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from tests.sites import KARMA, Site, fence

VERSES = 700
SHORT_WORDS = "न त्वेवाहं जातु नासं न त्वं नेमे जनाधिपाः ।\nन चैव न भविष्यामः सर्वे वयमतः परम् ॥"
SPEEDS = ("0.5", "1", "1.5")
PHONE = {"width": 360, "height": 740}

WATCH = """() => {
  window.lags = [];
  window.stamps = [];
  requestAnimationFrame(function note(stamp) {
    stamps.push(stamp);
    requestAnimationFrame(note);
  });
  const audio = document.querySelector('audio');
  new MutationObserver((changes) => {
    for (const {target: word} of changes) {
      const {dataset, children} = word.parentNode;
      if (!dataset.times || !word.hasAttribute('aria-current') || audio.paused) continue;
      const start = dataset.times.split(' ')[[...children].indexOf(word)];
      // The first word of a file can be lit while the file is still loading.
      if (audio.readyState) lags.push((audio.currentTime * 1000 - start) / audio.playbackRate);
    }
  }).observe(document.body, {subtree: true, attributeFilter: ['aria-current']});
}"""
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


def build(folder: Path) -> Site:
    """Two verses in turn, so that little has to be rendered."""
    page = "".join(map(fence, islice(cycle([SHORT_WORDS, KARMA]), VERSES)))
    theme = {"theme": {"name": "mkdocs", "highlightjs": False}}
    site = Site(folder, page, theme, scripts=["iast", "kannada"])
    site.build()
    return site


def sizes(site: Site) -> None:
    for name in "player.js", "player.css":
        data = (site.out / "vachaka" / name).read_bytes()
        print(f"{name:<11}{len(data):,} bytes, {len(gzip.compress(data, 6)):,} gzipped")
    print(f"markup     {len(site.html().encode()) / VERSES:,.0f} bytes a verse")


def cpu_ms(page: Page, action: Callable[[], object]) -> float:
    """What an action costs, up to the frame that shows it."""
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    action()
    page.evaluate(PAINTED)
    metrics = devtools.send("Performance.getMetrics")["metrics"]
    devtools.detach()
    return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")


def loading(browser: Browser, site: Site, repeats: int) -> None:
    # The same page without the script shows how much of the cost is the text's own.
    bare = site.html().replace("vachaka/player.js", "vachaka/absent.js")
    (site.out / "bare.html").write_text(bare, "utf-8")

    def load(name: str) -> float:
        with browser.new_page(viewport=PHONE) as page:
            return cpu_ms(page, lambda: page.goto((site.out / name).as_uri()))

    runs = [(load("index.html"), load("bare.html")) for _ in range(repeats)]
    full, without = map(statistics.median, zip(*runs, strict=True))
    print(f"{VERSES} verses")
    print(f"  load     {full:.0f} ms of CPU, against {without:.0f} ms without the script")


def playing(browser: Browser, site: Site, seconds: float) -> None:
    page = browser.new_page(viewport=PHONE)
    page.goto((site.out / "index.html").as_uri())
    page.locator(".vachaka-more").nth(VERSES // 2).click()
    switch = cpu_ms(page, lambda: page.select_option("[data-part=script]", "iast"))
    print(f"  script   {switch:.0f} ms of CPU to switch every verse")
    page.select_option("[data-part=script]", "devanagari")
    page.click("[data-part=options]")
    page.evaluate(WATCH)
    page.click("[data-part=page]")
    for speed in SPEEDS:
        page.select_option("[data-part=speed]", speed)
        page.evaluate("lags = [], stamps = []")
        busy = cpu_ms(page, lambda: page.wait_for_timeout(1000 * seconds))
        lags, stamps = page.evaluate("[lags, stamps]")
        frames = [later - earlier for earlier, later in pairwise(stamps)]
        print(
            f"  at {speed + 'x':<6}lag {statistics.median(lags):.0f} ms at the median and "
            f"{max(lags):.0f} ms at worst, over {len(lags)} words; "
            f"{1000 / statistics.mean(frames):.0f} frames a second, "
            f"the longest {max(frames):.0f} ms; {busy / sum(frames):.0%} of a core"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="of play at each speed")
    parser.add_argument("--repeats", type=int, default=3, help="of each load")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        site = build(Path(scratch))
        sizes(site)
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        print(f"Chromium {browser.version}")
        loading(browser, site, arguments.repeats)
        playing(browser, site, arguments.seconds)


if __name__ == "__main__":
    main()
