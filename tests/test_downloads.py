import hashlib
import json
import logging
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from huggingface_hub import constants

from mkdocs_vachaka.downloads import hub_file, hub_listing
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices.vagdhenu import pinned
from tests.shared import shared
from tests.sites import KRISHNA, SUTRA, Site, cli, fence

REPO, COMMIT = "someone/voice", "c0" * 20
CONTENT = bytes(range(256)) * 40
SHA256 = hashlib.sha256(CONTENT).hexdigest()
GIT_OBJECT = b"blob %d\0" % len(CONTENT) + CONTENT


class Handler(BaseHTTPRequestHandler):
    """Serves CONTENT as the Hub or a plain host would, with the server's `fault`."""

    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        if server.fault == "dropped":
            return
        if isinstance(server.fault, int):
            self.send_error(server.fault)
            return
        file = server.files.get(self.path.rpartition("/")[2])
        body = CONTENT[::-1] if server.fault == "altered" else file or CONTENT
        if self.path.startswith("/api/"):
            siblings = [{"rfilename": name} for name in server.files or ["voice.pt"]]
            listing = {"id": REPO, "sha": server.head, "siblings": siblings}
            body = json.dumps(listing).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(file).hexdigest() if file else server.etag}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:100] if server.fault == "cut" else body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.fault, server.requests, server.etag, server.head = None, [], SHA256, COMMIT
    server.files = {}
    url = f"http://127.0.0.1:{server.server_port}"
    # huggingface_hub reads its environment once, on import.
    for name, value in {
        "ENDPOINT": url,
        "HUGGINGFACE_CO_URL_TEMPLATE": url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": str(tmp_path / "hub"),
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": True,
        "HF_HUB_DISABLE_TELEMETRY": True,
    }.items():
        monkeypatch.setattr(constants, name, value)
    monkeypatch.setattr(pinned, "BASE_URL", f"{url}/bank/")
    monkeypatch.setattr(pinned, "HASHES", {"bank.json": SHA256, "voice.wav": SHA256})
    monkeypatch.setenv("VACHAKA_DOWNLOADS", str(tmp_path / "downloads"))
    monkeypatch.setattr(time, "sleep", lambda _: None)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def from_hub():
    return hub_file(REPO, "voice.pt", COMMIT)


def from_bank():
    return pinned.pinned_references() / "voice.wav"


both_sources = pytest.mark.parametrize("fetch", [from_hub, from_bank])


@both_sources
def test_files_that_are_present_cost_no_request(server, fetch, tmp_path):
    path = fetch()
    assert path.read_bytes() == CONTENT
    assert path.is_relative_to(tmp_path)
    server.requests.clear()
    assert fetch() == path
    assert server.requests == []


@both_sources
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (403, "refused it .*HF_TOKEN"),
        (404, "no such thing .*Check the name"),
        (503, "HTTP 503. Try again"),
        ("dropped", "connection failed .*Try again"),
        ("cut", "cut short .*Try again"),
        ("altered", "does not match its hash. Try again"),
    ],
)
def test_a_failed_download_gives_one_message_and_works_next_time(
    server, fetch, fault, message, tmp_path, caplog, monkeypatch
):
    monkeypatch.setattr(logging.getLogger("huggingface_hub"), "propagate", True)
    server.fault = fault
    with pytest.raises(VachakaError, match=f"^Could not download .*{message}") as caught:
        fetch()
    assert "\n" not in str(caught.value)
    assert [record for record in caplog.records if record.levelno >= logging.WARNING] == []
    kept = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert not {CONTENT[:100], CONTENT[::-1]} & set(kept)
    server.fault = None
    assert fetch().read_bytes() == CONTENT


@both_sources
@pytest.mark.parametrize("damaged", [CONTENT[:100], CONTENT[::-1]], ids=["truncated", "altered"])
def test_a_copy_damaged_on_disk_is_fetched_again(server, fetch, damaged):
    fetch().write_bytes(damaged)
    assert fetch().read_bytes() == CONTENT


