"""A task's form, made of its command's declared options, and the way back to their values."""

from collections.abc import Mapping
from dataclasses import MISSING, dataclass
from functools import cache
from typing import Any, Literal, TypeAlias

from xliffeval.formats.registry import registry
from xliffeval.options import Declared, Options, declarations, options_of
from xliffeval.settings import DeliveryOptions, JobOptions, Settings
from xliffeval.web.tasks import Task, tasks
from xliffeval.web.titles import CHOICES, HELP, SUGGESTIONS, TITLES
from xliffeval.workflows import public_function
from xliffeval.workflows.price.money import TWO_WAYS, both_ways

Control: TypeAlias = Literal["box", "rates", "tick", "ticks", "select", "text", "lines"]

IN_THE_RATES = ("preset", "per_word", "currency")
"""The form for rates takes their place."""
GROUPS: list[tuple[str, type[Options]]] = [
    ("Vendors and jobs", JobOptions),
    ("Reading the files", DeliveryOptions),
    ("Counting and timing", Settings),
]


@dataclass(frozen=True)
class Field:
    declared: Declared
    control: Control
    title: str
    help: str
    box: str
    choices: Mapping[str, str]

    @property
    def name(self) -> str:
        return self.declared.name

    @property
    def default(self) -> str:
        """As it would be typed."""
        default = self.declared.default
        if default in (None, MISSING, {}):
            return ""
        return ", ".join(map(str, default)) if isinstance(default, tuple) else str(default)

    @property
    def suggestions(self) -> tuple[str, ...]:
        return SUGGESTIONS.get(self.name, ())

    @property
    def is_shared(self) -> bool:
        """It says how the files are read, so it goes with them from task to task."""
        shared = declarations(Settings).get(self.name)
        return shared is not None and shared.option == self.declared.option

    @property
    def group(self) -> str:
        """Its heading among the folded settings. The command's own options have none."""
        if not self.is_shared:
            return ""
        return next((title for title, shared in GROUPS if self.name in declarations(shared)), "")

    def value(self, typed: Any) -> Any:
        """The command's keyword. None if the field was left empty."""
        if self.control in ("tick", "ticks") or typed is None:
            return typed
        if not (text := str(typed).strip()):
            return None
        if self.declared.kind in ("integer", "number"):
            if TWO_WAYS.fullmatch(text):
                step = f"That can be read two ways. Write {both_ways(text)}."
                raise self.declared.refusal(text, step)
            return text.removesuffix("%").replace(",", ".")
        if self.control != "lines":
            return text
        lines = [line.strip() for line in text.splitlines() if line.strip()]
        if self.declared.kind != "pairs":
            return lines
        if not all("=" in line for line in lines):
            raise self.declared.refusal(text, "Write one to a line, each with an = sign.")
        pairs = (line.split("=", 1) for line in lines)
        return {name.strip().lower(): value.strip() for name, value in pairs}


def declared_for(task: Task) -> dict[str, Declared]:
    return declarations(options_of(public_function(task.function)))


@cache
def fields_of(key: str) -> dict[str, Field]:
    """Those in plain view come first."""
    task = tasks()[key]
    declared = declared_for(task)
    left_out = {"output", *task.fixed, *task.without, *IN_THE_RATES} - set(task.shown)
    names = [name for name in dict.fromkeys((*task.shown, *declared)) if name in declared]
    return {name: _field(task, declared[name]) for name in names if name not in left_out}


def _field(task: Task, declared: Declared) -> Field:
    name, choices = declared.name, _choices(declared)
    title = task.titles.get(name) or TITLES.get(name) or name.replace("_", " ").capitalize()
    is_usual = name not in task.titles and name not in task.boxes
    help = HELP[name] if is_usual and name in HELP else declared.option.help
    # A box or a list of lines shows that by itself.
    help = help.replace(" Repeatable.", "")
    return Field(
        declared, _control(declared, choices), title, help, task.boxes.get(name, name), choices
    )


def _control(declared: Declared, choices: Mapping[str, str]) -> Control:
    kind, option = declared.kind, declared.option
    if declared.name == "rates":
        return "rates"
    if kind == "switch" or option.writes:
        return "tick"
    if kind in ("path", "paths"):
        return "box"
    if choices:
        return "ticks" if kind == "names" else "select"
    return "lines" if kind == "pairs" or not option.commas else "text"


def conversions() -> dict[str, tuple[str, str]]:
    """Each format that can be written, with its title and its extension."""
    writable = sorted(registry().formats, key=lambda entry: entry.name != "xlsx")
    found = {e.name: (e.title.split(" (")[0], e.extensions[0]) for e in writable if e.write}
    return found | {"text": ("Plain text, a segment to a line", ".txt")}


def _choices(declared: Declared) -> dict[str, str]:
    if declared.name == "to":
        return {name: title for name, (title, _) in conversions().items()}
    choices = list(declared.option.choices)
    if choices and declared.default is None:
        choices.insert(0, "")
    titles = CHOICES.get(declared.name, {})
    return {choice: titles.get(choice) or choice.capitalize() or "Not set" for choice in choices}
