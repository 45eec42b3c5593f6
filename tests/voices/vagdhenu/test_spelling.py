import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices.vagdhenu.spelling import spell


@pytest.mark.parametrize(
    ("text", "spelled", "syllables"),
    [
        ("पितॄन्", "ಪಿತ್ರೂನ್", 2),
        ("तं कं चं टं तं पं यं", "ತಙ್ ಕಞ್ ಚಣ್ ಟನ್ ತಮ್ ಪಮ್ ಯಮ್", 7),
        ("हरिः क्षमी", "ಹರಿಹಿ ಕ್ಷಮೀ", 5),
        ("ततः किं गुरुः", "ತತಃ ಕಿಙ್ ಗುರುಹು", 6),
        ("नमः", "ನಮಹ", 3),
        ("देवाः", "ದೇವಾಃ", 2),
        ("वह्निं गृह्णाति", "ವನ್ಹಿಙ್ ಗೃಣ್ಹಾತಿ", 5),
        ("कॢप्त ऌ ॡ कॣ", "ಕ್ಲೃಪ್ತ ಲೃ ಲ್ರೂ ಕ್ಲ್ರೂ", 5),
        ("सोऽहम्", "ಸೋಽಹಮ್", 2),
        ("प्रउगम् अग्निमीळे", "ಪ್ರಉಗಮ್ ಅಗ್ನಿಮೀಳೇ", 7),
        ("ॐ नमः शिवाय", "ಓಮ್ ನಮಃ ಶಿವಾಯ", 6),
        ("ओं तत्", "ಓಮ್ ತತ್", 2),
        ("ॐकार ह्रींकार", "ಓಙ್ಕಾರ ಹ್ರೀಙ್ಕಾರ", 6),
        ("ऐं ह्रीं क्लीं चामुण्डायै", "ಐಮ್ ಹ್ರೀಮ್ ಕ್ಲೀಮ್ ಚಾಮುಣ್ಡಾಯೈ", 7),
        ("श्रींक्लीं गं गणपतये हूँ नमो", "ಶ್ರೀಮ್ಕ್ಲೀಮ್ ಗಮ್ ಗಣಪತಯೇ ಹೂಮ್ ನಮೋ", 11),
        ("त्वं च मां च महीं च", "ತ್ವಞ್ ಚ ಮಾಞ್ ಚ ಮಹೀಞ್ ಚ", 7),
        ("वाँल्लभते वाल्ँलभते", "ವಾಮ್ಲ್ಲಭತೇ ವಾಮ್ಲ್ಲಭತೇ", 8),
        ("गणपतिꣳ हवामहे", "ಗಣಪತಿಮ್ ಹವಾಮಹೇ", 8),
        ("कᳵ कविᳶ पर", "ಕಃ ಕವಿಃ ಪರ", 5),
    ],
)
def test_spelling(text, spelled, syllables):
    assert (spell(text).text, spell(text).syllables) == (spelled, syllables)


@pytest.mark.parametrize(
    ("text", "primed"),
    [
        ("जय जय जय हे", True),
        ("श्री हरहरहर", True),
        ("जय जय हे", False),
        ("जय जय जय जय हे", False),
        ("गगगगगग", False),
        ("जय जय जयति", False),
    ],
)
def test_only_three_repeats_need_the_prime(text, primed):
    assert spell(text).needs_prime == primed


@pytest.mark.parametrize(
    ("text", "soft", "closed"),
    [("शिवं", True, True), ("हरिः", True, False), ("ॐ", False, True), ("तꣳ", False, True)],
)
def test_edges(text, soft, closed):
    assert (spell(text).soft_onset, spell(text).closed_end) == (soft, closed)


@pytest.mark.parametrize(("text", "code"), [("रामa", "0061"), ("कॉल", "0949"), ("राम १", "0967")])
def test_a_foreign_character_is_named(text, code):
    with pytest.raises(VachakaError, match=rf"U\+{code}"):
        spell(text)


CONSONANTS = "कखगघङचछजझञटठडढणतथदधनपफबभमयरलळवशषसह"
SIGNS = ["", *"ािीुूृॄॢॣेैोौ"]
NUCLEI = [*"अआइईउऊऋॠऌॡएऐओऔ", *(consonant + sign for consonant in CONSONANTS for sign in SIGNS)]
SYLLABLE = st.tuples(st.sampled_from(NUCLEI), st.sampled_from(["", " ", "ं", "ँ ", "त् ", "ऽ"]))


@given(st.lists(SYLLABLE, min_size=1, max_size=20))
def test_any_sanskrit_becomes_kannada_with_its_syllables(syllables):
    spelling = spell("".join(map("".join, syllables)))
    assert all(c == " " or "ಃ" <= c <= "್" for c in spelling.text)
    assert not set(spelling.text) & set("ಌೄ")
    assert spelling.syllables == len(syllables)
    assert spelling.closed_end == spelling.text.endswith("್")
