"""The review page, opened from the disk as an author opens it."""

from playwright.sync_api import expect

from tests.sites import KRISHNA, Site, cli, fence

STATE = "audio => [audio.paused, audio.currentTime - audio.dataset.start]"


def test_a_card_plays_its_own_piece_alone_from_where_it_is_clicked(chromium, tmp_path):
    cli(Site(tmp_path, fence(KRISHNA, 'title="<b>Kṛṣṇa</b>"')), "review")
    with chromium.new_context() as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto((tmp_path / "vachaka-review/index.html").as_uri())
        first, second = page.locator("article").all()
        expect(first.locator("h2")).to_contain_text("<b>Kṛṣṇa</b>: index.md, block 1")
        second.locator(".wave span").last.click()
        expect(second.locator("audio")).to_have_js_property("paused", False)
        assert second.locator("audio").evaluate(STATE)[1] > 1

        first.locator(".wave span").last.click()
        expect(second.locator("audio")).to_have_js_property("paused", True)
        # It stops at the end of its piece, where the file goes on, and is ready to play again.
        expect(first.locator("audio")).to_have_js_property("paused", True)
        assert first.locator("audio").evaluate(STATE) == [True, 0]
    assert faults == []
