"""Edits review tables as a reviewer would, without any of the product's code."""

import re
import zipfile
from copy import deepcopy

import openpyxl
from lxml import etree

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"
SOURCE, TARGET, COMMENT = 1, 2, 3


def text_of(element):
    spelled = {W + "br": "\n", W + "tab": "\t"}
    return "".join(spelled.get(e.tag) or e.text or "" for e in element.iter(W + "t", *spelled))


def run(text, element="t"):
    made = etree.Element(W + "r")
    for part in filter(None, re.split("([\n\t])", text)):
        if part in "\n\t":
            etree.SubElement(made, W + ("br" if part == "\n" else "tab"))
        else:
            space = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
            etree.SubElement(made, W + element, space).text = part
    return made


class Word:
    """Its rows are counted from 0, without the headers."""

    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.parts = {name: archive.read(name) for name in archive.namelist()}
        self.root = etree.fromstring(self.parts["word/document.xml"])
        ids = {row: text_of(row.find(W + "tc")) for row in self.root.iter(W + "tr")}
        self.rows = [row for row, id in ids.items() if "-" in id and "Important!" not in id]
        self.notes = etree.Element(W + "comments", nsmap={"w": NAMESPACE})
        self.changes = 10**6

    def __len__(self):
        return len(self.rows)

    def cell(self, row, column):
        return self.rows[row].findall(W + "tc")[column]

    def get(self, row, column=TARGET):
        return text_of(self.cell(row, column))

    def set(self, row, text, column=TARGET, by=None):
        """With `by`, as that person's tracked change."""
        paragraph = self.cell(row, column).find(W + "p")
        old = paragraph.findall(W + "r")
        for each in old:
            paragraph.remove(each)
        if not by:
            paragraph.append(run(text))
            return
        for each in old:
            for part in each.iter(W + "t"):
                part.tag = W + "delText"
        self.tracked(paragraph, "del", by).extend(old)
        self.tracked(paragraph, "ins", by).append(run(text))

    def append(self, row, text, column=TARGET, by=None):
        """Typed at the end, so in the look of the last run."""
        paragraph, new = self.cell(row, column).find(W + "p"), run(text)
        if looks := paragraph.findall(f"{W}r[last()]/{W}rPr"):
            new.insert(0, deepcopy(looks[0]))
        (self.tracked(paragraph, "ins", by) if by else paragraph).append(new)

    def tracked(self, parent, kind, author):
        self.changes += 1
        said = {"id": str(self.changes), "author": author, "date": "2026-03-02T10:00:00Z"}
        return etree.SubElement(parent, W + kind, {W + key: value for key, value in said.items()})

    def note(self, row, text, by, column=TARGET):
        """One of Word's own comments."""
        id = {W + "id": str(len(self.notes))}
        comment = etree.SubElement(self.notes, W + "comment", {**id, W + "author": by})
        etree.SubElement(comment, W + "p").append(run(text))
        paragraph = self.cell(row, column).find(W + "p")
        etree.SubElement(etree.SubElement(paragraph, W + "r"), W + "commentReference", id)

    def keep(self, rows):
        """Only these rows, in this order."""
        table = self.rows[0].getparent()
        for row in self.rows:
            row.getparent().remove(row)
        self.rows = [self.rows[row] for row in rows]
        table.extend(self.rows)

    def save(self, path):
        parts = self.parts | {"word/document.xml": etree.tostring(self.root, encoding="UTF-8")}
        if len(self.notes):
            parts["word/comments.xml"] = etree.tostring(self.notes, encoding="UTF-8")
            kind = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml"
            link = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments"
            override = f'Override PartName="/word/comments.xml" ContentType="{kind}"'
            relation = f'Relationship Id="c" Type="{link}" Target="comments.xml"'
            entries = {"[Content_Types].xml": override, "word/_rels/document.xml.rels": relation}
            for name, entry in entries.items():
                head, _, tail = parts[name].rpartition(b"</")
                parts[name] = head + f"<{entry}/></".encode() + tail
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)
        return path


class Excel:
    def __init__(self, path):
        self.book = openpyxl.load_workbook(path)
        self.sheet = self.book.active

    def __len__(self):
        return self.sheet.max_row - 1

    def cell(self, row, column):
        return self.sheet.cell(row + 2, column + 1)

    def get(self, row, column=TARGET):
        return self.cell(row, column).value or ""

    def set(self, row, text, column=TARGET, by=None):
        cell = self.cell(row, column)
        cell.value, cell.data_type = text, "s"

    def note(self, row, text, by, column=TARGET):
        self.cell(row, column).comment = openpyxl.comments.Comment(f"{by}:\n{text}", by)

    def keep(self, rows):
        values = list(self.sheet.iter_rows(min_row=2, values_only=True))
        self.sheet.delete_rows(2, len(values))
        for number, row in enumerate(rows):
            for column, value in enumerate(values[row]):
                self.set(number, value, column)

    def save(self, path):
        self.book.save(path)
        return path


def opened(path):
    return Word(path) if path.suffix == ".docx" else Excel(path)
