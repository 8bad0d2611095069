"""Puts notices into the page's words, with its own names for options and commands.

Only templates are reworded, so the names and texts in a notice stay as the user has them.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from xliffeval.notices import Excerpt, Notice, Private
from xliffeval.web.fields import IN_THE_RATES, Field, fields_of
from xliffeval.web.tasks import tasks
from xliffeval.web.titles import TITLES

OWN_TEMPLATES = {
    "set a rate": "Set one in --rates.",
    "unspaced": "{name}: the source has no spaces between words, so the rates must say what is "
    'paid: a rate for each character, or "characters" ({characters:,.0f} words, as Trados '
    'counts), or "gmx" ({gmx:,.0f} words). Choose under --asian-words.',
}
"""By kind, for the notices that tell the terminal's users what to type into a file."""

_OPTION = re.compile(
    r"(?:(?P<verb>\b[Pp]ass) (?P<files>the files? [a-z ,]*with )?)?"
    r"(?<![\w-])--(?P<flag>[a-z]+(?:-[a-z]+)*)(?: (?P<word>[A-Za-z]\w*)\b(?!=))?"
)
_COMMAND = re.compile(r"`(?:xliffeval )?(?P<name>[a-z]+(?: [a-z]+)?)(?P<rest> [^`]*)?`")
_NEXT_RUN = re.compile(r"run: xliffeval (?P<name>[a-z]+(?: [a-z]+)?)(?P<rest> .*)")
_PAIR = re.compile(r"(--[a-z-]+) ([\w{}]+=\w+(?:,\w+)*)")
_PLACEHOLDERS = ("FILE", "FOLDER", "PATH", "RATE", "PERCENT", "NAME", "N")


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


def options_in(notice: Notice) -> Iterator[tuple[str, str]]:
    """Each flag, with the word after it, which may be one of its choices."""
    return ((m["flag"], m["word"] or "") for m in _OPTION.finditer(_without_names(notice)))


def tasks_in(notice: Notice) -> Iterator[str]:
    text = _without_names(notice)
    commands = (*_COMMAND.finditer(text), *_NEXT_RUN.finditer(text))
    return filter(None, (_task_of(found["name"]) for found in commands))


def _without_names(notice: Notice) -> str:
    return notice.with_private(lambda value: value if isinstance(value, Excerpt) else Private())


def _task_of(command: str) -> str | None:
    names = (command.replace(" ", "_"), command.split()[0], f"list_{command}")
    return next((key for name in names for key in tasks() if tasks()[key].function == name), None)


def worded(task: str, value: Any) -> Any:
    """A notice, one of its values, or plain prose. Notices stay notices, for redaction."""
    if isinstance(value, list):
        return [worded(task, item) for item in value]
    if isinstance(value, Notice):
        return _notice(task, value)
    is_prose = isinstance(value, str) and not isinstance(value, Private)
    return _prose(task, value) if is_prose else value


def _notice(task: str, notice: Notice) -> Notice:
    template = OWN_TEMPLATES.get(notice.kind, notice.template)
    values = {name: worded(task, value) for name, value in notice.values.items()}
    if notice.kind == "other" and "said" in values:
        # A plain sentence has no template to tell our words from the user's.
        values["said"] = Excerpt(_prose(task, values["said"]))
    if "choices" in values:
        # Buttons offer them, so the sentences on how to type them would only confuse.
        sentences = re.split(r"(?<=\.) ", template)
        template = " ".join(s for s in sentences if "--labels" not in s and "{choices" not in s)
    return Notice(notice.kind, _prose(task, template), **values)


def _prose(task: str, text: str) -> str:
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
    words, word = _title(task, found["flag"]), found["word"]
    if found["verb"]:
        verb = "add" if found["files"] else "use"
        words = f"{verb.capitalize() if found['verb'].istitle() else verb} {words}"
    own = by_flag(task).get(found["flag"])
    if not word or word in _PLACEHOLDERS or (own and word == own.declared.option.metavar):
        return words
    if own and word in own.choices:
        return f"{words} ({own.choices[word].lower()})"
    return f"{words} {word}"


def _title(task: str, flag: str) -> str:
    if other := task if flag in by_flag(task) else task_with(task, flag):
        return f"“{by_flag(other).get(flag, tasks()[other]).title}”"
    title = TITLES.get(flag.replace("-", "_"))
    return f"“{title}”" if title else f"--{flag}"
