"""`render`: fill the cache without building."""

import _thread
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

from mkdocs_vachaka.cli.common import open_site, site_options
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.log import counted, log
from mkdocs_vachaka.render.blocks import check_findings, report_notices
from mkdocs_vachaka.render.cache.entry import digest
from mkdocs_vachaka.render.pipeline import Crew
from mkdocs_vachaka.render.takes import Order

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600}


class _OutOfTimeError(Exception):
    pass


def _shard(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("write I/N with I from 1 to N, as in 2/4.")
    return int(match[1]), int(match[2])


def _seconds(_: click.Context, __: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d{1,7}(?:\.\d+)?)([smh]?)", text)
    if not match:
        raise click.BadParameter("write a time such as 90s, 45m or 5.5h.")
    return float(match[1]) * _UNITS[match[2]]


@click.command()
@site_options
@click.option("--shard", metavar="I/N", callback=_shard, help="Render only share I of N.")
@click.option("--ray", "address", metavar="ADDRESS", help="Render on this Ray cluster.")
@click.option("--workers", type=click.IntRange(1), help="Ray actors. By default, one a GPU.")
@click.option("--max-time", metavar="TIME", callback=_seconds, help="Stop after 90s, 45m, 5.5h…")
def render(
    config_file: Path | None,
    built: Path | None,
    shard: tuple[int, int] | None,
    address: str | None,
    workers: int | None,
    max_time: float | None,
) -> None:
    """Fill the cache without building the site."""
    crew: Crew | None = None
    if address:
        from mkdocs_vachaka.render.workers.cluster import on_cluster

        crew = partial(on_cluster, address, workers)
    elif workers:
        raise click.UsageError("--workers goes with --ray. Locally, name the devices in `device`.")
    try:
        with (
            _stopping_after(max_time),
            open_site(config_file, built, crew=crew, render=True) as (project, pages, pipeline),
        ):
            if not pipeline.store.keeps:
                raise VachakaError(f"The cache {project.cache_dir} is read-only. Make it writable.")
            blocks = project.plan(pipeline, pages)
            report_notices(check_findings(blocks))
            pipeline.fill(blocks, shard and partial(_in_shard, *shard))
    except _OutOfTimeError:
        log.info("Stopped early. What was rendered is cached; run again for the rest.")
    else:
        rendered, takes = len(pipeline.rendered), counted(pipeline.takes_made, "take")
        log.info("%s, %s rendered (%s).", counted(len(blocks), "block"), f"{rendered:,}", takes)


def _in_shard(index: int, count: int, order: Order) -> bool:
    """By the words alone, so that runners agree whatever their caches hold."""
    return int(digest(order.request.text), 16) % count == index - 1


@contextmanager
def _stopping_after(seconds: float | None) -> Iterator[None]:
    """Unwinds the work as Ctrl-C does: Ray lets no other exception out of a signal handler."""
    timed_out = threading.Event()

    def stop(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise KeyboardInterrupt

    def time_out() -> None:
        timed_out.set()
        _thread.interrupt_main(signal.SIGTERM)

    previous = signal.signal(signal.SIGTERM, stop)
    timer = threading.Timer(seconds or 0, time_out)
    try:
        if seconds is not None:
            timer.start()
        yield
    except KeyboardInterrupt:
        if timed_out.is_set():
            raise _OutOfTimeError from None
        raise
    finally:
        timer.cancel()
        signal.signal(signal.SIGTERM, previous)
