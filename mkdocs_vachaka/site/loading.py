"""Reads a site from outside a build, for the commands."""

import logging
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

import yaml
from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException
from mkdocs.utils.yaml import yaml_load
from yaml_env_tag import add_env_tag

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.site.config import VachakaConfig
from mkdocs_vachaka.site.pages import Page, read_page
from mkdocs_vachaka.site.plugin import VachakaPlugin, project_of
from mkdocs_vachaka.site.project import Project

_CONFIG_FILES = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml", "zensical.toml")


class _PlainLoader(yaml.SafeLoader):
    """Reads `!ENV`, and passes over tags that name a theme's Python objects."""


add_env_tag(_PlainLoader)
_PlainLoader.add_multi_constructor("", lambda loader, tag, node: None)


def find_config(given: Path | None) -> Path:
    found = given or next(filter(Path.exists, map(Path, _CONFIG_FILES)), None)
    if found is None:
        raise VachakaError("There is no mkdocs.yml here. Name the site's file with -f.")
    return found.absolute()


def read_project(config_file: Path) -> Project:
    """Only the plugin's options, so that the site's theme and plugins need not be installed."""
    try:
        with config_file.open("rb") as file:
            is_toml = config_file.suffix == ".toml"
            raw = tomllib.load(file) if is_toml else yaml_load(file, cast(Any, _PlainLoader))
    except (MkDocsException, tomllib.TOMLDecodeError) as error:
        raise VachakaError(f"Cannot read {config_file}: {error}") from error
    raw = raw.get("project", raw) if is_toml else raw
    if not isinstance(raw, dict):
        raise VachakaError(f"{config_file} is not a site's configuration. Name that with -f.")
    options = VachakaConfig()
    options.load_dict(_plugin_options(raw.get("plugins")))
    for name, fault in options.validate()[0]:
        raise VachakaError(f"In {config_file}, the vachaka option `{name}`: {fault}")
    theme = raw.get("theme")
    custom = [theme["custom_dir"]] if isinstance(theme, dict) and theme.get("custom_dir") else []
    folders = str(raw.get("docs_dir") or "docs"), str(raw.get("site_dir") or "site")
    return Project.of(options, config_file.parent, *folders, custom)


def _plugin_options(plugins: Any) -> dict[str, Any]:
    for item in plugins if isinstance(plugins, list) else [plugins]:
        if isinstance(item, dict) and item.get("vachaka"):
            return item["vachaka"]
    return {}


def gather(config_file: Path, *, for_pruning: bool = False) -> tuple[Project, list[Page]]:
    """Build the site in a scratch folder, with no sound, to see exactly the blocks a build sees.

    Pruning must also see drafts and every language.
    """
    if config_file.suffix == ".toml":
        raise VachakaError("Run `zensical build` first, then name its output with --built.")
    with _quiet_mkdocs(), tempfile.TemporaryDirectory(prefix="vachaka-") as scratch:
        config = load_config(str(config_file), strict=False)
        plugin = next((p for p in config.plugins.values() if isinstance(p, VachakaPlugin)), None)
        if plugin is None:
            raise VachakaError(f"{config_file} does not list `vachaka` under `plugins`. Add it.")
        project = project_of(plugin.config, config)
        if for_pruning and (i18n := config.plugins.get("i18n")):
            _build_every_language(i18n.config)
        plugin.config.enabled = True
        pages = plugin.gathered = []
        config.site_dir = scratch
        config.plugins.on_startup(command="serve" if for_pruning else "build", dirty=False)
        try:
            build(config, serve_url="http://localhost/" if for_pruning else None)
        finally:
            plugin.gathered = None
            config.plugins.on_shutdown()
    return project, pages


def _build_every_language(options: Any) -> None:
    options.build_only_locale = None
    for language in options.languages:
        language.build = language.locale != "null"


@contextmanager
def _quiet_mkdocs() -> Iterator[None]:
    """A site's other warnings are for its build to give."""
    logger = logging.getLogger("mkdocs")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    except MkDocsException as error:
        raise VachakaError(f"MkDocs could not read the site: {error}") from error
    finally:
        logger.setLevel(level)


def built_pages(site_dir: Path) -> dict[Path, Page]:
    """The pages of a site that was built with only the Markdown extension."""
    pages = {}
    for path in sorted(site_dir.rglob("*.html")):
        name = path.relative_to(site_dir).as_posix()
        url = quote(name.removesuffix("index.html") if path.name == "index.html" else name)
        pages[path] = read_page(path.read_text("utf-8", "surrogateescape"), url, name)
    if not any(page.blocks or page.problems for page in pages.values()):
        raise VachakaError(
            f"No page in {site_dir} has a block to fill. "
            "Add `vachaka` to the site's `markdown_extensions`, and build it again."
        )
    return pages
