"""The manual's examples, run."""

import re
import shlex
from functools import partial

import pytest
import yaml

import mkdocs_vachaka
from mkdocs_vachaka.site.config import VachakaConfig
from tests.shared import ROOT
from tests.sites import KRISHNA, Site, cli, fence

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    pattern = re.compile(rf"^(`{{3,}}){language}\n(.*?)^\1$", re.DOTALL | re.MULTILINE)
    return [
        pytest.param(match[2], id=f"{page.stem}-{number}")
        for page in PAGES
        for number, match in enumerate(pattern.finditer(page.read_text("utf-8")))
    ]


def test_the_manual_builds_with_no_warning_or_broken_link(tmp_path):
    site = Site(tmp_path, {}, {"validation": {"links": {"anchors": "warn"}}})
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    site.build(strict=True)
    assert len(site.blocks) >= 4


def test_the_readme_links_to_every_page_and_to_nothing_else():
    links = re.findall(r"\]\((?!http)([^)#]+)", (ROOT / "README.md").read_text("utf-8"))
    assert set(PAGES[1:]) <= {ROOT / link for link in links}
    assert all((ROOT / link).exists() for link in links)


@pytest.mark.parametrize("page", examples("markdown"))
def test_markdown(tmp_path, page):
    site = Site(tmp_path, page)
    site.build(strict=True)
    assert site.blocks


@pytest.mark.parametrize("config", examples("yaml"))
def test_yaml(tmp_path, config, monkeypatch):
    monkeypatch.delenv("CI", raising=False)
    site = Site(tmp_path, fence(KRISHNA))
    (tmp_path / "overrides").mkdir()
    site.config_file.write_text(f"site_name: Test\n{config}", "utf-8")
    site.build(command="serve")
    assert "vachaka" not in config or site.blocks


def test_the_defaults_shown_are_the_defaults():
    shown = re.search(
        r"```yaml\n(.*?)```", (ROOT / "docs/options.md").read_text("utf-8"), re.DOTALL
    )
    config = VachakaConfig()
    assert config.validate() == ([], [])
    assert yaml.safe_load(shown[1])["plugins"][0]["vachaka"] == dict(config)


@pytest.mark.parametrize("code", examples("python"))
def test_python(tmp_path, code, monkeypatch, standin_voice, standin_ear):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(mkdocs_vachaka, "Chanter", partial(mkdocs_vachaka.Chanter, **standin_voice))
    monkeypatch.setattr(mkdocs_vachaka, "Ear", partial(mkdocs_vachaka.Ear, standin_ear))
    exec(code, {})
    assert list(tmp_path.glob("*.mp3"))


def is_ours_alone(example):
    return all(line.startswith("$ mkdocs-vachaka ") for line in example.values[0].splitlines())


@pytest.mark.parametrize("session", list(filter(is_ours_alone, examples("console"))))
def test_commands(tmp_path, session):
    """Those for Ray and Zensical run in the tests of each."""
    site = Site(tmp_path / "work", fence(KRISHNA))
    [job] = [example.values[0] for example in examples("json") if '"out"' in example.values[0]]
    (site.folder / "jobs.jsonl").write_text(job, "utf-8")
    (site.folder / "verses.jsonl").write_text('{"text": "अथ योगानुशासनम्"}', "utf-8")
    commands = re.findall(r"^\$ mkdocs-vachaka (.*)", session, re.MULTILINE)
    assert commands
    for command in commands:
        assert cli(site, *shlex.split(command)).output
