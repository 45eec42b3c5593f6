"""Vāgdhenu's speed, precision and loading, beside f5-tts and bigvgan, on the full-size stand-in.

Run: python -m benchmarks.voice. It needs only torch and numpy, writes its own stand-in (1.8 GB)
and installs the peers in a temporary folder. On a GPU it renders a mix of metres in 64 steps.
Elsewhere it times a few steps of one half-verse and projects them to 64.
"""

import argparse
import logging
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import torch

from benchmarks.voice_peers import Peer, install
from mkdocs_vachaka.devices import resolve_device
from mkdocs_vachaka.voices import SAMPLE_RATE
from mkdocs_vachaka.voices.vagdhenu.hardware import choose_dtype, true_float32
from mkdocs_vachaka.voices.vagdhenu.mel import BANDS, HOP
from mkdocs_vachaka.voices.vagdhenu.packing import Prompt
from mkdocs_vachaka.voices.vagdhenu.sampler import sample, time_grid
from tests.standins.voice import VOCABULARY_SIZE, write_voice
from tests.voices.vagdhenu.parts import load_engine, random_prompts, relative_error

STEPS, PROJECTED_FROM_STEPS, CHECKED_STEPS = 64, 2, 8
AUTHOR, BEST, OURS = "the author's way", "f5-tts at its best", "ours"

# Each reference's samples and seconds a syllable in the pinned bank, and its pieces' syllables.
# Anuṣṭubh also has a speaker line and some prose. An echoed visarga adds a syllable.
MIX = {
    "anuṣṭubh": (113_494, 0.326, [16, 17, 16, 16, 16, 16, 16, 16, 16, 16, 17, 17, 18, 6, 21]),
    "upajāti": (129_094, 0.273, [22, 23]),
    "vaṃśastha": (127_486, 0.255, [24]),
    "vasantatilakā": (155_662, 0.259, [28]),
    "śārdūlavikrīḍita": (224_806, 0.273, [38]),
}


