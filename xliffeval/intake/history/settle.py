"""Works out the history of all that was read, and says which rows count, and for whom."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from xliffeval.bands import CONTESTED, PROBABLE
from xliffeval.intake.documents import Document
from xliffeval.intake.history import files
from xliffeval.intake.history.accounts import account_for_rows
from xliffeval.intake.history.candidates import candidate_pairs
from xliffeval.intake.history.credit import Credit, Verdicts
from xliffeval.intake.history.duplicates import duplicates_among
from xliffeval.intake.history.files import Account, side_roles
from xliffeval.intake.history.groups import Groups
from xliffeval.intake.history.jobs import is_outbound, jobs_by_place, merge_packages, share_job
from xliffeval.intake.history.lines import Family, family_of
from xliffeval.intake.history.links import Purpose
from xliffeval.intake.history.logins import Logins
from xliffeval.intake.history.versions import Version, fill_rows, numbered, versions_of
from xliffeval.intake.vendors import Aliases
from xliffeval.settings import Settings

_WORK = (files.DELIVERED, files.HANDOVER, files.REVISION)


@dataclass
class Outcome:
    table: pl.DataFrame
    """With `job` and the columns that repetitions go by. No row has gone or changed yet."""
    kept: pl.Series
    verdicts: Verdicts
    accounts: list[Account]


class History:
    def __init__(
        self,
        table: pl.DataFrame,
        documents: Sequence[Document],
        settings: Settings,
        aliases: Aliases,
        billing: bool,
    ) -> None:
        self.table = table.with_columns(_version=numbered(table))
        self.documents, self.settings = documents, settings
        self.aliases, self.billing = aliases, billing
        self.versions = versions_of(self.table, documents)
        self.jobs = jobs_by_place(self.versions, settings)
        self.logins = Logins(self.table, self.versions, aliases)
        self.accounts = [Account(document) for document in documents]
        self.verdicts = Verdicts()
        self.gone: dict[Version, Version | None] = {}
        """The versions that go whole, with the one that counts in their place."""
        self.held: dict[Version, tuple[str, Version]] = {}
        self.related = Groups[Version]()
        self.lines: list[list[Version]] = []

    def settle(self) -> Outcome:
        counted = self._without_side_files()
        if len({version.part for version in counted}) > 1 and not self.settings.every_version:
            counted = self._without_duplicates(counted)
            comparable = [version for version in counted if self._is_comparable(version)]
            for family in self._families(comparable):
                self._credit(family)
        if self.billing and not self.settings.quote:
            self._without_unreturned(counted)
        self._join_jobs()
        return self._outcome()

    def _credit(self, family: Family) -> None:
        for version, other, is_sure in self.logins.misfiled(family):
            if is_sure:
                version.rows = [row._replace(vendor=other.claimant) for row in version.rows]
                self.verdicts.moved.update((row.number, other.claim) for row in version.rows)
            elif self.billing:
                self.held[version] = CONTESTED, other
        Credit(family, self.verdicts, self.billing).run()
        self.lines += family.lines.split(family.versions)
        for link in family.links:
            account = self.accounts[link.later.part]
            if link.relation == "parallel" and not account.parallel_to:
                account.parallel_to = self.documents[link.earlier.part].name

    def _is_comparable(self, version: Version) -> bool:
        is_memory = self.documents[version.part].role == "memory"
        return version.has_source and not (is_memory and self.settings.whole)

    def _join_jobs(self) -> None:
        related = self.related.joined()
        if not self.settings.job_from:
            merge_packages(self.jobs, related)
        ages = {version: age for line in self.lines for age, version in enumerate(line)}
        for versions in related:
            share_job(self.jobs, sorted(versions, key=lambda v: ages.get(v, len(ages))))

    def _without_side_files(self) -> list[Version]:
        sides, counted = list(side_roles(self.documents)), []
        for version in self.versions:
            account = self.accounts[version.part]
            side = None if version.role else sides[version.part]
            if version.role and version.role not in _WORK:
                side = version.role, "by a label"
            if side:
                account.role, account.reason = side
                self.gone[version] = None
            elif not version.is_left_out:
                counted.append(version)
        return counted

    def _without_unreturned(self, versions: Sequence[Version]) -> None:
        """Nobody is paid for the 100% matches in a package that went out and has not come back."""
        idle = [v for v in versions if is_outbound(v.file) and not v.has_work and not v.role]
        unused = {*idle, *self.gone}
        alone = [version for version in idle if unused.issuperset(self.related.of(version))]
        if len(idle) < len(versions):
            self.gone.update(dict.fromkeys(alone))

    def _without_duplicates(self, versions: Sequence[Version]) -> list[Version]:
        duplicates = duplicates_among(versions, self.logins, self.jobs)
        for version, original, is_probable, is_contested in duplicates:
            if is_probable:
                self.held[version] = PROBABLE, original
                continue
            self.gone[version] = original
            self.related.join(original, version)
            if is_contested and self.billing:
                self.held[original] = CONTESTED, version
        return [version for version in versions if version not in self.gone]

    def _families(self, versions: Sequence[Version]) -> Iterator[Family]:
        if len({version.part for version in versions}) < 2:
            return
        pairs = [
            (self.versions[a], self.versions[b]) for a, b in candidate_pairs(self.table, versions)
        ]
        purpose: Purpose = "quote" if self.settings.quote else "bill" if self.billing else "report"
        near = Groups[Version]()
        for pair in pairs:
            near.join(*pair)
        pairs_of = defaultdict(list)
        for pair in pairs:
            pairs_of[near.head(pair[0])].append(pair)
        for group in fill_rows(self.table, near.joined(), self.aliases):
            family = family_of(group, pairs_of[near.head(group[0])], purpose)
            for link in family.links:
                if link.relation != "probable":
                    self.related.join(link.earlier, link.later)
            yield family

    def _outcome(self) -> Outcome:
        numbers = self.table["_version"].to_numpy()
        gone = np.isin(numbers, [version.number for version in self.gone])
        gone[list(self.verdicts.replaced)] = True
        doubts = {version.number: doubt for version, doubt in self.held.items()}
        for row in np.flatnonzero(np.isin(numbers, list(doubts))).tolist():
            self.verdicts.held[row] = doubts[numbers[row]]
        scopes, families, starts = self._places()

        def by_version(values: Sequence[object], dtype: type[pl.DataType]) -> pl.Series:
            return pl.Series(values, dtype=dtype).gather(numbers)

        table = self.table.with_columns(
            _job_given=pl.col("job").is_not_null(),
            job=by_version([self.jobs[v] for v in self.versions], pl.String),
            _scope=by_version(scopes, pl.UInt32),
            _family=by_version(families, pl.UInt32),
            _place=pl.int_range(pl.len()).add(by_version(starts, pl.Int64)).cast(pl.UInt32),
        )
        account_for_rows(self.accounts, table, pl.Series(gone), self.verdicts)
        for version, other in self.gone.items():
            if other:
                elsewhere = self.accounts[version.part].elsewhere
                elsewhere[self.documents[other.part].name] += version.size
        return Outcome(table, pl.Series(~gone), self.verdicts, self.accounts)

    def _places(self) -> tuple[list[int], list[int], list[int]]:
        """By version: where repetitions are looked for, and what to add to its rows' numbers.

        The versions of a line lie on top of each other, so that a document repeats itself alike
        whoever did which part.
        """
        in_files, documents = Groups[tuple[int, str]](), Groups[Version]()
        shifts = [0] * len(self.versions)
        for first, *later in self.lines:
            for version in later:
                in_files.join((first.part, first.file), (version.part, version.file))
                shifts[version.number] = first.first_row - version.first_row
        twins: dict[object, Version] = {}
        for version in self.versions:
            documents.join(self.related.head(version), version)
            documents.join(twins.setdefault((version.document, version.sources), version), version)
        numbers: dict[tuple[int, str], int] = {}
        heads = (in_files.head((version.part, version.file)) for version in self.versions)
        scopes = [numbers.setdefault(head, len(numbers)) for head in heads]
        return scopes, [documents.head(version).number for version in self.versions], shifts
