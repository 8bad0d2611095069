"""Deals the engines' outputs out to raters, and writes their sheets and the key."""

import hashlib
import io
from collections.abc import Sequence
from pathlib import Path

import polars as pl

from xliffeval.columns import Column, columns_for
from xliffeval.errors import InputError, OutputError, UsageError
from xliffeval.files import PathLike, as_typed, is_fit_name, replacing
from xliffeval.formats.tables.delimited import write_csv
from xliffeval.intake.lineup import Lineup
from xliffeval.notices import Excerpt, File, Label, Notice, Person
from xliffeval.result import Chart, Result, tabulate
from xliffeval.text import untagged
from xliffeval.workflows.review import key
from xliffeval.workflows.review.options import SheetsOptions
from xliffeval.workflows.review.sheets.tasks import Task
from xliffeval.workflows.review.sheets.workbook import workbook

_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
"""No vowels, so that no code spells a word."""


def outputs_of(lineup: Lineup) -> pl.DataFrame:
    """One row for each segment and engine.

    Inline tags are dropped: they would give away the one engine whose file has them.
    """
    versions = [lineup.batch.table, *(engine.table for engine in lineup.engines)]
    sources = [table.select(untagged("source")).to_series() for table in versions]
    segments = lineup.batch.table.select(
        "domain", "document", "id", "words", source=pl.coalesce(sources)
    ).with_row_index("place")
    names = segments.select("domain", "document", "id")
    if segments["id"].has_nulls() or names.is_duplicated().any():
        segments = segments.with_columns(id=(pl.col("place") + 1).cast(pl.String))
    text = untagged("_text").str.normalize("NFC").str.strip_chars().alias("suggestion")
    return pl.concat(
        segments.with_columns(engine.table.select(text).to_series(), engine=pl.lit(engine.name))
        for engine in lineup.engines
    )


def deal(
    outputs: pl.DataFrame, task: Task, raters: Sequence[str], options: SheetsOptions
) -> pl.DataFrame:
    """The key: each rater's rows in their order. A rater gets all outputs of a segment."""
    seed, shares = options.seed, options.overlap or len(raters)
    _check(outputs, task, raters, shares)
    # Other texts or another task give other codes, so a sheet fits no key but its own.
    content = outputs.sort("place", "engine").write_json() + repr((task.answers, seed))
    secret = hashlib.blake2b(content.encode(), digest_size=32).digest()

    def drawn(*parts: object) -> bytes:
        return hashlib.blake2b(repr(parts).encode(), key=secret, digest_size=8).digest()

    # Not by the secret: one seed then picks the same segments for every task and set of engines.
    places = outputs["place"].unique().to_list()
    places.sort(key=lambda place: hashlib.blake2b(f"{seed} {place}".encode()).digest())
    readers = [
        (place, raters[(turn * shares + n) % len(raters)])
        for turn, place in enumerate(places[: options.sample])
        for n in range(shares)
    ]
    dealt = pl.DataFrame(readers, {"place": pl.UInt32, "rater": pl.String}, orient="row")
    rows = dealt.join(outputs, on="place")
    # Identical outputs are judged once, except in a ranking, where each takes up a place.
    own = "engine" if task.name == "ranking" else "suggestion"
    items = [_code(drawn(*row)) for row in rows.select("rater", "place", own).rows()]
    rows = rows.with_columns(item=pl.Series(items)).sort("rater", "item", "engine")
    if task.name == "ranking":
        # A segment's outputs stand together.
        turns = pl.Series([drawn(*row) for row in rows.select("rater", "place").rows()])
        rows = rows.sort("rater", pl.lit(turns), maintain_order=True)
    return rows.with_columns(
        criteria=pl.lit(",".join(task.criteria) or None, pl.String),
        scale=pl.lit(task.scale and str(task.scale), pl.String),
        key_version=key.VERSION,
    )


