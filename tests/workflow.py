"""Plays a GitHub Actions workflow on this machine: its real shell steps, with git and caches local.

Each job gets a fresh clone, and the Python environment that `environments` gives its name.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import yaml


class Workflow:
    def __init__(self, file, origin, scratch, environments):
        self.definition = yaml.safe_load(file.read_text("utf-8"))
        self.origin, self.scratch, self.environments = origin, scratch, environments
        self.caches = {}
        self.runs = 0

    def run(self):
        """Each job's result. `published` is then the site, if one was uploaded."""
        self.runs += 1
        self.published, self.log = None, ""
        self.context = {"github.run_id": self.runs, "github.run_attempt": 1}
        results = {}
        for name, job in self.definition["jobs"].items():
            runs = self._holds(job.get("if"), "failure" not in results.values())
            results[name] = self._job(name, job) if runs else "skipped"
            self.context[f"needs.{name}.result"] = results[name]
            for output, value in job.get("outputs", {}).items() if runs else ():
                self.context[f"needs.{name}.outputs.{output}"] = self._expand(value)
        return results

    def _job(self, name, job):
        temp = Path(tempfile.mkdtemp(dir=self.scratch))
        workspace = temp / "workspace"
        subprocess.run(
            ["git", "clone", "-q", "-b", "main", self.origin.as_uri(), workspace], check=True
        )
        self.context = {k: v for k, v in self.context.items() if not k.startswith("steps.")}
        self.context["github.workspace"] = workspace
        env = os.environ | {
            "CI": "true",
            "PATH": f"{self.environments[name]}{os.pathsep}{os.environ['PATH']}",
            "RUNNER_TEMP": str(temp),
            "GITHUB_OUTPUT": str(temp / "output"),
            "GITHUB_RUN_ID": str(self.runs),
            "GITHUB_RUN_ATTEMPT": "1",
        }
        for key, value in (self.definition["env"] | job.get("env", {})).items():
            env[key] = self._expand(value)
        healthy = True
        for step in job["steps"]:
            if self._holds(step.get("if"), healthy):
                passed = (
                    self._action(step, workspace)
                    if "uses" in step
                    else self._shell(step, workspace, env)
                )
                self.context[f"steps.{step.get('id')}.outcome"] = "success" if passed else "failure"
                healthy &= passed
        return "success" if healthy else "failure"

    def _shell(self, step, workspace, env):
        if step["run"].startswith("pip install"):
            return True
        output = Path(env["GITHUB_OUTPUT"])
        output.write_text("")
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(
            command, cwd=workspace, env=env, capture_output=True, encoding="utf-8"
        )
        self.log += done.stdout + done.stderr
        for key, value in (line.split("=") for line in output.read_text().splitlines()):
            self.context[f"steps.{step['id']}.outputs.{key}"] = value
        return done.returncode == 0

    def _action(self, step, workspace):
        action = step["uses"].partition("@")[0]
        given = {key: self._expand(value) for key, value in step.get("with", {}).items()}
        path = workspace / given.get("path", "")
        if action == "actions/cache/save" and path.exists():
            copy = Path(tempfile.mkdtemp(dir=self.scratch)) / "cache"
            self.caches.setdefault(given["key"], shutil.copytree(path, copy))
        elif action == "actions/cache/restore":
            prefix = given.get("restore-keys", given["key"])
            if matches := [copy for key, copy in self.caches.items() if key.startswith(prefix)]:
                shutil.copytree(matches[-1], path)
        elif action == "actions/upload-pages-artifact":
            self.published = path
        return True

    def _expand(self, text):
        return re.sub(r"\$\{\{ (.*?) }}", lambda match: str(self.context.get(match[1], "")), text)

    def _holds(self, condition, healthy):
        """Conditions here are comparisons and status functions joined by &&."""
        terms = (condition or "").removeprefix("${{ ").removesuffix(" }}").split(" && ")
        comparisons = [term.split() for term in terms if "=" in term]
        return (healthy or terms[0] in ("always()", "!cancelled()")) and all(
            (self.context.get(name, "") == value.strip("'")) == (sign == "==")
            for name, sign, value in comparisons
        )
