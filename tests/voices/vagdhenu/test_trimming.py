import numpy as np
import pytest

from mkdocs_vachaka.voices.vagdhenu.trimming import trim

MS = 24


def steps(*stretches):
    """A wave that holds each level for so many milliseconds."""
    return np.concatenate([np.full(ms * MS, level, np.float32) for level, ms in stretches])


def test_an_open_take_keeps_30_ms_before_and_180_ms_after():
    # A click, a hum too quiet to count, a murmur that leads into the sound, and a murmur after.
    wave = steps((0.5, 20), (0.01, 180), (0.02, 100), (0.3, 400), (0.02, 400))
    take = trim(wave, soft_onset=False, closed_end=False)
    assert len(take) == (30 + 100 + 400 + 180) * MS
    assert take.dtype == np.float32
    assert take[0] == take[-1] == 0
    assert take[-30 * MS] == pytest.approx(0.02 * (1 + np.cos(0.75 * np.pi)) / 2, rel=0.01)
    np.testing.assert_array_equal(take[15 * MS : -120 * MS], wave[185 * MS : 760 * MS])


def test_a_soft_onset_and_a_closed_end_keep_their_quiet_sounds():
    wave = steps((0.001, 200), (0.01, 100), (0.3, 400), (0.02, 100), (0.001, 400))
    take = trim(wave, soft_onset=True, closed_end=True)
    assert len(take) == (30 + 100 + 400 + 100 + 120) * MS
    np.testing.assert_array_equal(take[: -18 * MS], wave[170 * MS : 902 * MS])
    assert take[-1] == 0


@pytest.mark.parametrize(("level", "ms"), [(0.3, 500), (0.05, 500), (0.3, 21)])
def test_sound_from_edge_to_edge_keeps_its_length(level, ms):
    assert len(trim(steps((level, ms)), soft_onset=False, closed_end=False)) == ms * MS


@pytest.mark.parametrize(
    "wave",
    [steps((0.039, 500)), steps((0.3, 500), (np.nan, 1)), steps((np.inf, 50)), steps((0.3, 10))],
)
def test_failed_takes(wave):
    assert trim(wave, soft_onset=False, closed_end=False) is None
