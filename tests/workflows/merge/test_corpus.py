"""Real CAT files go out to Word and Excel, and come back with just the reviewer's changes."""

import io
import itertools
import json
import random
import re
import subprocess
import zipfile
from pathlib import Path
from xml.etree.ElementTree import canonicalize

import polars as pl
import pytest
from lxml import etree

import xliffeval
from tests.review_files import COMMENT, opened
from xliffeval.formats.revisions import final_text
from xliffeval.formats.tables.cells import with_native_code
from xliffeval.intake.batch import collect
from xliffeval.settings import Settings

FOLDERS = ("memoq", "sdlxliff", "mxliff", "xliff12", "xliff2", "packages")
KEPT = ["source", "match", "engine", "seconds", "review_seconds", "modified", "locked"]
MARKER = r"\{\d+[}>]|<\d+\}"
each_kind = pytest.mark.parametrize("kind", ["docx", "xlsx"])


def rows_of(path):
    return with_native_code(final_text(collect(path, Settings(jobs=1), scored=False).table))


@pytest.fixture(scope="module")
def corpus(shared, tmp_path_factory):
    """Each file with its rows, and the stem of its two review tables."""
    folder, files = tmp_path_factory.mktemp("tables"), []
    for path in sorted(p for name in FOLDERS for p in (shared / "corpus" / name).iterdir()):
        try:
            rows = rows_of(path)
        except xliffeval.InputError:
            continue
        for kind in ("docx", "xlsx"):
            xliffeval.convert(path, folder / f"{path.name}.{kind}", to=f"review-{kind}")
        files.append((path, rows, folder / path.name))
    assert len(files) > 60
    return files


@each_kind
def test_out_and_straight_back_changes_nothing(corpus, kind, tmp_path):
    for path, _, table in corpus:
        result = xliffeval.merge(path, tmp_path, edits=f"{table}.{kind}")
        assert result["changes"] == [], path.name
        assert documents(tmp_path / path.name) == documents(path)


def documents(path):
    if not zipfile.is_zipfile(path):
        return [path.read_bytes()]
    with zipfile.ZipFile(path) as archive:
        return [archive.read(info) for info in archive.infolist()]


def edit(table, rows, seed):
    """Adds a word to some open rows, and a comment to one. Returns them."""
    chance = random.Random(seed)
    free = [n for n, locked in enumerate(rows["locked"]) if not locked]
    chosen = chance.sample(free, min(len(free), 12))
    for number in chosen:
        parts = re.split(f"({MARKER}| )", table.get(number) or table.get(number, 1))
        parts[2 * chance.randrange(len(parts) // 2 + 1)] += f"Zq{number}é&x"
        table.set(number, "".join(parts), by=chance.choice(["Ana", None]))
    if chosen:
        table.set(chosen[0], table.get(chosen[0], COMMENT) + "\nWhy <so>?", COMMENT)
    return chosen


def check(path, rows, chosen, edits, folder, schemas):
    result = xliffeval.merge(path, folder, edits=edits)
    outcomes = [(row["id"], row["outcome"]) for row in result["changes"]]
    assert outcomes == [(rows["id"][number], "changed") for number in sorted(chosen)], path.name
    after = rows_of(folder / path.name)
    assert (rows["target"].ne_missing(after["target"])).arg_true().to_list() == sorted(chosen)
    for number in chosen:
        old, new = rows.row(number, named=True), after.row(number, named=True)
        assert new["target"].replace(f"Zq{number}é&x", "") == (old["target"] or old["source"] or "")
        assert new["status"] == "draft", (path.name, new)
        assert new["excluded"] not in ("untouched draft", "untranslated"), (path.name, new)
        assert (
            old["suggestion"] in (None, old["source"]) or new["suggestion"] == old["suggestion"]
        ), path.name
        assert set((old["comments"] or "").splitlines()) <= set(
            (new["comments"] or "").splitlines()
        )
    assert not chosen or "Why <so>?" in after["comments"][chosen[0]]
    assert after.select(KEPT).rows() == rows.select(KEPT).rows(), path.name
    # Where nobody had worked yet, only the rest of the document says "scratch" or "unknown".
    known = (rows["status"] != "untranslated") | rows["origin"].is_in(["mt", "tm"])
    assert after.filter(known)["origin"].equals(rows.filter(known)["origin"]), path.name
    others = ~pl.int_range(pl.len()).is_in(chosen)
    assert after.filter(others)["suggestion"].equals(rows.filter(others)["suggestion"]), path.name
    changed = 0
    for old, new in zip(documents(path), documents(folder / path.name), strict=True):
        if old != new and (tree := parsed(old)) is not None:
            for schema in schemas:
                assert schema(parsed(new)) or not schema(tree), (path.name, schema.error_log)
            changed += len(units(tree) - units(parsed(new)))
    assert changed <= len(chosen), path.name


def parsed(data):
    try:
        return etree.parse(io.BytesIO(data), etree.XMLParser(huge_tree=True))
    except etree.XMLSyntaxError:
        return None


def units(tree):
    found = tree.iter("{*}trans-unit", "{*}unit")
    return {canonicalize(etree.tostring(unit, with_tail=False)) for unit in found}


@each_kind
def test_exactly_the_edited_rows_change(corpus, kind, schemas, tmp_path):
    for seed, (path, rows, table) in enumerate(corpus):
        sheet = opened(table.with_name(f"{table.name}.{kind}"))
        chosen = edit(sheet, rows, f"{kind}{seed}")
        check(path, rows, chosen, sheet.save(tmp_path / f"back.{kind}"), tmp_path, schemas)


def test_edits_made_and_saved_in_libreoffice(corpus, schemas, program, tmp_path):
    program("soffice")
    small, work = [entry for entry in corpus if entry[1].height <= 40][::4], {}
    for (_, rows, table), kind in itertools.product(small, ("docx", "xlsx")):
        free = (~rows["locked"].fill_null(False) & rows["target"].is_not_null()).arg_true()
        work[f"{table}.{kind}"] = random.Random(table.name).sample(list(free), min(len(free), 5))
    command = [program("/usr/bin/python3"), Path(__file__).with_name("in_libreoffice.py"), tmp_path]
    subprocess.run(command, input=json.dumps(work), text=True, check=True, timeout=600)
    for (path, rows, table), kind in itertools.product(small, ("docx", "xlsx")):
        chosen, back = work[f"{table}.{kind}"], f"{table}-back.{kind}"
        check(path, rows, chosen, back, tmp_path / "out", schemas)
