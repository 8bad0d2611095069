"""`xliffeval.convert`: any format to any other."""

from collections.abc import Sequence
from dataclasses import replace

from xliffeval.columns import SCORES, Column, columns_for
from xliffeval.errors import UsageError
from xliffeval.formats.tmx import native
from xliffeval.intake.batch import collect
from xliffeval.intake.stamps import with_estimates
from xliffeval.notices import Notice
from xliffeval.options import command, name_list, path_list
from xliffeval.report.redact import redact
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.convert.conversion import Conversion, summarize
from xliffeval.workflows.convert.destinations import REVIEW, Destination, destination
from xliffeval.workflows.convert.large_memory import batches, large_memory
from xliffeval.workflows.convert.options import ConvertOptions
from xliffeval.workflows.convert.selection import LEFT_OUT, filtered, kept_rows

_NEED_ALL_ROWS = (
    *("split_by", "select", "anonymize", "labels", "mt_from", "before"),
    *("source", "suggestion", "target"),
)
_ANONYMIZED = Notice(
    "anonymized",
    "People, files, engines and ids that hold words are numbered. Comments and your own columns "
    "are left out. Names inside the segments' own text stay.",
)


@command(ConvertOptions)
def convert(options: ConvertOptions) -> Result:
    """Writes the segments to each output, in the format of its extension or of `to`.

    `select` is the command's `--columns`. The result counts every row that was left out, by reason,
    and its `failures` name the inputs that could not be read.
    """
    destinations = _destinations(options)
    asked = {name.lower() for name in (*name_list(options.select), *name_list(options.split_by))}
    by_language = bool(options.language or asked & {"language", "target_lang"})
    whole = by_language or any(to.is_tmx for to in destinations)
    for_review = any(to.role == REVIEW for to in destinations)
    settings = Settings.of(options, pem="pem" in asked, whole=whole, every_version=for_review)
    return _of_a_large_memory(options, settings, destinations) or _of_all_rows(
        options, settings, destinations, asked
    )


def _destinations(options: ConvertOptions) -> list[Destination]:
    if not (destinations := [destination(path, options.to) for path in path_list(options.output)]):
        raise UsageError(Notice("usage", "Name the file to write, such as -o segments.xlsx."))
    changes = options.anonymize or options.select or options.dedupe or options.tags == "ignore"
    if changes and any(to.role == REVIEW for to in destinations):
        said = (
            "A table for a reviewer cannot be made with --anonymize, --columns, --dedupe or "
            "--tags ignore: `merge` could not put its rows back."
        )
        raise UsageError(Notice("usage", said))
    return destinations


def _of_a_large_memory(
    options: ConvertOptions, settings: Settings, destinations: Sequence[Destination]
) -> Result | None:
    if len(destinations) > 1 or not destinations[0].is_tmx:
        return None
    if any(getattr(options, name) for name in _NEED_ALL_ROWS):
        return None
    if not (found := large_memory(options.inputs, settings)):
        return None
    warnings: list[Notice] = []
    conversion = Conversion(destinations[0], options, inputs := frozenset([found[0].path]))
    conversion.write_batches(filtered(batches(*found, settings, warnings), options, warnings))
    return replace(summarize([conversion]), warnings=warnings, inputs=inputs)


def _of_all_rows(
    options: ConvertOptions,
    settings: Settings,
    destinations: Sequence[Destination],
    asked: set[str],
) -> Result:
    batch = collect(options.inputs, settings, scored=bool(asked & SCORES.keys()))
    # A unit as its file had it names people.
    table = batch.table.drop(native.COLUMNS if options.anonymize else (), strict=False)
    # A table keeps too few of the stamps for its times to be estimated later.
    if all(to.role == "table" for to in destinations):
        timed = with_estimates(table)
        if timed["estimated_seconds"].count() or "estimated_seconds" in asked:
            table = timed
    [table] = filtered([table], options, batch.warnings)
    named = [name for name in table.columns if name.lower() in asked]
    columns = [Column(LEFT_OUT, "Left out", "label"), *columns_for(*named)]
    read = Result("", working=table, signature=options.signature(), columns=columns)
    read = redact(batch.complete(read), anonymize=options.anonymize)
    assert read.working is not None
    conversions = [Conversion(to, options, batch.inputs) for to in destinations]
    for conversion in conversions:
        conversion.write(read.working)
    done = summarize(conversions)
    if options.anonymize:
        done.findings.append(_ANONYMIZED)
    kept = kept_rows(read.working.drop(native.COLUMNS, strict=False)).drop(LEFT_OUT)
    return replace(read, title=done.title, findings=done.findings, tables=done.tables, working=kept)
