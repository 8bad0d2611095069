import io
from datetime import datetime

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xliffeval.formats.interface import Reading
from xliffeval.formats.registry import format_named
from xliffeval.segment import ORIGINS, STATUSES, Segment, to_table
from xliffeval.text import Tag

AWKWARD = [
    *"=+-@'\"\t\r\n ,;|{}\\\x01\u2028\ufeff😀",
    "{1}",
    "NA",
    "Total",
    "_x000D_",
    "1.0",
    "_: ",
]
words = st.lists(
    st.sampled_from(AWKWARD) | st.characters(codec="utf-8", exclude_characters="\0"),
    min_size=1,
    max_size=5,
).map("".join)
tags = st.builds(Tag, st.sampled_from(["open", "close", "empty"]), words, words)
texts = st.none() | words | st.lists(words | tags, max_size=4)
segments = st.builds(
    Segment,
    id=st.integers(1, 99).map(str),
    source=texts,
    suggestion=texts,
    target=texts,
    origin=st.sampled_from(ORIGINS),
    status=st.none() | st.sampled_from(STATUSES),
    match=st.none() | st.integers(2, 102),
    seconds=st.none() | st.integers(0, 10**8).map(lambda milliseconds: milliseconds / 1000),
    comments=st.none() | words,
)


@pytest.mark.parametrize("name", ["csv", "tsv", "xlsx", "jsonl", "parquet", "po"])
@settings(max_examples=30)
@given(st.lists(segments, min_size=1, max_size=4))
def test_what_is_written_is_read_back(name, rows):
    table, stream = to_table(rows), io.BytesIO()
    format_named(name).write(table, stream)
    back = format_named(name).read(io.BytesIO(stream.getvalue()), Reading())
    back = back if isinstance(back, pl.DataFrame) else to_table(list(back))
    assert back.rows() == table.rows()


@pytest.mark.parametrize("name", ["csv", "tsv", "po"])
def test_a_single_column_is_not_split_or_taken_for_a_comment(name):
    table, stream = pl.DataFrame({"source": ["a,b", "a;b", "_: a"]}), io.BytesIO()
    format_named(name).write(table, stream)
    back = format_named(name).read(io.BytesIO(stream.getvalue()), Reading())
    back = back if isinstance(back, pl.DataFrame) else to_table(list(back))
    assert back["source"].equals(table["source"])


@pytest.mark.parametrize("name", ["csv", "tsv", "xlsx", "jsonl", "parquet"])
def test_jobs_stages_and_exact_times_are_read_back(name):
    moment = datetime(2025, 1, 31, 9, 0, 1, 123000)
    columns = {"source": "Go", "job": "007", "stage": "revision", "modified": moment}
    table, stream = pl.DataFrame(columns | {"estimated_seconds": 1.234}), io.BytesIO()
    format_named(name).write(table, stream)
    assert format_named(name).read(io.BytesIO(stream.getvalue()), Reading()).equals(table)
