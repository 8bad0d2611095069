"""Writes samples/gate. Texts, MT errors, times and ratings are all invented, from a seeded model.

Run `python -m samples.gate.make` from the repository's root.
"""

import csv
import random
from itertools import product
from pathlib import Path

from tests.memoq_files import unit, write

HERE = Path(__file__).parent

# Each is the source, the right translation and, for some, what the invented engine makes of it.
OPENINGS = [
    ("After {} minutes,", "Después de {} minutos,"),
    ("Every {} days,", "Cada {} días,"),
    ("In step {},", "En el paso {},"),
    ("If error {} appears,", "Si aparece el error {},"),
    ("Before the first use,", "Antes del primer uso,"),
    ("Once a week,", "Una vez por semana,"),
    ("When the light is on,", "Cuando la luz esté encendida,"),
    ("If the water runs low,", "Si queda poca agua,", "Si el agua corre baja,"),
]
VERBS = [
    ("clean", "limpie"),
    ("check", "compruebe"),
    ("remove", "retire"),
    ("replace", "sustituya"),
    ("dry", "seque"),
    ("inspect", "inspeccione"),
    ("wipe down", "repase", "limpie hacia abajo"),
]
PARTS = [
    ("the filter", "el filtro"),
    ("the lid", "la tapa"),
    ("the cable", "el cable"),
    ("the drip tray", "la bandeja de goteo"),
    ("the milk jug", "la jarra de leche"),
    ("the upper grid", "la rejilla superior"),
    ("the water tank", "el depósito de agua", "el tanque de agua"),
    ("the steam wand", "el tubo de vapor", "la varita del vapor"),
    ("the grounds drawer", "el cajón de posos", "los terrenos dibujante"),
]
ENDINGS = [
    ("with care.", "con cuidado."),
    ("as shown in the figure.", "como se muestra en la figura."),
    ("and close the door.", "y cierre la puerta."),
    ("and restart the machine.", "y reinicie la máquina."),
    ("and top up the beans.", "y añada café en grano.", "y encima de los frijoles."),
]


def sentence(parts: tuple[tuple[str, ...], ...], chance: random.Random) -> tuple[str, str, str]:
    """The source, the MT and the post-edit."""
    mt = [part[-1] if chance.random() < 0.85 else part[1] for part in parts]
    if chance.random() < 0.03:
        mt[-1] = mt[-1].split()[0] + "."
    number = chance.randint(2, 30)
    source, post_edit = (" ".join(part[side] for part in parts) for side in (0, 1))
    return source.format(number), " ".join(mt).format(number), post_edit.format(number)


def main() -> None:
    chance = random.Random(8)
    plans = chance.sample(list(product(OPENINGS, VERBS, PARTS, ENDINGS)), 812)
    sentences = [sentence(parts, chance) for parts in plans]
    with (HERE / "deliveries.csv").open("w", encoding="utf-8", newline="") as stream:
        table = csv.writer(stream, lineterminator="\n")
        header = "id source_lang target_lang origin use_case source suggestion target seconds"
        table.writerow([*header.split(), "mt_ok", "pe_ok"])
        for number, (source, mt, post_edit) in enumerate(sentences[:800], 1):
            wrong = len(set(post_edit.split()) - set(mt.split()))
            use_case, tolerated = ("assimilation", 3) if number % 2 else ("dissemination", 0)
            seconds = (len(source.split()) + 5 * wrong) * chance.lognormvariate(0.2, 0.3)
            sound = chance.random() < 0.98
            ratings = sound and wrong <= tolerated, sound
            row = [number, "en", "es", "mt", use_case, source, mt, post_edit, f"{seconds:.1f}"]
            table.writerow([*row, *("yes" if rating else "no" for rating in ratings)])
    job = [(source, mt) for source, mt, _ in sentences[800:]] + [
        (
            "Every 14 days, check the filter with care.",
            "Cada 4 días, compruebe el filtro con cuidado.",
        ),
        (
            "Once a week, dry <b>the lid</b> with care.",
            "Una vez por semana, seque la tapa con cuidado.",
        ),
    ]
    units = [
        unit(number, source, mt, suggestion=mt, status="MachineTranslated")
        for number, (source, mt) in enumerate(job, 1)
    ]
    write(HERE / "new-job.mqxliff", units, "care-leaflet.docx", "en", "es")


if __name__ == "__main__":
    main()
