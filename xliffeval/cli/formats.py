"""`xliffeval formats`."""

import click

from xliffeval.cli.output import Output, json_option
from xliffeval.workflows.formats.api import list_formats


@click.command("formats")
@json_option
def command(as_json: bool) -> None:
    """What can be read and written, and which formats hold times and suggestions."""
    Output(as_json).present(list_formats())
