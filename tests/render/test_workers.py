"""Several devices, shards and a Ray cluster all make the takes that one process makes."""

import io
import os
import shutil
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest
import soundfile

from tests.sites import Site, cli, fence, sutras, takes_in, wait_for

TEXTS = sutras(48)


def new_site(folder, standin_voice, **options):
    return Site(folder, "".join(map(fence, TEXTS)), **standin_voice | {"steps": 12} | options)


@pytest.fixture(scope="module")
def local(tmp_path_factory, standin_voice):
    site = new_site(tmp_path_factory.mktemp("local"), standin_voice)
    site.build()
    return site


def sounds(site):
    return {
        path.name: soundfile.read(io.BytesIO(path.read_bytes().split(b"\n", 2)[2]))[0]
        for path in site.entries("take")
    }


def assert_same_takes(site, local):
    ours, theirs = sounds(site), sounds(local)
    assert ours.keys() == theirs.keys() and len(ours) == len(TEXTS)
    for name, audio in ours.items():
        # Batches and thread counts differ, and so does the order of a sum.
        assert abs(audio - theirs[name]).max() < 2e-4
    site.configure(render=False)
    assert site.build(strict=True).takes == 0


def test_a_process_for_each_device_and_one_of_them_dies(tmp_path, standin_voice, local):
    site = new_site(tmp_path, standin_voice, device="cpu,cpu")
    build = site.start("mkdocs", "build", "--strict", env={"OMP_NUM_THREADS": "1"})
    wait_for(lambda: site.entries("take"))
    workers = [c for c in psutil.Process(build.pid).children() if "spawn_main" in str(c.cmdline())]
    workers[0].kill()
    output = build.communicate(timeout=600)[0]
    assert len(workers) == 2 and build.returncode == 0 and "lost a worker" in output, output
    assert_same_takes(site, local)


def test_auto_means_every_gpu(monkeypatch):
    import torch

    from mkdocs_vachaka.render.models import local_devices

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 3)
    assert local_devices("auto") == local_devices("cuda") == ["cuda:0", "cuda:1", "cuda:2"]
    assert local_devices("cuda:2") == ["cuda:2"]


def test_an_error_in_a_worker_is_a_message(tmp_path, standin_voice):
    site = new_site(tmp_path, standin_voice, device="cuda:7,cuda:8")
    assert "index.md, block 1" in site.run("mkdocs", "build", status=1)


def test_shards_cover_everything_once_whatever_each_cache_holds(tmp_path, standin_voice, local):
    runners = [new_site(tmp_path / str(number), standin_voice) for number in range(3)]
    # The second runner starts with half of the takes.
    shutil.copytree(local.cache, runners[1].cache, ignore=shutil.ignore_patterns("cache.db"))
    for path in runners[1].entries("take")[::2]:
        path.unlink()
    made = []
    for number, runner in enumerate(runners, 1):
        before = sounds(runner).keys()
        cli(runner, "render", "--shard", f"{number}/3")
        made += sounds(runner).keys() - before
    assert len(made) == len(set(made))
    merged = new_site(tmp_path / "merged", standin_voice)
    cli(merged, "cache", "import", *(runner.cache for runner in runners))
    assert_same_takes(merged, local)


@pytest.fixture(scope="module")
def cluster():
    """A head node on loopback, in a process of its own that lives until its input closes."""
    script = (
        "import ray, sys; "
        "context = ray.init(num_cpus=2, include_dashboard=False, _node_ip_address='127.0.0.1', "
        "object_store_memory=10**8, log_to_driver=False); "
        "print(context.address_info['gcs_address'], flush=True); sys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], env=os.environ | RAY, **pipes) as head:
        address = head.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        yield address, psutil.Process(head.pid)


RAY = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}


def actors(head):
    found = []
    for process in head.children(recursive=True):
        with suppress(psutil.Error):
            if "ray::Host" in " ".join(process.cmdline()):
                found.append(process)
    return found


def test_ray_with_a_worker_killed_midway(tmp_path, standin_voice, local, cluster):
    address, head = cluster
    site = new_site(tmp_path, standin_voice)
    render = site.start("mkdocs_vachaka", "render", "--ray", address, "--workers", 2, env=RAY)
    wait_for(lambda: site.entries("take") or render.poll() is not None, timeout=300)
    workers = actors(head)
    workers[0].kill()
    output = render.communicate(timeout=600)[0]
    assert len(workers) == 2 and render.returncode == 0 and "lost a worker" in output, output
    assert takes_in(output) == len(TEXTS)
    assert_same_takes(site, local)
    wait_for(lambda: not actors(head))


def test_ray_workers_listen_and_retry(tmp_path, standin_voice, standin_ear, cluster):
    site = Site(tmp_path, fence(TEXTS[0]), **standin_voice | {"ear": standin_ear})
    assert takes_in(site.run("mkdocs_vachaka", "render", "--ray", cluster[0], env=RAY)) == 3
    assert len(site.entries("hearing")) == 3


@pytest.mark.parametrize("workers", [1, 2])
def test_max_time_stops_a_cluster_cleanly(tmp_path, standin_voice, cluster, workers):
    address, head = cluster
    site = Site(tmp_path, "".join(map(fence, sutras(500))), **standin_voice | {"steps": 1000})
    options = ["--ray", address, "--workers", workers, "--max-time=15s"]
    assert "Stopped early" in site.run("mkdocs_vachaka", "render", *options, env=RAY)
    wait_for(lambda: not actors(head))
