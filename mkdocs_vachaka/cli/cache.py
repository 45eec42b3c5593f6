"""`cache`: looking after the cache."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import click

from mkdocs_vachaka.cli.common import (
    FOLDER,
    NEW_FOLDER,
    cache_option,
    config_option,
    open_site,
    site_options,
)
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.log import counted, megabytes
from mkdocs_vachaka.render.blocks import check_findings
from mkdocs_vachaka.render.cache import transfer, upkeep
from mkdocs_vachaka.render.cache.entry import FORMAT, Kind, kind_of
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.site.loading import find_config, read_project

_NAMES = {
    Kind.TAKE: "Vāgdhenu takes",
    Kind.HEARING: "hearings",
    Kind.IDENTITY: "model identities",
    Kind.PREVIEW: "preview takes",
    Kind.PLAN: "plans",
    Kind.RECITATION: "recitations",
    Kind.FILE_HASH: "file hashes",
    Kind.JOB: "finished jobs",
}
# A mistyped name must not pass for an empty cache.
_existing_cache_option = click.option(
    "--cache-dir", type=FOLDER, help="The cache, if not the site's."
)


@click.group()
def cache() -> None:
    """Look after the cache."""


def _open(config_file: Path | None, cache_dir: Path | None) -> Store:
    return Store(cache_dir or read_project(find_config(config_file)).cache_dir)


def _writable(store: Store) -> Store:
    if not store.keeps:
        raise VachakaError(f"The cache {store.folder} is read-only. Make it writable.")
    return store


def _print_amounts(store: Store, keys: Iterable[str]) -> None:
    amounts = upkeep.amounts(store, keys)
    rows = [(name, *amounts[kind]) for kind, name in _NAMES.items() if kind in amounts]
    rows.append(("total", sum(row[1] for row in rows), sum(row[2] for row in rows)))
    for name, entries, size in rows:
        click.echo(f"  {name:<18}{entries:>9,}{megabytes(size):>14}")


def _print_tally(tally: Counter[str]) -> None:
    outcomes = ("copied", "already there", "damaged")
    click.echo(", ".join(f"{tally[outcome]:,} {outcome}" for outcome in outcomes) + ".")


@cache.command()
@config_option
@_existing_cache_option
def stats(config_file: Path | None, cache_dir: Path | None) -> None:
    """Count the entries and their sizes."""
    with _open(config_file, cache_dir) as store:
        click.echo(f"{store.folder}, format {FORMAT}")
        _print_amounts(store, store.keys(*Kind))


@cache.command()
@config_option
@_existing_cache_option
def verify(config_file: Path | None, cache_dir: Path | None) -> None:
    """Check every entry, drop the faulty ones and mend the index."""
    with _open(config_file, cache_dir) as store:
        whole, faulty = upkeep.verify(store)
    click.echo(f"{whole:,} whole, {faulty:,} damaged or missing.")
    if faulty:
        raise SystemExit(1)


@cache.command()
@site_options
@click.option("-y", "--yes", is_flag=True, help="Do not ask.")
@click.option("--dry-run", is_flag=True, help="Only say what would go.")
def prune(config_file: Path | None, built: Path | None, yes: bool, dry_run: bool) -> None:
    """Remove what no page, draft or language of the site uses."""
    with open_site(config_file, built, for_pruning=True) as (project, pages, pipeline):
        store = _writable(pipeline.store)
        blocks = project.plan(pipeline, pages)
        # A block with an error has no pieces, and its takes would look unused.
        check_findings(blocks)
        if not blocks:
            raise VachakaError("The site has no blocks, so nothing was removed. Check `fences`.")
        keys = upkeep.unused(pipeline, blocks)
        if not keys:
            click.echo("Nothing to remove.")
            return
        click.echo(f"The site's {counted(len(blocks), 'block')} no longer use:")
        for key in keys:
            if kind_of(key) == Kind.TAKE and (entry := store.get(key)):
                click.echo(f"  {entry.facts['text']} (seed {entry.facts['seed']})")
        _print_amounts(store, keys)
        if not dry_run and (yes or click.confirm("Remove them?", abort=True)):
            upkeep.remove(store, keys)
            click.echo(f"Removed {len(keys):,}.")


@cache.command("export")
@click.argument("folder", type=NEW_FOLDER)
@config_option
@_existing_cache_option
def export(folder: Path, config_file: Path | None, cache_dir: Path | None) -> None:
    """Copy the takes to FOLDER, as plain files for git, rsync or a bucket."""
    with _open(config_file, cache_dir) as store:
        _print_tally(transfer.export_to(store, folder))


@cache.command("import")
@click.argument("folders", type=FOLDER, nargs=-1, required=True)
@config_option
@cache_option
def import_(folders: tuple[Path, ...], config_file: Path | None, cache_dir: Path | None) -> None:
    """Merge exports, or other caches, into the cache."""
    with _open(config_file, cache_dir) as store:
        tallies = (transfer.import_from(_writable(store), folder) for folder in folders)
        _print_tally(sum(tallies, Counter()))
