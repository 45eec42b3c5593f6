"""A block's times and error rates, in the manifest's form."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from mkdocs_vachaka.log import log
from mkdocs_vachaka.render.blocks import Planned
from mkdocs_vachaka.render.joining import Timed
from mkdocs_vachaka.render.settings import SEED_STEP
from mkdocs_vachaka.render.takes import Order
from mkdocs_vachaka.text.plan import Piece


def is_doubtful(order: Order, timed: Timed) -> bool:
    return timed.cer is not None and timed.cer > order.max_cer


def line_times(planned: Planned, timed: Sequence[Timed]) -> list[dict[str, Any] | None]:
    lines: list[dict[str, Any] | None] = [None] * len(planned.block.lines)
    previous = None
    for piece, take in zip(planned.plan.pieces, timed, strict=True):
        for word, (start, end) in zip(piece.words, take.words, strict=True):
            line = lines[word.line] = lines[word.line] or {"s": start, "e": end, "w": []}
            line["e"] = end
            if word[:3] == previous:
                line["w"][-1][2] = end
            else:
                line["w"].append(
                    [planned.block.lines[word.line][word.start : word.end], start, end]
                )
            previous = word[:3]
    return lines


def part_facts(planned: Planned, timed: Sequence[Timed]) -> list[dict[str, Any]]:
    parts = []
    pending = zip(planned.orders, timed, strict=True)
    for part in planned.plan.parts:
        takes = list(islice(pending, len(part.pieces)))
        cer = max((take.cer for _, take in takes if take.cer is not None), default=None)
        facts: dict[str, Any] = {"kind": part.kind, "metre": part.metre, "ref": part.ref}
        facts |= {"cer": cer, "lines": part.lines}
        if any(is_doubtful(*pair) for pair in takes):
            facts["doubtful"] = True
        if any(take.estimated for _, take in takes):
            facts["estimated"] = True
        parts.append(facts)
    return parts


def section_facts(planned: Planned, timed: Sequence[Timed]) -> dict[str, Any]:
    """What the library and the batch command say of one section."""
    parts = part_facts(planned, timed)
    kinds = {part["kind"] for part in parts}
    return {
        "kind": kinds.pop() if len(kinds) == 1 else "mixed",
        "ref": next((part for part in parts if part["kind"] == "chant"), parts[0])["ref"],
        "cer": max((part["cer"] for part in parts if part["cer"] is not None), default=None),
        "parts": parts,
        "lines": line_times(planned, timed),
    }


class Checked(NamedTuple):
    """A piece with its take, and the options that an author would add to change either."""

    piece: Piece
    order: Order
    take: Timed
    another_take: str
    acceptance: str


def checked(planned: Planned, timed: Sequence[Timed], tries: int) -> Iterator[Checked]:
    pieces_on = Counter(line for piece in planned.plan.pieces for line in piece.lines)
    for piece, order, take in zip(planned.plan.pieces, planned.orders, timed, strict=True):
        # An option reaches every piece on its line, so name the least shared one.
        line = min(piece.lines, key=pieces_on.__getitem__) + 1
        unused_seed = order.request.seed + SEED_STEP * tries
        accept = f"max_cer.{line}={take.cer or 0:g}"
        yield Checked(piece, order, take, f"seed.{line}={unused_seed}", accept)


def report_doubts(planned: Planned, timed: Sequence[Timed], tries: int) -> None:
    if all(take.cer is None for take in timed):
        return
    for piece, order, take, another_take, acceptance in checked(planned, timed, tries):
        where = f"{planned.block.where}: line {piece.lines[0] + 1}"
        if is_doubtful(order, take):
            log.warning(
                f"vachaka: {where} is doubtful: “{piece.text}” was heard as “{take.transcript}” "
                f"(error rate {take.cer}, over {order.max_cer:g}). Listen to it, then add "
                f"`{another_take}` for another take or `{acceptance}` to accept it."
            )
        if take.estimated:
            log.info(f"vachaka: {where} could not be aligned, so its word times are estimates.")
