"""Carries out a task: calls its command, and puts the result into the page's words."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import polars as pl

from xliffeval.notices import Notice, Private, as_notice
from xliffeval.options import options_of
from xliffeval.result import Result
from xliffeval.settings import Progress
from xliffeval.web.messages import Level, Message, message, urgency
from xliffeval.web.order import MADE, Order
from xliffeval.web.outcome import Outcome, zipped
from xliffeval.web.tasks import tasks
from xliffeval.web.wording import worded
from xliffeval.workflows import public_function

_MOST_DOWNLOADS = 3


def run(order: Order, progress: Progress) -> Outcome:
    function = public_function(tasks()[order.task].function)
    order.refuse_if_empty()
    with order.keywords() as keywords:
        keywords |= order.implied() | of_the_page(order, progress, options_of(function))
        result = function(**keywords)
        made = _made(order.workspace.root / MADE, order.task)
    return Outcome(_messages(order, result), _for_the_page(order, result), made)


def of_the_page(order: Order, progress: Progress, options: Any) -> dict[str, Any]:
    """The keywords that no form shows, as far as these options have them."""
    given = {"progress": progress, "base": order.folder(), "cache": order.workspace.cache}
    return {field.name: given[field.name] for field in fields(options) if field.name in given}


def _made(folder: Path, task: str) -> dict[str, bytes]:
    """A folder comes as one archive, and so do many files."""
    written = sorted(folder.iterdir())
    if len(written) > _MOST_DOWNLOADS:
        return {f"{task}.zip": _archive(folder)}
    files = {path.name: path.read_bytes() for path in written if path.is_file()}
    return {f"{path.name}.zip": _archive(path) for path in written if path.is_dir()} | files


def _archive(folder: Path) -> bytes:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return zipped({path.relative_to(folder).as_posix(): path.read_bytes() for path in files})


def _messages(order: Order, result: Result) -> list[Message]:
    """A finding is among them if it is urgent, or if the form offers what it advises."""
    findings = list(map(as_notice, result.findings))
    said: list[tuple[Level, Notice]] = [("error", failure) for failure in result.failures]
    said += [(level, finding) for finding in findings if (level := urgency(finding))]
    said += [
        (urgency(warning) or "warning", warning) for warning in map(as_notice, result.warnings)
    ]
    said += [("note", finding) for finding in findings if finding.options and not urgency(finding)]
    return [message(order.task, order.workspace, level, notice) for level, notice in said]


def _for_the_page(order: Order, result: Result) -> Result:
    """With the form's names for the options, and without the temporary folder."""

    def shortened(name: Private) -> Private:
        return type(name)(order.workspace.without_root(name))

    def changed(text: str) -> str:
        if isinstance(text := worded(order.task, text), Notice):
            return text.with_private(shortened)
        return shortened(text) if isinstance(text, Private) else text

    shown = result.with_words(changed)
    for table in shown.tables:
        for key in (column.key for column in table.columns if column.kind == "file"):
            for row in table.rows:
                row[key] = row[key] and order.workspace.without_root(row[key])
    if shown.working is not None and "file" in shown.working:
        files = shown.working["file"].drop_nulls().unique()
        short = [order.workspace.without_root(file) for file in files]
        shown.working = shown.working.with_columns(pl.col("file").replace(files, short))
    shown.bills = {vendor: _for_the_page(order, bill) for vendor, bill in result.bills.items()}
    return shown
