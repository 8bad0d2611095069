"""Times `xliffeval compare` beside `sacrebleu --paired-bs`: whole processes, in CPU time.

    python -m benchmarks.compare MLQE_PE_FOLDER

The reference is 3,000 post-edits of MLQE-PE (github.com/sheffieldnlp/mlqe-pe). One engine is their
MT, and three more are that MT with 5%, 10% and 20% of its words dropped, replaced or moved.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from benchmarks.material import run, xliffeval

SEGMENTS = 3000
NOISE = (0, 0.05, 0.1, 0.2)


def write_inputs(data: Path, folder: Path) -> list[str]:
    """Returns the engines' file names."""
    outputs, references = (
        (data / "ro-en" / f"train.{side}").read_text("utf-8").splitlines()[:SEGMENTS]
        for side in ("mt", "pe")
    )
    (folder / "reference.txt").write_text("\n".join(references) + "\n", "utf-8")
    rng, vocabulary = random.Random(0), " ".join(outputs).split()
    names = [f"engine-{number}.txt" for number in range(len(NOISE))]
    for name, noise in zip(names, NOISE, strict=True):
        lines = []
        for words in map(str.split, outputs):
            for _ in range(sum(rng.random() < noise for _ in words[1:])):
                place = rng.randrange(len(words))
                word, change = words.pop(place), rng.randrange(4)
                if change == 0:
                    words.insert(rng.randint(0, len(words)), word)
                elif change > 1:
                    words.insert(place, rng.choice(vocabulary))
            lines.append(" ".join(words))
        (folder / name).write_text("\n".join(lines) + "\n", "utf-8")
    return names


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        engines = [folder / engine for engine in write_inputs(data, folder)]
        reference = folder / "reference.txt"
        ours = xliffeval("compare", "--reference", reference, *engines, "--json", repeats=3)
        options = "-m", "bleu", "chrf", "ter", "--paired-bs", "--force", "-w", "4", "-f", "text"
        theirs = run(sys.executable, "-m", "sacrebleu", reference, "-i", *engines, *options)
    for row in json.loads(ours.output)["engines"]:
        line = next(line for line in theirs.output.splitlines() if row["engine"] in line)
        if not all(f" {row[key]:.4f} (" in line for key in ("bleu", "chrf", "ter")):
            sys.exit(f"The scores of {row['engine']} differ from sacrebleu's.")
    print(f"xliffeval {ours.cpu:.2f} s, sacrebleu {theirs.cpu:.2f} s: {theirs.cpu / ours.cpu:.1f}x")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
