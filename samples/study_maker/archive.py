"""Writes samples/archive and samples/offer: an invented freelancer's Trados files.

The times come from a seeded model, and reach the files only as Trados's timestamps.

    python -m samples.study_maker.archive
"""

import random
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

from tests.stamped_files import Desk, Row, trados

SAMPLES = Path(__file__).parent.parent
SCRATCH_WPH = 480
CLIENTS = {"client-a": ("Engine A", 1.6), "client-b": ("Engine B", 1.2)}
"""Each one's engine, and how many times as fast it makes the work."""

ACTIONS = {
    "Clean {} with a soft, damp cloth": "Limpie {} con un paño suave y húmedo",
    "Check {} for cracks": "Compruebe que {} no tenga grietas",
    "Remove {} and rinse it": "Retire y enjuague {}",
    "Replace {} with an original spare part": "Sustituya {} por un repuesto original",
    "Let {} dry in the air": "Deje secar {} al aire",
    "Do not touch {}": "No toque {}",
    "Have {} inspected by a service centre": "Haga revisar {} en un centro de servicio",
    "Put {} back in place": "Vuelva a colocar {}",
}
PARTS = {
    "the filter": "el filtro",
    "the lid": "la tapa",
    "the water tank": "el depósito de agua",
    "the drip tray": "la bandeja de goteo",
    "the seal": "la junta",
    "the nozzle": "la boquilla",
    "the glass jug": "la jarra de cristal",
    "the handle": "el asa",
    "the base": "la base",
}
OCCASIONS = {
    "once a month": "una vez al mes",
    "after each use": "después de cada uso",
    "before you store the appliance": "antes de guardar el aparato",
    "when the red light flashes": "cuando parpadee la luz roja",
    "if you have not used it for a long time": "si lleva tiempo sin usarlo",
    "before you switch the appliance on": "antes de encender el aparato",
    "if you notice an unusual smell": "si nota un olor extraño",
    "after descaling": "después de descalcificar",
}
PRODUCTS = ("kettle", "blender", "steamer", "juicer", "iron", "humidifier", "mixer", "fryer")
PRODUCTS += ("dispenser", "heater", "grill", "cooker", "purifier")


def main() -> None:
    chance = random.Random(11)
    sentences = list(product(ACTIONS.items(), PARTS.items(), OCCASIONS.items()))
    chance.shuffle(sentences)

    def document(origin: str, engine: str, wph: float, count: int = 36) -> list[Row]:
        rows = []
        for _ in range(count):
            action, part, occasion = sentences.pop()
            source, target = (f"{action[n].format(part[n])} {occasion[n]}." for n in (0, 1))
            edited = origin == "scratch" or chance.random() > 0.2
            effort = 1 if origin == "scratch" else 1.125 if edited else 0.5
            seconds = len(source.split()) * 3600 / wph * effort * chance.lognormvariate(-0.045, 0.3)
            key = chance.getrandbits(128)
            rows.append(Row(source, target, origin, seconds, edited, key, engine=engine))
        return rows

    for number, name in enumerate(PRODUCTS):
        client = list(CLIENTS)[number // 2 % 2]
        engine, ratio = CLIENTS[client]
        origin, speed = ("scratch", 1.0) if number % 2 else ("mt", ratio)
        rows = document(origin, engine, SCRATCH_WPH * speed * chance.lognormvariate(0, 0.05))
        day = datetime(2026, 1, 12, 9) + timedelta(weeks=2 * number)
        desk = Desk(chance, day, "sample-translator", breaks=0.03)
        for row in rows:
            desk.visit(row)
        if name == PRODUCTS[-1]:
            desk.batch(rows)  # Confirm all, which spoils this job's stamps.
        _write(SAMPLES / "archive" / client, name, rows)
    job = document("mt", "Engine A", SCRATCH_WPH, count=100)
    _write(SAMPLES / "offer", "toaster", job)


def _write(folder: Path, name: str, rows: list[Row]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    text = trados(rows, f"{name}.docx", "es-ES")
    (folder / f"{name}.docx.sdlxliff").write_bytes(text.encode())


if __name__ == "__main__":
    main()
