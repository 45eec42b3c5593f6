"""Crashes, full disks and damage never cost a take that was stored."""

import multiprocessing
import os
import pickle
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest
import soundfile

from tests.sites import KARMA, KRISHNA, SUTRA, Site, fence, sutras, wait_for

PAGE = fence(KRISHNA) + fence(KARMA)


@pytest.fixture
def site(tmp_path, standin_voice):
    site = Site(tmp_path, PAGE, **standin_voice)
    site.build()
    return site


def assert_whole(site, blocks):
    assert len(site.blocks) == blocks
    for block in site.blocks:
        seconds = soundfile.info(site.out / block["audio"]).duration
        assert seconds * 1000 == pytest.approx(block["ms"], abs=1)
        assert block["audio"] in site.html()


def contents(paths):
    return {path: path.read_bytes() for path in paths if path.is_file()}


def test_kill_at_fifty_moments(tmp_path):
    # Forked with the imports done, so that the moments fall in the work itself.
    context = multiprocessing.get_context("forkserver")
    package = ("site.plugin", "text.planner", "voices.preview", "render.audio", "render.run")
    others = ["tests.sites", "pyloudnorm", "scipy.ndimage", "diskcache"]
    context.set_forkserver_preload([*others, *(f"mkdocs_vachaka.{name}" for name in package)])
    texts = sutras(8)

    def start(name):
        site = Site(tmp_path / name, "".join(map(fence, texts)))
        process = context.Process(target=site.build)
        process.start()
        wait_for(site.cache.exists)
        return site, process, time.monotonic()

    _, process, started = start("timing")
    process.join()
    length = time.monotonic() - started
    moments, stages = random.Random(7), set()
    for trial in range(50):
        site, process, _ = start(str(trial))
        time.sleep(length * moments.random() ** 2)
        process.kill()
        process.join()
        stored = contents(site.entries("preview"))
        assert site.build(strict=True).takes == len(texts) - len(stored)
        assert contents(stored) == stored
        assert_whole(site, len(texts))
        stages.add(len(stored))
    assert len(stages) > 2


