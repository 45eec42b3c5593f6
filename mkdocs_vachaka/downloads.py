"""Fetching models and references: checked against their hashes, and only when absent."""

import errno
import hashlib
import json
import logging
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

from mkdocs_vachaka.errors import VachakaError, needs_extra

log = logging.getLogger("mkdocs.plugins.vachaka")
_hub_log = logging.getLogger("huggingface_hub")

_HASH = re.compile("[0-9a-f]{40}|[0-9a-f]{64}")
_TIMEOUT_SECONDS = 30
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS, errno.ENOTDIR, errno.EEXIST)
_WRONG_HASH = "what arrived does not match its hash. Try again, and check any proxy or mirror."


def downloads_folder() -> Path:
    """Where downloads are kept, apart from the Hub's files, which stay in the Hub's cache."""
    with needs_extra("vagdhenu", "Downloading"):
        import pooch

    return Path(os.environ.get("VACHAKA_DOWNLOADS") or pooch.os_cache("mkdocs-vachaka"))


def hub_file(repo: str, filename: str, revision: str) -> Path:
    """A file of a Hub repository at a commit. A copy that is present and whole costs no request."""
    with needs_extra("vagdhenu", f"Downloading {repo}"):
        import huggingface_hub as hub

    what = f"{filename} from {repo}"
    with _explained(what), _logging_only_errors(_hub_log):
        cached = hub.try_to_load_from_cache(repo, filename, revision=revision)
        if isinstance(cached, str):
            path = Path(cached)
            # The cache names each blob by its hash, except where it cannot make links.
            if not path.is_symlink() or _matches(path, path.readlink().name):
                return path
            log.info("The copy of %s is damaged", what)
            _discard(path)

        etag = hub.get_hf_file_metadata(hub.hf_hub_url(repo, filename, revision=revision)).etag
        log.info("Downloading %s", what)
        # huggingface_hub checks the length of what it downloads, but not the content.
        path = Path(hub.hf_hub_download(repo, filename, revision=revision))
        if not _matches(path, etag or ""):
            _discard(path)
            raise VachakaError(f"Could not download {what}: {_WRONG_HASH}")
        return path


def hub_listing(repo: str, revision: str | None) -> tuple[str, list[str]]:
    """The commit that a revision names, and its files.

    The Hub is asked about a commit once. A branch can move, so its last answer stands only while
    the Hub gives none.
    """
    with needs_extra("vagdhenu", f"Downloading {repo}"):
        import huggingface_hub as hub

    revision = revision or "main"
    remembered = _remembered_listing(repo, revision)
    if remembered and remembered[0] == revision:
        return remembered
    try:
        with _explained(f"the list of files in {repo}"), _logging_only_errors(_hub_log):
            info = hub.HfApi().model_info(repo, revision=revision, timeout=_TIMEOUT_SECONDS)
    except VachakaError:
        if remembered is None:
            raise
        log.info("The Hub gave no answer, so %s stays at commit %s", repo, remembered[0])
        return remembered
    listing = str(info.sha), [file.rfilename for file in info.siblings or ()]
    # A read-only folder costs only the next request.
    with suppress(OSError):
        for name in (revision, listing[0]):
            path = _listing_path(repo, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(listing), "utf-8")
    return listing


def hashed_files(base_url: str, hashes: Mapping[str, str], folder: Path) -> None:
    """Fill a folder with the named files, fetching those that lack their SHA-256."""
    with needs_extra("vagdhenu", "Downloading the references"):
        import pooch

    download = pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS)
    with _logging_only_errors(pooch.get_logger()):
        for name, sha256 in hashes.items():
            with _explained(base_url + name):
                folder.mkdir(parents=True, exist_ok=True)
                try:
                    pooch.retrieve(base_url + name, sha256, name, folder, downloader=download)
                except ValueError as error:
                    message = f"Could not download {base_url}{name}: {_WRONG_HASH}"
                    raise VachakaError(message) from error


def _listing_path(repo: str, revision: str) -> Path:
    return downloads_folder() / "listings" / quote(f"{repo}@{revision}.json", safe="@")


def _remembered_listing(repo: str, revision: str) -> tuple[str, list[str]] | None:
    try:
        commit, files = json.loads(_listing_path(repo, revision).read_text("utf-8"))
    except (OSError, ValueError):
        return None
    return commit, files


def _matches(path: Path, etag: str) -> bool:
    """The Hub's ETag is the SHA-256 of a large file, or the git object id of a small one."""
    if not _HASH.fullmatch(etag):
        return True  # A mirror's own tag says nothing about the content.
    git_header = b"blob %d\0" % path.stat().st_size
    candidates = (
        [hashlib.sha1(git_header, usedforsecurity=False)]
        if len(etag) == 40
        else [hashlib.sha256(), hashlib.sha256(git_header)]
    )
    for candidate in candidates:
        with path.open("rb") as file:
            if hashlib.file_digest(file, candidate.copy).hexdigest() == etag:
                return True
    return False


def _discard(path: Path) -> None:
    """Remove a file from the Hub's cache, with the blob that it would be linked to again."""
    if path.is_symlink():
        _discard(path.parent / path.readlink())
    path.unlink(missing_ok=True)


@contextmanager
def _logging_only_errors(logger: logging.Logger) -> Iterator[None]:
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except VachakaError:
        raise
    # The errors of requests, httpx and Xet share no base class, and vary by version of the client.
    except Exception as error:
        raise VachakaError(f"Could not download {what}: {_cause_and_remedy(error)}") from error


def _cause_and_remedy(error: Exception) -> str:
    status = getattr(getattr(error, "response", None), "status_code", None)
    local = "or name a local copy with `model`, `references` or `ear`."
    if status in (401, 403):
        return (
            f"the server refused it (HTTP {status}). Check the name and any proxy, set HF_TOKEN "
            f"if it is a private or gated model, {local}"
        )
    if status == 404:
        return f"the server has no such thing (HTTP 404). Check the name and revision, {local}"
    if status is not None:
        return f"the server answered HTTP {status}. Try again later, {local}"
    detail = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
    if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
        return f"{detail}. Point HF_HOME and VACHAKA_DOWNLOADS at a writable folder with room."
    if isinstance(error, ValueError):
        return f"{detail}. Check the name, {local}"
    return f"the connection failed or was cut short ({detail}). Try again when online, {local}"
