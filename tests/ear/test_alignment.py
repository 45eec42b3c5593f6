from itertools import groupby, pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_vachaka.ear import alignment
from mkdocs_vachaka.ear.alignment import SHORTEST_WORD_MS, decode, first_frames, word_times
from mkdocs_vachaka.ear.pauses import Loudness
from tests.ear.posteriors import bursts, spikes

SPACE = 9


def times(column_at, words, sounding=((100, 1900),)):
    loudness = Loudness(bursts(2000, sounding))
    return word_times(spikes(50, 10, column_at), 40 * np.arange(50), words, loudness, {SPACE})


def test_decoding_merges_repeats_before_dropping_blanks():
    assert decode(spikes(7, 4, {0: 1, 1: 1, 3: 1, 4: 2, 6: 3})) == [1, 1, 2, 3]


@given(st.lists(st.integers(1, 2), min_size=1, max_size=4), st.integers(1, 6), st.integers(0, 999))
def test_the_path_is_the_best_of_all_that_spell_the_tokens(tokens, frames, seed):
    posteriors = np.random.default_rng(seed).normal(size=(frames, 3))
    paths = [
        path
        for path in product(range(3), repeat=frames)
        if [column for column, _ in groupby(path) if column] == tokens
    ]
    found = first_frames(posteriors, tokens)
    if not paths:
        assert found is None
        return
    best = max(paths, key=lambda path: posteriors[range(frames), path].sum())
    assert found.tolist() == [i for i, (a, b) in enumerate(pairwise((0, *best))) if b not in (0, a)]


def test_each_word_runs_to_the_next_and_the_last_to_the_end_of_the_sound():
    heard = {5: 1, 8: 2, 15: 3, 16: 3, 30: 3, 33: 4}
    assert times(heard, [[1, 2], [3], [3, 4]]) == [(100, 600), (600, 1200), (1200, 1900)]


def test_a_space_that_fires_early_does_not_start_the_word():
    assert times({5: 1, 7: SPACE, 20: 2}, [[1], [SPACE, 2]]) == [(100, 800), (800, 1900)]


def test_a_word_after_a_pause_starts_with_its_sound():
    sounding = [(100, 700), (1050, 1900)]
    assert times({5: 1, 30: 2}, [[1], [2]], sounding) == [(100, 1050), (1050, 1900)]


def test_a_pause_inside_a_word_does_not_start_the_next():
    sounding = [(100, 400), (700, 1900)]
    assert times({5: 1, 20: 3, 30: 2}, [[1, 3], [2]], sounding) == [(100, 1200), (1200, 1900)]


def test_an_unheard_first_word_gets_the_sound_before_the_second():
    assert times({20: 1, 30: 2}, [[SPACE, 5], [1], [2]]) == [(100, 800), (800, 1200), (1200, 1900)]


def test_an_unheard_word_does_not_move_the_heard_ones():
    found = times({5: 1, 20: 2, 40: 3}, [[1], [5, 6], [2], [3]])
    assert found[2:] == [(800, 1600), (1600, 1900)]


def test_a_word_with_no_tokens_shares_the_time_of_the_one_before():
    assert times({5: 1, 25: 2}, [[1], [], [2]]) == [(100, 550), (550, 1000), (1000, 1900)]


@pytest.mark.parametrize(
    ("words", "sounding"),
    [([[1] * 26], [(0, 2000)]), ([[]], [(0, 2000)]), ([[1], [2]], [(0, 50)]), ([[1]], [])],
    ids=["too few frames", "no tokens", "too little sound", "silence"],
)
def test_impossible_alignments(words, sounding):
    assert times({}, words, sounding) is None


def test_a_search_past_the_limit_is_not_begun():
    frames = int(alignment.MOST_CELLS**0.5)
    assert first_frames(np.zeros((frames, 3)), [1, 2] * (frames // 4 + 1)) is None


@given(
    st.lists(st.lists(st.integers(1, SPACE), max_size=3), max_size=7),
    st.dictionaries(st.integers(0, 49), st.integers(1, SPACE)),
)
def test_times_tile_the_sound_whatever_was_heard(words, heard):
    found = times(heard, [*words, [1]], [(500, 700), (1000, 1200)])
    assert len(found) == len(words) + 1
    assert (found[0][0], found[-1][1]) == (500, 1200)
    assert all(before[1] == after[0] for before, after in pairwise(found))
    assert all(type(start) is int and end - start >= SHORTEST_WORD_MS for start, end in found)


def test_words_of_real_speech_are_found_within_a_syllable():
    from benchmarks.alignment import MODEL, SENTENCES, load_model, start_errors

    try:
        processor, model = load_model()
    except OSError as error:
        pytest.skip(f"the Hub refused {MODEL}: {error}")
    errors = abs(start_errors(processor, model, SENTENCES[:3], words_per_minute=130))
    assert len(errors) > 20
    assert np.median(errors) < 100
    assert errors.max() < 250
