"""`xliffeval match`."""

from typing import Any

import click

from xliffeval.cli import options
from xliffeval.cli.output import Output, output_options
from xliffeval.workflows.match.api import match

tm_option = click.option(
    "--tm",
    multiple=True,
    type=click.Path(),
    help="A translation memory, or a folder of them. Repeatable; the first wins a tie.",
)


@click.command("match")
@options.inputs
@tm_option
@click.option(
    "--min-match",
    type=int,
    metavar="RATE",
    help="A lower rate is no match. Default: the lowest band's edge.",
)
@click.option(
    "--internal/--no-internal",
    default=True,
    show_default=True,
    help="Also match each segment against the job's earlier ones.",
)
@click.option(
    "--rebuild", is_flag=True, help="Fill in the TM suggestions that a delivery did not keep."
)
@output_options
@options.reading
@options.banding
def command(output: Output, **arguments: Any) -> None:
    """A job's TM matches, internal fuzzies and repetitions, by band.

    INPUT is a CAT file, package, table, folder or wildcard. The rows of -o rows.csv go to
    `xliffeval price --quote`.
    """
    output.present(match(**arguments))
