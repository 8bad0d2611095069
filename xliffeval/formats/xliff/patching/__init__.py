"""Changes rows of an XLIFF file, and leaves all else in it as it is."""

from typing import BinaryIO

from xliffeval.errors import InputError
from xliffeval.formats import xml
from xliffeval.formats.changes import Change, Changes
from xliffeval.formats.xliff.walker import Dialect, damage_in
from xliffeval.notices import Excerpt, File, Notice


class Patcher:
    """Writes to one file, in the dialect that reads it."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect, self.markup = dialect, dialect.markup

    def change(self, unit: xml.Element, index: int, id: str, change: Change) -> None:
        """Make a change to the row that the dialect gave at this index, with this id."""
        raise NotImplementedError

    @classmethod
    def patch(
        cls, reader: type[Dialect], source: BinaryIO, destination: BinaryIO, changes: Changes
    ) -> None:
        patcher, root, pending = cls(reader([])), xml.parse(source, []), dict(changes)
        for unit, index, id, segment in patcher.dialect.walk(list(root.iter(*reader.tags()))):
            if change := pending.pop((segment.document, segment.id or ""), None):
                try:
                    patcher.change(unit, index, id, change)
                except ValueError as error:
                    raise damage_in(unit, error) from error
        if pending:
            document, id = next(iter(pending))
            said = "It has no segment {id} in {document}. Read the file again first."
            raise InputError(Notice("changed", said, id=Excerpt(id), document=File(document)))
        root.getroottree().write(destination, encoding="UTF-8", xml_declaration=True)
