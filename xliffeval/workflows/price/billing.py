"""From deliveries, or a CAT tool's analysis, to one bill and each vendor's own."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from xliffeval.errors import InputError
from xliffeval.intake.batch import Batch, collect
from xliffeval.intake.memories import find_all
from xliffeval.notices import File, Notice
from xliffeval.options import name_list, path_list
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.price import exports, payable, receipts, vendors
from xliffeval.workflows.price.earlier_bills import PAY_AGAIN, bills_among, read_bills, without_paid
from xliffeval.workflows.price.options import PriceOptions
from xliffeval.workflows.price.paths import folder_of_inputs
from xliffeval.workflows.price.rates import Rates
from xliffeval.workflows.price.separation import BillData, by_vendor, shortened
from xliffeval.workflows.price.statement import statement
from xliffeval.workflows.price.tariffs import Pricing, refuse_unspaced, with_tariffs
from xliffeval.workflows.price.tool_counts import analysis_files, paired, read_counts
from xliffeval.workflows.price.trends import with_groups, with_revisers_changes

_ONLY_FOR_RECEIPTS = ("_source_digest", "_source_before", "_source_after")


class Billing:
    def __init__(self, options: PriceOptions, rates: Rates) -> None:
        self.options, self.rates = options, rates
        self.analyses = path_list(options.analysis)
        unfinished = options.quote or bool(self.analyses)
        metrics = {part.metric for part in rates.parts if part.metric and not unfinished}
        self.settings = Settings.of(
            options,
            aliases=rates.vendor_aliases,
            pem="pem" in metrics,
            # FMS tells whether TM matches were MT, whatever the rates go by.
            only_fms=not (metrics or options.by),
            times="recorded",
        )
        self.pricing = Pricing(rates, self.settings, unfinished)
        self.warnings: list[Notice] = []
        self.read = {path.resolve() for path in analysis_files(self.analyses)}
        self.read |= {Path(path).resolve() for path in path_list(options.rates)}

    def run(self, share: float) -> Result:
        options, base = self.options, Path(self.options.base or "")
        data = self._of_analyses() if self.analyses else self._of_deliveries()
        # Under `base`, the inputs are named from it already.
        given = path_list(options.before) + ([] if options.base else path_list(options.inputs))
        shown = shortened(data, folder_of_inputs(given))
        result = statement(shown, self.pricing, options, share)
        result.inputs = frozenset(self.read)
        if options.split_by:
            for vendor, own in by_vendor(data, base):
                result.bills[vendor] = statement(own, self.pricing, options, share)
                result.bills[vendor].whole, result.bills[vendor].inputs = result, result.inputs
        if options.write_analysis:
            exports.write_analyses(data.work, options.write_analysis, base, result.inputs)
        if options.payables:
            exports.write_payables(result, options.payables)
        return result

    def _of_deliveries(self) -> BillData:
        options, earlier = self.options, None
        if options.paid:
            earlier, paths = read_bills(path_list(options.paid), self.warnings)
            self.read |= paths
        batch = self._collect()
        # Whatever is replaced or dropped from here on must not stay in memory through the batch.
        table, batch.table = self._payable(batch.table), pl.DataFrame()
        if earlier is not None or not options.quote:
            marks = receipts.marks_of(table, to_search=earlier is not None)
            table = table if earlier is None else without_paid(table, marks, earlier)
            table = table.with_columns(receipt=pl.when("_paid").then(receipts.spelled(marks)))
            del marks
        table = table.drop(
            _ONLY_FOR_RECEIPTS if options.text else (*_ONLY_FOR_RECEIPTS, "_identity")
        )
        if options.quote:
            table = table.drop("receipt", strict=False)
        if options.by:
            table, options.by = with_groups(table, name_list(options.by))
            table = with_revisers_changes(table)
        if options.counts_problems:
            table = self._with_problems(table)
        work = with_tariffs(table, self.pricing)
        refuse_unspaced(work)
        return BillData(work, batch.files, batch.findings, self.warnings)

    def _of_analyses(self) -> BillData:
        counts, ours = read_counts(self.analyses, self.settings, self.warnings), None
        if self.options.has_work:
            batch = self._collect()
            self.warnings += batch.findings
            counts, table = paired(counts, self._payable(batch.table), self.warnings)
            ours = with_tariffs(table, self.pricing)
        unplaced = replace(self.settings, vendor_from=None)
        counts = vendors.with_translators_as_vendors(counts, unplaced, quote=True)
        counts = payable.with_agreed_revision(counts, self.rates)
        work = with_tariffs(vendors.with_every_vendor(counts, unplaced), self.pricing)
        return BillData(work, warnings=self.warnings, our_count=ours)

    def _collect(self) -> Batch:
        options = self.options
        self.read |= {file.path for file in find_all(options.glossary, "--glossary", self.settings)}
        outputs = [Path(path) for path in path_list(options.payables)]
        given = bills_among(options.inputs, options.base)
        if bills := [file for file in given if file.path not in self.read]:
            said = "Passed over as bills, not deliveries: {files}. Earlier bills go in --paid."
            self.warnings.append(Notice("bills", said, files=[File(file.name) for file in bills]))
            outputs += [file.path for file in bills]
        batch = collect(
            options.inputs,
            self.settings,
            scored=not self.pricing.unfinished,
            text=options.text or options.counts_problems,
            keep=[PAY_AGAIN, *name_list(options.by)],
            aside=[*self.read, *outputs],
            billing=True,
        )
        if batch.failures:
            said = "{failures:lines}\nNo bill was made, as it would leave out this work."
            raise InputError(Notice("partial bill", said, failures=batch.failures))
        self.read |= batch.inputs - {path.resolve() for path in outputs}
        self.warnings += batch.warnings
        return batch

    def _payable(self, table: pl.DataFrame) -> pl.DataFrame:
        """With whether each row is paid, and to whom."""
        table = payable.with_payable(table, self.pricing.unfinished, self.options.pay_held)
        table = vendors.with_translators_as_vendors(table, self.settings, self.options.quote)
        table = payable.with_agreed_revision(table, self.rates)
        self.warnings += vendors.doubts_about_vendors(table, self.settings)
        table = vendors.with_every_vendor(table, self.settings)
        return payable.with_paid_originals(table, self.settings.repetitions)

    def _with_problems(self, table: pl.DataFrame) -> pl.DataFrame:
        from xliffeval.checks.problems import count_problems

        problems = count_problems(table, self.options.glossary, self.settings, self.warnings)
        return table.with_columns(problems=problems)
