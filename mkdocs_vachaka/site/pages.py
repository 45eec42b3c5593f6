"""The blocks of a page, read from its HTML."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.render.blocks import Block
from mkdocs_vachaka.render.options import Options, read_options
from mkdocs_vachaka.site.markup import Fence, tokens_in

# Editors curl quotes unasked.
_OPTION = re.compile(
    r"""\s*(?:\#(?P<id>\S+)|(?P<name>[^\s=]+)\s*=\s*"""
    r"""(?:"(?P<double>(?:\\.|[^"\\])*)"|'(?P<single>[^']*)'|[“”](?P<curled>[^“”]*)[“”]"""
    r"""|(?P<bare>[^\s"'“”]\S*)))(?=\s|$)"""
)
_LATIN_ACCENT = re.compile(r"[\u0300-\u036f]")
_LONGEST_OPTIONS = 100_000
_LABEL_LENGTH = 32


class Found(NamedTuple):
    token: str
    block: Block


@dataclass
class Page:
    """`problems` are its blocks' bad options, to be reported with those of every other page."""

    url: str
    blocks: list[Found] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def read_page(html: str, url: str, name: str, front_matter: Any = None) -> Page:
    page = Page(url)
    for number, token in enumerate(tokens_in(html), 1):
        try:
            fence = Fence.from_token(token)
        except VachakaError as error:
            page.problems.append(f"{name}, block {number}: {error}")
            continue
        where = f"{name}, block {number}{_label(fence)}"
        try:
            usual = _page_options(fence.front_matter if front_matter is None else front_matter)
        except VachakaError as error:
            page.problems.append(f"{name}: In the front matter, under `vachaka`: {error}")
            break
        try:
            options = _overridden(usual, _fence_options(fence.info))
        except VachakaError as error:
            page.problems.append(f"{where}: {error}")
        else:
            page.blocks.append(Found(token, Block(tuple(fence.lines), options, where)))
    return page


class Anchors:
    """Names a page's blocks in turn, by title where there is one, so that links outlive edits."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def next(self, options: Options) -> str:
        name = (
            options.get("id")
            or f"verse-{_slug(options.get('title', '')) or self._seen.total() + 1}"
        )
        self._seen[name] += 1
        return name if self._seen[name] == 1 else f"{name}_{self._seen[name]}"


def _slug(title: str) -> str:
    plain = _LATIN_ACCENT.sub("", unicodedata.normalize("NFD", title.lower()))
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in plain)
    return "-".join("".join(kept).split())


def _label(fence: Fence) -> str:
    """The opening words, which an author can search for."""
    line = next((line.strip() for line in fence.lines if line.strip()), "")
    if len(line) > _LABEL_LENGTH:
        line = line[:_LABEL_LENGTH].rsplit(" ", 1)[0] + " …"
    return f" ({line})" if line else ""


def _page_options(front_matter: Any) -> Options:
    if front_matter is None:
        return {}
    if not isinstance(front_matter, Mapping):
        raise VachakaError("It must hold `name: value` lines, such as `recite: false`.")
    options = read_options(front_matter)
    if for_one := [name for name in options if "." in name or name == "id"]:
        raise VachakaError(f"`{for_one[0]}` is about one block. Put it on that block's fence.")
    return options


def _overridden(page: Options, own: Options) -> Options:
    """A block that names its metre asks for a chant, even on a page that is read."""
    if "metre" in own and page.get("kind") == "read":
        page = {name: value for name, value in page.items() if name != "kind"}
    return page | own


def _fence_options(info: str) -> Options:
    if len(info) > _LONGEST_OPTIONS:
        raise VachakaError(f"Its options are longer than {_LONGEST_OPTIONS:,} characters.")
    given = {}
    at = 0
    while at < len(info):
        option = _OPTION.match(info, at)
        if option is None:
            raise VachakaError(
                f"Cannot read the options from `{info[at:].strip()[:60]}` on. "
                'Write each as name=value, or as name="some words" with both quotes.'
            )
        name, value = option["name"] or "id", option[option.lastgroup or 0]
        if name in given:
            raise VachakaError(f"The option `{name}` is given twice. Keep one.")
        given[name] = re.sub(r'\\(["\\])', r"\1", value) if option["double"] else value
        at = option.end()
    return read_options(given)
