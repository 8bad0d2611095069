"""What raters are asked: the answer columns of each task, and its instructions."""

from collections.abc import Sequence
from dataclasses import dataclass

from xliffeval.columns import header_key
from xliffeval.errors import UsageError
from xliffeval.notices import Notice
from xliffeval.workflows.review.errors.reading import ERRORS_IN_A_ROW, NO_ERROR
from xliffeval.workflows.review.ratings.reading import RANKS, SCHEMA, Scale
from xliffeval.workflows.review.typology import Typology

TASKS = ("ratings", "ranking", "errors")
CRITERIA = ("adequacy", "fluency")
SCALE = "1:4"

_QUESTIONS = {
    "adequacy": ("how much of the source's meaning does the translation give?", "none", "all"),
    "fluency": ("how well does the translation read by itself?", "incomprehensible", "flawless"),
    "comprehensibility": ("how easy is the translation to understand?", "impossible", "effortless"),
}
_WITHOUT_SOURCE = {"fluency", "comprehensibility"}
_OWN_HEADERS = ("translation", "comment", "rating", "scale", "criteria")
_MOST_STEPS = 101
_CLOSING = (
    "Leave a row empty if you cannot judge it. Comments are optional.",
    "You may sort and filter whole rows. Do not change the Item column or the headers.",
    "If a text is cut off, as can happen after sorting, make its row taller.",
    "Save the file as XLSX and send it back.",
)


@dataclass(frozen=True)
class Task:
    name: str
    answers: dict[str, Sequence[str | int]]
    """Each answer column's header, and its drop-down."""
    instructions: Sequence[str]
    criteria: Sequence[str] = ()
    scale: Scale | None = None
    shows_source: bool = True


def rating_task(criteria: Sequence[str], scale: Scale) -> Task:
    criteria = list({header_key(name): name.lower() for name in criteria}.values())
    low, high = scale
    if not (low.is_integer() and high.is_integer() and high - low < _MOST_STEPS):
        said = f"A sheet's --scale has whole numbers and at most {_MOST_STEPS} steps."
        raise UsageError(Notice("usage", said))
    taken = {*map(header_key, SCHEMA), *RANKS, *_OWN_HEADERS}
    for name in criteria:
        if header_key(name) in taken or not name[0].isalpha():
            raise UsageError(f"A criterion cannot be called {name!r}. Choose another word.")
    lines = []
    for name in criteria:
        question, worst, best = _QUESTIONS.get(name, ("how good is it?", "worst", "best"))
        lines.append(
            f"{name.capitalize()}: {question} From {low:g} ({worst}) to {high:g} ({best})."
        )
    if "fluency" in criteria and "adequacy" in criteria:
        lines.append("Judge fluency first, before you read the source.")
    return Task(
        "ratings",
        {name.capitalize(): range(int(low), int(high) + 1) for name in criteria},
        ["Score each translation, using the drop-downs.", *lines, *_CLOSING],
        criteria,
        scale,
        shows_source=not set(criteria) <= _WITHOUT_SOURCE,
    )


def ranking_task(engines: int) -> Task:
    if engines < 2:
        raise UsageError("A ranking needs two or more engines.")
    lines = [
        "Rows with the same Group number are translations of the same source.",
        "Rank them within their group: 1 is the best. Give equally good ones the same rank.",
    ]
    ranks = range(1, engines + 1)
    return Task("ranking", {"Rank": ranks}, [*lines, *_CLOSING], ["rank"], Scale(1, engines))


def error_task(typology: Typology) -> Task:
    if not typology.categories:
        raise UsageError("The typology has no [categories] for raters to choose from.")
    answers: dict[str, Sequence[str | int]] = {}
    for number in range(1, ERRORS_IN_A_ROW + 1):
        answers[f"Category {number}"] = [NO_ERROR, *typology.choices]
        answers[f"Severity {number}"] = [name.capitalize() for name in typology.severities]
    lines = [
        "Give each error in the translation a category and a severity, using the drop-downs.",
        f"If there is none, choose “{NO_ERROR}” under Category 1. An empty row counts as not read.",
        f"For more than {ERRORS_IN_A_ROW} errors, copy the whole row and go on in the copy.",
    ]
    return Task("errors", answers, [*lines, *_CLOSING])
