import json
import shutil
import subprocess
import sys

import pytest

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices.vagdhenu.bank import PINNED_IDENTITIES, reference_identities
from tests.standins.voice import tone, write_wav
from tests.voices.vagdhenu.parts import edit_bank

METRE = "mālinī"


def changed(before, after):
    return {name for name in before if before[name] != after[name]}


def test_identity_ignores_paths_formatting_and_notes(bank, tmp_path):
    moved = shutil.copytree(bank, tmp_path / "moved")
    with edit_bank(moved) as entries:
        (moved / entries[METRE]["wav"]).rename(moved / "renamed.wav")
        entries[METRE] |= {"wav": "renamed.wav", "hnr": 20}
        entries |= {"_doc": "Notes.", "_old": {"wav": "gone.wav"}}
    assert reference_identities(moved) == reference_identities(bank)
    assert reference_identities(bank).keys() == PINNED_IDENTITIES.keys()


@pytest.mark.parametrize("change", [{"ref_text": "नमः"}, {"sec_per_syll": 1}, {"wav": "new.wav"}])
def test_identity_follows_the_reference(bank, change):
    before = reference_identities(bank)
    write_wav(bank / "new.wav", tone(0.3))
    with edit_bank(bank) as entries:
        entries[METRE] |= change
    assert changed(before, reference_identities(bank)) == {METRE}


@pytest.mark.parametrize("change", [{"ref_text": "ಹರ ಹರ ಹರ"}, {"wav": "tone0.wav"}])
def test_every_identity_follows_the_prime(bank, change):
    before = reference_identities(bank)
    with edit_bank(bank) as entries:
        entries["repeat_primes"]["prime_jaya"] |= change
    assert changed(before, reference_identities(bank)) == set(before)


def test_every_identity_follows_the_vocabulary_but_not_its_line_ends(bank):
    before, vocab = reference_identities(bank), bank / "vocab.txt"
    vocab.write_bytes(vocab.read_bytes().replace(b"\n", b"\r\n"))
    assert reference_identities(bank) == before
    vocab.write_text(" \na\n")
    assert changed(before, reference_identities(bank)) == set(before)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"wav": "absent.wav"}, "absent.wav, which is missing"),
        ({"wav": 3}, "no 'wav'"),
        ({"ref_text": " "}, "no 'ref_text'"),
        *(({"sec_per_syll": bad}, "sec_per_syll") for bad in (None, "0.3", 0, True, float("nan"))),
    ],
)
def test_a_bad_entry_is_named(bank, change, message):
    with edit_bank(bank) as entries:
        entries[METRE] |= change
    with pytest.raises(VachakaError, match=f"{METRE}.*{message}"):
        reference_identities(bank)


@pytest.mark.parametrize("text", [None, "{", "[]", json.dumps({"_doc": "Empty."})])
def test_a_bad_bank(tmp_path, text):
    if text:
        (tmp_path / "bank.json").write_text(text)
    with pytest.raises(VachakaError, match=r"bank\.json"):
        reference_identities(tmp_path)


def test_a_base_install_can_import_the_bank_and_the_file_names():
    code = (
        "import sys; sys.modules |= dict.fromkeys(['torch', 'numpy', 'pydub']); "
        "from mkdocs_vachaka.voices.vagdhenu import bank, checkpoints"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
