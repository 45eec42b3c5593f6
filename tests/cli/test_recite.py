import json
import unicodedata

import pytest
import soundfile

from tests.sites import KARMA, KRISHNA, SUTRA, Site, cli, sutras, wait_for

COMMAND = ("recite", "jobs.jsonl", "results.jsonl")


def job(name, *texts, **more):
    sections = [{"lines": text.split("\n"), **more} for text in texts]
    return json.dumps(
        {"id": name, "out": f"out/{name}.mp3", "sections": sections}, ensure_ascii=False
    )


def recite(folder, jobs=None, status=0):
    if jobs is not None:
        (folder / "jobs.jsonl").write_bytes("\n".join(jobs).encode())
    return cli(folder, *COMMAND, "--voice", "preview", status=status).stderr


def results(folder):
    rows = [json.loads(line) for line in (folder / "results.jsonl").read_bytes().splitlines()]
    for row in rows:
        assert soundfile.info(folder / row["out"]).duration * 1000 == pytest.approx(
            row["ms"], abs=1
        )
    assert len({row["id"] for row in rows}) == len(rows)
    return {row["id"]: row for row in rows}


def test_the_fields_of_a_result(tmp_path):
    recite(tmp_path, [job("a", KRISHNA, SUTRA)])
    row = results(tmp_path)["a"]
    assert list(row) == ["id", "out", "ms", "sections"]
    verse, sutra = row["sections"]
    assert list(verse) == ["kind", "ref", "cer", "parts", "lines"]
    assert (verse["kind"], verse["ref"], sutra["kind"]) == ("chant", "anuṣṭubh", "read")
    assert sutra["lines"][0]["s"] - verse["lines"][1]["e"] == 1200


def test_a_section_may_name_its_kind_reference_and_parts(tmp_path):
    parts = [{"lines": [0]}, {"lines": [1, 2], "meter": "anushtubh"}]
    jobs = [
        job("a", KRISHNA, kind="read", ref="gadya", own=1),
        job("b", f"{SUTRA}\n{KARMA}", parts=parts),
    ]
    recite(tmp_path, jobs)
    [read], [mixed] = (results(tmp_path)[name]["sections"] for name in "ab")
    assert (read["kind"], read["ref"], mixed["kind"]) == ("read", "gadya", "mixed")
    assert [(part["kind"], part["lines"]) for part in mixed["parts"]] == [
        ("read", [0]),
        ("chant", [1, 2]),
    ]


def test_a_mistyped_option_is_named_once(tmp_path):
    said = recite(tmp_path, [job(name, SUTRA, sed=81, own=1) for name in "ab"])
    assert said.count("is ignored") == 1 and "`sed` is ignored. Did you mean `seed`?" in said
    assert results(tmp_path).keys() == {"a", "b"}


def test_pieces_of_many_jobs_share_a_batch(tmp_path, scripted):
    (tmp_path / "jobs.jsonl").write_text(f"{job('a', KRISHNA)}\n{job('b', KARMA)}", "utf-8")
    cli(tmp_path, *COMMAND, *(f"--{name}={value}" for name, value in scripted.options.items()))
    assert [len(batch) for batch in scripted.batches] == [4]
    assert results(tmp_path)["b"]["sections"][0]["cer"] == 0


def test_bad_jobs_are_reported_by_line_and_the_rest_go_on(tmp_path):
    (tmp_path / "file").touch()
    bad = [
        "{broken",
        "[1]",
        '{"out": "x.mp3"}',
        '{"id": "x", "out": "x.ogg", "sections": []}',
        '{"id": "y", "out": "y.mp3", "sections": [{"lines": "one string"}]}',
        '{"id": "z", "out": "z.mp3"}',
        '{"id": "s", "out": "\\ud800.mp3"}',
        job("a", KARMA),
        job("c", KARMA).replace("out/c", "out/../out/a"),
        job("d", "॥ १ ॥"),
        job("e", KARMA, ref="opera"),
        job("f", KARMA, parts=[{"lines": [5]}]),
        job("g", KARMA).replace("out/g", "file/g"),
    ]
    said = recite(tmp_path, [job("a", SUTRA), "", *bad, job("b", KRISHNA)], status=1)
    assert results(tmp_path).keys() == {"a", "b"} and f"{len(bad)} failed" in said
    for number in range(3, 3 + len(bad)):
        assert f"Error: jobs.jsonl, line {number}" in said


