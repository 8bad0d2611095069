"""What the user knows and the files do not say: `--labels` and `--mt-from`."""

import re
import unicodedata
from collections.abc import Sequence

import polars as pl

from xliffeval.columns import SCHEMA
from xliffeval.errors import InputError
from xliffeval.intake.documents import read_table
from xliffeval.intake.normalize import NAMES, TIMES, with_counts
from xliffeval.languages import language_tag
from xliffeval.notices import Excerpt, File, Label, Notice, about
from xliffeval.options import Inputs, path_list
from xliffeval.segment import TEXTS

_NOT_EXCLUDED = ["", "no", "n", "false", "0"]


class Labels:
    """Rows keyed by `file` and optionally `id`. A more exact key beats a vaguer one."""

    def __init__(self, paths: Inputs, warnings: list[str]) -> None:
        tables = [_read_labels(path, warnings) for path in path_list(paths)]
        self.table = pl.concat(tables, how="diagonal_relaxed") if tables else pl.DataFrame()
        self.rows: dict[str, list[int]] = {}
        if tables:
            self.table = self.table.with_row_index("_label")
            self.rows = dict(self.table.group_by("file").agg("_label").sort("_label").rows())
        self.by_document = any("#" in key for key in self.rows)
        self.globs = {key: _glob(key) for key in self.rows if "*" in key or "?" in key}

    def apply(self, table: pl.DataFrame, used: set[int]) -> pl.DataFrame:
        """Overwrites the table's cells, and adds the label rows that found a segment to `used`."""
        if not self.rows:
            return table
        keys = ["file", "document"] if self.by_document else ["file"]
        files = table.with_row_index("_row").partition_by(keys, maintain_order=True)
        labelled = [self._apply_to_file(rows, used) for rows in files]
        return pl.concat(labelled, how="diagonal_relaxed").sort("_row").drop("_row")

    def _apply_to_file(self, table: pl.DataFrame, used: set[int]) -> pl.DataFrame:
        parts = _key(table["file"][0]).split("/")
        # The file's name, a package or folder that holds it, or any run of those.
        names = [
            "/".join(parts[start:end])
            for end in range(1, len(parts) + 1)
            for start in reversed(range(end))
        ]
        names.append(parts[-1].rpartition(".")[0])
        if self.by_document:
            # The documents of one file may each number their segments from 1.
            names += [_key(f"{name}#{table['document'][0] or ''}") for name in names]
        lines = "\n".join(names)
        keys = [key for key, glob in self.globs.items() if glob.search(lines)]
        keys += [name for name in dict.fromkeys(names) if name in self.rows]
        matching = [self.table[self.rows[key]] for key in keys]
        for labels in matching:
            for label in labels.filter(pl.col("id").is_null()).drop("id").iter_slices(1):
                table = _overwrite(table, table.select("_row").join(label, how="cross"), used)
        for labels in matching:
            by_id = labels.drop_nulls("id").unique("id", keep="last")
            cells = table.select("id").join(by_id, on="id", how="left", maintain_order="left")
            if "qe" in cells:
                table = _doubt(table, cells["qe"].is_not_null() & table["id"].is_duplicated())
            table = _overwrite(table, cells, used)
            used.update(labels.filter(pl.col("id").is_in(table["id"].implode()))["_label"])
        return table

    def unused(self, used: set[int]) -> list[Notice]:
        if len(used) == self.table.height:
            return []
        rows = self.table.filter(~pl.col("_label").is_in(used))
        said = "{n:,} of {rows:,} label rows match no segment. The first is for {key}."
        key = _key_of(rows, "{file:q}")
        return [Notice("unused-labels", said, n=rows.height, rows=self.table.height, key=key)]


def _key_of(labels: pl.DataFrame, spelled: str = "{file}") -> Notice:
    file, identifier = labels.select("file", "id").row(0)
    said = spelled + ", id {id}" if identifier else spelled
    return Notice("label", said, file=File(file), id=Excerpt(identifier or ""))


def _overwrite(table: pl.DataFrame, cells: pl.DataFrame, used: set[int]) -> pl.DataFrame:
    used.update(cells["_label"].drop_nulls())
    given = {
        column.name: column
        for column in cells.drop("file", "id", "_label", "_row", strict=False)
        if column.count()
    }
    if "tags" not in given:
        for name in given.keys() & TEXTS:
            doubled = given[name].str.replace_all(r"[{}]", "$0$0")
            given[name] = given[name].zip_with(table["tags"].is_null(), doubled)
    for name in given.keys() & {"document", "source", "target"}:
        table = _doubt(table, given[name].is_not_null() & given[name].ne_missing(table[name]))
    table = table.with_columns(
        pl.coalesce(column, name).alias(name) if name in table else column
        for name, column in given.items()
    )
    if "origin" in given:
        table = table.with_columns(_given=pl.col("_given") | given["origin"].is_not_null())
    for name in given.keys() & {"translator", "vendor"}:
        table = table.with_columns(pl.coalesce(given[name], "_owner").alias("_owner"))
    if "source" in given and "words" not in given:
        table = with_counts(
            table.with_columns(words=pl.when(given["source"].is_null()).then("words"))
        )
    return table


