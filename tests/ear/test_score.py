import re
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st
from indic_transliteration.sanscript import DEVANAGARI, KANNADA, transliterate

from mkdocs_vachaka.ear.score import differences, error_rate, first_word_missing
from tests.shared import shared_rows

LINES = [
    "वसुदेवसुतं देवं कंसचाणूरमर्दनम्",
    "धर्मक्षेत्रे कुरुक्षेत्रे समवेता युयुत्सवः",
    "मा कर्मफलहेतुर्भूर्मा ते सङ्गोऽस्त्वकर्मणि",
    "न जायते म्रियते वा कदाचिन्नायं भूत्वा भविता वा न भूयः",
    "जय जय हे महिषासुरमर्दिनि रम्यकपर्दिनि शैलसुते",
    "गुरुर्ब्रह्मा गुरुर्विष्णुः गुरुर्देवो महेश्वरः",
]
SYLLABLE = re.compile("(?:[क-ह]्)*(?:[क-ह](?!्)|[अ-औ])[ा-ौ]?[ंः]?")
devanagari = st.text(
    st.characters(min_codepoint=0x900, max_codepoint=0x97F) | st.sampled_from(" \n्ःॐa"), max_size=30
)

ALIKE = [
    ("ब्रह्मैवाहम् अस्मि", "ब्रह्मैवाहमस्मि"),
    ("भ्यां नमः", "भ्यान्नमः"),
    ("जगद्गुरुम्", "जगद्गुरुं"),
    ("शंकरं च", "शङ्करञ्च"),
    ("अहम् करोमि", "अहङ्करोमि"),
    ("पंडितं तम्", "पण्डितन्तं"),
    ("श्रद्धावाँल्लभते", "श्रद्धावांल्लभते"),
    ("रामाय", "राामाााय"),
    ("आत्मानं मां", "आात्मानंं मांां"),
    ("सोऽहम्", "सोहम्"),
    ("अ॒ग्निमी॑ळे ॥ १ ॥", "अग्निमीळे"),
    ("ॐ नमः शिवाय", "नमः शिवाय"),
    ("ॐ नमः शिवाय", "ओन्नमश्शिवाय"),
    ("ॐ नमः शिवाय", "ॐ नमः शिवाय"),
    ("ओम् नमः शिवाय", "नमः शिवाय"),
    ("ओमित्येकाक्षरम्", "ॐ इत्येकाक्षरम्"),
    ("ॐ भूः ॐ भुवः ॐ सुवः", "भूः ओं भुवः सुवह"),
    ("ॐ", ""),
    ("युयुत्सवः", "युयुत्सवह"),
    ("सह", "सः"),
    ("हरिः", "हरिहि"),
    ("गुरुः", "गुरु हु"),
    ("पुनः क्षमा", "पुनह क्षमा"),
    ("वह्निः", "वन्हिहि"),
    ("गृह्णाति", "गृण्हाति"),
    ("पितॄणाम्", "पित्रूणाम्"),
    ("कॢप्तम्", "क्लृप्तम्"),
    ("धर्म्मतत्त्वम्", "धर्मतत्वम्"),
    ("", ""),
]


@pytest.mark.parametrize(("text", "transcript"), ALIKE)
def test_what_sounds_alike_is_not_charged_or_marked(text, transcript):
    assert error_rate(text, transcript) == 0
    assert not first_word_missing(text, transcript)
    assert not any(differs for runs in differences(text, transcript) for _, differs in runs)


@pytest.mark.parametrize(
    ("text", "transcript", "rate"),
    [
        ("रामाय", "रमाय", 1 / 6),
        ("रामाय", "राय", 2 / 6),
        ("रामाय", "रामामाय", 2 / 6),
        ("देवं", "देव", 1 / 5),
        ("नम", "नमह", 2 / 4),
        ("हरिः", "हरिहिहि", 2 / 5),
        ("तान् कुरु", "ताम् कुरु", 1 / 7),
        ("सत्ता", "सता", 1 / 5),
        ("च अपि", "चपि", 1 / 5),
        ("रामाय", "ओम् रामाय", 2 / 6),
        ("रामः", "राम", 0.5 / 5),
        ("रामाय", "", 1),
        ("रामाय", LINES[0], 1),
        ("", "राम", 1),
    ],
)
def test_what_sounds_different_is_charged(text, transcript, rate):
    assert error_rate(text, transcript) == pytest.approx(rate)


