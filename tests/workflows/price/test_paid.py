"""Work that an earlier bill paid. A segment has four words, and each pays 1."""

import random
import uuid
from dataclasses import replace

import pytest

import xliffeval
from tests.job_files import WRITERS, Row, table


def document(name, count=10):
    return [
        Row(str(uuid.uuid5(uuid.NAMESPACE_OID, f"{name}{n}")), f"{name} {n} of ten", f"raw {n}")
        for n in range(count)
    ]


def done(rows, by="a"):
    return [replace(row, target=f"{row.offer} by {by}") for row in rows]


@pytest.fixture
def month(write, tmp_path):
    """Bills these files beside all earlier bills, and saves the bill without text or names."""
    (bills := tmp_path / "bills").mkdir()

    def price(files, **options):
        name = f"month-{len(list(bills.iterdir()))}"
        for file, rows in files.items():
            writer = WRITERS[file[file.rindex(".") :]]
            write(f"{name}/{file}", rows if isinstance(rows, str) else writer(file, rows))
        result = xliffeval.price(
            tmp_path / name, per_word=1, paid=bills, vendor_from="folder", text=False, **options
        )
        xliffeval.save(result, bills / f"{name}.json", no_text=True, anonymize=True)
        return result

    return price


def owed(result):
    return {total["vendor"]: total["amount"] for total in result["totals"] if total["amount"]}


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_growing_document_is_paid_once_whatever_its_name(month, suffix):
    chance, rows, paid = random.Random(suffix), document("one", 40), 0
    for number in range(4):
        for place in chance.sample(range(40), 12):
            rows[place] = replace(rows[place], target=f"text {place} of {number}")
        paid += owed(month({f"a/name {number}{suffix}": rows})).get("a", 0)
        assert paid == 4 * sum(row.target is not None for row in rows)


def test_only_the_new_rows_of_a_table_are_paid(month):
    rows, added = done(document("one", 20)), done(document("new", 2))
    month({"a/x.csv": rows})
    result = month({"a/y.csv": [added[0], *rows[:9], added[1], *rows[9:]]})
    assert owed(result) == {"a": 8}
    assert "Only its text shows" in result.findings[2]


@pytest.mark.parametrize(("suffix", "place"), [(".mqxliff", 0), (".sdlxliff", 7), (".csv", 19)])
@pytest.mark.parametrize("joins", [False, True])
def test_a_segment_that_was_split_or_joined_is_not_paid_again(month, suffix, place, joins):
    whole, (left, right, added) = done(document("one", 20)), done(document("new", 3))
    halves = [replace(left, source=f"one {place}"), replace(right, source="of ten")]
    parts = [*whole[:place], *halves, *whole[place + 1 :]]
    first, last = (parts, whole) if joins else (whole, parts)
    month({f"a/x{suffix}": first})
    assert owed(month({f"a/x{suffix}": [*last, added]})) == {"a": 4}


@pytest.mark.parametrize("suffix", [".csv", ".sdlxliff"])
@pytest.mark.parametrize(("dropped", "added"), [(0, 0), (2, 0), (0, 25), (2, 5)])
def test_a_table_that_was_sorted_is_not_paid_again(month, suffix, dropped, added):
    rows = done(document("one", 40))
    month({f"a/x{suffix}": rows})
    rows = rows[dropped:] + done(document("new", added))
    random.Random(added).shuffle(rows)
    assert owed(month({"a/y.csv": rows})).get("a", 0) == 4 * added


def test_a_sorted_table_with_repetitions_or_another_job_label(month, write):
    rows = done(document("one", 12)) * 3
    labels = [write(f"{job}.csv", f"file,job\nx.csv,{job}\n") for job in ("J1", "J2")]
    month({"a/x.csv": rows}, labels=labels[0])
    random.Random(1).shuffle(rows)
    assert owed(month({"a/x.csv": rows}, labels=labels[0])) == {}
    assert owed(month({"a/x.csv": rows[::-1]}, labels=labels[1])) == {"a": 144}


@pytest.mark.parametrize("name", ["a corrected", "z corrected"])
def test_a_correction_beside_its_paid_table_is_not_paid(month, name):
    rows = done(document("one"))
    month({"a/x.csv": rows})
    corrected = [*done(rows[:2], "again"), *rows[2:]]
    assert owed(month({"a/x.csv": rows, f"a/{name}.csv": corrected})) == {}


