"""Finds and reads all the files of a command, and gathers their rows and what was said of them."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from xliffeval.errors import InputError, UsageError
from xliffeval.formats.registry import registry
from xliffeval.intake import schedule
from xliffeval.intake.blocks import Blocks
from xliffeval.intake.counterparts import Copy
from xliffeval.intake.documents import Contents, Document, read_aligned
from xliffeval.intake.history import files as roles
from xliffeval.intake.pairing import SentOut, sent_copies
from xliffeval.intake.paths import Found, find
from xliffeval.intake.preparation import Bundle, Preparation
from xliffeval.intake.workers import Workers, workers
from xliffeval.languages import pair_label
from xliffeval.notices import File, Notice, together
from xliffeval.options import path_list
from xliffeval.segment import TEXTS
from xliffeval.settings import Settings

_WORTH_PACKING = 100 * 2**20
"""Bytes of sent-out XLIFF. With less, compressing would cost time and save little."""


class Gathering:
    """One pass over the inputs."""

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
        self.sent_accounts: list[roles.Account] = []

    def read(self, steps: Preparation) -> None:
        self.steps, settings = steps, self.settings
        size = schedule.weight([*self.files, *schedule.unread(self.sent, settings)])
        bundles: list[Bundle] = []
        with workers(settings.jobs, settings.executor, size) as pool:
            if settings.before:
                steps.sent_out = SentOut(self._sent_copies(pool), binding=steps.billing)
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
                "Passed over {count:#file} as holding no segments (give one by itself to see "
                "why): {files}."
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

    def _sent_copies(self, pool: Workers) -> list[Copy]:
        whole = replace(self.settings, skims_memories=False)
        sent: list[Copy] = []
        others: list[Document] = []
        failures: list[Notice] = []
        is_archive = schedule.weight(self.sent) > _WORTH_PACKING

        def take(documents: list[Document]) -> None:
            copies = sent_copies(documents) if documents else []
            if is_archive:
                for copy in copies:
                    copy.pack()
            sent.extend(copies)
            self.sent_accounts += [roles.Account(_described(d), roles.SENT_OUT) for d in documents]

        for found in schedule.read(self.sent, whole, pool):
            failures += [failure for contents in found for failure in contents.failures]
            documents = [document for contents in found for document in contents.documents]
            take([document for document in documents if document.role == "delivery"])
            others += [document for document in documents if document.role != "delivery"]
        # Beside CAT files, a TM or a glossary is not what went out.
        take([each for each in others if not sent or each.is_explicit or _has_offers(each)])
        if failures or not sent:
            nothing = Notice("nothing read", "--before holds no other file that can be read.")
            raise InputError(together(failures or [nothing]))
        return sent

    def _nothing_read(self) -> list[Notice]:
        said = "{where} holds no file that xliffeval reads."
        where = "What was given" if self.settings.base else list(map(File, self.inputs))
        reasons = [reason for contents in self.contents for reason in contents.passed_over]
        return [Notice("nothing read", said, where=where), *reasons[:5]]

    def unread(self) -> Iterator[roles.Account]:
        """The TMs that were left unread, and then the files that gave no segments."""

        def account(file: Found, name: str, role: str, reason: str) -> roles.Account:
            return roles.Account(Document(file, name, "", "", pl.DataFrame()), role, reason)

        for each in self.contents:
            yield from (
                account(each.file, name, roles.MEMORY, "not read") for name in each.memories
            )
        for each in self.contents:
            if each.passed_over or each.failures:
                reason = "could not be read" if each.failures else "holds no segments"
                yield account(each.file, each.file.name, roles.PASSED_OVER, reason)

    def idle_folders(self) -> Iterator[Notice]:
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
        sent,
        table=pl.DataFrame(),
        segments=table.height,
        words=float(table["words"].sum()),
        languages=languages,
    )


def _has_offers(document: Document) -> bool:
    return document.role == "table" and document.table["suggestion"].count() > 0