@both_sources
def test_a_folder_that_cannot_be_made_is_explained(server, fetch, tmp_path):
    (tmp_path / "hub").touch()
    (tmp_path / "downloads").touch()
    with pytest.raises(VachakaError, match="VACHAKA_DOWNLOADS at a writable folder"):
        fetch()


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_small_hub_files_are_checked_by_their_git_id(server, algorithm):
    server.etag, server.fault = hashlib.new(algorithm, GIT_OBJECT).hexdigest(), "altered"
    with pytest.raises(VachakaError, match="does not match its hash"):
        from_hub()
    server.fault = None
    assert from_hub().read_bytes() == CONTENT


def test_a_mirror_with_its_own_tags_is_usable(server):
    server.etag = "5f3a-2800"
    assert from_hub().read_bytes() == CONTENT


def test_a_commit_is_listed_once(server):
    assert hub_listing(REPO, None) == (COMMIT, ["voice.pt"])
    server.requests.clear()
    assert hub_listing(REPO, COMMIT) == (COMMIT, ["voice.pt"])
    assert server.requests == []


def test_a_branch_follows_the_hub_and_stays_put_without_it(server):
    server.fault = "dropped"
    with pytest.raises(VachakaError, match=f"list of files in {REPO}"):
        hub_listing(REPO, None)
    server.fault = None
    hub_listing(REPO, None)
    server.head = "d1" * 20
    assert hub_listing(REPO, None)[0] == server.head
    server.fault = "dropped"
    assert hub_listing(REPO, None)[0] == server.head


def test_offline_mode_uses_what_is_present_and_explains_what_is_not(server, monkeypatch):
    listing, path = hub_listing(REPO, None), from_hub()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    server.requests.clear()
    assert (hub_listing(REPO, None), from_hub()) == (listing, path)
    with pytest.raises(VachakaError, match="HF_HUB_OFFLINE"):
        hub_file(REPO, "other.pt", COMMIT)
    assert server.requests == []


def test_a_malformed_repository_name_is_explained(server):
    with pytest.raises(VachakaError, match="Check the name"):
        hub_file("no/such/folder", "voice.pt", COMMIT)


@both_sources
def test_a_base_install_is_told_which_extra_to_add(server, fetch, monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    monkeypatch.setitem(sys.modules, "pooch", None)
    with pytest.raises(VachakaError, match=r"pip install 'mkdocs-vachaka\[vagdhenu\]'"):
        fetch()


def test_a_whole_build_with_models_from_the_hub(server, tmp_path, standin_voice, standin_ear):
    files = [*Path(standin_voice["model"]).iterdir(), Path(standin_ear)]
    server.files = {path.name: path.read_bytes() for path in files}
    options = standin_voice | {"model": REPO, "ear": REPO, "tries": 1, "max_cer": 1}
    site = Site(tmp_path / "one", fence(KRISHNA), **options)
    server.fault = 403
    assert "index.md, block 1" in (message := site.error()) and "refused" in message
    server.fault = None
    assert site.build(strict=True).takes == 2
    assert {path.rpartition("/")[2] for path in server.requests} >= server.files.keys()

    # The branch moves on. The site stays at its revision, here and on a machine with no models.
    server.head = "d1" * 20
    server.requests.clear()
    other = Site(tmp_path / "two", fence(KRISHNA), **options | {"render": False})
    cli(other, "cache", "import", site.cache)
    other.build(strict=True)
    assert other.blocks == site.blocks
    site.write(fence(KRISHNA) + fence(SUTRA))
    assert site.build(strict=True).takes == 1 and server.requests == []


def test_the_pinned_hashes_are_the_banks():
    rows = map(str.split, shared("reference_bank/SHA256SUMS").read_text().splitlines())
    assert {name: sha256 for sha256, name in rows} == pinned.HASHES