def mix(repeats=1):
    """Twenty pieces for each repeat. The first two are one anuṣṭubh verse."""
    generator = torch.Generator().manual_seed(0)
    prompts = []
    for samples, seconds, pieces in list(MIX.values()) * repeats:
        mel = torch.randn(samples // HOP + 1, BANDS, generator=generator)
        for syllables in pieces:
            tokens = torch.randint(VOCABULARY_SIZE, (5 * syllables,), generator=generator)
            frames = int((samples + syllables * seconds * SAMPLE_RATE) / HOP)
            prompts.append(Prompt(tokens.tolist(), mel, frames, len(prompts)))
    return prompts


def seconds_of_sound(prompts):
    return sum(prompt.new_frames for prompt in prompts) * HOP / SAMPLE_RATE


def timed(work, *arguments):
    """All work here ends with a copy to the CPU, which waits for the GPU."""
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def cost(renderer, prompts):
    """Seconds of work for a second of sound."""
    return timed(list, renderer.render(prompts)) / seconds_of_sound(prompts)


def report(title, costs):
    print(f"\n{title}, in seconds for a second of sound")
    for name, seconds in costs.items():
        ratio = "" if name == OURS else f"  ours is {seconds / costs[OURS]:.2f}× as fast"
        print(f"  {name:<20}{seconds:9.4f}{ratio}")


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def measure_loading(model, device, dtype):
    torch.zeros(1, device=device)
    seconds = timed(load_engine, model, device, dtype, STEPS)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak * (1 if sys.platform == "darwin" else 1024)


def compare_on_gpu(engine, peers, repeats):
    verse, site = mix()[:2], mix(repeats)
    report(
        "One verse, warm, uncompiled",
        {
            name: min(cost(renderer, verse) for _ in range(2))
            for name, renderer in (peers | {OURS: engine}).items()
        },
    )
    costs = {name: cost(peer, mix()) for name, peer in peers.items()}
    peers.clear()
    torch.cuda.empty_cache()
    torch.cuda.reset_peak_memory_stats(engine.device)
    costs["ours, uncompiled"] = cost(engine, mix(2))
    engine.compile()
    first, second = (timed(list, engine.render(verse + site[2:6])) for _ in range(2))
    costs[OURS] = cost(engine, site)
    report(f"A site ({len(site)} pieces; the peers render 20 of the same mix)", costs)
    peak = torch.cuda.max_memory_allocated(engine.device)
    print(f"  compiling took {first - second:.0f} s more, once")
    print(f"  batches of up to {engine.batch_frames} frames, in {peak / 1e9:.1f} GB of GPU memory")


def compare_by_projection(engine, peers):
    prompt, grid = mix()[0], time_grid(PROJECTED_FROM_STEPS)
    mel = torch.randn(prompt.new_frames, BANDS)
    stages = {name: (peer.sample, peer.vocode) for name, peer in peers.items()}
    stages[OURS] = lambda p: sample(engine.dit, [p], grid), lambda m: engine.vocoder(m[None])
    # Taking turns, and the best of two, keeps a passing load from favouring anyone.
    turns = [
        {name: timed(sampler, prompt) for name, (sampler, _) in stages.items()} for _ in range(2)
    ]
    costs = {}
    for name, (_, vocoder) in stages.items():
        step = min(turn[name] for turn in turns) / PROJECTED_FROM_STEPS
        vocoding = timed(vocoder, mel)
        print(f"  {name:<20}{step:6.2f} s a step, {vocoding:.2f} s in the vocoder")
        costs[name] = (STEPS * step + vocoding) / seconds_of_sound([prompt])
    report(f"Half an anuṣṭubh, projected to {STEPS} steps", costs)


def check_agreement(model, device, peers, prompt):
    """Stop unless the peers compute what we do, since otherwise no ratio means anything."""
    engine = load_engine(model, device, steps=CHECKED_STEPS)
    [mel] = sample(engine.dit, [prompt], time_grid(CHECKED_STEPS))
    wave = engine.vocoder(mel[None])[0]
    print(f"\nRelative difference from our float32, after {CHECKED_STEPS} steps")
    for name, peer in peers.items():
        mel_error = relative_error([peer.sample(prompt, CHECKED_STEPS)], [mel])
        wave_error = relative_error([peer.vocode(mel)], [wave])
        print(f"  {name:<20}mel {mel_error:.1e}, vocoder {wave_error:.1e}")
        # In float16, f5-tts also rounds its times and positions, which takes it much further.
        if not (mel_error < (1e-4 if peer.dtype == torch.float32 else 0.5) and wave_error < 1e-4):
            sys.exit(f"{name} disagrees with ours")


def measure_half_precision(model, device, prompt, steps):
    def render(dtype):
        engine = load_engine(model, device, dtype, steps)
        mel = sample(engine.dit, [prompt], time_grid(steps))[0][prompt.first_new_frame :]
        return mel, engine.vocoder(mel[None])[0]

    exact = render(torch.float32)
    print(f"\nHalf precision's relative error ({prompt.frames} frames, {steps} steps)")
    old_card = choose_dtype("auto", device) == torch.float16
    for dtype in [torch.float16] if old_card else [torch.bfloat16, torch.float16]:
        mel, wave = (relative_error([a], [b]) for a, b in zip(render(dtype), exact, strict=True))
        print(f"  {dtype!s:<20}mel {mel:.1e}, sound {wave:.1e}")


def run(model, options):
    device = resolve_device(options.device)
    dtype, on_gpu = choose_dtype("auto", device), device.type == "cuda"
    where = torch.cuda.get_device_name(device) if on_gpu else device.type
    print(f"{where}, {torch.get_num_threads()} threads, torch {torch.__version__}, {dtype}")

    in_new_process(write_voice, model, options.size)
    loads = [in_new_process(measure_loading, model, device, dtype) for _ in range(2)]
    seconds, peak = min(loads)
    print(f"\nLoading, after imports: {seconds:.2f} s, and a peak of {peak / 1e9:.2f} GB resident")

    steps = STEPS if on_gpu else PROJECTED_FROM_STEPS
    # Without a GPU, float16 would only slow f5-tts down.
    best = torch.float16 if on_gpu else torch.float32
    peers = {
        AUTHOR: Peer(model, options.size, device, torch.float32, steps, paired=False),
        BEST: Peer(model, options.size, device, best, steps, paired=True),
    }
    [prompt] = mix()[:1] if on_gpu else random_prompts(48)
    with true_float32():
        check_agreement(model, device, peers, prompt)
        measure_half_precision(model, device, prompt, STEPS if on_gpu else CHECKED_STEPS)
    engine = load_engine(model, device, dtype, steps)
    if on_gpu:
        compare_on_gpu(engine, peers, options.repeats)
    else:
        print("\nHalf an anuṣṭubh, in float32")
        compare_by_projection(engine, peers)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--size", choices=["full", "tiny"], default="full")
    parser.add_argument("--repeats", type=int, default=10, help="a site is this many times 20")
    parser.add_argument("--peers", type=Path, help="a folder to keep the peers in, between runs")
    options = parser.parse_args()
    logging.basicConfig(format="  (%(message)s)")
    logging.getLogger("mkdocs.plugins.vachaka").setLevel(logging.INFO)
    with tempfile.TemporaryDirectory() as folder:
        install(options.peers or Path(folder, "peers"))
        run(Path(folder, "model"), options)


if __name__ == "__main__":
    main()
