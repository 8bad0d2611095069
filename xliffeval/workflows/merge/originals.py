"""The segments of the CAT files, and which of them a row of a review table is."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from xliffeval.formats.registry import format_named
from xliffeval.formats.review import keys
from xliffeval.formats.review.markers import Marked, mark, shown
from xliffeval.formats.review.returned import ReturnedRow, ReviewTable
from xliffeval.formats.revisions import final_text
from xliffeval.intake.documents import Contents
from xliffeval.languages import primary
from xliffeval.segment import TEXTS, Segment
from xliffeval.text import decode

_USED = ("document", "id", "target_lang", "origin", "locked", "status", "comments", "_identity")


@dataclass(eq=False, slots=True)
class Original:
    file: str
    segment: Segment
    source: Marked
    target: Marked
    """The final text, as a review table shows it."""

    @property
    def key(self) -> tuple[str | None, str]:
        """Within its file."""
        return self.segment.document, self.segment.id or ""


def originals_in(contents: Contents) -> Iterator[Original]:
    """Those of the formats that can be patched."""
    for document in contents.documents:
        if not ((entry := format_named(document.format)) and entry.patch):
            continue
        # A job may be thousands of small files, so only the columns in use are taken.
        table = final_text(document.table)
        columns = {name.lstrip("_"): table[name].to_list() for name in _USED if name in table}
        for name in TEXTS:
            columns[name] = list(map(decode, table[name].to_list(), table["tags"].to_list()))
        for values in zip(*columns.values(), strict=True):
            segment = Segment(**dict(zip(columns, values, strict=True)))
            yield Original(document.name, segment, *mark(segment.source, segment.target))


class Index:
    def __init__(self, originals: Sequence[Original], any_language: bool) -> None:
        """With `any_language`, a table need not be marked with its segments' target language."""
        self.originals, self._any_language = originals, any_language
        self._in_file: dict[tuple[str, str], list[Original]] = defaultdict(list)
        self._with_source: dict[tuple[str, str], list[Original]] = defaultdict(list)
        self._with_identity: dict[str | None, list[Original]] = defaultdict(list)
        for each in originals:
            row = each.segment
            place = keys.place_digest(row.document, row.target_lang, row.id)
            self._in_file[place, keys.file_digest(each.file)].append(each)
            self._with_source[place, shown(each.source)].append(each)
            if row.identity:
                self._with_identity[row.identity.lower()].append(each)

    def candidates(self, table: ReviewTable) -> Iterator[list[Original]]:
        """For each of the table's rows, the segments that it may be."""
        exported = {row.key[:2] for row in table.rows if row.key}
        # Trados and memoQ give a segment the same id in every target language.
        languages = set() if self._any_language else set(map(primary, table.languages[1]))
        for row in table.rows:
            if row.key:
                yield self._by_key(row, row.key, exported)
            else:
                yield self._by_identity(row, languages)

    def versions_of(self, earlier: Original) -> list[Original]:
        """The segments that the CAT tool knows as the same, in the same target language."""
        row = earlier.segment
        found = self._with_identity.get((row.identity or "").lower(), ())
        same = [each for each in found if each.segment.target_lang == row.target_lang]
        return _narrowed(same, lambda each: each.segment.id == row.id)

    def _by_identity(self, row: ReturnedRow, languages: set[str]) -> list[Original]:
        def has_language(each: Original) -> bool:
            language = each.segment.target_lang
            return not (language and languages) or primary(language) in languages

        found = list(filter(has_language, self._with_identity.get(row.stated.identity, ())))
        return _narrowed(found, lambda each: each.segment.id == row.id)

    def _by_key(
        self, row: ReturnedRow, key: keys.Key, exported: set[tuple[str, str]]
    ) -> list[Original]:
        source = shown(row.source)
        # A file may have been renamed, unless the table has its rows under its present name too.
        found = self._in_file.get((key.place, key.file)) or [
            each
            for each in self._with_source.get((key.place, source), ())
            if (key.place, keys.file_digest(each.file)) not in exported
        ]
        found = _narrowed(found, lambda each: shown(each.source) == source)
        return _narrowed(found, lambda each: keys.text_digest(shown(each.target)) == key.target)


def _narrowed(found: list[Original], fits: Callable[[Original], bool]) -> list[Original]:
    return found if len(found) < 2 else list(filter(fits, found)) or found
