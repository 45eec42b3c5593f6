"""Parts and pieces: what is chanted, what is read, and where each is cut."""

import pytest

from mkdocs_vachaka.text.syllables import count_syllables
from tests.text.verses import (
    FIRST,
    GITA,
    PADA_LINES,
    PROSE,
    SECOND,
    VERSES,
    outline,
    plan,
    shown,
    spoken,
    told,
)

READ, SLOKA = ("read", None), ("chant", "anuṣṭubh")
THIRD = "योगस्थः कुरु कर्माणि सङ्गं त्यक्त्वा धनञ्जय"


@pytest.mark.parametrize(
    ("typed", "speaker"),
    [
        ("अर्जुन उवाच\n", "अर्जुन उवाच"),
        ("अर्जुन उवाच ॥ ", "अर्जुन उवाच"),
        ("अर्जुन उवाच-\n", "अर्जुन उवाच"),
        ("अर्जुन उवाच ", "अर्जुन उवाच"),
        ("अर्जुन उवाच", "अर्जुन उवाच"),
        ("श्रीभगवानुवाच", "श्रीभगवानुवाच"),
        ("ऋषय ऊचुः । ", "ऋषय ऊचुः"),
        ("ब्रह्मोवाच — ", "ब्रह्मोवाच"),
        ("अथ द्वितीयोऽध्यायः\n\n", "अथ द्वितीयोऽध्यायः"),
    ],
)
def test_speakers_and_titles_stand_outside_the_verse(typed, speaker):
    assert spoken(typed + GITA) == [speaker, FIRST, SECOND]
    assert outline(typed + GITA) == [READ, SLOKA]


def test_a_glued_speaker_is_shown_as_a_word_of_its_own():
    assert shown(f"अर्जुन उवाच{GITA}")[:3] == ["अर्जुन", "उवाच", "कर्मण्येवाधिकारस्ते"]


def test_uvaca_inside_a_verse_is_no_speaker():
    text = "तमुवाच हृषीकेशः प्रहसन्निव भारत ।\nसेनयोरुभयोर्मध्ये विषीदन्तमिदं वचः ॥"
    assert outline(text) == [SLOKA]


def test_a_speaker_may_come_between_the_halves():
    assert outline(f"{FIRST} ।\nअर्जुन उवाच\n{SECOND} ॥") == [SLOKA, READ, SLOKA]


@pytest.mark.parametrize("om", ["ॐ ", "ॐ ॥\n", "ओं\n"])
def test_a_leading_om_joins_the_first_half_and_is_not_scanned(om):
    assert spoken(om + GITA) == [f"ॐ {FIRST}", SECOND]
    assert plan(om + GITA).parts[0].exact


def test_half_verses_and_six_padas():
    assert outline(f"{FIRST} ॥") == [SLOKA]
    six = f"{FIRST} ।\n{SECOND} ।\n{THIRD.replace('कुरु', 'कु')} ॥"
    assert [len(part.pieces) for part in plan(six).parts] == [3]


@pytest.mark.parametrize("ending", [" ॥ १ ॥\n", " ॥ ", " ।\n", "\n"])
def test_a_chapter_is_chanted_as_its_verses_would_be_alone(ending):
    regular = [halves for metre, halves in VERSES if metre not in ("triṣṭubh", "pramāṇikā")]
    chapter = "".join(" ।\n".join(halves) + ending for halves in regular)
    assert spoken(chapter) == [text for h in regular for text in spoken(" ।\n".join(h) + " ॥")]


def test_verses_run_together_on_one_line_are_parted():
    assert spoken(" ".join([FIRST, SECOND] * 3)) == [FIRST, SECOND] * 3


def test_pieces_do_not_depend_on_how_lines_are_printed():
    for (_, halves), lines in zip(VERSES, PADA_LINES, strict=True):
        assert spoken("\n".join(lines)) == spoken(" । ".join(halves) + " ॥ ७ ॥")


@pytest.mark.parametrize(
    "quoted", [f"— “{FIRST} । {SECOND} ॥”", f"{FIRST} । {SECOND}", f"-\n{GITA}\n"]
)
def test_a_commentary_chants_the_verse_that_it_quotes(quoted):
    text = f"तदुक्तं भगवता {quoted} इति वचनात् कर्म कर्तव्यम् ।"
    assert spoken(text) == ["तदुक्तं भगवता", FIRST, SECOND, "इति वचनात् कर्म कर्तव्यम्"]
    assert outline(text) == [READ, SLOKA, READ]


