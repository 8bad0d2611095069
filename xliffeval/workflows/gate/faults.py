"""Faults that keep MT from passing, whatever its score."""

import polars as pl

from xliffeval.checks.names import NUMBERS, TAGS, UNTRANSLATED
from xliffeval.checks.problems import first_problem
from xliffeval.checks.untranslated import has_no_translation
from xliffeval.workflows.qe.rows import MT_TEXT

REASONS = {UNTRANSLATED: "not translated", TAGS: "broken tags", NUMBERS: "broken numbers"}


def faults(table: pl.DataFrame) -> pl.Series:
    """Each row's fault, or null: also where the texts are not there to check."""
    mt = table.select(
        "source", "tags", "source_lang", "target_lang", target=MT_TEXT, suggestion=None
    )
    # A person may rightly leave a name as it is. An engine that fails hands back the source too.
    fault = pl.when(has_no_translation()).then(pl.lit(UNTRANSLATED)).otherwise(first_problem(mt))
    return mt.select(_fault=fault.replace(REASONS)).to_series()
