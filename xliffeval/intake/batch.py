"""From the inputs of a command to one table, and what there is to say about reading them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import polars as pl

from xliffeval.columns import COLUMNS, header_key
from xliffeval.errors import InputError, UsageError
from xliffeval.formats.registry import format_named, registry
from xliffeval.intake import schedule
from xliffeval.intake.blocks import Blocks
from xliffeval.intake.classify import classify
from xliffeval.intake.documents import Contents, Document, read_aligned
from xliffeval.intake.history import files as roles
from xliffeval.intake.history.changes import with_verdicts
from xliffeval.intake.history.settle import History
from xliffeval.intake.labels import Labels
from xliffeval.intake.pairing import SentOut
from xliffeval.intake.paths import find
from xliffeval.intake.preparation import Bundle, Preparation
from xliffeval.intake.rereading import texts_at
from xliffeval.intake.vendors import Aliases, place_vendors, with_people
from xliffeval.intake.workers import Workers, workers
from xliffeval.languages import pair_label
from xliffeval.notices import File, Notice, together
from xliffeval.options import Inputs, path_list
from xliffeval.result import Result, Row
from xliffeval.segment import TEXTS
from xliffeval.settings import Settings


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
        intake = _Intake(path_list(inputs), chosen, aside)
        labels, keys = Labels(settings.labels, intake.warnings), frozenset(map(header_key, keep))
        intake.read(Preparation(schedule.portable(chosen), labels, scored, text, keys, billing))
        if not intake.needs_memories:
            break
    return intake.settled()


class _Intake:
    def __init__(self, inputs: list[str], settings: Settings, aside: Collection[Path]) -> None:
        self.inputs, self.settings = inputs, settings
        self.aligned = [path for name in TEXTS if (path := getattr(settings, name))]
        if not inputs and not self.aligned:
            raise UsageError("Name the files, folders or packages to read.")
        self.warnings, self.failures = list(registry().broken), list[Notice]()
        sent = find(settings.before, self.failures, settings.base)
        if self.failures:
            raise InputError(together(self.failures))
        others = (*path_list(aside), *path_list(settings.labels), *self.aligned)
        self.aside = {Path(path).resolve() for path in others} | {file.path for file in sent}
        found = find(inputs, self.failures, settings.base, reference=True)
        self.files = [file for file in found if file.explicit or file.path not in self.aside]
        # Paired with itself, a delivery would look unedited.
        delivered = {file.path for file in self.files}
        self.sent = [file for file in sent if file.path not in delivered]
        self.blocks = Blocks()
        self.contents: list[Contents] = []
        self.documents: list[Document] = []
        self.sent_rows: list[Row] = []

    def read(self, steps: Preparation) -> None:
        self.steps, settings = steps, self.settings
        size = schedule.weight([*self.files, *schedule.unread(self.sent, settings)])
        bundles: list[Bundle] = []
        with workers(settings.jobs, settings.executor, size) as pool:
            if settings.before:
                steps.sent_out = SentOut(self._sent_documents(pool), binding=steps.billing)
            bundles += map(self._take, schedule.prepared(steps, self.files, settings, pool))
        if self.aligned:
            lines = read_aligned(settings)
            bundles.append(self._take(steps.finish([Contents(lines.file, [lines])])))
        steps.sent_out = None
        self.failures += [failure for each in self.contents for failure in each.failures]
        if self.needs_memories:
            return
        if all(document.is_reference for document in self.documents):
            raise InputError(together(self.failures or self._nothing_read()))
        self.warnings += [warning for each in self.documents for warning in each.warnings]
        self.warnings += [warning for each in self.contents for warning in each.warnings]
        if others := [File(each.file.name) for each in self.contents if each.passed_over]:
            said = (
                "Passed over {count:#file} as holding no segments (name one to see why): {files}."
            )
            self.warnings.append(Notice("passed over", said, count=len(others), files=others))
        self.warnings += steps.labels.unused(set().union(*(b.labels_used for b in bundles)))
        if settings.mt_from and not any(bundle.marked_mt for bundle in bundles):
            said = "--mt-from matches no TM's name. The segments' `tm` column has them."
            self.warnings.append(Notice("unmatched pattern", said))

    @property
    def needs_memories(self) -> bool:
        """Where nothing else is there, the TMs are the input."""
        is_work = (d.role != "memory" and not d.is_reference for d in self.documents)
        return any(contents.memories for contents in self.contents) and not any(is_work)

    def _take(self, bundle: Bundle) -> Bundle:
        while bundle.tables:
            table = bundle.tables.pop(0)
            self.blocks.take(table.with_columns(table["_part"] + len(self.documents)))
        self.documents += bundle.documents
        self.contents += bundle.contents
        return bundle

    def _sent_documents(self, pool: Workers) -> list[Document]:
        whole = replace(self.settings, skims_memories=False)
        found = [each for part in schedule.read(self.sent, whole, pool) for each in part]
        documents = [document for contents in found for document in contents.documents]
        if any(document.role == "delivery" for document in documents):
            documents = [
                d for d in documents if d.is_explicit or d.role == "delivery" or _has_offers(d)
            ]
        failures = [failure for contents in found for failure in contents.failures]
        if failures or not documents:
            nothing = Notice("nothing read", "--before holds no other file that can be read.")
            raise InputError(together(failures or [nothing]))
        self.sent_rows = [roles.Account(_described(d), roles.SENT_OUT).row for d in documents]
        return documents

    def _nothing_read(self) -> list[Notice]:
        said = "{where} holds no file that xliffeval reads."
        where = "What was given" if self.settings.base else list(map(File, self.inputs))
        reasons = [reason for contents in self.contents for reason in contents.passed_over]
        return [Notice("nothing read", said, where=where), *reasons[:5]]

    def settled(self) -> Batch:
        settings, steps, blocks = self.settings, self.steps, self.blocks
        aliases = Aliases(settings.aliases)
        table = place_vendors(blocks.table(), self.inputs, settings, aliases)
        outcome = History(table, self.documents, settings, aliases, steps.billing).settle()
        texts_of = None
        if steps.text or (steps.scored and not steps.billing):
            texts_of = partial(texts_at, outcome.table, self.documents, steps.labels, settings)
        table = with_verdicts(outcome.table, outcome.verdicts, texts_of, settings)
        if not outcome.kept.all():
            table = _without_empty_extras(blocks.kept(blocks.aligned(table), outcome.kept))
        if settings.aliases is not None and not steps.billing:
            table = with_people(table, aliases)
        memories = [
            roles.Account(
                Document(c.file, name, "", "memory", pl.DataFrame()), roles.MEMORY, "not read"
            )
            for c in self.contents
            for name in c.memories
        ]
        accounts = [*outcome.accounts, *memories]
        rows = [account.row for account in accounts]
        unused = {row["file"] for row in rows if row["reason"] and row["role"] != roles.MEMORY}
        # Only what was passed over, such as an earlier report, may be written over.
        read = {c.file.path for c in self.contents if not (c.passed_over or c.file.name in unused)}
        formats = (a.document.format for a in outcome.accounts if not a.reason)
        return Batch(
            blocks.aligned(classify(table, settings)),
            settings,
            self.warnings,
            self.failures,
            frozenset(read | self.aside),
            tuple(dict.fromkeys(formats)),
            [*rows, *self.sent_rows, *self._unread_rows()],
            [
                *self._idle_folders(),
                *roles.findings(accounts),
                *roles.paid_twice(accounts if steps.billing else []),
            ],
        )

    def _unread_rows(self) -> Iterator[Row]:
        for contents in self.contents:
            if contents.passed_over or contents.failures:
                document = Document(contents.file, contents.file.name, "", "", pl.DataFrame())
                reason = "could not be read" if contents.failures else "holds no segments"
                yield roles.Account(document, roles.PASSED_OVER, reason).row

    def _idle_folders(self) -> Iterator[Notice]:
        """A vendor who sent only the Word file would otherwise be missing in silence."""
        used = {c.file.folder for c in self.contents if not c.passed_over}
        idle = {c.file.folder for c in self.contents if c.file.folder not in used} - set(
            self.inputs
        )
        if self.steps.billing and (folders := sorted(File(folder) for folder in idle if folder)):
            said = "No file in {folders} holds segments, so nobody is paid for what lies there."
            yield Notice("idle-folder", said, folders=folders)


def _described(sent: Document) -> Document:
    table = sent.table
    pair = table["source_lang"][0], table["target_lang"][0]
    languages = pair_label(*pair) if any(pair) else None
    return replace(
        sent, segments=table.height, words=float(table["words"].sum()), languages=languages
    )


def _has_offers(document: Document) -> bool:
    return document.role == "table" and document.table["suggestion"].count() > 0


def _without_empty_extras(table: pl.DataFrame) -> pl.DataFrame:
    """The columns of a glossary that was passed over go with its rows."""
    own = (column for column in table if column.name not in COLUMNS and column.name[0] != "_")
    return table.drop(column.name for column in own if not column.count())
