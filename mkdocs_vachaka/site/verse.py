"""What the player is told about one block."""

from dataclasses import dataclass, field
from typing import Any

from mkdocs_vachaka.text.plan import Plan


@dataclass(frozen=True, slots=True)
class Verse:
    """A block, ready to show.

    `entry` is its manifest entry, or None under `recite=false`. Paths in it, and `captions`,
    are relative to the site's root. `scripts` maps each other script to the block's segments
    in it, shaped like `plan.segments(lines)`.
    """

    title: str | None
    lines: tuple[str, ...]
    plan: Plan
    entry: dict[str, Any] | None
    captions: str | None = None
    scripts: dict[str, list[list[str]]] = field(default_factory=dict)
