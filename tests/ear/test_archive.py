import json
import tarfile
from pathlib import Path

import pytest
import torch
import yaml

from mkdocs_vachaka.ear.archive import HEAD, load_model
from mkdocs_vachaka.errors import VachakaError
from tests.shared import shared
from tests.standins.ear import (
    LANGUAGES,
    PIECES,
    tiny_config,
    tiny_tensors,
    tiny_tokenizer,
    write_archive,
    write_ear,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ear.nemo"


def refusal(path):
    with pytest.raises(VachakaError, match=r"ear\.nemo cannot be loaded.*Set `ear` to") as caught:
        load_model(path)
    return str(caught.value)


def test_the_head_keeps_the_blank_and_then_the_sanskrit_rows(path):
    model, weight = load_model(write_ear(path)), tiny_tensors()[f"{HEAD}.weight"]
    first = LANGUAGES.index("sa") * PIECES
    assert torch.equal(model.head.weight, torch.cat([weight[-1:], weight[first : first + PIECES]]))
    assert not model.training


def test_the_full_size_layout_loads_and_runs(path):
    config = yaml.safe_load(shared("ear/model_config.yaml").read_text("utf-8"))
    tensors = {
        name: torch.full(spec["shape"], 0.01).to(getattr(torch, spec["dtype"]))
        for name, spec in json.loads(shared("ear/tensors.json").read_text()).items()
    }
    tensors[f"{HEAD}.bias"] = torch.arange(5633.0)
    with tarfile.open(shared("ear/tiny.nemo")) as tar:
        [tokenizer] = [tar.extractfile(m).read() for m in tar if m.name.endswith(".model")]
    model = load_model(write_archive(path, config, tensors, tokenizer))
    path.unlink()
    assert model.head.bias.tolist() == [5632, *range(4096, 4352)]
    with torch.inference_mode():
        posteriors, frames = model(torch.rand(1, 16_000), torch.tensor([16_000]))
    assert (frames.tolist(), posteriors.shape[2], model.frame_ms) == ([25], 257, 40)
    assert posteriors.isfinite().all()


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.95])
def test_a_truncated_archive_is_refused(path, share):
    whole = write_ear(path).read_bytes()
    path.write_bytes(whole[: int(len(whole) * share)])
    assert "cut short" in refusal(path)


def test_a_missing_file_is_refused(path):
    assert "No such file" in refusal(path)


def test_another_kind_of_archive_is_refused(path):
    with tarfile.open(path, "w") as tar:
        tar.add(__file__, "notes.txt")
    assert "model_config.yaml" in refusal(path)


@pytest.mark.parametrize(
    ("name", "tensor", "named"),
    [
        ("encoder.pre_encode.out.bias", None, "encoder.pre_encode.out.bias"),
        ("encoder.pre_encode.out.bias", torch.zeros(3), "encoder.pre_encode.out.bias"),
        ("encoder.surplus", torch.zeros(3), "encoder.surplus"),
        (f"{HEAD}.bias", None, HEAD),
        (f"{HEAD}.bias", torch.zeros(9999), "CTC head"),
    ],
)
def test_wrong_tensors_are_named(path, name, tensor, named):
    tensors = {k: v for k, v in (tiny_tensors() | {name: tensor}).items() if v is not None}
    assert named in refusal(write_archive(path, tiny_config(), tensors, tiny_tokenizer()))


def test_a_pickled_object_is_never_built(path, tmp_path):
    marker = tmp_path / "unpickled"

    class Planted:
        def __reduce__(self):
            return Path.touch, (marker,)

    tensors = tiny_tensors() | {"planted": Planted()}
    message = refusal(write_archive(path, tiny_config(), tensors, tiny_tokenizer()))
    assert "never unpickled" in message
    assert not marker.exists()


def test_the_config_does_not_choose_the_classes(path):
    config = tiny_config()
    config["encoder"]["_target_"] = "builtins.dict"
    model = load_model(write_archive(path, config, tiny_tensors(), tiny_tokenizer()))
    assert type(model.encoder).__name__ == "ConformerEncoder"
