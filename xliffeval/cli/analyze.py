"""`xliffeval analyze`."""

from typing import Any

import click

from xliffeval.cli import options
from xliffeval.cli.output import Output, output_options, progress_bar
from xliffeval.workflows.analyze.api import analyze


@click.command("analyze")
@options.inputs
@click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="Also group by this column, such as engine, document, month or language_pair.",
)
@output_options
@options.reading
@options.banding
@options.timing
@options.tags
@click.option("--pem", is_flag=True, help="Also give Post-Edit Compare's percentage.")
def command(output: Output, **arguments: Any) -> None:
    """Edit rates, speeds and gains by match band and translator.

    INPUT is a CAT file, package, table, folder or wildcard.
    """
    with progress_bar() as progress:
        result = analyze(text=output.needs_text, progress=progress, **arguments)
    output.present(result)
