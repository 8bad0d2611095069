import io
from pathlib import Path

import pytest

import xliffeval
from xliffeval.errors import InputError
from xliffeval.formats.interface import Reading

pet = pytest.importorskip("xliffeval_pet", reason="install it: pip install -e plugins/pet")
SAMPLE = Path(__file__).parents[1] / "sample.per"


def test_visits_add_up_and_the_last_gives_the_text():
    rows = xliffeval.read(SAMPLE)
    assert rows.select("origin", "status", "translator", "engine", "seconds").rows() == [
        ("mt", "confirmed", "translator-a", "engine-a", 66.546),
        ("mt", "confirmed", "translator-a", "engine-a", 3.0),
        ("scratch", "confirmed", "translator-a", None, 41.25),
        ("mt", "untranslated", None, "engine-a", None),
    ]
    assert rows.select("suggestion", "target").row(0) == (
        "Llene la tetera con agua fresca.",
        "Llene el hervidor con agua limpia.",
    )


def test_a_time_that_is_none_is_refused_with_its_line():
    damaged = SAMPLE.read_bytes().replace(b"4s,46", b"soon")
    with pytest.raises(InputError, match="line 15"):
        list(pet.read(io.BytesIO(damaged), Reading()))


def test_a_real_job_gives_its_counts(shared):
    rows = xliffeval.read(shared / "corpus/pet/antonio.per")
    assert (rows.height, rows["seconds"].count(), (rows["origin"] == "mt").sum()) == (50, 50, 50)
    assert rows["seconds"].sum() == pytest.approx(5058.093, abs=1e-6)
