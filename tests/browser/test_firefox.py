"""The core of the player in a stock Firefox, which Playwright cannot drive."""

import gc
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from marionette_driver import By
from marionette_driver.marionette import Marionette

from tests.browser.pages import (
    AUDIO,
    EAR,
    FINISHED,
    FIRST_HEARD,
    JOURNAL,
    SAMPLES,
    again_if_starved,
    assert_lit_in_time,
    unavailable,
    word_times,
)
from tests.sites import wait_for

# Firefox looks up no host, so its own background services stay on this machine.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0}


@pytest.fixture(scope="module")
def silent_speaker():
    """Firefox plays nothing without a sound device, so it gets one that discards the sound."""
    program = shutil.which("pulseaudio") or unavailable("pulseaudio, as Firefox's sound device")
    # A socket's path must be short, which pytest's folders are not.
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        socket = Path(folder, "socket")
        server = subprocess.Popen(
            [
                program,
                "-n",
                "--exit-idle-time=-1",
                "--load=module-null-sink norewinds=1",
                f"--load=module-native-protocol-unix auth-anonymous=1 socket={socket}",
            ],
            env={"HOME": folder, "XDG_RUNTIME_DIR": folder},
            stderr=subprocess.DEVNULL,
        )
        try:
            wait_for(socket.exists)
            patch.setenv("PULSE_SERVER", f"unix:{socket}")
            yield
        finally:
            server.terminate()
            server.wait()


@pytest.fixture(scope="module")
def firefox(silent_speaker, tmp_path_factory):
    path = shutil.which("firefox-esr") or shutil.which("firefox") or unavailable("Firefox")
    log = tmp_path_factory.mktemp("firefox") / "log"
    driver = Marionette(bin=path, headless=True, port=0, gecko_log=str(log), prefs=OFFLINE)
    try:
        driver.start_session()
        driver.timeout.script = 120
        yield driver
    finally:
        driver.cleanup()
        # Its profile has a finaliser that fails if it is left until Python exits.
        driver.instance = None
        gc.collect()


class Tab:
    def __init__(self, driver):
        self.driver = driver

    def open(self, url):
        """A page with nothing remembered from earlier ones."""
        self.driver.navigate(url)
        self.value("localStorage.clear()")
        self.driver.refresh()
        self.driver.execute_script(EAR, sandbox=None)

    def reset_if_starved(self):
        if starved := self.value("window.starved"):
            self.open(self.driver.get_url())
        return starved

    def value(self, expression):
        return self.driver.execute_script(f"return {expression}", sandbox=None)

    def click(self, selector, nth=0):
        self.driver.find_elements(By.CSS_SELECTOR, selector)[nth].click()

    def until_audio(self, condition):
        wait_for(lambda: self.value(f"(audio => Boolean({condition}))({AUDIO})"))


@pytest.fixture
def tab(firefox, site):
    tab = Tab(firefox)
    tab.open(site().url + "index.html")
    return tab


@pytest.mark.parametrize("speed", [0.75, 1.5])
@again_if_starved
def test_a_click_starts_at_its_word_and_the_right_words_are_lit(tab, site, speed):
    words = word_times(site().folder)
    tab.click(".vachaka-play")
    tab.click(f"[data-part=speed] [value='{speed}']")
    tab.click("[data-part=close]")
    tab.value(f"({SAMPLES})()")
    tab.click("[data-times] > span", 1)
    assert_lit_in_time(wait_for(lambda: tab.value("window.samples")), words, speed)
    assert tab.value(FIRST_HEARD) == pytest.approx(words[1][1], abs=50)
    assert tab.value(f"[{AUDIO}.playbackRate, {AUDIO}.preservesPitch]") == [speed, True]


@again_if_starved
def test_lines_repeat_with_a_turn_for_the_reader_in_another_script(tab):
    tab.click(".vachaka-play", 1)
    tab.until_audio("audio.ended")
    tab.click("[data-part=options]")
    tab.click("[data-part=repeat] [value=line]")
    tab.click("[data-part=script] [value=iast]")
    tab.click("[data-part=echo]")
    tab.click("[data-part=speed] [value='1.5']")
    tab.value("document.querySelector('[data-part=times]').value = 2")
    tab.value(f"({JOURNAL})()")
    tab.click("[data-part=play]")
    tab.until_audio(f"journal.length && {FINISHED}")
    rounds = ["1/2", "Your turn · 1/2", "2/2", "Your turn · 2/2"]
    notes = [note for note in tab.value("journal") if note[2]]
    assert notes == [[1, line, status] for line in range(3) for status in rounds]
    assert tab.value("document.querySelectorAll('[data-times]')[2].innerText").startswith("satyaṃ")


@again_if_starved
def test_the_page_plays_through(tab, site):
    tab.open(site().url + "far.html")
    tab.value(f"({JOURNAL})()")
    tab.click(".vachaka-more")
    tab.click("[data-part=options]")
    tab.click("[data-part=page]")
    tab.until_audio("audio.ended && journal.at(-1)?.[0] == 4")
    assert [note[:2] for note in tab.value("journal")] == [[0, 0], [3, 0], [3, 1], [3, 2], [4, 0]]
