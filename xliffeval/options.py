"""How an option is declared. Every face, and the signature, are made from the declarations.

A command's options are the fields of one dataclass:

    seed: Annotated[int, Option("The same seed gives the same split.", least=0)] = 1
"""

import inspect
import math
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields
from decimal import Decimal
from difflib import get_close_matches
from functools import cache, wraps
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, ParamSpec, TypeAlias, TypeVar, cast, get_args, get_type_hints

from xliffeval.errors import UsageError
from xliffeval.files import PathLike
from xliffeval.notices import File, Label, Notice
from xliffeval.result import Result
from xliffeval.version import __version__

Inputs: TypeAlias = PathLike | Iterable[PathLike]
Names: TypeAlias = str | Sequence[str]
"""Given one by one, or with commas between them."""
People: TypeAlias = int | Names
"""Their names, or their number."""
Amount: TypeAlias = float | Decimal | str
Pairs: TypeAlias = Mapping[str, Any]
Kind: TypeAlias = Literal["switch", "integer", "number", "text", "names", "path", "paths", "pairs"]

_KINDS: dict[Any, Kind] = {
    bool: "switch",
    int: "integer",
    float: "number",
    PathLike: "path",
    Inputs: "paths",
    Names: "names",
    People: "names",
    Pairs: "pairs",
    **dict.fromkeys((str, Amount, str | Sequence[int]), "text"),
}
_OF_SAVE = "It is a keyword of xliffeval.save."


@dataclass(frozen=True)
class Option:
    """What a field's name, type and default do not say. A field without one is Python's alone."""

    help: str
    metavar: str = ""
    signed: bool = True
    """It changes a number, so it enters the signature. An argument or an output never does."""
    choices: Collection[str] = ()
    least: float = -math.inf
    most: float = math.inf
    flags: Sequence[str] = ()
    """How it is typed, where that is not its name."""
    argument: bool = False
    """It is typed without a flag."""
    commas: bool = True
    """Commas part names. A person's name or a pattern may hold one."""
    writes: bool = False
    """The path is an output."""
    presets: bool = False
    """A preset's name may stand in place of the path."""
    harmless: bool = False
    """What is typed can hold no name, so a redacted signature keeps it."""


@dataclass(frozen=True)
class Declared:
    name: str
    kind: Kind
    default: Any
    """MISSING if it is required."""
    option: Option

    @property
    def flags(self) -> Sequence[str]:
        short = ["-o"] if self.name == "output" else []
        return self.option.flags or [*short, f"--{self.name.replace('_', '-')}"]

    @property
    def signed(self) -> bool:
        return self.option.signed and not (self.option.argument or self.option.writes)

    @property
    def flag(self) -> str:
        return next(flag for flag in self.flags if flag.startswith("--"))

    def checked(self, value: Any) -> Any:
        """In one spelling, whichever face it came from."""
        if self.kind == "paths":
            return path_list(value)
        if self.kind == "names":
            given = name_list(str(value) if isinstance(value, int) else value, self.option.commas)
            return list(map(self._chosen, given))
        if self.kind == "pairs":
            if not isinstance(value or {}, Mapping):
                raise self.refusal(value, f"Write it as {self.option.metavar}.")
            return dict(value or {})
        if value is None:
            return None if self.default is MISSING else self.default
        return self._number(value) if self.kind in ("integer", "number") else self._chosen(value)

    def for_signature(self, value: Any) -> Any:
        """With what the user typed marked for redaction."""
        if isinstance(value, list):
            return list(map(self.for_signature, value))
        if isinstance(value, dict):
            return {self.for_signature(k): self.for_signature(v) for k, v in value.items()}
        if self.kind in ("path", "paths"):
            return File(Path(value).name)
        is_ours = self.option.choices or self.option.harmless or value == self.default
        return Label(value) if isinstance(value, str) and not is_ours else value

    def refusal(self, value: Any, step: str) -> UsageError:
        said = f"{self.flag} is {{value}}. {{step}}"
        return UsageError(Notice("usage", said, value=Label(repr(value)), step=step))

    def _chosen(self, value: Any) -> Any:
        if not (choices := self.option.choices):
            return value
        if (choice := str(value).strip().lower()) not in choices:
            raise self.refusal(value, f"Use {', '.join(choices)}.")
        return choice

    def _number(self, value: Any) -> float:
        least, most, whole = self.option.least, self.option.most, self.kind == "integer"
        try:
            number = value if isinstance(value, int) else float(value)
        except (TypeError, ValueError):
            number = math.nan
        if not (least <= number <= most and abs(number) < math.inf) or (whole and number % 1):
            span = f" from {least:,g} to {most:,g}" if most < math.inf else f" of {least:g} or more"
            wanted = "a whole number" if whole else "a number"
            raise self.refusal(value, f"Give {wanted}{span if least > -math.inf else ''}.")
        return int(number) if whole else number


