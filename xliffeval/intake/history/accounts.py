"""Adds History's verdicts on rows up to what became of each file."""

from collections.abc import Sequence

import polars as pl

from xliffeval.intake.history.credit import Verdicts
from xliffeval.intake.history.files import DELIVERED, REPLACED, REVISION, SENT_OUT, Account
from xliffeval.intake.history.versions import is_finished, is_worked_on


def account_for_rows(
    accounts: Sequence[Account], table: pl.DataFrame, gone: pl.Series, verdicts: Verdicts
) -> None:
    """The accounts are by `_part`."""
    revised = pl.int_range(pl.len()).is_in([revision.row for revision in verdicts.revisions])
    rows = table.select(
        "_part",
        "job",
        "vendor",
        "_withheld",
        pl.col("words").fill_null(0),
        gone=gone,
        revised=revised | (pl.col("stage") == REVISION) | pl.col("_role").eq_missing(REVISION),
        finished=is_finished(),
        worked=is_worked_on(),
        payable=is_finished() & pl.col("locked").ne_missing(True),
    )
    _give_roles(accounts, rows)
    parts = rows["_part"].to_numpy()
    for row, other in verdicts.replaced.items():
        accounts[parts[row]].elsewhere[accounts[other.part].document.name] += 1
    withheld = rows.with_row_index().select("index", "_withheld").drop_nulls()
    reasons = {row: (reason, "") for row, reason in withheld.iter_rows()}
    for row, (reason, other) in verdicts.held.items():
        reasons[row] = reason, accounts[other.part].document.name
    facts = rows.select("_part", "words", pl.col("payable") & ~pl.col("gone"))[list(reasons)]
    for cause, (part, words, counts) in zip(reasons.values(), facts.iter_rows(), strict=True):
        if counts:
            accounts[part].withheld[cause] = accounts[part].withheld.get(cause, 0) + words


def _give_roles(accounts: Sequence[Account], rows: pl.DataFrame) -> None:
    vendors, stays = pl.col("vendor").drop_nulls(), ~pl.col("gone")
    translates = pl.col("worked") & stays & ~pl.col("revised") & pl.col("_withheld").is_null()
    by_file = rows.group_by("_part").agg(
        pl.col("job").first(),
        pl.when(vendors.n_unique() == 1).then(vendors.first()),
        pl.col("words").filter("gone").sum(),
        pl.col("words").filter("gone", "finished").sum().alias("shared"),
        pl.col("gone").all(),
        pl.col("worked").any(),
        only_revises=(pl.col("revised") & stays).any() & ~translates.any(),
    )
    for part, job, vendor, left_out, shared, is_gone, has_work, only_revises in by_file.iter_rows():
        account = accounts[part]
        account.vendor, account.left_out, account.shared = vendor, left_out, shared
        if is_gone and account.reason:
            continue
        account.job, account.reason = job, None
        if is_gone:
            account.role = REPLACED if has_work else SENT_OUT
        else:
            account.role = REVISION if only_revises else DELIVERED
