"""Knows work again by the marks on earlier bills, whose columns are named `old_` here."""

from collections.abc import Iterator

import polars as pl

_SHARED_TEXT = 0.8
_FACTS = ("by_identity", "same_vendor", "same_job")
_MAX_CANDIDATES = 50
"""A menu's text may be in every document, and is no reason to compare them all."""


def recognized(marks: pl.DataFrame, earlier: pl.DataFrame) -> pl.DataFrame:
    """The `row` of each mark that is among the earlier ones, with the `_FACTS`.

    `marks` also have `copy`, which numbers their documents, whether they are `due`, and whether
    their version `counts`: one that is held must not use up the marks of one that would be paid.
    """
    ours = marks.with_row_index("row").with_columns(size=pl.len().over("copy"))
    earlier = earlier.with_row_index("mark").with_columns(size=pl.len().over("document"))
    earlier = earlier.select(pl.all().name.prefix("old_"))
    pairs = pl.concat(_alike_by_language(ours, earlier)).group_by("row", "old_mark").len("keys")
    alike = pairs.join(ours, "row").join(earlier, "old_mark")
    same = _one_to_one(_of_one_document(alike))
    found = [same, _resegmented(ours, earlier, same)]
    return pl.concat(rows.select("row", *_FACTS) for rows in found)


def _of_one_document(alike: pl.DataFrame) -> pl.DataFrame:
    """Leaves out the rows that two different documents merely share."""
    # The vendor and the job are hashed with the next lower source.
    comparable, pair = _agrees("lower"), ("copy", "old_document")
    by_identity = ((pl.col("identity") != 0) & _agrees("identity")).any()
    by_text = pl.len() >= _SHARED_TEXT * pl.min_horizontal("size", "old_size").first()
    is_version = by_identity | (by_text & ~_mostly_differs("offer", pl.lit(True)))
    same_vendor, same_job = (
        _agrees(name).filter(comparable).mean().fill_null(1) > 0.5
        for name in ("vendor", "job_name")
    )
    return alike.filter((is_version & ~_mostly_differs("job", comparable)).over(pair)).with_columns(
        by_identity=by_identity.over(pair),
        same_vendor=same_vendor.over(pair),
        same_job=same_job.over(pair),
        shared=pl.len().over(pair),
    )


def _one_to_one(alike: pl.DataFrame) -> pl.DataFrame:
    """So that of a test's parallel versions, no more count as paid than were."""
    best = ["due", "counts", _agrees("document"), "same_vendor", "shared", "keys"]
    alike = alike.sort("row", "old_mark").sort(best, descending=True, maintain_order=True)
    rows, used, chosen = set(), set(), []
    for place, (row, mark) in enumerate(alike.select("row", "old_mark").iter_rows()):
        if row not in rows and mark not in used:
            rows.add(row)
            used.add(mark)
            chosen.append(place)
    return alike[pl.Series(chosen, dtype=pl.UInt32)]


def _resegmented(ours: pl.DataFrame, earlier: pl.DataFrame, same: pl.DataFrame) -> pl.DataFrame:
    """Rows that stand where paid ones have gone, with as many words: they were split or joined."""
    facts = pl.col("copy", *_FACTS)
    gone = (
        earlier.join(
            same.select("old_mark", "row", facts), "old_mark", "left", maintain_order="left"
        )
        .with_columns(
            facts.forward_fill().backward_fill().over("old_document"),
            follows=pl.col("row").forward_fill().over("old_document"),
        )
        .filter(pl.col("row").is_null(), pl.col("copy").is_not_null())
        .group_by("copy", "follows")
        .agg(pl.col(_FACTS).first(), paid=pl.sum("old_words"), parts=pl.len())
    )
    is_known, gap = pl.col("row").is_in(same["row"].implode()), ["copy", "follows"]
    words = pl.col("words").cum_sum()
    # One segment with a new id in place of another is new, however long. A table has no ids.
    differs = (pl.int_range(1, pl.len() + 1) != pl.col("parts")) | ~pl.col("by_identity")
    fills_it = ((words == pl.col("paid")) & differs).any() & (words <= pl.col("paid"))
    return (
        ours.with_columns(follows=pl.when(is_known).then("row").forward_fill().over("copy"))
        .filter(~is_known)
        .join(gone, gap, nulls_equal=True, maintain_order="left")
        .filter(fills_it.over(gap))
    )


def _agrees(field: str) -> pl.Expr:
    return pl.col(field) == pl.col(f"old_{field}")


def _mostly_differs(field: str, comparable: pl.Expr) -> pl.Expr:
    known = comparable & (pl.col(field) != 0) & (pl.col(f"old_{field}") != 0)
    return _agrees(field).filter(known).mean().fill_null(1) < 0.5


def _alike_by_language(ours: pl.DataFrame, earlier: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Trados gives a document the same ids in every language. A table may name none."""
    yield pl.DataFrame(schema=dict.fromkeys(("row", "old_mark"), pl.UInt32))
    for (language, region), rows in ours.group_by("language", "region"):
        known = {"old_language": language, "old_region": region}
        fits = (pl.col(key).is_in([value, 0]) for key, value in known.items() if value)
        yield from _alike(rows, earlier.filter(True, *fits))


def _alike(ours: pl.DataFrame, earlier: pl.DataFrame) -> Iterator[pl.DataFrame]:
    """Pairs of `row` and `old_mark`, once for each key that agrees.

    Text counts only where one of the two has no identity.
    """
    known, was_known = pl.col("identity") != 0, pl.col("old_identity") != 0
    searches = [("identity", ours.filter(known), earlier)]
    for field in ("before", "after", "lower", "higher"):
        searches.append((field, ours.filter(~known), earlier))
        searches.append((field, ours.filter(known), earlier.filter(~was_known)))
    for field, rows, marks in searches:
        if rows.is_empty() or marks.is_empty():
            continue
        keys = marks.select("old_mark", "old_document", pl.col(f"old_{field}").alias(field))
        tried = [name for name in rows.columns if name.startswith(field)]
        rows = rows.unpivot(tried, index=["row", "copy"]).rename({"value": field})
        few = keys.filter(pl.int_range(pl.len()).over(field) < _MAX_CANDIDATES)
        candidates = rows.join(few, field).group_by("copy", "old_document").len()
        best = candidates.sort("len", "old_document", descending=True).group_by("copy")
        best_few = best.head(_MAX_CANDIDATES)
        pairs = rows.join(best_few, "copy").join(keys, ["old_document", field])
        yield pairs.select("row", "old_mark").unique()
