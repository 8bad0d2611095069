"""Tables: CSV, TSV, XLSX, JSONL and Parquet, typed by the schema that the caller expects."""

from xliffeval.formats.tables.delimited import CSV, TSV
from xliffeval.formats.tables.records import JSONL, PARQUET
from xliffeval.formats.tables.workbook import XLSX

FORMATS = [CSV, TSV, XLSX, JSONL, PARQUET]
