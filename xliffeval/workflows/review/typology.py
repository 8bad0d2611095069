"""Error categories, what each error costs, and the pass mark: a preset, or a TOML file."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from xliffeval.errors import InputError, UsageError, errors_about
from xliffeval.files import PathLike
from xliffeval.intake.other_files import read_toml
from xliffeval.notices import File, Label, Notice

PRESETS = ("mqm", "wmt", "vintar-repar")
VERSION = 1
UNRATED = "unrated"
"""The severity of an error that was given none."""

_FOLDER = Path(__file__).with_name("presets")
_WEIGHTS = ("severities", "penalties", "category_weights", "fail_on", "its_severities")


def label_key(label: str) -> str:
    """A category or severity whatever its case, spacing and punctuation."""
    return re.sub(r"[^\w/]|_", "", re.sub(r"->|[>→]", "/", label.casefold()))


@dataclass(frozen=True)
class Typology:
    """Each field is a key of the file."""

    categories: Mapping[str, list[str]] = field(default_factory=dict)
    """If there are none, any category will do."""
    severities: Mapping[str, float] = field(default_factory=dict)
    penalties: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """By category and severity, in place of the severity's own points."""
    category_weights: Mapping[str, float] = field(default_factory=dict)
    fail_on: list[str] = field(default_factory=list)
    its_severities: Mapping[str, float] = field(
        default_factory=lambda: {"neutral": 0, "minor": 33, "major": 66, "critical": 100}
    )
    """The highest of ITS's severities, 0 to 100, that each of ours stands for."""
    threshold: float = 99
    allowed: float | None = None
    """Penalty points per 1,000 words that just pass, for a calibrated score."""

    @property
    def limit(self) -> float:
        return (100 - self.threshold) * 10 if self.allowed is None else self.allowed

    @property
    def choices(self) -> list[str]:
        """What a rater picks from."""
        return [
            f"{name}/{part}" if part else name
            for name, parts in self.categories.items()
            for part in parts or [""]
        ]

    def category(self, label: str) -> str | None:
        """In this typology's spelling, or None if it has no such category."""
        known = [*self.categories, *self.choices]
        found = [name for name in known if label_key(name) == label_key(label)]
        leaves = [name for name in known if label_key(name).endswith("/" + label_key(label))]
        return next(iter(found or (leaves if len(leaves) == 1 else [])), None)

    def severity(self, label: str) -> str | None:
        """`Major`, and also `Severity 2 - Major`."""
        for spelling in (label_key(label), re.sub(r"severity|error|\d", "", label_key(label))):
            for name in self.severities:
                if label_key(name) == spelling:
                    return name
        return UNRATED if label_key(label) == UNRATED else None

    def its_severity(self, number: float) -> str:
        """Past the last of our severities, such as WMT's major, the last one."""
        steps = sorted((top, n) for n, top in self.its_severities.items() if n in self.severities)
        if not steps:
            raise UsageError("ITS severities are numbers. Name them under [its_severities].")
        return next((name for top, name in steps if number <= top), steps[-1][1])

    def points(self, category: str, severity: str) -> float | None:
        """Unknown for an error without a severity, unless `unrated` has a weight."""
        points = {**self.severities, **_narrowest(self.penalties, category, {})}.get(severity)
        weight: float = _narrowest(self.category_weights, category, 1)
        return None if points is None else float(points) * weight

    def signature(self) -> dict[str, Any]:
        penalties = {
            Notice("penalty", "{of} {severity}", of=Label(category), severity=Label(severity)): n
            for category, by_severity in self.penalties.items()
            for severity, n in by_severity.items()
        }
        given = {
            "severities": {Label(name): n for name, n in self.severities.items()},
            "penalties": penalties,
            "category_weights": {Label(name): n for name, n in self.category_weights.items()},
            "fail_on": list(map(Label, self.fail_on)),
            "threshold": self.threshold,
            "allowed": self.allowed,
        }
        return {name: value for name, value in given.items() if value}


def _narrowest(by_category: Mapping[str, Any], category: str, default: Any) -> Any:
    """What is said about `Accuracy` holds for `Accuracy/Omission`, unless that has its own."""
    path = f"/{label_key(category)}/"
    parts = {name: f"/{label_key(name)}/" for name in by_category}
    ends = {name: path.index(part) + len(part) for name, part in parts.items() if part in path}
    return by_category[max(ends, key=ends.__getitem__)] if ends else default


