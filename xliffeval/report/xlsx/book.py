"""What the sheets of a workbook share: names, styles, headers, and text that stays text."""

import re
from collections.abc import Sequence
from itertools import count
from typing import Any

from xliffeval.columns import Column
from xliffeval.report.cells import is_numeric

INK, SOFT, ACCENT, WASH = "#1C2630", "#566370", "#00629B", "#E9F3F9"
_MAX_NAME = 27


class Book:
    def __init__(self, workbook: Any) -> None:
        self.workbook = workbook
        self._styles: dict[tuple[tuple[str, Any], ...], Any] = {}

    def add_sheet(self, wanted: str, one_page_wide: bool = True) -> Any:
        name = re.sub(r"[\W_]+", " ", wanted).strip()[:_MAX_NAME] or "Table"
        taken = {"history", *(sheet.name.lower() for sheet in self.workbook.worksheets())}
        names = (name if number == 1 else f"{name} {number}" for number in count(1))
        sheet = self.workbook.add_worksheet(next(n for n in names if n.lower() not in taken))
        sheet.set_landscape()
        if one_page_wide:
            sheet.fit_to_pages(1, 0)
        sheet.set_footer("&L&A&R&P / &N")
        return sheet

    def style(self, **properties: Any) -> Any:
        key = tuple(sorted(properties.items()))
        if key not in self._styles:
            self._styles[key] = self.workbook.add_format(properties)
        return self._styles[key]

    def cell_style(self, column: Column, **properties: Any) -> Any:
        if is_numeric(column):
            look = {"num_format": number_format(column), "align": "right", "indent": 1}
            return self.style(**look | properties)
        return self.style(text_wrap=column.kind == "text", align="left", **properties)

    def add_header(
        self, sheet: Any, columns: Sequence[Column], titles: Sequence[str], rows: int, top: int = 0
    ) -> None:
        """Frozen and filterable, with each column's meaning as a note on its title."""
        for place, (column, title) in enumerate(zip(columns, titles, strict=True)):
            # The indent keeps a title clear of the filter's button.
            side = {"align": "right", "indent": 2} if is_numeric(column) else {}
            style = self.style(bold=True, font_color="#FFFFFF", bg_color=ACCENT, **side)
            write_text(sheet, top, place, title, style)
            if column.help and not column.internal:
                sheet.write_comment(top, place, column.help, {"x_scale": 2, "font_size": 10})
        sheet.freeze_panes(top + 1, 0)
        sheet.repeat_rows(top)
        if columns:
            sheet.autofilter(top, 0, top + rows, len(columns) - 1)


def number_format(column: Column) -> str:
    """Percentages hold the same 0 to 100 as in every other output, so the sign is only shown."""
    decimals = "." + "0" * column.digits if column.digits else ""
    return f"#,##0{decimals}" + ('"%"' if column.kind == "percent" else "")


def write_text(sheet: Any, row: int, place: int, text: str, style: Any) -> None:
    """Never as a formula or a link. A file's name may hold what UTF-8 cannot."""
    sheet.write_string(row, place, text.encode(errors="replace").decode(), style)
