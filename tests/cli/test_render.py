import logging
import signal

import pytest

from mkdocs_vachaka.render import progress
from tests.sites import KRISHNA, Site, cli, fence, sutras, wait_for


def test_render_fills_the_cache_of_a_site_that_does_not_render(tmp_path, standin_voice):
    site = Site(tmp_path, fence(KRISHNA), render=False, **standin_voice)
    assert "(2 takes)" in cli(site, "render").stderr
    assert not site.out.exists() and "1 cached" in site.build().log


@pytest.fixture
def long_site(tmp_path, standin_voice):
    return Site(tmp_path, "".join(map(fence, sutras(500))), **standin_voice | {"steps": 200})


def test_max_time_stops_cleanly(long_site):
    assert "Stopped early" in cli(long_site, "render", "--max-time", "4s").stderr
    assert len(long_site.entries("take")) < 500
    assert " 0 damaged" in cli(long_site, "cache", "verify").stdout


def test_a_runners_sigterm_keeps_what_was_made(long_site):
    render = long_site.start("mkdocs_vachaka", "render")
    wait_for(lambda: long_site.entries("take"))
    render.send_signal(signal.SIGTERM)
    assert "Traceback" not in render.communicate(timeout=60)[0] and render.returncode == 1
    assert [path.name for path in long_site.cache.glob("cache.db*")] == ["cache.db"]


@pytest.mark.parametrize("option", ["--shard=0/2", "--shard=3/2", "--max-time=soon", "--workers=2"])
def test_bad_options(tmp_path, option):
    assert option.split("=")[0] in cli(tmp_path, "render", option, status=2).stderr


def test_progress_in_a_log_is_a_line_now_and_then(monkeypatch, caplog):
    now = 0
    monkeypatch.setattr(progress.time, "monotonic", lambda: now)
    caplog.set_level(logging.INFO)
    meter = progress.Progress()
    meter.expect("pieces", [10] * 100)
    meter.expect("recitations", [20] * 50)
    for stage, size in [("pieces", 10)] * 3 + [("recitations", 20)]:
        now += 10
        meter.advance(stage, size)
    assert caplog.messages == [
        "vachaka: 1 of 100 pieces, 0 of 50 recitations, about 16 min left",
        "vachaka: 3 of 100 pieces, 1 of 50 recitations, about 33 min left",
    ]
