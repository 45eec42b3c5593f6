"""The inert markup of a block. It reads well as it is, and carries all that filling it needs."""

import base64
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from html import escape
from typing import Any, NamedTuple

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.text.plan import gloss_of

ATTRIBUTE = "data-vachaka-source"
# Minifiers drop quotes and reorder attributes. Comments and scripts are matched to be skipped.
_ELEMENT = re.compile(
    r"<(?:!--.*?(?:-->|\Z)"
    r"|(script|textarea)\b.*?(?:</\1>|\Z)"
    rf"|vachaka-verse\b[^>]*?{ATTRIBUTE}=\"?(?P<token>[\w-]+).*?</vachaka-verse>)",
    re.DOTALL,
)


class Fence(NamedTuple):
    """`front_matter` is the page's options, where the extension is able to see them."""

    info: str
    lines: Sequence[str]
    front_matter: Any = None

    def token(self) -> str:
        """Base64, which no later step of a build can mistake for markup or a template."""
        data = json.dumps(self, ensure_ascii=False, default=str).encode(errors="backslashreplace")
        return base64.urlsafe_b64encode(data).decode().rstrip("=")

    @classmethod
    def from_token(cls, token: str) -> "Fence":
        with suppress(ValueError):
            match json.loads(base64.urlsafe_b64decode(token + "==")):
                case [str(info), [*lines], rest] if all(isinstance(line, str) for line in lines):
                    return cls(info, lines, rest)
        raise VachakaError(
            f"Its `{ATTRIBUTE}` was not written by the plugin. Use a fenced block in its place."
        )


def inert(fence: Fence) -> str:
    """Phrasing content only, since Markdown wraps it in a paragraph."""
    shown = (line if (gloss := gloss_of(line)) is None else gloss for line in fence.lines)
    text = "<br>\n".join(escape(line.strip()) for line in shown if line.strip())
    return f'<vachaka-verse {ATTRIBUTE}="{fence.token()}">{text}</vachaka-verse>'


def tokens_in(html: str) -> Iterator[str]:
    if ATTRIBUTE in html:
        yield from filter(None, (match["token"] for match in _ELEMENT.finditer(html)))


def replace_elements(html: str, markup_for: Callable[[str], str | None]) -> str:
    """Swap each element for the markup that its token gets, if it gets any."""
    if ATTRIBUTE not in html:
        return html
    return _ELEMENT.sub(
        lambda match: (match["token"] and markup_for(match["token"])) or match[0], html
    )
