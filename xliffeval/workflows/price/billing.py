"""From deliveries, or a CAT tool's analysis, to one bill and each vendor's own."""

from dataclasses import dataclass, field, replace

import polars as pl

from xliffeval.errors import InputError
from xliffeval.intake.batch import Batch, collect
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.price.payable import with_paid_originals, with_payable
from xliffeval.workflows.price.redeliveries import check_redeliveries
from xliffeval.workflows.price.separation import own_warnings, own_work, vendors_to_bill
from xliffeval.workflows.price.statement import statement
from xliffeval.workflows.price.tariffs import Work, with_tariffs
from xliffeval.workflows.price.tool_counts import (
    add_our_count,
    paired,
    read_counts,
    refuse_straddling,
)
from xliffeval.workflows.price.vendors import Vendors


@dataclass
class Billing:
    vendors: Vendors
    settings: Settings
    quote: bool
    pay_held: bool
    share: float
    text: bool
    warnings: list[str] = field(default_factory=list)

    def run(self, inputs: list[str] | None, analyses: list[str], split: bool) -> Result:
        counts = read_counts(analyses, self.settings, self.warnings) if analyses else None
        unfinished = self.quote or counts is not None
        batch = None if inputs is None else self._collect(inputs, scored=not unfinished)
        table = ours = None
        if batch:
            table = with_payable(batch.table, unfinished, self.pay_held)
            table = self.vendors.assign(table, self.quote, self.warnings)
            check_redeliveries(table, self.warnings)
            table = with_paid_originals(table, self.settings.repetitions)
        if counts is not None:
            if table is not None:
                counts, table = paired(counts, table, self.warnings)
                ours = self._work(table, unfinished)
            table = replace(self.vendors, source=None).assign(counts, True, [])
        assert table is not None
        work = self._work(table, unfinished)
        if counts is not None:
            refuse_straddling(work)
        result = self._bill(work, ours, self.warnings, counts is not None)
        result.inputs = batch.inputs if batch else frozenset()
        for vendor in vendors_to_bill(work) if split else ():
            result.bills[vendor] = self._bill(
                own_work(work, vendor),
                ours and own_work(ours, vendor),
                own_warnings(self.warnings, work.rows, vendor),
                counts is not None,
            )
        return result

    def _collect(self, inputs: list[str], scored: bool) -> Batch:
        metrics = {part.metric for part in self.vendors.rates.parts if part.metric and scored}
        settings = replace(self.settings, pem=self.settings.pem or "pem" in metrics)
        batch = collect(inputs, settings, scored=bool(metrics), text=self.text, billing=True)
        if batch.failures:
            partial = "No bill was made, as it would leave out this work."
            raise InputError("\n".join([*batch.failures, partial]))
        self.warnings += batch.warnings
        return batch

    def _work(self, table: pl.DataFrame, unfinished: bool) -> Work:
        return with_tariffs(table, self.vendors.rates, self.settings, unfinished)

    def _bill(self, work: Work, ours: Work | None, warnings: list[str], counted: bool) -> Result:
        bill = statement(work, self.settings, self.quote, self.share)
        if counted:
            add_our_count(bill, work, ours)
        if bill.working is not None and counted:
            bill.working = bill.working.drop("source", "target")
        bill.warnings = [*warnings, *bill.warnings]
        return bill
