"""Puts what is said of options and commands into the names that the page gives them."""

import re
from collections.abc import Iterator
from functools import cache

from xliffeval.web.fields import IN_THE_RATES, Field, fields_of
from xliffeval.web.tasks import tasks
from xliffeval.web.titles import TITLES

_OPTION = re.compile(
    r"(?P<verb>\b[Pp]ass )?(?<![\w-])--(?P<flag>[a-z]+(?:-[a-z]+)*)"
    r"(?: (?P<word>[A-Za-z]\w*)\b(?!=))?"
)
_COMMAND = re.compile(r"`(?:xliffeval )?(?P<name>[a-z]+(?: [a-z]+)?)(?P<rest> [^`]*)?`")
_NEXT_RUN = re.compile(r"run: xliffeval (?P<name>[a-z]+(?: [a-z]+)?)(?P<rest> .*)")
_SENT_OUT = re.compile(r"[Pp]ass the files? as [a-z ]*sent out,? with --before")
_PAIR = re.compile(r"(--[a-z-]+) (\w+=\w+(?:,\w+)*)")
_PLACEHOLDERS = ("FILE", "FOLDER", "PATH", "RATE", "PERCENT", "NAME", "N")
_OF_THE_TERMINAL = {
    "run the command again": "try again",
    " (name one to see why)": "",
    "per_word, per_character or per_hour in the rates file, or pass --per-word": "one in --rates",
    "per_character, or asian_words = ": "a rate for each character, or ",
    "or asian_words = ": "or ",
    "With --per-word, pass --asian-words": "Choose under --asian-words",
    "he rates file defines": "he rates define",
    "he rates file": "he rates",
    "INPUT then gives": "The delivered files then give",
    "agree on --pay-held": "agree to pay them as they are",
    " Repeatable.": "",
}


@cache
def by_flag(task: str) -> dict[str, Field]:
    fields = fields_of(task)
    found = {flag[2:]: each for each in fields.values() for flag in each.declared.flags}
    if "rates" in fields:
        return {name.replace("_", "-"): fields["rates"] for name in IN_THE_RATES} | found
    return found


def task_with(task: str, flag: str) -> str | None:
    """The task that offers an option, best one of the same command as this."""
    others = sorted(tasks(), key=lambda key: tasks()[key].function != tasks()[task].function)
    return next((key for key in others if flag in (*by_flag(key), *tasks()[key].fixed)), None)


def options_in(text: str) -> Iterator[tuple[str, str]]:
    """Each flag, with the word after it, which may be one of its choices."""
    return ((found["flag"], found["word"] or "") for found in _OPTION.finditer(text))


def tasks_in(text: str) -> Iterator[str]:
    commands = (*_COMMAND.finditer(text), *_NEXT_RUN.finditer(text))
    return filter(None, (_task_of(found["name"]) for found in commands))


def _task_of(command: str) -> str | None:
    names = (command.replace(" ", "_"), command.split()[0], f"list_{command}")
    return next((key for name in names for key in tasks() if tasks()[key].function == name), None)


def worded(task: str, text: str) -> str:
    for theirs, ours in _OF_THE_TERMINAL.items():
        text = text.replace(theirs, ours)
    text = _SENT_OUT.sub(
        lambda found: "Add --before" if found[0][0] == "P" else "add --before", text
    )
    text = _PAIR.sub(r"\2 under \1", text)
    text = _NEXT_RUN.sub(lambda found: f"use {_command(found)}.", text)
    return _OPTION.sub(lambda found: _option(task, found), _COMMAND.sub(_command, text))


def _command(found: re.Match[str]) -> str:
    if (task := _task_of(found["name"])) is None:
        return f"“{found[0].strip('`')}”"
    options = [
        f"{value} under {_title(task, flag)}" if value else _title(task, flag)
        for flag, value in re.findall(r"--([a-z-]+)(?: ([^-\s]\S*))?", found["rest"] or "")
    ]
    words = f"“{tasks()[task].title}”"
    return f"{words}, with {' and '.join(options)}" if options else words


def _option(task: str, found: re.Match[str]) -> str:
    verb = {"Pass ": "Use ", "pass ": "use "}.get(found["verb"], "")
    words, word = verb + _title(task, found["flag"]), found["word"]
    own = by_flag(task).get(found["flag"])
    if not word or word in _PLACEHOLDERS or (own and word == own.declared.option.metavar):
        return words
    return (
        f"{words} ({own.choices[word].lower()})"
        if own and word in own.choices
        else f"{words} {word}"
    )


def _title(task: str, flag: str) -> str:
    if other := task if flag in by_flag(task) else task_with(task, flag):
        return f"“{by_flag(other).get(flag, tasks()[other]).title}”"
    title = TITLES.get(flag.replace("-", "_"))
    return f"“{title}”" if title else f"--{flag}"
