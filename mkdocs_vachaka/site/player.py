"""The player: each block's markup, and the one script and style sheet that serve them all."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError
from markupsafe import Markup
from rjsmin import jsmin

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.site.labels import SCRIPT_LABELS, translated
from mkdocs_vachaka.site.layout import Row, arrange, language_tag
from mkdocs_vachaka.site.verse import Verse
from mkdocs_vachaka.theme_files import theme_dir

# They are joined in this order, and share one scope.
_SOURCES = (
    "common",
    "scripts",
    "metre",
    "sound",
    "highlight",
    "follow",
    "practice",
    "transport",
    "bar",
    "session",
    "element",
)
_STYLES = ("variables", "block", "text", "metre", "bar", "icons", "media")


class Player:
    """Writes one build's players. A file under `<override dir>/vachaka/` replaces the theme's."""

    def __init__(self, override_dirs: Sequence[Path] = (), labels: Mapping[str, str] = {}) -> None:
        self._folders = [*(Path(folder) / "vachaka" for folder in override_dirs), theme_dir()]
        self._labels = translated(labels)
        # Languages share the script, so their words travel with each block.
        own = {key: text for key, text in labels.items() if key in SCRIPT_LABELS}
        self._script_labels = _json_attribute(own) if own else ""
        environment = Environment(
            loader=FileSystemLoader(self._folders), autoescape=True, undefined=StrictUndefined
        )
        try:
            self._template = environment.get_template("verse.html")
        except TemplateError as error:
            raise self._broken_template(error) from error

    def assets(self) -> dict[str, bytes]:
        """The files that every page loads, by their paths in the site."""
        controls = "".join(line.strip() for line in self._read("controls.html").splitlines())
        sources = [
            f"const ENGLISH = {json.dumps(SCRIPT_LABELS)};",
            f"const CONTROLS = {json.dumps(controls)};",
            *(self._read(f"player/{name}.js") for name in _SOURCES),
        ]
        script = "\n".join(['(() => { "use strict";', *sources, "})();"])
        styles = "\n".join(self._read(f"styles/{name}.css") for name in _STYLES)
        return {
            "vachaka/player.js": jsmin(script).encode(),
            "vachaka/player.css": styles.encode(),
        }

    def html(self, verse: Verse, root: str, anchor: str) -> str:
        """One block's element. `root` leads from its page to the root of the site."""
        metre, rows = arrange(verse)
        entry = verse.entry
        try:
            return self._template.render(
                verse=verse,
                anchor=anchor,
                lang=language_tag(verse.plan.script),
                metre=metre,
                rows=rows,
                audio=entry and root + entry["audio"],
                captions=verse.captions and root + verse.captions,
                voice=entry and ("preview" if entry["voice"] == "preview" else "synthetic"),
                estimated=entry and any(part.get("estimated") for part in entry["parts"]),
                doubtful=any(row.doubtful for row in rows),
                scripts=_scripts(verse, rows),
                labels=self._labels,
                script_labels=self._script_labels,
            )
        except TemplateError as error:
            raise self._broken_template(error) from error

    def _find(self, name: str) -> Path:
        return next(folder / name for folder in self._folders if (folder / name).is_file())

    def _read(self, name: str) -> str:
        return self._find(name).read_text("utf-8")

    def _broken_template(self, error: TemplateError) -> VachakaError:
        return VachakaError(
            f"The template {self._find('verse.html')} has a fault: {error}. "
            "Mend it, or delete it to use the plugin's own."
        )


def _scripts(verse: Verse, rows: list[Row]) -> str:
    """Each script's language tag and lines. The typed one is first, and needs no lines."""
    if not verse.scripts:
        return ""
    typed = verse.plan.script
    scripts: dict[str, list[Any]] = {typed: [language_tag(typed)]}
    for name, lines in verse.scripts.items():
        shown = [line for line, row in zip(lines, rows, strict=True) if row.kind == "line"]
        scripts.setdefault(name, [language_tag(name), shown])
    return _json_attribute(scripts)


def _json_attribute(value: object) -> Markup:
    """JSON for a single-quoted attribute, where its many double quotes need no escaping."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    for sign in "&<>'":
        text = text.replace(sign, f"\\u{ord(sign):04x}")
    return Markup(text)
