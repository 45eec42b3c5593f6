import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.sites import KARMA, KRISHNA, SUTRA, Site, cli, fence

PAGE = fence(KRISHNA) + fence(KARMA)


@pytest.fixture
def site(tmp_path, scripted):
    site = Site(tmp_path / "one", PAGE, **scripted.options)
    site.build()
    return site


def test_stats(site):
    rows = [line.split() for line in cli(site, "cache", "stats").stdout.splitlines()]
    assert ["Vāgdhenu", "takes", "4"] in [row[:3] for row in rows]


def test_verify_finds_damage_and_render_mends_it(site):
    assert " 0 damaged" in cli(site, "cache", "verify").stdout
    first, second, *_ = site.entries("take")
    first.write_bytes(first.read_bytes()[:500])
    second.unlink()
    assert " 2 damaged or missing" in cli(site, "cache", "verify", status=1).stdout
    assert "(2 takes)" in cli(site, "render").stderr
    assert " 0 damaged" in cli(site, "cache", "verify").stdout


def test_prune_says_first_and_removes_only_the_unused(site):
    site.write(fence(KRISHNA))
    for refusal in ({"input": "n\n", "status": 1}, {"status": 1}):
        assert "कर्मण्येवाधिकारस्ते" in cli(site, "cache", "prune", **refusal).stdout
    cli(site, "cache", "prune", "--dry-run")
    assert len(site.entries("take")) == 4
    assert "वसुदेवसुतं" not in cli(site, "cache", "prune", input="y\n").stdout
    assert [len(site.entries(kind)) for kind in ("take", "hearing", "recitation")] == [2, 2, 1]
    site.configure(render=False, max_cer=0.5)
    site.build(strict=True)


@pytest.mark.parametrize(
    "laptop",
    [{"voice": "preview"}, {"voice": "preview", "steps": 9}, {"steps": 9}, {"model": "./absent"}],
    ids=str,
)
def test_prune_with_other_settings_keeps_vagdhenus_audio(site, laptop):
    site.configure(**laptop)
    cli(site, "cache", "prune", "--yes")
    assert len(site.entries("take")) == len(site.entries("hearing")) == 4


def test_prune_drops_takes_that_have_been_replaced(site):
    site.configure(steps=3)
    site.build()
    cli(site, "cache", "prune", "--yes")
    assert len(site.entries("take")) == 4 and site.build().takes == 0


@pytest.mark.parametrize("page", ["No blocks", fence(KRISHNA, "metre=typo"), fence(KRISHNA, "x=1")])
def test_prune_removes_nothing_from_a_site_that_it_cannot_read(site, page):
    site.write(page)
    cli(site, "cache", "prune", "--yes", status=1)
    assert len(site.entries("take")) == 4


def test_prune_keeps_drafts(site):
    site.mkdocs["draft_docs"] = "draft.md"
    site.configure()
    site.write(fence(KRISHNA))
    site.write(fence(KARMA), "draft.md")
    cli(site, "cache", "prune", "--yes")
    assert len(site.entries("take")) == 4


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_export_and_import_merge(site, tmp_path):
    other = Site(tmp_path / "two", fence(SUTRA), **site.options)
    other.build()
    export = tmp_path / "export"
    cli(site, "cache", "export", export)
    first = files(export)
    assert cli(site, "cache", "export", export).stdout.startswith("0 copied")
    assert files(export) == first and not list(export.glob("*.db"))
    cli(other, "cache", "import", export)
    other.write(PAGE + fence(SUTRA))
    other.configure(render=False)
    other.build(strict=True)
    assert other.blocks[:2] == site.blocks


def test_an_import_takes_only_whole_entries_and_writes_only_in_the_cache(site, tmp_path):
    export = tmp_path / "export"
    cli(site, "cache", "export", export)
    damaged, renamed, *_ = sorted(export.glob("take/*/*.val"))
    damaged.write_bytes(damaged.read_bytes()[:-1])
    key = f"take/{renamed.stem}".encode()
    renamed.write_bytes(renamed.read_bytes().replace(key, b"take/../../../escaped"))
    (renamed.parent / "stray.val").write_text("x")
    before = files(tmp_path)
    result = cli(tmp_path, "cache", "import", export, "--cache-dir", "deep/new")
    assert "2 damaged" in result.stdout and damaged.name in result.stderr
    added = files(tmp_path).keys() - before.keys()
    assert all(path.is_relative_to("deep/new") for path in added)
    assert len([path for path in added if "take" in path.parts]) == 2


def test_an_import_of_something_else_or_newer_is_refused(site, tmp_path):
    assert "not an export" in cli(site, "cache", "import", tmp_path, status=1).stderr
    (tmp_path / "FORMAT").write_text("2")
    for command in ("import", "export"):
        assert "Upgrade" in cli(site, "cache", command, tmp_path, status=1).stderr


def test_an_export_in_format_1_still_builds(tmp_path):
    """These files are never to be made again: they stand for users' hours of GPU time."""
    site = Site(tmp_path, fence("ॐ नमः शिवाय ॥"), voice="vagdhenu", render=False)
    cli(site, "cache", "import", Path(__file__).parent / "export_format_1")
    site.build(strict=True)
    [block] = site.blocks
    assert block["parts"][0]["cer"] == 0
    assert block["lines"][0]["w"] == [["ॐ", 0, 100], ["नमः", 100, 200], ["शिवाय", 200, 400]]


@pytest.mark.parametrize("command", [["stats"], ["verify"], ["export", "out"]])
def test_a_mistyped_cache_is_not_an_empty_one(tmp_path, command):
    assert "typo" in cli(tmp_path, "cache", *command, "--cache-dir=typo", status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_file_that_is_no_configuration(tmp_path):
    (tmp_path / "mkdocs.yml").write_text("- a list")
    assert "not a site's configuration" in cli(tmp_path, "cache", "stats", status=1).stderr


def test_prune_frees_a_disk_that_is_really_full(tmp_path):
    (tmp_path / "disk").mkdir()
    private, mount = ["unshare", "-rm", "sh", "-ec"], "mount -t tmpfs -o size=4m tmpfs disk"
    if not shutil.which("unshare") or subprocess.call([*private, mount], cwd=tmp_path):
        pytest.skip("cannot mount a small disk")
    site = Site(tmp_path, {"index.md": fence(SUTRA), "old.md": PAGE}, cache_dir="disk/cache")
    script = f"""{mount}
        "$0" -m mkdocs build
        cat /dev/zero > disk/filler || rm docs/old.md
        "$0" -m mkdocs_vachaka cache prune --yes
        "$0" -m mkdocs_vachaka cache verify"""
    output = subprocess.check_output([*private, script, sys.executable], cwd=site.folder, text=True)
    assert "Removed 8." in output and "3 whole, 0 damaged" in output
