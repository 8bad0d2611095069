"""`xliffeval price`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from xliffeval.cli import options
from xliffeval.cli.output import Output, output_options, progress_bar
from xliffeval.errors import UsageError, XliffevalError
from xliffeval.files import part_paths
from xliffeval.report.save import save
from xliffeval.workflows.price.api import price
from xliffeval.workflows.price.billing import Priced
from xliffeval.workflows.price.presets import PRESETS
from xliffeval.workflows.price.vendors import SOURCES


@click.command("price")
@options.inputs
@click.option("--rates", type=click.Path(dir_okay=False), help="The rates file (TOML).")
@click.option(
    "--preset",
    type=click.Choice(list(PRESETS), case_sensitive=False),
    help="A common grid, in place of a rates file.",
)
@click.option("--per-word", metavar="RATE", help="The full rate for a source word.")
@click.option("--currency", metavar="CODE", help="The currency of --per-word, such as EUR.")
@click.option("--vendor", metavar="NAME", help="All the work is this vendor's.")
@click.option(
    "--vendor-from",
    type=click.Choice(SOURCES, case_sensitive=False),
    help="Name vendors by their folder, the package's assignee or the translator alone.",
)
@click.option(
    "--split-by",
    type=click.Choice(["vendor"], case_sensitive=False),
    help="Write each -o file once for each vendor, with nothing of the others.",
)
@click.option(
    "--analysis",
    multiple=True,
    type=click.Path(dir_okay=False),
    help="Bill from this Trados XML or memoQ CSV analysis. INPUT then gives our count beside it.",
)
@click.option("--quote", is_flag=True, help="Price work not yet done: all that is not locked.")
@click.option("--pay-held", is_flag=True, help="Pay untouched drafts as if they were confirmed.")
@click.option("--offer", metavar="PERCENT", help="Weigh an offer of this much off for MT.")
@click.option("--fair", is_flag=True, help="Give the discounts that the timings justify.")
@click.option(
    "--editing-share",
    default="100",
    show_default=True,
    metavar="PERCENT",
    help="How much of the rate pays for editing.",
)
@click.option(
    "--write-rates",
    type=click.Path(dir_okay=False),
    help="Save the --fair discounts, or the --preset, as a rates file.",
)
@output_options
@options.reading
@options.banding
@options.timing
@options.tags
def command(output: Output, **arguments: Any) -> None:
    """What is owed, or what discount the timings justify.

    \b
    A bill:           xliffeval price deliveries --rates rates.toml
    An offer:         xliffeval price my-job.mqxliff --offer 30 --per-word 0.10
    Fair discounts:   xliffeval price pilot --fair
    """
    if arguments["split_by"] and not output.paths:
        raise UsageError("--split-by vendor needs a name for the bills, such as -o bill.xlsx.")
    with progress_bar() as progress:
        result = price(text=output.needs_text, progress=progress, **arguments)
    replace(output, paths=() if result.bills else output.paths).present(result)
    if arguments["write_rates"]:
        click.echo(f"Wrote {arguments['write_rates']}", err=True)
    _save_bills(result, output)


def _save_bills(result: Priced, output: Output) -> None:
    names = [f"vendor-{n}" if output.anonymize else v for n, v in enumerate(result.bills, 1)]
    problems = []
    for path in output.paths:
        for part, bill in zip(part_paths(Path(path), names), result.bills.values(), strict=True):
            try:
                save(bill, part, no_text=output.no_text, anonymize=output.anonymize)
                click.echo(f"Wrote {part}", err=True)
            except XliffevalError as error:
                problems.append(error)
    if problems:
        raise type(problems[0])("\n".join(map(str, problems)))
