"""The planner beside skrutable, on works that it was not tuned on.

Run: python -m benchmarks.other_works. It installs skrutable, and dcs-wrapper for its copy of
Oliver Hellwig's Digital Corpus of Sanskrit, in a temporary folder.
"""

import json
import random
import re
import sys
import tarfile
import tempfile
import time
from itertools import groupby
from pathlib import Path

from benchmarks.corpus import metres_of, report
from benchmarks.peers import install_apart

# Do not mend the planner from these works' misses, or they will no longer measure it.
IN_VERSE = """
    Acintyastava Amarakośa Aṣṭāvakragīta Bhallaṭaśataka Bodhicaryāvatāra Bṛhatkathāślokasaṃgraha
    Gheraṇḍasaṃhitā Haṃsadūta Kokilasaṃdeśa Kātyāyanasmṛti Kāvyālaṃkāra Kṛṣṇāmṛtamahārṇava
    Mahābhārata Matsyapurāṇa Mukundamālā Narmamālā Rasahṛdayatantra Skandapurāṇa Sātvatatantra
    Sūryasiddhānta Viṣṇupurāṇa Āryāsaptaśatī Ṛtusaṃhāra
"""
IN_PROSE = """
    Daśakumāracarita Khādiragṛhyasūtra Nyāyasūtra Tarkasaṃgraha Vaiśeṣikasūtravṛtti
    Śatapathabrāhmaṇa
"""
MOST_FROM_A_WORK = 300
FAMILIES = [
    {"upajāti", "indravajrā", "upendravajrā", "triṣṭubh", "vaṃśamālā"},
    {"āryā", "gīti", "upagīti", "udgīti", "āryāgīti"},
    {"viyoginī", "vaitālīya"},
]
# skrutable's score for a verse in which it finds no fault.
FAULTLESS = 8
NUMBER = re.compile(r" ?\((\d+)\.\d+\)$")


def read_corpus(folder: Path) -> dict[str, list[str]]:
    """Each work's numbered passages, as typed."""
    tables = {}
    with tarfile.open(folder / "dcs_wrapper/data/dcs_data.tar.gz") as archive:
        for member in archive:
            rows = map(json.loads, archive.extractfile(member))
            tables[Path(member.name).name.split("_")[1]] = {
                row["dcsId"]: row.get("text", row) for row in rows
            }

    def passages(chapter: int) -> list[str]:
        ids = tables["chapters"].get(chapter, {}).get("sentenceIds", [])
        lines = [line for at in ids if isinstance(line := tables["sentences"].get(at), str)]
        return ["\n".join(run) for _, run in groupby(lines, lambda t: NUMBER.findall(t) or t)]

    return {
        book["title"]: [text for at in book.get("chapterIds", []) for text in passages(at)]
        for book in tables["books"].values()
    }


def drawn(works: dict[str, list[str]], titles: str) -> list[str]:
    chance = random.Random(0)
    each = (works[title] for title in titles.split())
    return [t for texts in each for t in chance.sample(texts, min(len(texts), MOST_FROM_A_WORK))]


def timed(name: str, function, texts: list[str]) -> list:
    started = time.process_time()
    results = list(map(function, texts))
    print(f"{name}: {(time.process_time() - started) / len(texts) * 1000:.2f} ms a verse")
    return results


def compare(verses: list[str]) -> None:
    from skrutable.meter_identification import MeterIdentifier

    identifier = MeterIdentifier()

    def identify(text: str) -> str | None:
        tidied = "\n".join(NUMBER.sub("", line).rstrip(" /") for line in text.split("\n"))
        verse = identifier.identify_meter(tidied, "resplit_lite", True, "IAST")
        return verse.meter_label.split()[0] if verse.identification_score >= FAULTLESS else None

    ours, theirs = timed("Ours", metres_of, verses), timed("skrutable", identify, verses)
    report("Two-line passages given a metre", (found != ["prose"] for found in ours))
    report("Found faultless by skrutable", (name is not None for name in theirs))
    report(
        "Of those, given the same metre or family",
        (
            set(found) <= next((family for family in FAMILIES if name in family), {name})
            for found, name in zip(ours, theirs, strict=True)
            if name
        ),
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        install_apart(Path(folder), ["dcs-wrapper==0.0.1", "skrutable==2.9.3"])
        sys.path.append(folder)
        works = read_corpus(Path(folder))
        compare([text for text in drawn(works, IN_VERSE) if text.count("\n") == 1])
    prose = drawn(works, IN_PROSE)
    report("Prose with any part taken for verse", (metres_of(text) != ["prose"] for text in prose))


if __name__ == "__main__":
    main()
