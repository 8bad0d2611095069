"""Trains QE on MLQE-PE's training set, and scores it on test20 against the published HTER.

python -m benchmarks.qe FOLDER [--pair ro-en] [--backend neural] [--option NAME=VALUE]

FOLDER has a subfolder for each pair, such as ro-en, with train.{src,mt,pe} and
test20.{src,mt,hter}. The data is at https://github.com/sheffieldnlp/mlqe-pe.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

import xliffeval


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pair", action="append")
    parser.add_argument("--backend", default="light")
    parser.add_argument("--option", action="append", default=[])
    arguments = parser.parse_args()
    options = dict(option.split("=", 1) for option in arguments.option)
    print("| Pair | Held-out Pearson | Test Pearson | Test MAE | Constant MAE | Train | Predict |")
    print("|---|---|---|---|---|---|---|")
    for pair in arguments.pair or ["ro-en", "et-en", "en-de"]:
        print(f"| {pair} |", measure(arguments.folder / pair, arguments.backend, options))


def measure(folder: Path, backend: str, options: dict[str, str]) -> str:
    """The times are CPU seconds, of all threads."""
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model.qe")
        start = time.process_time()
        trained = xliffeval.qe_train(
            source=folder / "train.src",
            suggestion=folder / "train.mt",
            target=folder / "train.pe",
            output=model,
            backend=backend,
            options=options,
            jobs=1,
        )
        middle = time.process_time()
        predicted = xliffeval.qe_predict(
            source=folder / "test20.src", suggestion=folder / "test20.mt", model=model, jobs=1
        )
        end = time.process_time()
    scores = predicted.segments["qe"].to_numpy()
    truth = 1 - np.loadtxt(folder / "test20.hter")
    constant = trained.segments["_oracle"].mean()
    return (
        f"{trained['accuracy'][0]['pearson']:.3f} | {np.corrcoef(scores, truth)[0, 1]:.3f} | "
        f"{abs(scores - truth).mean():.3f} | {abs(constant - truth).mean():.3f} | "
        f"{middle - start:.1f} s | {end - middle:.1f} s |"
    )


if __name__ == "__main__":
    main()
