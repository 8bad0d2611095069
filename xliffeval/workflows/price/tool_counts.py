"""Bills from a CAT tool's own analysis, with our count of the same files beside it."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from xliffeval.bands import LOCKED, tm_bands
from xliffeval.columns import SCHEMA, Column, columns_for
from xliffeval.errors import InputError, errors_about
from xliffeval.formats.analyses import Analysis, Count, is_analysis, read_analysis
from xliffeval.intake.packages import PACKAGES
from xliffeval.languages import language_tag, same_language
from xliffeval.notices import File, Notice, about
from xliffeval.result import Result, Row, tabulate
from xliffeval.settings import Settings
from xliffeval.stats.figures import known_sum
from xliffeval.workflows.price.archives import files_in, unpacked
from xliffeval.workflows.price.bill import Bill
from xliffeval.workflows.price.findings import amounts
from xliffeval.workflows.price.tariffs import Work

_FACTS = ("vendor", "job", "source_lang", "target_lang")
_KEPT = ("file", "document", "id", *_FACTS, "stage", "translator", "seconds", "words", "modified")
_ROWS = {
    **{name: SCHEMA[name] for name in _KEPT},
    **dict.fromkeys(("band", "excluded", "_origin"), pl.String()),
    **dict.fromkeys(("_match", "_high", "_segments"), pl.Int64()),
    **dict.fromkeys(("_characters", "_seconds"), pl.Float64()),
    **dict.fromkeys(("_paid", "_repeated"), pl.Boolean()),
}
_CAT_SUFFIX = re.compile(r"(_[a-z]{3}(-\w+)?\.mq|\.sdl|\.mq|\.m|\.)(xliff|xlf)$")
_SUFFIXES = (".xml", ".csv", *PACKAGES)
_TRADOS_REPORT = re.compile(r" ([a-z]{2,3}-[\w-]+?)_[a-z]{2,3}-")
_COLUMNS = [
    *columns_for("vendor", "file", "band"),
    Column("analysis_words", "Analysis", help="The words that the CAT tool counted."),
    Column("words", "Our count", help="The words that xliffeval counts in the same file."),
    Column("difference", "Difference", help="Our count less the analysis's."),
]


def analysis_files(given: Sequence[str]) -> list[Path]:
    return [path for name in given for path in files_in(name, _SUFFIXES)]


def _analyses(given: Sequence[str], warnings: list[Notice]) -> Iterator[tuple[str, Analysis]]:
    for path in analysis_files(given):
        members = list(unpacked(path, _SUFFIXES))
        if [name for name, _ in members] != [str(path)]:
            members = [(name, content) for name, content in members if is_analysis(content)]
        if not members:
            said = "it holds no Trados analysis. Run Analyze Files, and save its report as XML."
            raise InputError(about(path, Notice("no analysis", said)))
        for name, content in members:
            notes: list[str] = []
            with errors_about(name):
                analysis = read_analysis(io.BytesIO(content), notes)
            warnings += [about(name, note) for note in notes]
            yield name, analysis


def read_counts(given: Sequence[str], settings: Settings, warnings: list[Notice]) -> pl.DataFrame:
    """One row for each file and category, shaped like segments that are ready for pricing."""
    rows: list[Row] = []
    seen: dict[tuple[str | None, ...], str] = {}
    wanted = settings.target_lang and language_tag(settings.target_lang)
    for name, analysis in _analyses(given, warnings):
        # Only an analysis that we wrote says whose work it counts.
        owner = (analysis.vendor, analysis.job, analysis.source_lang) if analysis.is_ours else ()
        files = {(count.file, count.target_lang, *owner): name for count in analysis.counts}
        if again := next((file for file in files if file in seen), None):
            said = "{analyses} both count {file}, which would be paid twice. Pass the final one."
            both = [File(seen[again]), File(name)]
            raise InputError(Notice("paid twice", said, analyses=both, file=File(again[0])))
        seen |= files
        # Trados gives the source language only in the report's name.
        in_name = _TRADOS_REPORT.search(Path(name).name)
        source = settings.source_lang or analysis.source_lang or (in_name and in_name[1])
        facts = {
            "source_lang": source and language_tag(source),
            "vendor": (settings.vendor or "").strip() or analysis.vendor,
            "job": analysis.job,
        }
        for count in analysis.counts:
            target = language_tag(count.target_lang) if count.target_lang else wanted
            if same_language(target, wanted):
                rows.append(_row(count) | facts | {"target_lang": target})
    if not rows:
        said = "{files}: no analysis is here, or none in the language of --target-lang."
        raise InputError(Notice("no analysis", said, files=list(map(File, given))))
    locked = pl.col("_origin") == "locked"
    return pl.DataFrame(rows, _ROWS).with_columns(
        excluded=pl.when(locked).then(pl.lit(LOCKED)), _paid=~locked, _repeated=False
    )


def _row(count: Count) -> Row:
    origin, low, high = count.category
    figures = {"words": count.words, "_characters": count.characters}
    figures |= {"_segments": round(count.segments), "_match": low, "_high": high}
    return {"file": count.file, "_origin": origin, **figures}


def paired(
    counts: pl.DataFrame, ours: pl.DataFrame, warnings: list[Notice]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The counts with their files' vendors and languages, and those files under the same names."""
    keys, link = ["file", "document", *_FACTS], ["_file", "_target"]
    by_name = defaultdict(list)
    for found in ours.select(keys).unique(maintain_order=True).to_dicts():
        for name in {_parts(path)[-1] for path in (found["file"], found["document"]) if path}:
            by_name[name].append(found)
    names = counts.select("file", "target_lang").unique(maintain_order=True).rows()
    pairs = []
    for file, target in names:
        fits = [f for f in by_name[_parts(file)[-1]] if same_language(f["target_lang"], target)]
        best = max((_likeness(file, found) for found in fits), default=0)
        fits = [found for found in fits if _likeness(file, found) == best]
        if len({tuple(found[key] for key in _FACTS) for found in fits}) > 1:
            said = "{file} is analysed once, but is here for several vendors or pairs. Pass one."
            raise InputError(Notice("analysed once", said, file=File(file)))
        pairs += [found | {"_file": file, "_target": target} for found in fits]
    links = pl.DataFrame(pairs, dict.fromkeys([*keys, *link], pl.String))
    once = links.unique(keys, keep="first", maintain_order=True)
    missed = ours.join(once, on=keys, how="anti", nulls_equal=True)["file"].unique().sort()
    said = "{file}: the analysis does not count it, so it is not billed."
    warnings += [Notice("not analysed", said, file=File(file)) for file in missed]
    facts = links.select(*_FACTS, *link).unique(link, keep="first")
    counts = counts.with_columns(_file="file", _target="target_lang")
    counts = counts.join(facts, link, "left", nulls_equal=True, maintain_order="left")
    counts = counts.with_columns(pl.coalesce(f"{key}_right", key).alias(key) for key in _FACTS)
    ours = ours.join(once, on=keys, nulls_equal=True, maintain_order="left")
    return counts.select(*_ROWS), ours.with_columns(file="_file")


