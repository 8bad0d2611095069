"""Takes in what was dropped, and puts each thing into the box where it belongs."""

import json
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from xliffeval.columns import SCHEMA
from xliffeval.errors import InputError, WrongKindError
from xliffeval.intake.other_files import format_of, read_table
from xliffeval.segment import TEXTS
from xliffeval.web.fields import fields_of
from xliffeval.web.messages import Message, message, step
from xliffeval.web.rates import Scope, scopes_of
from xliffeval.web.tasks import tasks
from xliffeval.web.workspace import Files, Upload, Workspace, checked_name, top_of
from xliffeval.workflows.price.rates_store import read_rates

_SENT_OUT = (".sdlppx", ".mqout")
_RETURNED = (".sdlrpx", ".mqback")
_TABLES = (".xlsx", ".csv", ".tsv")
_OF_THE_JOB = ("inputs", "before")
_MIXED_UP = (*_OF_THE_JOB, "labels", "rates")
_LARGEST_TABLE = 2 * 2**20
"""Rates and labels are small, and a larger table is not read just to see what it is."""


def received(stream: IO[bytes]) -> list[Files]:
    """A line of JSON has each dropped thing's paths and sizes. The files' bytes follow it."""
    dropped, stamp = [], time.time_ns()
    try:
        for listed in json.loads(stream.readline()):
            files = {checked_name(path): Upload(stream.read(size), stamp) for path, size in listed}
            if [len(upload.content) for upload in files.values()] != [size for _, size in listed]:
                raise ValueError
            dropped.append(files)
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError("The files did not arrive whole. Add them again.") from error
    return [files for files in dropped if files]


@dataclass
class Drop:
    workspace: Workspace
    task: str
    messages: list[Message] = field(default_factory=list)
    rates: list[tuple[str, list[Scope]]] = field(default_factory=list)
    """Each rates file's name and content, for the form."""

    def sort(self, box: str, dropped: list[Files]) -> None:
        self.workspace.replaced.clear()
        seen = set()
        for files in dropped:
            name = top_of(files)
            try:
                home = self._home(box, files)
            except InputError as error:
                self.messages.append(message(self.task, self.workspace, "error", error.notice))
                continue
            if home != "rates":
                # Things of one name in one drop, as from a search, are not versions of each other.
                self.put(home, files, beside=(home, name.casefold()) in seen)
                seen.add((home, name.casefold()))
            if home not in (box, "rates"):
                self._say_moved(name, home, box)

    def put(self, box: str, files: Files, beside: bool = False) -> None:
        fields = fields_of(self.task).values()
        if any(each.box == box and each.declared.kind == "path" for each in fields):
            for old in self.workspace.listing().get(box, ()):
                self.workspace.take(box, old["name"])
        if place := self.workspace.add(box, files, beside):
            text = f"The new {place} has taken the place of the earlier one."
            steps = [step("They are different work: keep both", "keep", box=box, name=place)]
            self.messages.append(Message("note", text, steps))

    def move(self, box: str, name: str, to: str) -> None:
        """Of a dropped thing, or of one file out of a dropped folder."""
        if not (files := self.workspace.take(box, name)):
            return
        if "/" in name and to in _OF_THE_JOB:
            # Its folders stay, as they tell it from another vendor's file of the same name.
            self.workspace.boxes[to] = self.workspace.boxes.get(to, {}) | files
            return
        if name in files:
            files = {PurePosixPath(name).name: files[name]}
        if to == "rates":
            self.sort(to, [files])
        else:
            self.put(to, files)

    def offers(self, root: Path, work: Collection[str]) -> Iterator[Message]:
        """For what lies in a dropped folder and seems to belong in another box. It is not moved
        unasked: rates in a vendor's folder may be the vendor's own wish."""
        titles = self._titles()
        for box in _OF_THE_JOB:
            for name, upload in self.workspace.boxes.get(box, {}).items():
                if "/" not in name or box not in titles:
                    continue
                home, suffix = box, PurePosixPath(name).suffix.lower()
                if suffix in _SENT_OUT and self._shows("before"):
                    home = "before"
                elif name not in work and _may_be_side_file(suffix, upload):
                    with suppress(InputError):
                        home = self._by_content(box, root / box / name)
                if home != box and home in titles:
                    words = f"Use it under “{titles[home]}”"
                    steps = [step(words, "move", box=box, name=name, to=home)]
                    yield Message("note", f"{name} seems to belong in another box.", steps)

    def _home(self, box: str, files: Files) -> str:
        name = top_of(files)
        if box not in _MIXED_UP:
            return box
        if name not in files:
            return "inputs" if box == "rates" else box
        suffix = PurePosixPath(name).suffix.lower()
        # Where the job itself is the input, the package that was sent out is in the right place.
        if suffix in _SENT_OUT and self._shows("before"):
            return "before"
        if suffix in (*_SENT_OUT, *_RETURNED):
            return "before" if box == "before" else "inputs"
        if box in _OF_THE_JOB and not _may_be_side_file(suffix, files[name]):
            return box
        with self.workspace.on_disk({box: files}) as root:
            return self._by_content(box, root / box / name)

    def _by_content(self, box: str, path: Path) -> str:
        suffix = path.suffix.lower()
        if suffix in _TABLES and "labels" in fields_of(self.task) and _is_labels(path):
            return fields_of(self.task)["labels"].box
        if suffix in (".toml", *_TABLES):
            with suppress(WrongKindError):
                self.rates.append((path.name, scopes_of(read_rates(path))))
                return "rates"
        if self._shows("edits") and _role_of(path) == "review":
            return fields_of(self.task)["edits"].box
        if box in _OF_THE_JOB:
            return box
        # A table under Labels is meant as labels, whose reader then says what it lacks.
        return box if format_of(path).role == "table" and box == "labels" else "inputs"

    def _shows(self, name: str) -> bool:
        return name in tasks()[self.task].shown

    def _titles(self) -> dict[str, str]:
        return {each.box: each.title for each in fields_of(self.task).values()}

    def _say_moved(self, name: str, home: str, box: str) -> None:
        titles, steps = self._titles(), []
        if box in titles and box != "rates":
            words = f"Put it under “{titles[box]}” after all"
            steps = [step(words, "move", box=home, name=name, to=box)]
        self.messages.append(Message("note", f"{name} went to “{titles.get(home, home)}”.", steps))


def _may_be_side_file(suffix: str, upload: Upload) -> bool:
    return suffix in (".toml", ".docx", *_TABLES) and len(upload.content) < _LARGEST_TABLE


def _role_of(path: Path) -> str | None:
    try:
        return format_of(path).role
    except InputError:
        return None


def _is_labels(path: Path) -> bool:
    """They name files, and hold neither text nor counts."""
    try:
        table = read_table(path, SCHEMA)
    except InputError:
        return False
    return "file" in table and not {*TEXTS, "words"} & set(table.columns)
