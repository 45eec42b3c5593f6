"""`fill`: audio for a site that Zensical built."""

from pathlib import Path

import click

from mkdocs_vachaka.cli.common import FOLDER, config_option
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.site.fill import fill_site
from mkdocs_vachaka.site.loading import find_config, read_project


@click.command()
@click.argument("site_dir", type=FOLDER)
@config_option
def fill(site_dir: Path, config_file: Path | None) -> None:
    """Add audio and players to SITE_DIR, which was built with the Markdown extension."""
    project = read_project(find_config(config_file))
    if project.cache_dir.is_relative_to(site_dir.resolve()):
        raise VachakaError(f"`cache_dir` is inside {site_dir}, where it would be published.")
    fill_site(project, site_dir)
