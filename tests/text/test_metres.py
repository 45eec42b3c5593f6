import ganapati
import pytest
from indic_transliteration.sanscript import transliterate

from mkdocs_vachaka.text.metres import METRE_NAMES
from mkdocs_vachaka.text.names import find_name
from mkdocs_vachaka.text.scansion import weigh
from mkdocs_vachaka.text.syllables import AKSHARA, count_syllables, morae
from tests.text.verses import FIRST, GITA, PROSE, SECOND, VERSES, outline, plan, spoken, told

BY_METRE = dict(reversed(VERSES))
each_verse = pytest.mark.parametrize(("metre", "halves"), VERSES, ids=[m for m, _ in VERSES])


def printed(halves):
    return " ।\n".join(halves) + " ॥"


@each_verse
def test_metres_are_found(metre, halves):
    assert outline(printed(halves)) == [("read" if metre == "āryā" else "chant", metre)]
    assert told(printed(halves), "warning") == []


@each_verse
def test_a_dropped_syllable_leaves_the_metre_and_draws_a_notice(metre, halves):
    start, end = list(AKSHARA.finditer(halves[1]))[-4].span()
    result = plan(printed([halves[0], halves[1][:start] + halves[1][end:]]))
    assert [(part.metre, part.exact) for part in result.parts] == [(metre, False)]
    # Where morae are counted, a loss in either pāda of a half may explain it.
    pada = "pāda " if metre == "āryā" else "pāda 4"
    assert any(f.topic == "likely typo" and pada in f.message for f in result.findings)


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_read(text):
    assert set(outline(text)) == {("read", None)}
    assert plan(text).findings == ()


def test_a_near_miss_names_the_line_pada_and_syllable():
    assert told(GITA.replace("त्वकर्मणि", "त्वाकर्मणि"), "notice") == [
        "Line 2: nearly anuṣṭubh, but pāda 4 has a heavy syllable 5 (स्त्वा in सङ्गोऽस्त्वाकर्मणि) "
        "where the metre has a light one. Check for a typo; it is recited as typed."
    ]


def test_an_epic_licence_is_no_typo_unless_the_author_names_the_strict_metre():
    text = (
        "गुरूनहत्वा हि महानुभावान् श्रेयो भोक्तुं भैक्ष्यमपीह लोके ।\n"
        "हत्वार्थकामांस्तु गुरूनिहैव भुञ्जीय भोगान् रुधिरप्रदिग्धान् ॥"
    )
    assert [(part.metre, part.exact) for part in plan(text).parts] == [("triṣṭubh", True)]
    assert "pāda 2 has a heavy syllable 3" in told(text, "notice", metre="upajāti")[0]
    slip = printed(BY_METRE["upajāti"]).replace("हिमालयो", "हिमालय")
    assert "nearly upajāti" in told(slip, "notice")[0]


def test_padas_of_eleven_and_twelve_may_be_mixed():
    text = (
        "को नाम बन्धः कथमेष आगतः कथं प्रतिष्ठास्य कथं विमोक्षः ।\n"
        "कोऽसावनात्मा परमः क आत्मा तयोर्विवेकः कथमेतदुच्यताम् ॥"
    )
    assert [(part.metre, part.exact) for part in plan(text).parts] == [("triṣṭubh", True)]


def test_a_shloka_with_a_syllable_too_many_is_no_vaitaliya():
    text = (
        "dattvā arghyaṃ saṃsravāṃs teṣāṃ pātre kṛtvā vidhānataḥ /\n"
        "pitṛbhyaḥ sthānam asīti nyubjaṃ pātraṃ karoty adhaḥ //"
    )
    assert outline(text) == [("chant", "anuṣṭubh")]


@pytest.mark.parametrize(
    ("text", "exact"),
    [
        # Nearly dodhaka, then half tāmarasa and half dodhaka, then nearly āryāgīti.
        (
            "देवगणार्चितसेवितलिङ्गं भावैर्भक्तिभिरेव च लिङ्गम् ।\nदिनकरकोटिप्रभाकरलिङ्गं तत्प्रणमामि सदाशिवलिङ्गम् ॥",
            False,
        ),
        (
            "कनकमहामणिभूषितलिङ्गं फणिपतिवेष्टितशोभितलिङ्गम् ।\nदक्षसुयज्ञविनाशनलिङ्गं तत्प्रणमामि सदाशिवलिङ्गम् ॥",
            True,
        ),
        (
            "पतितोद्धारिणि जाह्नवि गङ्गे खण्डितगिरिवरमण्डितभङ्गे ।\n"
            "भीष्मजननि हे मुनिवरकन्ये पतितनिवारिणि त्रिभुवनधन्ये ॥",
            False,
        ),
        (
            "भज गोविन्दं भज गोविन्दं\nगोविन्दं भज मूढमते ।\nसम्प्राप्ते सन्निहिते काले\nन हि न हि रक्षति डुकृञ्करणे ॥",
            False,
        ),
    ],
)
def test_a_song_is_known_by_its_morae_rhymes_and_lines(text, exact):
    parts = [(part.kind, part.metre, part.exact) for part in plan(text).parts]
    assert parts == [("chant", "pādākulaka", exact)]


