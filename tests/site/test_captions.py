import re
from html import unescape

from hypothesis import given
from hypothesis import strategies as st

from mkdocs_vachaka.site.captions import webvtt


def timed(*words, end):
    ends = [start for _, start in words[1:]] + [end]
    spans = [[word, start, stop] for (word, start), stop in zip(words, ends, strict=True)]
    return {"s": words[0][1], "e": end, "w": spans}


def test_each_spoken_line_is_a_cue_with_its_word_times():
    lines = ["  मा फलेषु मा ।", "> A gloss", "", "कदाचन ॥ ४७ ॥"]
    first = timed(("मा", 120), ("फलेषु", 900), ("मा", 2005), end=61_500)
    last = timed(("कदाचन", 3_599_999), end=3_723_004)
    assert webvtt(lines, {"lines": [first, None, None, last]}) == (
        "WEBVTT\n\n"
        "00:00:00.120 --> 00:01:01.500\nमा <00:00:00.900>फलेषु <00:00:02.005>मा ।\n\n"
        "00:59:59.999 --> 01:02:03.004\nकदाचन ॥ ४७ ॥\n"
    )


def test_word_times_rise_and_stay_inside_the_cue():
    line = timed(("न", 0), ("च", 0), ("तु", 40), ("हि", 40), ("वा", 90), end=90)
    assert webvtt(["न च तु हि वा"], {"lines": [line]}).endswith("\nन च <00:00:00.040>तु हि वा\n")


@given(st.text("<>&-/bv; ", max_size=12))
def test_the_authors_signs_stay_text(signs):
    line = f"राम{signs}सीता"
    captions = webvtt([line], {"lines": [timed(("राम", 0), ("सीता", 500), end=900)]})
    text = captions.splitlines()[-1].replace("<00:00:00.500>", "")
    assert not re.search("[<>]", text)
    assert unescape(text) == line
