"""`xliffeval gate`."""

from typing import Any

import click

from xliffeval.cli import options
from xliffeval.cli.output import Output, output_options, progress_bar
from xliffeval.workflows.gate.api import gate
from xliffeval.workflows.gate.outcomes import ACCEPTABLE_TER
from xliffeval.workflows.gate.tradeoff import ALLOWED_LOSS


@click.command("gate")
@options.inputs
@click.option(
    "--model",
    type=click.Path(dir_okay=False),
    help="Score the MT with this model from `qe train`. Default: the scores in `qe`.",
)
@click.option(
    "--by",
    multiple=True,
    metavar="COLUMN",
    help="Group by this column, such as domain or engine. Default: language and use_case.",
)
@click.option(
    "--quality",
    type=float,
    metavar="PERCENT",
    help="The share of acceptable segments to keep. Default: within "
    f"{ALLOWED_LOSS} points of post-editing everything.",
)
@click.option(
    "--acceptable-ter",
    type=float,
    default=ACCEPTABLE_TER,
    show_default=True,
    metavar="TER",
    help="Without ratings in mt_ok, MT that was edited this much at most is acceptable.",
)
@click.option(
    "--threshold",
    type=float,
    metavar="SCORE",
    help="Apply this threshold, 0 to 1, to a new job, and list what passes.",
)
@click.option(
    "--lock",
    type=click.Path(file_okay=False),
    metavar="FOLDER",
    help="Write a copy of the job here, with the passed segments locked.",
)
@options.outliers
@output_options
@options.reading
@options.tags
def command(output: Output, **arguments: Any) -> None:
    """Which MT can skip post-editing, and at what cost.

    INPUT is past deliveries, to find a threshold, or with --threshold a new job: CAT files,
    packages, tables, folders or wildcards.
    """
    with progress_bar() as progress:
        result = gate(progress=progress, **arguments)
    output.present(result)
