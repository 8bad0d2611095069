"""`xliffeval.review_sheets`, `review_ratings`, `review_errors` and `review_spans`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from xliffeval.errors import UsageError
from xliffeval.files import PathLike
from xliffeval.result import Result
from xliffeval.settings import Inputs, Settings, name_list, path_list
from xliffeval.version import __version__
from xliffeval.workflows.review.errors import summary as errors
from xliffeval.workflows.review.errors.reading import read_errors
from xliffeval.workflows.review.judgements import Judgements
from xliffeval.workflows.review.ratings import summary as ratings
from xliffeval.workflows.review.ratings.reading import Scale, read_ratings
from xliffeval.workflows.review.sheets import tasks
from xliffeval.workflows.review.spans import summary as spans
from xliffeval.workflows.review.spans.reading import read_spans
from xliffeval.workflows.review.typology import choose, files_of


def review_sheets(
    candidates: Inputs,
    output: PathLike,
    *,
    task: str = "ratings",
    raters: int | str | Sequence[str] = 1,
    key: PathLike | None = None,
    criteria: str | Sequence[str] = (),
    scale: str | None = None,
    typology: PathLike | None = None,
    sample: int | None = None,
    overlap: int | None = None,
    seed: int = 0,
    **settings: Any,
) -> Result:
    """Writes a blind XLSX sheet for each rater into the folder `output`, and the key beside it.

    `raters` is their names, or their number. Text files need their source, as `source=`.
    """
    from xliffeval.intake.lineup import line_up
    from xliffeval.workflows.review.sheets import campaign

    if task not in tasks.TASKS:
        raise UsageError(f"--task is {task!r}. Use {', '.join(tasks.TASKS)}.")
    if ((criteria or scale) and task != "ratings") or (typology and task != "errors"):
        raise UsageError("--criterion and --scale go with ratings, --typology with --task errors.")
    people = name_list(str(raters) if isinstance(raters, int) else raters) or ["1"]
    if len(people) == 1 and people[0].lstrip("-").isdecimal():
        if not 1 <= int(people[0]) <= 1000:
            raise UsageError("--raters is their names, or a number from 1 to 1,000.")
        people = [f"rater-{number + 1}" for number in range(int(people[0]))]
    lineup = line_up(path_list(candidates), [], Settings(**settings))
    if task == "ratings":
        asked = tasks.rating_task(
            name_list(criteria) or tasks.CRITERIA, Scale.parse(scale or tasks.SCALE)
        )
    elif task == "ranking":
        asked = tasks.ranking_task(len(lineup.engines))
    else:
        asked = tasks.error_task(choose(typology or "mqm"))
    rows = campaign.deal(campaign.outputs_of(lineup), asked, people, seed, sample, overlap)
    result = campaign.hand_out(rows, asked, Path(output), Path(key) if key else None)
    given = {"sample": sample, "overlap": overlap}
    return replace(
        result,
        warnings=[*lineup.batch.warnings, *result.warnings],
        signature={"version": __version__, "task": task, "seed": seed}
        | {name: value for name, value in given.items() if value},
        inputs=result.inputs | lineup.batch.inputs | files_of(typology),
    )


def review_ratings(
    inputs: Inputs,
    *,
    key: Inputs = (),
    columns: Mapping[str, str] | None = None,
    wide: Mapping[str, str] | None = None,
    file_names: str | None = None,
    raters: str | Sequence[str] = (),
    scale: str | None = None,
    bins: int | None = None,
    lower_is_better: str | Sequence[str] = (),
    by: str | Sequence[str] = (),
    edits: Inputs = (),
    **settings: Any,
) -> Result:
    """Means, wins and agreement, from tables of ratings or from filled sheets with their `key`.

    `edits` are the post-edited files of the same segments, which are read with `settings`.
    """
    judgements, reading = Judgements(columns or {}, file_names), Settings(**settings)
    read_ratings(inputs, judgements, key, wide or {}, Scale.parse(scale) if scale else None)
    judgements.keep_raters(name_list(raters))
    given = {"wide": wide, "raters": name_list(raters), "scale": scale}
    if path_list(edits):
        from xliffeval.intake.batch import collect
        from xliffeval.workflows.review.ratings.effort import add_effort

        add_effort(judgements, collect(edits, reading, text=False))
        given |= reading.signature()
    result = ratings.summarize(judgements.table, name_list(by), bins, name_list(lower_is_better))
    result.signature |= {name: value for name, value in given.items() if value}
    return judgements.complete(result)


def review_errors(
    inputs: Inputs,
    *,
    key: Inputs = (),
    columns: Mapping[str, str] | None = None,
    file_names: str | None = None,
    typology: PathLike | None = None,
    weights: PathLike | None = None,
    threshold: float | None = None,
    words: float | None = None,
    by: str | Sequence[str] = (),
) -> Result:
    """Error counts and MQM scores, from tables, filled sheets or XLIFF with ITS quality issues."""
    scheme = choose(typology, weights, threshold)
    judgements = Judgements(columns or {}, file_names, inputs=files_of(typology, weights))
    read_errors(inputs, judgements, key)
    return judgements.complete(errors.summarize(judgements.table, scheme, name_list(by), words))


def review_spans(
    inputs: Inputs = (),
    *,
    comprehensibility: Inputs = (),
    adequacy: Inputs = (),
    source: Inputs = (),
) -> Result:
    """How word-level marks overlap, from files in QRev's format or from two marked passes."""
    notes = Judgements()
    return notes.complete(
        spans.summarize(read_spans(inputs, comprehensibility, adequacy, source, notes))
    )
