"""Reading the Sanskrit CTC model out of a .nemo archive."""

import logging
import pickle
import posixpath
import tarfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from mkdocs_vachaka.ear import DEFAULT_EAR
from mkdocs_vachaka.ear.pauses import RATE
from mkdocs_vachaka.errors import VachakaError, needs_extra

with needs_extra("vagdhenu", "Listening back"):
    import torch
    import yaml
    from sentencepiece import SentencePieceProcessor

LANGUAGE = "sa"
HEAD = "ctc_decoder.decoder_layers.0"


@contextmanager
def quiet_nemo() -> Iterator[None]:
    """Keep NeMo and what it imports from logging, warning, or changing how others do."""
    disabled = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(disabled)


def build_stages(config: dict[str, Any]) -> dict[str, torch.nn.Module]:
    """NeMo's preprocessor and encoder. An archive's `_target_` never chooses the code to run."""
    with quiet_nemo():
        with needs_extra("vagdhenu", "Listening back"):
            from nemo.collections.asr import modules

        classes = {
            "preprocessor": modules.AudioToMelSpectrogramPreprocessor,
            "encoder": modules.ConformerEncoder,
        }
        return {
            name: stage(**{k: v for k, v in config[name].items() if k != "_target_"})
            for name, stage in classes.items()
        }


class SanskritCTC(torch.nn.Module):
    """Audio to log posteriors. Column 0 is the blank, and column j is the tokenizer's j - 1."""

    def __init__(
        self,
        config: dict[str, Any],
        tensors: dict[str, torch.Tensor],
        tokenizer: SentencePieceProcessor,
    ) -> None:
        super().__init__()
        if config["preprocessor"]["sample_rate"] != RATE:
            raise ValueError(f"it does not listen at {RATE} Hz")
        self.tokenizer = tokenizer
        self.frame_ms = round(
            1000 * config["preprocessor"]["window_stride"] * config["encoder"]["subsampling_factor"]
        )

        languages, size = list(config["tokenizer"]["langs"]), len(tokenizer)
        blank, first = len(languages) * size, languages.index(LANGUAGE) * size
        if len(tensors[f"{HEAD}.bias"]) != blank + 1:
            raise ValueError(f"its CTC head does not fit {len(languages)} sets of {size} tokens")
        rows = [blank, *range(first, first + size)]
        kept = {k: v for k, v in tensors.items() if k.startswith(("preprocessor.", "encoder."))}
        kept["head.weight"] = tensors[f"{HEAD}.weight"][rows]
        kept["head.bias"] = tensors[f"{HEAD}.bias"][rows]

        stages = build_stages(config)
        self.preprocessor, self.encoder = stages["preprocessor"], stages["encoder"]
        self.head = torch.nn.Conv1d(config["encoder"]["d_model"], len(rows), 1)
        self.load_state_dict(kept, strict=True)
        self.eval()

    def forward(
        self, audio: torch.Tensor, lengths: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """Log posteriors as (clip, frame, column), and how many frames of each clip are real."""
        features, lengths = self.preprocessor(input_signal=audio, length=lengths)
        encoded, lengths = self.encoder(audio_signal=features, length=lengths)
        return self.head(encoded).transpose(1, 2).log_softmax(dim=2), lengths


def load_model(archive: Path) -> SanskritCTC:
    try:
        return SanskritCTC(*_read(archive))
    except (VachakaError, MemoryError):
        raise
    # tarfile, PyYAML, torch, SentencePiece and NeMo each have their own errors for a wrong file.
    except Exception as error:
        raise VachakaError(
            f"{archive} cannot be loaded as the ear: {_cause(error)}. Set `ear` to a whole .nemo "
            f"file with Su-śrotā's layout, to {DEFAULT_EAR}, or to none."
        ) from error


def _read(archive: Path) -> tuple[dict[str, Any], dict[str, torch.Tensor], SentencePieceProcessor]:
    with tarfile.open(archive) as tar:
        members = {posixpath.normpath(member.name): member for member in tar}

        def member(name: str) -> IO[bytes]:
            if (file := tar.extractfile(members[name])) is None:
                raise KeyError(name)
            return file

        config = yaml.safe_load(member("model_config.yaml"))
        pieces = config["tokenizer"]["langs"][LANGUAGE]["model_path"].removeprefix("nemo:")
        tokenizer = SentencePieceProcessor(model_proto=member(pieces).read())
        with warnings.catch_warnings(action="ignore"):
            tensors = torch.load(member("model_weights.ckpt"), "cpu", weights_only=True)
        return config, tensors, tokenizer


def _cause(error: Exception) -> str:
    if isinstance(error, KeyError):
        return f"it has no {error}"
    if isinstance(error, tarfile.TarError | EOFError):
        return "it is cut short, or is not a tar archive"
    if isinstance(error, pickle.UnpicklingError):
        # torch's own message advises loading the file unsafely.
        return "its weights hold something other than tensors, which is never unpickled"
    return " ".join(str(error).split())[:300].rstrip(".")
