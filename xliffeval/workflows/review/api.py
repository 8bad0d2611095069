"""`xliffeval.review_sheets`, `review_ratings`, `review_errors` and `review_spans`."""

from dataclasses import replace
from pathlib import Path

from xliffeval.errors import UsageError
from xliffeval.notices import Notice
from xliffeval.options import command, people_list
from xliffeval.result import Result
from xliffeval.settings import Settings
from xliffeval.workflows.review.errors import summary as errors
from xliffeval.workflows.review.errors.reading import read_errors
from xliffeval.workflows.review.judgements import Judgements
from xliffeval.workflows.review.options import (
    ErrorsOptions,
    RatingsOptions,
    SheetsOptions,
    SpansOptions,
)
from xliffeval.workflows.review.ratings import summary as ratings
from xliffeval.workflows.review.ratings.reading import Scale, read_ratings
from xliffeval.workflows.review.sheets import tasks
from xliffeval.workflows.review.spans import summary as spans
from xliffeval.workflows.review.spans.reading import read_spans
from xliffeval.workflows.review.typology import files_of, read_typology

_MAX_RATERS = 1000


@command(SheetsOptions)
def review_sheets(options: SheetsOptions) -> Result:
    """Writes a blind XLSX sheet for each rater into the folder `output`, and the key beside it.

    `raters` is their names, or their number. Text files need their source, as `source=`.
    """
    from xliffeval.intake.lineup import line_up
    from xliffeval.workflows.review.sheets import campaign

    task, scale, typology = options.task, options.scale, options.typology
    if ((options.criteria or scale) and task != "ratings") or (typology and task != "errors"):
        said = "--criterion and --scale go with ratings, --typology with --task errors."
        raise UsageError(Notice("usage", said))
    people = people_list(options.raters or 1, "rater", _MAX_RATERS)
    lineup = line_up(options.candidates, [], Settings.of(options))
    if task == "ratings":
        asked = tasks.rating_task(
            options.criteria or tasks.CRITERIA, Scale.parse(scale or tasks.SCALE)
        )
    elif task == "ranking":
        asked = tasks.ranking_task(len(lineup.engines))
    else:
        asked = tasks.error_task(read_typology(typology or "mqm"))
    rows = campaign.deal(campaign.outputs_of(lineup), asked, people, options)
    result = campaign.hand_out(rows, asked, Path(options.output), options.key)
    result.warnings[:0] = lineup.batch.warnings
    result.inputs |= lineup.batch.inputs | files_of(typology)
    return result


@command(RatingsOptions)
def review_ratings(options: RatingsOptions) -> Result:
    """Means, wins and agreement, from tables of ratings or from filled sheets with their `key`."""
    judgements = Judgements(options.columns, options.file_names)
    scale = Scale.parse(options.scale) if options.scale else None
    read_ratings(options.inputs, judgements, options.key, options.wide, scale)
    judgements.keep_raters(options.raters)
    if options.edits:
        from xliffeval.intake.batch import collect
        from xliffeval.workflows.review.ratings.effort import add_effort

        add_effort(judgements, collect(options.edits, Settings.of(options, columns={}), text=False))
    return judgements.complete(ratings.summarize(judgements.table, options))


@command(ErrorsOptions)
def review_errors(options: ErrorsOptions) -> Result:
    """Error counts and MQM scores, from tables, filled sheets or XLIFF with ITS quality issues."""
    typology = read_typology(options.typology, options.weights, options.threshold)
    read = files_of(options.typology, options.weights)
    judgements = Judgements(options.columns, options.file_names, inputs=read)
    read_errors(options.inputs, judgements, options.key)
    result = errors.summarize(judgements.table, typology, options.by, options.words)
    return judgements.complete(result)


@command(SpansOptions)
def review_spans(options: SpansOptions) -> Result:
    """How word-level marks overlap, from files in QRev's format or from two marked passes."""
    warnings: list[Notice] = []
    texts, inputs = read_spans(options, warnings)
    return replace(spans.summarize(texts), warnings=warnings, inputs=inputs)
