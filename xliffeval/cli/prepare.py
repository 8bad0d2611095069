"""`xliffeval prepare`."""

from typing import Any

import click

from xliffeval.cli import options
from xliffeval.cli.match import tm_option
from xliffeval.cli.output import Output, json_option
from xliffeval.workflows.prepare.api import prepare
from xliffeval.workflows.prepare.design import NO_MATCH_BELOW


@click.command("prepare")
@options.inputs
@tm_option
@click.option(
    "--mt",
    multiple=True,
    metavar="[NAME=]FILE",
    help="An engine's output: a bilingual file, or one line for each segment. Repeatable. "
    "Default: the MT that the job holds.",
)
@click.option(
    "--translators",
    multiple=True,
    metavar="NAMES",
    help="Their names with commas between, or their number. Default: one more than the engines.",
)
@click.option(
    "-o",
    "--output",
    default="prepared",
    show_default=True,
    type=click.Path(file_okay=False),
    help="The folder for the translators' files and labels.csv.",
)
@click.option("--seed", default=1, show_default=True, help="The same seed gives the same split.")
@click.option(
    "--min-match",
    default=NO_MATCH_BELOW,
    show_default=True,
    metavar="RATE",
    help="A lower rate is no match, and no internal fuzzy.",
)
@json_option
@options.column
@options.languages
@click.option("--source", type=click.Path(), help="A job as plain text, one segment a line.")
def command(as_json: bool, **arguments: Any) -> None:
    """Set up a productivity test: split a job's new segments between MT and scratch.

    INPUT is the untranslated job: a CAT file, package, table, folder or wildcard.
    """
    Output(as_json).present(prepare(**arguments))
