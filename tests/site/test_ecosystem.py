"""Real builds beside other themes, plugins and site generators."""

import json
import os
import re
from urllib.parse import unquote, urljoin

import pytest

from tests.sites import KARMA, KRISHNA, SUTRA, Site, fence, takes_in

MATERIAL = {"name": "material", "font": False}
I18N = {
    "i18n": {
        "languages": [
            {"locale": "en", "name": "English", "default": True},
            {"locale": "fr", "name": "Français"},
        ]
    }
}


def assert_plays(site, name, count=1):
    """The page's links to its audio and to the player lead to files."""
    links = re.findall(r'(?:href|src)="?([^" >]*vachaka/[^" >]+)', site.html(name))
    assert len([link for link in links if link.endswith(".mp3")]) == count
    assert sum(link.endswith(("player.js", "player.css")) for link in links) == 2
    for link in links:
        assert (site.out / unquote(urljoin(name, link))).is_file(), link


def test_properdocs(tmp_path):
    site = Site(tmp_path, {"a.md": fence(KRISHNA)}, {"theme": MATERIAL})
    site.run("properdocs", "build", "-f", "mkdocs.yml")
    assert_plays(site, "a/index.html")
    assert "bogus" in Site(tmp_path, fence(SUTRA, "bogus=1"), {"theme": MATERIAL}).run(
        "properdocs", "build", "-f", "mkdocs.yml", status=1
    )


def blog_post(draft=False, text=KRISHNA):
    head = f"---\ndate: 2024-01-01\ndraft: {draft}\nvachaka:\n  pace: 1.3\n---\n# Post\n\n"
    return head + fence(text) + "<!-- more -->\n\n" + fence(SUTRA)


def test_material_blog_search_and_offline(tmp_path):
    pages = {"index.md": "Home", "blog/index.md": "# Blog", "blog/posts/one.md": blog_post()}
    site = Site(tmp_path, pages, {"theme": MATERIAL, "plugins": ["search", "blog", "offline"]})
    site.run("mkdocs", "build")
    assert_plays(site, "blog/index.html")
    assert_plays(site, "blog/2024/01/01/post.html", 2)
    assert site.blocks[0]["audio"] in site.html("blog/index.html")
    assert [block["page"] for block in site.blocks] == ["blog/2024/01/01/post.html"] * 2
    index = json.loads((site.out / "search/search_index.json").read_bytes())
    text = " ".join(doc["text"] for doc in index["docs"])
    assert "देवकीपरमानन्दं" in text and not re.search("preview|vachaka|mp3", text, re.IGNORECASE)


def test_pruning_keeps_a_draft_posts_audio(tmp_path):
    pages = {"index.md": "Home", "blog/index.md": "# Blog", "blog/posts/one.md": blog_post()}
    site = Site(tmp_path, pages, {"theme": MATERIAL, "plugins": ["blog"]})
    site.run("mkdocs", "build")
    takes = site.entries("preview")
    site.write(blog_post(draft=True), "blog/posts/one.md")
    site.run("mkdocs_vachaka", "cache", "prune", "--yes")
    assert site.entries("preview") == takes


def test_i18n_gives_one_whole_manifest_and_one_language_loses_nothing(tmp_path):
    pages = {"index.md": fence(KRISHNA), "index.fr.md": fence(KARMA), "both.md": fence(SUTRA)}
    site = Site(tmp_path, pages, {"plugins": [I18N]})
    site.run("mkdocs", "build", "--strict")
    assert [block["page"] for block in site.blocks] == ["", "both/", "fr/", "fr/both/"]
    for name in ("index.html", "fr/index.html", "fr/both/index.html"):
        assert_plays(site, name)
    takes = site.entries("preview")
    site.mkdocs["plugins"] = [{"i18n": I18N["i18n"] | {"build_only_locale": "en"}}]
    site.configure()
    site.run("mkdocs", "build")
    site.run("mkdocs_vachaka", "cache", "prune", "--yes")
    assert site.entries("preview") == takes and len(takes) == 5


def test_minify(tmp_path):
    site = Site(tmp_path, fence(KRISHNA), {"plugins": [{"minify": {"minify_html": True}}]})
    site.build()
    assert_plays(site, "index.html")


@pytest.mark.parametrize(
    ("mkdocs", "name", "url"),
    [
        ({"use_directory_urls": False}, "गीता/अध्याय २.html", "गीता/अध्याय २.html"),
        ({"site_url": "https://example.org/a/b/"}, "गीता/अध्याय २/index.html", "गीता/अध्याय २/"),
        ({"theme": "readthedocs"}, "गीता/अध्याय २/index.html", "गीता/अध्याय २/"),
    ],
)
def test_urls_and_devanagari_page_names(tmp_path, mkdocs, name, url):
    site = Site(tmp_path, {"index.md": fence(SUTRA), "गीता/अध्याय २.md": fence(KARMA)}, mkdocs)
    site.build(strict=True)
    assert_plays(site, "index.html")
    assert_plays(site, name)
    assert unquote(site.blocks[1]["page"]) == url


def test_dirty_and_clean_builds_lose_nothing(tmp_path):
    site = Site(tmp_path, {"a.md": fence(KRISHNA), "b.md": fence(KARMA), "c.md": fence(SUTRA)})
    site.build()
    before = site.blocks
    site.write(fence(SUTRA), "b.md")
    site.write("No verse now", "c.md")
    for name in ("b.md", "c.md"):
        os.utime(tmp_path / "docs" / name, (2**32, 2**32))
    site.build(dirty=True)
    assert site.blocks == [before[0], before[2] | {"page": "b/"}]
    assert_plays(site, "a/index.html")
    site.write(fence(KARMA), "b.md")
    assert takes_in(site.run("mkdocs", "build", "--clean")) == 0


ZENSICAL_TOML = """
[project]
site_name = "Test"
[project.markdown_extensions.vachaka]
[project.plugins.vachaka]
voice = "preview"
"""


@pytest.mark.parametrize("config", ["mkdocs.yml", "zensical.toml"])
def test_zensical_through_fill(tmp_path, config):
    pages = {
        "index.md": "Home",
        "गीता/two.md": "---\nvachaka:\n  kind: read\n---\n" + fence(KARMA, "title=Karma"),
    }
    site = Site(tmp_path, pages, {"markdown_extensions": ["vachaka"]})
    if config == "zensical.toml":
        site.config_file.unlink()
        (tmp_path / config).write_text(ZENSICAL_TOML)
    site.run("zensical", "build", "--clean")
    assert "कर्मण्येवाधिकारस्ते" in site.html("गीता/two/index.html")
    site.run("mkdocs_vachaka", "fill", "site")
    assert_plays(site, "गीता/two/index.html")
    assert_plays(site, "index.html", 0)
    [block] = site.blocks
    assert unquote(block["page"]) == "गीता/two/" and block["parts"][0]["kind"] == "read"
    filled = site.html("गीता/two/index.html"), site.published()
    site.run("mkdocs_vachaka", "fill", "site")
    assert (site.html("गीता/two/index.html"), site.published()) == filled
    assert "cached" in site.run("mkdocs_vachaka", "scan", "--built", "site", "--check")


def test_fill_says_so_when_the_extension_was_not_on(tmp_path):
    site = Site(tmp_path, fence(SUTRA), enabled=False)
    site.build()
    assert "markdown_extensions" in site.run("mkdocs_vachaka", "fill", "site", status=1)
