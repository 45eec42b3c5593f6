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
