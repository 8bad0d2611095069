"""The result of `merge`: each change, and each row that was left as it was."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from xliffeval.columns import Column, columns_for
from xliffeval.formats.review.markers import shown
from xliffeval.notices import File, Notice
from xliffeval.result import Result, Row, tabulate
from xliffeval.workflows.merge.copies import Copy
from xliffeval.workflows.merge.decisions import Decision
from xliffeval.workflows.merge.outcomes import CHANGED, COMMENTED, REFUSALS, UNTRACKED

_OUTCOME = Column("outcome", "Outcome", "label")
_CHANGES = [
    *columns_for("file", "id"),
    _OUTCOME,
    Column("source", "Source", "text", detail=True),
    Column("before", "In the CAT file", "text"),
    Column("after", "Reviewer's text", "text"),
    Column("comment", "Comment", "text", signed=True),
    Column("reviewer", "Reviewer", "person", help="Who tracked or commented.", detail=True),
    Column("edits", "Review table", "file", detail=True),
]
_OUTCOMES = [_OUTCOME, *columns_for("segments"), Column("meaning", "Meaning", "label")]
_FILES = [*columns_for("file"), Column("copy", "Copy", "file"), Column("changed", "Changed")]
_MEANINGS = {
    **REFUSALS,
    CHANGED: "It has the reviewer's text, as a draft.",
    COMMENTED: "It has the reviewer's comment, and its text and status as before.",
}
_UNTRACKED = (
    "Where a change is not tracked, the CAT file's text may be the newer one. Merge again with "
    "--before and the table as it was sent out, or the CAT files as they were then. If nobody has "
    "worked in them since, those are the same files."
)


def summarize(decisions: Sequence[Decision], copies: Sequence[Copy], folder: Path) -> Result:
    counts = Counter(each.outcome for each in decisions)
    totals = [
        {"outcome": outcome, "segments": counts[outcome], "meaning": meaning}
        for outcome, meaning in _MEANINGS.items()
        if counts[outcome]
    ]
    refused_first = sorted(decisions, key=lambda each: each.outcome not in REFUSALS)
    changes = [row for each in refused_first for row in _rows(each)]
    files = [
        {"file": copy.original.name, "copy": copy.path.as_posix(), "changed": len(copy.changed)}
        for copy in copies
    ]
    return Result(
        "Merged corrections",
        list(_findings(decisions, counts, len(copies), folder)),
        [
            tabulate("outcomes", "Outcomes", _OUTCOMES, totals),
            replace(
                tabulate("changes", "Changes", _CHANGES, changes), compared=("before", "after")
            ),
            tabulate("files", "Written", _FILES, files, detail=True),
        ],
    )


def _rows(decision: Decision) -> Iterator[Row]:
    """One for each reviewer's table."""
    original = decision.original
    for proposal in decision.proposals:
        row, comments = proposal.row, proposal.comments
        people = dict.fromkeys([*row.editors, *(comment.author for comment in comments)])
        yield {
            "file": original and original.file,
            "id": original.segment.id if original else row.id or None,
            "outcome": decision.outcome,
            "source": shown(original.source if original else row.source),
            "before": original and shown(original.target),
            "after": shown(proposal.target or row.target),
            "comment": "\n".join(comment.text for comment in comments) or None,
            "reviewer": ", ".join(filter(None, people)) or None,
            "edits": proposal.edits.name,
        }


def _findings(
    decisions: Sequence[Decision], counts: Counter[str], files: int, folder: Path
) -> Iterator[Notice]:
    comments = sum(len(change.comments) for each in decisions if (change := each.change))
    added = " and added {comments:#comment}" if comments else ""
    said = "Changed {rows:#segment}" + added + ". Wrote {files:#file} to {folder}."
    values = {"rows": counts[CHANGED], "comments": comments, "files": files}
    if not decisions:
        said = "The tables agree with the CAT files. Copied {files:#file} to {folder}."
    yield Notice("merged", said, folder=File(folder.as_posix()), **values)
    if refused := {outcome: counts[outcome] for outcome in REFUSALS if counts[outcome]}:
        said = "Left as they were, for you to settle: {rows:#segment} ({reasons})."
        reasons = ", ".join(f"{outcome}: {count:,}" for outcome, count in refused.items())
        yield Notice("refused", said, rows=sum(refused.values()), reasons=reasons)
    if counts[UNTRACKED]:
        yield Notice("untracked", _UNTRACKED)
    if counts[CHANGED]:
        said = "The changed segments are drafts now. Confirm them in the CAT tool."
        yield Notice("next-step", said)
