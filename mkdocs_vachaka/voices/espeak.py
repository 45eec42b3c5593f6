"""eSpeak NG through its C library, which also says when each word starts."""

import ctypes
import ctypes.util
import functools
import os
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import espeakng_loader
import numpy as np

from mkdocs_vachaka.errors import VachakaError

# From speak_lib.h.
_OUTPUT_SYNCHRONOUS = 2
_INITIALIZE_DONT_EXIT = 0x8000
_PARAMETER_RATE = 1
_POSITION_CHARACTER = 1
_CHARS_UTF8 = 1
_EVENT_LIST_END = 0
_EVENT_WORD = 1

_BUFFER_MS = 2000
# One thread, as the library keeps its state in globals; and not the main one, where ctypes
# would swallow a Ctrl-C that landed in the callback, and a stretch of the sound with it.
_thread = ThreadPoolExecutor(1, "vachaka-espeak")


class _Event(ctypes.Structure):
    _fields_ = (
        ("type", ctypes.c_int),
        ("unique_identifier", ctypes.c_uint),
        ("text_position", ctypes.c_int),
        ("length", ctypes.c_int),
        ("audio_position", ctypes.c_int),
        ("sample", ctypes.c_int),
        ("user_data", ctypes.c_void_p),
        ("id", ctypes.c_char * 8),
    )


_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(_Event))


class Speech(NamedTuple):
    """`word_starts` pairs a word's offset in the text with its time in ms."""

    audio: np.ndarray
    rate: int
    word_starts: list[tuple[int, int]]


@functools.cache
def _library() -> tuple[ctypes.CDLL, int]:
    if system := ctypes.util.find_library("espeak-ng"):
        library, data = ctypes.CDLL(system), None
    else:
        library = ctypes.CDLL(espeakng_loader.get_library_path())
        data = os.fsencode(espeakng_loader.get_data_path())
    rate = library.espeak_Initialize(_OUTPUT_SYNCHRONOUS, _BUFFER_MS, data, _INITIALIZE_DONT_EXIT)
    if rate <= 0:
        raise VachakaError("eSpeak NG did not start. Reinstall espeak-ng or espeakng-loader.")
    return library, rate


def speak(text: str, voice: str, words_per_minute: int) -> Speech:
    return _thread.submit(_speak, text, voice, words_per_minute).result()


def _speak(text: str, voice: str, words_per_minute: int) -> Speech:
    chunks: list[bytes] = []
    word_starts: list[tuple[int, int]] = []

    def collect(samples: int | None, count: int, events: Any) -> int:
        if samples:
            chunks.append(ctypes.string_at(samples, 2 * count))
        at = 0
        while (event := events[at]).type != _EVENT_LIST_END:
            if event.type == _EVENT_WORD:
                word_starts.append((event.text_position - 1, event.audio_position))
            at += 1
        return 0

    callback = _Callback(collect)
    data = text.encode() + b"\0"
    library, rate = _library()
    if library.espeak_SetVoiceByName(voice.encode()):
        raise VachakaError(f"eSpeak NG has no voice {voice!r}. Reinstall espeak-ng's data.")
    library.espeak_SetParameter(_PARAMETER_RATE, words_per_minute, 0)
    library.espeak_SetSynthCallback(callback)
    size = ctypes.c_size_t(len(data))
    if library.espeak_Synth(data, size, 0, _POSITION_CHARACTER, 0, _CHARS_UTF8, None, None):
        raise VachakaError(f"eSpeak NG could not speak {text!r}.")
    audio = np.frombuffer(b"".join(chunks), np.int16).astype(np.float32) / 32768
    return Speech(audio, rate, word_starts)
