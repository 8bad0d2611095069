"""What the user knows and the files do not say: `--labels` and `--mt-from`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import polars as pl

from xliffeval.columns import LANGUAGES, SCHEMA
from xliffeval.errors import InputError
from xliffeval.formats.tables.terms import NO
from xliffeval.intake.normalize import NAMES, TIMES, with_counts
from xliffeval.intake.other_files import read_table
from xliffeval.languages import language_tag
from xliffeval.notices import Excerpt, File, Label, Notice, about
from xliffeval.options import Inputs, path_list
from xliffeval.segment import TEXTS, with_missing

_KEYS = ("file", "document", "id")
_NO_VALUES = ("_label", "_file", "file", "id")


class Labels:
    """Rows keyed by `file`, and optionally `document` and `id`. A more exact key wins."""

    def __init__(self, paths: Inputs, warnings: list[Notice]) -> None:
        tables = [_read_labels(path, warnings) for path in path_list(paths)]
        self.table = pl.concat(tables, how="diagonal_relaxed") if tables else pl.DataFrame()
        self.rows: dict[str, list[int]] = {}
        self.with_document: dict[str, list[int]] = {}
        """The rows that have a `document`, by their `file` alone."""
        if tables:
            self.table = self.table.with_row_index("_label")
            self.rows = _rows_by(self.table, "file")
            self.with_document = _rows_by(self.table.drop_nulls("document"), "_file")
        self.globs = {key: _glob(key) for key in self.rows if "*" in key or "?" in key}
        self.values = [name for name in self.table.columns if name not in _NO_VALUES]

    def apply(self, table: pl.DataFrame, used: set[int]) -> pl.DataFrame:
        """Overwrites the table's cells, and adds the label rows that found a segment to `used`.

        The table may hold any number of files, at the cost of one.
        """
        if not self.rows:
            return table
        places = pl.struct("file", "document")
        keys = table.select(
            "file", "id", _group=places.rank("dense"), _first=places.is_first_distinct()
        )
        documents = table.select("file", "document", keys["_group"]).filter(keys["_first"])
        labels = self._fitting(documents)
        for on in (["_group"], ["_group", "id"]):
            own = labels.filter(labels["id"].is_not_null() == ("id" in on))
            if own.is_empty():
                continue
            found = (
                keys.lazy()
                .select(on)
                .join(
                    own.lazy().group_by(on).agg(pl.col(self.values).drop_nulls().last(), "_label"),
                    on=on,
                    how="left",
                    maintain_order="left",
                )
                .collect(engine="in-memory")
            )
            used.update(found["_label"].explode().drop_nulls().unique())
            if "id" in on:
                table = self._checked(table, found)
            table = _overwrite(table, found.select(self.values))
        return table

    def _fitting(self, documents: pl.DataFrame) -> pl.DataFrame:
        """The labels for each `_group`, which is one document of one file. The last wins."""
        found: list[tuple[int, int, bool]] = []
        counts = Counter(documents["file"])
        for file, document, group in documents.iter_rows():
            rows = [row for key in self._keys(file, document) for row in self.rows[key]]
            found += [(group, row, False) for row in rows]
            if self.with_document and counts[file] == 1:
                # Where there is no document to choose, and none is named, labels give the names.
                names = _ends(_key(file).split("/"))[::-1]
                names += [names[-1].rpartition(".")[0], f"/{names[0]}"]
                own = [
                    row for name in dict.fromkeys(names) for row in self.with_document.get(name, ())
                ]
                if set(rows).isdisjoint(own):
                    found += [(group, row, True) for row in own]
        kinds = {"_group": documents["_group"].dtype, "row": pl.UInt32(), "names": pl.Boolean()}
        chosen = pl.DataFrame(found, kinds, orient="row")
        document = pl.when(chosen["names"]).then("document")
        return self.table[chosen["row"]].with_columns(chosen["_group"], document)

    def _keys(self, file: str, document: str | None) -> list[str]:
        """Those that fit, the vaguest first."""
        parts = _key(file).strip("/").split("/")
        # The file's name, a package or folder that holds it, or any run of those.
        starts = [parts[:end] for end in range(1, len(parts) + 1)]
        names = [name for start in starts for name in _ends(start)]
        names += [parts[-1].rpartition(".")[0], *("/" + "/".join(start) for start in starts)]
        # A document is often a path on somebody's disk, and any end of that will do.
        ends = _ends(_key(document or "").split("/"))
        documents = [f"{name}#{end}" for name in names for end in ends]
        plain, both = "\n".join(names), "\n".join(names + documents)
        keys = [k for k, glob in self.globs.items() if "#" not in k and glob.search(plain)]
        keys += [name for name in names if name in self.rows]
        keys += [k for k, glob in self.globs.items() if "#" in k and glob.search(both)]
        return list(dict.fromkeys(keys + [name for name in documents if name in self.rows]))

    def _checked(self, table: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
        """The documents of one file may each number their segments from 1."""
        label = pl.col("_label")
        uses = (
            table.select("file", "document", found["_label"])
            .with_row_index("_row")
            .filter(label.is_not_null() & pl.struct(pl.col("file"), table["id"]).is_duplicated())
        )
        if uses.is_empty():
            return table
        uses = uses.explode("_label").filter(pl.struct("file", "_label").is_duplicated())
        labels = self.table[uses["_label"]]
        scored = labels.get_column("qe", default=labels["_label"].clear(len(labels))).is_not_null()
        spread = uses.select(pl.col("document").n_unique().over("file", "_label") > 1).to_series()
        vague = labels.filter(spread & ~scored & ~pl.col("file").is_in(list(self.globs)))
        if not vague.is_empty():
            said = (
                "the label for {key} fits several of its documents. Say which, in a `document` "
                "column of --labels."
            )
            raise InputError(Notice("labels", said, key=_key_of(vague, "{file:q}")))
        rows = pl.int_range(table.height, dtype=pl.UInt32, eager=True)
        return _doubt(table, rows.is_in(uses["_row"].filter(scored).implode()))

    def unused(self, used: set[int]) -> list[Notice]:
        if len(used) == self.table.height:
            return []
        rows = self.table.filter(~pl.col("_label").is_in(used))
        said = "{n:,} of {rows:,} label rows match no segment. The first is for {key}."
        key = _key_of(rows, "{file:q}")
        return [Notice("unused-labels", said, n=rows.height, rows=self.table.height, key=key)]


def _rows_by(labels: pl.DataFrame, key: str) -> dict[str, list[int]]:
    return dict(labels.group_by(key, maintain_order=True).agg("_label").rows())


def _key_of(labels: pl.DataFrame, spelled: str = "{file}") -> Notice:
    file, identifier = labels.select("file", "id").row(0)
    said = spelled + ", id {id}" if identifier else spelled
    return Notice("label", said, file=File(file), id=Excerpt(identifier or ""))


def _overwrite(table: pl.DataFrame, cells: pl.DataFrame) -> pl.DataFrame:
    given = {column.name: column for column in cells if column.count()}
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
    return name.strip().replace("\\", "/").removeprefix("./").rstrip("/").casefold()


def _ends(parts: Sequence[str]) -> list[str]:
    """Of a path, the shortest first."""
    return ["/".join(parts[start:]) for start in reversed(range(len(parts)))]


def _as_keys(names: pl.Series) -> pl.Series:
    return names.replace({name: _key(name) for name in names.unique().drop_nulls()})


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


def _read_labels(path: str, warnings: list[Notice]) -> pl.DataFrame:
    schema = {**SCHEMA, **dict.fromkeys(("exclude", "role"), pl.String())}
    table = read_table(path, schema, warnings=warnings)
    if "file" not in table and "document" not in table:
        said = "labels need a `file` column. Put * in it to mean every file."
        raise InputError(about(path, Notice("labels", said)))
    table = with_missing(table, dict.fromkeys(_KEYS, pl.String()))
    file, document = pl.col("file"), pl.col("document")
    keys = pl.when(document.is_null()).then(file).otherwise(file.fill_null("*") + "#" + document)
    table = table.with_columns(file=keys, _file=file)
    if (row := table["file"].index_of(None)) is not None:
        said = "label {row} names no file. Put * there to mean every file."
        raise InputError(about(path, Notice("labels", said, row=row + 1)))
    names = [name for name in NAMES if name in table]
    times = [name for name in TIMES if name in table]
    codes = [name for name in LANGUAGES if name in table]
    # A name pasted from a mail or a Mac's folder looks like the typed one, and must be it.
    typed = pl.col([name for name in names if name not in _KEYS])
    table = table.with_columns(typed.str.normalize("NFC").str.replace_all("\u00a0", " "))
    table = table.with_columns(
        *(pl.col(name).str.strip_chars().replace("", None) for name in names),
        *(pl.when(pl.col(name) > 0).then(name) for name in times),
        *(pl.Series(n, [c and language_tag(c) for c in table[n]], pl.String) for n in codes),
        *(_as_keys(table[name]) for name in ("file", "_file")),
    )
    clashes = table.group_by("file", "id", maintain_order=True).agg(
        pl.all().drop_nulls().n_unique()
    )
    for column in clashes.drop("file", "id", "document"):
        if (column > 1).any():
            key, name = _key_of(clashes.filter(column > 1)), Label(column.name)
            said = "{key} has two values for {name}. Keep one."
            raise InputError(about(path, Notice("labels", said, key=key, name=name)))
    return table.group_by("file", "id", maintain_order=True).agg(pl.all().drop_nulls().first())


def is_excluded() -> pl.Expr:
    """Whether the `exclude` column says so. "No" or FALSE, in any language, does not."""
    cell = pl.col("exclude").cast(pl.String).str.strip_chars().str.to_lowercase()
    return ~cell.is_in(["", "-", *NO]).fill_null(True)


def mark_mt(table: pl.DataFrame, patterns: Sequence[str]) -> tuple[pl.DataFrame, int]:
    """Makes MT of the suggestions whose TM's name holds a pattern. Also returns their number."""
    if not patterns:
        return table, 0
    wild = (re.escape(text).replace(r"\*", ".*").replace(r"\?", ".") for text in patterns)
    pattern = re.compile("|".join(wild), re.IGNORECASE)
    memory = pl.coalesce(pl.col(name).cast(pl.String) for name in ("tm", "engine") if name in table)
    names = table.select(memory.fill_null("")).to_series()
    origin = pl.col("origin")
    offered = (origin == "tm") | ((origin == "unknown") & pl.col("suggestion").is_not_null())
    is_mt = offered & names.is_in([name for name in names.unique() if pattern.search(name)])
    changes = {"origin": pl.lit("mt"), "engine": pl.coalesce("engine", memory)}
    if "_sent_origin" in table:
        changes["_sent_origin"] = pl.col("_sent_origin").replace("tm", "mt")
    marked = table.with_columns(
        pl.when(is_mt).then(value).otherwise(name).alias(name) for name, value in changes.items()
    )
    return marked, table.select(is_mt.sum()).item()
