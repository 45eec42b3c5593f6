from itertools import pairwise

import numpy as np
import pytest

from mkdocs_vachaka.ear.pauses import LONGEST_MS, Loudness
from tests.ear.posteriors import bursts


def stretches(audio):
    return list(Loudness(audio).stretches())


def test_a_short_clip_is_heard_whole():
    assert stretches(bursts(9000, [(500, 3000), (5000, 8000)])) == [(0, 9000)]


@pytest.mark.parametrize("gain", [1, 0.02])
def test_a_long_clip_is_heard_from_pause_to_pause_without_its_silences(gain):
    audio = gain * bursts(60_000, [(0, 3000), (3300, 6000), (6600, 12_000), (50_000, 55_000)])
    assert stretches(audio) == [(0, 6200), (6400, 12_200), (49_800, 55_200)]


def test_sound_with_no_silence_is_cut_where_it_is_quietest():
    audio = bursts(30_000, [(0, 30_000)])
    audio[13_000 * 16 : 13_200 * 16] *= 0.3
    assert stretches(audio) == [(0, 13_100), (13_100, 30_000)]


@pytest.mark.parametrize("ms", [20_010, 41_000, 300_000])
def test_unbroken_sound_is_all_heard_in_stretches_that_suit_the_model(ms):
    found = stretches(bursts(ms, [(0, ms)]))
    assert (found[0][0], found[-1][1]) == (0, ms)
    assert all(before[1] == after[0] for before, after in pairwise(found))
    assert all(1000 <= end - start <= LONGEST_MS for start, end in found)


@pytest.mark.parametrize("level", [0, 1e-5, np.nan, np.inf])
def test_silence_and_broken_audio_have_no_sound(level):
    assert stretches(np.full(16_000, level, np.float32)) == []
