"""How well the planner reads real texts, and how fast. Run: python -m benchmarks.corpus [FOLDER]

The folder holds metres.jsonl, gita.jsonl and typed.jsonl. Their labels are mostly model-labelled.
"""

import json
import random
import re
import sys
import time
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby
from pathlib import Path

from indic_transliteration import sanscript

from mkdocs_vachaka.text.plan import Plan
from mkdocs_vachaka.text.planner import plan_block
from mkdocs_vachaka.text.syllables import AKSHARA

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"
SPEAKER = re.compile("[उु]वाच$")
# The word that a finding must hold, by a word of the row's `message_about`.
CAUSES = {
    "no known scheme": "no known scheme",
    "pāda 4": "pāda 4 is one syllable short",
    "slash": "slash",
    "Latin": "Latin",
    "not IAST": "IAST",
}


def plan(text: str) -> Plan:
    return plan_block(text.split("\n"))


def metres_of(text: str) -> list[str]:
    return [part.metre for part in plan(text).parts if part.metre] or ["prose"]


def is_right(text: str, accept: list[str]) -> bool:
    return all(metre in accept for metre in metres_of(text))


def sound_of(text: str) -> list[tuple[str, str, list[str]]]:
    return [(p.kind, p.ref, [piece.text for piece in p.pieces]) for p in plan(text).parts]


def report(label: str, results: Iterable[bool]) -> None:
    results = list(results)
    print(f"{label}: {sum(results)} of {len(results)} ({sum(results) / len(results):.1%})")


def metres(rows: list[dict]) -> None:
    started = time.process_time()
    found = [metres_of(row["text"]) for row in rows]
    each = (time.process_time() - started) / len(rows) * 1000
    pairs = list(zip(rows, found, strict=True))
    wrong = [(row, got) for row, got in pairs if not set(got) <= set(row["accept"])]
    verses = [row for row in rows if row["metre"] != "prose"]
    misnamed = {row["id"] for row, got in wrong if got != ["prose"]}
    print(f"Time, a block each and first seen: {each:.2f} ms a row")
    report("Right metre", (set(got) <= set(row["accept"]) for row, got in pairs))
    report("Verses given a wrong metre", (row["id"] in misnamed for row in verses))
    report("Prose taken for verse", (r["id"] in misnamed for r in rows if r["metre"] == "prose"))
    warned = [r for r in rows if any(f.level != "notice" for f in plan(r["text"]).findings)]
    print(f"Rows with a warning: {[row['id'] for row in warned]}")
    for row, got in wrong:
        print(f"  miss {row['id']}: labelled {row['metre']}, found {got}: {row['text']!r}")


def gita(rows: list[dict]) -> None:
    """A verse counts if all of its lines, speakers aside, are in chanted parts."""
    chanted = []
    for _, verses in groupby(rows, lambda row: row["chapter"]):
        lines = [(row, line) for row in verses for line in row["text"].split("\n")]
        parts = plan_block([line for _, line in lines]).parts
        sung = {lines[at][0]["verse"] for p in parts if p.kind == "chant" for at in p.lines}
        read = {
            lines[at][0]["verse"]
            for part in parts
            for piece in part.pieces
            if part.kind == "read" and not SPEAKER.search(piece.text)
            for at in piece.lines
        }
        for chapter, verse in dict.fromkeys((row["chapter"], row["verse"]) for row, _ in lines):
            chanted.append(verse in sung - read)
            if not chanted[-1]:
                print(f"  miss {chapter}.{verse}")
    report("Gītā verses chanted, a chapter to a block", chanted)


def typed_row_passes(row: dict) -> bool:
    findings = plan(row["text"]).findings
    if "metre" in row and set(metres_of(row["text"])) != {row["metre"]}:
        return False
    if "clean" in row:
        quiet = all(finding.level == "notice" for finding in findings)
        return quiet and sound_of(row["text"]) == sound_of(row["clean"])
    cause = next(said for asked, said in CAUSES.items() if asked in row["message_about"])
    return any(cause in finding.message for finding in findings)


def typed(rows: list[dict]) -> None:
    misses = [row for row in rows if not typed_row_passes(row)]
    report("Ways of typing", (row not in misses for row in rows))
    for row in misses:
        print(f"  miss {row['id']}: {row['kind']}")


