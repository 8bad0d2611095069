"""A segment's tags as the short markers that reviewers see: {1}, and {2>a pair<2}."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple, TypeAlias

from xliffeval.formats.changes import Model, Side
from xliffeval.formats.xml.markup import Kind
from xliffeval.formats.xml.markup_writer import Speller
from xliffeval.text import Tag, Text, as_runs, plain

Runs: TypeAlias = Sequence[str | Tag]

FORMATTING = ("bold", "italic", "underlined", "x-sup", "x-sub")
"""The names of the tags that memoQ's own table shows as Word's formatting."""
MARKER = re.compile(r"(\{[0-9]{1,6}[}>]|<[0-9]{1,6}\})")
_SPELLINGS: dict[Kind, str] = {"empty": "{{{}}}", "open": "{{{}>", "close": "<{}}}"}
_UNSAFE = re.compile("([\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufff9-\uffff])")
"""Characters that Word or Excel would not give back. They get markers too."""
_CHARACTER = "\0"
_RIGHT_TO_LEFT_MARK = "\u200f"
_TURNED = re.compile(rf"(?<=[{{<]){_RIGHT_TO_LEFT_MARK}(?=[0-9]{{1,6}}[}}>])")


class Marker(NamedTuple):
    label: str
    run: str | Tag
    """The tag or character that it stands for."""
    model: Model

    def spelled(self, is_right_to_left: bool) -> str:
        """Without a direction of its own, its number would join Latin words beside it."""
        mark = _RIGHT_TO_LEFT_MARK if is_right_to_left else ""
        return self.label[0] + mark + self.label[1:]


Marked: TypeAlias = list[str | Marker]


def mark(source: Text | None, target: Text | None) -> tuple[Marked, Marked]:
    """A tag has the same marker in both. None is spelled like any of their text."""
    sides: dict[Side, list[str | Tag]] = {"source": _safe(source), "target": _safe(target)}
    if not any(isinstance(run, Tag) for runs in sides.values() for run in runs):
        return [*map(str, sides["source"])], [*map(str, sides["target"])]
    taken = {number_of(text) for text in MARKER.findall(f"{plain(source)} {plain(target)}")}
    free = (str(number) for number in count(1) if str(number) not in taken)
    speller, numbers = Speller(), dict[int, str]()

    def marked(side: Side) -> Iterator[str | Marker]:
        seen: Counter[Tag] = Counter()
        for run in speller.place(sides[side]):
            if isinstance(run, str):
                yield run
                continue
            tag = run.tag
            number = numbers.get(run.id) or numbers.setdefault(run.id, next(free))
            meant = tag.code if tag.name == _CHARACTER else tag
            yield Marker(_SPELLINGS[tag.kind].format(number), meant, Model(side, seen[tag]))
            seen[tag] += 1

    return list(marked("source")), list(marked("target"))


def _safe(text: Text | None) -> list[str | Tag]:
    safe: list[str | Tag] = []
    for run in as_runs(text):
        if isinstance(run, Tag):
            safe.append(run)
        else:
            parts = enumerate(_UNSAFE.split(run))
            safe += (Tag("empty", part, _CHARACTER) if n % 2 else part for n, part in parts if part)
    return safe


def shown(text: Sequence[str | Marker | Tag]) -> str:
    """As it stands in a table. There, a tag's code is its marker."""
    return "".join(
        run if isinstance(run, str) else run.label if isinstance(run, Marker) else run.code
        for run in text
    )


def number_of(label: str) -> str:
    return label.strip("{}[]</>")


def tags_in(text: str, pattern: re.Pattern[str] = MARKER) -> list[str | Tag]:
    """A cell's text, with our markers, or those of Trados or memoQ, as tags."""
    parts = enumerate(pattern.split(_TURNED.sub("", text)))
    return [Tag(_kind(part), part, number_of(part)) if n % 2 else part for n, part in parts if part]


def _kind(label: str) -> Kind:
    if label.startswith("</") or label[0] + label[-1] in ("<}", "{]"):
        return "close"
    return "empty" if label.endswith("/>") or label[0] + label[-1] in ("{}", "[]") else "open"
