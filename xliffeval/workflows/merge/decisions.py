"""Brings together what all reviewers ask for a segment."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xliffeval.errors import InputError
from xliffeval.formats.changes import Change, Correction
from xliffeval.formats.review.markers import Marked, Marker
from xliffeval.notices import File, Notice
from xliffeval.text import Tag
from xliffeval.workflows.merge import outcomes
from xliffeval.workflows.merge.originals import Index, Original
from xliffeval.workflows.merge.proposals import Edits, Proposal, is_touched, propose
from xliffeval.workflows.merge.tags import text_of

_UNRELATED = "{file}: none of its rows is in these CAT files."
_NOTHING = (
    "{cause} Nothing was written. Pass the files that the table was made of. If these are, name "
    "the reviewed language with --target-lang."
)
_PARTLY = "{file}: {missing:,} of its {rows:#row} are in none of these CAT files."


@dataclass
class Decision:
    original: Original | None
    proposals: list[Proposal]
    outcome: str

    @property
    def target(self) -> Marked | None:
        return next((each.target for each in self.proposals if each.target is not None), None)

    @property
    def change(self) -> Change | None:
        if self.original is None or self.outcome in outcomes.REFUSALS:
            return None
        said = {comment.text: comment for each in self.proposals for comment in each.comments}
        if (target := self.target) is None:
            return Change(comments=[*said.values()])
        models = [
            run.model for run in target if isinstance(run, Marker) and isinstance(run.run, Tag)
        ]
        row = self.original.segment
        # An unconfirmed copy of the source only counts as a suggestion while it stands.
        is_copy = row.suggestion == row.source and row.origin not in ("mt", "tm")
        correction = Correction(None if is_copy else row.suggestion, models)
        return Change(text_of(target), correction=correction, comments=[*said.values()])


def decide(
    index: Index, tables: Sequence[Edits], sent: Mapping[Original, Marked], warnings: list[Notice]
) -> list[Decision]:
    """One for each segment that a reviewer touched, in the order of the CAT files."""
    strays, unrelated = [], []
    proposals: dict[Original, list[Proposal]] = defaultdict(list)
    for edits in tables:
        rows, candidates = edits.table.rows, list(index.candidates(edits.table))
        file, missing = File(edits.name), candidates.count([])
        if missing == len(rows):
            # A folder may hold other files' tables too.
            unrelated.append(Notice("unrelated", _UNRELATED, file=file))
            if edits.file.explicit or len(unrelated) == len(tables):
                raise InputError(Notice("unrelated", _NOTHING, cause=unrelated[-1]))
            warnings.append(unrelated[-1])
            continue
        if missing:
            warnings.append(
                Notice("not-found", _PARTLY, file=file, missing=missing, rows=len(rows))
            )
        for row, found in zip(rows, candidates, strict=True):
            asked = [p for each in found if (p := propose(edits, row, each, sent.get(each)))]
            if len(found) == 1:
                proposals[found[0]] += asked
            elif asked or is_touched(row):
                outcome = outcomes.AMBIGUOUS if found else outcomes.NOT_FOUND
                strays.append(Decision(None, [Proposal(edits, row, row.comments)], outcome))
    touched = (each for each in index.originals if proposals.get(each))
    return [Decision(each, proposals[each], _outcome(proposals[each])) for each in touched] + strays


def _outcome(proposals: Sequence[Proposal]) -> str:
    """One reviewer's fault holds back the others' change too, since it hides what they meant."""
    if refusal := next(filter(None, (each.refusal for each in proposals)), None):
        return refusal
    texts = {tuple(text_of(each.target)) for each in proposals if each.target is not None}
    if len(texts) > 1:
        return outcomes.CONFLICT
    return outcomes.CHANGED if texts else outcomes.COMMENTED
