"""`doctor`: try this machine and the real models."""

import math
import platform
import time
from dataclasses import replace
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from statistics import fmean
from typing import Any

import click

from mkdocs_vachaka.cli.common import NEW_FOLDER, config_option, setting_options, setup_from
from mkdocs_vachaka.errors import needs_extra
from mkdocs_vachaka.render.blocks import Block
from mkdocs_vachaka.render.cache.store import Store
from mkdocs_vachaka.render.models import VagdhenuModel, local_devices
from mkdocs_vachaka.render.pipeline import Pipeline
from mkdocs_vachaka.render.recitations import Recited
from mkdocs_vachaka.render.settings import PREVIEW, VAGDHENU, Settings

SAMPLES = {
    "anushtubh": ("वसुदेवसुतं देवं कंसचाणूरमर्दनम् ।", "देवकीपरमानन्दं कृष्णं वन्दे जगद्गुरुम् ॥"),
    "upajati": (
        "वासांसि जीर्णानि यथा विहाय नवानि गृह्णाति नरोऽपराणि ।",
        "तथा शरीराणि विहाय जीर्णान्यन्यानि संयाति नवानि देही ॥",
    ),
    "prose": ("अथातो धर्मजिज्ञासा । चोदनालक्षणोऽर्थो धर्मः ।",),
}
_PACKAGES = ("mkdocs-vachaka", "mkdocs", "ganapati", "soundfile", "torch", "nemo-toolkit", "ray")


@click.command()
@config_option
@click.option("-o", "--out", type=NEW_FOLDER, default="vachaka-doctor", help="Where mp3s go.")
@setting_options
def doctor(config_file: Path | None, out: Path, **given: Any) -> None:
    """Load the models, chant a few verses and listen back. Uses no cache."""
    from mkdocs_vachaka.files import write_whole

    settings, base, _ = setup_from(config_file, given)
    click.echo(f"Python {platform.python_version()} on {platform.platform()}")
    click.echo(", ".join(f"{name} {_version(name)}" for name in _PACKAGES))
    for recited in _recite(replace(settings, voice=PREVIEW), base, {}, ["prose"]):
        write_whole(out / "preview.mp3", recited.mp3)
        click.echo(f"The preview voice works: {out / 'preview.mp3'}")
    if given["voice"] == PREVIEW:
        return
    settings = replace(settings, voice=VAGDHENU)
    _print_devices(settings)
    kept: dict[type, Any] = {}
    _load(settings, base, kept)
    started = time.perf_counter()
    fast = _recite(settings, base, kept, list(SAMPLES))
    seconds = time.perf_counter() - started
    for name, recited in zip(SAMPLES, fast, strict=True):
        write_whole(out / f"{name}.mp3", recited.mp3)
        click.echo(out / f"{name}.mp3")
        for order, take in zip(recited.planned.orders, recited.timed, strict=True):
            click.echo(f"  text   {order.request.text}")
            if take.cer is not None:
                click.echo(f"  heard  {take.transcript}  (error rate {take.cer:.3f})")
    sound = sum(take.end - take.start for recited in fast for take in recited.timed) / 1000
    click.echo(f"Speed: {seconds / sound:.3f} s for a second of sound, with warm-up and listening.")
    if settings.has_ear:
        click.echo(
            f"Mean error rate: {_mean_cer(fast[:-1]):.3f} for chant, {_mean_cer(fast[-1:]):.3f} "
            "for prose. vachaka reports 0.030 and 0.016."
        )
    _compare_precision(settings, base, kept, fast)


def _version(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "not installed"


def _print_devices(settings: Settings) -> None:
    with needs_extra("vagdhenu", "The Vāgdhenu voice"):
        import torch

    from mkdocs_vachaka.devices import resolve_device

    for device in map(resolve_device, local_devices(settings.device)):
        name = f" ({torch.cuda.get_device_name(device)})" if device.type == "cuda" else ""
        click.echo(f"Device: {device}{name}")


def _load(settings: Settings, base: Path, kept: dict[type, Any]) -> None:
    with Store(None) as store:
        worker = Pipeline(settings, store, base, kept=kept).worker(VAGDHENU)
    for name, model in (("voice", worker.voice), ("ear", worker.ear)):
        if model:
            started = time.perf_counter()
            _ = model.loaded
            click.echo(f"Loaded the {name} in {time.perf_counter() - started:.1f} s.")


def _recite(
    settings: Settings, base: Path, kept: dict[type, Any], names: list[str]
) -> list[Recited]:
    """One try each, so that the speed is that of one take and both precisions share a seed."""
    with Store(None) as store:
        pipeline = Pipeline(replace(settings, tries=1), store, base, command="library", kept=kept)
        planner = pipeline.planner()
        return list(pipeline.recite([planner.plan(Block(SAMPLES[n], {}, n)) for n in names]))


def _mean_cer(recitations: list[Recited]) -> float:
    return fmean(take.cer or 0 for recited in recitations for take in recited.timed)


def _compare_precision(
    settings: Settings, base: Path, kept: dict[type, Any], fast: list[Recited]
) -> None:
    dtype = str(kept[VagdhenuModel].loaded.dtype).removeprefix("torch.")
    if dtype == "float32":
        click.echo("Precision: float32 here, so there is no difference from float32 to measure.")
        return
    exact = _recite(replace(settings, precision="float32"), base, kept, list(SAMPLES))
    difference = fmean(map(spectral_difference, fast, exact))
    click.echo(f"Precision: {dtype} differs from float32 by a mean {difference:.2f} dB a mel band.")
    if settings.has_ear:
        click.echo(
            f"Mean error rate: {_mean_cer(fast):.3f}, and {_mean_cer(exact):.3f} in float32."
        )


def spectral_difference(first: Recited, second: Recited) -> float:
    """Take by take, and by spectrum: a shift of phase that nobody hears would swamp the waves'."""
    import torch

    from mkdocs_vachaka.render.audio import excerpt
    from mkdocs_vachaka.voices.vagdhenu.mel import log_mel

    differences = []
    for takes in zip(first.timed, second.timed, strict=True):
        length = min(take.end - take.start for take in takes)
        one, other = (
            log_mel(torch.from_numpy(excerpt(recited.mp3, take.start, take.start + length)))
            for recited, take in zip((first, second), takes, strict=True)
        )
        differences.append((one - other).abs().mean().item())
    return 20 / math.log(10) * fmean(differences)
