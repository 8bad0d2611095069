"""What the cells of a Word table mean: in ours, in Trados's and in memoQ's."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import BinaryIO, TypeAlias

from xliffeval.errors import InputError
from xliffeval.formats.changes import Comment
from xliffeval.formats.interface import Probe, Reading
from xliffeval.formats.review.keys import KEY
from xliffeval.formats.review.markers import FORMATTING, Runs, tags_in
from xliffeval.formats.review.outgoing import HEADERS
from xliffeval.formats.review.returned import ReturnedRow, ReviewTable, key_in, unread_columns
from xliffeval.formats.review.word import Cell, Document, Span, main_part
from xliffeval.formats.review.word_writer import KEY_STYLE
from xliffeval.notices import Excerpt, Notice
from xliffeval.segment import Segment, Status
from xliffeval.text import Tag

_Spelling: TypeAlias = Callable[[Sequence[Span]], Runs]

_NUMBERED = re.compile(r"(?is)\s*(.+?)\s*([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\s*")
_TRADOS_TAG = re.compile(r"(</?[\w.:-]{1,80}/?>)")
_MEMOQ_TAG = re.compile(r"([\[{][0-9]{1,6}[\]}])")
_STATUSES: dict[str, Status] = {
    **dict.fromkeys(("not translated", "not started"), "untranslated"),
    **dict.fromkeys(("translated", "confirmed", "translator confirmed"), "confirmed"),
    **dict.fromkeys(("translation rejected", "sign-off rejected"), "confirmed"),
    **dict.fromkeys(("translation approved", "signed off", "proofread"), "reviewed"),
    **dict.fromkeys(("reviewer 1 confirmed", "reviewer 2 confirmed"), "reviewed"),
    **dict.fromkeys(("draft", "edited", "pre-translated", "machine translated"), "draft"),
    **dict.fromkeys(("rejected", "fragments", "locked", ""), "draft"),
}
_NO_ROWS = Notice(
    "no-rows", "its table has no rows with their ids. Export it again, with the texts side by side."
)


def _head(probe: Probe, part: str = "") -> bytes:
    main = main_part(probe.members)
    return probe.peek(part or main) if main else b""


def is_own(probe: Probe) -> bool:
    head = _head(probe).decode(errors="replace")
    return f'"{KEY_STYLE}"' in head or bool(KEY.search(head))


def is_trados(probe: Probe) -> bool:
    return b'"TransUnitID"' in _head(probe)


def is_memoq(probe: Probe) -> bool:
    is_signed = b"memoQVersion" in _head(probe, "docProps/custom.xml")
    return is_signed or b'"mqInternal"' in _head(probe, "word/styles.xml")


class _Rows:
    """Collects a document's table."""

    def __init__(self, stream: BinaryIO, spelling: _Spelling) -> None:
        self.document, self._spelling = Document(stream), spelling
        self.unknown_statuses: set[str] = set()
        self._rows: list[ReturnedRow] = []
        self._languages = (Counter[str](), Counter[str]())

    def add(
        self, id: str, cells: list[Cell], source: Cell, target: Cell, comment: Cell | None = None
    ) -> ReturnedRow:
        row = ReturnedRow(id, self._spelling(source.final), self._spelling(target.final))
        row.earlier = self._spelling(target.earlier) if target.editors else None
        row.editors = list(dict.fromkeys(filter(None, target.editors)))
        row.is_struck = any("struck" in span.look.formats for span in target.final)
        row.comments = [note for cell in cells for note in cell.comments]
        if comment and comment.text.strip():
            author = next(filter(None, comment.editors), None)
            row.comments = [Comment(author, comment.text), *row.comments]
        self._languages[0].update(source.languages)
        self._languages[1].update(target.languages)
        self._rows.append(row)
        return row

    def table(self, reading: Reading) -> ReviewTable:
        if unknown := list(map(Excerpt, sorted(self.unknown_statuses))):
            said = "Statuses that are not known, and count as drafts: {names:q}."
            reading.warnings.append(Notice("status", said, names=unknown))
        if not self._rows:
            raise InputError(_NO_ROWS)
        attached = {comment for row in self._rows for comment in row.comments}
        if loose := [Excerpt(c.text) for c in self.document.comments.values() if c not in attached]:
            said = "Comments that are on no segment: {comments:q}."
            reading.warnings.append(Notice("loose-comments", said, comments=loose))
        # Word marks any foreign word with its language.
        source, target = (
            [code for code, rows in counts.items() if rows > len(self._rows) / 2]
            for counts in self._languages
        )
        return ReviewTable(self._rows, (source, target))


