"""Stand-ins for Vāgdhenu: the real files' names and layout, filled with seeded random numbers.

They make noise, not speech. Needs only numpy and torch.
"""

import json
import wave
import zlib
from pathlib import Path

import numpy as np
import torch

from mkdocs_vachaka.voices import SAMPLE_RATE
from mkdocs_vachaka.voices.vagdhenu.bank import PINNED_IDENTITIES
from mkdocs_vachaka.voices.vagdhenu.checkpoints import PINNED_FILES, choose_files

HERE = Path(__file__).parent
VOICE_FILE, VOCODER_FILE = choose_files(PINNED_FILES, "steer")
VOCABULARY_SIZE = 2545
SECONDS_PER_SYLLABLE = 0.12


def write_voice(folder, size="tiny", salt=""):
    """Write both checkpoints, `tiny` or `full` (1.8 GB), and a vocab.txt. Returns `folder`."""
    shapes = json.loads((HERE / f"tensors_{size}.json").read_text())
    folder.mkdir(parents=True, exist_ok=True)
    voice = {f"ema_model.{n}": voice_tensor(n, s, salt) for n, s in shapes["voice"].items()}
    voice |= {"initted": torch.tensor(True), "step": torch.tensor(2760)}
    torch.save({"ema_model_state_dict": voice}, folder / VOICE_FILE)
    vocoder = {n: vocoder_tensor(n, s, salt) for n, s in shapes["vocoder"].items()}
    torch.save({"model": vocoder}, folder / VOCODER_FILE)
    write_vocab(folder)
    return folder


def write_bank(folder):
    """Write tones under the pinned bank's names, a prime and a vocab.txt. Returns `folder`."""
    folder.mkdir(parents=True, exist_ok=True)

    def recording(number, text):
        name = f"tone{number}.wav"
        write_wav(folder / name, tone(0.5 + 0.01 * number, 130 + 5 * number))
        return {"wav": name, "ref_text": text}

    bank = {
        name: recording(number, "नमो नमः") | {"sec_per_syll": SECONDS_PER_SYLLABLE}
        for number, name in enumerate(PINNED_IDENTITIES)
    }
    bank["repeat_primes"] = {"prime_jaya": recording(len(bank), "ಜಯ ಜಯ ಜಯ")}
    (folder / "bank.json").write_text(json.dumps(bank, ensure_ascii=False), "utf-8")
    write_vocab(folder)
    return folder


def write_vocab(folder):
    """ASCII, Devanagari and Kannada, filled up with ideographs to the real one's length."""
    codes = [*range(0x20, 0x7F), *range(0x900, 0x980), *range(0xC80, 0xD00)]
    codes += range(0x4E00, 0x4E00 + VOCABULARY_SIZE - len(codes))
    (folder / "vocab.txt").write_text("".join(f"{chr(code)}\n" for code in codes), "utf-8")


def tone(seconds, hertz=150, rate=SAMPLE_RATE):
    phase = 2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate
    return sum(0.2 / harmonic * np.sin(harmonic * phase) for harmonic in range(1, 20))


def write_wav(path, samples, rate=SAMPLE_RATE):
    """`samples` is [frames] or [frames, channels]."""
    with wave.open(str(path), "wb") as file:
        file.setparams((samples[0].size, 2, rate, 0, "NONE", ""))
        file.writeframes((samples * 32767).astype("<i2").tobytes())


def seeded(name, shape, salt=""):
    """Unit normal numbers that depend only on the name. NumPy never changes this generator."""
    rng = np.random.RandomState(zlib.crc32((salt + name).encode()))
    return torch.from_numpy(rng.standard_normal(shape).astype(np.float32))


def voice_tensor(name, shape, salt):
    if name.endswith("inv_freq"):
        return 10000.0 ** -(torch.arange(0, 64, 2) / 64)
    noise = seeded(name, shape, salt)
    if name.endswith("text_embed.text_embed.weight"):
        return noise
    if name.endswith(".norm.weight"):
        return 1 + 0.1 * noise
    if len(shape) == 1 or ".grn." in name:
        return 0.1 * noise
    gain = 1.5 if ".to_q." in name or ".to_k." in name else 1.0
    return gain * noise / float(np.prod(shape[1:])) ** 0.5


def vocoder_tensor(name, shape, salt):
    if name.endswith(".filter"):
        window = torch.kaiser_window(12, periodic=False, beta=4.663800128)
        taps = window * torch.sinc((torch.arange(12) - 5.5) / 2)
        return (taps / taps.sum()).view(shape)
    noise = seeded(name, shape, salt)
    if name.endswith("weight_g"):
        gains = {"conv_pre": 0.25, "ups": 0.9, "resblocks": 0.35, "conv_post": 1.5}
        return gains[name.split(".")[0]] * (1 + 0.1 * noise)
    if name.endswith("weight_v"):
        return noise
    return (0.02 if name.endswith("bias") else 0.3) * noise
