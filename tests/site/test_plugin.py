import json
import re
import subprocess
import sys
from html.parser import HTMLParser

import pytest

from tests.shared import ROOT
from tests.sites import KARMA, KRISHNA, SUTRA, Site, fence, fetch, takes_in, wait_for


def test_a_build_publishes_audio_timings_and_a_player(tmp_path):
    pages = {"index.md": "Home", "gita/02.md": fence(KARMA + "\n> Action alone is yours.")}
    site = Site(tmp_path, pages)
    built = site.build(strict=True)
    [block] = site.blocks
    assert (block["page"], block["voice"]) == ("gita/02/", "preview")
    assert block["parts"] == [
        {"kind": "chant", "metre": "anuṣṭubh", "ref": "anuṣṭubh", "cer": None, "lines": [0, 1]}
    ]
    first, second, gloss = block["lines"]
    assert [word for word, *_ in second["w"]] == ["मा", "कर्मफलहेतुर्भूर्मा", "ते", "सङ्गोऽस्त्वकर्मणि"]
    assert first["s"] < first["e"] < second["s"] < second["e"] < block["ms"] and gloss is None
    html = site.html("gita/02/index.html")
    assert f'href="../../{block["audio"]}"' in html and (site.out / block["audio"]).exists()
    assert "॥ ४७ ॥" in html and "Action alone is yours." in html
    assert re.search(r"1 block, 0 cached, 1 rendered \(2 takes\), 0\.00 hours, 0\.1 MB", built.log)


def test_front_matter_sets_options_and_a_block_overrides_them(tmp_path):
    page = "---\nvachaka:\n  kind: read\n  pace: 1.5\n---\n"
    site = Site(
        tmp_path,
        page + fence(KRISHNA) + fence(KRISHNA, "kind=chant") + fence(KRISHNA, "kind=chant pace=1"),
    )
    site.build()
    assert [block["parts"][0]["kind"] for block in site.blocks] == ["read", "chant", "chant"]
    assert site.blocks[1]["ms"] > 1.3 * site.blocks[2]["ms"]


def test_a_blocks_metre_outranks_a_page_that_is_read(tmp_path):
    site = Site(tmp_path, "---\nvachaka: {kind: read}\n---\n" + fence(KRISHNA, "metre=anushtubh"))
    site.build()
    assert site.blocks[0]["parts"][0]["kind"] == "chant"


@pytest.mark.parametrize("value", ["false", "[]", "{sead: 3}", "{seed.2: 3}"])
def test_bad_front_matter_is_reported_once(tmp_path, value):
    message = Site(tmp_path, f"---\nvachaka: {value}\n---\n" + fence(SUTRA) * 2).error()
    assert message.count("index.md: In the front matter") == 1


def test_a_path_may_start_with_a_tilde_that_is_nobodys_home(tmp_path):
    Site(tmp_path, fence(SUTRA), cache_dir="~no-such-user").build()
    assert (tmp_path / "~no-such-user/FORMAT").exists()


@pytest.mark.parametrize(
    "options",
    ['title="Gītā 2.47"', "title='Gītā 2.47'", "title=“Gītā 2.47”", 'title = "Gītā 2.47"'],
)
def test_a_title_however_quoted(tmp_path, options):
    site = Site(tmp_path, fence(SUTRA, options) + "[Link](#verse-gita-2-47)")
    assert "anchor" not in site.build().log
    assert ">Gītā 2.47<" in site.html() and 'id="verse-gita-2-47"' in site.html()


def test_anchors_are_unique(tmp_path):
    page = fence(SUTRA) + fence(SUTRA, "title=A") * 2 + fence(SUTRA, "#mine")
    site = Site(tmp_path, page)
    site.build()
    ids = re.findall(r'<vachaka-verse[^>]*? id="([^"]+)"', site.html())
    assert ids == ["verse-1", "verse-a", "verse-a_2", "mine"]


def test_recite_false_shows_the_text_with_no_sound(tmp_path):
    site = Site(tmp_path, fence(KRISHNA, "recite=false") + fence("Not Sanskrit", "recite=false"))
    site.build(strict=True)
    assert site.blocks == [] and "वसुदेवसुतं" in site.html() and ".mp3" not in site.html()


def test_disabled_it_leaves_no_trace(tmp_path):
    site = Site(tmp_path, fence(KRISHNA), enabled=False)
    site.build()
    assert "vachaka" not in site.html() and not site.cache.exists()