def _parts(path: str) -> list[str]:
    return re.split(r"[/\\]", _CAT_SUFFIX.sub("", path.casefold()))


def _likeness(file: str, found: Row) -> int:
    """How many folders agree too, for jobs with an index.html in each of them."""
    theirs = _parts(file)
    return max(
        depth
        for ours in map(_parts, filter(None, (found["file"], found["document"])))
        for depth in range(len(theirs) + 1)
        if not depth or ours[-depth:] == theirs[-depth:]
    )


def _refuse_straddling(work: Work) -> None:
    """An analysis does not say where in a band its words lie."""
    ranges = work.rows.select("_agreement", "_match", "_high").drop_nulls().unique()
    for key, low, high in sorted(ranges.rows()):
        own = work.agreements[key].terms
        percents = list(dict(own.bands).values())
        lows = list(tm_bands(own.edges).values())
        paid = {percents[sum(edge > rate for edge in lows)] for rate in range(low, high + 1)}
        if len(paid) > 1:
            raise InputError(
                f"The analysis has a band {low}-{high}, and the rates do not pay all of it alike. "
                "Use the same bands in the rates and in the CAT tool."
            )


def add_our_count(bill: Result, theirs: Work, ours: Work | None) -> None:
    _refuse_straddling(theirs)
    said = (
        "The counts are the analysis's. It does not show what was translated, so all but locked "
        f"segments are billed.{'' if ours else ' Pass the files too, to check it.'}"
    )
    bill.findings.append(Notice("analysis", said))
    if ours is None:
        return
    keys = ["vendor", "file", "band"]
    one, other = (
        work.rows.filter("_paid")
        .group_by(keys)
        .agg(known_sum(pl.col("words")).round(2).alias(name), pl.col("_rank").min())
        for work, name in ((theirs, "analysis_words"), (ours, "words"))
    )
    found = pl.col("file").is_in(ours.rows["file"].unique().implode())
    rows = (
        one.join(other, on=keys, how="full", coalesce=True, nulls_equal=True)
        .with_columns(
            pl.col("analysis_words").fill_null(0), pl.when(found).then(pl.col("words").fill_null(0))
        )
        .with_columns(difference=(pl.col("words") - pl.col("analysis_words")).round(2))
        .sort("vendor", "file", pl.coalesce("_rank", "_rank_right"))
    )
    bill.tables.append(tabulate("counts", "The analysis and our count", _COLUMNS, rows))
    bill.findings += _differences(rows, ours)


def _differences(rows: pl.DataFrame, ours: Work) -> Iterator[Notice]:
    compared = rows.drop_nulls("words")
    if unchecked := rows.filter(pl.col("words").is_null())["file"].n_unique():
        said = "The inputs lack {files:#file} of the analysis, so we have no count."
        yield Notice("not counted", said, files=unchecked)
    if compared.is_empty() or not ours.used:
        return
    said = "Where the analysis has {theirs:#word}, we count {ours:,.0f}, which would pay {amount}."
    words = {"theirs": compared["analysis_words"].sum(), "ours": compared["words"].sum()}
    yield Notice("our count", said, amount=amounts(Bill(ours).totals), **words)
    if undone := ours.rows.filter("_paid", ~pl.col("_delivered"))["words"].sum():
        said = (
            "{words:#word} in these files are untranslated or untouched drafts, and are billed all "
            "the same. Leave out --analysis to pay only for what was delivered."
        )
        yield Notice("not delivered", said, words=undone)
