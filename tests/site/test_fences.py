import markdown
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_vachaka.site.markup import Fence, tokens_in
from tests.sites import KRISHNA, Site

LINES = KRISHNA.split("\n")
PLAIN = f"```sanskrit\n{KRISHNA}\n```\n"
EXTENSIONS = [
    *("fenced_code", "admonition", "footnotes", "md_in_html", "def_list", "attr_list"),
    *("pymdownx.details", "pymdownx.tabbed", "pymdownx.snippets"),
]


def under(first, rest, text=PLAIN):
    head, *tail = text.splitlines()
    return "\n".join([first + head, *(rest + line for line in tail)]) + "\n"


INDENTED = under("    ", "    ")
FOUND = {
    "plain": PLAIN,
    "tildes": PLAIN.replace("```", "~~~"),
    "four backticks": PLAIN.replace("```", "````"),
    "longer closing fence": PLAIN[:-1] + "`\n",
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "capital": PLAIN.replace("sanskrit", "Sanskrit"),
    "space before the name": PLAIN.replace("```s", "``` s"),
    "spaces after the fences": PLAIN.replace("```\n", "```  \n").replace("sanskrit", "sanskrit  "),
    "no last newline": PLAIN[:-1],
    "touching a paragraph": f"Before\n{PLAIN}After",
    "touching a rule": f"{PLAIN}---\n",
    "slightly indented": under("  ", "  "),
    "admonition": f"!!! note\n\n{INDENTED}",
    "admonition, no blank line": f"!!! note\n{INDENTED}",
    "nested admonition": "!!! note\n\n    !!! tip\n\n" + under(" " * 8, " " * 8),
    "details": f'??? note "More"\n\n{INDENTED}',
    "tabs": f'=== "One"\n\n{INDENTED}\n=== "Two"\n\n    Text\n',
    "tab characters": "!!! note\n\n" + under("\t", "\t"),
    "loose list": f"- Item\n\n{INDENTED}\n- Next\n",
    "tight list": f"- Item\n{INDENTED}- Next\n",
    "on a list marker": under("- ", "  "),
    "on a number": under("1. ", "    "),
    "nested list": "- One\n    - Two\n\n" + under(" " * 8, " " * 8),
    "definition": "Term\n" + under(":   ", "    "),
    "blockquote": under("> ", "> "),
    "nested blockquote": under("> > ", "> > "),
    "list in a blockquote": under("> - ", ">   "),
    "footnote": f"Text[^1]\n\n[^1]: Note\n\n{INDENTED}",
    "on a footnote's marker": "Text[^1]\n\n" + under("[^1]: ", "    "),
    "md_in_html": f"<div markdown>\n{PLAIN}</div>\n",
    "snippet": '--8<-- "verse.md"\n',
    "snippet with a byte-order mark": '--8<-- "marked.md"\n',
    "braces": PLAIN.replace("sanskrit", '{ .sanskrit title="A" }'),
    "braces after the name": PLAIN.replace("sanskrit", 'sanskrit {title="A"}'),
    "bare options": PLAIN.replace("sanskrit", "sanskrit seed=81 kind=chant"),
    "after other code": f"```python\nx = 1\n```\n\n{PLAIN}",
    "after inline code": f"```sanskrit``` is the fence.\n\n{PLAIN}",
    "after a comment": f"<!-- note -->\n\n{PLAIN}",
}
NOT_FOUND = {
    "outer backticks": f"````markdown\n{PLAIN}````\n",
    "outer tildes": f"~~~\n{PLAIN}~~~\n",
    "indented code": f"Text\n\n{INDENTED}",
    "indented code in a quote": "> Text\n>\n" + under(">     ", ">     "),
    "quoted in indented code": "Text\n\n" + under("    > ", "    > "),
    "another language": PLAIN.replace("sanskrit", "sanskrit-x"),
    "unclosed": PLAIN.removesuffix("```\n"),
    "unclosed before other code": PLAIN.removesuffix("```\n") + "\n```python\nx = 1\n```\n",
}


@pytest.fixture(params=[[], ["pymdownx.superfences"]], ids=["fenced_code", "superfences"])
def convert(request, tmp_path):
    (tmp_path / "verse.md").write_text(PLAIN, "utf-8")
    (tmp_path / "marked.md").write_text(PLAIN, "utf-8-sig")
    configs = {"pymdownx.snippets": {"base_path": [str(tmp_path)]}}

    def convert(text, ours=("vachaka",)):
        extensions = [*EXTENSIONS, *request.param, *ours]
        return markdown.markdown(text, extensions=extensions, extension_configs=configs)

    return convert


def fences(html):
    return [Fence.from_token(token) for token in tokens_in(html)]


@pytest.mark.parametrize("case", FOUND)
def test_found(convert, case):
    html = convert(FOUND[case])
    assert [fence.lines for fence in fences(html)] == [LINES]
    assert "```" not in html and "<h2" not in html


@pytest.mark.parametrize("case", NOT_FOUND)
def test_not_found(convert, case):
    html = convert(NOT_FOUND[case])
    assert not fences(html) and LINES[0] in html


@pytest.mark.parametrize("case", ["outer backticks", "indented code", "quoted in indented code"])
def test_examples_are_shown_as_without_the_extension(convert, case):
    assert convert(NOT_FOUND[case]) == convert(NOT_FOUND[case], ours=())


def test_a_comment_hides_a_fence(convert):
    assert not fences(convert(f"<!--\n{PLAIN}-->\n"))


def test_a_tight_list_stays_tight(convert):
    assert "<p>" not in convert(FOUND["tight list"])


def test_a_gloss_and_a_blank_line_survive_a_blockquote(convert):
    html = convert("> ```sanskrit\n> राम\n>\n> > A gloss\n> ```\n")
    assert fences(html)[0].lines == ["राम", "", "> A gloss"]


@given(st.lists(st.sampled_from([*PLAIN.splitlines(), "", "> ", "    ", "- ", "~~~", "\n"])))
def test_no_placeholder_is_ever_left_in_the_page(parts):
    html = markdown.markdown("\n".join(parts).replace(" \n", " "), extensions=["extra", "vachaka"])
    assert "\x02" not in html and "wzxhzdk" not in html


@pytest.mark.parametrize("extra", [[], ["pymdownx.superfences"]])
def test_every_case_in_a_real_build(tmp_path, extra):
    cases = {name: text for name, text in (FOUND | NOT_FOUND).items() if "snippet" not in name}
    pages = {f"{number}.md": text for number, text in enumerate(cases.values())}
    site = Site(tmp_path, pages, {"markdown_extensions": EXTENSIONS + extra})
    site.build()
    recited = {list(cases)[int(block["page"].strip("/"))] for block in site.blocks}
    assert recited == cases.keys() & FOUND.keys()


def test_other_fence_names(tmp_path):
    site = Site(tmp_path, PLAIN + "\n" + PLAIN.replace("sanskrit", "shloka"), fences=["shloka"])
    site.build()
    assert len(site.blocks) == 1 and "language-sanskrit" in site.html()
