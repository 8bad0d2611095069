"""Changes rows of an XLIFF file, and leaves all else in it as it is."""

import codecs
from collections.abc import Sequence
from copy import deepcopy
from operator import attrgetter
from typing import BinaryIO, NamedTuple

from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.changes import PROVENANCE, Change, Changes, Comment, Correction
from xliffeval.formats.xliff.patching.filling import Stock, fill
from xliffeval.formats.xliff.walker import Dialect, damage_in
from xliffeval.formats.xml import Element
from xliffeval.notices import Excerpt, File, Notice
from xliffeval.segment import Segment
from xliffeval.text import Text, as_runs

_PROVENANCE = attrgetter(*PROVENANCE)


class Row(NamedTuple):
    """As the dialect's walk gives it."""

    unit: Element
    position: int
    """Among the unit's rows."""
    id: str
    segment: Segment


class Patcher:
    """Writes to one file, in the dialect that reads it."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect, self.markup = dialect, dialect.markup

    def texts(self, row: Row) -> tuple[Element, Element]:
        """The source, and the target, which is made if there is none."""
        raise NotImplementedError

    def change(self, row: Row, change: Change) -> None:
        """Sets a lock, or a new draft with its origin."""
        raise NotImplementedError

    def reopen(self, row: Row) -> None:
        """Gives a corrected row the status of an edited draft."""
        raise NotImplementedError

    def keep_suggestion(self, row: Row, suggestion: Text, earlier: Element) -> None:
        """Records what only the `earlier` target and its status showed."""
        raise NotImplementedError

    def comment(self, row: Row, comments: Sequence[Comment]) -> None:
        raise NotImplementedError

    def stock(self, row: Row, text: Text, earlier: Element | None, is_correction: bool) -> Stock:
        """The tags that `text` may use: those of the source, and of the `earlier` target."""
        return Stock(self.markup, self.texts(row)[0], earlier)

    def fill(self, row: Row, element: Element, text: Text, earlier: Element | None = None) -> None:
        fill(element, text, self.stock(row, text, earlier, is_correction=False))

    def correct(self, row: Row, text: Text, correction: Correction) -> None:
        target = self.texts(row)[1]
        earlier = deepcopy(target)
        fill(target, text, self.stock(row, text, earlier, is_correction=True), correction)
        self.reopen(row)
        now = self.dialect.segments(row.unit)[row.position]
        # A corrected draft must not pass for its own suggestion.
        offered = correction.suggestion or (now.suggestion and row.segment.target)
        is_lost = [*as_runs(now.suggestion)] != [*as_runs(offered)]
        if offered and (is_lost or _PROVENANCE(now) != _PROVENANCE(row.segment)):
            self.keep_suggestion(row, offered, earlier)

    def _apply(self, row: Row, change: Change) -> None:
        if change.correction is None:
            self.change(row, change)
        elif change.target is not None:
            self.correct(row, change.target, change.correction)
        if change.comments:
            self.comment(row, change.comments)

    @classmethod
    def patch(
        cls, reader: type[Dialect], source: BinaryIO, destination: BinaryIO, changes: Changes
    ) -> None:
        if source.read(3) == codecs.BOM_UTF8:
            destination.write(codecs.BOM_UTF8)
        source.seek(0)
        patcher, root, pending = cls(reader([])), xml.parse(source, []), dict(changes)
        for row in map(Row._make, patcher.dialect.walk(list(root.iter(*reader.tags())))):
            document, id = row.segment.document, row.segment.id or ""
            # The segment table has names without the spaces around them.
            trimmed = (document or "").strip() or None, id.strip()
            if change := pending.pop((document, id), None) or pending.pop(trimmed, None):
                try:
                    patcher._apply(row, change)
                except ValueError as error:
                    raise damage_in(row.unit, error) from error
        if pending:
            document, id = next(iter(pending))
            said = "It has no segment {id} in {document}. Read the file again first."
            raise InputError(Notice("changed", said, id=Excerpt(id), document=File(document)))
        root.getroottree().write(destination, encoding="UTF-8", xml_declaration=True)
