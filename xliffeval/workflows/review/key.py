"""The key that turns the codes in blind sheets back into segments, engines and raters."""

import polars as pl

from xliffeval.errors import InputError
from xliffeval.intake.other_files import read_table
from xliffeval.intake.paths import find
from xliffeval.notices import Excerpt, File, Notice, Person, together
from xliffeval.options import Inputs
from xliffeval.segment import Schema
from xliffeval.workflows.review.judgements import Judgements

VERSION = 1
SCHEMA: Schema = {
    **dict.fromkeys(("item", "rater", "engine", "domain", "document", "id"), pl.String()),
    **dict.fromkeys(("criteria", "scale", "source", "suggestion"), pl.String()),
    "words": pl.Float64(),
    "key_version": pl.Int32(),
}
_CODE = r"^[A-Z]{4}-[A-Z]{4}-[A-Z]{4}$"
"""Letters only, so that no spreadsheet takes a code for a number or a date."""


class Key:
    def __init__(self, paths: Inputs, judgements: Judgements) -> None:
        self.warnings = judgements.warnings
        failures: list[Notice] = []
        tables = [pl.DataFrame(schema=dict(SCHEMA))]
        for file in find(paths, failures):
            judgements.inputs.add(file.path)
            tables.append(_checked(read_table(file.name, SCHEMA), file.name))
        if failures:
            raise InputError(together(failures))
        self.table = pl.concat(tables).unique(["item", "engine"], maintain_order=True)

    def unblind(self, sheet: pl.DataFrame) -> pl.DataFrame:
        """A sheet's rows with what the key knows. A table that is no sheet comes back as it is."""
        if "item" not in sheet or "engine" in sheet:
            return sheet
        codes = sheet["item"].str.to_uppercase()
        if not codes.str.contains(_CODE).any():
            return sheet
        sheet = sheet.with_columns(codes)
        self._check_codes(codes)
        self._check_order(sheet)
        rows = self.table.drop("key_version").with_columns(
            _twin=~pl.col("item").is_first_distinct()
        )
        own = sheet.drop(name for name in rows.columns if name in sheet and name != "item")
        return own.join(rows, on="item", maintain_order="left_right")

    def _check_codes(self, codes: pl.Series) -> None:
        if self.table.is_empty():
            said = "this is a blind sheet. Pass the key that was made with it: --key."
            raise InputError(Notice("key", said))
        strangers = codes.filter(~codes.is_in(self.table["item"].implode()).fill_null(False))
        if len(strangers) == len(codes):
            said = "the key is for other sheets. Pass the one made with this sheet."
            raise InputError(Notice("key", said))
        if len(strangers):
            cause = Notice("key", "a row has no item code")
            if code := strangers[0]:
                cause = Notice(
                    "key", "the item {code:q} is not in the key", code=Excerpt(code[:20])
                )
            said = (
                "{cause}. Restore the Item cell from the sheet as it was sent out, or delete the "
                "row."
            )
            raise InputError(Notice("key", said, cause=cause))

    def _check_order(self, sheet: pl.DataFrame) -> None:
        """Sorting only some columns puts answers beside the wrong codes."""
        if "suggestion" not in sheet:
            return
        letters = pl.col("suggestion").str.replace_all(r"_x[0-9A-F]{4}_|[^\pL\pN]", "")
        issued = self.table.select("item", issued=letters).unique("item")
        rows = sheet.select("item", seen=letters).join(issued, on="item", maintain_order="left")
        changed = rows.filter(pl.col("seen") != pl.col("issued"))
        moved = changed.filter(pl.col("seen").is_in(issued["issued"].implode()))
        if moved.height > 1:
            said = (
                "{n:,} translations, such as that of item {item}, stand beside another row's code, "
                "as happens when only some columns are sorted. Undo the sort, or fill in a fresh "
                "copy of the sheet."
            )
            raise InputError(
                Notice("sorted apart", said, n=moved.height, item=Excerpt(moved["item"][0]))
            )

    def report_gaps(self, filled: pl.DataFrame) -> None:
        """What was handed out and has not come back is unknown, and worth a word."""
        done = pl.col("item").is_in(filled["item"].drop_nulls().implode())
        raters = self.table.unique("item").group_by("rater").agg(pl.len(), left=(~done).sum())
        for rater, rows, left in raters.sort("rater").filter(pl.col("left") > 0).rows():
            said = "{who:q} has not filled in {n:,} of {rows:#row}. No figure counts those."
            self.warnings.append(Notice("unfilled", said, who=Person(rater), n=left, rows=rows))


def _checked(table: pl.DataFrame, path: str) -> pl.DataFrame:
    if "key_version" in table and (table["key_version"] > VERSION).any():
        said = "{file}: this key is from a later xliffeval. Upgrade to read it."
        raise InputError(Notice("key", said, file=File(path)))
    if not SCHEMA.keys() <= set(table.columns):
        said = "{file}: this is not a key. Pass the one that `review sheets` wrote."
        raise InputError(Notice("key", said, file=File(path)))
    return table.select(*SCHEMA)
