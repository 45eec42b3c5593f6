import pytest
import torch

from mkdocs_vachaka.devices import resolve_device
from tests.standins.voice import write_bank, write_voice

APPLE = ["mps"] if torch.backends.mps.is_available() else []


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=pytest.mark.cuda), *APPLE])
def device(request):
    return resolve_device(request.param)


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    return write_voice(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def full(tmp_path_factory):
    folder = write_voice(tmp_path_factory.mktemp("full"), "full")
    yield folder
    for checkpoint in folder.glob("*.pt*"):
        checkpoint.unlink()


@pytest.fixture
def bank(tmp_path):
    return write_bank(tmp_path / "bank")
