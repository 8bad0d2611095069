"""What a freelancer can tell `price --offer` that no file says."""

from dataclasses import dataclass
from typing import Annotated

from xliffeval.errors import UsageError
from xliffeval.notices import Notice
from xliffeval.options import Option, Options


@dataclass(kw_only=True)
class OfferOptions(Options):
    job_words: Annotated[
        float | None, Option("How many words of MT the offered job has.", "WORDS", least=1)
    ] = None
    mt_words: Annotated[
        float | None, Option("Stopwatch: the words that you post-edited.", "WORDS", least=1)
    ] = None
    mt_minutes: Annotated[
        float | None, Option("Stopwatch: how long that post-editing took.", "MINUTES", least=1)
    ] = None
    scratch_words: Annotated[
        float | None,
        Option("Stopwatch: the words that you translated from scratch.", "WORDS", least=1),
    ] = None
    scratch_minutes: Annotated[
        float | None, Option("Stopwatch: how long that translating took.", "MINUTES", least=1)
    ] = None
    rest_from_scratch: Annotated[
        bool, Option("Your past jobs that show no MT were translated from scratch.")
    ] = False

    def stopwatch(self, side: str) -> float | None:
        """Words per hour with `mt` or from `scratch`."""
        words, minutes = getattr(self, f"{side}_words"), getattr(self, f"{side}_minutes")
        if (words is None) != (minutes is None):
            raise UsageError(Notice("usage", f"Give both --{side}-words and --{side}-minutes."))
        return None if words is None else float(words / minutes * 60)