@pytest.mark.parametrize("unit", [SYLLABLE, re.compile(r"\S+")], ids=["syllable", "word"])
@pytest.mark.parametrize("line", LINES)
def test_every_drop_and_every_repeat_is_charged(line, unit):
    for match in unit.finditer(line):
        before, after = line[: match.start()], line[match.end() :]
        assert error_rate(line, before + after) > 0
        assert error_rate(line, before + match[0] * 2 + after) > 0


def test_a_long_recitation_is_forgiven_and_charged_like_a_short_one():
    text = f"ॐ {LINES[1]} " * 300
    heard = f"ओम् {LINES[1][:-1]}ह " * 300
    assert error_rate(text, heard) == 0
    one_slip = error_rate(LINES[1], LINES[1].replace("वेता", "ता"))
    assert error_rate(text, heard.replace("वेता", "ता")) == pytest.approx(one_slip)


def test_a_transcript_of_exactly_what_the_voice_is_told_to_say_scores_zero():
    for row in shared_rows("oracle/spelling.jsonl"):
        assert error_rate(row["text"], transliterate(row["spelled"], KANNADA, DEVANAGARI)) == 0, row


@pytest.mark.parametrize("om", ["", "ॐ "])
@pytest.mark.parametrize("line", LINES)
def test_only_the_first_word_counts_as_the_first_word(line, om):
    words = line.split()
    for index in range(len(words)):
        rest = " ".join(words[:index] + words[index + 1 :])
        for heard_om in ("", "ओम् ") if om else ("",):
            assert first_word_missing(om + line, heard_om + rest) == (rest == " ".join(words[1:]))


@pytest.mark.parametrize(
    ("text", "transcript", "missing"),
    [
        ("न एव किञ्चित्", "नैव किञ्चित्", False),
        ("च अपि सर्वे", "चापि सर्वे", False),
        ("इति उक्त्वा", "इत्युक्त्वा", False),
        ("वसुदेवसुतं देवं", "सुदेव सुतन्देवं", False),
        ("मा फलेषु कदाचन", "ना फलेषु कदाचन", False),
        ("न जायते म्रियते", "न", False),
        ("न नरः पश्यति", "नरः पश्यति", True),
        ("वसुदेवसुतं देवं", "तं देवं", True),
        ("मा फलेषु कदाचन", "पलेषु कदचन", True),
        ("रामाय", "", True),
        ("ॐ रामाय", "ओम्", True),
    ],
)
def test_first_word_missing(text, transcript, missing):
    assert first_word_missing(text, transcript) is missing


@pytest.mark.parametrize(
    ("text", "transcript", "in_text", "in_transcript"),
    [
        ("देवं कृष्णं वन्दे", "देवम्वन्दे", ["कृष्णं"], []),
        ("धर्मक्षेत्रे कुरु", "धर्मक्षत्रे कुरु", ["क्षे"], ["क्ष"]),
        ("समवेता युयुत्सवः", "सवेता युयुत्सवह", ["म"], []),
        ("रामाय नमः", "रामामाय नम", ["मः"], ["मा"]),
    ],
)
def test_differences_mark_the_aksharas_at_fault(text, transcript, in_text, in_transcript):
    marked = [[run for run, differs in runs if differs] for runs in differences(text, transcript)]
    assert marked == [in_text, in_transcript]


@given(devanagari, devanagari)
def test_differences_keep_both_strings_and_agree_with_the_rate(text, transcript):
    sides = differences(text, transcript)
    assert ["".join(run for run, _ in runs) for runs in sides] == [text, transcript]
    assert not any(
        unicodedata.category(run[0]).startswith("M") for runs in sides for run, _ in runs[1:]
    )
    rate = error_rate(text, transcript)
    assert 0 <= rate <= 1
    assert (rate > 0) == any(differs for runs in sides for _, differs in runs)
    assert error_rate(text, text) == 0


def test_scoring_and_downloads_import_nothing_heavy():
    code = """
import sys
import mkdocs_vachaka.ear.score, mkdocs_vachaka.voices.vagdhenu.pinned
heavy = {"torch", "nemo", "ganapati", "indic_transliteration", "huggingface_hub", "pooch"}
assert not heavy & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
