"""Real MkDocs sites for tests."""

import json
import logging
import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import chdir, contextmanager
from pathlib import Path

import yaml
from click.testing import CliRunner
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import Abort

from mkdocs_vachaka.cli import main

KRISHNA = "वसुदेवसुतं देवं कंसचाणूरमर्दनम् ।\nदेवकीपरमानन्दं कृष्णं वन्दे जगद्गुरुम् ॥"
KARMA = "कर्मण्येवाधिकारस्ते मा फलेषु कदाचन ।\nमा कर्मफलहेतुर्भूर्मा ते सङ्गोऽस्त्वकर्मणि ॥ ४७ ॥"
MANDAKRANTA = (
    "कश्चित्कान्ताविरहगुरुणा स्वाधिकारात्प्रमत्तः शापेनास्तङ्गमितमहिमा वर्षभोग्येण भर्तुः ।\n"
    "यक्षश्चक्रे जनकतनयास्नानपुण्योदकेषु स्निग्धच्छायातरुषु वसतिं रामगिर्याश्रमेषु ॥"
)
SUTRA = "अथ योगानुशासनम् ॥"


def fence(text, options=""):
    return f"```sanskrit {options}".rstrip() + f"\n{text}\n```\n\n"


def sutras(count):
    """Short blocks, no two alike."""
    words = ["राम", "शिव", "हरि", "गुरु", "देव", "नर", "वन", "जल"]
    return [f"ततो {words[n // 64]} {words[n // 8 % 8]} {words[n % 8]} वदति ॥" for n in range(count)]


def wait_for(condition, timeout=120):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result


class Built(logging.Handler):
    """What a build said, and whether it finished."""

    def __init__(self):
        super().__init__()
        self.records = []
        self.ok = False

    def emit(self, record):
        self.records.append(record)

    def at(self, level):
        return [r.getMessage() for r in self.records if r.levelno == level]

    @property
    def log(self):
        return "\n".join(record.getMessage() for record in self.records)

    @property
    def warnings(self):
        return self.at(logging.WARNING)

    @property
    def takes(self):
        return takes_in(self.log)


def takes_in(log):
    return sum(int(n) for n in re.findall(r"rendered \((\d+) takes?\)", log))


class Site:
    """`pages` maps names to Markdown, `mkdocs` adds to mkdocs.yml, the rest is the plugin's."""

    def __init__(self, folder, pages, mkdocs=None, **options):
        self.folder = Path(folder)
        self.config_file = self.folder / "mkdocs.yml"
        self.out = self.folder / "site"
        self.cache = self.folder / ".vachaka-cache"
        self.mkdocs = {"site_name": "Test", **(mkdocs or {})}
        self.options = {"voice": "preview"}
        for name, text in ({"index.md": pages} if isinstance(pages, str) else pages).items():
            self.write(text, name)
        self.configure(**options)

    def write(self, text, name="index.md"):
        path = self.folder / "docs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())

    def configure(self, **options):
        self.options |= options
        plugins = [*self.mkdocs.get("plugins", []), {"vachaka": self.options}]
        text = yaml.safe_dump({**self.mkdocs, "plugins": plugins}, allow_unicode=True)
        self.config_file.write_text(text, "utf-8")

    def attempt(self, command="build", dirty=False, strict=False):
        """Build in this process."""
        built, logger = Built(), logging.getLogger("mkdocs")
        level = logger.level
        logger.setLevel(logging.INFO)
        logger.addHandler(built)
        try:
            config = load_config(str(self.config_file), strict=strict)
            config.plugins.on_startup(command=command, dirty=dirty)
            try:
                build(config, dirty=dirty)
            finally:
                config.plugins.on_shutdown()
            built.ok = True
        except Abort:
            pass
        finally:
            logger.removeHandler(built)
            logger.setLevel(level)
        return built

    def build(self, **how):
        built = self.attempt(**how)
        assert built.ok, built.log
        return built

    def error(self, **how):
        built = self.attempt(**how)
        assert not built.ok, built.log
        return "\n".join(built.at(logging.ERROR))

    def start(self, module, *arguments, python=sys.executable, env=None, **popen):
        """Run `python -m module` in the site's folder, with its two streams as one."""
        return subprocess.Popen(
            [python, "-m", module, *map(str, arguments)],
            cwd=self.folder,
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            **popen,
        )

    def run(self, module, *arguments, status=0, **how):
        process = self.start(module, *arguments, **how)
        output = process.communicate(timeout=900)[0]
        assert process.returncode == status and "Traceback" not in output, output
        return output

    @contextmanager
    def serving(self):
        """A real `mkdocs serve`. Gives its URL."""
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{probe.getsockname()[1]}"
        self.serve_log = self.folder / "serve.log"
        command = [sys.executable, "-m", "mkdocs", "serve", "-a", address]
        with self.serve_log.open("w") as log:
            server = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log)

        def is_up():
            assert server.poll() is None, self.serve_log.read_text()
            return "Serving on" in self.serve_log.read_text()

        try:
            wait_for(is_up)
            yield f"http://{address}/"
        finally:
            server.terminate()
            server.wait()

    def html(self, name="index.html"):
        return (self.out / name).read_text("utf-8")

    @property
    def blocks(self):
        return json.loads((self.out / "vachaka/manifest.json").read_bytes())["blocks"]

    def published(self):
        return {path.name: path.read_bytes() for path in (self.out / "vachaka").iterdir()}

    def entries(self, kind):
        return sorted((self.cache / kind).glob("*/*.val"))


def fetch(url, **headers):
    return urllib.request.urlopen(urllib.request.Request(url, headers=headers), timeout=60)


def cli(site, *arguments, status=0, input=None):
    """Run `mkdocs-vachaka` in this process, in a site's folder or in any other."""
    with chdir(getattr(site, "folder", site)):
        result = CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result