@pytest.mark.parametrize("cut", [1, 2, 40, 300])
def test_resuming_past_a_half_written_line(tmp_path, cut):
    recite(tmp_path, [job("a", KRISHNA), job("b", KARMA)])
    whole, file = results(tmp_path), tmp_path / "results.jsonl"
    file.write_bytes(file.read_bytes()[:-cut])
    assert f"{int(cut > 1)} recited" in recite(tmp_path)
    assert results(tmp_path) == whole


def test_a_job_whose_audio_is_gone_is_done_again(tmp_path):
    recite(tmp_path, [job("a", SUTRA), job("b", KARMA)])
    (tmp_path / "out/a.mp3").unlink()
    assert "1 recited, 1 already done" in recite(tmp_path)
    assert len(results(tmp_path)) == 2


def test_resuming_after_a_kill(tmp_path):
    jobs = [job(str(number), text) for number, text in enumerate(sutras(150))]
    (tmp_path / "jobs.jsonl").write_text("\n".join(jobs), "utf-8")
    process = Site(tmp_path, "").start("mkdocs_vachaka", *COMMAND, "--voice", "preview")
    wait_for(lambda: len(list(tmp_path.glob("out/*.mp3"))) > 5)
    process.kill()
    process.communicate()
    assert " 0 already done" not in recite(tmp_path)
    assert len(results(tmp_path)) == 150


def test_swapped_arguments_leave_the_jobs_alone(tmp_path):
    recite(tmp_path, [job("a", SUTRA)])
    assert "untouched" in cli(tmp_path, "recite", "results.jsonl", "jobs.jsonl", status=1).stderr
    assert (tmp_path / "jobs.jsonl").read_text("utf-8") == job("a", SUTRA)


SAVES = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "CRLF and blank lines": lambda text: text.replace("\n", "\r\n \r\n").encode(),
    "NFD": lambda text: unicodedata.normalize("NFD", text).encode(),
}


@pytest.mark.parametrize("save", SAVES)
def test_jobs_saved_another_way(tmp_path, save):
    jobs = [job("a", "atha yogānuśāsanam ||"), job("b", KARMA)]
    recite(tmp_path, jobs)
    clean = {path: path.read_bytes() for path in tmp_path.glob("out/*")}
    (tmp_path / "results.jsonl").unlink()
    (tmp_path / "jobs.jsonl").write_bytes(SAVES[save]("\n".join(jobs)))
    assert "2 recited" in recite(tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.glob("out/*")} == clean


def test_utf_16_is_named(tmp_path):
    (tmp_path / "jobs.jsonl").write_text(job("a", SUTRA), "utf-16")
    assert "Save it as UTF-8" in recite(tmp_path, status=1)


def test_a_job_that_has_changed_is_done_again(tmp_path):
    recite(tmp_path, [job("a", SUTRA), job("b", SUTRA), job("c", SUTRA), job("d", SUTRA)])
    moved = job("c", SUTRA).replace("out/c", "new/c")
    jobs = [job("a", KARMA), job("b", SUTRA, pace=1.5), moved, job("d", SUTRA)]
    assert "3 recited, 1 already done" in recite(tmp_path, jobs)
    rows = results(tmp_path)
    assert len(rows) == 4 and rows["c"]["out"] == "new/c.mp3"
    assert rows["a"]["ms"] > rows["b"]["ms"] > rows["d"]["ms"]
    assert "4 already done" in recite(tmp_path)


def test_a_preview_does_not_pass_for_the_chant(tmp_path, standin_voice):
    recite(tmp_path, [job("a", SUTRA)])
    options = [f"--{name}={value}" for name, value in standin_voice.items()]
    assert "1 recited" in cli(tmp_path, *COMMAND, *options).stderr
    assert b"Vagdhenu" in (tmp_path / "out/a.mp3").read_bytes()
    assert "1 already done" in cli(tmp_path, *COMMAND, *options, "--cache-dir=other").stderr


def test_the_results_of_other_jobs_stay_when_their_audio_has_moved(tmp_path):
    recite(tmp_path, [job("a", SUTRA)])
    (tmp_path / "out/a.mp3").unlink()
    recite(tmp_path, [job("b", SUTRA, id=7, title="")])
    assert len((tmp_path / "results.jsonl").read_bytes().splitlines()) == 2
