"""What one reviewer's row asks for, and whether that can be done without a guess."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from xliffeval.formats.changes import Comment
from xliffeval.formats.review.keys import Key, text_digest
from xliffeval.formats.review.markers import Marked, Runs, shown
from xliffeval.formats.review.returned import ReturnedRow, ReviewTable
from xliffeval.formats.xml.markup_writer import visible
from xliffeval.intake.paths import Found
from xliffeval.text import plain
from xliffeval.workflows.merge import outcomes, tags
from xliffeval.workflows.merge.originals import Original

_SLIPPED_ROWS = 3
"""Fewer may be a reviewer's choice, such as two sentences that trade places."""


@dataclass
class Edits:
    """One table of --edits."""

    name: str
    table: ReviewTable
    file: Found
    """The table itself, or its archive."""

    @cached_property
    def misplaced(self) -> set[Key]:
        """The rows with a target that went out in another row, and is no longer there."""
        rows = {row.key: text_digest(shown(row.target)) for row in self.table.rows if row.key}
        kept = {now for key, now in rows.items() if now == key.target}
        gone = {key.target for key in rows} - kept - {text_digest("")}
        moved = {key: now for key, now in rows.items() if now in gone}
        return set(moved) if len(set(moved.values())) >= _SLIPPED_ROWS else set()


@dataclass
class Proposal:
    edits: Edits
    row: ReturnedRow
    comments: Sequence[Comment] = ()
    """Those that the CAT file does not have yet."""
    target: Marked | None = None
    """None if the text stays."""
    refusal: str | None = None


def propose(
    edits: Edits, row: ReturnedRow, original: Original, sent: Marked | None
) -> Proposal | None:
    """None if the row asks for nothing. `sent` is the target as it went out, if --before has it."""
    proposal = Proposal(edits, row, _new_comments(row, original))
    target = _without_spare_lines(row.target, original.target)
    if row.key:
        _from_own_table(proposal, target, row.key, original)
    else:
        _from_tool_table(proposal, target, original, sent)
    if row.is_struck:
        proposal.refusal = outcomes.STRUCK
    if proposal.target is not None and proposal.refusal in (None, outcomes.UNTRACKED):
        fault = _fault(proposal.target, original, free_formatting=not row.key)
        proposal.refusal = fault or proposal.refusal
    is_idle = proposal.target is None and not proposal.refusal and not proposal.comments
    return None if is_idle else proposal


def is_touched(row: ReturnedRow) -> bool:
    """For a row whose segment is not known."""
    if row.key:
        return text_digest(shown(row.target)) != row.key.target
    return row.earlier is not None or not row.stated.identity


def _from_own_table(proposal: Proposal, target: Runs, key: Key, original: Original) -> None:
    source, current = shown(original.source), shown(original.target)
    returned = {text_digest(shown(text)) for text in (target, proposal.row.target)}
    if text_digest(shown(proposal.row.source).strip()) != text_digest(source.strip()):
        proposal.refusal = outcomes.SOURCE_CHANGED
    elif key.target in returned or text_digest(current) in returned:
        return
    elif text_digest(current) != key.target:
        proposal.refusal = outcomes.OUTDATED
    elif proposal.row.is_converted:
        proposal.refusal = outcomes.CONVERTED
    elif key in proposal.edits.misplaced:
        proposal.refusal = outcomes.MISPLACED
    else:
        legend = tags.own_legend(original.source, original.target)
        proposal.target = tags.resolved(target, legend, source + current)
        proposal.refusal = outcomes.TAGS_BROKEN if proposal.target is None else None


def _from_tool_table(
    proposal: Proposal, target: Runs, original: Original, sent: Marked | None
) -> None:
    row, current = proposal.row, tags.appearance(original.target)
    earlier = target if row.earlier is None else _without_spare_lines(row.earlier, original.target)
    legend = tags.tool_legend(row.source, earlier, (original.source, original.target))
    if legend is None:
        proposal.refusal = outcomes.SOURCE_CHANGED
        return
    new = tags.resolved(target, legend)
    if sent is None and row.earlier is not None:
        sent = tags.resolved(earlier, legend)
    if new is None:
        proposal.refusal = outcomes.TAGS_BROKEN
    elif tags.appearance(new) == current:
        return
    elif sent is None and row.earlier is None:
        # Only where no translation is replaced does it not matter which is the newer.
        is_blank = not current or original.segment.status == "untranslated"
        proposal.target = new
        proposal.refusal = None if is_blank else outcomes.UNTRACKED
    elif sent is not None and tags.appearance(new) == tags.appearance(sent):
        return
    elif sent is None or tags.appearance(sent) != current:
        proposal.refusal = outcomes.OUTDATED
    else:
        proposal.target = new


def target_in(row: ReturnedRow, original: Original) -> Marked | None:
    """That of a row of Trados's or memoQ's table, if its source and tags are the segment's."""
    legend = tags.tool_legend(row.source, row.target, (original.source, original.target))
    return None if legend is None else tags.resolved(row.target, legend)


def _fault(target: Marked, original: Original, free_formatting: bool) -> str | None:
    if original.segment.locked:
        return outcomes.LOCKED
    if not shown(target).strip():
        return outcomes.EMPTIED
    if not tags.is_sound(target, original.source, original.target, free_formatting):
        return outcomes.TAGS_BROKEN
    had_words = plain(tags.text_of(original.target)).strip()
    return outcomes.EMPTIED if had_words and not plain(tags.text_of(target)).strip() else None


def _without_spare_lines(text: Runs, original: Marked) -> Runs:
    """Pressing Enter, or pasting a paragraph, leaves an empty line at the end of a cell."""
    if not text or not isinstance(last := text[-1], str) or shown(original).endswith("\n"):
        return text
    return [*text[:-1], last.rstrip("\n")]


def _new_comments(row: ReturnedRow, original: Original) -> list[Comment]:
    known = {visible(line).strip() for line in (original.segment.comments or "").splitlines()}
    comments = []
    for author, text in row.comments:
        lines = (visible(line).strip() for line in text.splitlines())
        if new := "\n".join(line for line in lines if line and line not in known):
            comments.append(Comment(author, new))
    return comments
