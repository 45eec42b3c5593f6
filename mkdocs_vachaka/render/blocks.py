"""Blocks, and their plans by way of the cache."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import version
from typing import Any

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.log import counted, log
from mkdocs_vachaka.render.cache.entry import Entry, Kind, code_version, digest, key_for
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.options import Options, by_line
from mkdocs_vachaka.render.settings import Settings
from mkdocs_vachaka.render.takes import Order
from mkdocs_vachaka.text.limits import limit_finding
from mkdocs_vachaka.text.plan import Finding, Plan
from mkdocs_vachaka.voices import Request

_PLAN_OPTIONS = ("metre", "kind", "ref", "script")
_MOST_LISTED = 50


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    """`where` says, for messages, where the author will find it."""

    lines: tuple[str, ...]
    options: Options
    where: str


@dataclass(frozen=True, slots=True, eq=False)
class Planned:
    """A block with its plan, an order for each piece, and its text in the reader's scripts."""

    block: Block
    plan: Plan
    orders: tuple[Order, ...]
    findings: tuple[Finding, ...]
    scripts: dict[str, list[list[str]]] = field(default_factory=dict)
    plan_key: str = ""

    @classmethod
    def of(cls, block: Block, plan: Plan, settings: Settings, **rest: Any) -> "Planned":
        options = block.options
        if not options.get("recite", True):
            return cls(block, plan, (), (), **rest)
        findings = plan.findings
        pieces = list(plan.pieces)
        spoken = {line for piece in pieces for line in piece.lines}
        values = {}
        for name in ("seed", "max_cer"):
            lines, usual = by_line(options, name), options.get(name, getattr(settings, name))
            values[name] = [
                next((lines[line] for line in piece.lines if line in lines), usual)
                for piece in pieces
            ]
            findings += tuple(_unspoken(name, line) for line in lines.keys() - spoken if pieces)
        pace = float(options.get("pace", settings.pace))
        refs = (part.ref for part in plan.parts for _ in part.pieces)
        orders = tuple(
            Order(Request(piece.text, ref, seed, pace), float(max_cer))
            for piece, ref, seed, max_cer in zip(pieces, refs, *values.values(), strict=True)
        )
        return cls(block, plan, orders, findings, **rest)


def _unspoken(name: str, line: int) -> Finding:
    message = (
        f"`{name}.{line + 1}` names a line that is not spoken. Count the block's lines from 1."
    )
    return Finding("error", "option", message)


@cache
def _planner_version() -> str:
    return digest(code_version("text"), version("ganapati"), version("indic_transliteration"))


class Planner:
    """Plans blocks. A hit in the cache spares importing the scanner and the transliterator."""

    def __init__(
        self, store: Store, settings: Settings, references: Iterable[str], scripts: Sequence[str]
    ) -> None:
        self._store, self.settings, self._scripts = store, settings, scripts
        self.references = tuple(references)
        self._common = digest(_planner_version(), self.references, scripts)

    def plan(self, block: Block) -> Planned:
        if too_large := limit_finding(block.lines):
            return Planned(block, Plan((), (too_large,), "devanagari"), (), (too_large,))
        options = {name: block.options.get(name) for name in _PLAN_OPTIONS}
        key = key_for(Kind.PLAN, self._common, block.lines, options)
        entry = self._store.get(key) if self._store.folder else None
        if entry is None:
            entry = Entry(self._make(block.lines, options))
            if self._store.keeps:
                self._store.put(key, entry)
        plan = Plan.from_json(entry.facts["plan"])
        return Planned.of(block, plan, self.settings, scripts=entry.facts["scripts"], plan_key=key)

    def _make(self, lines: Sequence[str], options: Options) -> dict[str, Any]:
        from mkdocs_vachaka.text.planner import plan_block
        from mkdocs_vachaka.text.scripts import script_name, switch_script

        plan = plan_block(lines, references=self.references, **options)
        targets = [name for name in map(script_name, self._scripts) if name != plan.script]
        scripts = {name: switch_script(lines, plan, name) for name in targets if plan.parts}
        return {"plan": plan.to_json(), "scripts": scripts}


def listing(heading: str, items: Sequence[str], remedy: str = "") -> VachakaError:
    """One error for many blocks, so that the author mends them in one go."""
    rows = [f"  - {item}" for item in items[:_MOST_LISTED]]
    if len(items) > _MOST_LISTED:
        rows.append(f"  and {len(items) - _MOST_LISTED:,} more (`mkdocs-vachaka scan` lists all)")
    return VachakaError("\n".join([heading, *rows, remedy]).rstrip())


def raise_problems(problems: Sequence[str]) -> None:
    if len(problems) == 1:
        raise VachakaError(problems[0])
    if problems:
        raise listing(f"{counted(len(problems), 'problem')} to mend:", problems)


def check_findings(blocks: Iterable[Planned]) -> Counter[str]:
    """Log each warning, raise the errors together, and count the notices by topic."""
    errors = []
    notices: Counter[str] = Counter()
    for planned in blocks:
        for level, topic, message in planned.findings:
            if level == "notice":
                notices[topic] += 1
            elif level == "warning":
                log.warning("vachaka: %s: %s", planned.block.where, message)
            else:
                errors.append(f"{planned.block.where}: {message}")
    raise_problems(errors)
    return notices


def report_notices(notices: Counter[str]) -> None:
    if notices:
        topics = ", ".join(f"{topic} {number:,}" for topic, number in notices.most_common())
        total = counted(notices.total(), "notice")
        log.info("vachaka: %s (%s). `mkdocs-vachaka scan` lists them.", total, topics)
