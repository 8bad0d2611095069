"""`xliffeval.gate`: which MT can skip post-editing, and at what cost."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from xliffeval.columns import columns_for
from xliffeval.errors import UsageError
from xliffeval.files import PathLike
from xliffeval.intake.batch import collect
from xliffeval.intake.paths import find
from xliffeval.result import Column, Result, tabulate
from xliffeval.settings import Inputs, Settings, name_list, path_list
from xliffeval.workflows.gate.decision import decide
from xliffeval.workflows.gate.locking import lock_passed
from xliffeval.workflows.gate.outcomes import ACCEPTABLE_TER
from xliffeval.workflows.gate.summary import summarize
from xliffeval.workflows.qe.api import collect_scored

_COPIES = (
    *columns_for("file"),
    Column("copy", "Copy", "file"),
    Column("locked", "Segments locked"),
)


def gate(
    inputs: Inputs = (),
    *,
    model: PathLike | None = None,
    by: str | Sequence[str] = (),
    quality: float | None = None,
    acceptable_ter: float = ACCEPTABLE_TER,
    threshold: float | None = None,
    lock: PathLike | None = None,
    **settings: Any,
) -> Result:
    """Cost, time and quality at each threshold on past deliveries, and the threshold to use.

    With a `threshold`, which segments of a new job pass it. The folder `lock` then gets a copy of
    the job in which those are locked. Scores are the `model`'s, or else those in `qe`.
    """
    _check(quality, acceptable_ter, threshold, lock)
    inputs, chosen = path_list(inputs), Settings(**settings)
    batch = collect_scored(inputs, chosen, model) if model else collect(inputs, chosen)
    if threshold is None:
        result = summarize(batch.table, name_list(by), quality, acceptable_ter)
    else:
        result = decide(batch.table, threshold)
    if lock is not None and result.working is not None:
        files = find(inputs, [])
        copies = lock_passed(result.working, files, lock, batch.inputs, result.failures)
        result.tables.append(tabulate("copies", "Copies for the CAT tool", _COPIES, copies))
        result.inputs = frozenset(Path(row["copy"]).resolve() for row in copies)
    elif threshold is not None:
        result.findings.append(
            "No file was changed. --lock FOLDER writes a copy with these locked."
        )
    if model:
        result.signature["model"] = Path(model).name
    return batch.complete(result)


def _check(
    quality: float | None, acceptable_ter: float, threshold: float | None, lock: PathLike | None
) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError(f"--threshold is {threshold:g}. Give a score from 0 to 1, such as 0.85.")
    # 0.95 would be a target that any MT meets.
    if quality is not None and not 1 < quality <= 100:
        raise UsageError(f"--quality is {quality:g}. Give a percentage up to 100, such as 95.")
    if not 0 <= acceptable_ter <= 100:
        raise UsageError(f"--acceptable-ter is {acceptable_ter:g}. Give a TER from 0 to 100.")
    if lock is not None and threshold is None:
        raise UsageError("--lock needs --threshold. `gate` on past deliveries recommends one.")
