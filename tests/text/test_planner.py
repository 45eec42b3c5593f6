"""Options, errors and limits."""

import subprocess
import sys

import pytest

from mkdocs_vachaka.text import limits
from mkdocs_vachaka.text.planner import plan_block, plan_lines
from tests.text.verses import FIRST, GITA, PADA_LINES, SECOND, outline, plan, spoken, told


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (" \n", {}, "is empty"),
        ("Only English is here.", {}, "no Sanskrit"),
        ("> राम\n(सीता) ॥ १ ॥", {}, "no Sanskrit"),
        (GITA, {"metre": "anushtabh"}, "Did you mean anuṣṭubh?"),
        (GITA, {"ref": "malani"}, "Did you mean mālinī?"),
        (GITA, {"ref": "śikhariṇī", "references": ["a", "b"]}, "Choose from: a, b."),
        (GITA, {"script": "kanada"}, "Did you mean kannada?"),
        (GITA, {"kind": "sing"}, "chant, read"),
        (GITA, {"references": []}, "no references"),
        ("\n" * limits.MAX_BLOCK_LINES, {}, "limit is 50,000"),
        (("क " * 50_000 + "\n") * 11, {}, "limit is 1,000,000"),
        ("क " * 100_001, {}, "Line 1 has 200,002 characters"),
        ("राम\n" + "क" * 5001, {}, "Line 2 has a word longer"),
    ],
    ids=range(13),
)
def test_bad_input_is_an_error_with_no_parts(text, options, cause):
    assert plan(text, **options).parts == ()
    (error,) = told(text, "error", **options)
    assert cause in error


def test_a_block_holds_thousands_of_verses():
    assert spoken(f"{GITA} १ ॥\n" * 2500) == [FIRST, SECOND] * 2500


def test_a_named_metre_is_chanted_by_halves_with_the_speaker_outside():
    text = f"अर्जुन उवाच\n{FIRST} {SECOND}"
    assert outline(text, metre="malini") == [("read", None), ("chant", "mālinī")]
    assert spoken(text, metre="malini") == ["अर्जुन उवाच", FIRST, SECOND]
    assert "scans as anuṣṭubh, not mālinī" in told(text, "notice", metre="malini")[0]


@pytest.mark.parametrize("between", [" । ", "\n"])
def test_text_that_does_not_scan_is_chanted_by_dandas_or_lines_when_asked(between):
    lines = ["मातृदेवो भव", "पितृदेवो भव", "आचार्यदेवो भव"]
    text = "गुरुरुवाच\n" + between.join(lines)
    assert outline(text, kind="chant") == [("read", None), ("chant", None)]
    assert spoken(text, kind="chant") == ["गुरुरुवाच", *lines]


def test_kind_read_and_ref_are_obeyed():
    assert outline(GITA, kind="read") == [("read", None)]
    result = plan(GITA, ref="Sragdhara")
    assert (result.parts[0].metre, result.parts[0].ref) == ("anuṣṭubh", "sragdharā")
    assert result.findings == ()


def test_plan_lines_keeps_each_line_as_a_piece_and_finds_the_metre_from_all():
    lines = PADA_LINES[0]
    (part,) = plan_lines(lines).parts
    assert (part.kind, part.metre) == ("chant", "anuṣṭubh")
    assert [piece.lines for piece in part.pieces] == [[0], [1], [2], [3]]


def test_plan_lines_chants_what_does_not_scan():
    (part,) = plan_lines(["ॐ", "नमः शिवाय"]).parts
    assert (part.kind, part.metre, part.ref) == ("chant", None, "anuṣṭubh")
    assert [piece.text for piece in part.pieces] == ["ॐ", "नमः शिवाय"]


def test_a_plan_survives_json():
    result = plan_block(["अर्जुन उवाच", FIRST.replace("फलेषु", "फले"), SECOND])
    assert type(result).from_json(result.to_json()) == result


def test_what_a_cached_build_imports_is_light():
    code = (
        "import sys\n"
        "from mkdocs_vachaka.text import limits, plan, scripts, syllables, tunes\n"
        "scripts.script_name('IAST')\n"
        "print({'ganapati', 'indic_transliteration'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
