"""How often the gain's 95% interval holds a planted gain, and how often no gain is called one.

python -m benchmarks.coverage
"""

import numpy as np
import polars as pl

from xliffeval.intake.classify import timing
from xliffeval.settings import PAPER_OUTLIERS
from xliffeval.stats.gains import Gain, faster, gains

_BAND = pl.when(mt=1).then(pl.lit("mt")).otherwise(pl.lit("scratch"))


def simulate(gain: float, translators: int, rows: int, runs: int, seed: int = 0) -> list[Gain]:
    """The gain of each simulated study, with `rows` a side for each translator."""
    chance = np.random.default_rng(seed)
    shape = (runs, translators, 2, rows)
    run, person, is_mt, _ = np.indices(shape)
    words = np.ceil(chance.lognormal(2.5, 0.5, shape))
    pace = chance.lognormal(1.1, 0.3, (runs, translators, 1, 1))
    # Among several translators, the true gains differ around the planted one.
    own = 1 + gain / 100 + chance.normal(0, 0.1 * (translators > 1), (runs, translators, 1, 1))
    seconds = words * pace * chance.lognormal(0, 0.7, shape) / own**is_mt
    columns = {
        "run": run,
        "translator": person,
        "words": words,
        "seconds": seconds,
        "mt": is_mt,
    }
    table = pl.DataFrame({name: values.ravel() for name, values in columns.items()}).with_columns(
        pl.col("translator").cast(pl.String),
        band=_BAND,
        document=pl.lit("one"),
        file=pl.lit("one"),
        _delivered=True,
    )
    return gains(table.with_columns(_seconds=timing(PAPER_OUTLIERS)[0]), ["run"])


def rates(translators: int, rows: int, runs: int) -> tuple[float, float]:
    """Percent of runs that cover a true gain of 25%, and that establish a true gain of 0."""
    real, none = (simulate(gain, translators, rows, runs, seed=gain) for gain in (25, 0))
    return _covered(real), sum(gain.established for gain in none) / runs * 100


def past_jobs(translators: int, documents: int, shared: bool, runs: int) -> float:
    """Percent of runs that cover a true gain of 25%, with MT and scratch on different documents.

    The documents differ in length and difficulty. `shared` ones are the same for all translators.
    """
    chance = np.random.default_rng(documents)
    shape = (runs, translators, 2, documents, 20)
    run, person, is_mt, document, place = np.indices(shape)
    each = (runs, 1 if shared else translators, 2, documents, 1)
    words = np.ceil(chance.lognormal(2.5, 0.5, shape))
    pace = chance.lognormal(1.1, 0.3, (runs, translators, 1, 1, 1)) * chance.lognormal(0, 0.3, each)
    seconds = words * pace * chance.lognormal(0, 0.7, shape) / 1.25**is_mt
    name = (document * 2 + is_mt) * translators + (0 if shared else person)
    columns = {"run": run, "translator": person, "document": name, "mt": is_mt}
    columns |= {"words": words, "_seconds": seconds, "kept": place < chance.integers(8, 21, each)}
    table = pl.DataFrame({key: values.ravel() for key, values in columns.items()}).filter("kept")
    table = table.with_columns(pl.col("translator").cast(pl.String), band=_BAND, file="document")
    return _covered(gains(table, ["run"]))


def _covered(found: list[Gain]) -> float:
    intervals = [gain.estimate(faster) for gain in found]
    return sum(low <= 25 <= high for _, low, high in intervals) / len(found) * 100


if __name__ == "__main__":
    for translators in (1, 3, 8):
        for rows in (30, 100):
            covered, false = rates(translators, rows, 2000)
            print(f"{translators} x {rows} rows: {covered:.1f}% covered, {false:.1f}% false")
    for translators, shared in ((1, False), (3, False), (3, True)):
        for documents in (5, 20):
            covered = past_jobs(translators, documents, shared, 2000)
            print(f"{translators} x {documents} documents, {shared=}: {covered:.1f}% covered")
