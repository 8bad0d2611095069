"""prepare, then editing with a planted gain, then analyze and price --fair."""

import json
import random

import pytest
from lxml import etree

from tests import memoq_files
from tests.cat_files import write_tm

GAIN = 25
SECONDS_PER_WORD = {"a": 3, "b": 4, "c": 5, "d": 3.5, "e": 6, "f": 4.5}


def edit_in_memoq(sent, returned, pace, difficulty, chance):
    """The translator sees only the file. Like Trados, this tool keeps no suggestion afterwards."""
    tree = etree.parse(sent)
    for unit in tree.iter("{*}trans-unit"):
        if unit.get("translate") == "no":
            continue
        source, target = unit.findtext("{*}source"), unit.find("{*}target")
        speed = {"MachineTranslated": 1 + GAIN / 100, "PreTranslated": 2, "NotStarted": 1}
        seconds = len(source.split()) * pace * difficulty[source] * chance.lognormvariate(0, 0.2)
        commit = unit.find(".//{*}commitinfo")
        commit.set("editingtime", f"{1000 * seconds / speed[unit.get('{MQXliff}status')]:.0f}")
        commit.set("username", "same-login")
        target.text = source.upper()
        unit.set("{MQXliff}status", "ManuallyConfirmed")
        unit.set("{MQXliff}translatorcommitusername", "same-login")
        etree.strip_elements(unit, "{MQXliff}insertedmatch")
    returned.parent.mkdir(exist_ok=True)
    tree.write(returned)


def test_the_planted_gain_comes_back(cli, tmp_path):
    chance = random.Random(3)
    sources = [
        " ".join(f"w{chance.randrange(10**6)}" for _ in range(chance.randint(5, 25)))
        for _ in range(260)
    ]
    write_tm(tmp_path / "tm.tmx", *((source, source.upper()) for source in sources[:20]))
    # Repetitions and near-repetitions are quick, and would inflate whichever side got them.
    again = [*sources[30:40], *(f"{source} too" for source in sources[40:50])]
    difficulty = dict.fromkeys(again, 0.1) | {s: chance.lognormvariate(0, 0.3) for s in sources}
    sources += again
    memoq_files.write(tmp_path / "job.mqxliff", [memoq_files.unit(*u) for u in enumerate(sources)])
    (tmp_path / "mt.txt").write_text("".join(f"{source.upper()} extra\n" for source in sources))

    people = ",".join(SECONDS_PER_WORD)
    ran = cli("prepare", "job.mqxliff", "--tm", "tm.tmx", "--mt", "mt.txt", "--translators", people)
    assert ran.exit_code == 0
    for name, pace in SECONDS_PER_WORD.items():
        (sent,) = (tmp_path / "prepared" / name).iterdir()
        edit_in_memoq(sent, tmp_path / "back" / sent.name, pace, difficulty, chance)

    labels, before = ("--labels", "prepared/labels.csv"), ("--before", "prepared")
    for options in (labels, (*labels, *before)):
        analysis = json.loads(cli("analyze", "back", *options, "--json").stdout)
        bands = {row["band"]: row for row in analysis["bands"]}
        assert {band: row["segments"] for band, row in bands.items()} == {
            "100": 20 * 6,
            "mt": 120 * 6,
            "scratch": 120 * 6,
        }
        assert bands["mt"]["gain"] == pytest.approx(GAIN, abs=3)
        assert 0 < bands["mt"]["gain_low"] < GAIN < bands["mt"]["gain_high"]
        assert {row["translator"] for row in analysis["translators"]} == set(SECONDS_PER_WORD)
        assert not analysis["warnings"]
    # Each MT suggestion had one word too many.
    assert bands["mt"]["ter"] == pytest.approx(100 * 120 * 6 / bands["mt"]["words"])

    fair = json.loads(cli("price", "back", *labels, "--fair", "--json").stdout)
    discount = next(row for row in fair["discounts"] if row["band"] == "mt")
    assert discount["break_even"] == pytest.approx(20, abs=2)
    assert discount["supported"]