@pytest.mark.parametrize(
    ("job", "goes_on", "amount"), [("J1", False, 8), ("J2", True, 8), ("J2", False, 30)]
)
def test_an_old_file_in_a_new_job_does_not_cost_it_its_minimum(month, write, job, goes_on, amount):
    options = {"rates": write("rates.toml", "minimum_per_job = 30"), "job_from": "folder"}
    old, new = done(document("one")), done(document("two", 2))
    month({"a/J1/x.sdlxliff": old}, **options)
    files = {"x": old + new} if goes_on else {"x": old, "y": new}
    files = {f"a/{job}/{name}.sdlxliff": rows for name, rows in files.items()}
    assert owed(month(files, **options)) == {"a": amount}


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
@pytest.mark.parametrize("no_text", [False, True])
def test_a_copy_of_a_bill_among_the_deliveries_is_not_paid(write, tmp_path, suffix, no_text):
    may = xliffeval.price(write("may/x.csv", table("x", done(document("one")))), per_word=1)
    write("june/y.csv", table("y", done(document("two", 2))))
    xliffeval.save(may, tmp_path / f"june/copy.{suffix}", no_text=no_text)
    june = xliffeval.price(tmp_path / "june", per_word=1)
    assert "as bills" in june.warnings[0]
    assert owed(june) == {None: 8}


def test_work_that_is_held_between_two_vendors_is_headed_with_both(month):
    rows = done(document("one"), "nobody")
    result = month({"a/x.csv": rows, "b/x.csv": rows})
    assert (result.title, sorted(result.facts["Vendors"].split(", "))) == ("Bill", ["a", "b"])


def test_an_export_through_another_tool_is_not_paid_again(month):
    month({"a/x.sdlxliff": done(document("one"))})
    assert owed(month({"a/x.csv": done(document("one"))})) == {}


@pytest.mark.parametrize(("suffix", "shared"), [(".sdlxliff", 10), (".csv", 6)])
def test_a_sibling_that_shares_text_is_new_work(month, suffix, shared):
    one, other = done(document("one")), done(document("two"))
    other[:shared] = [replace(a, guid=b.guid) for a, b in zip(one[:shared], other, strict=False)]
    month({f"a/x{suffix}": one})
    assert owed(month({f"a/y{suffix}": other})) == {"a": 40}


def test_a_new_edition_from_the_tm_is_new_work(month):
    rows = done(document("one"))
    month({"a/x.csv": rows})
    assert owed(month({"a/x.csv": [replace(row, is_match=True) for row in rows]})) == {"a": 40}


def test_another_language_or_job_label_is_new_work(month, write):
    text = WRITERS[".sdlxliff"]("x", done(document("one")))
    labels = [write(f"{job}.csv", f"file,job\nx.sdlxliff,{job}\n") for job in ("J1", "J2")]
    assert owed(month({"a/x.sdlxliff": text}, labels=labels[0])) == {"a": 40}
    assert owed(month({"a/x.sdlxliff": text}, labels=labels[0])) == {}
    assert owed(month({"a/x.sdlxliff": text})) == {}
    assert owed(month({"a/x.sdlxliff": text}, labels=labels[1])) == {"a": 40}
    assert owed(month({"a/x.sdlxliff": text.replace('"de"', '"fr"')})) == {"a": 40}


def test_the_second_of_two_parallel_versions_is_paid(month):
    first, second = (done(document("one"), by) for by in "ab")
    month({"b/x.sdlxliff": second})
    stamped = {"a/x.sdlxliff": first, "b/x.sdlxliff": second}
    assert owed(month(stamped)) == {"a": 40}


def test_what_another_vendor_was_paid_for_is_said_and_can_be_overruled(month, write):
    month({"a/x.sdlxliff": done(document("one"))})
    again = {"b/x.sdlxliff": done(document("one"), "b")}
    result = month(again)
    assert owed(result) == {}
    assert "to a vendor of another name" in result.findings[2]
    labels = write("labels.csv", "file,pay_again\nx.sdlxliff,true\n")
    assert owed(month(again, labels=labels)) == {"b": 40}


def test_rows_without_text_are_known_by_their_file_and_id(bill, tmp_path):
    rows = [{"file": "a", "id": str(n), "words": 10} for n in range(5)]
    xliffeval.save(bill(rows, "per_word = 1"), tmp_path / "may.json")
    other = [row | {"file": "b", "words": 7} for row in rows]
    assert bill(other, "per_word = 1", paid=tmp_path / "may.json")["totals"][0]["amount"] == 35
    assert bill(rows, "per_word = 1", paid=tmp_path / "may.json")["totals"][0]["amount"] == 0


def test_a_stored_receipt_still_counts(write):
    """Bills are kept for years. This one paid the two rows below."""
    marks = "oM98OwAAAAAAAAAAj5BvOdYuixXK5hD02E8n0AAABAAAABgYAgAA"
    marks += "oM98OwAAAAAAAAAAi8I9yhheqh3VdWr7DT_tpQAABAAAAK6uAgAA"
    stored = write("may.json", f'{{"receipt": [{{"receipt": "xliffeval-paid-2:{marks}"}}]}}')
    delivery = write("x.csv", table("x", done(document("one", 2))))
    result = xliffeval.price(delivery, per_word=1, paid=stored)
    assert [(row["reason"], row["words"]) for row in result["unpaid"]] == [("already paid", 8)]
