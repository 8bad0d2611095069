"""Plants a marker in each place of a file that can hold text or a name, whatever its format."""

import re
import sqlite3
from contextlib import closing
from io import BytesIO
from zipfile import ZipFile, is_zipfile

import polars as pl
from lxml import etree

MARKER = re.compile(r"zqx\d*", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{2,}")
_OFFICE_PARTS = re.compile(r"(sharedStrings|sheet\d+|document|comments\d*|core)\.xml$")


def planted(content, plant):
    """The file with `plant(place, value)` for each value. A place is a kind of spot."""
    if content.startswith(b"SQLite"):
        return _database(content, plant)
    if content.startswith(b"PAR1"):
        return _parquet(content, plant)
    if is_zipfile(BytesIO(content)):
        return _archive(content, plant)
    try:
        return _xml(content, plant)
    except etree.XMLSyntaxError:
        encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8"
        text = _WORD.sub(lambda word: plant(word[0], word[0]), content.decode(encoding))
        return text.encode(encoding)


def _xml(content, plant, is_wanted=lambda attribute: True):
    root = etree.fromstring(content)
    for element in root.iter(etree.Element):
        tag = etree.QName(element).localname
        for name in filter(is_wanted, element.attrib):
            element.set(name, plant(f"{tag}@{etree.QName(name).localname}", element.get(name)))
        if (element.text or "").strip():
            # A cell may be a header, and a property may be of any type, so each is a place.
            kind = element.text if tag == "t" else element.get("key") or element.get("type")
            element.text = plant(f"{tag} {kind}", element.text)
    return etree.tostring(root, xml_declaration=True, encoding="utf-8")


def _archive(content, plant):
    with ZipFile(BytesIO(content)) as old, ZipFile(stream := BytesIO(), "w") as new:
        is_office = "[Content_Types].xml" in old.namelist()
        for name in old.namelist():
            member = old.read(name)
            if not is_office:
                member = planted(member, plant)
            elif _OFFICE_PARTS.search(name) or name == "xl/workbook.xml":
                member = _xml(member, plant, lambda key: key.endswith(("author", "name")))
            new.writestr(name, member)
    return stream.getvalue()


def _parquet(content, plant):
    table = pl.read_parquet(BytesIO(content))
    table = table.with_columns(
        pl.Series(column.name, [cell and plant(column.name, cell) for cell in column], pl.String)
        for column in table.select(pl.col(pl.String))
    )
    table.rename(lambda name: plant(f"header {name}", name)).write_parquet(stream := BytesIO())
    return stream.getvalue()


def _database(content, plant):
    def cell(place, value):
        if not isinstance(value, str):
            return value
        if value.startswith("<"):
            return etree.tostring(etree.fromstring(_xml(value.encode(), plant)), encoding=str)
        return plant(place, value)

    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(content)
        database.create_function("plant", 2, cell)
        listed = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
        for table, column in database.execute(f"{listed} WHERE t.type = 'table'").fetchall():
            database.execute(f'UPDATE "{table}" SET "{column}" = plant(?, "{column}")', [column])
        database.commit()
        return database.serialize()


class Planting:
    """Each place has its own marker, so that a leak can be traced to it."""

    def __init__(self):
        self.places = {}

    def variants(self, name, content, meaning):
        """The file with all the markers that leave its `meaning` as it is, then one file for each
        other place, such as a status or a number, where a marker is a fault to be reported."""

        def marked(chosen):
            def plant(place, value):
                number = self.places.setdefault((name, place), len(self.places))
                return f"{value}zqx{number}" if place in chosen else value

            return planted(content, plant)

        usual, harmless, faults = meaning(marked(())), set(), []
        waiting = [[place for file, place in self.places if file == name]]
        while waiting:
            places = waiting.pop()
            if meaning(variant := marked(harmless.union(places))) == usual:
                harmless.update(places)
            elif len(places) == 1:
                faults.append(variant)
            else:
                waiting += [places[: len(places) // 2], places[len(places) // 2 :]]
        return marked(harmless), faults

    def found_in(self, text):
        """Each marker in the text, as its place and the words around it."""
        places = {f"zqx{number}": place for place, number in self.places.items()}
        return {
            places.get(found[0].lower(), found[0]): text[max(0, found.start() - 70) : found.end()]
            for found in MARKER.finditer(text)
        }