def read_typology(
    typology: PathLike | None, weights: PathLike | None = None, threshold: float | None = None
) -> Typology:
    """`weights` is a preset, a file, or pairs such as `minor=1,major=10`."""
    chosen = _load(typology) if typology else replace(_load("mqm"), categories={})
    if weights and "=" in str(weights) and not Path(weights).exists():
        pairs = [pair.partition("=") for pair in str(weights).split(",") if pair.strip()]
        try:
            given = _numbers({name.strip(): float(n) for name, _, n in pairs}, "weights", str.lower)
        except (ValueError, InputError) as error:
            said = "--weights is {given:q}. Write it as minor=1,major=5."
            raise UsageError(Notice("usage", said, given=Label(weights))) from error
        chosen = replace(chosen, severities={**chosen.severities, **given})
    elif weights:
        other = _load(weights)
        chosen = replace(chosen, **{name: getattr(other, name) for name in _WEIGHTS})
        if not typology:
            chosen = replace(chosen, threshold=other.threshold, allowed=other.allowed)
    return chosen if threshold is None else replace(chosen, threshold=threshold)


def preset_categories() -> str:
    """A pattern for them all."""
    names = (name for each in map(_load, PRESETS) for name in (*each.categories, *each.choices))
    return "|".join(sorted({*names, "Uncategorised"}))


def files_of(*names: PathLike | None) -> set[Path]:
    """Those that are the user's files, which no output may replace."""
    return {Path(name).resolve() for name in names if name and str(name).lower() not in PRESETS}


def _load(name: PathLike) -> Typology:
    is_preset = str(name).lower() in PRESETS
    if not is_preset and not Path(name).is_file():
        said = "{file} is neither a file nor one of {presets}."
        raise UsageError(Notice("usage", said, file=File(name), presets=list(PRESETS)))
    content = read_toml(_FOLDER / f"{str(name).lower()}.toml" if is_preset else name)
    content = {key.lower().replace("-", "_"): value for key, value in content.items()}
    with errors_about(name):
        if not content:
            raise InputError("it is empty. Save it again, or name a preset.")
        if content.pop("version", VERSION) != VERSION:
            raise InputError("it is from another version of xliffeval. Upgrade to read it.")
        base = str(content.pop("based_on", "")).lower()
        if base not in ("", *PRESETS):
            raise InputError(f"based_on must be one of {', '.join(PRESETS)}.")
        start = _load(base) if base else Typology() if is_preset else read_typology(None)
        given = {key: _value(key, value) for key, value in content.items()}
        return _checked(replace(start, **given), given)


def _value(key: str, value: Any) -> Any:
    if key in ("threshold", "allowed"):
        return _numbers({key: value}, key)[key]
    if key in ("severities", "its_severities", "category_weights"):
        return _numbers(value, key, str if key == "category_weights" else str.lower)
    if key == "fail_on":
        return [name.lower() for name in _names(value, key)]
    if key == "categories":
        parts = dict.fromkeys(_names(value, key), ()) if isinstance(value, list) else value
        return {name: _names(names or [], name) for name, names in _table(parts, key).items()}
    if key == "penalties":
        return {name: _numbers(n, name, str.lower) for name, n in _table(value, key).items()}
    known = ", ".join(["based_on", *(each.name for each in fields(Typology))])
    raise InputError(f"{key} is not a key of a typology. Use {known}.")


def _table(value: Any, key: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError(f"{key} must be a table, with a name and a value on each line.")
    return value


def _names(value: Any, key: str) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(name, str) and name for name in value):
        raise InputError(f'{key} must be a list of names, such as ["Omission", "Addition"].')
    return value


def _numbers(value: Any, key: str, spell: Callable[[str], str] = str) -> dict[str, float]:
    for name, number in _table(value, key).items():
        if type(number) not in (int, float) or not 0 <= number < math.inf:
            raise InputError(f"{name} must be a number, 0 or more, without quotes.")
    return {spell(name): number for name, number in value.items()}


def _checked(typology: Typology, given: Mapping[str, Any]) -> Typology:
    """A misspelled name would silently change nothing."""
    if typology.threshold > 100 or typology.allowed == 0 or not typology.severities:
        raise InputError(
            "threshold must be at most 100, allowed above 0, and severities not empty."
        )
    named = {
        "fail_on": typology.fail_on,
        "its_severities": list(typology.its_severities),
        "penalties": [name for points in typology.penalties.values() for name in points],
    }
    for key in named.keys() & given.keys():
        if unknown := set(named[key]) - set(typology.severities):
            raise InputError(
                f"{key} names the severity “{min(unknown)}”, which is not under [severities]."
            )
    for key in {"penalties", "category_weights"} & given.keys():
        for name in getattr(typology, key):
            if typology.categories and not typology.category(name):
                raise InputError(f"{key} names “{name}”, which is not under [categories].")
    return replace(typology, fail_on=[n for n in typology.fail_on if n in typology.severities])
