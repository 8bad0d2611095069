"""What was dropped: each file's job, vendor and languages, and what it was taken for."""

import polars as pl

from xliffeval.intake.batch import Batch, collect
from xliffeval.intake.history import files as roles
from xliffeval.options import declarations
from xliffeval.result import Row
from xliffeval.settings import Progress, Settings
from xliffeval.web.drops import Drop
from xliffeval.web.messages import BY_FOLDER, Message, message, urgency
from xliffeval.web.order import Order
from xliffeval.web.outcome import Outcome
from xliffeval.web.rates import rates_of
from xliffeval.web.runs import of_the_page
from xliffeval.web.tasks import tasks

ROLES = {role: role.capitalize() for role in roles.ROLES} | {
    roles.DELIVERED: "A delivery",
    roles.HANDOVER: "Taken over from another",
    roles.REVISION: "A revision",
    roles.REPLACED: "An earlier version",
    roles.SENT_OUT: "The job as sent out",
    roles.MEMORY: "A TM",
    roles.PASSED_OVER: "No part of the job",
}
_BOXES = ("inputs", "before")


def survey(order: Order, progress: Progress) -> Outcome:
    agreed = rates_of(order.rates)
    aliases = agreed.vendor_aliases if agreed else {}
    is_bill = "pay_held" in order.fields
    with order.keywords(only=("inputs", *declarations(Settings))) as keywords:
        inputs = keywords.pop("inputs", ())
        settings = Settings(**keywords, **of_the_page(order, progress, Settings), aliases=aliases)
        batch = collect(inputs, settings, scored=False, text=False, billing=is_bill)
        work = {
            order.workspace.without_root(row["file"])
            for row in batch.files
            if row["role"] != roles.PASSED_OVER
        }
        messages = list(Drop(order.workspace, order.task).offers(order.workspace.root, work))
    messages += [message(order.task, order.workspace, "error", said) for said in batch.failures]
    for finding in batch.findings:
        if level := urgency(finding):
            messages.append(message(order.task, order.workspace, level, finding))
    names = _names(batch)
    rows = [_listed(order, row) | {"names": names.get(row["file"], [])} for row in batch.files]
    # What is held or left out comes first, as it needs a look.
    rows.sort(key=lambda row: (row["box"] != "inputs", not row["held"], row["counts"]))
    goes_by_vendor = is_bill or "by" in order.fields
    if goes_by_vendor and not settings.vendor_from and _has_unnamed_folders(rows):
        messages.append(
            Message("note", "Does each vendor have a folder of their own?", [BY_FOLDER])
        )
    return Outcome(messages, found=rows)


def _has_unnamed_folders(rows: list[Row]) -> bool:
    deliveries = [row for row in rows if row["key"]]
    folders = {row["name"].rpartition("/")[0] for row in deliveries}
    is_unplaced = not all(row["vendor"] for row in deliveries)
    return is_unplaced and len(folders) > 1 and "" not in folders


def _names(batch: Batch) -> dict[str, list[str]]:
    """The people in each file, by whom a bill goes where no vendor is known."""
    people = batch.table.group_by("file").agg(pl.col("translator").drop_nulls().unique().sort())
    return dict(people.rows())


def _listed(order: Order, row: Row) -> Row:
    """`key` is the file's in a table of labels. `name` is what would be removed from the `box`."""
    box, name = order.workspace.place_of(row["file"], _BOXES) or ("inputs", row["file"])
    file = order.workspace.without_root(row["file"])
    is_read = row["segments"] is not None
    words = ROLES | ({roles.DELIVERED: "Part of the job"} if tasks()[order.task].is_ahead else {})
    return {
        **{key: row[key] for key in ("job", "vendor", "role", "words", "held")},
        "file": file,
        "languages": row["language_pair"],
        "taken_for": words[row["role"]] if is_read else f"Nothing: it {row['reason']}",
        "counts": is_read and row["role"] == roles.DELIVERED,
        "key": f"/{file}" if is_read and box == "inputs" else None,
        "box": box,
        "name": name,
    }
