"""The planner on real texts, where they are at hand."""

import json
from itertools import groupby

from benchmarks.corpus import SPEAKER, is_right, plan, typed_row_passes
from mkdocs_vachaka.text.tunes import REFERENCES
from tests.shared import shared, shared_rows


def test_metres():
    rows = shared_rows("corpus/metres.jsonl")
    assert [row["id"] for row in rows if not is_right(row["text"], row["accept"])] == []


def test_real_editions_draw_no_warning_but_for_one_editors_var():
    rows = shared_rows("corpus/metres.jsonl")
    warned = [r["text"] for r in rows if any(f.level != "notice" for f in plan(r["text"]).findings)]
    assert [" var " in text for text in warned] == [True]


def test_ways_of_typing():
    rows = shared_rows("corpus/typed.jsonl")
    assert [row["id"] for row in rows if not typed_row_passes(row)] == []


def test_the_gita_is_chanted_a_chapter_to_a_block_with_no_warning():
    for _, rows in groupby(shared_rows("corpus/gita.jsonl"), lambda row: row["chapter"]):
        texts = [row["text"] for row in rows]
        chapter = plan("\n".join(texts))
        assert sum(part.kind == "chant" for part in chapter.parts) == len(texts)
        assert all(SPEAKER.search(p.pieces[0].text) for p in chapter.parts if p.kind == "read")
        assert {finding.level for finding in chapter.findings} <= {"notice"}
        assert [p.text for p in chapter.pieces] == [p.text for t in texts for p in plan(t).pieces]


def test_the_references_are_the_banks():
    bank = json.loads(shared("reference_bank/bank.json").read_text("utf-8"))
    assert (
        tuple(name for name, entry in bank.items() if name != "_doc" and "wav" in entry)
        == REFERENCES
    )