def read_own(stream: BinaryIO, reading: Reading) -> ReviewTable:
    rows = _Rows(stream, lambda spans: tags_in("".join(span.text for span in spans)))
    columns, unread = dict(enumerate(HEADERS)), list[str]()
    for cells in rows.document.rows():
        texts = [cell.text.strip() for cell in cells]
        if set(HEADERS[:3]) <= set(texts):
            # A reviewer may have added a column.
            columns = dict(enumerate(texts))
        elif any(texts):
            named = {columns.get(place): cell for place, cell in enumerate(cells)}
            unread += (title or "" for title, c in named.items() if c.text and title not in HEADERS)
            id, source, target, comment = (named.get(name) or Cell() for name in HEADERS)
            row = rows.add(KEY.sub("", id.text).strip(), cells, source, target, comment)
            # A row that is deleted with tracking still says which it was.
            row.key = key_in(id.text) or key_in("".join(span.text for span in id.earlier))
    reading.warnings += unread_columns(unread)
    return rows.table(reading)


def read_trados(stream: BinaryIO, reading: Reading) -> ReviewTable:
    rows = _Rows(stream, _trados_runs)
    for cells in rows.document.rows():
        if len(cells) >= 4 and (found := _numbered(cells[0])):
            row = rows.add(found[1], cells, cells[2], cells[3])
            row.stated = _stated(
                row, f"{found[2]}:{found[1]}", cells[1].text, rows.unknown_statuses
            )
    return rows.table(reading)


def read_memoq(stream: BinaryIO, reading: Reading) -> ReviewTable:
    rows, header = _Rows(stream, _memoq_runs), list[str]()
    for cells in rows.document.rows():
        if len(cells) < 3:
            continue
        if not (found := _numbered(cells[0])):
            header = [cell.text.strip().casefold() for cell in cells]
            continue
        target, rest = cells[2], cells[3:]
        # A second target column is for the corrections, and may start empty.
        if rest and len(header) > 3 and header[2] == header[3]:
            second = rest.pop(0)
            if second.text:
                second.earlier, second.editors = target.final, second.editors or [""]
                target = second
        has_status = len(rest) > 1 or header[-1:] == ["status"]
        status = rest.pop().text if rest and has_status else ""
        row = rows.add(found[1], cells, cells[1], target, rest[0] if rest else None)
        row.stated = _stated(row, found[2], status, rows.unknown_statuses)
    return rows.table(reading)


def _numbered(cell: Cell) -> re.Match[str] | None:
    """The segment's number, and the GUID that is hidden behind it."""
    return _NUMBERED.fullmatch("".join(span.text for span in cell.earlier or cell.final)[:200])


def _trados_runs(spans: Sequence[Span]) -> Runs:
    runs: list[str | Tag] = []
    for style, alike in groupby(spans, lambda span: span.look.style):
        text = "".join(span.text for span in alike)
        if style == "LockedContent":
            runs.append(Tag("empty", text, "locked"))
        else:
            # What is typed after a tag takes on its style.
            runs += tags_in(text, _TRADOS_TAG) if style == "Tag" else [text]
    return runs


def _memoq_runs(spans: Sequence[Span]) -> Runs:
    runs: list[str | Tag] = []
    active: list[str] = []
    for look, alike in groupby([*spans, Span("")], lambda span: span.look):
        text = "".join(span.text for span in alike)
        for part in tags_in(text, _MEMOQ_TAG) if look.style == "mqInternal" else [text]:
            if isinstance(part, str):
                now = [name for name in FORMATTING if name in look.formats]
                runs += (Tag("close", "", name) for name in reversed(active) if name not in now)
                runs += (Tag("open", "", name) for name in now if name not in active)
                active = now
            if part:
                runs.append(part)
    return runs


def _stated(row: ReturnedRow, identity: str, said: str, unknown: set[str]) -> Segment:
    """From a status such as "Translated (87%)" or "Draft (NMT)"."""
    name, _, detail = said.casefold().partition("(")
    name, detail = name.strip(), detail.partition(")")[0].strip()
    segment = Segment(identity=identity.lower(), status=_STATUSES.get(name, "draft"))
    if name not in _STATUSES:
        unknown.add(name)
    if segment.status == "untranslated" and row.target and row.target != row.source:
        segment.status = "draft"
    segment.locked = "locked" in said.casefold() or None
    segment.rejected = "rejected" in name or None
    if detail in ("at", "mt", "nmt", "amt") or name == "machine translated":
        segment.origin = "mt"
    elif percent := re.fullmatch(r"([1-9][0-9]{0,2}) ?%", detail):
        segment.origin, segment.match = "tm", min(int(percent[1]), 102)
    elif detail in ("cm", "pm"):
        segment.origin, segment.match = "tm", 101 if detail == "cm" else 102
    return segment
