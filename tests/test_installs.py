"""A base install, outside the checkout: from the wheel, from git, and as the CPU jobs of CI."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.shared import ROOT
from tests.sites import KARMA, KRISHNA, SUTRA, Site, fence
from tests.workflow import Workflow


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """The Python of a new venv that holds the wheel, built by way of the sdist, and no extras."""
    folder = tmp_path_factory.mktemp("base")
    run(sys.executable, "-m", "build", "--outdir", folder, ROOT)
    run(sys.executable, "-m", "venv", folder / "venv")
    python = folder / "venv/bin/python"
    run(python, "-m", "pip", "install", "--no-compile", *folder.glob("*.whl"))
    assert "torch" not in run(python, "-m", "pip", "list")
    return python


def assert_builds(site, **how):
    site.run("mkdocs", "build", "--strict", **how)
    assert (site.out / site.blocks[0]["audio"]).exists() and "player.js" in site.published()


def test_the_wheel_builds_a_site_and_its_review(tmp_path, base):
    site = Site(tmp_path, fence(KRISHNA))
    assert_builds(site, python=base)
    assert "index.html" in run(base.with_name("mkdocs-vachaka"), "review", cwd=tmp_path)


def test_an_install_from_a_git_url_builds_a_site(tmp_path, base):
    if not (ROOT / ".git").exists():
        pytest.skip("this copy is not a git checkout")
    target = tmp_path / "packages"
    run(base, "-m", "pip", "install", "--no-deps", "--target", target, f"git+{ROOT.as_uri()}")
    assert (target / "mkdocs_vachaka/theme/verse.html").exists()
    assert_builds(
        Site(tmp_path / "site", fence(KRISHNA)), python=base, env={"PYTHONPATH": str(target)}
    )


def test_without_the_extras(tmp_path, base):
    site = Site(tmp_path, fence(SUTRA), voice="vagdhenu")
    said = site.run("mkdocs", "build", python=base, status=1)
    assert "index.md, block 1" in said and "pip install 'mkdocs-vachaka[vagdhenu]'" in said
    assert "[ray]" in site.run("mkdocs_vachaka", "render", "--ray", "auto", python=base, status=1)
    assert "[vagdhenu]" in site.run("mkdocs_vachaka", "doctor", python=base, status=1)
    site.configure(voice="auto")
    assert "extra is not installed" in site.run("mkdocs", "build", python=base, env={"CI": ""})


def test_the_github_workflow(tmp_path, base, standin_voice, standin_ear):
    # Only the GPU runner has the models.
    gpu = tmp_path / "gpu"
    models = {"model": gpu / "model", "references": gpu / "references", "ear": gpu / "ear.nemo"}
    shutil.copytree(standin_voice["model"], tmp_path / "held/model")
    shutil.copytree(standin_voice["references"], tmp_path / "held/references")
    shutil.copy(standin_ear, tmp_path / "held/ear.nemo")
    vocab = tmp_path / "held/model/vocab.txt"
    vocab.write_text(vocab.read_text("utf-8").replace("ಫ", "ф"), "utf-8")

    class Runners(Workflow):
        def _job(self, name, job):
            if name == "render":
                gpu.symlink_to(tmp_path / "held")
            result = super()._job(name, job)
            gpu.unlink(missing_ok=True)
            return result

    options = {name: str(path) for name, path in models.items()} | {"steps": 2, "tries": 1}
    site = Site(tmp_path / "work", "", **options, max_cer=1, voice="VOICE", render="RENDER")
    config = site.config_file.read_text().replace("VOICE", "!ENV [VACHAKA_VOICE, auto]")
    site.config_file.write_text(config.replace("RENDER", "!ENV [VACHAKA_RENDER, true]"))
    origin = tmp_path / "origin.git"
    run("git", "init", "--bare", origin)
    run("git", "init", "-b", "main", site.folder)
    environments = dict.fromkeys(("check", "publish"), base.parent) | {
        "render": Path(sys.executable).parent
    }
    workflow = Runners(ROOT / "docs/ci/github-actions.yml", origin, tmp_path, environments)

    def push(page):
        site.write(page)
        git = ("git", "-c", "user.name=Test", "-c", "user.email=test@localhost")
        for step in (
            ("add", "."),
            ("commit", "--allow-empty", "-m", "Edit"),
            ("push", origin, "main"),
        ):
            run(*git, *step, cwd=site.folder)
        results = list(workflow.run().values())
        print(workflow.log)
        return results

    def published():
        return json.loads((workflow.published / "vachaka/manifest.json").read_bytes())["blocks"]

    # The GPU job fails on one piece, and saves the others all the same.
    assert push(fence(KRISHNA) + fence(KARMA)) == ["success", "failure", "skipped"]
    assert push(fence(KRISHNA) + fence(SUTRA)) == ["success", "success", "success"]
    assert "1 rendered (1 take)" in workflow.log
    first = published()
    assert [block["voice"] for block in first] == ["vagdhenu"] * 2
    assert first[0]["parts"][0]["cer"] is not None

    assert push("Edited\n\n" + fence(KRISHNA) + fence(SUTRA)) == ["success", "skipped", "success"]
    assert push(fence(SUTRA, "sead=1")) == ["failure", "skipped", "skipped"]

    # A week passes.
    workflow.caches.clear()
    assert push(fence(KRISHNA) + fence(SUTRA)) == ["success", "skipped", "success"]
    assert published() == first and workflow.caches
    branch = run("git", "ls-tree", "--name-only", "vachaka-audio", cwd=origin).split()
    assert branch == ["FORMAT", "hearing", "identity", "preview", "take"]


def test_the_gitlab_jobs_save_audio_on_failure_and_apart_from_the_weights():
    jobs = yaml.safe_load((ROOT / "docs/ci/gitlab-ci.yml").read_text())
    audio, weights = jobs["render"]["cache"]
    assert (
        audio["when"] == "always"
        and audio["key"] == jobs["default"]["cache"]["key"] != weights["key"]
    )
