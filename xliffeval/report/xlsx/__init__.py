"""A result as an Excel workbook."""

from io import BytesIO
from typing import BinaryIO

from xlsxwriter import Workbook

from xliffeval.report.plots import plots
from xliffeval.report.xlsx.book import Book
from xliffeval.report.xlsx.charts import fill_charts
from xliffeval.report.xlsx.segments import SegmentSheet
from xliffeval.report.xlsx.summary import fill_summary
from xliffeval.report.xlsx.tables import add_tables
from xliffeval.result import Result


def write(result: Result, stream: BinaryIO) -> None:
    content = BytesIO()
    # In memory, or XlsxWriter would pass the client's text through temporary files.
    options = {"in_memory": True, "nan_inf_to_errors": True}
    with Workbook(content, options | {"default_format_properties": {"valign": "top"}}) as workbook:
        workbook.set_properties({"title": result.title, "comments": "Made with xliffeval"})
        book = Book(workbook)
        summary = book.add_sheet("Summary")
        found = plots(result)
        charts = book.add_sheet("Charts") if found else None
        segments = SegmentSheet(result)
        sheets = add_tables(book, result.tables, segments.links)
        segments.add_to(book)
        if found:
            fill_charts(book, charts, found)
        fill_summary(book, summary, result, sheets, segments)
    stream.write(content.getbuffer())
