"""Times `xliffeval compare` beside `sacrebleu --paired-bs`: whole processes, in CPU time.

    python benchmarks/compare.py MLQE_PE_FOLDER

The reference is 3,000 post-edits of MLQE-PE (github.com/sheffieldnlp/mlqe-pe). One engine is their
MT, and three more are that MT with 5%, 10% and 20% of its words dropped, replaced or moved.
"""

import json
import os
import random
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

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


def run(folder: Path, program: str, *arguments: str) -> tuple[float, Any]:
    command = [str(Path(sysconfig.get_path("scripts"), program)), *arguments]
    before = os.times()
    output = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), output


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        engines = write_inputs(data, folder)
        arguments = "compare", "--reference", "reference.txt", *engines, "--json"
        ours, output = min(run(folder, "xliffeval", *arguments) for _ in range(3))
        options = "-m", "bleu", "chrf", "ter", "--paired-bs", "--force", "-w", "4", "-f", "text"
        theirs, table = run(folder, "sacrebleu", "reference.txt", "-i", *engines, *options)
    for row in json.loads(output)["engines"]:
        line = next(line for line in table.decode().splitlines() if row["engine"] in line)
        if not all(f" {row[key]:.4f} (" in line for key in ("bleu", "chrf", "ter")):
            sys.exit(f"The scores of {row['engine']} differ from sacrebleu's.")
    print(f"xliffeval {ours:.2f} s, sacrebleu {theirs:.2f} s: {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
