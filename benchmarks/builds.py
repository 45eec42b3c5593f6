"""Times real builds with the preview voice: cold, cached, under `serve`, and at 18,000 blocks.

    python -m benchmarks.builds GITA_JSONL [--large]

GITA_JSONL has a verse a row, with "chapter" and "text". Each figure stands beside the same site
built with the plugin off, in the same run.
"""

import argparse
import json
import os
import re
import statistics
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from mkdocs_vachaka.log import counted
from tests.sites import Site, fence, wait_for

LARGE = 18_000
BLOCKS_A_PAGE = 40
# MkDocs logs its own time too, but not when it is the same as an earlier one.
TIMER = """
import time
started = []
def on_pre_build(**_): started.append(time.perf_counter())
def on_post_build(**_): print(f"took {time.perf_counter() - started.pop()} s", flush=True)
"""


def build(site: Site) -> tuple[float, float]:
    """Seconds, and peak megabytes, of one `mkdocs build`."""
    started = time.perf_counter()
    process = site.start("mkdocs", "build")
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(output)
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def cold_and_cached(folder: Path, pages: dict[str, str], repeats: int) -> Site:
    site, plain = Site(folder / "on", pages), Site(folder / "off", pages, enabled=False)
    seconds, memory = build(site)
    blocks = site.blocks
    count, sound = len(blocks), sum(block["ms"] for block in blocks) / 1000
    print(f"{counted(count, 'block')}, {sound / 3600:.2f} hours of sound")
    print(
        f"  cold    {seconds:.1f} s, {1000 * seconds / count:.0f} ms a block, "
        f"{sound / seconds:.0f} s of sound a second, {memory:.0f} MB"
    )
    runs = [(build(site), build(plain)) for _ in range(repeats)]
    on, off = (statistics.median(run[side][0] for run in runs) for side in (0, 1))
    print(
        f"  cached  {on:.2f} s against {off:.2f} s with the plugin off: "
        f"{1000 * (on - off) / count:.2f} ms a block more, {runs[0][0][1]:.0f} MB"
    )
    return site


def serve(site: Site, page: str, repeats: int) -> None:
    text = (site.folder / "docs" / page).read_text("utf-8")

    (site.folder / "timer.py").write_text(TIMER)
    site.mkdocs["hooks"] = ["timer.py"]
    site.configure()

    def times() -> list[float]:
        return [float(s) for s in re.findall(r"took (\S+) s", site.serve_log.read_text())]

    def rebuild(changed: str) -> float:
        before = len(times())
        site.write(changed, page)
        return wait_for(lambda: times()[before:])[0]

    with site.serving():
        cached = [rebuild(f"{text}\nNote {number}.") for number in range(repeats)]
        edited = [
            rebuild(text.replace("उवाच", f"उवाच {'च ' * n}।", 1)) for n in range(1, repeats + 2)
        ]
    site.write(text, page)
    usual = statistics.median(cached)
    print(
        f"  serve   {usual:.2f} s a cached rebuild; an edited verse adds "
        f"{statistics.median(edited[1:]) - usual:.2f} s, the first one {edited[0] - usual:.2f} s"
    )


def commands(site: Site) -> None:
    for command in ("scan", "render", "review", "cache verify", "cache export export"):
        started = time.perf_counter()
        site.run("mkdocs_vachaka", *command.split())
        print(f"  {command.removesuffix(' export'):<14}{time.perf_counter() - started:.1f} s")


def large_pages(verses: list[str]) -> dict[str, str]:
    """Every verse at many paces, so that each block's takes are rendered and stored anew."""
    pages: dict[str, str] = defaultdict(str)
    for number in range(LARGE):
        turn, index = divmod(number, len(verses))
        text = f"{verses[index]}\n> {number}"
        # The preview's rate is a whole number of words a minute, 120 at the usual pace.
        pages[f"{number // BLOCKS_A_PAGE:03}.md"] += fence(text, f"pace={120 / (108 + turn):.3f}")
    return pages


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gita", type=Path)
    parser.add_argument("--large", action="store_true", help=f"also build {LARGE:,} blocks")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    rows = [json.loads(line) for line in arguments.gita.read_text("utf-8").splitlines()]
    pages: dict[str, str] = defaultdict(str)
    for row in rows:
        pages[f"{row['chapter']:02}.md"] += fence(row["text"])
    with tempfile.TemporaryDirectory() as scratch:
        cold_and_cached(
            Path(scratch, "one"), {"index.md": fence(rows[0]["text"])}, arguments.repeats
        )
        site = cold_and_cached(Path(scratch, "gita"), pages, arguments.repeats)
        serve(site, "01.md", arguments.repeats)
        commands(site)
        if arguments.large:
            cold_and_cached(Path(scratch, "large"), large_pages([r["text"] for r in rows]), 1)


if __name__ == "__main__":
    main()
