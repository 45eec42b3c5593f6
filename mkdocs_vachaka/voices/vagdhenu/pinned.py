"""Vāgdhenu's reference recordings and vocabulary, at a fixed commit of the author's repository."""

from pathlib import Path

from mkdocs_vachaka.downloads import downloads_folder, hashed_files
from mkdocs_vachaka.voices.vagdhenu.bank import PINNED_VOCAB_HASH, VOCAB

COMMIT = "76ba4e1cd4ce9bf1b59492da6df88d5d2f7e11a0"
BASE_URL = f"https://raw.githubusercontent.com/prathoshap/vagdhenu/{COMMIT}/src/reference_bank/"
HASHES = {
    "anushtubh.wav": "8a695bc3130df32c2c5fced7fc1c4dc421d2418f17560bf7efa2ac111d89907c",
    "bank.json": "037ffff99110a6f3cb21d4d57e4ed0b0867362a6dfd7296201191366976e0e63",
    "bhujangaprayata.wav": "ec07000ec598f741ad4e1083fd0707a6ad37501a5f4a7bab2defac5be622d6c1",
    "drutavilambita.wav": "46ad993661f1bdc1168b2440e9f884b13668c767c4125c0e98c8f53e4075a821",
    "gadya.wav": "e36a3a4280e258878534ca54262263cce2f95c1eca4fe3c7e2d79fcfc665ce59",
    "gadya_mbtn.wav": "39053775bf2a57b884a75452e05b55626c858d26ffa4f56322b5aaa610cb1668",
    "indravajra.wav": "9ff294e47d37e304455bf1feb6f351de10b9a659d2d400c7fc98d4ca395bf483",
    "indravamsha.wav": "9b461436204cedf040260c0364b01e6f036b29f8dbdf07381b355ad99015ff18",
    "malini.wav": "2c37b1a7d0bd5af884d8a55fe81275ad61b5a5d6c5316d8e41b8962e9eceacd2",
    "pramanika.wav": "b0b01e70ebbf7bbddab89aaa54cf66dcc02036bbddd3ae0fefd4819f22e96024",
    "prime_chata.wav": "79f5b584e46050060a7c63d64fd85d33bdfca6476d6dca0f37dffb85c829f54b",
    "prime_jaya.wav": "ce930a3452223415e9040fb3bda4dcbb5778579f34c24f3befb79bc1eacc6bcf",
    "rathoddhata.wav": "28b886e5970e4ca8291273bdbe97ca6e992e2ff87008bacd9268474e990ea5d8",
    "shalini.wav": "8dfd7dccc9326475e3c292721a2948f5b3ac3595eeaf2d6c0ec32683d5a99a6a",
    "shardulavikridita.wav": "f8c9d5278c06ad7648148b3fc1ac74ddd40ecca3fafbb40178d17b1d04b932cc",
    "sragdhara.wav": "c9bcf2aca5c6309f8da74e34b1300c150b4d82e40f1c9cfc40883d6a399093a4",
    "upajati.wav": "66ca844d4900ef7806dbccf81f1a554c642189a7b6fd17a22020a48d5a029ea3",
    "upendravajra.wav": "a0b9cab75e43d22820600314fd378ad5ed6481a510c4fdbb1888fd6f2676e2e9",
    "vamshastha.wav": "fb6c42d8f5762e4bc7408fc811bae0b6445389efdd37cc0e578a4b7f74f15797",
    "vasantatilaka.wav": "df2f52620845614e95d86813b6ed228c2ad96b69302dae2f3945e6f50415a7e3",
    VOCAB: PINNED_VOCAB_HASH,
    "vrutta1.wav": "7a378dd3fd3baf2c322ca32ab45a60218843797ebe51c2b3607b33137c3fb81d",
}


def pinned_references() -> Path:
    """The folder that holds bank.json, vocab.txt and the recordings, downloaded if need be."""
    folder = downloads_folder() / "references" / COMMIT
    hashed_files(BASE_URL, HASHES, folder)
    return folder
