import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.pages import SLOKA, word_times
from tests.sites import Site

THEMES = [
    ("mkdocs", "light"),
    ("dark", "dark"),
    ("readthedocs", "light"),
    ("material", "light"),
    ("material", "dark"),
]


def assert_starts_at_a_word(reader, site):
    reader.words().nth(5).click()
    start = word_times(site.folder)[5][1]
    assert reader.first_heard_ms() == pytest.approx(start, abs=50)


@pytest.mark.parametrize("width", [360, 1024])
@pytest.mark.parametrize(("theme", "scheme"), THEMES)
def test_each_theme_plays_fits_and_is_accessible(read, site, theme, scheme, width):
    reader = read(site=site(theme), color_scheme=scheme, viewport={"width": width, "height": 740})
    page = reader.page
    reader.blocks.first.get_by_role("button", name="anuṣṭubh").click()
    reader.play()
    reader.part("play").click()
    reader.part("options").click()
    reader.part("repeat").select_option("range")
    ours = {"include": [["vachaka-verse"], [".vachaka-dock"]]}
    rules = {"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
    results = Axe().run(page, context=ours, options=rules)
    assert not results.violations_count, results.generate_report()
    outside = page.locator("vachaka-verse *, .vachaka-bar *").evaluate_all("""all => all.filter(
      (element) => element.getBoundingClientRect().right > innerWidth).map((e) => e.outerHTML)""")
    assert outside == []
    assert reader.bar.evaluate("bar => bar.scrollWidth <= bar.clientWidth")
    assert reader.part("previous").evaluate("""button => {
      const {x, y, width, height} = button.getBoundingClientRect();
      return document.elementFromPoint(x + width / 2, y + height / 2) == button;
    }""")


def test_the_narrowest_phone_keeps_the_buttons_in_one_row(read):
    reader = read(viewport={"width": 320, "height": 568}, has_touch=True, is_mobile=True)
    reader.blocks.first.locator(".vachaka-more").tap()
    assert reader.part("close").bounding_box()["y"] == reader.part("previous").bounding_box()["y"]


def test_a_wrapped_verse_strands_no_danda_or_number(read):
    reader = read()
    stranded = """lines => lines.filter((line) => {
      const tail = new Range();
      tail.selectNode(line.lastChild);
      const word = line.lastElementChild.getBoundingClientRect();
      return [...tail.getClientRects()].at(-1).top > word.top + word.height / 2;
    }).map((line) => line.textContent)"""
    for width in range(260, 400, 10):
        reader.page.set_viewport_size({"width": width, "height": 740})
        assert reader.page.locator("[data-times]:not([data-prose])").evaluate_all(stranded) == []


def test_instant_navigation_stops_the_sound_and_the_next_page_plays(read, site):
    reader = read("", site=site("material"))
    reader.play()
    reader.page.evaluate("window.sound = document.querySelector('audio')")
    reader.page.get_by_role("link", name="Onward").click()
    expect(reader.blocks).to_have_count(5)
    assert reader.page.evaluate("sound.paused")
    expect(reader.bar).to_have_count(0)
    reader.play()
    reader.page.go_back()
    expect(reader.blocks).to_have_count(4)
    expect(reader.page.locator(".vachaka-play")).to_have_count(3)
    assert_starts_at_a_word(reader, site("material"))


def test_a_site_plays_from_files(read, site):
    assert_starts_at_a_word(read(url=(site().folder / "index.html").as_uri()), site())


def test_a_page_seeks_under_mkdocs_serve(read, tmp_path):
    site = Site(tmp_path, SLOKA, {"theme": {"name": "mkdocs", "highlightjs": False}})
    with site.serving() as url:
        reader = read(url=url)
        reader.words().nth(4).click()
        start = int(reader.page.locator("[data-times]").last.get_attribute("data-times").split()[0])
        assert reader.first_heard_ms() == pytest.approx(start, abs=50)
        assert reader.audio("src").startswith(url)


def test_a_server_that_ignores_ranges_can_still_seek(read, site):
    reader = read()
    reader.page.route(
        "**/*.mp3",
        lambda route: route.fulfill(
            path=site().folder / "vachaka" / route.request.url.split("/")[-1]
        ),
    )
    assert_starts_at_a_word(reader, site())
    assert reader.audio("src").startswith("blob:")


def test_without_javascript_the_text_reads_and_the_sound_is_a_link(read):
    reader = read(java_script_enabled=False)
    first, second = (line.bounding_box() for line in reader.page.locator(".vachaka-line").all()[:2])
    assert second["y"] >= first["y"] + first["height"] - 1
    expect(reader.blocks.first.get_by_text("synthetic preview voice")).to_be_visible()
    link = reader.blocks.first.get_by_role("link", name="Listen")
    listen, title = link.bounding_box(), reader.page.get_by_text("Gītā 2.47").bounding_box()
    assert listen["x"] + listen["width"] <= title["x"]
    sound = reader.page.request.get(link.evaluate("link => link.href"))
    assert sound.headers["content-type"] == "audio/mpeg"


def test_print_has_all_the_text_and_no_controls(read):
    reader = read()
    reader.options()
    reader.part("hide").check()
    reader.part("next").click()
    reader.page.emulate_media(media="print")
    for control in ".vachaka-bar", ".vachaka-play", ".vachaka-more", ".vachaka-voice":
        expect(reader.page.locator(control).first).to_be_hidden()
    expect(reader.words().last).not_to_have_css("-webkit-text-fill-color", "rgba(0, 0, 0, 0)")
    expect(reader.lit_word).to_have_css("text-decoration-line", "none")


def test_a_site_translates_the_labels_and_sets_the_colours(read, site):
    reader = read(site=site("own"))
    button = reader.page.get_by_role("button", name="वादयतु: Gītā 2.47")
    expect(button).to_have_css("color", "rgb(0, 128, 128)")
    expect(reader.blocks.first.locator(".vachaka-voice")).to_have_text("कृत्रिमः स्वरः")
    reader.options()
    expect(reader.bar.get_by_role("button", name='<b>"Shut"</b> & go')).to_be_visible()
    assert_starts_at_a_word(reader, site("own"))
