"""Real sites, built once and served on this machine, and a real Chromium to read them."""

import os
import shutil
import threading
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.exceptions import NotFound
from werkzeug.serving import WSGIRequestHandler, make_server
from werkzeug.utils import send_from_directory
from werkzeug.wrappers import Request

from tests.browser.pages import EAR, PAGES, SHORT, Reader, unavailable
from tests.sites import Site

PATIENCE_MS = 60_000
FLAGS = ["--autoplay-policy=document-user-activation-required", "--disable-gpu"]
PLAIN = {"name": "mkdocs", "highlightjs": False}
PALETTES = [
    {"media": "(prefers-color-scheme: light)", "scheme": "default"},
    {"media": "(prefers-color-scheme: dark)", "scheme": "slate"},
]
LABELS = {"play": "वादयतु", "preview": "कृत्रिमः स्वरः", "close": '<b>"Shut"</b> & go'}

MATERIAL = {
    "name": "material",
    "font": False,
    "palette": PALETTES,
    "features": ["navigation.instant"],
}

# For each site: what it adds to mkdocs.yml, its files, and its plugin options.
SITES = {
    "mkdocs": ({}, PAGES, {}),
    "dark": ({"theme": PLAIN | {"color_mode": "dark"}}, PAGES, {}),
    "readthedocs": ({"theme": PLAIN | {"name": "readthedocs"}}, PAGES, {}),
    "material": ({"theme": MATERIAL}, PAGES, {}),
    "own": (
        {"extra_css": ["own.css"], "plugins": [{"minify": {"minify_html": True}}]},
        PAGES | {"own.css": ":root { --vachaka-accent: teal }"},
        {"labels": LABELS},
    ),
    "scripts": ({}, SHORT, {"scripts": ["assamese", "bengali", "grantha", "sharada", "iast"]}),
    "long": ({}, "\n".join([SHORT] * 700), {}),
}


class Served(NamedTuple):
    folder: Path
    url: str


class Quiet(WSGIRequestHandler):
    def log(self, *_):
        pass


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """Builds one of SITES the first time that it is asked for."""
    served = tmp_path_factory.mktemp("served")
    cache_dir = tmp_path_factory.mktemp("cache")
    shared_options = {"scripts": ["iast", "kannada"], "cache_dir": str(cache_dir)}

    @Request.application
    def files(request):
        path = request.path[1:] + "index.html" * request.path.endswith("/")
        try:
            response = send_from_directory(served, path, request.environ)
        except NotFound as missing:
            return missing
        del response.headers["Content-Disposition"]  # Static hosts send none.
        return response

    server = make_server("127.0.0.1", 0, files, threaded=True, request_handler=Quiet)
    threading.Thread(target=server.serve_forever, daemon=True).start()

    @cache
    def built(name="mkdocs"):
        settings, pages, options = SITES[name]
        url = f"http://127.0.0.1:{server.port}/{name}/"
        usual = {
            "site_dir": str(served / name),
            "site_url": url,
            "use_directory_urls": False,
            "theme": PLAIN,
            "markdown_extensions": ["md_in_html"],
        }
        folder = tmp_path_factory.mktemp(name)
        Site(folder, pages, usual | settings, **shared_options | options).build()
        return Served(served / name, url)

    yield built
    server.shutdown()


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or playwright.chromium.executable_path
        if not os.access(path, os.X_OK):
            unavailable("Chromium, on PATH or from `playwright install chromium`")
        expect.set_options(timeout=PATIENCE_MS)
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def read(chromium, site):
    """Opens a page. The test fails if the player throws or the page asks anything of outsiders."""
    contexts, faults, usual = [], [], site

    def note_error(error):
        if "player.js" in (error.stack or ""):
            faults.append(error.stack)

    def open_page(path="index.html", *, site=None, url=None, init=None, **options):
        context = chromium.new_context(**options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.route(
            lambda url: url.startswith("http") and not url.startswith("http://127.0.0.1:"),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        context.add_init_script(EAR)
        if init:
            context.add_init_script(init)
        page = context.new_page()
        page.on("pageerror", note_error)
        page.goto(url or (site or usual()).url + path)
        return Reader(page)

    def reset_if_starved():
        page = contexts[-1].pages[0]
        if starved := page.evaluate("window.starved"):
            page.close()
        return starved

    open_page.reset_if_starved = reset_if_starved
    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
