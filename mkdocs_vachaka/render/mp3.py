"""Constant-rate mono mp3, tagged, and gapless so that its times are the audio's.

lameenc's build of LAME is three times as fast as the one in soundfile's wheel, and encoding is
most of a preview build. It gives bare frames, so the two headers are written here.
"""

import struct
from collections.abc import Iterable

import lameenc
import numpy as np

from mkdocs_vachaka.voices import SAMPLE_RATE

# The lowest rate whose frames have room for the gapless header.
_KBPS = 64
_QUALITY = 3
_FRAME_SAMPLES = 576
_FRAME_BYTES = _FRAME_SAMPLES * _KBPS * 1000 // 8 // SAMPLE_RATE
_ENCODER_DELAY = 576
_SIDE_INFO_BYTES = 9


def encode(stretches: Iterable[np.ndarray], artist: str, comment: str) -> bytes:
    encoder = lameenc.Encoder()
    encoder.set_channels(1)
    encoder.set_in_sample_rate(SAMPLE_RATE)
    encoder.set_out_sample_rate(SAMPLE_RATE)
    encoder.set_bit_rate(_KBPS)
    encoder.set_quality(_QUALITY)
    frames, samples = bytearray(), 0
    for stretch in stretches:
        frames += encoder.encode(np.rint(32767 * stretch).astype(np.int16).tobytes())
        samples += len(stretch)
    frames += encoder.flush()
    return b"".join([_id3(artist, comment), _gapless_header(frames, samples), frames])


def _id3(artist: str, comment: str) -> bytes:
    fields = {
        b"TPE1": b"\0" + artist.encode("latin-1"),
        b"COMM": b"\0eng\0" + comment.encode("latin-1"),
    }
    body = b"".join(struct.pack(">4sI2x", name, len(text)) + text for name, text in fields.items())
    # Version 2.3, and the size in bytes of seven bits.
    return struct.pack(">3sB4x2B", b"ID3", 3, *divmod(len(body), 128)) + body


def _gapless_header(frames: bytearray, samples: int) -> bytes:
    """LAME's Info frame, which tells a decoder how many samples to drop at each end."""
    count, size = len(frames) // _FRAME_BYTES, len(frames) + _FRAME_BYTES
    padding = count * _FRAME_SAMPLES - _ENCODER_DELAY - samples
    seek_table = bytes(256 * percent // 100 for percent in range(100))
    header = b"".join(
        [
            frames[:4] + bytes(_SIDE_INFO_BYTES),
            struct.pack(">4s3I100s4x", b"Info", 0b1111, count, size, seek_table),
            struct.pack(">9sB10xB", b"LAME3.100", 1, _KBPS),
            (_ENCODER_DELAY << 12 | padding).to_bytes(3),
            struct.pack(">4xI2x", size),
        ]
    )
    return (header + _crc16(header).to_bytes(2)).ljust(_FRAME_BYTES, b"\0")


def _crc16(data: bytes) -> int:
    crc = 0
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0xA001 * (crc & 1)
    return crc
