"""`recite`: a file of jobs."""

from pathlib import Path
from typing import Any

import click

from mkdocs_vachaka.cli.common import FILE, cache_option, config_option, setting_options, setup_from
from mkdocs_vachaka.log import counted, log
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.pipeline import Pipeline


@click.command()
@click.argument("jobs", type=FILE)
@click.argument("results", type=click.Path(dir_okay=False, path_type=Path))
@config_option
@cache_option
@setting_options
def recite(
    jobs: Path, results: Path, config_file: Path | None, cache_dir: Path | None, **given: Any
) -> None:
    """Recite JOBS, adding a row to RESULTS for each. Run it again to resume."""
    from mkdocs_vachaka.render.jobs import run_jobs

    setup = setup_from(config_file, given)
    with Store(cache_dir or setup.cache_dir) as store:
        tally = run_jobs(Pipeline(setup.settings, store, setup.base), jobs, results)
    log.info("%s: %d recited, %d already done, %d failed.", counted(sum(tally), "job"), *tally)
    if tally.failed:
        raise SystemExit(1)
