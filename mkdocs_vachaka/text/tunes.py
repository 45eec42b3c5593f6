"""Which reference each metre is chanted against."""

REFERENCES = (
    "anuṣṭubh",
    "pramāṇikā",
    "vasantatilakā",
    "upajāti",
    "indravajrā",
    "upendravajrā",
    "vaṃśastha",
    "rathoddhatā",
    "śālinī",
    "indravaṃśā",
    "drutavilambita",
    "bhujaṅgaprayāta",
    "mālinī",
    "śārdūlavikrīḍita",
    "sragdharā",
    "vrutta-1",
    "gadya",
    "gadya_mbtn",
)

PROSE_TUNE = "anuṣṭubh"
SPARE_TUNE = "vasantatilakā"

_RELATIVES = {
    "triṣṭubh": ("upajāti", "indravajrā", "upendravajrā"),
    "upajāti": ("indravajrā", "upendravajrā"),
    "indravajrā": ("upajāti", "upendravajrā"),
    "upendravajrā": ("upajāti", "indravajrā"),
    "vaṃśamālā": ("vaṃśastha", "indravaṃśā"),
    "indravaṃśā": ("vaṃśastha",),
    "vaṃśastha": ("indravaṃśā",),
}


def tunes_for(metre: str | None) -> tuple[str, ...]:
    """The references to look for in a bank, the best first. None stands for what is read."""
    if metre is None:
        return PROSE_TUNE, SPARE_TUNE
    return metre, *_RELATIVES.get(metre, ()), SPARE_TUNE, PROSE_TUNE
