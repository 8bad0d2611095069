"""`xliffeval.convert`: any format to any other."""

from dataclasses import replace

from xliffeval.columns import SCORES, Column, columns_for
from xliffeval.errors import UsageError
from xliffeval.intake.batch import collect
from xliffeval.notices import Notice
from xliffeval.options import command, name_list, path_list
from xliffeval.report.redact import redact
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.convert.conversion import Conversion, destination
from xliffeval.workflows.convert.options import ConvertOptions
from xliffeval.workflows.convert.selection import FILTERS, LEFT_OUT, apply_filters


@command(ConvertOptions)
def convert(options: ConvertOptions) -> Result:
    """Writes the segments to each output, in the format of its extension or of `to`.

    `select` is the command's `--columns`. The result counts every row that was left out, by reason,
    and its `failures` name the inputs that could not be read.
    """
    if not (destinations := [destination(path, options.to) for path in path_list(options.output)]):
        raise UsageError(Notice("usage", "Name the file to write, such as -o segments.xlsx."))
    filters = {name: getattr(options, name) for name in FILTERS}
    select, split_by = name_list(options.select), name_list(options.split_by)
    asked = {name.lower() for name in (*select, *split_by)}
    settings = Settings.of(options, pem="pem" in asked)
    batch = collect(options.inputs, settings, scored=bool(asked & SCORES.keys()))
    table = apply_filters(batch.table, filters, batch.warnings)
    named = [name for name in table.columns if name.lower() in asked]
    columns = [Column(LEFT_OUT, "Left out", "label"), *columns_for(*named)]
    read = batch.complete(Result("", working=table, signature=options.signature(), columns=columns))
    read = redact(read, anonymize=options.anonymize)
    assert read.working is not None
    conversion = Conversion(
        select=select,
        split_by=split_by,
        dedupe=options.dedupe,
        include_unfinished=options.include_unfinished or "untranslated" in options.status,
        keep_tags=options.tags == "count",
        inputs=batch.inputs,
    )
    done = conversion.run(read.working, destinations)
    if options.anonymize:
        said = (
            "People, files, engines and ids that hold words are numbered. Comments and your own "
            "columns are left out. Names inside the segments' own text stay."
        )
        done.findings.append(Notice("anonymized", said))
    kept = read.working.filter(read.working[LEFT_OUT].is_null()).drop(LEFT_OUT)
    return replace(read, title=done.title, findings=done.findings, tables=done.tables, working=kept)
