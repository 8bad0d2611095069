"""Tells the translator's version of a segment from the suggestion and from a reviewer's."""

from collections.abc import Collection, Sequence

import polars as pl

from xliffeval.formats.xml import Element
from xliffeval.formats.xml.markup import Markup, Revision
from xliffeval.segment import TEXTS, Segment
from xliffeval.text import Text, decode, encode

REVIEWED = ("reviewed_target", "reviewed_tags")


def authors(revisions: Collection[Revision]) -> list[str | None]:
    """In the order in which they began."""
    return list(dict.fromkeys(r.author for r in sorted(revisions, key=lambda r: r.time)))


def apply_tracking(
    segment: Segment,
    markup: Markup,
    target: Element | None,
    editors: Collection[str | None],
    reviewers: Sequence[str | None],
) -> None:
    """Undo the reviewers' changes in the target, and everyone's to get a missing suggestion."""
    final = segment.target
    if segment.suggestion is None and len(reviewers) < len(editors):
        before = markup.text(target, editors)
        if before and before != segment.source:
            segment.suggestion = before
            segment.origin = segment.origin or "unknown"
    if reviewers:
        keep_translators_version(segment, markup.text(target, reviewers), final, reviewers[-1])


def keep_translators_version(
    segment: Segment, own: Text | None, final: Text | None, reviewer: str | None = None
) -> None:
    """Call this last, so that the reviewer's tags are numbered as the row's other texts are."""
    mark_reviewed(segment, reviewer, overwritten=not own)
    if own and own != final:
        segment.target = own
        spelled, tags = encode((segment.source, segment.suggestion, own, final))
        reviewed = zip(REVIEWED, (spelled[-1] or "", tags), strict=True)
        segment.extra = {**(segment.extra or {}), **dict(reviewed)}


def mark_reviewed(segment: Segment, reviewer: str | None, overwritten: bool) -> None:
    if reviewer:
        segment.extra = {**(segment.extra or {}), "reviewer": reviewer}
        segment.overwritten = overwritten


def final_text(table: pl.DataFrame) -> pl.DataFrame:
    """The table with the reviewer's text as `target`, wherever a reviewer changed a row."""
    if REVIEWED[0] not in table.columns:
        return table
    changed = table[REVIEWED[0]].is_not_null()
    rows = []
    for row in table.filter(changed).iter_rows(named=True):
        earlier = [decode(row.get(name), row.get("tags")) for name in TEXTS[:2]]
        spelled, tags = encode([*earlier, decode(row[REVIEWED[0]], row.get(REVIEWED[1]))])
        rows.append([*spelled, tags])
    return table.drop(REVIEWED, strict=False).with_columns(
        table[name].clone().scatter(changed.arg_true(), pl.Series(values, dtype=pl.String))
        for name, values in zip((*TEXTS, "tags"), zip(*rows, strict=True), strict=False)
        if name in table.columns
    )
