import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("needs a CUDA GPU")


@pytest.fixture(scope="session")
def standin_voice(tmp_path_factory):
    """The plugin's options for the real Vāgdhenu code over tiny random weights, with no ear."""
    from tests.standins.voice import write_bank, write_voice

    folder = tmp_path_factory.mktemp("standins")
    return {
        "voice": "vagdhenu",
        "model": str(write_voice(folder / "model")),
        "references": str(write_bank(folder / "bank")),
        "ear": "none",
        "device": "cpu",
        "steps": 2,
    }


@pytest.fixture(scope="session")
def standin_ear(tmp_path_factory):
    from tests.standins.ear import write_ear

    return str(write_ear(tmp_path_factory.mktemp("standins") / "ear.nemo"))


@pytest.fixture
def scripted(monkeypatch, standin_voice, standin_ear):
    from tests.scripted import Script

    return Script(monkeypatch, standin_voice | {"ear": standin_ear})
