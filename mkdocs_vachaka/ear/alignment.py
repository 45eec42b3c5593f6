"""Transcripts and word times from a CTC model's output. Column 0 is the blank."""

from collections.abc import Collection, Sequence
from itertools import chain, pairwise

import numpy as np

from mkdocs_vachaka.ear.pauses import Loudness

BLANK = 0
SHORTEST_WORD_MS = 40
# The search keeps a byte for each frame and state. This allows about ten minutes of chant.
MOST_CELLS = 100_000_000


def decode(log_posteriors: np.ndarray) -> list[int]:
    """The likeliest column of each frame, with repeats merged and then blanks dropped."""
    best = log_posteriors.argmax(axis=1)
    return best[(best != BLANK) & (np.diff(best, prepend=BLANK) != 0)].tolist()


def first_frames(log_posteriors: np.ndarray, tokens: Sequence[int]) -> np.ndarray | None:
    """The frame at which each token starts on the likeliest path, or None if there is no path.

    NeMo's `viterbi_decoding` finds the same path, but many times more slowly.
    """
    states = np.full(2 * len(tokens) + 1, BLANK)
    states[1::2] = tokens
    frames = len(log_posteriors)
    if not 0 < len(tokens) <= frames or frames * len(states) > MOST_CELLS:
        return None

    # A path may pass over the blank between two tokens only if they differ.
    skip_cost = np.full(len(states), -np.inf)
    skip_cost[3::2][np.diff(tokens) != 0] = 0
    padded = np.full(len(states) + 2, -np.inf)
    stay, advance, skip = padded[2:], padded[1:-1], padded[:-2]
    stay[0] = 0
    moves = np.empty((frames, len(states)), np.int8)
    for frame, row in enumerate(log_posteriors):
        nearer, skipped = np.maximum(stay, advance), skip + skip_cost
        moves[frame] = np.where(skipped > nearer, 2, advance > stay)
        stay[:] = np.maximum(nearer, skipped) + row[states]

    state = len(states) - 2 + int(stay[-2:].argmax())
    if not np.isfinite(stay[state]):
        return None
    path = np.empty(frames, int)
    for frame in reversed(range(frames)):
        path[frame] = state
        state -= int(moves[frame, state])
    return np.searchsorted(path, np.arange(1, len(states), 2))


def word_times(
    log_posteriors: np.ndarray,
    frame_ms: np.ndarray,
    words: Sequence[Sequence[int]],
    loudness: Loudness,
    soundless: Collection[int] = (),
) -> list[tuple[int, int]] | None:
    """Share out a clip's sound among words, each given as its tokens. None if they do not fit.

    `frame_ms` is the time of each frame. A `soundless` token, such as a space, may fire anywhere
    between two words, so it never starts one.
    """
    start, end = loudness.sound or (0, 0)
    if end - start < SHORTEST_WORD_MS * len(words):
        return None
    frames = first_frames(log_posteriors, list(chain.from_iterable(words)))
    if frames is None:
        return None

    # Tokens fire in mid-syllable, and a leading ॐ not at all. So where the sound itself shows an
    # edge, at its two ends and after a pause, that edge wins.
    token_ms, onsets = iter(frame_ms[frames]), loudness.onsets
    known = {}
    previous = start
    for index, tokens in enumerate(words):
        fired = [ms for token, ms in zip(tokens, token_ms, strict=False) if token not in soundless]
        if fired:
            resumed = onsets[(previous < onsets) & (onsets <= fired[0])]
            known[index] = resumed[-1] if resumed.size else fired[0]
            previous = fired[-1]
    known |= {0: start, len(words): end}
    indices = sorted(known)
    edges = np.interp(range(len(words) + 1), indices, [known[i] for i in indices])

    # With each word's least length set aside, edges need only be in order and inside the sound.
    reserved = SHORTEST_WORD_MS * np.arange(len(edges))
    slack = np.clip(edges.round().astype(int) - reserved, start, end - reserved[-1])
    times = (np.maximum.accumulate(slack) + reserved).tolist()
    return list(pairwise(times))
