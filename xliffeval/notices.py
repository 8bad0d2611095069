"""What a command has to say, as data that each face words for its own users."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from string import Formatter
from typing import Any, Self, TypeVar

_SHOWN = 5
_FLAG = re.compile(r"(?<![\w-])--([a-z]+(?:-[a-z]+)*)")


class Private(str):
    """A value from the user's own files, which redaction finds by its type."""


class File(Private):
    """The name of a file, folder, document, job or TM."""


class Person(Private):
    """A translator, vendor or rater."""


class Label(Private):
    """Another name of the user's own, such as an engine, a domain or a table's header."""


class Excerpt(Private):
    """What may be the client's text: a cell, an id, or a library's own account of a fault."""


S = TypeVar("S", bound=str)


class Notice(str):
    """A finding, a warning or a failure. As a string, it is in the command line's words.

        Notice("unpaired", "{file}: {rows:#segment} stayed unpaired. Check --before.", ...)

    The template holds our own words only, and names options as the command line does. A value is a
    figure, a `Private`, another notice, or a list of these, of which the first few are shown.
    `#noun` or `#noun/plural` counts a figure.
    """

    kind: str
    template: str
    values: Mapping[str, Any]

    def __new__(cls, kind: str, template: str, /, **values: Any) -> Self:
        words = _Wording().vformat(template, (), values) if values else template
        notice = super().__new__(cls, words)
        notice.kind, notice.template, notice.values = kind, template, values
        return notice

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Notice, self.kind, self.template, **self.values), ()

    @property
    def options(self) -> list[str]:
        """Those that would mend it, as they are typed, without their dashes."""
        flags = (flag for part in self.parts(Notice) for flag in _FLAG.findall(part.template))
        return list(dict.fromkeys(flags))

    def concerns(self, kind: type[S]) -> list[S]:
        """Its files, or its people."""
        return list(dict.fromkeys(self.parts(kind)))

    def with_private(self, change: Callable[[Private], Private]) -> "Notice":
        """The same notice about other names."""

        def changed(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(changed, value))
            if isinstance(value, Notice):
                return value.with_private(change)
            return change(value) if isinstance(value, Private) else value

        return Notice(self.kind, self.template, **{k: changed(v) for k, v in self.values.items()})

    def parts(self, kind: type[S]) -> Iterator[S]:
        """Itself and its values at any depth, as far as they are of this type."""
        if isinstance(self, kind):
            yield self
        for value in self.values.values():
            for part in value if isinstance(value, list) else [value]:
                if isinstance(part, Notice):
                    yield from part.parts(kind)
                elif isinstance(part, kind):
                    yield part


class _Wording(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        """A list's spec is `q` to quote each item, or `lines` or `sentences` for them all."""
        if isinstance(value, list):
            if between := {"lines": "\n", "sentences": " "}.get(format_spec):
                return between.join(self.format_field(item, "") for item in value)
            shown = ", ".join(self.format_field(item, format_spec) for item in value[:_SHOWN])
            return f"{shown} and {len(value) - _SHOWN:,} more" if len(value) > _SHOWN else shown
        if format_spec.startswith("#"):
            return counted(value, *format_spec[1:].split("/"))
        return f"“{value}”" if format_spec == "q" else format(value, format_spec)


def about(file: object, said: str) -> Notice:
    """What a reader, which only sees a stream, said of a file."""
    cause = as_notice(said)
    return Notice(cause.kind, "{file}: {cause}", file=File(file), cause=cause)


def together(notices: Sequence[str]) -> Notice:
    """Several, one to a line, as the message of an error."""
    return Notice(as_notice(notices[0]).kind, "{all:lines}", all=list(map(as_notice, notices)))


def as_notice(said: str) -> Notice:
    """A plain sentence, as from a plugin, may quote anything."""
    return said if isinstance(said, Notice) else Notice("other", "{said}", said=Excerpt(said))


def interval(low: float | None, high: float | None, spec: str = "z.2f", unit: str = "") -> str:
    """To follow a figure. Empty where there is none."""
    if low is None or high is None:
        return ""
    return f" (95% interval {low:{spec}}{unit} to {high:{spec}}{unit})"


def counted(number: float, noun: str, plural: str = "") -> str:
    """`1 segment`, `1,200 segments`."""
    return f"{number:,.0f} {noun if round(number) == 1 else plural or noun + 's'}"