def _doubt(table: pl.DataFrame, rows: pl.Series) -> pl.DataFrame:
    """Marks rows whose label may be about another text than the file's, and must not lock it."""
    if not rows.any():
        return table
    return table.with_columns(_mislabelled=rows | table.get_column("_mislabelled", default=False))


def _key(name: str) -> str:
    # macOS stores the accents of file names apart from their letters.
    name = unicodedata.normalize("NFC", name)
    return name.strip().replace("\\", "/").removeprefix("./").strip("/").casefold()


def _glob(key: str) -> re.Pattern[str]:
    """Matches a whole line. Only a star that starts a name can stand for folders too."""
    names = []
    for name in key.split("/"):
        first, *rest = (re.escape(run).replace(r"\?", ".") for run in re.split(r"\*+", name))
        # Atomic groups keep a pattern with many stars from taking forever.
        middle = "".join(f"(?>[^/\n]*?{run})" for run in rest[:-1])
        pattern = first + middle + (f"[^/\n]*{rest[-1]}" if rest else "")
        names.append(f"(?:.*/)?{pattern}" if name.startswith("*") else pattern)
    return re.compile(
        "^" + "/".join(names).replace("(?:.*/)?[^/\n]*/", "(?:.*/)?") + "$", re.MULTILINE
    )


def _read_labels(path: str, warnings: list[str]) -> pl.DataFrame:
    table = read_table(path, {**SCHEMA, "exclude": pl.String()}, warnings=warnings)
    if "file" not in table:
        said = "labels need a `file` column. Put * in it to mean every file."
        raise InputError(about(path, Notice("labels", said)))
    if (row := table["file"].index_of(None)) is not None:
        said = "label {row} names no file. Put * there to mean every file."
        raise InputError(about(path, Notice("labels", said, row=row + 1)))
    names = [name for name in NAMES if name in table]
    times = [name for name in TIMES if name in table]
    codes = [name for name in ("source_lang", "target_lang") if name in table]
    table = table.with_columns(
        *(pl.col(name).str.strip_chars().replace("", None) for name in names),
        *(pl.when(pl.col(name) > 0).then(name) for name in times),
        *(pl.Series(n, [c and language_tag(c) for c in table[n]], pl.String) for n in codes),
        file=pl.Series([_key(name) for name in table["file"]], dtype=pl.String),
    )
    if "id" not in table:
        table = table.with_columns(id=pl.lit(None, pl.String))
    clashes = table.group_by("file", "id", maintain_order=True).agg(
        pl.all().drop_nulls().n_unique()
    )
    for column in clashes.drop("file", "id"):
        if (column > 1).any():
            key, name = _key_of(clashes.filter(column > 1)), Label(column.name)
            said = Notice(
                "labels", "{key} has two values for {name}. Keep one.", key=key, name=name
            )
            raise InputError(about(path, said))
    return table.group_by("file", "id", maintain_order=True).agg(pl.all().drop_nulls().first())


def is_excluded() -> pl.Expr:
    """Whether the `exclude` column says so. A spreadsheet's "no" or FALSE does not."""
    cell = pl.col("exclude").cast(pl.String).str.strip_chars().str.to_lowercase()
    return ~cell.is_in(_NOT_EXCLUDED).fill_null(True)


def mark_mt(table: pl.DataFrame, patterns: Sequence[str]) -> tuple[pl.DataFrame, int]:
    """Makes MT of the suggestions whose TM's name holds a pattern. Also returns their number."""
    if not patterns:
        return table, 0
    wild = (re.escape(text).replace(r"\*", ".*").replace(r"\?", ".") for text in patterns)
    pattern = re.compile("|".join(wild), re.IGNORECASE)
    memory = (
        pl.coalesce(pl.col("^tm$").cast(pl.String), "engine") if "tm" in table else pl.col("engine")
    )
    names = table.select(memory.fill_null("")).to_series()
    origin = pl.col("origin")
    offered = (origin == "tm") | ((origin == "unknown") & pl.col("suggestion").is_not_null())
    is_mt = offered & names.is_in([name for name in names.unique() if pattern.search(name)])
    changes = {
        "origin": pl.lit("mt"),
        "engine": pl.coalesce("engine", memory),
        **(
            {"_sent_origin": pl.col("_sent_origin").replace("tm", "mt")}
            if "_sent_origin" in table
            else {}
        ),
    }
    marked = table.with_columns(
        pl.when(is_mt).then(value).otherwise(name).alias(name) for name, value in changes.items()
    )
    return marked, table.select(is_mt.sum()).item()
