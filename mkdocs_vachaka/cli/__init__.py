"""The `mkdocs-vachaka` command."""

import io
import logging
import sys
from typing import Any

import click

from mkdocs_vachaka import __version__
from mkdocs_vachaka.cli.cache import cache
from mkdocs_vachaka.cli.doctor import doctor
from mkdocs_vachaka.cli.fill import fill
from mkdocs_vachaka.cli.recite import recite
from mkdocs_vachaka.cli.render import render
from mkdocs_vachaka.cli.review import review
from mkdocs_vachaka.cli.scan import scan
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.log import log


class _Echo(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        click.echo(level + record.getMessage().removeprefix("vachaka: "), err=True)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        handler, level = _Echo(), log.level
        logging.getLogger("mkdocs").addHandler(handler)
        log.setLevel(logging.INFO)
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise
        except (VachakaError, OSError) as error:
            raise click.ClickException(str(error)) from error
        finally:
            log.setLevel(level)
            logging.getLogger("mkdocs").removeHandler(handler)


@click.group(cls=_Commands, commands=[scan, render, review, recite, cache, fill, doctor])
@click.version_option(__version__, prog_name="mkdocs-vachaka")
def main() -> None:
    """Recite Sanskrit for MkDocs sites."""
    # A redirected stream on Windows would otherwise refuse Devanagari.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
