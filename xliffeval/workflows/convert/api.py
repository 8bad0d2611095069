"""`xliffeval.convert`: any format to any other."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from xliffeval.errors import UsageError
from xliffeval.intake.batch import collect
from xliffeval.report.redact import redact
from xliffeval.result import Result
from xliffeval.segment import SCORES
from xliffeval.settings import Inputs, Settings, name_list, path_list
from xliffeval.version import __version__
from xliffeval.workflows.convert.conversion import Conversion, destination
from xliffeval.workflows.convert.selection import LEFT_OUT, apply_filters, check_filters

Names: TypeAlias = str | Sequence[str]


def convert(
    inputs: Inputs = (),
    output: Inputs = (),
    *,
    to: str | None = None,
    origin: Names = (),
    status: Names = (),
    translator: Names = (),
    language: Names = (),
    split_by: Names = (),
    dedupe: bool = False,
    select: Names = (),
    include_unfinished: bool = False,
    anonymize: bool = False,
    **settings: Any,
) -> Result:
    """Writes the segments to each output, in the format of its extension or of `to`.

    `select` is the command's `--columns`. The result counts every row that was left out, by reason,
    and its `failures` name the inputs that could not be read.
    """
    if not (destinations := [destination(path, to) for path in path_list(output)]):
        raise UsageError("Name the file to write, such as -o segments.xlsx.")
    if not isinstance(settings.get("columns", {}), Mapping):
        raise UsageError("`columns` maps a table's headers. To choose columns, use `select`.")
    filters = {
        "origin": name_list(origin),
        "status": name_list(status),
        # A person's name may hold a comma.
        "translator": [translator] if isinstance(translator, str) else list(translator),
        "language": name_list(language),
    }
    check_filters(filters)
    asked = {name.lower() for name in (*name_list(select), *name_list(split_by))}
    settings.setdefault("pem", "pem" in asked)
    choices = Settings(**settings)
    batch = collect(inputs, choices, scored=bool(asked & SCORES.keys()))
    table = apply_filters(batch.table, filters, batch.warnings)
    read = redact(batch.complete(Result("", working=table)), anonymize=anonymize)
    assert read.working is not None
    conversion = Conversion(
        select=name_list(select),
        split_by=name_list(split_by),
        dedupe=dedupe,
        include_unfinished=include_unfinished
        or "untranslated" in map(str.lower, filters["status"]),
        keep_tags=choices.tags == "count",
        inputs=batch.inputs,
    )
    done = conversion.run(read.working, destinations)
    if anonymize:
        done.findings.append(
            "People and files are numbered, and comments are left out. Names inside the "
            "segments' own text stay."
        )
    return replace(
        read,
        title=done.title,
        findings=done.findings,
        tables=done.tables,
        signature=read.signature if asked & {*SCORES, "band"} else {"version": __version__},
        working=read.working.filter(read.working[LEFT_OUT].is_null()).drop(LEFT_OUT),
    )
