"""The Markdown extension. It needs nothing from MkDocs, so that Zensical can run it too."""

import re
from collections.abc import Collection
from textwrap import dedent
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import HTML_PLACEHOLDER_RE, code_escape

from mkdocs_vachaka.log import log
from mkdocs_vachaka.site.markup import Fence, inert

DEFAULT_FENCES = ("sanskrit",)

# Before a fence: indents, quotes, and the markers of lists, definitions and footnotes.
_MARKER = r"(?:[-*+:]|\d+[.)]|\[\^[^\]]+\]:) "
_OPENING = re.compile(
    rf"\ufeff?(?P<prefix>(?:[ >]|{_MARKER})*+)(?P<fence>`{{3,}}+|~{{3,}}+)(?P<info>.*)"
)
_LANGUAGE = re.compile(r"\s*(?P<brace>\{)?\s*\.?(?P<name>[^\s{}]*)\s*(?P<rest>.*)")
_NOT_QUOTE = re.compile(r"[^>]")


class _Opening(NamedTuple):
    prefix: str
    fence: str
    language: str
    options: str

    @classmethod
    def on(cls, line: str) -> "_Opening | None":
        match = _OPENING.match(line)
        # The fence coming again on its line is inline code.
        if not match or match["fence"] in match["info"]:
            return None
        info = _LANGUAGE.match(match["info"].rstrip())
        assert info
        options = info["rest"]
        if info["brace"] or options.startswith("{"):
            options = options.removeprefix("{").removesuffix("}")
        return cls(match["prefix"], match["fence"], info["name"].lower(), options.strip())


class _Container:
    """The quotes and indent that hold a fence, and that each of its lines repeats."""

    def __init__(self, prefix: str) -> None:
        self._quotes = re.compile(r"(?: *>){%d}" % prefix.count(">"))  # noqa: UP031
        inner = prefix.rpartition(">")[2]
        self._width = len(inner)
        # Up to three spaces are optional, and a list marker may be wider than the indent under it.
        leading = len(inner) - len(inner.lstrip())
        self._least = leading + 2 if inner.strip() else leading // 4 * 4

    def inside(self, line: str) -> str | None:
        """The line without the container's prefix, or None if it has left the container."""
        quotes = self._quotes.match(line)
        if quotes is None:
            return None if line.strip(" >") else ""
        rest = line[quotes.end() :]
        indent = len(rest) - len(rest.lstrip(" "))
        return None if indent < self._least and rest.strip() else rest[min(indent, self._width) :]


class _Finder(Preprocessor):
    """Tracks every fence, so that an example inside another stays an example."""

    def __init__(self, md: Markdown, names: Collection[str]) -> None:
        super().__init__(md)
        self._names = {name.lower() for name in names}
        self.sources: dict[str, list[str]] = {}

    def run(self, lines: list[str]) -> list[str]:
        self.sources = {}
        self._unclosed_until: dict[tuple[str, str], int] = {}
        result = []
        at = 0
        while at < len(lines):
            opening = _Opening.on(lines[at])
            body = opening and self._body(opening, lines, at + 1)
            end = at + 1 if body is None else at + len(body) + 2
            if opening is None or opening.language not in self._names:
                result += lines[at:end]
            elif body is None:
                log.info(
                    "vachaka: a fence is never closed, so it is not recited: %s", lines[at + 1]
                )
                result.append(lines[at])
            else:
                result += self._stash(opening, body, lines[at], lines[end - 1])
            at = end
        return result

    def _body(self, opening: _Opening, lines: list[str], start: int) -> list[str] | None:
        ours = opening.language in self._names
        search = (opening.fence, opening.prefix)
        if start <= self._unclosed_until.get(search, 0) and not ours:
            return None
        container = _Container(opening.prefix)
        body: list[str] = []
        for at in range(start, len(lines)):
            line = container.inside(lines[at])
            if line is None:
                break
            text = line.strip()
            if ours and text.startswith(opening.fence):
                # With words after it, this opens the next block: ours was left unclosed.
                return None if text.strip(opening.fence[0]) else body
            if text == opening.fence and not line.startswith("    "):
                return body
            body.append(line)
        self._unclosed_until[search] = start + len(body)
        return None

    def _stash(self, opening: _Opening, body: list[str], first: str, last: str) -> list[str]:
        lines = dedent("\n".join(body)).split("\n")
        markup = inert(Fence(opening.options, lines, self._front_matter()))
        placeholder = self.md.htmlStash.store(markup)
        self.sources[placeholder] = [first[first.index(opening.fence) :], *body, last.strip(" >")]
        # Blank lines set a plain fence apart from its neighbours, but would loosen a list.
        return [opening.prefix + placeholder] if opening.prefix else ["", placeholder, ""]

    def _front_matter(self) -> Any:
        """Zensical runs no plugin, but shows extensions the page."""
        if "rendering_context" not in self.md.preprocessors:
            return None
        context: Any = self.md.preprocessors["rendering_context"]
        return context.page.meta.get("vachaka")


class _Restorer(Treeprocessor):
    """Puts a fence's source back where it turned out to be in indented code."""

    def __init__(self, md: Markdown, finder: _Finder) -> None:
        super().__init__(md)
        self._finder = finder

    def run(self, root: Element) -> None:
        for code in root.iterfind(".//pre/code") if self._finder.sources else ():
            if code.text:
                lines = map(self._restore, code.text.split("\n"))
                code.text = type(code.text)("\n".join(lines))

    def _restore(self, line: str) -> str:
        match = HTML_PLACEHOLDER_RE.search(line)
        if not match or match[0] not in self._finder.sources:
            return line
        prefix = line[: match.start()]
        margin = code_escape(_NOT_QUOTE.sub(" ", prefix.replace("&gt;", ">")))
        return prefix + f"\n{margin}".join(map(code_escape, self._finder.sources[match[0]]))


class VachakaExtension(Extension):
    def __init__(self, **options: Any) -> None:
        self.config = {"fences": [list(DEFAULT_FENCES), "The names of the fences to recite."]}
        super().__init__(**options)

    def extendMarkdown(self, md: Markdown) -> None:
        finder = _Finder(md, self.getConfig("fences"))
        # After snippets (32) and the normalising of whitespace (30), before fenced code (25).
        md.preprocessors.register(finder, "vachaka", 27)
        # Before code is highlighted (30).
        md.treeprocessors.register(_Restorer(md, finder), "vachaka", 35)
