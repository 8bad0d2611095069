"""Estimates editing time from the dates with which CAT tools stamp each segment.

A row took the time from its translator's previous stamp, in any file, to the end of its own first
visit. `_stamps` says what a row's `_created` marks: the `start` or the `end` of the first visit,
or just the `last` confirmation. `modified` always marks the end of the last visit.
"""

import polars as pl

BATCH = "too many rows were stamped in a batch, by somebody else or not at all"
SECOND_PASS = "a second pass replaced the stamps of the first"
TOO_QUICK = "the stamps are too close together for a first pass"

_READING = 0.2
"""Seconds a word. Stamps that follow each other faster are a machine's."""
_SKIMMING = 0.6
"""Seconds a word. A file's first stamps that come faster are of fetching MT, not of editing it."""
_QUICKEST_EDITING, _QUICKEST_TYPING = 1.5, 2.2
"""Seconds a word. If most of a person's last stamps come faster, they may be a read-through's."""
_QUICKER = 2.5
"""So may those of a document that is this many times as quick as the person's others."""
_QUICK, _COST_OF_EDITING, _ROWS_A_SIDE = 3.0, 1.4, 10
"""So may those under this many seconds a word, if edited MT took hardly longer than unedited."""
_IN_ORDER = 0.8
"""The share of last stamps that must follow the row before."""
_STAMPED = 0.9
"""The share of a document's MT, fuzzy and scratch rows that must have a sound stamp."""
_FEW_ROWS = 30
"""A file's shorter documents are tested together."""
_BREAK_SECONDS, _IDLE_SECONDS = 120, 300
_BREAK_SCORE = 3.5
"""The usual limit of a robust z-score. A break is long, and also this unlike the person's pace."""
_TOUCHED = 1.5
"""Rows that take this many times the usual pace hold the time of the row before them too."""
_SESSION, _RECENT = 3600, 30 * 86400

_FILE = ("person", "file")
_PART = (*_FILE, "part")


def with_estimates(table: pl.DataFrame) -> pl.DataFrame:
    """Adds `estimated_seconds`, and `_unfit`: why a document's stamps give none. Needs `band`."""
    stored = (
        pl.col("estimated_seconds") if "estimated_seconds" in table else pl.lit(None, pl.Float64)
    )
    given = pl.when(stored > 0).then(stored)
    if "_stamps" not in table or not table["_stamps"].count():
        return table.with_columns(estimated_seconds=given, _unfit=pl.lit(None, pl.String))
    rows = _with_fitness(_with_gaps(_with_ends(_own_stamps(_stamped_rows(table)))))
    places = pl.select(row=pl.int_range(table.height, dtype=pl.UInt32))
    found = places.join(rows, on="row", how="left", maintain_order="left")
    return table.with_columns(
        estimated_seconds=pl.coalesce(given, found["seconds"]), _unfit=found["unfit"]
    )


def _stamped_rows(table: pl.DataFrame) -> pl.DataFrame:
    """The rows that somebody may have spent time on, with names as numbers and dates as seconds."""
    match = (pl.col("origin") == "tm") & (pl.col("match") < 100)
    is_work = (match | pl.col("band").is_in(["mt", "scratch"])).fill_null(False)
    # A document may not say where any of its rows came from. A TM is no document.
    is_untold = (pl.col("band") == "unknown") & pl.col("document").is_not_null()
    is_work |= is_untold & ~is_work.any().over("file", "document")
    is_revision = pl.col("band") == "revision"
    reviewed = pl.col("status").eq_missing("reviewed") & ~is_revision
    # In Trados, a row that is not known to be a person's work bears its TM entry's dates.
    by_hand = pl.col("_by_hand").fill_null(pl.col("_stamps") != "start")
    # A tool stamps a repetition when its first occurrence is confirmed.
    is_sound = by_hand & (pl.col("band") != "repetition")
    # A reviser's file, like a second version that is held, bears the translator's stamps again.
    is_revisers = pl.col("_modified_by") == pl.col("translator")
    is_copy = pl.col("_withheld").is_not_null() | (is_revision & is_revisers.ne_missing(True))
    unedited = pl.coalesce(pl.col("fms") == 100 if "fms" in table else None, "_as_offered")
    return (
        table.lazy()
        .with_row_index("row")
        .filter(
            pl.col("_stamps").is_not_null().any().over("file"),
            ~is_copy,
            pl.col("locked").ne_missing(True),
            pl.col("status").ne_missing("untranslated"),
        )
        .select(
            "row",
            "words",
            pl.col("file", "document", "band").hash(),
            *(_number(name) for name in ("translator", "_created_by", "_modified_by")),
            place=pl.int_range(pl.len()),
            first=pl.when(is_sound, ~is_revision).then(pl.col("_created").dt.epoch("ms") / 1000),
            last=pl.when(is_sound, ~reviewed).then(pl.col("modified").dt.epoch("ms") / 1000),
            marks="_stamps",
            quickest=pl.when(band="scratch").then(_QUICKEST_TYPING).otherwise(_QUICKEST_EDITING),
            is_work=is_work & pl.col("_delivered"),
            is_translation=~is_revision,
            reviewed=reviewed,
            unedited=pl.when(band="mt").then(unedited),
        )
        .collect(engine="in-memory")
    )


