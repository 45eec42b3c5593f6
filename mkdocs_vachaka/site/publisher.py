"""Puts audio, captions, players and the manifest into a site."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mkdocs_vachaka.files import writing
from mkdocs_vachaka.log import counted, log, megabytes
from mkdocs_vachaka.render.blocks import Block, Planned, check_findings, report_notices
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.pipeline import Pipeline
from mkdocs_vachaka.render.recitations import AUDIO_FOLDER, content_name
from mkdocs_vachaka.render.timings import report_doubts
from mkdocs_vachaka.site.captions import webvtt
from mkdocs_vachaka.site.manifest import write_manifest
from mkdocs_vachaka.site.markup import ATTRIBUTE, replace_elements
from mkdocs_vachaka.site.pages import Anchors, Page
from mkdocs_vachaka.site.player import Player
from mkdocs_vachaka.site.project import Project
from mkdocs_vachaka.site.verse import Verse

SCRIPT = f"{AUDIO_FOLDER}/player.js"
STYLES = f"{AUDIO_FOLDER}/player.css"


def root_of(url: str) -> str:
    """The way from a page to the root of its site."""
    return "../" * url.removeprefix("./").count("/")


class Publisher:
    """One build: `recite` every page's blocks, `fill` each page, then `finish`."""

    def __init__(self, project: Project, site_dir: Path) -> None:
        self._project, self._site_dir = project, site_dir
        self._player = Player(project.theme_dirs, project.labels)
        self._pages: dict[str, Page] = {}
        self._verses: dict[Block, Verse] = {}
        self._anywhere: dict[str, Block] = {}
        self._summary = ""

    def recite(self, pages: Sequence[Page], command: str, kept: dict[type, Any]) -> None:
        self._pages = {page.url: page for page in pages}
        self._anywhere = dict(found for page in reversed(pages) for found in page.blocks)
        with writing(self._site_dir):
            (self._site_dir / AUDIO_FOLDER).mkdir(parents=True, exist_ok=True)
        for name, content in self._player.assets().items():
            self._write(name, content)
        if any(page.blocks or page.problems for page in pages):
            project = self._project
            with Store(project.cache_dir) as store:
                pipeline = Pipeline(
                    project.settings, store, project.base, command=command, kept=kept
                )
                self._recite(pipeline, project.plan(pipeline, pages))

    def fill(self, html: str, url: str, *, keep_source: bool = False) -> str:
        """Swap a page's inert blocks for players. With `keep_source` it can be filled again."""
        own = dict(self._pages[url].blocks) if url in self._pages else {}
        root = root_of(url)
        anchors = Anchors()

        def player(token: str) -> str | None:
            # A blog's index shows blocks that belong to its posts.
            block = own.get(token) or self._anywhere.get(token)
            if block is None:
                return None
            markup = self._player.html(self._verses[block], root, anchors.next(block.options))
            source = f' {ATTRIBUTE}="{token}"' if keep_source else ""
            return markup.replace("<vachaka-verse", f"<vachaka-verse{source}", 1)

        return replace_elements(html, player)

    def finish(self) -> None:
        pages = {
            url: [
                {"page": url, **entry} for _, b in page.blocks if (entry := self._verses[b].entry)
            ]
            for url, page in self._pages.items()
        }
        write_manifest(self._site_dir, pages)
        if self._summary:
            log.info("vachaka: %s", self._summary)

    def _recite(self, pipeline: Pipeline, blocks: list[Planned]) -> None:
        report_notices(check_findings(blocks))
        sizes = {}
        count = ms = 0
        # Each mp3 goes straight to disk: a large site's would not fit in memory.
        for recited in pipeline.recite(blocks):
            planned, entry = recited.planned, recited.manifest_entry()
            if recited.audio not in sizes:
                self._write(recited.audio, recited.mp3)
                sizes[recited.audio] = len(recited.mp3)
                ms += recited.ms
            captions = webvtt(planned.block.lines, entry).encode()
            captions_name = content_name(captions, ".vtt")
            self._write(captions_name, captions)
            self._add(planned, entry, captions_name)
            report_doubts(planned, recited.timed, pipeline.settings.tries)
            count += 1
        for planned in blocks:
            if not planned.orders:
                self._add(planned, None, None)
        rendered = len(pipeline.rendered)
        self._summary = (
            f"{counted(count, 'block')}, {count - rendered:,} cached, {rendered:,} rendered "
            f"({counted(pipeline.takes_made, 'take')}), {ms / 3.6e6:.2f} hours, "
            f"{megabytes(sum(sizes.values()))}"
        )

    def _add(self, planned: Planned, entry: dict[str, Any] | None, captions: str | None) -> None:
        block = planned.block
        title = block.options.get("title")
        self._verses[block] = Verse(
            title, block.lines, planned.plan, entry, captions, planned.scripts
        )

    def _write(self, name: str, content: bytes) -> None:
        path = self._site_dir / name
        with writing(path):
            path.write_bytes(content)
