"""One folder for each command: its options, its public function, its logic and its findings."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple


class Command(NamedTuple):
    summary: str
    functions: tuple[str, ...]
    """The names in its folder's `api` module. Several are subcommands: `qe_train` is `qe train`."""


COMMANDS = {
    "analyze": Command("Edit rates, speeds and gains by match band and translator.", ("analyze",)),
    "price": Command("What is owed, or what discount the timings justify.", ("price",)),
    "check": Command("What is wrong in what was delivered: numbers, tags, terms.", ("check",)),
    "convert": Command("Any format to any other.", ("convert",)),
    "merge": Command("Put reviewers' corrections back into the CAT files.", ("merge",)),
    "compare": Command("MT engines side by side, against references.", ("compare",)),
    "review": Command(
        "Human evaluation: sheets, ratings, errors and spans.",
        ("review_sheets", "review_ratings", "review_errors", "review_spans"),
    ),
    "match": Command("A job's TM matches and repetitions, by band.", ("match",)),
    "prepare": Command("Set up a productivity test.", ("prepare",)),
    "gate": Command("Which MT can skip post-editing, and at what cost.", ("gate",)),
    "qe": Command("Learn and predict MT quality.", ("qe_train", "qe_predict")),
    "formats": Command("What can be read and written.", ("list_formats",)),
}
FOLDERS = {"read": "read"} | {f: name for name, each in COMMANDS.items() for f in each.functions}


def public_function(name: str) -> Callable[..., Any]:
    """Imported on first use, so that a command loads only the libraries that it needs."""
    function: Callable[..., Any] = getattr(import_module(f"{__name__}.{FOLDERS[name]}.api"), name)
    return function
