"""Real files from CAT tools."""

import csv

import polars as pl
import pytest

import xliffeval
from xliffeval.formats.interface import Change


def manifest(shared):
    with (shared / "corpus/manifest.tsv").open(encoding="utf-8") as file:
        entries = list(csv.DictReader(file, delimiter="\t"))
    return [entry for entry in entries if not entry["file"].startswith(("pet/", "memoq-reports/"))]


@pytest.mark.filterwarnings("ignore:.*(Repaired|Joined|does not know|tracked changes)")
def test_every_file_gives_its_counts(shared):
    found, expected = {}, {}
    for entry in manifest(shared):
        name = entry["file"]
        pair = {"source_lang": "en", "target_lang": "de"} if "multilingual" in name else {}
        table = xliffeval.read(shared / "corpus" / name, **pair)
        time = table.select(pl.sum_horizontal("seconds", "review_seconds")).to_series()
        mt = str((table["origin"] == "mt").sum()) if entry["mt"] else ""
        found[name] = (len(table), (time > 0).sum(), round(time.sum(), 3), mt)
        expected[name] = (
            int(entry["segments"]),
            int(entry["timed"]),
            float(entry["seconds"]),
            entry["mt"],
        )
    assert len(found) > 75
    assert found == expected


def test_every_xliff_takes_a_patch(shared, read, patch):
    names = [entry["file"] for entry in manifest(shared)]
    names = [name for name in names if not name.endswith((".tmx", ".mqxlz", ".sdlppx"))]
    assert len(names) > 55
    for name in names:
        data = (shared / "corpus" / name).read_bytes()
        before = read(data)
        changed = [row for row in before[::2] if row.source]
        patched = patch(
            data, {(row.document, row.id): Change(row.source, "tm", 80) for row in changed}
        )
        ids = {(row.document, row.id) for row in changed}
        for old, new in zip(before, read(patched), strict=True):
            if (old.document, old.id) in ids:
                found = (new.id, new.target, new.suggestion, new.origin, new.match, new.status)
                assert found == (old.id, old.source, old.source, "tm", 80, "draft"), name
            else:
                assert (new.source, new.target, new.suggestion) == (
                    old.source,
                    old.target,
                    old.suggestion,
                ), name
