"""Comparing a text with a transcript by sound."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from rapidfuzz.distance import Levenshtein

from mkdocs_vachaka.ear.sounds import (
    OM,
    OM_SOUNDS,
    VISARGA,
    VOWELS,
    Sound,
    sounds_of,
    with_om_as_sign,
)

Runs = list[tuple[str, bool]]

_MARK = "[\u0900-\u0903\u093a-\u093c\u093e-\u094f\u0951-\u0957\u0962\u0963\u200c\u200d]"
_AKSHARA = re.compile(f"(?:[क-ह]\u093c?्[\u200c\u200d]?(?=[क-ह]))*.{_MARK}*", re.DOTALL)
_SYLLABLE_OR_SOUND = re.compile(f"[क-ह]?[{VOWELS}]|.")
# Two sides that agree for this many sounds are in step, and what lies beyond is judged apart.
_IN_STEP = 16


def error_rate(text: str, transcript: str) -> float:
    """The share of the text's sounds that the transcript drops, changes or adds, at most 1."""
    expected = sounds_of(with_om_as_sign(text))
    said, heard = map("".join, _closest_readings(expected, sounds_of(transcript)))
    # The recogniser often misses a visarga that is there, so one counts as half a sound.
    errors = (
        Levenshtein.distance(said, heard)
        + Levenshtein.distance(said.replace(VISARGA, ""), heard.replace(VISARGA, ""))
    ) / 2
    return min(1.0, errors / max(1, sum(len(sound.readings[0]) for sound in expected)))


def first_word_missing(text: str, transcript: str) -> bool:
    """Whether the transcript fits the text better without its first word other than ॐ."""
    text = with_om_as_sign(text)
    expected, found = sounds_of(text), sounds_of(transcript)
    first = next((sound.at for sound in expected if sound.readings[0]), None)
    if first is None:
        return False
    end = first + len(text[first:].split(maxsplit=1)[0])
    # An opening ॐ that was heard must not pass for a short word that was not.
    for _ in range(text.count(OM, 0, first)):
        if "".join(sound.readings[0] for sound in found[: len(OM_SOUNDS)]) == OM_SOUNDS:
            found = found[len(OM_SOUNDS) :]
    expected = [sound for sound in expected if sound.at >= first]
    readings, heard_readings = _closest_readings(expected, found)
    opening = sum(len(r) for sound, r in zip(expected, readings, strict=True) if sound.at < end)
    whole, heard = "".join(readings), "".join(heard_readings)
    without = whole[opening:]
    if Levenshtein.distance(without, heard) >= Levenshtein.distance(whole, heard):
        return False
    # A word lost further on also favours the shorter text, so the opening must agree.
    errors_without, errors_whole = (
        Levenshtein.distance(said[:opening], heard[:opening]) for said in (without, whole)
    )
    return errors_without <= errors_whole


def differences(text: str, transcript: str) -> tuple[Runs, Runs]:
    """Both strings in runs of whole akṣaras, with True on those that differ by sound."""
    sounds = sounds_of(with_om_as_sign(text)), sounds_of(transcript)
    (said, said_at), (heard, heard_at) = map(_syllables, sounds, _closest_readings(*sounds))
    in_text: set[int] = set()
    in_transcript: set[int] = set()
    for edit in Levenshtein.editops(said, heard):
        if edit.tag != "insert":
            in_text.update(said_at[edit.src_pos])
        if edit.tag != "delete":
            in_transcript.update(heard_at[edit.dest_pos])
    return _runs(text, in_text), _runs(transcript, in_transcript)


def _closest_readings(expected: Sequence[Sound], found: Sequence[Sound]) -> list[list[str]]:
    """A reading for every sound, chosen a stretch at a time so that long texts stay quick."""
    usual = ([sound.readings[0] for sound in side] for side in (expected, found))
    cuts = [
        (a + size // 2, b + size // 2)
        for a, b, size in Levenshtein.editops(*usual).as_matching_blocks()
        if size >= _IN_STEP
    ]
    said: list[str] = []
    heard: list[str] = []
    for (a, b), (a_end, b_end) in pairwise([(0, 0), *cuts, (len(expected), len(found))]):
        more_said, more_heard = _choose_readings(expected[a:a_end], found[b:b_end])
        said += more_said
        heard += more_heard
    return [said, heard]


def _choose_readings(*sides: Sequence[Sound]) -> list[list[str]]:
    """Choose, for each ॐ and visarga in turn, the reading that brings the two sides closest."""
    chosen = [[sound.readings[0] for sound in side] for side in sides]
    best = Levenshtein.distance(*map("".join, chosen))
    for side, own, other in zip(sides, chosen, reversed(chosen), strict=True):
        target = "".join(other)
        for index, sound in enumerate(side):
            for reading in sound.readings[1:] if best else ():
                kept, own[index] = own[index], reading
                distance = Levenshtein.distance("".join(own), target, score_cutoff=best)
                if distance < best:
                    best = distance
                else:
                    own[index] = kept
    return chosen


def _syllables(sounds: Sequence[Sound], readings: list[str]) -> tuple[list[str], list[list[int]]]:
    """Pair each vowel with its consonant, so that one wrong syllable does not mark two."""
    places = [s.at for s, reading in zip(sounds, readings, strict=True) for _ in reading]
    matches = list(_SYLLABLE_OR_SOUND.finditer("".join(readings)))
    return [m[0] for m in matches], [places[m.start() : m.end()] for m in matches]


def _runs(text: str, differing: set[int]) -> Runs:
    marked = [(m[0], not differing.isdisjoint(range(*m.span()))) for m in _AKSHARA.finditer(text)]
    return [
        ("".join(akshara for akshara, _ in run), differs)
        for differs, run in groupby(marked, key=lambda pair: pair[1])
    ]
