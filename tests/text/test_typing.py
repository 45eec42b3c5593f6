"""However a verse is typed, it sounds the same, or a finding says why not."""

import unicodedata

import pytest
from indic_transliteration import sanscript

from tests.text.verses import FIRST, GITA, SECOND, outline, plan, shown, spoken, told

IAST = (
    "karmaṇyevādhikāraste mā phaleṣu kadācana |\nmā karmaphalaheturbhūrmā te saṅgo'stvakarmaṇi ||"
)


@pytest.mark.parametrize(
    "text",
    [
        f"{FIRST}।\n\n{SECOND}।।2.47।।\n ",
        f"{FIRST} | {SECOND} || 47 ||",
        f"{FIRST} /\n{SECOND} // BhG_2.47 //",
        f"{FIRST}/{SECOND}//",
        f"{FIRST} l\n{SECOND} ll 47 ll",
        f"{FIRST} .\n{SECOND} .. ४७ ..",
        f"{FIRST} ॥\n{SECOND} ॥ २-४७ ॥",
        f"{FIRST}\n{SECOND}",
        f"{FIRST} {SECOND}",
        f"{FIRST}{SECOND}",
        f"BhG_02.047/1 {FIRST}\nBhG_02.047/2 {SECOND}",
        f"02047a {FIRST}\n02047c {SECOND}",
        f"1. {GITA} BG 2.47",
        f"{GITA} भ.गी. २.४७ ॥",
        f"{GITA} गीता २.४७ ॥",
        f"{GITA} श्लोक ४७ ॥",
        f"{GITA} ch.2 v.47 ॥",
        f"{GITA} ध्रु० ॥",
        f"Verse 47: {GITA}",
        f"“{FIRST},\n{SECOND}.” (2.47)",
        f"\ufeff> A gloss\r\n{FIRST} ।\r\n\r\n> Another\r\n{SECOND} ॥\r\n",
        GITA.replace(" ", "\n"),
        GITA.replace("स्ते मा", "स्ते । मा").replace("र्मा ते", "र्मा । ते"),
        GITA.replace("कर्मफलहेतु", "कर्म-फल-हेतु"),
        GITA.replace("कर्मफलहेतु", "कर्म-\n-फल-\n  हेतु"),
        GITA.replace("कर्मफलहेतु", "कर्म\u00ad\nफलहेतु"),
        GITA.replace("ण्येवा", "ण्य्-एवा"),
        GITA.replace("ण्येवा", "ण्य्-\nएवा"),
        GITA.replace("ऽ", "S"),
        *(GITA.replace("ऽ", sign) for sign in ("'", "ʼ", "`", "∫", "ऽ ", "\u200cஉ")),
        *(GITA.replace("र्भू", f"{gap}र्भू") for gap in (" ", "\n", " -\n", "–\n")),
        GITA.replace("ङ्ग", "ङ्\u200cग").replace("फले", "फ\u200bले"),
        GITA.replace("फलेषु", "**फले**षु[^1]").replace("कदाचन", "_कदाचन_†"),
        GITA.replace("फलेषु", "फलेषु (फलेऽपि\nवा) [पाठः (क)]"),
        GITA.replace("ङ्गो", "ङ्गाे").replace("ते स", "तॆ स"),
        IAST,
        IAST.title().replace("'S", "’s"),
        unicodedata.normalize("NFD", IAST),
        IAST.replace("o's", "o 's").replace("karmaphala", "karma.phala."),
    ],
)
def test_a_verse_sounds_the_same_however_it_is_typed(text):
    assert spoken(text) == [FIRST, SECOND]
    assert outline(text) == [("chant", "anuṣṭubh")]
    assert told(text, "warning") == []


