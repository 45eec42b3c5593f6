"""Options and set-up that several commands share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import click

from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.pipeline import Crew, Pipeline
from mkdocs_vachaka.render.settings import SETTING_NAMES, VAGDHENU, Settings
from mkdocs_vachaka.site.config import VachakaConfig
from mkdocs_vachaka.site.loading import built_pages, find_config, gather, read_project
from mkdocs_vachaka.site.pages import Page
from mkdocs_vachaka.site.project import Project

Command = Callable[..., Any]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)

config_option = click.option(
    "-f", "--config-file", type=FILE, help="The site's mkdocs.yml or zensical.toml."
)
cache_option = click.option("--cache-dir", type=NEW_FOLDER, help="The cache, if not the site's.")


def site_options(command: Command) -> Command:
    help = "Read the blocks from a site that Zensical built."
    return config_option(click.option("--built", type=FOLDER, help=help)(command))


def setting_options(command: Command) -> Command:
    """An option for each of the plugin's settings, such as --steps."""
    defaults = Settings()
    for name in reversed([name for name in SETTING_NAMES if name != "render"]):
        default = getattr(defaults, name)
        kind = str if default is None else type(default)
        help = f"As the plugin's `{name}`."
        command = click.option(f"--{name.replace('_', '-')}", type=kind, help=help)(command)
    return command


class Setup(NamedTuple):
    settings: Settings
    base: Path
    cache_dir: Path


def setup_from(config_file: Path | None, given: dict[str, Any]) -> Setup:
    """The site's settings if it is named, or else Vāgdhenu's defaults; then the command line's."""
    setup = Setup(Settings(voice=VAGDHENU), Path.cwd(), Path(VachakaConfig.cache_dir.default))
    given = {name: value for name, value in given.items() if value is not None}
    if config_file:
        project = read_project(config_file.absolute())
        setup = Setup(replace(project.settings, render=True), project.base, project.cache_dir)
        for name in given.keys() & {"model", "references", "ear"}:
            if (path := Path(given[name])).exists() and Path.cwd() != project.base:
                given[name] = str(path.absolute())
    return setup._replace(settings=replace(setup.settings, **given))


class OpenSite(NamedTuple):
    project: Project
    pages: list[Page]
    pipeline: Pipeline


@contextmanager
def open_site(
    config_file: Path | None,
    built: Path | None,
    *,
    for_pruning: bool = False,
    crew: Crew | None = None,
    **changes: Any,
) -> Iterator[OpenSite]:
    """`changes` replace settings of the site's."""
    config_file = find_config(config_file)
    if built:
        project, pages = read_project(config_file), list(built_pages(built).values())
    else:
        project, pages = gather(config_file, for_pruning=for_pruning)
    with Store(project.cache_dir) as store:
        settings = replace(project.settings, **changes)
        yield OpenSite(project, pages, Pipeline(settings, store, project.base, crew=crew))
