"""The result of `compare`: its tables and charts."""

from collections.abc import Iterator
from pathlib import PurePath

import numpy as np
import polars as pl

from xliffeval.columns import COLUMNS, columns_for
from xliffeval.errors import UsageError
from xliffeval.intake.lineup import Lineup
from xliffeval.metrics.symbols import Floats
from xliffeval.notices import File, Label, Notice
from xliffeval.result import Chart, Result, Row, tabulate
from xliffeval.spoken import coverage
from xliffeval.stats.figures import with_keys
from xliffeval.workflows.compare import bootstrap, columns
from xliffeval.workflows.compare.findings import explanation, findings, from_post_edits
from xliffeval.workflows.compare.options import RANKED, CompareOptions
from xliffeval.workflows.compare.sacre import signatures
from xliffeval.workflows.compare.scoring import Scored, chosen_texts, merit
from xliffeval.workflows.compare.segments import most_different, segment_rows
from xliffeval.workflows.compare.vocabulary import Vocabulary, terms_among

_CORRECTIONS_SHOWN = 20
_GLOSSARY_SHOWN = 10


def summarize(lineup: Lineup, options: CompareOptions) -> Result:
    table, keys = with_keys(lineup.batch.table, options.by)
    if taken := {*keys} & {column.key for column in columns.ENGINES}:
        said = "--by {name} is in every row already. Try domain or document."
        raise UsageError(Notice("usage", said, name=min(taken)))
    scored = Scored(lineup, options)
    totals = {name: line[:, 0] for name, line in scored.pooled(np.zeros(scored.size, int)).items()}
    ranking = np.argsort(-merit(options.rank_by, totals[options.rank_by]), kind="stable").tolist()
    samples = bootstrap.resample(scored) if scored.size >= bootstrap.MIN_SEGMENTS else {}

    engines, corrections, glossary = [], list[Row](), list[Row]()
    for number in ranking:
        engine = lineup.engines[number]
        words = Vocabulary(engine.texts.words, chosen_texts(lineup, scored.nearest[number]).words)
        row = {"engine": engine.name} | {name: line[number].item() for name, line in totals.items()}
        for name, lines in samples.items():
            row[f"{name}_low"], row[f"{name}_high"] = bootstrap.interval(lines[number])
        engines.append(row | words.variety())
        made = [{"engine": engine.name} | correction for correction in words.corrections()]
        corrections += made[:_CORRECTIONS_SHOWN]
        glossary += terms_among(made)[:_GLOSSARY_SHOWN]

    tests = list(_tests(scored, ranking, totals, samples))
    rows = segment_rows(lineup, scored, ranking)
    signature = {"references": len(lineup.references), "tags": lineup.batch.settings.tags}
    result = Result(
        "Engines compared",
        findings=[*findings(engines, tests, glossary, options.rank_by), *from_post_edits(lineup)],
        tables=[
            tabulate("engines", "Engines, best first", columns.ENGINES, engines),
            tabulate("significance", "Against the best engine", columns.SIGNIFICANCE, tests),
            tabulate("edits", "TER's edits by kind", columns.EDITS, engines),
            tabulate(
                "glossary",
                "Candidates for the glossary",
                columns.CORRECTIONS,
                glossary,
                note="Replaced in this way most times that the engine wrote them.",
            ),
            tabulate(
                "corrections",
                "Most frequent corrections",
                columns.CORRECTIONS,
                corrections,
                detail=True,
            ),
            tabulate(
                "differences",
                "Where the engines differ most",
                columns.DIFFERENCES,
                most_different(rows, scored),
                detail=True,
            ),
        ],
        charts=list(_charts(options.rank_by, with_intervals=bool(samples))),
        method=list(explanation(options, len(lineup.references))),
        signature=signature | signatures(lineup, options, bool(samples)),
        columns=[*columns.SCORES, *columns.OPERATIONS],
        facts=_facts(lineup),
        working=rows,
    )
    if keys:
        _add_groups(result, scored, ranking, table.select(keys))
    return result


def _facts(lineup: Lineup) -> dict[str, str]:
    """The segments count once, however many engines there are."""
    engines = Notice("covers", "{names}", names=[Label(each.name) for each in lineup.engines])
    references = [File(PurePath(each.path).name) for each in lineup.references]
    facts = {"Engines": engines, "Reference": Notice("covers", "{names}", names=references)}
    size = {"Segments": f"{lineup.batch.table.height:,}"}
    described = coverage(lineup.batch.table.select("source_lang", "target_lang", "words"))
    return {**facts, **described, **({} if "Words" in described else size)}


def _tests(
    scored: Scored, ranking: list[int], totals: dict[str, Floats], samples: dict[str, Floats]
) -> Iterator[Row]:
    best = ranking[0]
    for number in ranking[1:]:
        for metric, lines in samples.items():
            difference = float(totals[metric][number] - totals[metric][best])
            differences = lines[number] - lines[best]
            low, high = bootstrap.interval(differences)
            better = merit(metric, np.array([low, high]))
            verdict = "worse" if max(better) < 0 else "better" if min(better) > 0 else "unclear"
            yield {
                "engine": scored.names[number],
                "metric": metric,
                "difference": difference,
                "low": low,
                "high": high,
                "p": bootstrap.p_value(difference, differences),
                "verdict": verdict,
            }


def _add_groups(result: Result, scored: Scored, ranking: list[int], labels: pl.DataFrame) -> None:
    keys, metric = labels.columns, scored.options.rank_by
    groups = labels.unique().sort(keys, nulls_last=True)
    numbers = labels.join(
        groups.with_row_index("_group"), on=keys, nulls_equal=True, maintain_order="left"
    )
    scores = scored.pooled(numbers["_group"].to_numpy())
    rows = [
        {**group, "engine": scored.names[number]}
        | {name: lines[number, place].item() for name, lines in scores.items()}
        for place, group in enumerate(groups.iter_rows(named=True))
        for number in ranking
    ]
    names = " and ".join(keys).replace("_", " ")
    shown = [*columns_for(*keys, "engine", "segments"), *columns.SCORES]
    result.tables.insert(1, tabulate("groups", f"By {names}", shown, rows))
    if len(keys) == 1:
        name = f"{COLUMNS[metric].title} by {names}"
        result.charts.append(Chart(name, "bars", "groups", keys[0], [metric], series="engine"))


def _charts(first: str, with_intervals: bool) -> Iterator[Chart]:
    for metric in dict.fromkeys([first, *RANKED]):
        column = COLUMNS[metric]
        low, high = (f"{metric}_low", f"{metric}_high") if with_intervals else ("", "")
        note = column.help + (" Lines are 95% intervals." if with_intervals else "")
        title = f"{column.title} by engine"
        yield Chart(title, "bars", "engines", "engine", [metric], low=low, high=high, note=note)
    kinds = [column.key for column in columns.OPERATIONS]
    yield Chart("What an editor has to do", "bars", "edits", "engine", kinds, y_title="Edits")
