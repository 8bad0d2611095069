"""Notices as the page shows them, each with the steps that can be taken there."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from xliffeval.bands import CONTESTED
from xliffeval.notices import File, Notice, as_notice
from xliffeval.web.fields import Field, fields_of
from xliffeval.web.tasks import tasks
from xliffeval.web.wording import by_flag, options_in, task_with, tasks_in, worded
from xliffeval.web.workspace import Workspace

Level: TypeAlias = Literal["error", "held", "warning", "note"]
Step: TypeAlias = dict[str, Any]
"""The `words` on a button, its `action`, which static/page.js carries out, and what that needs."""

_MOST_FILES = 3


@dataclass
class Message:
    level: Level
    text: str
    steps: list[Step] = field(default_factory=list)


def step(words: str, action: str, **details: Any) -> Step:
    return {"words": words, "action": action, **details}


BY_FOLDER = step("Name the vendors by their folders", "set", name="vendor_from", value="folder")


def urgency(finding: Notice) -> Level | None:
    """Of a finding that must not wait to be found in the report."""
    if finding.kind.startswith("held"):
        return "held"
    return "warning" if finding.kind == "idle-folder" else None


def errors(task: str, workspace: Workspace, said: str) -> list[Message]:
    """An error that lists several causes, one to a line, becomes a message for each."""
    notice = as_notice(said)
    causes = notice.values["all"] if notice.template == "{all:lines}" else [notice]
    return [message(task, workspace, "error", cause) for cause in causes]


def message(task: str, workspace: Workspace, level: Level, said: str) -> Message:
    notice = as_notice(said)
    steps = [*_settlements(notice)] or [
        *_option_steps(task, notice),
        *_file_steps(task, workspace, notice, level),
    ]
    if not steps and level != "note":
        steps = [step("Back to the files and settings", "show", name="")]
    unique = list({each["words"]: each for each in steps}.values())
    return Message(level, workspace.without_root(worded(task, notice)), unique)


def _settlements(notice: Notice) -> Iterator[Step]:
    for held in (each.values for each in notice.parts(Notice) if "choices" in each.values):
        for choice in (each.values for each in held["choices"]):
            words = choice["case"]
            if held["reason"] == CONTESTED:
                winner = held["other"] if choice["file"] == held["file"] else held["file"]
                words = f"Count {winner}"
            yield step(
                words, "label", rows=[{"file": f"/{choice['file']}", "role": choice["role"]}]
            )


def _option_steps(task: str, notice: Notice) -> Iterator[Step]:
    named = list(tasks_in(notice))
    others: list[str] = []
    for flag, word in options_in(notice):
        if (own := by_flag(task).get(flag)) is None:
            others += filter(None, [task_with(task, flag)])
        elif own.control == "select" and word and word in own.choices:
            yield step(
                f"{own.title}: {own.choices[word].lower()}", "set", name=own.name, value=word
            )
        elif own.name == "pay_held":
            yield step(own.title, "set", name=own.name, value=True)
        else:
            yield step(f"Go to “{own.title}”", "show", name=own.name)
    kinds = {each.kind for each in notice.parts(Notice)}
    if "vendor unlisted" in kinds and "vendor_from" in fields_of(task):
        yield BY_FOLDER
    if "rates" in fields_of(task) and kinds & {"rates", "vendor unlisted"}:
        yield step("Go to “Rates”", "show", name="rates")
    for other in named or others:
        if other != task:
            yield step(f"Go to “{tasks()[other].title}”", "task", name=other)


def _file_steps(task: str, workspace: Workspace, notice: Notice, level: Level) -> Iterator[Step]:
    boxes = [each.box for each in fields_of(task).values() if each.control == "box"]
    places = [workspace.place_of(name, boxes) for name in notice.concerns(File)]
    found = list(dict.fromkeys(filter(None, places)))
    if notice.kind == "missing" and notice.options == ["inputs"] and "before" in boxes:
        for thing in workspace.listing().get("before", [])[:_MOST_FILES]:
            name = thing["name"]
            yield step(f"Move {name} there", "move", box="before", name=name, to="inputs")
    if level != "error":
        listed = [name for box, name in found if box in ("inputs", "before")]
        listed += [name for name in notice.concerns(File) if workspace.has_folder("inputs", name)]
        if listed:
            yield step("Show in the list of files", "find", name="" if listed[1:] else listed[0])
        return
    for box, name in found[:_MOST_FILES]:
        if len(found) == 1 and box == "inputs":
            for use in _other_uses(task, notice):
                yield step(f"Use it under “{use.title}”", "move", box=box, name=name, to=use.box)
        yield step(f"Remove {name.rpartition('/')[2]}", "remove", box=box, name=name)


def _other_uses(task: str, notice: Notice) -> list[Field]:
    """Of a file that is no delivery: the side files that the task or the notice asks for."""
    if notice.kind == "damaged":
        return []
    asked = {*tasks()[task].shown, *notice.options} & {"analysis", "glossary", "edits", "tm"}
    return [each for name, each in fields_of(task).items() if name in asked]
