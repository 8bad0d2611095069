"""`xliffeval.analyze`: the main job."""

from collections.abc import Sequence
from typing import Any

from xliffeval.intake.batch import collect
from xliffeval.result import Result
from xliffeval.settings import Inputs, Settings, name_list
from xliffeval.workflows.analyze.summary import summarize


def analyze(
    inputs: Inputs = (), *, by: str | Sequence[str] = (), text: bool = True, **settings: Any
) -> Result:
    """Edit rates, speeds and gains by match band and translator, and by the columns in `by`.

    With `text=False` the result's segments have no text, so that an archive fits in memory.
    """
    keys = name_list(by)
    # --mt-from names engines after TMs, and anonymizing must know those names for what they are.
    keep = [*keys, "tm"] if settings.get("mt_from") else keys
    batch = collect(inputs, Settings(**settings), text=text, keep=keep)
    return batch.complete(summarize(batch.table, batch.settings, keys, batch.timing_help))
