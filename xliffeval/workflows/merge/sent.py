"""The targets as they went out, which Trados's and memoQ's tables do not keep."""

from collections import defaultdict

from xliffeval.errors import InputError
from xliffeval.formats.review.markers import Marked
from xliffeval.notices import Notice
from xliffeval.workflows.merge.inputs import MergeInputs
from xliffeval.workflows.merge.originals import Index, Original
from xliffeval.workflows.merge.proposals import target_in
from xliffeval.workflows.merge.tags import appearance

_UNRELATED = Notice(
    "unrelated",
    "Nothing in --before is an earlier copy of these CAT files, or Trados's or memoQ's table of "
    "them. Nothing was written.",
)


def sent_targets(index: Index, before: MergeInputs) -> dict[Original, Marked]:
    """Without the segments of which `before` has differing versions."""
    if not (before.files or before.tables):
        return {}
    versions: dict[Original, list[Marked]] = defaultdict(list)
    for earlier in before.originals:
        for each in index.versions_of(earlier):
            versions[each].append(earlier.target)
    for table in (each.table for each in before.tables):
        for row, found in zip(table.rows, index.candidates(table), strict=True):
            if len(found) == 1 and (target := target_in(row, found[0])) is not None:
                versions[found[0]].append(target)
    if not versions:
        raise InputError(_UNRELATED)
    return {
        original: first
        for original, (first, *others) in versions.items()
        if all(appearance(other) == appearance(first) for other in others)
    }
