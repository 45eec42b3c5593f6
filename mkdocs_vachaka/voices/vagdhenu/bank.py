"""A folder of reference recordings and its bank.json. Needs only the standard library."""

import hashlib
import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mkdocs_vachaka.errors import VachakaError

VOCAB = "vocab.txt"
PINNED_VOCAB_HASH = "d3a5ff6aac12ea4fb50628a66a97b20c1e83b9e5ca356e5afae17b511cda96df"
_PRIMES, _PRIME = "repeat_primes", "prime_jaya"

# What reference_identities gives for the pinned bank, so that a cache is read with no download.
PINNED_IDENTITIES = {
    "anuṣṭubh": "faa2e686e49e2952ffc7d49bf86135058cd5f496f32ac4b4b090c58205693e37",
    "pramāṇikā": "c212dcb60f988275b0ef05234bb3486bdbfcd32adb42a509d036e82f8a7e092b",
    "vasantatilakā": "8025e76c2ea13f596673288a58ab6bbbfe022df5ef2eaa0d8fa452c69829f926",
    "upajāti": "431d33d29011b61344f45ebf00b14591cb27e6cf3ba9d2e1038a946b2a24cddc",
    "indravajrā": "cae0320daa3c9c4b5fa3a842fee1d732cbb05e49532ecefc89bb9bdcfa3411cb",
    "upendravajrā": "a57f5aedb2dd0e3d0162dcd360c491d5f6d117089c50a4db8d5b29a25508ee5f",
    "vaṃśastha": "d05f20e639011899ef06597deaafc0bed6e74caadebda50321b573753d480753",
    "rathoddhatā": "b2846b5136db372f7abf0154e567502d49ff2d5257e891fb686cae941bdc2dd2",
    "śālinī": "bcafffc2c5f4721fbeede6204d0ea36dd99cd8e51648f043084a35c751920e49",
    "indravaṃśā": "ca6ab3c2b45f9c07c613527494aeea0c1a3b95d540cc9cadce33e3db2c8237b9",
    "drutavilambita": "226ae54831045f2f90f8e83bb746528c7f3920460b1e3d3a8cd10c1a63b5f66c",
    "bhujaṅgaprayāta": "77fddee1813dee0cc696ef5014c2ac9ec71f7f5e2ac7cde3522dcb8e4038013a",
    "mālinī": "0d149fb155e33ff86d473a58db6f878176a9ab3e8a45d44ef42a019314f5a9ab",
    "śārdūlavikrīḍita": "c9bc0e9e6d9c0342ba2ca6a8f098ffa898ecc4966fce8c56ac6da38b012cd49f",
    "sragdharā": "d4b561a628b6fd2c83cf271535528aa43fb586eb22ec4a784560a80418ed1a4a",
    "vrutta-1": "782b19762d383a09512e6650720dc7f9bbe859d68c040c7a4c33b779fac99201",
    "gadya": "fde8fae7ac80cb0228b78e742581531058f45c132b19df81b3a2afe8a6e1a925",
    "gadya_mbtn": "e4f3f97d601f46859ffa858a63a258f651e24b1a7df6f92f11d448d568c8302a",
}


@dataclass(frozen=True)
class Recording:
    wav: Path
    text: str


@dataclass(frozen=True)
class Reference:
    recording: Recording
    seconds_per_syllable: float


@dataclass(frozen=True)
class Bank:
    """`prime` stands in for a reference's recording where a piece repeats two syllables."""

    references: dict[str, Reference]
    prime: Recording | None


def read_bank(folder: Path) -> Bank:
    path = folder / "bank.json"
    try:
        entries = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise VachakaError(
            f"Cannot read {path} ({error}). Set references to a folder with a valid bank.json."
        ) from error
    if not isinstance(entries, dict):
        entries = {}
    references = {
        name: Reference(_recording(path, name, entry), _seconds_per_syllable(path, name, entry))
        for name, entry in entries.items()
        if isinstance(entry, dict) and name != _PRIMES and not name.startswith("_")
    }
    if not references:
        raise VachakaError(
            f"{path} has no references. Write it as "
            '{"anuṣṭubh": {"wav": "a.wav", "ref_text": "…", "sec_per_syll": 0.3}, …}.'
        )
    primes = entries.get(_PRIMES)
    prime = primes.get(_PRIME) if isinstance(primes, dict) else None
    return Bank(references, None if prime is None else _recording(path, _PRIME, prime))


def reference_identities(folder: Path) -> dict[str, str]:
    """For each reference, a digest of everything in the bank that changes its sound."""
    bank = read_bank(folder)
    prime = _contents(bank.prime) if bank.prime else None
    # The pinned vocabulary is also what a folder with none gets.
    vocab = {*map(_vocab_hash, folder.glob(VOCAB))} - {PINNED_VOCAB_HASH}
    return {
        name: hashlib.sha256(
            json.dumps([_contents(ref.recording), ref.seconds_per_syllable, prime, *vocab]).encode()
        ).hexdigest()
        for name, ref in bank.references.items()
    }


def _contents(recording: Recording) -> list[str]:
    return [hashlib.sha256(_read(recording.wav)).hexdigest(), recording.text]


def _vocab_hash(path: Path) -> str:
    # Git may change the line ends of a checkout.
    return hashlib.sha256(_read(path).replace(b"\r\n", b"\n")).hexdigest()


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise VachakaError(f"Cannot read {path} ({error}). Make it readable.") from error


def _recording(path: Path, name: str, entry: Any) -> Recording:
    for key, meaning in (("wav", "its file's name"), ("ref_text", "the words that it speaks")):
        value = entry.get(key) if isinstance(entry, dict) else None
        if not isinstance(value, str) or not value.strip():
            raise VachakaError(f"In {path}, {name!r} has no {key!r}. Set it to {meaning}.")
    wav = path.parent / entry["wav"]
    if not wav.is_file():
        raise VachakaError(
            f"In {path}, {name!r} names {wav}, which is missing. Add the file or remove the entry."
        )
    return Recording(wav, entry["ref_text"])


def _seconds_per_syllable(path: Path, name: str, entry: dict[str, Any]) -> float:
    seconds: Any = entry.get("sec_per_syll")
    if type(seconds) not in (int, float) or not 0 < seconds < math.inf:
        raise VachakaError(
            f"In {path}, {name!r} has no positive 'sec_per_syll'. "
            "Set it to the recording's seconds divided by its syllables, such as 0.3."
        )
    return float(seconds)
