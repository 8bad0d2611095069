"""What the logins in a file say of whose it is, where its folder may be wrong."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

import polars as pl

from xliffeval.intake.history.lines import Family
from xliffeval.intake.history.versions import Version, is_worked_on, last_person
from xliffeval.intake.vendors import Aliases


class Misfiled(NamedTuple):
    version: Version
    other: Version
    """The same people's version, which lies with another vendor."""
    is_sure: bool


class Logins:
    def __init__(self, table: pl.DataFrame, versions: Sequence[Version], aliases: Aliases) -> None:
        self.table, self.versions, self.aliases = table, versions, aliases

    @cached_property
    def _last_stamps(self) -> dict[int, dict[str, datetime]]:
        """By version and login. A login that is an alias stands here as its vendor's name."""
        worked = (
            self.table.lazy().filter(is_worked_on()).with_columns(login=last_person(self.table))
        )
        last = worked.drop_nulls("login").group_by("_version", "login").agg(pl.max("modified"))
        found: dict[int, dict[str, datetime]] = defaultdict(dict)
        for number, login, stamp in last.sort("modified").collect().iter_rows():
            found[number][self.aliases.keys([login])[0]] = stamp or datetime.min
        return found

    def _of(self, version: Version) -> set[str]:
        return set(self._last_stamps[version.number])

    @cached_property
    def _by_claim(self) -> dict[str, Counter[str]]:
        found: dict[str, Counter[str]] = defaultdict(Counter)
        for version in self.versions:
            found[version.claimant].update(self._of(version))
        return found

    def _elsewhere(self, claimant: str, these: Collection[Version]) -> set[str]:
        """The logins in a vendor's other documents."""
        own = (self._of(v) for v in these if v.claimant == claimant)
        return set(self._by_claim[claimant] - Counter(name for names in own for name in names))

    def owner(self, rivals: Sequence[Version], document: Collection[Version]) -> str | None:
        """The one claimant whom their last login names, or in whose other documents it stands."""
        stamps = self._last_stamps[rivals[0].number]
        names = {login for login, stamp in stamps.items() if stamp == max(stamps.values())}
        claimants = {version.claimant for version in rivals} - {""}
        known = {each for each in claimants if names & self._elsewhere(each, document)}
        return next((min(found) for found in (claimants & names, known) if len(found) == 1), None)

    def misfiled(self, family: Family) -> Iterator[Misfiled]:
        """Work goes from one vendor to another, and yet nobody new has touched it."""
        for link in family.links:
            pair = link.earlier, link.later
            if link.relation != "descent" or len({version.claimant for version in pair} - {""}) < 2:
                continue
            ours, theirs = map(self._of, pair)
            approvals = {sum(row.approved for row in version.rows) for version in pair}
            if ours != theirs or len(ours) != 1 or len(approvals) > 1:
                continue
            owner = self.owner(pair, family.versions)
            for version, other in (pair, pair[::-1]):
                # Two vendors' computers may have one login, unless this vendor's is another.
                others = self._elsewhere(version.claimant, family.versions)
                if owner == other.claimant or (not owner and others and others.isdisjoint(ours)):
                    yield Misfiled(version, other, is_sure=bool(owner))