def as_in_a_terminal():
    """A shell's background job ignores Ctrl-C, and so would any build that it starts."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@pytest.mark.parametrize("device", ["cpu", "cpu,cpu"])
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill"])
def test_a_stopped_build_leaves_no_workers(tmp_path, standin_voice, device, how):
    options = standin_voice | {"device": device, "steps": 100}
    site = Site(tmp_path, "".join(map(fence, sutras(500))), **options)
    build = site.start("mkdocs", "build", start_new_session=True, preexec_fn=as_in_a_terminal)
    wait_for(lambda: site.entries("take"))
    children = psutil.Process(build.pid).children(recursive=True)
    assert len(children) >= 2 * device.count(",")
    (os.killpg if how == signal.SIGINT else os.kill)(build.pid, how)
    output = build.communicate(timeout=60)[0]
    assert build.returncode and "Traceback" not in output, output
    assert 0 < len(site.entries("take")) < 250
    wait_for(lambda: all(map(is_gone, children)))


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_two_builds_share_a_cache(tmp_path):
    texts = sutras(120)
    cache = str(tmp_path / "cache")
    orders = {"a": texts, "b": texts[:40] + texts[:39:-1]}
    sites = [Site(tmp_path / k, "".join(map(fence, v)), cache_dir=cache) for k, v in orders.items()]
    for site, build in [(site, site.start("mkdocs", "build", "--strict")) for site in sites]:
        output = build.communicate(timeout=600)[0]
        assert build.returncode == 0, output
        assert_whole(site, len(texts))
    assert " 0 damaged" in sites[0].run("mkdocs_vachaka", "cache", "verify")


@pytest.mark.parametrize("limit", [2_000, 40_000, 100_000])
def test_the_disk_fills(tmp_path, limit):
    """The kernel refuses to grow a file past the limit: the index, a take or an mp3."""
    import resource

    site = Site(tmp_path, fence(SUTRA))
    site.build()
    stored = contents(site.entries("preview"))
    site.write(fence(SUTRA) + fence(f"{KRISHNA}\n{KARMA}"))
    hook = tmp_path / "limit.py"
    hook.write_text(
        "import resource\nfrom mkdocs.plugins import event_priority\n@event_priority(100)\n"
        f"def on_env(env, **_): resource.setrlimit({resource.RLIMIT_FSIZE}, ({limit}, {limit}))\n"
    )
    site.mkdocs["hooks"] = [hook.name]
    site.configure()
    assert "Could not write" in site.run("mkdocs", "build", status=1)
    del site.mkdocs["hooks"]
    site.configure()
    site.build(strict=True)
    assert_whole(site, 2)
    assert contents(stored) == stored and not list(site.cache.rglob("*.partial"))


def build_read_only(site, status):
    for path in [site.cache, *site.cache.rglob("*")]:
        path.chmod(0o555 if path.is_dir() else 0o444)
    # Root is bound by permissions only once it gives up the power to override them.
    bound = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    command = [*bound, sys.executable, "-m", "mkdocs", "build", "--strict"]
    before = contents(site.cache.rglob("*"))
    done = subprocess.run(command, cwd=site.folder, capture_output=True, encoding="utf-8")
    for path in [site.cache, *site.cache.rglob("*")]:
        path.chmod(0o755)
    assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
    assert contents(site.cache.rglob("*")) == before
    return done.stderr


def test_a_read_only_cache_builds_what_it_has_takes_for(site):
    site.write(PAGE + fence(f"{KARMA}\n{KRISHNA}"))
    build_read_only(site, 0)
    assert_whole(site, 3)


def test_a_read_only_cache_is_refused_before_rendering_into_it(site):
    site.write(PAGE + fence(SUTRA))
    assert "read-only" in build_read_only(site, 1)


DAMAGE = {
    "truncated": lambda path: path.write_bytes(path.read_bytes()[:-10]),
    "emptied": lambda path: path.write_bytes(b""),
    "altered": lambda path: path.write_bytes(path.read_bytes()[:-1] + b"?"),
    "swapped": lambda path: shutil.copy(max(path.parents[1].glob("*/*.val")), path),
    "missing": lambda path: path.unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("kind", ["take", "recitation", "plan"])
def test_a_damaged_entry_is_a_miss_reported_once(site, kind, damage):
    before = site.published()
    victim = site.entries(kind)[0]
    DAMAGE[damage](victim)
    if kind == "take":
        site.configure(tries=2)
    built = site.build()
    [warning] = built.warnings
    assert victim.name in warning and built.takes == (kind == "take")
    site.build(strict=True)
    assert site.published().keys() == before.keys() or kind == "take"
    assert_whole(site, 2)


def run_sql(site, statement, *values):
    with closing(sqlite3.connect(site.cache / "cache.db")) as database, database:
        database.execute(statement, values)


INDEX_DAMAGE = {
    "deleted": lambda site: (site.cache / "cache.db").unlink(),
    "garbage": lambda site: (site.cache / "cache.db").write_bytes(b"x" * 9000),
    "truncated": lambda site: os.truncate(site.cache / "cache.db", 5000),
    "rows lost": lambda site: run_sql(site, "DELETE FROM Cache WHERE rowid % 2"),
    "setting": lambda site: run_sql(site, "INSERT INTO Settings VALUES ('disk_bogus', 1)"),
}


@pytest.mark.parametrize("damage", INDEX_DAMAGE)
def test_a_damaged_index_costs_no_audio(site, damage):
    INDEX_DAMAGE[damage](site)
    site.write(PAGE + fence(SUTRA))
    assert site.build(strict=True).takes == 1


class Planted:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def test_a_planted_pickle_is_never_loaded(site):
    proof, bystander = site.folder / "unpickled", site.folder / "docs/index.md"
    payload = pickle.dumps(Planted(proof))
    run_sql(site, "UPDATE Cache SET mode = 4, value = ?, filename = ?", payload, str(bystander))
    run_sql(site, "INSERT INTO Cache (key, raw, mode, value) VALUES (?, 0, 4, ?)", payload, payload)
    site.entries("recitation")[0].write_bytes(payload)
    site.build()
    for command in (["verify"], ["stats"], ["export", "out"], ["prune", "-y"]):
        site.run("mkdocs_vachaka", "cache", *command)
    assert not proof.exists() and bystander.exists()
    assert_whole(site, 2)


def test_a_newer_format_is_refused_untouched(site):
    (site.cache / "FORMAT").write_text("2\n")
    (site.cache / ".gitignore").unlink()
    before = contents(site.cache.rglob("*"))
    assert "Upgrade" in site.error()
    assert "format 2" in site.run("mkdocs_vachaka", "cache", "verify", status=1)
    assert contents(site.cache.rglob("*")) == before


def test_a_checkpoint_with_wrong_tensors(site, tmp_path, standin_voice):
    import torch

    model = shutil.copytree(standin_voice["model"], tmp_path / "wrong")
    [voice] = model.glob("voice*.pt")
    torch.save({"ema_model_state_dict": {"ema_model.other": torch.zeros(1)}}, voice)
    site.configure(model="wrong")
    message = site.error()
    assert "index.md, block 1" in message and voice.name in message
    assert len(site.entries("take")) == 4


def test_a_piece_that_the_voice_refuses_spares_the_others(tmp_path, standin_voice):
    vocab = shutil.copytree(standin_voice["model"], tmp_path / "model") / "vocab.txt"
    vocab.write_text(vocab.read_text("utf-8").replace("ಫ", "ф"), "utf-8")
    site = Site(tmp_path, PAGE, **standin_voice | {"model": "model"})
    message = site.error()
    assert "index.md, block 2" in message and "line 1" in message and "block 1" not in message
    assert len(site.entries("recitation")) == 1
