"""How well timestamps recover a planted speed, in each format and with each working habit.

python -m benchmarks.stamps
"""

import random
import tempfile
from pathlib import Path

from tests.stamped_files import HABITS, WRITERS, simulate, true_wph, write
from xliffeval.intake.batch import collect
from xliffeval.intake.times import with_times
from xliffeval.settings import Settings
from xliffeval.stats.paces import words_per_hour

RUNS = 10


def error(folder: Path, suffix: str, seed: int, habits: list[str]) -> float | None:
    """In percent of the true speed. None where no speed is given."""
    documents = simulate(seed, habits)
    table = collect(write(folder, suffix, documents), Settings()).table
    wph = with_times(table, Settings()).select(words_per_hour()).item()
    return None if wph is None else (wph / true_wph(documents) - 1) * 100


def mixture(seed: int) -> list[str]:
    return random.Random(seed).sample(HABITS, 3)


if __name__ == "__main__":
    print("Runs with a speed, and the worst error:")
    with tempfile.TemporaryDirectory() as folder:
        for habit in ("none", *HABITS, "any three"):
            cells, runs = [], RUNS * 5 if habit == "any three" else RUNS
            for suffix in WRITERS:
                errors = [
                    error(
                        Path(folder, suffix),
                        suffix,
                        seed,
                        mixture(seed) if runs > RUNS else [habit],
                    )
                    for seed in range(runs)
                ]
                given = [found for found in errors if found is not None]
                cells.append(
                    f"{suffix} {len(given):2}/{runs} {max(given, key=abs, default=0):+5.1f}%"
                )
            print(f"{habit:26}", *cells, sep="  ")
