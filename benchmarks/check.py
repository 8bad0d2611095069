"""`check` with a glossary of 5,000 terms beside `analyze`, in CPU time on one core.

    python -m benchmarks.check MLQE_PE_FOLDER

The terms are words and word pairs of the sources, each with the word of the post-edits that goes
with it most closely. One glossary has those that are followed best, as a real one is followed. The
other is drawn at random, so that over half the segments fail.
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


def entries(triples: list[Triple]) -> list[list[str]]:
    """Source, target and for a tenth a forbidden target, the best followed first."""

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
    found = []
    for number, term in enumerate(sorted(t for t in uses if uses[t] > 2 and beside[t])):
        dice = {word: n / (uses[term] + written[word]) for word, n in beside[term].items()}
        ranked = sorted(dice, key=dice.__getitem__, reverse=True)
        found.append([term, ranked[0], ranked[-1] if number % 10 == 0 else ""])
    return sorted(found, key=lambda entry: -beside[entry[0]][entry[1]] / uses[entry[0]])


def main(folder: Path, triples: list[Triple]) -> None:
    study = write_study(folder / "study.mqxliff", varied(triples), SEGMENTS)
    terms, runs = entries(triples), {"analyze": ["analyze"], "check": ["check"]}
    for name, chosen in (
        ("followed", terms[:TERMS]),
        ("random", random.Random(1).sample(terms, TERMS)),
    ):
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([["source", "target", "forbidden"], *chosen])
        runs[f"check, {name} glossary"] = ["check", "--glossary", stream.name]
    for name, arguments in runs.items():
        done = xliffeval(*arguments, study, repeats=3)
        print(f"{name}: {done.cpu:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), mlqe_pe(Path(sys.argv[1])))
