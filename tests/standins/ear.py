"""A tiny .nemo archive with Su-śrotā's layout. Its weights are random, so it hears nonsense."""

import io
import tarfile
import zlib
from functools import cache

import sentencepiece
import torch
import yaml

from mkdocs_vachaka.ear.archive import HEAD, build_stages

PIECES = 128
LANGUAGES = ["hi", "ta", "sa", "bn"]
TOKENIZER_FILE = f"{'5a' * 16}_tokenizer.model"
VERSES = [
    "वसुदेवसुतं देवं कंसचाणूरमर्दनम् देवकीपरमानन्दं कृष्णं वन्दे जगद्गुरुम्",
    "कर्मण्येवाधिकारस्ते मा फलेषु कदाचन मा कर्मफलहेतुर्भूर्मा ते सङ्गोऽस्त्वकर्मणि",
    "धर्मक्षेत्रे कुरुक्षेत्रे समवेता युयुत्सवः मामकाः पाण्डवाश्चैव किमकुर्वत सञ्जय",
    "ॐ सह नाववतु सह नौ भुनक्तु सह वीर्यं करवावहै",
    "अआइईउऊऋॠऌएऐओऔ कखगघङचछजझञटठडढणतथदधनपफबभमयरलळवशषसह कॄ कॢ कँ",
]


def tiny_config():
    languages = {name: {"type": "bpe", "model_path": f"nemo:{name}.model"} for name in LANGUAGES}
    languages["sa"]["model_path"] = f"nemo:{TOKENIZER_FILE}"
    return {
        "tokenizer": {"type": "multilingual", "langs": languages},
        "preprocessor": {
            "_target_": "nemo.collections.asr.modules.AudioToMelSpectrogramPreprocessor",
            "sample_rate": 16000,
            "window_size": 0.025,
            "window_stride": 0.01,
            "features": 80,
            "n_fft": 512,
            "pad_to": 0,
        },
        "encoder": {
            "_target_": "nemo.collections.asr.modules.ConformerEncoder",
            "feat_in": 80,
            "n_layers": 1,
            "d_model": 16,
            "n_heads": 2,
            "subsampling": "striding",
            "subsampling_factor": 4,
        },
    }


@cache
def tiny_tokenizer():
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(VERSES),
        model_writer=model,
        model_type="bpe",
        vocab_size=PIECES,
        character_coverage=1.0,
        bos_id=-1,
        eos_id=-1,
        minloglevel=2,
    )
    return model.getvalue()


def tiny_tensors(salt=""):
    config = tiny_config()
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(zlib.crc32(salt.encode()))
        tensors = dict(torch.nn.ModuleDict(build_stages(config)).state_dict())
        rows = len(LANGUAGES) * PIECES + 1
        tensors[f"{HEAD}.weight"] = torch.randn(rows, config["encoder"]["d_model"], 1)
        tensors[f"{HEAD}.bias"] = torch.randn(rows)
        tensors["joint.enc.weight"] = torch.randn(2, 2)
    return tensors


def write_archive(path, config, tensors, tokenizer):
    weights = io.BytesIO()
    torch.save(tensors, weights)
    files = {
        config["tokenizer"]["langs"]["sa"]["model_path"].removeprefix("nemo:"): tokenizer,
        "model_config.yaml": yaml.safe_dump(config, sort_keys=False).encode(),
        "model_weights.ckpt": weights.getvalue(),
    }
    with tarfile.open(path, "w") as tar:
        for name, content in files.items():
            member = tarfile.TarInfo(f"./{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return path


def write_ear(path, salt=""):
    """Write the archive and return its path. Each salt gives other weights."""
    return write_archive(path, tiny_config(), tiny_tensors(salt), tiny_tokenizer())
