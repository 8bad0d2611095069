"""`xliffeval qe train` and `xliffeval qe predict`."""

from typing import Any

import click

from xliffeval.cli import options
from xliffeval.cli.output import Output, json_option, output_options, progress_bar
from xliffeval.workflows.qe.api import qe_predict, qe_train
from xliffeval.workflows.qe.backends import DEFAULT


def _options(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as NAME=VALUE, such as epochs=3.")
    return dict(pair.split("=", 1) for pair in pairs)


@click.group("qe")
def command() -> None:
    """Learn and predict MT quality."""


@command.command()
@options.inputs
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False),
    metavar="MODEL",
    help="Write the model to this file.",
)
@click.option(
    "--backend",
    default=DEFAULT,
    show_default=True,
    metavar="NAME",
    help="The kind of model: light, or a plugin's, such as neural.",
)
@click.option(
    "--option",
    "options",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_options,
    help="Set one of the back-end's options, such as epochs=3.",
)
@json_option
@options.reading
@options.tags
def train(as_json: bool, **arguments: Any) -> None:
    """Learn to predict 1 − HTER from past deliveries of post-edited MT.

    INPUT is a CAT file, package, table, folder or wildcard.
    """
    with progress_bar() as progress:
        result = qe_train(progress=progress, **arguments)
    click.echo(f"Wrote {arguments['output']}", err=True)
    Output(as_json).present(result)


@command.command()
@options.inputs
@click.option(
    "--model", required=True, type=click.Path(dir_okay=False), help="A model from `qe train`."
)
@output_options
@options.reading
@options.tags
def predict(output: Output, **arguments: Any) -> None:
    """Score MT from 0 to 1, in the column `qe` of the rows that -o writes.

    INPUT is a CAT file, package, table, folder or wildcard.
    """
    with progress_bar() as progress:
        result = qe_predict(progress=progress, **arguments)
    output.present(result)
