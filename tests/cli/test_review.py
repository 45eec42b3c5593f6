import re

from tests.sites import KRISHNA, MANDAKRANTA, Site, cli, fence

ARYA = "आ परितोषाद्विदुषां न साधु मन्ये प्रयोगविज्ञानम् ।\nबलवदपि शिक्षितानामात्मन्यप्रत्ययं चेतः ॥"
SECOND = "देवकीपरमानन्दं कृष्णं वन्दे जगद्गुरुम्"


def test_review_puts_the_worst_first_and_says_what_to_paste(tmp_path, scripted):
    site = Site(tmp_path, fence(ARYA) + fence(MANDAKRANTA) + fence(KRISHNA), **scripted.options)
    scripted.transcripts = {(SECOND, seed): SECOND.replace("वन्दे ", "") for seed in (60, 67, 74)}
    cli(site, "review")
    folder = tmp_path / "vachaka-review"
    head, worst, *rest = (folder / "index.html").read_text("utf-8").split("<article>")
    assert "Borrowed tunes (1)" in head and "Verses read as prose (1)" in head
    assert "block 3" in worst and "doubtful" in worst and "<code>seed.2=81</code>" in worst
    assert "वन्दे" in "".join(re.findall("<mark>(.*?)</mark>", worst))
    assert worst.count('<span style="left:') == 4 and '<path d="M0.5' in worst
    assert (folder / re.search('src="(.*?)#', worst)[1]).is_file()
    assert not any("<mark>" in card for card in rest) and "block 3" in rest[-1]
    cli(site, "review", "--most", "2", "-o", "short")
    assert (tmp_path / "short/index.html").read_text("utf-8").count("<article>") == 2
