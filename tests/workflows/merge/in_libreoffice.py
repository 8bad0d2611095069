"""Reviews tables in LibreOffice. Run by the system's Python, which has its `uno` module.

Takes a folder for the profile, and on standard input the rows to edit by file, as JSON.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException
from com.sun.star.table import TableSortField


def properties(**values):
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


def in_writer(document, rows):
    """Types with tracking on, takes some of it back, and comments."""
    tables = map(document.TextTables.getByIndex, range(document.TextTables.Count))
    cells = [t.getCellByPosition(2, row) for t in tables for row in range(1, t.Rows.Count)]
    for row in rows:
        cells[row].insertString(cells[row].getEnd(), f"Zq{row}é&xoops", False)
        cursor = cells[row].createTextCursorByRange(cells[row].getEnd())
        cursor.goLeft(4, True)
        cursor.setString("")
    for row in rows[:1]:
        note = document.createInstance("com.sun.star.text.textfield.Annotation")
        note.Content = "Why <so>?"
        cells[row].insertTextContent(cells[row].getEnd(), note, False)
    return "MS Word 2007 XML"


def in_calc(document, rows):
    """Types, comments, and sorts by source."""
    sheet = document.Sheets.getByIndex(0)
    for row in rows:
        cell = sheet.getCellByPosition(2, row + 1)
        cell.setString(f"{cell.getString()}Zq{row}é&x")
    for row in rows[:1]:
        sheet.Annotations.insertNew(sheet.getCellByPosition(2, row + 1).CellAddress, "Why <so>?")
    sheet.unprotect("")
    (used := sheet.createCursor()).gotoEndOfUsedArea(False)
    body = sheet.getCellRangeByPosition(0, 1, used.RangeAddress.EndColumn, used.RangeAddress.EndRow)
    order = uno.Any("[]com.sun.star.table.TableSortField", (TableSortField(Field=1),))
    body.sort(properties(SortFields=order))
    return "Calc MS Excel 2007 XML"


def desktop_at(address):
    context = uno.getComponentContext()
    resolver = context.ServiceManager.createInstance("com.sun.star.bridge.UnoUrlResolver")
    for _ in range(600):
        try:
            office = resolver.resolve(f"uno:{address}StarOffice.ComponentContext")
            return office.ServiceManager.createInstance("com.sun.star.frame.Desktop")
        except NoConnectException:
            time.sleep(0.1)
    sys.exit("LibreOffice did not start.")


if __name__ == "__main__":
    address = f"pipe,name=review{os.getpid()};urp;"
    profile = f"-env:UserInstallation={Path(sys.argv[1]).as_uri()}"
    with subprocess.Popen(["soffice", "--headless", profile, f"--accept={address}"]):
        desktop = desktop_at(address)
        try:
            for name, rows in json.load(sys.stdin).items():
                url = Path(name).as_uri()
                document = desktop.loadComponentFromURL(url, "_blank", 0, properties(Hidden=True))
                kind = (in_writer if name.endswith(".docx") else in_calc)(document, rows)
                document.storeToURL(f"{url[:-5]}-back{url[-5:]}", properties(FilterName=kind))
                document.close(True)
        finally:
            desktop.terminate()
