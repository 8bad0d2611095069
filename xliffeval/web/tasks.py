"""What users come to do, in their words, and the command that does it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from xliffeval.options import declarations
from xliffeval.workflows import COMMANDS
from xliffeval.workflows.price.offer_options import OfferOptions


@dataclass(frozen=True)
class Task:
    title: str
    summary: str
    function: str
    button: str
    shown: Sequence[str] = ("inputs",)
    """The options in plain view. The command's other options are folded away."""
    example: Mapping[str, Any] = field(default_factory=dict)
    """Options by name. Files are named from the samples' folder, with spaces between."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """Of the options that mean something of their own here."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    without: Sequence[str] = ()
    """Options that another task of the same command offers."""
    boxes: Mapping[str, str] = field(default_factory=dict)
    """Options of one name share their files among all tasks, unless they get another box here."""
    output: str = ""
    """The name of what the command itself writes."""

    @property
    def is_ahead(self) -> bool:
        """Its files are still to be translated, and so are no deliveries."""
        return self.titles == _JOB


_BILLING = (
    *("analysis", "quote", "pay_held", "split_by"),
    *("paid", "write_analysis", "payables", "check", "glossary"),
)
_OFFER = ("offer", *declarations(OfferOptions))
_JOB = {"inputs": "The job to be translated"}
_OF_ENGINES = {"source": "original", "labels": "domains"}
_ENGINES = "compare/alpha.txt compare/beta.txt compare/gamma.txt"

