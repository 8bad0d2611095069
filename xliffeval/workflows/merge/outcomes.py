"""What can become of a row that a reviewer touched."""

CHANGED, COMMENTED = "changed", "commented"
TAGS_BROKEN = "tags broken"
SOURCE_CHANGED = "source changed"
OUTDATED = "changed since export"
CONFLICT = "reviewers disagree"
LOCKED = "locked"
EMPTIED = "target emptied"
STRUCK = "struck through"
CONVERTED = "not text"
UNTRACKED = "not tracked"
MISPLACED = "another row's target"
NOT_FOUND = "not found"
AMBIGUOUS = "fits several files"
UNWRITABLE = "cannot be written"

REFUSALS = {
    CONFLICT: "Reviewers changed it differently. Choose one version.",
    TAGS_BROKEN: "A marker is missing, doubled, unknown or out of order. Put it right.",
    OUTDATED: "Its target was changed in the CAT file after the table was made.",
    SOURCE_CHANGED: "The table's source is not the CAT file's.",
    LOCKED: "It is locked in the CAT file.",
    EMPTIED: "The table has no target for it, which may be a slip.",
    STRUCK: "Words are struck through, not deleted. Delete them.",
    CONVERTED: "The cell has become a number, date or formula. Format it as text and retype it.",
    UNTRACKED: "No tracked change shows which text is the newer. Add the table as it was sent out.",
    MISPLACED: "Targets have slipped between rows, as when one column is sorted. Put them back.",
    NOT_FOUND: "No CAT file has this segment, or the row has lost its hidden id.",
    AMBIGUOUS: "Several CAT files have this segment. Merge them one at a time.",
    UNWRITABLE: "The CAT file cannot hold this text as it is. Make the change in the CAT tool.",
}
"""Each reason to leave a row as it was, with what it means."""
