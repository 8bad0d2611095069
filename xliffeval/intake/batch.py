"""From the inputs of a command to one table, and what there is to say about reading them."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import polars as pl

from xliffeval.columns import COLUMNS, header_key
from xliffeval.formats.registry import format_named
from xliffeval.intake import schedule
from xliffeval.intake.blocks import kept_rows
from xliffeval.intake.classify import classify
from xliffeval.intake.gathering import Gathering
from xliffeval.intake.history import files as roles
from xliffeval.intake.history.changes import with_verdicts
from xliffeval.intake.history.settle import History
from xliffeval.intake.labels import Labels
from xliffeval.intake.preparation import Preparation
from xliffeval.intake.rereading import texts_at
from xliffeval.intake.vendors import Aliases, place_vendors, with_people
from xliffeval.notices import Notice
from xliffeval.options import Inputs, path_list
from xliffeval.result import Result, Row
from xliffeval.settings import Settings

_ONLY_FOR_SPEEDS = ("_created", "_created_by", "_modified_by", "_stamps")


@dataclass
class Batch:
    table: pl.DataFrame
    settings: Settings
    warnings: list[Notice] = field(default_factory=list)
    failures: list[Notice] = field(default_factory=list)
    inputs: frozenset[Path] = frozenset()
    formats: tuple[str, ...] = ()
    files: list[Row] = field(default_factory=list)
    """What each file was taken for: the rows of `history.files.files_table`."""
    findings: list[Notice] = field(default_factory=list)
    """What History holds and what it leaves out. A bill puts these first."""

    @property
    def timing_help(self) -> list[str]:
        """How to turn timing on in the tools that made these files."""
        entries = filter(None, map(format_named, self.formats))
        return list(dict.fromkeys(entry.timing_help for entry in entries if entry.timing_help))

    def complete(self, result: Result) -> Result:
        """Adds what every result says about its inputs."""
        unsaid = [finding for finding in self.findings if finding not in result.findings]
        return replace(
            result,
            warnings=[*unsaid, *self.warnings, *result.warnings],
            failures=[*self.failures, *result.failures],
            working=self.table if result.working is None else result.working,
            inputs=self.inputs | result.inputs,
        )


def collect(
    inputs: Inputs,
    settings: Settings,
    *,
    scored: bool = True,
    text: bool = True,
    keep: Collection[str] = (),
    aside: Collection[Path] = (),
    billing: bool = False,
) -> Batch:
    """Reads on past a bad file, and raises only if nothing at all could be read.

    Without `text`, the texts and the user's own columns are dropped file by file, except those in
    `keep`.
    `aside` are the command's other inputs, which are passed over if a folder holds them.
    For `billing`, the locks and suggestions in `before` overrule the deliveries' own.
    """
    for skims in (True, False):
        chosen = replace(settings, skims_memories=skims)
        gathered = Gathering(path_list(inputs), chosen, aside)
        labels, keys = Labels(settings.labels, gathered.warnings), frozenset(map(header_key, keep))
        gathered.read(Preparation(schedule.portable(chosen), labels, scored, text, keys, billing))
        if not gathered.needs_memories:
            break
    return _settled(gathered)


def _settled(gathered: Gathering) -> Batch:
    settings, steps = gathered.settings, gathered.steps
    aliases = Aliases(settings.aliases)
    table = place_vendors(gathered.blocks.table(), gathered.inputs, settings, aliases)
    outcome = History(table, gathered.documents, settings, aliases, steps.billing).settle()
    table, outcome.table = outcome.table, pl.DataFrame()
    if steps.text or (steps.scored and not steps.billing):
        texts_of = partial(texts_at, gathered.documents, steps.labels, settings)
    else:
        texts_of = None
    table = with_verdicts(table, outcome.verdicts, texts_of, settings)
    if steps.billing and not steps.text:
        table = table.drop(_ONLY_FOR_SPEEDS)
    if not outcome.kept.all():
        columns, table = table.to_dict(), pl.DataFrame()
        table = _without_empty_extras(kept_rows(columns, outcome.kept))
    if settings.aliases is not None and not steps.billing:
        table = with_people(table, aliases)

    unread = list(gathered.unread())
    with_segments = [*outcome.accounts, *(each for each in unread if each.role == roles.MEMORY)]
    findings = [*gathered.idle_folders(), *roles.findings(with_segments)]
    if steps.billing:
        findings += roles.paid_twice(outcome.accounts)
    # Only an earlier report or export may be written over.
    exports = {a.document.name for a in outcome.accounts if a.reason == roles.EXPORT}
    read = {c.file.path for c in gathered.contents if not (c.passed_over or c.file.name in exports)}
    return Batch(
        classify(table, settings),
        settings,
        gathered.warnings,
        gathered.failures,
        inputs=frozenset(read | gathered.aside),
        formats=tuple(dict.fromkeys(a.document.format for a in outcome.accounts if not a.reason)),
        files=[account.row for account in (*outcome.accounts, *gathered.sent_accounts, *unread)],
        findings=findings,
    )


def _without_empty_extras(table: pl.DataFrame) -> pl.DataFrame:
    """The columns of a glossary that was passed over go with its rows."""
    own = (column for column in table if column.name not in COLUMNS and column.name[0] != "_")
    return table.drop(column.name for column in own if not column.count())