def _code(digest: bytes) -> str:
    number = int.from_bytes(digest)
    letters = "".join(_LETTERS[number // 20**place % 20] for place in range(12))
    return f"{letters[:4]}-{letters[4:8]}-{letters[8:]}"


def _check(outputs: pl.DataFrame, task: Task, raters: Sequence[str], overlap: int) -> None:
    if len({rater.casefold() for rater in raters}) < len(raters):
        raise UsageError("Two raters have the same name. Give each their own.")
    if rater := next((name for name in raters if not is_fit_name(name)), None):
        said = "The rater {name:q} cannot be a file's name. Use letters and digits."
        raise UsageError(Notice("usage", said, name=Person(rater)))
    if overlap > len(raters):
        said = "--overlap must be from 1 to the number of raters, {n}."
        raise UsageError(Notice("usage", said, n=len(raters)))
    if task.shows_source and not outputs["source"].count():
        said = (
            "Raters need the source. Pass it with --source, or ask for --criterion fluency alone."
        )
        raise InputError(Notice("no source", said))


def hand_out(rows: pl.DataFrame, task: Task, output: Path, key_file: PathLike | None) -> Result:
    """Writes nothing over a file that differs: it may be a filled sheet, or the key to one."""
    is_file = output.suffix.lower() == ".xlsx"
    named = output if output.name not in ("", "..") else output.resolve()
    key_path = Path(key_file or f"{named.with_suffix('') if is_file else named}-key.csv")
    if is_file and rows["rater"].n_unique() > 1:
        said = "{file} is one sheet, and each rater needs their own. Name a folder."
        raise UsageError(Notice("usage", said, file=File(output)))
    if output.resolve() in key_path.resolve().parents:
        said = "The key must not lie in {folder}, which goes out to the raters."
        raise UsageError(Notice("usage", said, folder=File(output)))
    if key_path.suffix.lower() != ".csv":
        said = "{file}: end the key's name in .csv."
        raise UsageError(Notice("usage", said, file=File(key_path)))
    stream = io.BytesIO()
    write_csv(rows.select(*key.SCHEMA), stream)
    files, sheets = {key_path: stream.getvalue()}, []
    for own in rows.unique("item", maintain_order=True).partition_by("rater"):
        rater = own["rater"][0]
        path = output if is_file else output / f"{rater}.xlsx"
        files[path] = workbook(_shown(own, task), task)
        sizes = {"segments": own["place"].n_unique(), "rows": own.height}
        sheets.append({"rater": rater, "file": path.as_posix(), **sizes})
    for path, content in files.items():
        if path.exists() and not (path.is_file() and path.read_bytes() == content):
            said = (
                "{file} already exists, and may hold a rater's work or be the key to it. Choose "
                "another folder and key, or delete it first."
            )
            raise OutputError(Notice("exists", said, file=File(path)))
    for path, content in files.items():
        with replacing(path) as target:
            target.write(content)
    command = "errors" if task.name == "errors" else "ratings"
    columns = [*columns_for("rater", "file", "segments"), Column("rows", "Rows to judge")]
    said = (
        "Wrote {n:#sheet} for {segments:#segment} of {engines:#engine}. Send each rater their own."
    )
    segments, engines = rows["place"].n_unique(), rows["engine"].n_unique()
    step = (
        "Keep the key, {key}, to yourself. When the sheets are back, run: xliffeval review "
        f"{command} {{folder}} --key {{key}}"
    )
    return Result(
        "Blind sheets",
        findings=[
            Notice("sheets", said, n=len(sheets), segments=segments, engines=engines),
            Notice("key", step, key=File(as_typed(key_path)), folder=File(as_typed(output))),
        ],
        tables=[tabulate("sheets", "Sheets", columns, sheets)],
        charts=[Chart("Rows for each rater", "bars", "sheets", "rater", ["rows"])],
        warnings=_signed_outputs(rows),
        inputs=frozenset(path.resolve() for path in files),
    )


def _shown(rows: pl.DataFrame, task: Task) -> pl.DataFrame:
    columns = {
        "Item": pl.col("item"),
        **({"Group": pl.col("place").rle_id() + 1} if task.name == "ranking" else {}),
        **({"Source": pl.col("source")} if task.shows_source else {}),
        "Translation": pl.col("suggestion"),
    }
    return rows.select(**columns)


def _signed_outputs(rows: pl.DataFrame) -> list[Notice]:
    """Some services sign their output. That is text to be judged, so it is not ours to remove."""
    name = pl.col("engine").str.to_lowercase()
    word = pl.format(r"\b{}\b", name.str.escape_regex())
    names_itself = pl.col("suggestion").str.to_lowercase().str.contains(word)
    alone = pl.col("item").is_unique() & (name.str.len_chars() > 3)
    in_source = pl.col("source").str.to_lowercase().str.contains(word).fill_null(False)
    signed = (
        rows.filter(alone).filter(names_itself & ~in_source).unique("engine", maintain_order=True)
    )
    said = "The output of {engine:q} holds that name, first in segment {id}. Raters will see it."
    return [
        Notice("signed", said, engine=Label(engine), id=Excerpt(id))
        for engine, id in signed.select("engine", "id").rows()
    ]
