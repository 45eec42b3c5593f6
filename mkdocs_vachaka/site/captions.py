"""WebVTT captions: a cue for each spoken line, with the time at which each word starts."""

from collections.abc import Sequence
from html import escape
from typing import Any


def webvtt(lines: Sequence[str], entry: dict[str, Any]) -> str:
    """The captions of one block, from its lines and its manifest entry."""
    cues = [
        f"{_stamp(times['s'])} --> {_stamp(times['e'])}\n{_cue_text(line.strip(), times)}\n"
        for line, times in zip(lines, entry["lines"], strict=True)
        if times
    ]
    return "\n".join(["WEBVTT\n", *cues])


def _cue_text(line: str, times: dict[str, Any]) -> str:
    text, written, searched, latest = "", 0, 0, times["s"]
    for word, start, _ in times["w"]:
        at = line.find(word, searched)
        if at < 0:
            continue
        searched = at + len(word)
        # The format wants each time later than the one before it, and inside the cue.
        if latest < start < times["e"]:
            text += f"{escape(line[written:at], quote=False)}<{_stamp(start)}>"
            written, latest = at, start
    return text + escape(line[written:], quote=False)


def _stamp(ms: int) -> str:
    return f"{ms // 3_600_000:02}:{ms // 60_000 % 60:02}:{ms // 1000 % 60:02}.{ms % 1000:03}"
