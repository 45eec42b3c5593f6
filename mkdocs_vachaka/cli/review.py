"""`review`: a page for listening before publishing."""

from pathlib import Path

import click

from mkdocs_vachaka.cli.common import NEW_FOLDER, open_site, site_options
from mkdocs_vachaka.render.blocks import check_findings


@click.command()
@site_options
@click.option("-o", "--out", type=NEW_FOLDER, help="The folder to write. [default: vachaka-review]")
@click.option(
    "--most", type=click.IntRange(1), default=500, show_default=True, help="Pieces shown."
)
def review(config_file: Path | None, built: Path | None, out: Path | None, most: int) -> None:
    """Write a page for listening to the takes, worst first."""
    from mkdocs_vachaka.site.review import write_review

    with open_site(config_file, built) as (project, pages, pipeline):
        blocks = project.plan(pipeline, pages)
        check_findings(blocks)
        page = write_review(
            pipeline, blocks, out or project.base / "vachaka-review", most, project.theme_dirs
        )
    click.echo(f"Open {page}")
