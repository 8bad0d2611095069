"""The options that several commands share. Each becomes the `Settings` field of its name."""

from collections.abc import Callable
from typing import Any, TypeAlias

import click

from xliffeval.settings import BAND_EDGES, PAPER_OUTLIERS

Decorator: TypeAlias = Callable[[Callable[..., Any]], Callable[..., Any]]


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def _columns(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as NAME=HEADER, such as seconds=Time.")
    split = (pair.split("=", 1) for pair in pairs)
    return {name.strip().lower(): header.strip() for name, header in split}


inputs = click.argument("inputs", nargs=-1, metavar="INPUT...")

column = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME=HEADER",
    callback=_columns,
    help="Read one of our columns from a table's own header, such as seconds=Time.",
)
languages = together(
    click.option(
        "--source-lang", metavar="CODE", help="The source language in multilingual files."
    ),
    click.option(
        "--target-lang", metavar="CODE", help="The target language in multilingual files."
    ),
)
jobs = click.option(
    "--jobs", type=int, metavar="N", help="Worker processes. Default: all cores, where that pays."
)
reading = together(
    click.option(
        "--before",
        multiple=True,
        type=click.Path(),
        help="The file, folder or package as it was sent out, to recover suggestions.",
    ),
    click.option(
        "--labels",
        multiple=True,
        type=click.Path(),
        help="A table, keyed by file and id, whose columns overwrite the segments'.",
    ),
    click.option(
        "--mt-from",
        multiple=True,
        metavar="PATTERN",
        help="Count matches from TMs with this in their name as MT; '*' means all.",
    ),
    column,
    languages,
    click.option("--source", type=click.Path(), help="Line-aligned source text."),
    click.option("--suggestion", type=click.Path(), help="Line-aligned MT or TM suggestions."),
    click.option("--target", type=click.Path(), help="Line-aligned post-edits."),
    jobs,
)
banding = together(
    click.option(
        "--bands",
        default=",".join(map(str, BAND_EDGES)),
        show_default=True,
        metavar="EDGES",
        help="Each TM band's lowest match rate.",
    ),
    click.option(
        "--repetitions",
        type=click.Choice(["file", "job", "off"], case_sensitive=False),
        default="file",
        show_default=True,
        help="Where an earlier occurrence makes a segment a repetition.",
    ),
)
tags = click.option(
    "--tags",
    type=click.Choice(["count", "ignore"], case_sensitive=False),
    default="count",
    show_default=True,
    help="Score each inline tag as one token, or drop them.",
)
outliers = click.option(
    "--outliers",
    default=PAPER_OUTLIERS,
    show_default=True,
    metavar="RULE",
    help="LOW:HIGH in seconds per word, or iqr, cap or none.",
)
timing = together(
    outliers,
    click.option(
        "--baseline-wph",
        type=float,
        metavar="N",
        help="Words per hour from scratch, for those who have no scratch rows.",
    ),
)
