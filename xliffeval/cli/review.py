"""`xliffeval review`."""

from typing import Any

import click

from xliffeval.cli import options
from xliffeval.cli.output import Output, json_option, output_options
from xliffeval.report.save import RESULT_SUFFIXES, checked_suffix
from xliffeval.workflows.review.api import (
    review_errors,
    review_ratings,
    review_sheets,
    review_spans,
)
from xliffeval.workflows.review.ratings.summary import BINS
from xliffeval.workflows.review.sheets import tasks
from xliffeval.workflows.review.typology import PRESETS

_SCHEMES = f"{', '.join(PRESETS)} or a TOML file"

_judgements = options.together(
    options.inputs,
    click.option(
        "--key", multiple=True, type=click.Path(), help="The key that was made with the sheets."
    ),
    click.option("--by", multiple=True, metavar="COLUMN", help="Also group by this column."),
    output_options,
    options.column,
    click.option(
        "--file-names",
        type=click.Choice(["engine", "rater"], case_sensitive=False),
        help="Take each file's name as its engine, or as its rater.",
    ),
)


def _wide(ctx: click.Context, param: click.Parameter, given: str | None) -> dict[str, str]:
    if given and "=" not in given:
        raise click.BadParameter("write it as NAME=HEADERS, such as rater=judge_*.")
    name, _, headers = (given or "").partition("=")
    return {name.strip().lower(): headers} if given else {}


@click.group("review")
def command() -> None:
    """Human evaluation: sheets, ratings, errors and spans."""


@command.command()
@click.argument("candidates", nargs=-1, required=True, metavar="CANDIDATE...")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(),
    help="The folder for the sheets, or one rater's .xlsx file.",
)
@click.option("--source", type=click.Path(), help="The source text of line-aligned outputs.")
@click.option(
    "--task",
    type=click.Choice(tasks.TASKS, case_sensitive=False),
    default="ratings",
    show_default=True,
    help="Score each output, rank a segment's outputs, or mark errors.",
)
@click.option(
    "--raters", "--rater", multiple=True, metavar="NAMES", help="Their names, or their number."
)
@click.option("--key", type=click.Path(), help="Where the key goes. Default: OUTPUT-key.csv.")
@click.option(
    "--criterion",
    "criteria",
    multiple=True,
    metavar="NAME",
    help=f"What to rate. Default: {' and '.join(tasks.CRITERIA)}.",
)
@click.option("--scale", metavar="LOW:HIGH", help=f"The scores. Default: {tasks.SCALE}.")
@click.option("--typology", metavar="NAME", help=f"The error types: {_SCHEMES}. Default: mqm.")
@click.option("--sample", type=int, metavar="N", help="Only this many segments, drawn at random.")
@click.option("--overlap", type=int, metavar="N", help="Raters for each segment. Default: all.")
@click.option("--seed", default=0, show_default=True, help="Fixes the sample and the order.")
@click.option(
    "--labels",
    multiple=True,
    type=click.Path(),
    help="A table, keyed by the first candidate's file and id or line, with each one's domain.",
)
@options.column
@options.languages
@click.option("--report", type=click.Path(), help="Also write who gets what, as HTML or JSON.")
@json_option
def sheets(as_json: bool, report: str | None, **arguments: Any) -> None:
    """Blind, shuffled XLSX sheets for raters to fill in.

    CANDIDATE is one engine's output: a text file with a segment a line, or a CAT file or table.
    """
    if report and checked_suffix(report) not in RESULT_SUFFIXES:
        raise click.BadParameter("end the name in .html, .xlsx or .json.", param_hint="--report")
    Output(as_json, (report,) if report else ()).present(review_sheets(**arguments))


@command.command()
@_judgements
@click.option(
    "--wide",
    metavar="NAME=HEADERS",
    callback=_wide,
    help="Scores stand side by side, a column for each rater, engine or criterion: engine=A,B.",
)
@click.option("--raters", "--rater", multiple=True, metavar="NAMES", help="Only these raters.")
@click.option("--scale", metavar="LOW:HIGH", help="Refuse scores outside this scale.")
@click.option(
    "--bins",
    type=int,
    metavar="N",
    help=f"For kappa, cut the scale into N bands. Default: {BINS}, for scales of over 11 points.",
)
@click.option(
    "--lower-is-better", multiple=True, metavar="CRITERION", help="As it always is for rank."
)
@click.option(
    "--edits",
    multiple=True,
    type=click.Path(),
    help="The same segments post-edited, to correlate ratings with edit rates and time.",
)
@click.option(
    "--before", multiple=True, type=click.Path(), help="The files of --edits as they were sent out."
)
def ratings(output: Output, **arguments: Any) -> None:
    """Means, wins and agreement, from ratings or ranks.

    INPUT is a filled sheet, a table with the columns id, engine, rater, criterion and score, or a
    folder of them.
    """
    output.present(review_ratings(**arguments))


@command.command()
@_judgements
@click.option("--typology", metavar="NAME", help=f"Accept only the categories of {_SCHEMES}.")
@click.option(
    "--weights",
    metavar="NAME",
    help=f"The points of {_SCHEMES}, or pairs such as minor=1,major=10. Default: the typology's.",
)
@click.option("--threshold", type=float, metavar="SCORE", help="The pass mark. Default: 99.")
@click.option(
    "--words",
    type=float,
    metavar="N",
    help="The source words reviewed for each engine, if clean segments are not listed.",
)
def errors(output: Output, **arguments: Any) -> None:
    """Error counts, and MQM scores with pass or fail.

    INPUT is a filled sheet, a table with the columns id, engine, rater, category, severity and
    source, XLIFF with ITS quality issues, or a folder of them.
    """
    output.present(review_errors(**arguments))


@command.command()
@options.inputs
@click.option(
    "--comprehensibility",
    multiple=True,
    type=click.Path(),
    help="A translation marked without its source. Repeat it for each rater or text.",
)
@click.option(
    "--adequacy",
    multiple=True,
    type=click.Path(),
    help="The same translation marked against its source.",
)
@click.option("--source", multiple=True, type=click.Path(), help="The line-aligned source text.")
@output_options
def spans(output: Output, **arguments: Any) -> None:
    """Passages that read well but are wrong, from word-level marks.

    INPUT is a file in QRev's word|type|label format, whose labels cover both criteria.
    """
    output.present(review_spans(**arguments))
