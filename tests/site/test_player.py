import gzip
import json
import re
import subprocess
import sys
from dataclasses import replace
from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import htmlmin
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.site.labels import PAGE_LABELS, SCRIPT_LABELS
from mkdocs_vachaka.site.layout import language_tag
from mkdocs_vachaka.site.player import Player
from mkdocs_vachaka.site.verse import Verse
from mkdocs_vachaka.text.plan import Part, Piece, Plan, Word
from mkdocs_vachaka.text.scripts import SCRIPTS
from tests.shared import ROOT

SLOKA = ("कर्मण्येवाधिकारस्ते मा फलेषु कदाचन ।", "मा कर्मफलहेतुर्भूर्मा ते सङ्गोऽस्त्वकर्मणि ॥ ४७ ॥")
PLAYER = Player()


def part(lines, *numbers, metre="anuṣṭubh", **more):
    pieces = tuple(
        Piece(tuple(Word(n, *word.span(), word[0]) for word in re.finditer("[ँ-ॣ]+", lines[n])))
        for n in numbers
    )
    return Part("chant" if metre else "read", metre, "anuṣṭubh", pieces, **more)


def verse_of(lines=SLOKA, *parts, voice="vagdhenu", title=None):
    """A verse whose line n starts at n seconds, with a word every 100 ms."""
    plan = Plan(parts or (part(lines, 0, 1),), (), "devanagari")
    times = [
        {"e": n * 1000 + 900, "w": [[w, n * 1000 + k * 100, 0] for k, w in enumerate(cut[1::2])]}
        if len(cut) > 1
        else None
        for n, cut in enumerate(plan.segments(lines))
    ]
    entry = {"audio": "vachaka/a.mp3", "ms": 9000, "voice": voice, "lines": times}
    entry["parts"] = [{} for _ in plan.parts]
    return Verse(title, lines, plan, entry, "vachaka/a.vtt")


def parse(html):
    builder, parser = TreeBuilder(), HTMLParser()
    parser.handle_starttag = lambda tag, attrs: builder.start(tag, {k: v or "" for k, v in attrs})
    parser.handle_endtag, parser.handle_data = builder.end, builder.data
    parser.feed(html)
    return builder.close()


def shown(verse, player=PLAYER):
    return parse(player.html(verse, "../../", "v1"))


def named(block, name):
    return block.findall(f".//*[@class='vachaka-{name}']")


def texts(block, name):
    return ["".join(element.itertext()) for element in named(block, name)]


def test_a_block_is_its_text_with_times_and_links():
    block = shown(verse_of((*SLOKA, "", "> Only the deed"), title="Gītā 2.47"))
    assert (block.tag, block.get("id")) == ("vachaka-verse", "v1")
    assert {element.tag for element in block.iter()} == {"vachaka-verse", "span", "a"}
    assert texts(block, "line") == list(SLOKA)
    assert texts(block, "gloss") == ["Only the deed"]
    assert texts(block, "title") == ["Gītā 2.47"]
    first = named(block, "line")[0]
    assert [word.text for word in first] == ["कर्मण्येवाधिकारस्ते", "मा", "फलेषु", "कदाचन"]
    assert (first.get("data-times"), first.get("lang")) == ("0 100 200 300 900", "sa-Deva")
    links = [link.get("href") for link in block.iter("a")]
    assert links == ["../../vachaka/a.mp3", "../../vachaka/a.vtt"]


@pytest.mark.parametrize(
    ("voice", "label"), [("vagdhenu", "synthetic voice"), ("preview", "synthetic preview voice")]
)
def test_the_voice_is_labelled(voice, label):
    assert texts(shown(verse_of(voice=voice)), "voice") == [label]


def test_a_block_that_is_not_recited_is_only_text():
    block = shown(replace(verse_of(), entry=None, captions=None))
    assert texts(block, "line") == list(SLOKA)
    assert not [*block.iter("a"), *named(block, "voice"), *block.findall(".//*[@data-times]")]


def test_one_metre_is_named_in_the_head_and_says_when_it_is_inexact():
    near = part(SLOKA, 0, 1, metre="mālinī", pattern=("LG", "GG"), exact=False, borrowed=True)
    (metre,) = named(named(shown(verse_of(SLOKA, near)), "head")[0], "metre")
    assert "".join(metre.itertext()) == "mālinī (inexact)"
    assert (metre.get("data-pattern"), metre.get("data-tune")) == ("LG GG", "anuṣṭubh")


