import json

from tests.sites import KARMA, KRISHNA, MANDAKRANTA, SUTRA, Site, cli, fence


def test_scan_lists_metres_tunes_findings_and_cache_state(tmp_path):
    site = Site(tmp_path, fence(KRISHNA))
    site.build()
    site.write(fence(KRISHNA) + fence(MANDAKRANTA) + fence(SUTRA, "recite=false"))
    first, second, third = cli(site, "scan").stdout.split("index.md, block ")[1:]
    assert "cached" in first and "anuṣṭubh, chanted to the tune of anuṣṭubh" in first
    assert "2 pieces to render" in second and "notice: " in second
    assert "mandākrāntā, chanted to the borrowed tune of vasantatilakā" in second
    assert "not recited" in third and "2 pieces left" in third and "0.01 hours" in third
    assert len(site.entries("preview")) == 2


def test_check_tells_a_miss_from_an_error(tmp_path):
    site = Site(tmp_path, fence(KRISHNA))
    cli(site, "scan", "--check", status=3)
    site.build()
    cli(site, "scan", "--check")
    site.write(fence(KARMA) + fence(KRISHNA, "sead=1"))
    assert "Did you mean" in cli(site, "scan", "--check", status=1).stdout


def test_scan_leaves_the_built_site_alone(tmp_path):
    site = Site(tmp_path, fence(KRISHNA))
    site.build()
    before = site.published()
    cli(tmp_path.parent, "scan", "-f", site.config_file)
    assert site.published() == before


def test_with_no_site(tmp_path):
    assert "-f" in cli(tmp_path, "scan", status=1).stderr
    (tmp_path / "mkdocs.yml").write_text("site_name: [")
    for command in (["scan"], ["cache", "stats"]):
        assert "mkdocs.yml" in cli(tmp_path, *command, status=1).stderr


def test_jsonl_gives_a_row_for_each_row(tmp_path):
    rows = [{"text": KARMA, "metre": "a label"}, {"no": "text"}, {"text": "atha yogānuśāsanam ||"}]
    (tmp_path / "in.jsonl").write_text("\r\n\r\n".join(map(json.dumps, rows)), "utf-8-sig")
    result = cli(tmp_path, "scan", "--jsonl", "in.jsonl", status=1)
    verse, bad, prose = map(json.loads, result.stdout.splitlines())
    pieces = ["कर्मण्येवाधिकारस्ते मा फलेषु कदाचन", "मा कर्मफलहेतुर्भूर्मा ते सङ्गोऽस्त्वकर्मणि"]
    part = {"kind": "chant", "metre": "anuṣṭubh", "ref": "anuṣṭubh", "pieces": pieces}
    assert verse == {"parts": [part], "findings": []}
    assert bad["findings"][0]["level"] == "error" and "line 3" in result.stderr
    assert (prose["parts"][0]["metre"], prose["parts"][0]["pieces"]) == (None, ["अथ योगानुशासनम्"])
