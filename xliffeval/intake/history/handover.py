"""What a person had finished in the copy that was sent out is not this vendor's translation."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import polars as pl

from xliffeval.bands import DONE_BEFORE, MAYBE_DONE, is_exact_match, unfinished
from xliffeval.formats.revisions import REVIEWED
from xliffeval.intake.history.revisions import (
    OF_NO_REVISION,
    SPELLED,
    decoded,
    final_targets,
    own_time,
    spelled,
)
from xliffeval.intake.history.versions import BATCH_ROWS, is_approved, last_person
from xliffeval.intake.normalize import DOCUMENT
from xliffeval.intake.offers import Offer

_BATCH_SECONDS = 3
_TELLING_SHARE = 0.2
_DONE: dict[str, Any] = {
    **dict.fromkeys(("sure", "was_approved", "was_rejected", "among_drafts"), pl.Boolean),
    **dict.fromkeys(("person", "last_person"), pl.String),
    "was_modified": pl.Datetime("us"),
    "earlier_seconds": pl.Float64,
}
Done: TypeAlias = dict[str, Any]
"""A cell of `_done`. It is not `sure` where only a status says so, as pre-translation sets one."""


def with_done(sent: pl.DataFrame) -> pl.DataFrame:
    """Adds `_done`, which is null unless a person finished the row, or may have."""
    status, exact = pl.col("status"), is_exact_match()
    finished = (
        unfinished().is_null() & pl.col("target").is_not_null() & (pl.col("_role") != "memory")
    )
    moment = pl.col("modified").dt.epoch("s") // _BATCH_SECONDS
    is_batch = pl.len().over(*DOCUMENT, moment) >= BATCH_ROWS
    edited = pl.coalesce(pl.col("suggestion") != pl.col("target"), ~pl.col("_as_offered"))
    shown = pl.col("seconds").is_not_null() | edited | (pl.col("_by_hand") & ~is_batch)
    sent = sent.with_columns(
        _finished=finished,
        _shown=(finished & shown & pl.col("locked").ne_missing(True)).fill_null(False),
    )
    finished, shown = pl.col("_finished"), pl.col("_shown")

    def share(rows: pl.Expr, among: pl.Expr) -> pl.Expr:
        return ((rows & among).sum() >= _TELLING_SHARE * among.sum()).over(DOCUMENT)

    # Where somebody has done more than type a title, the confirmed MT is their doing too.
    is_worked = share(shown, finished & ~exact) & shown.any().over(DOCUMENT)
    is_stamped = pl.col("modified").is_not_null()
    is_alike = is_stamped | ~(shown & is_stamped).any().over(DOCUMENT)
    accepted = finished & ~exact & is_worked & is_alike & pl.col("_by_hand").ne_missing(False)
    by_status = status.is_in(["confirmed", "reviewed"]) & ~pl.col("origin").is_in(["mt", "tm"])
    sent = sent.with_columns(
        _sure=pl.when(shown | accepted).then(True).when(finished, by_status).then(False)
    )
    # What pre-translation confirmed goes with the work around it.
    is_sure = pl.col("_sure").fill_null(False)
    beside = pl.when(~exact).then(is_sure)
    before, after = beside.forward_fill().backward_fill(), beside.backward_fill().forward_fill()
    is_inside = (before & after).over(DOCUMENT) & share(is_sure, ~exact)
    sent = sent.with_columns(
        _sure=pl.when(finished, exact, is_inside).then(True).otherwise("_sure")
    )
    done = pl.struct(
        sure="_sure",
        was_approved=status.eq_missing("reviewed"),
        was_rejected="_rejected",
        among_drafts=share(~finished, pl.col("locked").ne_missing(True)),
        person="translator",
        last_person=last_person(sent),
        was_modified="modified",
        earlier_seconds="seconds",
    )
    return sent.with_columns(_done=pl.when(pl.col("_sure").is_not_null()).then(done))


def with_earlier_work(table: pl.DataFrame, done: Mapping[int, tuple[Offer, Done]]) -> pl.DataFrame:
    """Adds `_sent`, which `settle_earlier_work` goes by once the labels are known."""
    if not done:
        return table
    rows = table[list(done)]
    texts = zip(decoded(rows, "source"), final_targets(rows), strict=True)
    cells = [
        (row, *map(was.get, _DONE), *spelled(source, offer.text, final))
        for (row, (offer, was)), (source, final) in zip(done.items(), texts, strict=True)
    ]
    sent = pl.DataFrame(cells, {"_row": pl.UInt32, **_DONE, **SPELLED}, orient="row")
    places = pl.int_range(table.height, dtype=pl.UInt32, eager=True).to_frame("_row")
    sent = places.join(sent, "_row", "left", maintain_order="left").drop("_row")
    return table.with_columns(_sent=sent.to_struct())


def settle_earlier_work(table: pl.DataFrame, billing: bool) -> pl.DataFrame:
    """Such a row is a revision if it was approved or changed, and otherwise does not count."""
    if "_sent" not in table:
        return table

    def sent(name: str) -> pl.Expr:
        return pl.col("_sent").struct.field(name)

    def text(name: str) -> pl.Expr:
        return sent(name).fill_null("").str.strip_chars()

    role, was_done = pl.col("_role"), sent("sure").is_not_null()
    changed = text("suggestion") != text("target")
    still_rejected = (pl.col("_rejected") & sent("was_rejected")).fill_null(False)
    approved = is_approved() & ~sent("was_approved") & ~still_rejected
    last = last_person(table)
    newcomer = pl.when(last.ne_missing(sent("last_person"))).then(last)
    stamped = newcomer.is_not_null() & pl.col("modified").ne_missing(sent("was_modified"))
    is_own = (last == sent("person")).fill_null(False) & ~approved
    revised = (changed | approved | stamped) & ~is_own & unfinished().is_null()
    # A copy in which nothing was left to do may be this very delivery.
    is_twin = (was_done & ~revised | pl.col("locked") | unfinished().is_not_null()).all()
    sure = sent("sure") & ~is_twin.over(DOCUMENT)
    doubtful = ~sure & (sent("sure") | ((approved | sent("among_drafts")) & ~pl.col("_given")))
    doubtful &= sent("sure") | (pl.col("origin") != "mt")
    counts = (
        role.is_in(["revision", "handover"]).fill_null(False)
        | sure
        | (doubtful & approved & ~pl.lit(billing))
    )
    counts = (was_done & role.ne_missing("delivered") & counts).fill_null(False)
    is_revision = counts & (revised | role.eq_missing("revision"))
    is_held = ~counts & doubtful & role.is_null() & pl.lit(billing)
    withheld = (
        pl.when(counts, ~is_revision)
        .then(pl.lit(DONE_BEFORE))
        .when(is_held)
        .then(pl.lit(MAYBE_DONE))
    )
    changes = {
        **{name: sent(name) for name in SPELLED},
        **dict.fromkeys((name for name in (*OF_NO_REVISION, *REVIEWED) if name in table), None),
        "stage": pl.lit("revision"),
        "origin": pl.lit("unknown"),
        "translator": pl.coalesce(newcomer, newcomer.drop_nulls().first().over(DOCUMENT)),
        "seconds": own_time(sent("earlier_seconds")),
    }
    table = table.with_columns(
        _is_revision=is_revision, _withheld=pl.coalesce(withheld, "_withheld")
    )
    return table.with_columns(
        *(pl.when("_is_revision").then(new).otherwise(n).alias(n) for n, new in changes.items()),
        _translated_by=pl.when("_is_revision").then(sent("person")),
    ).drop("_sent", "_is_revision")
