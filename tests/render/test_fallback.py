"""`voice: auto`."""

import pytest

from mkdocs_vachaka.render import fallback
from tests.sites import KARMA, KRISHNA, Site, fence


@pytest.fixture
def site(tmp_path, standin_voice, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    return Site(tmp_path, fence(KRISHNA), **standin_voice | {"voice": "auto"})


@pytest.fixture
def half_rendered(site):
    site.configure(voice="vagdhenu")
    site.build()
    site.configure(voice="auto")
    site.write(fence(KRISHNA) + fence(KARMA))
    return site


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setattr(fallback, "has_gpu", lambda settings: True)


def voices(site):
    return [block["voice"] for block in site.blocks]


def test_with_no_gpu_it_previews_with_one_warning_every_time(site):
    site.write(fence(KRISHNA) + fence(KARMA))
    for _ in range(2):
        [warning] = site.build().warnings
        assert "preview voice for 2 blocks" in warning and "no GPU" in warning
    assert voices(site) == ["preview"] * 2


def test_with_a_gpu_it_renders_and_replaces_the_preview(site, request):
    site.build()
    request.getfixturevalue("gpu")
    site.build(strict=True)
    assert voices(site) == ["vagdhenu"]


def test_a_failure_is_never_a_reason_to_preview(site, gpu):
    site.configure(model="./nowhere")
    assert "nowhere" in site.error() and not site.entries("preview")


def test_it_takes_vagdhenu_from_the_cache_with_no_warning(half_rendered):
    half_rendered.write(fence(KRISHNA))
    half_rendered.build(strict=True, command="gh-deploy")
    assert voices(half_rendered) == ["vagdhenu"]


def test_it_stops_when_deploying(site):
    assert "index.md, block 1" in site.error(command="gh-deploy")


def test_it_stops_in_ci(site, monkeypatch):
    monkeypatch.setenv("CI", "true")
    assert "this is CI" in site.error()
    site.configure(voice="preview")
    site.build(strict=True)


def test_it_stops_when_the_cache_holds_vagdhenu_audio(half_rendered):
    message = half_rendered.error()
    assert "block 2" in message and "block 1 " not in message and "voice: preview" in message


def test_serve_plays_what_is_cached_and_previews_the_rest(half_rendered, gpu, monkeypatch):
    monkeypatch.setenv("CI", "true")
    half_rendered.build(command="serve")
    assert voices(half_rendered) == ["vagdhenu", "preview"]


def test_render_false_renders_no_preview_either(site):
    site.configure(render=False)
    assert "index.md, block 1" in site.error() and not site.entries("preview")


def test_vagdhenu_on_a_cpu_says_first_how_long_it_will_take(site):
    site.configure(voice="vagdhenu")
    log = site.build(strict=True).log
    assert log.index("2 pieces with Vāgdhenu on a CPU will take about") < log.index("1 rendered")


def test_serve_keeps_the_model_between_rebuilds(site, monkeypatch):
    from mkdocs_vachaka.site.plugin import VachakaPlugin
    from mkdocs_vachaka.voices.vagdhenu.voice import Vagdhenu

    loads, load = [], Vagdhenu.__init__
    monkeypatch.setattr(Vagdhenu, "__init__", lambda *a, **k: loads.append(load(*a, **k)))
    site.configure(voice="vagdhenu")
    with monkeypatch.context() as running:
        running.delattr(VachakaPlugin, "on_shutdown")
        site.build(command="serve")
    site.write(fence(KARMA))
    assert site.build(command="serve").takes == 2 and len(loads) == 1
