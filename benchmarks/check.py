"""`check` with a glossary of 5,000 terms beside `analyze`, in CPU time on one core.

    python -m benchmarks.check MLQE_PE_FOLDER

The terms are words and word pairs of the sources, each with the word of the post-edits that goes
with it most closely. Nobody chose them, so far more segments fail than with a real glossary.
"""

import csv
import random
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from benchmarks.material import Triple, mlqe_pe, varied, write_study, xliffeval

SEGMENTS, TERMS = 100_000, 5000


def write_glossary(path: Path, triples: list[Triple]) -> Path:
    def words(text: str) -> list[str]:
        return [word for word in text.split() if len(word) > 4 and word.isalpha()]

    beside: dict[str, Counter[str]] = defaultdict(Counter)
    uses: Counter[str] = Counter()
    for source, _, post_edit in triples:
        terms = {*words(source), *map(" ".join, pairwise(words(source)))}
        uses.update(terms)
        for term in terms:
            beside[term].update(dict.fromkeys(words(post_edit), 1))
    written = Counter(word for *_, post_edit in triples for word in {*words(post_edit)})
    chosen = random.Random(1).sample(sorted(t for t in uses if uses[t] > 2 and beside[t]), TERMS)
    with path.open("w", encoding="utf-8", newline="") as stream:
        rows = csv.writer(stream)
        rows.writerow(["source", "target", "forbidden"])
        for number, term in enumerate(chosen):
            dice = {word: n / (uses[term] + written[word]) for word, n in beside[term].items()}
            ranked = sorted(dice, key=dice.__getitem__, reverse=True)
            rows.writerow([term, ranked[0], ranked[-1] if number % 10 == 0 else ""])
    return path


def main(folder: Path, triples: list[Triple]) -> None:
    study = write_study(folder / "study.mqxliff", varied(triples), SEGMENTS)
    glossary = write_glossary(folder / "terms.csv", triples)
    for command, *options in (["analyze"], ["check"], ["check", "--glossary", glossary]):
        done = xliffeval(command, study, *options, repeats=3)
        print(f"{command} {' '.join(options[:1])}: {done.cpu:.2f} s, {done.megabytes:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), mlqe_pe(Path(sys.argv[1])))