@pytest.mark.parametrize(
    ("block", "said"),
    [
        (fence(KRISHNA, "sead=3"), "Did you mean `seed`?"),
        (fence(KRISHNA, "seed=many"), "`seed` must be a whole number"),
        (fence(KRISHNA, "seed=1 seed=2"), "given twice"),
        (fence(KRISHNA, "metre=mālinī meter=mālinī"), "given twice"),
        (fence(KRISHNA, "max_cer=8"), "8% is 0.08"),
        (fence(KRISHNA, "pace=nan"), "`pace` must be a number"),
        (fence(KRISHNA, "kind=sing"), "one of chant, read"),
        (fence(KRISHNA, "seed.9=81"), "`seed.9` names a line that is not spoken"),
        (fence(KRISHNA, 'title="Open'), "both quotes"),
        (fence(KRISHNA, "metre=limerick"), "limerick"),
        (fence(KRISHNA, "ref=opera"), "opera"),
        (fence(KRISHNA, "script=klingon"), "klingon"),
        ("```sanskrit\n```\n", "empty"),
        (fence("॥ १ ॥"), "no Sanskrit"),
        (fence("क" * 100_000), "limit"),
        *(
            (f'<vachaka-verse data-vachaka-source="{token}">राम</vachaka-verse>', "fenced block")
            for token in ("junk", "WzFd")
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_bad_input_names_the_page_the_block_and_the_cause(tmp_path, block, said):
    message = Site(tmp_path, {"a/b.md": fence(SUTRA) + block}).error()
    assert "a/b.md, block 2" in message and said in message


def test_every_bad_block_is_listed_at_once(tmp_path):
    pages = {"a.md": fence(SUTRA, "x=1"), "b.md": "---\nvachaka: {seed.1: 4}\n---\n" + fence(SUTRA)}
    message = Site(tmp_path, pages).error()
    assert "a.md, block 1" in message and "b.md: In the front matter" in message


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"voice": "vagdenu"}, "auto, vagdhenu, preview"),
        ({"rendr": False}, "Did you mean `render`?"),
        ({"steps": 0}, "`steps` must be"),
        ({"device": "gpu"}, "cuda:N"),
        ({"scripts": ["klingon"]}, "klingon"),
        ({"cache_dir": "docs/cache"}, "published"),
        ({"cache_dir": "site/../site/cache"}, "deleted"),
    ],
)
def test_bad_settings(tmp_path, options, said):
    assert said in Site(tmp_path, fence(SUTRA), **options).error()


def test_a_cache_in_the_site_is_refused_before_the_site_is_cleaned(tmp_path):
    site = Site(tmp_path, fence(SUTRA), cache_dir="site/cache")
    (site.out / "cache").mkdir(parents=True)
    site.error()
    assert (site.out / "cache").exists()


def test_an_error_prints_no_traceback(tmp_path):
    output = Site(tmp_path, fence(SUTRA, "sead=3")).run("mkdocs", "build", status=1)
    assert "index.md, block 1" in output


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags = "", []
        self.feed(html)

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))


def test_authors_text_stays_text(tmp_path):
    nasty = "</vachaka-verse><script id=x>alert('1')</script> {{ 7*7 }} *a* `b` [c](d) --> &amp;"
    text = f'रामो ({nasty}) राजमणिः सदा विजयते ।\n> "{nasty}'
    options = f'title="{nasty}" id="a\\"onclick=\\"b"'
    site = Site(tmp_path, fence(text, options), scripts=["iast"])
    site.build()
    site.run("mkdocs_vachaka", "review")
    review = (tmp_path / "vachaka-review/index.html").read_text("utf-8")
    for page, times in ((Parsed(site.html()), 3), (Parsed(review), 1)):
        assert page.text.count(nasty) >= times
        assert not [a for _, a in page.tags if a.get("id") == "x" or "onclick" in a]
    [captions] = (site.out / "vachaka").glob("*.vtt")
    cue = captions.read_text("utf-8")
    assert "<script" not in cue and "&lt;script" in cue and cue.count("-->") == 1
    assert [word for word, *_ in site.blocks[0]["lines"][0]["w"]][-1] == "विजयते"


@pytest.mark.parametrize(
    "save",
    [lambda t: "\ufeff" + t, lambda t: t.replace("\n", "\r\n"), lambda t: t.replace("\n", "\r")],
    ids=["BOM", "CRLF", "CR"],
)
def test_a_page_saved_another_way_gives_the_same_site(tmp_path, save):
    page = "---\nvachaka:\n  pace: 1.2\n---\n" + fence(KARMA, "seed=4")
    site = Site(tmp_path, page)
    site.build()
    clean = site.published()
    site.write(save(page))
    site.build()
    assert site.published() == clean


@pytest.mark.parametrize("voice", ["preview", "vagdhenu"])
def test_a_cached_rebuild_imports_nothing_heavy(tmp_path, standin_voice, voice):
    options = standin_voice | {"voice": voice}
    site = Site(tmp_path, fence("वसुदेव-\nसुतं " + KRISHNA), scripts=["iast"], **options)
    site.build()
    script = (
        "import sys, json; from tests.sites import *; "
        f"build(load_config({str(site.config_file)!r})); print(json.dumps(list(sys.modules)))"
    )
    modules = json.loads(subprocess.check_output([sys.executable, "-c", script], cwd=ROOT))
    assert "mkdocs_vachaka.site.plugin" in modules
    assert not {"torch", "nemo", "ganapati", "numpy", "indic_transliteration"} & set(modules)


def test_serve_answers_ranges_and_renders_only_what_changed(tmp_path):
    site = Site(tmp_path, fence(KRISHNA) + fence(KARMA))
    with site.serving() as url:
        audio = url + json.load(fetch(url + "vachaka/manifest.json"))["blocks"][0]["audio"]
        whole, part = fetch(audio).read(), fetch(audio, Range="bytes=100-299")
        assert part.status == 206 and part.read() == whole[100:300]
        assert part.headers["Content-Range"] == f"bytes 100-299/{len(whole)}"
        with pytest.raises(OSError, match="416"):
            fetch(audio, Range="bytes=9999999-")
        site.write(fence(KRISHNA) + fence(KARMA.replace("फलेषु", "फलेन")))
        wait_for(lambda: "फलेन" in fetch(url).read().decode())
    assert takes_in(site.serve_log.read_text()) == 4 + 1