def test_a_half_too_long_for_the_model_is_cut_at_the_pada():
    halves = dict(VERSES)["śravaṇābharaṇa"]
    assert [count_syllables(text) for text in spoken(" । ".join(halves))] == [23] * 4


def test_prose_is_cut_at_dandas_and_kept_short():
    assert spoken("सत्यं वद । धर्मं चर ।") == ["सत्यं वद", "धर्मं चर"]
    for piece in spoken("\n".join(PROSE)):
        assert count_syllables(piece) <= 24 or " " not in piece


def test_prose_is_cut_after_a_complete_word_and_not_before_a_vowel():
    text = "तत्र नगरे वसन् कश्चन ब्राह्मणः प्रतिदिनं गत्वा आश्रममित्य् उक्त्वा तत्र चिरम् अवसत् सुखेन"
    assert spoken(text) == [
        "तत्र नगरे वसन् कश्चन ब्राह्मणः प्रतिदिनं",
        "गत्वा आश्रममित्य् उक्त्वा तत्र चिरम् अवसत् सुखेन",
    ]


def test_no_piece_is_one_short_word():
    assert spoken("कुतः । शुचीः शुद्धाः अपो दधानम् । इति ॥") == ["कुतः शुचीः शुद्धाः अपो दधानम् इति"]
    assert spoken("ॐ") == ["ॐ"]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        (f"किमर्थम् ॥\n> To what end?\n\n{GITA}", ["किमर्थम्", FIRST, SECOND]),
        (f"{GITA}\nसमाप्तम् ॥", [FIRST, SECOND, "समाप्तम्"]),
        ("नाज्झलौ ॥ १० ॥\nईदूदेद्द्विवचनं प्रगृह्यम् ॥ ११ ॥", ["नाज्झलौ", "ईदूदेद्द्विवचनं प्रगृह्यम्"]),
        (f"जपे विनियोगः ॥\nध्यानम् ॥\n{GITA}", ["जपे विनियोगः ध्यानम्", FIRST, SECOND]),
        (f"{GITA} इति ॥\n{GITA}", [FIRST, f"{SECOND} इति", FIRST, SECOND]),
        (f"श्रीः ॥\n{GITA}", [f"श्रीः {FIRST}", SECOND]),
    ],
)
def test_only_a_word_too_short_to_sound_leaves_its_part_and_it_spares_verses(text, pieces):
    assert spoken(text) == pieces


def test_a_verse_in_no_metre_is_read_with_a_notice():
    text = "त्र्यम्बकं यजामहे सुगन्धिं पुष्टिवर्धनम् ।\nउर्वारुकमिव बन्धनान्मृत्योर्मुक्षीय मामृतात् ॥"
    assert outline(text) == [READ]
    assert [finding.topic for finding in plan(text).findings] == ["does not scan"]
    assert plan(text, kind="read").findings == ()


def test_a_compound_is_cut_only_when_too_long_and_then_with_a_notice():
    whole = "नीलोत्पलदलश्यामाभ" * 7
    assert (spoken(whole), told(whole, "notice")) == ([whole], [])
    text = whole * 2
    pieces = spoken(text)
    assert "".join(pieces) == text
    assert max(map(count_syllables, pieces)) <= 44
    assert shown(text) == [text]
    assert "126 syllables" in told(text, "notice")[0]


def test_a_long_compound_is_cut_at_its_hyphens():
    member = "नीलोत्पलदलश्याम"
    assert spoken("-".join([member] * 10), kind="read") == [member * 5] * 2


def test_a_particle_with_no_vowel_stays_with_the_word_after_it():
    text = (
        "eko devaḥ keśavo vā śivo vā hy ekaṃ mitraṃ bhūpatir vā yatir vā |\n"
        "hy eko vāsaḥ pattane vā vane vā ekā bhāryā sundarī vā darī vā ||"
    )
    first, second = spoken(text)
    assert first.endswith("ह्य् एकं मित्रं भूपतिर् वा यतिर् वा")
    assert second.startswith("ह्य् एको")
    assert plan(text).findings == ()