@pytest.mark.parametrize(
    "script",
    [
        *("kannada", "telugu", "malayalam", "gujarati", "oriya", "assamese", "grantha", "sharada"),
        *("siddham", "newa", "sinhala", "tamil_superscripted", "tamil_subscripted"),
        *("iast", "iso", "hk", "itrans", "slp1"),
    ],
)
def test_scripts_are_detected(script):
    text = sanscript.transliterate(GITA, "devanagari", script)
    assert spoken(text) == [FIRST, SECOND]
    assert plan(text).script == {"assamese": "bengali"}.get(script, script.split("_")[0])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("पुन:पुन: नम:", "पुनःपुनः नमः"),
        ("श्रीभगवानुवाच:", "श्रीभगवानुवाच"),
        ("राम : पुन : आगत : ।", "रामः पुनः आगतः"),
        ("वने : अरण्ये", "वने अरण्ये"),
        ("दु꞉खं क≍पुनः", "दुःखं कःपुनः"),
        ("🕉\ufe0f ॐनमः ॐकाराय", "ॐ ॐ नमः ॐकाराय"),
        ("इति श्रुतेः छा.उ. ६.८.७ इति", "इति श्रुतेः इति"),
        ("ప్రియగ్గ్ స్వాహా", "प्रियं स्वाहा"),
        ("puru̍ṣa ē̠vēdagṃ sarvam̎", "पुरुष एवेदं सर्वम्"),
        ('ga\\`NAnA\\"M tvA', "गणानां त्वा"),
        ("nainaṃ chindanti chāyāṃ gachati", "नैनं छिन्दन्ति छायां गछति"),
        ("bhavāñ chīlaṃ", "भवाञ् छीलं"),
        ("rājañchataśṛṅge chardiḥ chalitā", "राजञ्छतशृङ्गे छर्दिः छलिता"),
        ("nama: śivāya", "नमः शिवाय"),
        ("निश्िचत्य तत्ित्रविधं भक्ित", "निश्चित्य तत्त्रिविधं भक्ति"),
        ("पितृ़णाम् दृढ़म्", "पितॄणाम् दृढम्"),
        ("अात्मा अोजः", "आत्मा ओजः"),
        ("स्विदासी३त् ओ३म्", "स्विदासीत् ओम्"),
        ("गणपतिꣳ इदᳪ हविग्ं त्वा(गुं) प्रिय ꣳ", "गणपतिं इदं हविं त्वां प्रियं"),
        ("gaNapati{\\m+} havAmahe vAk.h ShaT", "गणपतिं हवामहे वाक् षट्"),
        ("ಶಾ೦ತಾಕಾರ೦ ಓಂ", "शांताकारं ॐ"),
        ("ഭഗവാൻ അർജുനഃ", "भगवान् अर्जुनः"),
        ("বুদ্ধিঃ বিষ্ণুঃ জয়ঃ তৎ", "बुद्धिः विष्णुः जयः तत्"),
        ("paṅkajaḿ nirmalaṁ çiva tāl̐ lokān", "पङ्कजं निर्मलं शिव ताँल् लोकान्"),
        ("na vā are praüga", "न वा अरे प्रउग"),
        ("OM namaH shivAya", "ॐ नमः शिवाय"),
        ("OM namaH zivAya", "ॐ नमः शिवाय"),
        ("ॐ namaḥ śivāya", "ॐ नमः शिवाय"),
        ("राम<br>सीता वनम् ( गच्छतः", "राम सीता वनम् गच्छतः"),
    ],
)
def test_spellings_are_mended(typed, meant):
    assert spoken(typed) == [meant]
    assert told(typed, "warning") == []


@pytest.mark.parametrize("text", ["अ॒ग्निम् ई॑ळे पु॒रोहि॑तं", "agním īḷe puróhitaṃ"])
def test_accents_are_shown_and_dropped_with_one_notice(text):
    assert spoken(text) == ["अग्निम् ईळे पुरोहितं"]
    assert shown(text) == text.split()
    assert told(text, "notice") == ["Line 1 has Vedic accents, which are shown but not sounded."]


def test_shown_words_leave_out_punctuation_and_keep_hyphens():
    assert shown("“राम-चन्द्र:” (क) **वनं**, गत-\nवान्[^1]।।1.2।।") == [
        "राम-चन्द्र:",
        "वनं",
        "गत",
        "वान्",
    ]


