"""Job files: JSON Lines of sections in, audio files and JSON Lines of timings out."""

import json
import os
import re
import threading
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any, NamedTuple

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.files import write_whole, writing
from mkdocs_vachaka.log import log
from mkdocs_vachaka.render import audio
from mkdocs_vachaka.render.blocks import Planned, report_notices
from mkdocs_vachaka.render.cache.entry import Entry, Kind, digest, key_for
from mkdocs_vachaka.render.joining import Joining
from mkdocs_vachaka.render.pipeline import Pipeline
from mkdocs_vachaka.render.sections import check_sections, plan_sections, warn_of_mistyped
from mkdocs_vachaka.render.settings import AUTO
from mkdocs_vachaka.render.takes import Takes
from mkdocs_vachaka.render.timings import report_doubts, section_facts

_NOT_IN_A_PATH = re.compile(r"[\0\ud800-\udfff]")


class Job(NamedTuple):
    id: str | int
    out: str
    sections: list[Planned]
    where: str
    inputs: str


class Result(NamedTuple):
    out: str
    line: bytes


class Tally(NamedTuple):
    recited: int
    already_done: int
    failed: int


def numbered_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is not blank, after the words that name it in a message."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        raise VachakaError(f"{path} is not UTF-8 ({error}). Save it as UTF-8.") from error
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield f"{path}, line {number}", line


def parse_row(line: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise VachakaError(f"It is not JSON ({error}). Put one object on each line.") from error
    if not isinstance(row, dict):
        raise VachakaError("It is not a JSON object. Put one object on each line.")
    return row


def as_row(value: dict[str, Any]) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def run_jobs(pipeline: Pipeline, jobs_file: Path, results_file: Path) -> Tally:
    with writing(results_file):
        written = results_file.read_bytes() if results_file.is_file() else b""
    earlier = _read_results(written, results_file)
    jobs, already_done, failed = _read_jobs(pipeline, jobs_file, earlier)
    for stale in earlier.keys() & {job.id for job in jobs}:
        del earlier[stale]
    kept = b"".join(result.line for result in earlier.values())
    if kept != written or not results_file.exists():
        write_whole(results_file, kept, sync=True)
    lock = threading.Lock()
    recited = []

    def finish(takes: Takes, index: int, go_on: Callable[[], None]) -> None:
        job = jobs[index]
        joining = Joining(takes, job.sections, go_on)
        try:
            audio.save(Path(job.out), joining, takes.voice)
        except VachakaError as error:
            log.error("%s: %s", job.where, error)
            return
        pipeline.store.put(_note_key(job.out), _note(job.inputs, takes.voice))
        sections = []
        for planned, timed in zip(job.sections, joining.timed, strict=True):
            report_doubts(planned, timed, takes.tries)
            sections.append(section_facts(planned, timed))
        # Only now, so that a row always has its whole file.
        with lock, writing(results_file), results_file.open("ab") as results:
            results.write(
                as_row({"id": job.id, "out": job.out, "ms": joining.ms, "sections": sections})
            )
            recited.append(job.id)

    if jobs:
        voice = pipeline.voice_for([section for job in jobs for section in job.sections])
        for problems in pipeline.settle(voice, [job.sections for job in jobs], finish).values():
            log.error("\n".join(problems))
    return Tally(len(recited), already_done, failed + len(jobs) - len(recited))


def _read_results(written: bytes, results_file: Path) -> dict[str | int, Result]:
    """The rows of earlier runs, by id, without a half-written last one."""
    lines = written.split(b"\n")
    results = {}
    for number, line in enumerate(lines, 1):
        try:
            row = json.loads(line)
            if row["ms"] >= 0:
                results[row["id"]] = Result(row["out"], line + b"\n")
        except (ValueError, LookupError, TypeError) as error:
            cut_short = number == len(lines) and isinstance(error, ValueError) and line[:1] == b"{"
            if line.strip() and not cut_short:
                raise VachakaError(
                    f"{results_file}, line {number}, is not a result, so the file was left "
                    "untouched. Name the jobs first and the results second, or remove that line."
                ) from error
    return results


def _note_key(out: str) -> str:
    return key_for(Kind.JOB, os.path.realpath(out))


def _note(inputs: str, voice: str) -> Entry:
    """What a file was made from. A result's fields have no place for it, so the cache keeps it."""
    return Entry({"inputs": inputs, "voice": voice})


def _is_done(pipeline: Pipeline, out: str, inputs: str, result: Result | None) -> bool:
    """With no note, as on another machine, the result is trusted."""
    if result is None or result.out != out or not os.path.isfile(out):  # noqa: PTH113
        return False
    return pipeline.store.get(_note_key(out)) in (None, _note(inputs, pipeline.first_voice))


def _read_jobs(
    pipeline: Pipeline, path: Path, earlier: dict[str | int, Result]
) -> tuple[list[Job], int, int]:
    planner = pipeline.planner()
    settings = astuple(replace(pipeline.settings, voice=AUTO, device=AUTO, precision=AUTO))
    jobs, already_done, failed = [], 0, 0
    claimed: dict[tuple[str, Any], str] = {}
    notices: Counter[str] = Counter()
    keys: set[str] = set()
    for where, line in numbered_lines(path):
        try:
            row = _checked_row(line, where, claimed)
            inputs = digest(row.get("sections"), settings)
            if _is_done(pipeline, row["out"], inputs, earlier.get(row["id"])):
                already_done += 1
            else:
                sections = plan_sections(planner, row.get("sections"), f"{where}, ")
                keys.update(*row["sections"])
                notices += check_sections(sections)
                jobs.append(Job(row["id"], row["out"], sections, where, inputs))
        except VachakaError as error:
            log.error("%s", error)
            failed += 1
    warn_of_mistyped(keys)
    report_notices(notices)
    return jobs, already_done, failed


def _checked_row(line: str, where: str, claimed: dict[tuple[str, Any], str]) -> dict[str, Any]:
    try:
        row = parse_row(line)
        if type(row.get("id")) not in (str, int):
            raise VachakaError('It needs an "id", a string or a whole number.')
        if not isinstance(row.get("out"), str) or _NOT_IN_A_PATH.search(row["out"]):
            raise VachakaError('It needs an "out", the path of the audio file to write.')
        audio.check_name(Path(row["out"]))
        for name, value in (("id", row["id"]), ("out", os.path.realpath(row["out"]))):
            if (first := claimed.setdefault((name, value), where)) != where:
                raise VachakaError(f'Its "{name}" is also that of {first}. Give each job its own.')
    except VachakaError as error:
        raise VachakaError(f"{where}: {error}") from error
    return row