def retypings() -> dict[str, Callable[[list[str]], str]]:
    """Ways to type a verse again from its halves, none of which may change its sound."""

    def printed(halves: list[str]) -> str:
        return " ।\n".join(halves) + " ॥ १ ॥"

    def written_in(script: str) -> Callable[[list[str]], str]:
        return lambda halves: sanscript.transliterate(printed(halves), "devanagari", script)

    scripts = ["iast", "iso", "hk", "itrans", "slp1", "kannada", "telugu", "malayalam", "gujarati"]
    return {script: written_in(script) for script in [*scripts, "grantha"]} | {
        "no daṇḍas": "\n".join,
        "one line, no daṇḍas": " ".join,
        "IAST, NFD, BOM, CRLF and blank lines": lambda halves: (
            "\ufeff"
            + unicodedata.normalize("NFD", written_in("iast")(halves)).replace("\n", "\r\n\r\n")
        ),
    }


def retyped(rows: list[dict]) -> None:
    chance = random.Random(0)
    verses = []
    for row in rows:
        parts = [part for part in plan(row["text"]).parts if part.metre]
        if len(parts) == 1 and len(parts[0].pieces) == 2:
            verses.append((row, [piece.text for piece in parts[0].pieces], parts[0].exact))

    def words(text: str) -> list[str]:
        return [piece.text for piece in plan(text).pieces]

    for name, retype in retypings().items():
        report(f"Same pieces as {name}", (words(retype(h)) == h for _, h, _ in verses))

    def without_a_syllable(halves: list[str]) -> str:
        text = " ।\n".join(halves) + " ॥"
        start, end = chance.choice(list(AKSHARA.finditer(text))).span()
        return text[:start] + text[end:]

    exact = [(row, halves) for row, halves, is_exact in verses if is_exact]
    report(
        "Right metre with a syllable dropped",
        (is_right(without_a_syllable(halves), row["accept"]) for row, halves in exact),
    )
    chance.shuffle(verses)
    for name, ending in {"single daṇḍas only": " ।\n", "no daṇḍas": "\n"}.items():
        pieces = set(words("".join(half + ending for _, halves, _ in verses for half in halves)))
        report(f"Same pieces in one block, {name}", (pieces >= set(h) for _, h, _ in verses))

    prose = [w for r in rows if r["metre"] == "prose" for p in words(r["text"]) for w in p.split()]

    def sentence() -> str:
        return " ".join(chance.choices(prose, k=chance.randint(2, 7)))

    passages = [f"{sentence()} । {sentence()} ॥" for _ in range(2000)]
    report("Shuffled prose taken for verse", (not is_right(text, ["prose"]) for text in passages))
    report(
        "Verses found when quoted in shuffled prose",
        (
            set(h) <= set(words(f"{sentence()} । {sentence()} — {h[0]} । {h[1]} ॥ इति वचनात् ।"))
            for _, h, _ in verses
        ),
    )


def scaling(rows: list[dict]) -> None:
    for count in (250, 1000, 4000):
        texts = [rows[at % len(rows)]["text"] for at in range(count)]
        for name, text in {
            "numbered": "\n".join(texts),
            "no double daṇḍas": re.sub(r"।।[\d.]+।।?", "।", "\n".join(texts)),
        }.items():
            forget()
            started = time.process_time()
            parts = plan(text).parts
            each = (time.process_time() - started) / count * 1000
            print(f"One block of {count} verses, {name}: {each:.2f} ms a verse, {len(parts)} parts")


def forget() -> None:
    """Empty the planner's memos, so that one run does not speed up the next."""
    for name, module in list(sys.modules.items()):
        if name.startswith("mkdocs_vachaka.text."):
            for member in vars(module).values():
                if hasattr(member, "cache_clear"):
                    member.cache_clear()


def main() -> None:
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else CORPUS
    if not folder.is_dir():
        sys.exit(f"There is no corpus at {folder}. Name its folder as the argument.")

    def rows(name: str) -> list[dict]:
        lines = (folder / f"{name}.jsonl").read_text("utf-8").splitlines()
        return [json.loads(line) for line in lines]

    metres(rows("metres"))
    gita(rows("gita"))
    typed(rows("typed"))
    retyped(rows("metres"))
    scaling(rows("gita"))


if __name__ == "__main__":
    main()