def test_a_word_broken_across_lines_is_one_spoken_word_with_two_shown_halves():
    (piece,) = plan("svānubhūty-\neka-mānāya").pieces
    assert piece.text == "स्वानुभूत्येकमानाय"
    assert [(word.line, word.runs_on) for word in piece.words] == [(0, False), (1, True)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (GITA.replace("फलेषु", "फलेषु/फलेऽपि"), "slash joins two readings, “फलेषु/फलेऽपि”"),
        (GITA.replace("फलेषु", "फलेषु / फलेऽपि"), "slash joins two readings"),
        (IAST.replace("|", "/").replace("phaleṣu", "phaleṣu/phale"), "slash joins two readings"),
        (GITA.replace("।", "। var फलेऽपि च ।"), "“var फलेऽपि च” is a variant"),
        (f"{IAST} 47 || var phale 'pi", "“var phale 'pi” is a variant"),
        (f"\\medskip\n{IAST}", "“medskip”"),
        (f"{GITA}\nकृष्ण ने अर्जुन से कहा", "looks like Hindi"),
        (GITA.replace("फलेषु", "फलेषु var"), "“var” are in Latin letters"),
        (IAST.replace("phaleṣu", "phaleṣu var"), "“var” are not iast Sanskrit"),
        (f"{IAST}\nYou have a right to the deed, said Kṛṣṇa.", "Line 3: the words “You have"),
        (IAST.replace("phaleṣu", "phaleṣu v. l."), "“v l” are not iast Sanskrit"),
        (f"{GITA}\nKarmanye vadhikaraste", "Latin letters"),
        (f"{GITA}\nतेरा कर्म में ही अधिकार है", "Line 3 looks like Hindi"),
        (f"{GITA}\nкарма", "cannot be read as Sanskrit"),
        (GITA.replace("फलेषु", "फलेषु\uf156"), "U+F156"),
    ],
)
def test_what_would_be_spoken_wrongly_is_left_out_with_a_warning(text, cause):
    assert spoken(text) == [FIRST, SECOND]
    (warning,) = told(text, "warning")
    assert cause in warning


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("om namah shivaya", "no known scheme"),
        ("Vakratunda Mahakaya Suryakoti Samaprabha", "no known scheme"),
        ("kṛiṣhṇa uvācha", "looks like IAST but is not"),
        ("śaśivarṇaṃ chaturbhujam", "looks like IAST but is not"),
        ("pañchabhūtāni", "If each ch is meant as छ, say so with script=iast"),
        ("mämakäù päëòaväç caiva", "old font"),
        ("tapa.hsvaadhyaayanirata.m tapasvii", "no known scheme"),
        ("praharzaH cetasaH", "script=hk or script=slp1"),
        ("கர்மண்யே வாதிகாரஸ்தே", "Tamil letters alone"),
    ],
)
def test_a_doubtful_script_is_never_guessed(text, cause):
    assert spoken(text) == []
    assert [(f.level, cause in f.message) for f in plan(text).findings] == [("warning", True)]


def test_a_named_scheme_settles_the_doubt():
    assert spoken("praharzaH cetasaH", script="SLP1") == ["प्रहर्षः चेतसः"]
    assert spoken("tat tvam asi", script="iast") == ["तत् त्वम् असि"]


def test_no_word_of_an_english_heading_is_spoken():
    text = "Story of Bāṇa\nbaleḥ putraśataṃ tv āsīn mahābalaparākramam /"
    assert spoken(text) == ["बलेः पुत्रशतं त्व् आसीन् महाबलपराक्रमम्"]
    assert "Story of Bāṇa" in told(text, "warning")[0]


def test_sanskrit_that_is_not_spoken_draws_a_notice():
    assert told("रामः (सीता) वनं गच्छति [1]", "notice") == [
        "Line 1: “(सीता)” is in brackets, and is not recited."
    ]


def test_a_bracket_left_open_swallows_nothing():
    text = "(\n" + f"{GITA}\n" * 5 + "1)"
    assert spoken(text) == [FIRST, SECOND] * 5


def test_consonants_without_end_are_not_spoken():
    assert spoken("रामः गच्छति " + "क्" * 30) == ["रामः गच्छति"]
    assert "no vowel" in told("रामः गच्छति " + "क् " * 30, "warning")[0]


def test_romanised_lines_among_indic_ones_are_recited_with_a_notice():
    text = f"{GITA}\nvāgarthāv iva saṃpṛktau vāg-\narthapratipattaye ||"
    assert spoken(text)[2:] == ["वागर्थाव् इव संपृक्तौ वागर्थप्रतिपत्तये"]
    assert [finding.topic for finding in plan(text).findings] == ["two scripts"]
