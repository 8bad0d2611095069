"""Writes samples/study: an invented productivity test whose times come from a seeded model.

python -m samples.study_maker.make
"""

import random
from datetime import datetime, timedelta
from difflib import SequenceMatcher
from pathlib import Path

from tests.memoq_files import document, unit

HERE = Path(__file__).parent
SECONDS_PER_WORD = {"a": 3.6, "b": 4.4, "c": 5.1, "d": 6.0}


def main() -> None:
    lines = []
    for name, seed in (("sentences.txt", 7), ("matches.txt", 8), ("care.txt", 9)):
        chance = random.Random(seed)
        lines += [(line, chance) for line in (HERE / name).read_text("utf-8").splitlines()[1:]]
    for turn, (letter, pace) in enumerate(SECONDS_PER_WORD.items()):
        name, units, no_matches = f"translator-{letter}", [], turn
        clock = datetime(2026, 9 + turn // 2, 14 + turn, 9)
        for number, (line, chance) in enumerate(lines, 1):
            rate, source, suggestion, *edits = line.split("|")
            target = edit if (edit := chance.choice(edits)) != "=" else suggestion
            changed = 1 - SequenceMatcher(None, suggestion, target).ratio()
            no_matches += rate == "-"
            from_scratch = rate == "-" and no_matches % 2 == 0
            effort = 1.0 if from_scratch else (0.38 if rate == "-" else 0.3) + 2.0 * changed
            seconds = len(source.split()) * pace * effort * chance.lognormvariate(0, 0.22)
            if (letter, number) == ("b", 22):
                seconds += 1900  # A lunch break with the editor left open.
            clock += timedelta(seconds=seconds)
            offer = {} if from_scratch else {"suggestion": suggestion}
            if rate != "-":
                offer["match"] = int(rate)
            units.append(unit(number, source, target, seconds, name, time=clock, **offer))
        path = HERE.parent / "study" / f"{name}.mqxliff"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(document(units, "coffee-machine-manual.docx", "en", "es").encode())


if __name__ == "__main__":
    main()
