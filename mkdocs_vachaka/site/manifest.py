"""vachaka/manifest.json, which lists every recited block for apps and checks."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from mkdocs_vachaka.files import replacing
from mkdocs_vachaka.render.recitations import AUDIO_FOLDER

VERSION = 1


def write_manifest(site_dir: Path, blocks: list[dict[str, Any]], pages: Collection[str]) -> None:
    """Write the blocks of these pages, keeping those of any others.

    A `--dirty` build, or one language of several, sees only some of a site's pages.
    """
    path = site_dir / AUDIO_FOLDER / "manifest.json"
    with suppress(FileNotFoundError, ValueError):
        earlier = json.loads(path.read_bytes())["blocks"]
        blocks = [*(block for block in earlier if block["page"] not in pages), *blocks]
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f'{{"version":{VERSION},"blocks":[')
        for number, block in enumerate(sorted(blocks, key=lambda block: block["page"])):
            row = json.dumps(block, ensure_ascii=False, separators=(",", ":"))
            file.write(f"{',' if number else ''}\n{row}")
        file.write("\n]}\n")
