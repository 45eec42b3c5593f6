import numpy as np
import pytest
import soundfile

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices.vagdhenu.recordings import read_recording
from tests.standins.voice import tone, write_wav


def quiet(seconds):
    return np.zeros(int(seconds * 24_000))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "reference.wav"


def test_edges_are_cut_and_a_long_pause_is_kept_to_two_seconds(path):
    write_wav(path, np.concatenate([quiet(0.5), tone(1), quiet(4), tone(1), quiet(0.3)]))
    wave = read_recording(path)
    assert len(wave) / 24_000 == pytest.approx(4.05, abs=0.005)
    np.testing.assert_allclose(wave[:24_000], tone(1), atol=1e-4)
    assert not wave[-1198:].any()


def test_a_quiet_recording_is_raised(path):
    write_wav(path, tone(1) / 5)
    assert np.sqrt(np.mean(read_recording(path) ** 2)) == pytest.approx(0.1)


@pytest.mark.parametrize(("rate", "subtype"), [(44_100, "PCM_24"), (16_000, "FLOAT")])
def test_stereo_at_another_rate(path, rate, subtype):
    mono = tone(1, rate=rate)
    soundfile.write(path, np.stack([1.5 * mono, 0.5 * mono], axis=1), rate, subtype)
    wave = read_recording(path)
    assert len(wave) == 24_000 + 1198
    np.testing.assert_allclose(wave[500:23_500], tone(1)[500:23_500], atol=1e-3)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (lambda path: write_wav(path, quiet(2)), "is silent"),
        (lambda path: write_wav(path, quiet(0.2)), "is silent"),
        (lambda path: soundfile.write(path, quiet(0), 24_000), "is silent"),
        (lambda path: write_wav(path, tone(15.5)), "the most is 15 s"),
        (lambda path: write_wav(path, quiet(61)), "lasts 61.0 s"),
        (lambda path: path.write_text("not sound"), "Save it again as a WAV"),
    ],
)
def test_unusable_recordings(path, write, message):
    write(path)
    with pytest.raises(VachakaError, match=message):
        read_recording(path)
