import shutil
import subprocess
import sys

from playwright.sync_api import expect

from tests.shared import ROOT


def test_the_sample_site_builds_strictly_and_each_page_plays(read, tmp_path, monkeypatch):
    monkeypatch.delenv("VACHAKA_VOICE", raising=False)
    made = shutil.ignore_patterns("site", ".vachaka-cache")
    folder = shutil.copytree(ROOT / "sample_site", tmp_path / "sample", ignore=made)
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=folder, check=True)
    reader = read(url=(folder / "site/index.html").as_uri())
    for name in "Stotra", "Gītā", "Sūtras", "Commentary", "Metres", "Welcome":
        with reader.page.expect_navigation():
            reader.page.get_by_role("link", name=name, exact=True).click()
        reader.play()
        expect(reader.lit_word).to_have_count(1)