FIRST = {
    "bill": Task(
        "Bill deliveries",
        "What each vendor is owed, line by line, in a bill that they can check.",
        "price",
        "Make the bill",
        shown=("inputs", "before", "rates"),
        example={
            "inputs": "pricing/deliveries",
            "before": "pricing/sent",
            "rates": "pricing/agency-rates.toml",
        },
        fixed={"split_by": "vendor"},
        without=(*_OFFER, "fair", "write_rates"),
    ),
    "offer": Task(
        "Weigh an offer",
        "Whether a discount for MT pays, going by your own speed.",
        "price",
        "Weigh the offer",
        shown=("offer", "per_word", "currency", "job_words", "inputs"),
        example={
            "inputs": "archive offer",
            "offer": "15",
            "per_word": "0.10",
            "currency": "EUR",
        },
        titles={"inputs": "The offered job and your past work, if you have them"},
        without=(*_BILLING, "fair", "write_rates"),
    ),
    "edits": Task(
        "See what was edited",
        "How much of the MT and the matches was changed, and how fast the work went.",
        "analyze",
        "Show the edits",
        shown=("inputs", "before", "by"),
        example={"inputs": "study"},
    ),
    "check": Task(
        "Check quality",
        "Wrong numbers, lost tags, missed terms and text left as it was.",
        "check",
        "Check the files",
        shown=("inputs", "glossary"),
        example={"inputs": "check/deliveries.csv", "glossary": "check/glossary.csv"},
    ),
    "convert": Task(
        "Convert files",
        "To Excel, TMX or XLIFF, or to a Word table for a reviewer.",
        "convert",
        "Convert",
        shown=("inputs", "to"),
        example={"inputs": "study"},
        titles={"inputs": "The files to convert", "tags": "Inline tags in the new file"},
        output="segments",
    ),
    "merge": Task(
        "Merge corrections",
        "Put a reviewer's changes back into the CAT files.",
        "merge",
        "Merge",
        shown=("inputs", "edits"),
        example={"inputs": "merge/kettle.docx.sdlxliff", "edits": "merge/reviewed.docx"},
        titles={
            "inputs": "The CAT files to correct",
            "edits": "The corrections",
            "before": "The table as it was sent out",
        },
        boxes={"edits": "corrections", "before": "sent_table"},
        output="merged",
    ),
}
SECOND = {
    "match": Task(
        "Analyse a job against a TM",
        "Matches and repetitions, by band.",
        "match",
        "Analyse the job",
        shown=("inputs", "tm"),
        example={"inputs": "job/pump.xlf", "tm": "job/garden.tmx"},
        titles=_JOB,
    ),
    "test": Task(
        "Set up a productivity test",
        "Split a job between MT and translation from scratch.",
        "prepare",
        "Make the test files",
        shown=("inputs", "mt", "translators"),
        example={"inputs": "job/pump.xlf", "mt": "job/alpha.txt", "translators": "a, b"},
        titles=_JOB,
        boxes={"source": "untranslated"},
        output="test",
    ),
    "discounts": Task(
        "Find fair discounts",
        "The discounts that a test's times justify.",
        "price",
        "Find the discounts",
        shown=("inputs", "before", "editing_share", "write_rates"),
        example={"inputs": "study"},
        fixed={"fair": True},
        without=(*_BILLING, *_OFFER),
    ),
    "compare": Task(
        "Compare MT engines",
        "Their outputs side by side, against a human translation.",
        "compare",
        "Compare",
        shown=("candidates", "reference"),
        example={"candidates": _ENGINES, "reference": "compare/reference.txt"},
        boxes=_OF_ENGINES,
    ),
    "sheets": Task(
        "Make sheets for raters",
        "Blind, shuffled Excel sheets for a human evaluation.",
        "review_sheets",
        "Make the sheets",
        shown=("candidates", "source", "task", "raters"),
        example={"candidates": _ENGINES, "source": "compare/source.txt", "raters": "2"},
        fixed={"key": None},
        boxes=_OF_ENGINES,
        output="sheets",
    ),
    "ratings": Task(
        "Sum up ratings",
        "Means, wins and the raters' agreement.",
        "review_ratings",
        "Sum up",
        shown=("inputs", "key"),
        example={"inputs": "review/ratings.csv"},
        titles={"inputs": "Filled sheets"},
        boxes={"inputs": "sheets"},
    ),
    "errors": Task(
        "Score marked errors",
        "Error counts, and MQM scores with pass or fail.",
        "review_errors",
        "Score the errors",
        shown=("inputs", "key"),
        example={"inputs": "review/errors.csv"},
        titles={"inputs": "Filled sheets", "threshold": "Pass mark"},
        boxes={"inputs": "sheets"},
    ),
    "spans": Task(
        "Find misleading passages",
        "MT that reads well but is wrong, from raters' marks.",
        "review_spans",
        "Find them",
        shown=("comprehensibility", "adequacy", "source"),
        example={
            "comprehensibility": "review/comprehensibility.txt",
            "adequacy": "review/adequacy.txt",
            "source": "review/source.txt",
        },
        titles={"inputs": "Texts with both kinds of marks"},
        boxes={"inputs": "marks", "source": "marked"},
    ),
    "gate": Task(
        "Let good MT skip editing",
        "Which MT needs no post-editing, and at what cost.",
        "gate",
        "Work it out",
        shown=("inputs", "model", "quality", "threshold", "lock"),
        example={"inputs": "gate/deliveries.csv", "model": "gate/deliveries.csv"},
        titles={"inputs": "Past deliveries, or a new job"},
    ),
    "learn": Task(
        "Train a quality model",
        "Learn from past deliveries how much MT will be edited.",
        "qe_train",
        "Train the model",
        example={"inputs": "gate/deliveries.csv"},
        output="model.qe",
    ),
    "predict": Task(
        "Score MT with a model",
        "Each segment's predicted quality.",
        "qe_predict",
        "Score the MT",
        shown=("inputs", "model"),
        example={"inputs": "gate/new-job.mqxliff", "model": "gate/deliveries.csv"},
        titles=_JOB,
    ),
    "formats": Task(
        "See which files can be read",
        "The formats, and which of them hold times and suggestions.",
        "list_formats",
        "List the formats",
        shown=(),
    ),
}


@cache
def tasks() -> dict[str, Task]:
    """A command that no task names gets a plain one of its own."""
    summaries = {name: each.summary for each in COMMANDS.values() for name in each.functions}
    found = FIRST | SECOND
    for name in summaries.keys() - {task.function for task in found.values()}:
        found[name] = Task(name.replace("_", " ").capitalize(), summaries[name], name, "Run")
    return found
