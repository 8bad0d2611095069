"""The samples tell one small job in each format."""

import random
import re
from datetime import datetime

import pytest

from xliffeval.errors import InputError
from xliffeval.segment import to_table
from xliffeval.text import Tag


def test_content_alone_tells_the_format(any_sample, format_of, read):
    data, name = any_sample
    assert format_of(data).name == name
    rows = read(data)
    assert not rows.warnings
    assert {(row.source_lang, row.target_lang) for row in rows} == {("en-GB", "de-DE")}
    assert read(data.decode().replace("\n", "\r\n").encode("utf-16")) == rows


@pytest.mark.parametrize(
    "name", ["memoq.mqxliff", "phrase.mxliff", "trados.sdlxliff", "standard.xlf", "version2.xlf"]
)
def test_the_same_job_in_every_tool(read, sample, name):
    rows = read(sample(name))
    table = to_table(rows)
    assert table["source"][0] == "Fill the kettle with {1}cold{2} water."
    assert table["suggestion"].to_list() == [
        "Füllen Sie den Kessel mit {1}kaltem{2} Wasser.",
        "Entkalken Sie den Wasserkocher einmal pro Woche.",
        None,
        "Der Deckel öffnet sich auf Knopfdruck.",
    ]
    assert table["target"][0] == "Füllen Sie den Wasserkocher mit {1}kaltem{2} Wasser."
    assert type(rows[1].target) is str
    assert rows.column("origin") == ["mt", "tm", None, "mt"]
    assert rows.column("match") == [None, 85, None, None]
    assert rows.column("engine") == ["engine-a", None, None, "engine-a"]
    assert table["tm"].to_list() == [None, "Appliances", None, None]
    assert rows.column("status") == ["confirmed"] * 3 + ["draft"]
    if name.endswith(("mqxliff", "mxliff")):
        assert rows.column("seconds") == [12.5, 8, 21, None]
    if not name.endswith("xlf"):
        assert (rows[0].translator, rows[0].modified) == (
            "translator-a",
            datetime(2025, 3, 4, 9, 1),
        )


def test_xtm(read, sample):
    rows = read(sample("xtm.xlf"))
    assert rows.column("match") == [101, 85, 83, None]
    assert rows[2].suggestion is None
    assert rows.column("locked") == [False, False, False, True]


def test_wordfast(read, sample):
    rows = read(sample("wordfast.txlf"))
    assert [(row.origin, row.match) for row in rows] == [("mt", None), ("tm", 85), (None, None)]
    assert rows.column("suggestion") == [None] * 3
    assert (rows[0].translator, rows[0].modified) == ("translator-a", datetime(2025, 3, 4, 9, 1))


def test_worldserver(read, sample):
    rows = read(sample("worldserver.xlf"))
    assert rows[0].source[1] == Tag("empty", "<b>")
    assert [(row.origin, row.match) for row in rows] == [("mt", None), ("tm", 85), ("tm", 101)]
    assert rows.column("locked") == [False, False, True]


def test_smartcat(read, sample):
    rows = read(sample("smartcat.xliff"))
    assert [(row.translator, row.locked, row.status) for row in rows] == [
        ("translator-a", False, "confirmed"),
        (None, True, "reviewed"),
    ]


def test_accept_sums_revisions_and_scores_against_the_first_version(read, sample):
    edited, untouched = read(sample("accept.xlf"))
    assert (edited.seconds, edited.origin, edited.engine) == (12.5, "mt", "engine-a")
    assert edited.suggestion == "Füllen Sie den Kessel mit kaltem Wasser."
    assert (untouched.status, untouched.seconds) == ("draft", None)
    assert untouched.suggestion == untouched.target


def mutated(data, chance):
    values = [
        b"",
        b"-1",
        b"1e999",
        b"nan",
        b"9" * 30,
        b"x",
        b"no",
        b"seg",
        b"1",
        b"0001-01-01T00:00+05",
    ]
    for _ in range(chance.randint(1, 3)):
        spans = [m.span() for m in re.finditer(rb"<(\w[\w:-]*)[^<>]*(/>|>.*?</\1>)", data)]
        spans += [m.span() for m in re.finditer(rb"<(\w[\w:-]*)[^<>]*(/>|>[^<]*</\1>)", data)]
        attributes = [m.span() for m in re.finditer(rb' [\w:-]+="[^"]*"', data)]
        contents = [m.span() for m in re.finditer(rb'(?<==")[^"]*|(?<=>)[^<>]+(?=</)', data)]
        if not (spans and attributes):
            break
        place = chance.randrange(len(data))
        (start, end), new = chance.choice(
            [
                (chance.choice(spans), b""),
                (chance.choice(attributes), b""),
                (chance.choice(contents), chance.choice(values)),
                (chance.choice(contents), chance.choice(values)),
                ([chance.choice(spans)[0]] * 2, data[slice(*chance.choice(spans))]),
                ((place, chance.choice([place + 1, len(data)])), chance.randbytes(1)),
            ]
        )
        data = data[:start] + new + data[end:]
    return data


def test_damaged_files_give_rows_or_a_message(any_sample, format_of, read):
    chance, readable = random.Random(0), 0
    for _ in range(100):
        data = mutated(any_sample[0], chance)
        try:
            rows = read(data) if format_of(data) else []
        except InputError:
            continue
        assert len(to_table(rows)) <= 30
        readable += 1
    assert readable > 30
