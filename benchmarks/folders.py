"""A job of many small files beside the same segments as one file, and History as a job grows.

python -m benchmarks.folders MLQE_PE_FOLDER [--archive]
"""

import random
import sys
import tempfile
import uuid
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

from benchmarks.material import mlqe_pe, varied, xliffeval
from tests.job_files import Row, Stamp, memoq, trados

RATES = 'currency = "EUR"\nper_word = 0.1\n[mt_by_fms]\n"95-100" = 30\n"75-94" = 60\n"0-74" = 90\n'


def translated(triples, count: int, chance: random.Random) -> list[Row]:
    """By one of eight people, with invented stamps."""
    clock = datetime(2026, 1, 1) + timedelta(minutes=chance.randrange(500_000))
    rows, who = [], f"translator-{chance.randrange(8)}"
    for texts in islice(triples, count):
        source, mt, edit = (text.translate(dict.fromkeys(b"<>&")) for text in texts)
        began, clock = clock, clock + timedelta(seconds=chance.lognormvariate(3.5, 0.7))
        guid = str(uuid.UUID(int=chance.getrandbits(128), version=4))
        rows.append(Row(guid, source, mt, False, edit, Stamp(who, began), Stamp(who, clock)))
    return rows


def as_sent(rows: list[Row]) -> list[Row]:
    return [replace(row, target=None, translated=None, changed=None) for row in rows]


def save(path: Path, writer, rows: list[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(writer(f"{path.stem}.docx", rows), "utf-8")


def write_job(folder: Path, documents: list[list[Row]]) -> None:
    """Trados files for the bill, which needs those that were sent out, and memoQ files."""
    for number, rows in enumerate(documents):
        save(folder / f"memoq/{number}.mqxliff", memoq, rows)
        save(folder / f"back/{number}.sdlxliff", trados, rows)
        save(folder / f"sent/{number}.sdlxliff", trados, as_sent(rows))


def commands(folder: Path) -> dict[str, tuple]:
    rates = folder.parent / "rates.toml"
    rates.write_text(RATES)
    bill = ("price", folder / "back", "--before", folder / "sent", "--rates", rates)
    return {
        "analyze": ("analyze", folder / "memoq", "--json"),
        "price --before by FMS": (*bill, "--json"),
        "convert to TMX": ("convert", folder / "memoq", "-o", folder / "out.tmx"),
    }


def small_files(folder: Path, triples: list) -> None:
    texts, chance = varied(triples), random.Random(1)
    documents = [translated(texts, 15, chance) for _ in range(2000)]
    write_job(folder / "many", documents)
    write_job(folder / "one", [[row for rows in documents for row in rows]])
    for name in commands(folder / "one"):
        many, one = (xliffeval(*commands(folder / f)[name], repeats=2).cpu for f in ("many", "one"))
        print(f"{name}: {many:.1f} s in 2,000 files, {one:.1f} s as one: {many / one:.2f}x")


def versions(folder: Path, triples: list) -> None:
    """Each document half done, finished by another vendor, and revised by a third."""
    texts, chance = varied(triples), random.Random(1)
    for number in range(2000):
        rows = translated(texts, 20, chance)
        revised = [replace(row, reviewer="reviser") for row in rows]
        states = {"a": rows[:10] + as_sent(rows[10:]), "b": rows, "c": revised}
        for size in ("2000", "200") if number < 200 else ("2000",):
            for vendor, state in states.items():
                save(folder / size / vendor / f"{number}.sdlxliff", trados, state)
    options = ("--per-word", 0.1, "--vendor-from", "folder", "--json")
    few, many = (xliffeval("price", folder / n, *options, repeats=2).cpu for n in ("200", "2000"))
    print(f"price, three versions each: 200 documents {few:.1f} s, 2,000 {many:.1f} s")


def archive(folder: Path, triples: list, documents: int) -> None:
    texts, chance = varied(triples), random.Random(1)
    write_job(folder / "archive", (translated(texts, 500, chance) for _ in range(documents)))
    for name, command in list(commands(folder / "archive").items())[:2]:
        one, two = (xliffeval(*command, "--jobs", n, one_core=n == 1) for n in (1, 2))
        print(
            f"{name}, {500 * documents:,} segments: {one.wall:.1f} s and {one.megabytes:.0f} MB on "
            f"one core, {two.wall:.1f} s and {two.megabytes:.0f} MB on two: "
            f"{one.wall / two.wall:.2f}x"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        material = Path(scratch), mlqe_pe(Path(sys.argv[1]))
        if "--archive" in sys.argv:
            archive(*material, 2000)
        else:
            small_files(*material)
            versions(*material)
