"""Our headers, against those that LAME itself writes through libsndfile."""

import io

import numpy as np
import pytest
import soundfile

from mkdocs_vachaka.render import mp3


def chirp(samples):
    time = np.arange(samples) / 24000
    return 0.3 * np.sin(2 * np.pi * (200 + 500 * time) * time)


def info_frame(data):
    start = data.index(b"Info") - 13
    return data[start : start + 192]


@pytest.mark.parametrize("samples", [1, 575, 576, 1153, 24000, 100_001])
def test_the_decoded_sound_starts_and_ends_where_the_audio_does(samples):
    audio = chirp(samples)
    data = mp3.encode(np.array_split(audio, min(3, samples)), "Artist", "Comment")
    decoded, rate = soundfile.read(io.BytesIO(data))
    assert (rate, len(decoded)) == (24000, samples)
    assert np.abs(decoded - audio).mean() < 0.015


def test_the_gapless_header_is_lames():
    audio, buffer = chirp(50_000), io.BytesIO()
    options = {"bitrate_mode": "CONSTANT", "compression_level": (160 - 64) / 152}
    soundfile.write(buffer, audio, 24000, format="MP3", **options)
    ours, lames = info_frame(mp3.encode([audio], "", "")), info_frame(buffer.getvalue())
    header_and_counts, rate_delay_and_padding, length = slice(29), slice(153, 157), slice(161, 165)
    for field in (header_and_counts, rate_delay_and_padding, length):
        assert ours[field] == lames[field]
    assert lames[167:169] == mp3._crc16(lames[:167]).to_bytes(2)


def test_tags():
    data = mp3.encode([chirp(2400)], "A" * 100, "C" * 100)
    with soundfile.SoundFile(io.BytesIO(data)) as sound:
        assert (sound.artist, sound.comment) == ("A" * 100, "C" * 100)