def declarations(options: type["Options"]) -> dict[str, Declared]:
    """A command's own options come before those that it shares."""
    return _declarations(cast("Any", options))


@cache
def _declarations(options: Any) -> dict[str, Declared]:
    hints = get_type_hints(options, include_extras=True)
    defaults = {
        field.name: field.default if field.default_factory is MISSING else field.default_factory()
        for field in fields(options)
    }
    found = {}
    for name in (name for each in options.__mro__ for name in inspect.get_annotations(each)):
        if name in defaults and hasattr(hints[name], "__metadata__"):
            hint, option = get_args(hints[name])
            kind = next(kind for known, kind in _KINDS.items() if _types(known) == _types(hint))
            found[name] = Declared(name, kind, defaults[name], option)
    return found


def _types(hint: Any) -> set[Any]:
    return set(get_args(hint)) - {NoneType} if isinstance(hint, UnionType) else {hint}


@dataclass
class Options:
    def __post_init__(self) -> None:
        for name, declared in declarations(type(self)).items():
            setattr(self, name, declared.checked(getattr(self, name)))

    def signature(self) -> dict[str, Any]:
        """The version, and the options that change a number, unless they are left empty."""
        found: dict[str, Any] = {"version": __version__}
        for name, declared in declarations(type(self)).items():
            value = getattr(self, name)
            is_empty = value in (None, [], {}) or value is declared.default is False
            if declared.signed and not is_empty:
                found[name] = declared.for_signature(value)
        return found

    def sign(self, result: Result) -> None:
        """What the command itself put in the signature stands, such as a default worked out."""
        result.signature = self.signature() | result.signature


P = ParamSpec("P")
R = TypeVar("R")
OptionsT = TypeVar("OptionsT", bound=Options)


def command(options: Callable[P, OptionsT]) -> Callable[[Callable[[OptionsT], R]], Callable[P, R]]:
    """Makes a public function, whose typed keywords are the options, of one that takes them all."""

    def decorate(function: Callable[[OptionsT], R]) -> Callable[P, R]:
        hints = get_type_hints(options) | {"return": function.__annotations__["return"]}
        parameters = inspect.signature(options).parameters
        signature = inspect.Signature(
            [parameter.replace(annotation=hints[name]) for name, parameter in parameters.items()],
            return_annotation=hints["return"],
        )

        @wraps(function)
        def run(*arguments: P.args, **keywords: P.kwargs) -> R:
            try:
                signature.bind(*arguments, **keywords)
            except TypeError as error:
                slip = next((name for name in keywords if name not in parameters), None)
                cause = f"there is no keyword {slip}. {_hint(slip, parameters)}" if slip else error
                raise UsageError(f"{function.__name__}: {cause}") from None
            chosen = options(*arguments, **keywords)
            if isinstance(result := function(chosen), Result):
                chosen.sign(result)
            return result

        run.__annotations__ = {name: hints[name] for name in (*parameters, "return")}
        vars(run).update(__signature__=signature, options=options)
        return run

    return decorate


def _hint(slip: str, known: Collection[str]) -> str:
    if slip in ("no_text", "anonymize"):
        return _OF_SAVE
    close = get_close_matches(slip, known, 1)
    return f"Did you mean {close[0]}?" if close else f"There are {', '.join(known)}."


def options_of(function: Callable[..., Any]) -> type[Options]:
    return cast("type[Options]", vars(function)["options"])


def path_list(inputs: Inputs | None) -> list[str]:
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else () if inputs is None else inputs
    try:
        found = [os.fspath(path) for path in paths]
    except TypeError as error:
        raise UsageError(
            "Inputs are paths. Save a DataFrame first, with write_parquet for example."
        ) from error
    # An unset shell variable must not stand for the whole current folder.
    if "" in found:
        raise UsageError("A file name is empty. Use . for the current folder.")
    return found


def name_list(given: str | Iterable[str] | None, commas: bool = True) -> list[str]:
    names = [given] if isinstance(given, str) else [] if given is None else list(given)
    if not commas:
        return names
    return [part.strip() for part in ",".join(names).split(",") if part.strip()]


def people_list(given: People, noun: str, most: int) -> list[str]:
    """A number of people gets the names `noun-1`, `noun-2` and so on."""
    names = name_list(str(given) if isinstance(given, int) else given)
    is_number = len(names) == 1 and names[0].lstrip("-").isdecimal()
    count = int(names[0]) if is_number else len(names)
    if not 1 <= count <= most:
        raise UsageError(f"--{noun}s needs from 1 to {most:,} people, not {count}.")
    return [f"{noun}-{number + 1}" for number in range(count)] if is_number else names
