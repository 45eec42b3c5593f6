"""How near forced alignment puts words to their true starts, on speech whose times are known.

eSpeak NG speaks English and reports when each word starts. An English CTC model stands in for
Su-śrotā, and the alignment is the product's own. Run: python -m benchmarks.alignment
"""

import re

import numpy as np
import soxr
import torch
from transformers import Wav2Vec2ForCTC, Wav2Vec2Processor

from mkdocs_vachaka.ear.alignment import BLANK, word_times
from mkdocs_vachaka.ear.pauses import RATE, SAMPLES_PER_MS, Loudness
from mkdocs_vachaka.ear.recogniser import PADDING_MS
from mkdocs_vachaka.voices.espeak import speak

MODEL = "facebook/wav2vec2-base-960h"
# Its frames are 25 ms long, one every 20 ms.
FRAME_MS, FRAME_CENTRE_MS = 20, 12.5
SENTENCES = [
    "morning light falls softly across seven quiet villages",
    "every student repeats each verse, until memory holds firm",
    "rivers carry melted snow toward distant yellow fields",
    "old teachers chant slowly, while children listen closely",
    "heavy rain kept many travellers waiting under stone bridges",
    "bright lamps burn beside open windows, during winter evenings",
    "nobody knows exactly when these poems first appeared",
    "careful scribes copied thousands upon thousands onto palm leaves",
    "green parrots gather near temple gates before sunrise",
    "please breathe deeply between lines, then begin again",
]


def load_model():
    return Wav2Vec2Processor.from_pretrained(MODEL), Wav2Vec2ForCTC.from_pretrained(MODEL).eval()


def start_errors(processor, model, sentences, words_per_minute):
    """Aligned minus true start, in ms. A first word starts with the sound, so it is left out."""
    vocabulary = processor.tokenizer.get_vocab()
    assert processor.tokenizer.pad_token_id == BLANK
    space = vocabulary["|"]
    errors = []
    for sentence in sentences:
        speech = speak(sentence, "en-us", words_per_minute)
        wave = soxr.resample(speech.audio, speech.rate, RATE)
        padded = np.pad(wave, PADDING_MS * SAMPLES_PER_MS)
        with torch.inference_mode():
            logits = model(**processor(padded, sampling_rate=RATE, return_tensors="pt")).logits[0]
        words = list(re.finditer("[A-Z]+", sentence.upper()))
        tokens = [[space, *(vocabulary[letter] for letter in word[0])] for word in words]
        times = word_times(
            logits.log_softmax(dim=1).numpy(),
            FRAME_MS * np.arange(len(logits)) + FRAME_CENTRE_MS - PADDING_MS,
            [tokens[0][1:], *tokens[1:]],
            Loudness(wave),
            soundless={space},
        )
        true = dict(speech.word_starts)
        errors += [s - true[w.start()] for w, (s, _) in zip(words[1:], times[1:], strict=True)]
    return np.array(errors)


def main():
    processor, model = load_model()
    print("words a minute  words  median error  90th percentile  worst  median lateness (ms)")
    for words_per_minute in (175, 130, 90):
        errors = start_errors(processor, model, SENTENCES, words_per_minute)
        median, high, worst = np.percentile(abs(errors), [50, 90, 100])
        print(
            f"{words_per_minute:14} {len(errors):6} {median:13.0f} {high:16.0f} {worst:6.0f}"
            f" {np.median(errors):+21.0f}"
        )


if __name__ == "__main__":
    main()