def test_a_chapter_names_each_change_of_metre_and_keeps_a_speaker_with_his_verse():
    lines = ("अर्जुन उवाच", *SLOKA * 3, "इति")
    parts = (
        part(lines, 0, metre=None),
        part(lines, 1, 2),
        part(lines, 3, 4),
        part(lines, 5, 6, metre="upajāti"),
        part(lines, 7, metre=None),
    )
    block = shown(verse_of(lines, *parts))
    assert texts(block, "metre") == ["anuṣṭubh", "upajāti"]
    assert texts(named(block, "head")[0], "metre") == ["anuṣṭubh"]
    opens = [n for n, line in enumerate(named(block, "line")) if "data-opens" in line.attrib]
    assert opens == [0, 3, 5, 7]


def test_doubt_marks_only_its_own_lines():
    verse = verse_of(SLOKA, part(SLOKA, 0), part(SLOKA, 1))
    assert not named(shown(verse), "doubt")
    verse.entry["parts"][1] = {"doubtful": True, "estimated": True}
    block = shown(verse)
    assert ["data-doubtful" in line.attrib for line in named(block, "line")] == [False, True]
    assert texts(block, "doubt") == ["may be misspoken"]
    assert "data-estimated" in block.attrib


@given(st.text("<>&\"'{}%/;ab=\\", min_size=1, max_size=12))
def test_authors_text_stays_text_even_through_a_minifier(signs):
    lines = (f"राम {signs}", "सीता", f"> {signs}")
    other = [["", "rāma", f" {signs}"], ["", "sītā", ""], [lines[2]]]
    verse = replace(verse_of(lines, title=signs), scripts={"iast": other})
    html = Player(labels={"play": signs, "listen": signs}).html(verse, "", signs)
    for block in parse(html), parse(htmlmin.minify(html, remove_empty_space=True)):
        assert texts(block, "line") == list(lines[:2])
        assert texts(block, "title") == texts(block, "gloss") == texts(block, "audio") == [signs]
        assert json.loads(block.get("data-labels")) == {"play": signs}
        assert json.loads(block.get("data-scripts"))["iast"] == ["sa-Latn", other[:2]]
    assert parse(html).get("id") == signs


def test_every_script_has_its_language_tag():
    from indic_transliteration import sanscript

    for script in SCRIPTS:
        is_roman = sanscript.SCHEMES[script].is_roman
        assert (language_tag(script) == "sa-Latn") == is_roman, script


def test_the_script_fits_its_budget_and_is_the_same_in_every_language():
    assets = PLAYER.assets()
    assert set(assets) == {"vachaka/player.js", "vachaka/player.css"}
    assert len(gzip.compress(assets["vachaka/player.js"], compresslevel=6)) <= 8000
    assert Player(labels={"play": "वादय"}).assets() == assets


@pytest.mark.parametrize(
    ("labels", "message"),
    [({"plya": "x"}, "no key 'plya'.*play"), ({"play": " "}, "'play'"), ({"to": 2}, "'to'")],
)
def test_a_bad_label_is_refused(labels, message):
    with pytest.raises(VachakaError, match=message):
        Player(labels=labels)


def test_a_site_overrides_one_file_and_keeps_the_rest(tmp_path):
    (tmp_path / "vachaka/player").mkdir(parents=True)
    (tmp_path / "vachaka/verse.html").write_text("<b>{{ verse.title }}</b>")
    (tmp_path / "vachaka/player/follow.js").write_text("function follow(nowhere) {}")
    player = Player([tmp_path / "absent", tmp_path])
    assert player.html(verse_of(title="<"), "", "v") == "<b>&lt;</b>"
    assert b"function follow(nowhere)" in player.assets()["vachaka/player.js"]
    assert player.assets()["vachaka/player.css"] == PLAYER.assets()["vachaka/player.css"]


@pytest.mark.parametrize("template", ["{% if %}", "{{ verse.titel }}"])
def test_a_broken_template_is_named(tmp_path, template):
    (tmp_path / "vachaka").mkdir()
    (tmp_path / "vachaka/verse.html").write_text(template)
    with pytest.raises(VachakaError, match=re.escape(str(tmp_path))):
        Player([tmp_path]).html(verse_of(), "", "v")


def test_the_manual_lists_every_label_and_variable():
    manual = (ROOT / "docs/theming.md").read_text("utf-8")
    for key, text in (PAGE_LABELS | SCRIPT_LABELS).items():
        assert f"| `{key}` | {text} |" in manual
    for variable in re.findall(r"--vachaka-[\w-]+", PLAYER.assets()["vachaka/player.css"].decode()):
        assert f"`{variable}`" in manual


def test_the_player_loads_no_heavy_library():
    code = "import sys, mkdocs_vachaka.site.player; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"mkdocs", "numpy", "ganapati", "indic_transliteration"} & set(loaded)