def _number(name: str) -> pl.Expr:
    return pl.when(pl.col(name).is_not_null()).then(pl.col(name).hash()).alias(name)


def _own_stamps(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `person`, and keeps only the stamps which that person left by hand."""
    for stamp, by in (("first", "_created_by"), ("last", "_modified_by")):
        rows = rows.sort(by, stamp, "row")
        gap = pl.when(pl.col(by) == pl.col(by).shift()).then(pl.col(stamp).diff())
        # A start is followed by its row's time, and an end follows it.
        words = pl.min_horizontal("words", pl.col("words").shift())
        quick = (gap <= (words * _READING).clip(0.5, 2)).fill_null(False)
        middle = quick & quick.shift(-1, fill_value=False)
        batch = middle | middle.shift(1, fill_value=False) | middle.shift(-1, fill_value=False)
        if stamp == "first":
            usual = pl.when("is_work").then(pl.col("gap") / pl.col("words")).median()
            batch |= (usual.over(by, "file") < _SKIMMING).fill_null(False)
        rows = rows.with_columns(gap=gap).with_columns(pl.when(~batch).then(stamp)).drop("gap")
    translator, creator, modifier = map(pl.col, ("translator", "_created_by", "_modified_by"))
    # Labels and aliases may have given the translator another name than the stamps have.
    person = (
        pl.when((translator == creator) | (translator == modifier))
        .then(translator)
        .when(pl.col("first").is_not_null())
        .then(pl.coalesce(creator, modifier))
        .otherwise(modifier)
    )
    others = pl.when(pl.col("marks") == "end", creator != person).then("first")
    # Changing what a colleague has just finished is revising it. An old date is a TM entry's.
    is_revising = (pl.col("last") - others < _RECENT).fill_null(False)
    return rows.with_columns(
        person=person,
        first=pl.when(pl.coalesce(creator, modifier) == person).then("first"),
        last=pl.when(modifier == person, ~is_revising).then("last"),
        creators_end=others,
    )


def _with_ends(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `end`, and `is_last` where that may be the end of a later visit than the first."""
    first, last, marks = pl.col("first"), pl.col("last"), pl.col("marks")
    # Phrase takes the two stamps from different clocks.
    lag = pl.when(marks == "end").then(last - first).quantile(0.1).over(_FILE)
    rows = rows.with_columns(last=last - pl.when(lag.abs() < _SESSION).then(lag).otherwise(0))
    rows = rows.sort("person", marks != "start", "first", nulls_last=True)
    same = (pl.col("person") == pl.col("person").shift(-1)) & (marks.shift(-1) == "start")
    moved_on = pl.when(same).then(first.shift(-1))
    end = (
        pl.when(first.is_null())
        .then(last)
        .when(marks="start")
        .then(pl.min_horizontal(last, moved_on))
        .when(marks="last")
        .then(pl.min_horizontal(first, last))
        .otherwise(first)
    )
    return rows.with_columns(end=end, is_last=first.is_null() | (marks == "last"))


def _with_gaps(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `gap`, since the person's previous stamp, and whether the row is `in_order`."""
    end, place = pl.col("end"), pl.col("place")
    is_start = pl.any_horizontal(pl.col(key).ne_missing(pl.col(key).shift()) for key in _FILE)
    visits = (
        rows.drop_nulls(["person", "end"])
        .sort(*_FILE, "place")
        .with_columns(
            rank=pl.int_range(pl.len()),
            after_revisited=~is_start & pl.col("is_last").shift() & (end.shift() > end),
        )
        .sort(*_FILE, "end", "place")
    )
    follows = ~is_start & (pl.col("rank").diff() == 1)
    visits = visits.select(
        "row",
        "person",
        "end",
        "after_revisited",
        start=pl.when(pl.col("marks") == "start").then("first"),
        in_order=follows | is_start,
        # Time may have gone into the rows in between, which lost their stamps.
        is_clean=~(follows & (place.diff() > 1)),
    )
    # Coming back to a row in a later session takes no time from that session's rows.
    returns = rows.filter(pl.col("last") - end > _SESSION).select("person", end="last")
    taken_over = rows.drop_nulls("creators_end").select(person="_created_by", end="creators_end")
    was_idle = (pl.col("start") - end.shift() > _IDLE_SECONDS).fill_null(False)
    counts = pl.col("is_clean") & (pl.col("person") == pl.col("person").shift()) & ~was_idle
    gaps = (
        pl.concat([visits, returns, taken_over], how="diagonal")
        .sort("person", "end", "row")
        .select("row", "in_order", "after_revisited", gap=pl.when(counts).then(end.diff()))
    )
    return rows.join(gaps, on="row", how="left")


def _edits_cost_nothing(pace: pl.Expr) -> pl.Expr:
    unedited = pl.col("unedited")
    with_edits, without = (pl.when(side).then(pace) for side in (~unedited, unedited))
    return (
        (pl.min_horizontal(with_edits.count(), without.count()) >= _ROWS_A_SIDE)
        & (with_edits.median() < _QUICK)
        & (with_edits.median() < without.median() * _COST_OF_EDITING)
    )


def _is_read_through(pace: pl.Expr) -> pl.Expr:
    """Confirming every row again keeps the stamps in order, but not at the pace of editing."""
    is_work, shown = pl.col("is_work"), pl.col("edits_cost_nothing")
    for_anybody = pl.when(is_work).then(pace / pl.col("quickest")).median().over("person") < 1
    for_them = pl.when(is_work).then("deviation").median().over(_PART).exp() < 1 / _QUICKER
    # Whoever read one file through may have done so with those that cannot show it.
    reading = pl.when(shown, "is_last").then(pace).median().over("person")
    is_as_quick = pace.median().over(_PART) < reading * _COST_OF_EDITING
    cannot_show = pl.col("unedited").count().over(_FILE) == 0
    by_habit = (cannot_show & is_as_quick).fill_null(False)
    return for_anybody | for_them | shown | by_habit


def _is_touched_up() -> pl.Expr:
    """A touch-up moves a row's last stamp, and leaves its first visit in the next row's gap.

    A row that was merely put off until later is out of order too, but leaves nothing behind.
    """
    after = pl.col("after_revisited")
    left_time_behind = pl.when(after).then("deviation").mean().over("person").exp() > _TOUCHED
    return left_time_behind & (after | (pl.col("is_last") & ~pl.col("in_order")))


def _with_fitness(rows: pl.DataFrame) -> pl.DataFrame:
    """Gives `row`, its `seconds`, and why its document is `unfit`."""
    gap, words, is_last, is_work = map(pl.col, ("gap", "words", "is_last", "is_work"))
    pace = pl.when(words > 0, gap > 0).then(gap / words)
    deviation = pace.log() - pace.log().median()
    score = (0.6745 * deviation / deviation.abs().median()).over("person", "band")
    rows = rows.with_columns(
        part=pl.when(pl.len().over(*_FILE, "document") >= _FEW_ROWS).then("document"),
        deviation=deviation.over("person", "band"),
        edits_cost_nothing=_edits_cost_nothing(pace).over(_FILE),
        is_break=(gap > _BREAK_SECONDS) & (score.fill_nan(0) > _BREAK_SCORE),
    )
    in_order = pl.when(is_last).then("in_order").mean().over(_PART)
    rows = rows.with_columns(
        fault=pl.when(pl.col("end").is_null())
        .then(pl.lit(BATCH))
        .when(is_last, in_order < _IN_ORDER)
        .then(pl.lit(SECOND_PASS))
        .when(is_last, _is_read_through(pace))
        .then(pl.lit(TOO_QUICK))
    )
    is_sound = pl.col("fault").is_null()
    # The rows that kept their stamps are not typical: often they are the edited ones.
    is_fit = pl.when(is_work).then(is_sound).mean().over(_PART).fill_null(1) >= _STAMPED
    # A row that a reviewer only approved may bear nobody's name but theirs.
    is_kept = pl.when(is_work).then(is_sound | ~pl.col("reviewed"))
    is_fit &= is_kept.mean().over("file", "document").fill_null(1) >= _STAMPED
    counts = is_sound & is_fit & pl.col("is_translation") & ~pl.col("is_break") & (gap > 0)
    counts &= ~_is_touched_up().fill_null(False)
    return rows.select(
        "row",
        seconds=pl.when(counts).then(gap.round(3)),
        unfit=pl.when(~counts.any().over(_PART), pl.col("is_translation")).then("fault"),
    )
