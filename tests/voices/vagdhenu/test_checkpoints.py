import pytest

from mkdocs_vachaka.errors import VachakaError
from mkdocs_vachaka.voices.vagdhenu.checkpoints import PINNED_FILES, choose_files

STEER, ARM_A = "voice_steer_ema_2026-06-17.pt", "voice_armA_ema_2026-06-11.pt"
VOCODER = "voc_bigvgan_EMA_2026-06-11.pth"


@pytest.mark.parametrize(
    ("names", "checkpoint", "expected"),
    [
        (PINNED_FILES, "steer", (STEER, VOCODER)),
        (PINNED_FILES, "armA", (ARM_A, VOCODER)),
        (PINNED_FILES, ARM_A, (ARM_A, VOCODER)),
        (["mine.pt", "voc_mine.pth", "vocab.txt"], "steer", ("mine.pt", "voc_mine.pth")),
        (["vocal.pt", "w/BigVGAN.pt"], "steer", ("vocal.pt", "w/BigVGAN.pt")),
        (["a.pt", "b_steer.pt", VOCODER, "voc_old.pth"], "steer", ("b_steer.pt", VOCODER)),
        (["a.pt", "b.pt", VOCODER], "b.pt", ("b.pt", VOCODER)),
    ],
)
def test_choice(names, checkpoint, expected):
    assert choose_files(names, checkpoint) == expected


@pytest.mark.parametrize(
    ("names", "checkpoint", "message"),
    [
        (["a.pt", "b.pt", VOCODER], "steer", "one of: a.pt, b.pt"),
        ([ARM_A, VOCODER], "steer", f"one of: {ARM_A}"),
        ([STEER, VOCODER], "armA", f"one of: {STEER}"),
        (PINNED_FILES, "stear", "'stear' does not pick out"),
        ([VOCODER, "README.md"], "steer", "no voice checkpoint"),
        ([STEER, "vocab.txt"], "steer", "no vocoder"),
        ([STEER, "voc_a.pth", "voc_b.pth"], "steer", "several vocoders"),
    ],
)
def test_no_choice(names, checkpoint, message):
    with pytest.raises(VachakaError, match=message):
        choose_files(names, checkpoint)
