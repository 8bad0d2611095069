"""A damaged file gives rows or an InputError. XLIFFEVAL_FUZZ_ROUNDS makes the run longer."""

import io
import os
import random
import zipfile

import polars as pl
import pytest

from xliffeval.errors import InputError
from xliffeval.formats.interface import Reading
from xliffeval.formats.registry import format_named
from xliffeval.segment import to_table

ROUNDS = int(os.environ.get("XLIFFEVAL_FUZZ_ROUNDS", 40))
SAMPLES = {
    **{name: f"segments.{name}" for name in ("csv", "tsv", "xlsx", "jsonl", "parquet")},
    "tmx": "memory.tmx",
    "sdltm": "memory.sdltm",
    "tbx": "terms3.tbx",
    "multiterm": "multiterm.xml",
    "utx": "terms.utx",
    "po": "messages.po",
    "qt": "linguist.ts",
    "wordfast-tm": "wordfast-tm.txt",
    "qualitivity": "qualitivity.xml",
}
PIECES = [
    b'"',
    b",",
    b"\t",
    b"\n",
    b"\0",
    b"\xff",
    b"-",
    b"1e999",
    b"9" * 30,
    b"\\ud800",
    b"*",
    b"[",
]


def mutate(data, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        piece = chance.choice([*PIECES, b"", chance.randbytes(1), data[at // 2 :][:20]])
        data = data[:at] + piece + data[at + chance.choice([0, 1, len(piece), 9, len(data)]) :]
    return data


def overwrite(data, chance):
    """A database's pages must stay where they are for the damage to get past SQLite."""
    used = [at for at, byte in enumerate(data) if byte]
    changed = bytearray(data)
    for at in chance.sample(used, chance.randint(1, 3)):
        changed[at] = chance.choice([0, 1, 255, *b'<&"', chance.randrange(256)])
    return bytes(changed)


def mutate_member(data, chance):
    """A checksum would stop any change to the archive itself."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(stream, "w") as new:
        victim = chance.choice([name for name in old.namelist() if name.startswith("xl/")])
        for name in old.namelist():
            new.writestr(name, mutate(old.read(name), chance) if name == victim else old.read(name))
    return stream.getvalue()


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_never_crashes_a_reader(samples, name):
    data, refused = (samples / "formats" / SAMPLES[name]).read_bytes(), 0
    for seed in range(ROUNDS):
        change = mutate_member if name == "xlsx" and seed % 4 else mutate
        change = overwrite if name == "sdltm" and seed % 4 else change
        damaged = io.BytesIO(change(data, random.Random(seed)))
        try:
            rows = format_named(name).read(damaged, Reading(whole=seed % 3 == 0))
            assert (rows if isinstance(rows, pl.DataFrame) else to_table(list(rows))).height < 30
        except InputError:
            refused += 1
    assert refused
