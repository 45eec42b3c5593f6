"""What holds of every plan."""

import re
import unicodedata

from ganapati import deva2iast
from hypothesis import given, settings
from hypothesis import strategies as st

from mkdocs_vachaka.text.planner import plan_block, plan_lines
from mkdocs_vachaka.text.scripts import SCRIPTS, switch_script
from mkdocs_vachaka.text.syllables import count_syllables
from mkdocs_vachaka.text.tunes import REFERENCES
from tests.text.verses import PROSE, VERSES

PLAIN_WORD = "[ँ-ःअ-हऽ-्ॐॠ-ॣ]+"
HALVES = [half for _, halves in VERSES for half in halves]
WORDS = sorted({word for text in [*HALVES, *PROSE] for word in re.findall(PLAIN_WORD, text)})
GAPS = [" ", " ", " ", "\n", " । ", "।।", " ॥ १ ॥\n", " | ", ", ", "-", "-\n", " — ", "\r\n\r\n"]
UNSPOKEN = [" (पाठः) ", "[^1] ", "\n> अर्थः\n", " ॥ Ragh_1.1 ॥ "]
ODDMENTS = [*"ािृ़्ंःऽॐ॒॑ꣳ३S':/()[]<>*_+.~\u200c\ufeff\0", "उवाच", "ಉವಾಚಕ", "rāmaḥ", "kRSNa", "the", "ty"]

sanskrit = st.sampled_from([*HALVES, *WORDS[::4], "ॐ", "अर्जुन उवाच", "नीलोत्पलदलश्याम" * 9])
tidy_texts = st.lists(st.tuples(sanskrit, st.sampled_from(GAPS + UNSPOKEN)), min_size=1, max_size=9)
wild_texts = st.lists(
    st.one_of(
        sanskrit,
        st.sampled_from(GAPS + ODDMENTS),
        st.sampled_from(ODDMENTS),
        st.text(max_size=5),
        st.text(st.characters(min_codepoint=0x900, max_codepoint=0xDFF), max_size=6),
    ),
    max_size=14,
).map("".join)
options = st.fixed_dictionaries(
    {},
    optional={
        "metre": st.sampled_from(["anushtubh", "arya", "sragdhara"]),
        "script": st.sampled_from(["iast", "itrans", "slp1"]),
    },
)


def check(lines, plan):
    assert plan.parts or any(finding.level != "notice" for finding in plan.findings)
    assert ["".join(row) for row in plan.segments(lines)] == lines
    ranges = list(dict.fromkeys(word[:3] for piece in plan.pieces for word in piece.words))
    reached = (0, 0)
    for line, start, end in ranges:
        assert reached <= (line, start) < (line, end)
        assert end == len(lines[line]) or not unicodedata.category(lines[line][end]).startswith("M")
        reached = line, end
    for part in plan.parts:
        assert part.pieces
        assert part.ref in REFERENCES
        for piece in part.pieces:
            assert re.fullmatch(f"{PLAIN_WORD}( {PLAIN_WORD})*", piece.text)
            assert count_syllables(piece.text) <= (68 if piece.text.count(" ") < 3 else 44)


@settings(max_examples=400)
@given(wild_texts, options, st.sampled_from([None, "chant", "read"]), st.sampled_from(SCRIPTS))
def test_any_text_gives_a_sound_plan_or_a_finding(text, options, kind, script):
    lines = text.split("\n")
    plan = plan_block(lines, kind=kind, **options)
    check(lines, plan)
    check(lines, plan_lines(lines, **options))
    rows = switch_script(lines, plan, script)
    assert list(map(len, rows)) == list(map(len, plan.segments(lines)))


def sounds(text):
    """Letters in order, whether or not a consonant and a vowel are written as one akṣara."""
    return deva2iast(text).replace(" ", "")


@settings(max_examples=300)
@given(tidy_texts, st.sampled_from([None, "chant", "read"]))
def test_every_syllable_outside_brackets_and_glosses_is_spoken_once_and_in_order(pairs, kind):
    lines = "".join(words + gap for words, gap in pairs).split("\n")
    plan = plan_block(lines, kind=kind)
    check(lines, plan)
    said = " ".join(piece.text for piece in plan.pieces)
    assert sounds(said) == sounds(" ".join(words for words, _ in pairs))
    assert all(count_syllables(piece.text) for piece in plan.pieces)
