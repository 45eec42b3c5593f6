"""The choices made for each kind of card, with PyTorch's answers about the card supplied."""

import pytest
import torch

from mkdocs_vachaka.devices import resolve_device
from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices.vagdhenu import hardware

CUDA, MPS, CPU = torch.device("cuda", 0), torch.device("mps"), torch.device("cpu")


@pytest.fixture
def machine(monkeypatch):
    def having(cards=0, apple=False):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: cards > 0)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: cards)
        monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: apple)

    return having


@pytest.mark.parametrize(
    ("cards", "apple", "name", "expected"),
    [
        (2, True, "auto", "cuda:0"),
        (0, True, "auto", "mps"),
        (0, False, "auto", "cpu"),
        (2, False, "cuda:1", "cuda:1"),
        (2, False, "cpu", "cpu"),
    ],
)
def test_device(machine, cards, apple, name, expected):
    machine(cards, apple)
    assert resolve_device(name) == torch.device(expected)


@pytest.mark.parametrize(
    ("cards", "name", "message"),
    [
        (0, "cuda", "no CUDA GPU"),
        (0, "mps", "no Apple GPU"),
        (2, "cuda:2", "the last GPU here is cuda:1"),
        (2, "cuda:-1", "Unknown device"),
        (2, "gpu", "Use auto, cpu"),
    ],
)
def test_unusable_device(machine, cards, name, message):
    machine(cards)
    with pytest.raises(VachakaError, match=message):
        resolve_device(name)


@pytest.mark.parametrize(
    ("capability", "dtype"),
    [((6, 1), torch.float32), ((7, 5), torch.float16), ((8, 6), torch.bfloat16)],
)
def test_precision_follows_the_card(monkeypatch, capability, dtype):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)
    assert hardware.choose_dtype("auto", CUDA) == dtype
    assert hardware.choose_dtype("float32", CUDA) == torch.float32
    assert hardware.choose_dtype("auto", MPS) == hardware.choose_dtype("auto", CPU) == torch.float32


@pytest.mark.parametrize(("free", "frames"), [(70e9, 16_384), (6e9, 16_384), (1e9, 3814), (0, 0)])
def test_batches_fit_the_free_memory(monkeypatch, free, frames):
    monkeypatch.setattr(torch.cuda, "mem_get_info", lambda device: (free, 80e9))
    monkeypatch.setattr(torch.cuda, "memory_reserved", lambda device: 0)
    monkeypatch.setattr(torch.cuda, "memory_allocated", lambda device: 0)
    assert hardware.batch_frames(CUDA, width=1024) == frames


@pytest.mark.parametrize(("recent", "expected"), [(True, MPS), (False, CPU)])
def test_an_older_mac_vocodes_on_its_cpu(monkeypatch, recent, expected):
    monkeypatch.setattr(torch.backends.mps, "is_macos_or_newer", lambda major, minor: recent)
    assert hardware.vocoder_device(MPS) == expected


def test_tf32_is_off_only_while_rendering():
    with hardware.true_float32():
        assert not torch.backends.cudnn.allow_tf32
    assert torch.backends.cudnn.allow_tf32
