"""The MkDocs hooks, in the order they fire."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.pages import Page as MkDocsPage

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.site.config import VachakaConfig
from mkdocs_vachaka.site.pages import Anchors, Page, read_page
from mkdocs_vachaka.site.project import Project
from mkdocs_vachaka.site.publisher import SCRIPT, STYLES, Publisher

if TYPE_CHECKING:
    from jinja2 import Environment
    from mkdocs.livereload import LiveReloadServer

_EXTENSION = "vachaka"


@contextmanager
def _as_plugin_error() -> Iterator[None]:
    """MkDocs prints a PluginError without a traceback."""
    try:
        yield
    except VachakaError as error:
        raise PluginError(f"vachaka: {error}") from error


def project_of(options: VachakaConfig, config: MkDocsConfig) -> Project:
    base = Path(config.config_file_path or "mkdocs.yml").absolute().parent
    return Project.of(options, base, config.docs_dir, config.site_dir, config.theme.dirs)


class VachakaPlugin(BasePlugin[VachakaConfig]):
    def __init__(self) -> None:
        self._command = "build"
        self._models: dict[type, Any] = {}
        self._pages: list[Page] = []
        self._publisher: Publisher | None = None
        # A command sets this to a list, to have a build gather pages there and recite nothing.
        self.gathered: list[Page] | None = None

    def on_startup(self, *, command: str, dirty: bool) -> None:
        # Having this hook also makes MkDocs keep the instance, and its models, between rebuilds.
        self._command = command

    def on_config(self, config: MkDocsConfig) -> None:
        """Runs again on the same config for each language of a site, so it adds nothing twice."""
        self._pages = [] if self.gathered is None else self.gathered
        self._publisher = None
        if not self.config.enabled:
            return
        if _EXTENSION not in config.markdown_extensions:
            config.markdown_extensions.append(_EXTENSION)
        config.mdx_configs.setdefault(_EXTENSION, {}).setdefault("fences", self.config.fences)
        if self.gathered is not None:
            return
        with _as_plugin_error():
            self._publisher = Publisher(project_of(self.config, config), Path(config.site_dir))
        if SCRIPT not in config.extra_javascript:
            config.extra_javascript.append(SCRIPT)
        if STYLES not in config.extra_css:
            # First, so that the site's own styles win.
            config.extra_css.insert(0, STYLES)

    # Last, to see what other plugins have put into the page.
    @event_priority(-100)
    def on_page_content(self, html: str, /, *, page: MkDocsPage, **_: Any) -> None:
        if not self.config.enabled:
            return
        found = read_page(html, page.url, page.file.src_uri, page.meta.get("vachaka"))
        self._pages.append(found)
        if page.present_anchor_ids is not None:
            anchors = Anchors()
            page.present_anchor_ids.update(anchors.next(b.options) for _, b in found.blocks)

    def on_env(self, env: "Environment", /, **_: Any) -> None:
        """Every page has been read, so all that is missing renders as one batch."""
        if self._publisher:
            with _as_plugin_error():
                self._publisher.recite(self._pages, self._command, self._models)

    # After blog excerpts and the search index are made from the inert text; before minifying.
    @event_priority(50)
    def on_post_page(self, output: str, /, *, page: MkDocsPage, **_: Any) -> str:
        with _as_plugin_error():
            return self._publisher.fill(output, page.url) if self._publisher else output

    def on_post_build(self, **_: Any) -> None:
        if self._publisher:
            with _as_plugin_error():
                self._publisher.finish()

    def on_serve(self, server: "LiveReloadServer", /, **_: Any) -> None:
        from mkdocs_vachaka.site.serve import warm_up, with_ranges

        if app := server.get_app():
            server.set_app(with_ranges(app))
        if self._publisher:
            threading.Thread(target=warm_up).start()

    def on_shutdown(self) -> None:
        self._command = "build"
        self._models.clear()
