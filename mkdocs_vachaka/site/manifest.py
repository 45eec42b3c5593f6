"""vachaka/manifest.json, which lists every recited block for apps and checks."""

import json
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from mkdocs_vachaka.files import replacing
from mkdocs_vachaka.render.recitations import AUDIO_FOLDER

VERSION = 1


def write_manifest(site_dir: Path, pages: dict[str, list[dict[str, Any]]]) -> None:
    """Write the blocks of these pages, keeping those of any others.

    A `--dirty` build, or one language of several, sees only some of a site's pages.
    """
    path = site_dir / AUDIO_FOLDER / "manifest.json"
    by_page: dict[str, list[dict[str, Any]]] = {}
    with suppress(FileNotFoundError, ValueError):
        for block in json.loads(path.read_bytes())["blocks"]:
            by_page.setdefault(block["page"], []).append(block)
    by_page |= pages
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'{{"version":{VERSION},"blocks":[')
        for number, block in enumerate(chain.from_iterable(by_page.values())):
            row = json.dumps(block, ensure_ascii=False, separators=(",", ":"))
            file.write(f"{',' if number else ''}\n{row}")
        file.write("\n]}\n")
