"""`xliffeval compare`."""

from typing import Any

import click

from xliffeval.cli import options
from xliffeval.cli.output import Output, output_options
from xliffeval.workflows.compare.api import compare
from xliffeval.workflows.compare.scoring import RANKED, Method


@click.command("compare", context_settings={"show_default": True})
@click.argument("candidates", nargs=-1, required=True, metavar="CANDIDATE...")
@click.option(
    "-r",
    "--reference",
    multiple=True,
    required=True,
    type=click.Path(),
    help="A human translation or post-edit of the same segments. Repeatable.",
)
@click.option("--source", type=click.Path(), help="The source text of a line-aligned reference.")
@click.option(
    "--by", multiple=True, metavar="COLUMN", help="Also group by this column, such as domain."
)
@click.option(
    "--labels",
    multiple=True,
    type=click.Path(),
    help="A table, keyed by the first reference's file and id or line, with columns for --by.",
)
@output_options
@click.option(
    "--rank-by",
    type=click.Choice(RANKED, case_sensitive=False),
    default=Method.rank_by,
    help="The score that decides which engine is best.",
)
@click.option(
    "--tokenize",
    type=click.Choice(["spaces", "words"], case_sensitive=False),
    default=Method.tokenize,
    help="For TER, WER, precision, recall and F: split at spaces as sacrebleu does, or also at "
    "hyphens and apostrophes, without case or punctuation.",
)
@click.option(
    "--chrf-beta",
    type=float,
    default=Method.chrf_beta,
    help="How many times as much recall counts as precision in chrF.",
)
@click.option("--resamples", default=Method.resamples, help="The bootstrap's number of resamples.")
@click.option("--seed", default=Method.seed, help="The bootstrap's random seed.")
@click.option(
    "--mt-from",
    multiple=True,
    metavar="PATTERN",
    help="Take matches from TMs with this in their name as the engine's output; '*' means all.",
)
@options.tags
@options.column
@options.languages
def command(output: Output, **arguments: Any) -> None:
    """MT engines side by side, against references.

    CANDIDATE is one engine's output: a text file with a segment a line, or a CAT file, package,
    table or folder.
    """
    output.present(compare(**arguments))