def test_a_single_ch_makes_the_syllable_before_it_heavy():
    assert weigh(["तरुछाया"]) == weigh(["तरु", "छाया"]) == weigh(["तरुच्छाया"]) == "LGGG"
    assert weigh(["छल"]) == "LL"


def test_undone_sandhi_is_still_chanted():
    text = "यो अन्तःसुखो अन्तरारामः तथा अन्तर्ज्योतिरेव यः ।\nस योगी ब्रह्मनिर्वाणं ब्रह्मभूतोऽधिगच्छति ॥"
    assert outline(text) == [("chant", "anuṣṭubh")]


def test_the_pattern_has_a_template_for_each_pada():
    assert plan(GITA).parts[0].pattern == ("XXXXLGGX", "XXXXLGLX") * 2
    assert plan(printed(BY_METRE["mālinī"])).parts[0].pattern == ("LLLLLLGGGLGGLGX",) * 4


@pytest.mark.parametrize(
    ("metre", "ref", "borrowed"),
    [
        ("mālinī", "mālinī", False),
        ("triṣṭubh", "upajāti", True),
        ("śikhariṇī", "vasantatilakā", True),
        ("āryā", "anuṣṭubh", False),
    ],
)
def test_each_metre_takes_its_tune(metre, ref, borrowed):
    result = plan(printed(BY_METRE[metre]))
    assert (result.parts[0].ref, result.parts[0].borrowed) == (ref, borrowed)
    assert ("borrowed tune" in [finding.topic for finding in result.findings]) == borrowed


def test_vamshastha_mixed_with_indravamsha_takes_vamshasthas_tune():
    first, second = BY_METRE["vaṃśastha"]
    (part,) = plan(printed([first.replace("भवन्ति", "भावन्ति"), second])).parts
    assert (part.metre, part.ref, part.exact) == ("vaṃśamālā", "vaṃśastha", True)


@pytest.mark.parametrize(
    ("bank", "ref"),
    [
        (["Malini", "shloka"], "Malini"),
        (["gadya", "vasantatilaka", "anushtup"], "vasantatilaka"),
        (["gadya", "श्लोक"], "श्लोक"),
        (["zeta", "mine"], "mine"),
    ],
)
def test_a_sites_own_bank_is_used_as_it_is_spelled(bank, ref):
    assert plan(printed(BY_METRE["mālinī"]), references=bank).parts[0].ref == ref


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *((typed, "anuṣṭubh") for typed in ("anushtubh", "Anustup", "अनुष्टुभ्", "ಅನುಷ್ಟುಪ್", "sloka")),
        ("shardoolavikriditam", "śārdūlavikrīḍita"),
        ("zArdUlavikrIDita", "śārdūlavikrīḍita"),
        ("bhujanga prayatam", "bhujaṅgaprayāta"),
        ("panchachamaram", "pañcacāmara"),
        ("prithvi", "pṛthvī"),
        ("vanshastha", "vaṃśastha"),
    ],
)
def test_names_match_in_any_spelling(typed, name):
    assert find_name(typed, METRE_NAMES) == name


def test_every_metre_keeps_its_own_name_in_devanagari_and_ganapatis_are_all_there():
    found = {n: find_name(transliterate(n, "iast", "devanagari"), METRE_NAMES) for n in METRE_NAMES}
    assert {name: got for name, got in found.items() if got != name} == {}
    assert {metre.value for metre in ganapati.Meter} - set(METRE_NAMES) == {"mauktidadāma"}


def test_syllables_are_counted_as_the_scanner_counts_them():
    for text in [FIRST, SECOND, "प्रउगं वाक्हरिः ॐ तत्", *(halves[0] for _, halves in VERSES)]:
        weights = weigh(text.split())
        assert count_syllables(text) == len(weights)
        assert morae(text) == len(weights) + weights.count("G")
    assert weigh(["प्रउगं", "वक्हरि"]) == "LLGGLL"
    assert morae("त्") == 1


def test_weights_carry_across_the_scanners_chunks():
    assert weigh(["स्म"] * 40) == "G" * 39 + "L"
    assert spoken(printed(BY_METRE["toṭaka"])) == BY_METRE["toṭaka"]


def test_four_padas_alike_are_a_verse_even_in_no_table():
    pada = "सीतारामौ वनमिव गच्छतः सदा"
    assert outline(printed([f"{pada} {pada}"] * 2)) == [("chant", "samavṛtta")]
