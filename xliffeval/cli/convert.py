"""`xliffeval convert`."""

from typing import Any

import click

from xliffeval.cli import options
from xliffeval.cli.output import Output, json_option, progress_bar
from xliffeval.segment import ORIGINS, STATUSES
from xliffeval.workflows.convert.api import convert


def _filter(name: str, metavar: str, which: str) -> options.Decorator:
    return click.option(f"--{name}", multiple=True, metavar=metavar, help=f"Only {which}.")


@click.command("convert")
@options.inputs
@click.option(
    "-o",
    "--output",
    multiple=True,
    required=True,
    type=click.Path(),
    help="The file to write: .csv, .tsv, .xlsx, .jsonl, .parquet, .tmx, .xlf, .po, or .txt for "
    "line-aligned text. Repeatable.",
)
@click.option(
    "--to",
    metavar="FORMAT",
    help="The format, where the extension does not tell: xliff2 for XLIFF 2.1, text, or another "
    "name from `xliffeval formats`.",
)
@_filter("origin", "ORIGINS", f"these origins: {', '.join(ORIGINS)}")
@_filter("status", "STATUSES", f"these statuses: {', '.join(STATUSES)}")
@_filter("translator", "NAME", "this translator's segments. Repeatable")
@_filter("language", "CODES", "these target languages; de also takes de-AT")
@click.option(
    "--split-by",
    multiple=True,
    metavar="COLUMN",
    help="Write one file for each value, such as each translator or language.",
)
@click.option("--dedupe", is_flag=True, help="Write each pair of source and target once.")
@click.option(
    "--columns",
    "select",
    multiple=True,
    metavar="NAMES",
    help="Write just these columns, in this order. Scores such as ter can be among them.",
)
@click.option(
    "--include-unfinished",
    is_flag=True,
    help="Let a TMX take untranslated rows and untouched drafts.",
)
@click.option(
    "--tags",
    type=click.Choice(["count", "ignore"], case_sensitive=False),
    default="count",
    help="With ignore, write the texts without their inline tags.",
)
@click.option("--anonymize", is_flag=True, help="Number people and files, and drop comments.")
@json_option
@options.reading
@options.banding
def command(as_json: bool, **arguments: Any) -> None:
    """Any format to any other.

    INPUT is a CAT file, package, table, folder or wildcard.
    """
    with progress_bar() as progress:
        result = convert(progress=progress, **arguments)
    Output(as_json).present(result)
