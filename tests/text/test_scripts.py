import pytest

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.text.planner import plan_block
from mkdocs_vachaka.text.scripts import SCRIPTS, script_name, switch_script
from tests.text.verses import FIRST, GITA, SECOND, spoken


def switched(text, target):
    lines = text.split("\n")
    plan = plan_block(lines)
    rows = switch_script(lines, plan, target)
    assert list(map(len, rows)) == list(map(len, plan.segments(lines)))
    return "\n".join(map("".join, rows))


@pytest.mark.parametrize(
    ("text", "target", "expected"),
    [
        ("श्री-राम: (सीता) सोSहम् ।।२.४७।।", "iast", "śrī-rāmaḥ (sītā) so'ham ||2.47||"),
        ("śrī-rāmaḥ (see note) || 12 || Ragh_1.2", "kannada", "ಶ್ರೀ-ರಾಮಃ (see note) ॥ ೧೨ ॥ Ragh_1.2"),
        ("shrIrAmaH so.aham |", "devanagari", "श्रीरामः सोऽहम् ।"),
        ("रामः[^1] ॥ BG 2.47 ॥\n> राम 1", "telugu", "రామః[^1] ॥ BG 2.47 ॥\n> राम 1"),
        ("अ॒ग्निमी॑ळे", "telugu", "అ॒గ్నిమీ॑ళే"),
        ("गोविन्द", "tamil", "கோ³விந்த³"),
        ("रामोSपि ।।", "devanagari", "रामोSपि ।।"),
    ],
)
def test_words_dandas_and_digits_are_converted_and_nothing_else(text, target, expected):
    assert switched(text, target) == expected


@pytest.mark.parametrize("script", SCRIPTS)
def test_a_switched_verse_reads_back_the_same(script):
    assert spoken(switched(GITA, script)) == [FIRST, SECOND]


def test_script_names():
    assert [script_name(name) for name in ("IAST", "Harvard-Kyoto", "Odia")] == [
        "iast",
        "hk",
        "oriya",
    ]
    with pytest.raises(VachakaError, match=r"Choose from: devanagari, kannada"):
        script_name("klingon")
