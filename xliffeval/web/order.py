"""A filled form, as the keywords of its command."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import MISSING, dataclass, field
from io import BytesIO
from pathlib import Path
from typing import Any

import polars as pl

from xliffeval.errors import UsageError
from xliffeval.formats.registry import format_named
from xliffeval.notices import Notice
from xliffeval.web.fields import Field, conversions, declared_for, fields_of
from xliffeval.web.rates import Scope, rates_of
from xliffeval.web.tasks import tasks
from xliffeval.web.workspace import Workspace
from xliffeval.workflows.price.rates_store import save_rates

MADE = "made"
"""The folder for all that a command writes."""
_WORK = ("inputs", "analysis", "source", "suggestion", "target", "adequacy")
"""Any of these can stand in place of a task's main files."""
_TOGETHER = (("inputs", "edits"), ("comprehensibility", "adequacy"))
"""A box, and the option that its files are of no use without."""
_NAMES = {"key": "key.csv", "write_rates": "rates.xlsx", "lock": "locked"}


@dataclass
class Order:
    workspace: Workspace
    task: str
    values: Mapping[str, Any] = field(default_factory=dict)
    rates: Sequence[Scope] = ()
    decisions: Sequence[Mapping[str, str]] = ()
    """What the user has corrected in the list of files, as rows of labels."""

    def __post_init__(self) -> None:
        self.fields = fields_of(self.task)
        boxes = (each.box for each in self.fields.values() if each.control == "box")
        self.boxes = {box: files for box in boxes if (files := self.workspace.boxes.get(box))}

    @contextmanager
    def keywords(self, only: Collection[str] = ()) -> Iterator[dict[str, Any]]:
        """The paths among them exist until the block ends."""
        wanted = [each for name, each in self.fields.items() if name in only or not only]
        with self.workspace.on_disk(self.boxes) as root:
            (root / MADE).mkdir()
            found = {each.name: self._value(each, root) for each in wanted}
            if self.decisions and "labels" in found:
                path = root / "decisions" / "labels.csv"
                path.parent.mkdir()
                path.write_bytes(labels_file(self.decisions))
                found["labels"] = [*(found["labels"] or ()), path]
            yield {name: value for name, value in found.items() if value is not None}

    def implied(self) -> dict[str, Any]:
        """The keywords that go without saying for this task."""
        task = tasks()[self.task]
        if "output" not in declared_for(task):
            return dict(task.fixed)
        return {**task.fixed, "output": self.workspace.root / MADE / self._output_name()}

    def refuse_if_empty(self) -> None:
        first = next(iter(self.fields.values()), None)
        others = [each.box for name, each in self.fields.items() if name in _WORK]
        if first and first.control == "box":
            if self.boxes.keys().isdisjoint([first.box, *others]):
                raise _missing(first)
        elif first and first.value(self.values.get(first.name)) is None:
            raise _missing(first)
        shown = tasks()[self.task].shown
        for one, other in _TOGETHER:
            if one in self.boxes and other in shown and self.fields[other].box not in self.boxes:
                raise _missing(self.fields[other])
        if "rates" in shown and rates_of(self.rates) is None:
            raise _missing(self.fields["rates"])

    def folder(self) -> Path:
        """Where the main box lies, from which files are named."""
        main = (each.box for each in self.fields.values() if each.declared.option.argument)
        return self.workspace.root / next(main, "inputs")

    def _value(self, own: Field, root: Path) -> Any:
        typed, option = self.values.get(own.name), own.declared.option
        if own.control == "rates":
            return self._rates(root / "rates" / "rates.toml")
        if option.writes:
            ending = "" if option.metavar == "FOLDER" else ".xlsx"
            name = _NAMES.get(own.name, own.name.removeprefix("write_") + ending)
            return root / MADE / name if typed else None
        if own.control != "box":
            return own.value(typed)
        paths = sorted(
            {root / own.box / name.split("/")[0] for name in self.boxes.get(own.box, ())}
        )
        if not paths and own.declared.default is MISSING:
            raise _missing(own)
        if own.declared.kind == "paths" or not paths:
            return paths or (_preset(typed) if option.presets else None)
        if len(paths) > 1:
            raise UsageError(Notice("usage", f"{own.declared.flag} takes one file here."))
        return paths[0]

    def _rates(self, path: Path) -> Path | None:
        if (agreed := rates_of(self.rates)) is None:
            return None
        save_rates(agreed, path)
        return path

    def _output_name(self) -> str:
        name = tasks()[self.task].output or self.task
        if "to" not in self.fields:
            return name
        if self.values.get("to") not in conversions():
            raise UsageError(Notice("usage", "Choose a format under --to."))
        stem = "review" if self.values["to"].startswith("review") else name
        return stem + conversions()[self.values["to"]][1]


def _missing(own: Field) -> UsageError:
    said = "Add the files under {flag} first." if own.control == "box" else "Fill in {flag} first."
    return UsageError(Notice("missing", said.format(flag=own.declared.flag)))


def _preset(typed: Any) -> str | None:
    """A name or a list of points, and never a path: the page reads only what was dropped on it."""
    text = str(typed or "").strip()
    if text and Path(text).exists():
        raise UsageError("Add the file itself, in place of its name.")
    return text or None


def labels_file(decisions: Sequence[Mapping[str, str]]) -> bytes:
    entry = format_named("csv")
    assert entry and entry.write
    entry.write(pl.DataFrame(decisions, infer_schema_length=None), content := BytesIO())
    return content.getvalue()
