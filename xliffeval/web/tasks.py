"""What the page's form asks for, as calls to the API."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from xliffeval.errors import UsageError, XliffevalError
from xliffeval.formats.registry import registry
from xliffeval.notices import as_notice
from xliffeval.options import name_list
from xliffeval.report.redact import redact
from xliffeval.result import Result
from xliffeval.web.uploads import Uploads
from xliffeval.workflows.analyze.api import analyze
from xliffeval.workflows.convert.api import convert
from xliffeval.workflows.price.api import price

Progress: TypeAlias = Callable[[float, str], None]

_TIMING = ("outliers", "baseline_wph")
_TEXT_SETTINGS = ("source_lang", "target_lang", "tags", "repetitions", "bands", *_TIMING)


@dataclass
class Outputs:
    results: dict[str, Result] = field(default_factory=dict)
    """By the stem of their file names."""
    files: dict[str, bytes] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)


def conversions() -> dict[str, str]:
    """The title of each format that can be written, by name."""
    return {entry.name: entry.title for entry in registry().formats if entry.write}


class Task:
    def __init__(self, uploads: Uploads, form: Mapping[str, str], progress: Progress) -> None:
        self.uploads, self.progress = uploads, progress
        self.form = {name: value.strip() for name, value in form.items() if value.strip()}
        self.no_text, self.anonymize = "no_text" in self.form, "anonymize" in self.form
        self.inputs = uploads.paths("deliveries")

    def run(self) -> Outputs:
        if not self.inputs:
            raise UsageError("Add the delivered files first.")
        return self._convert() if self.form.get("action") == "convert" else self._report()

    def _report(self) -> Outputs:
        """A bill that cannot be made is no reason to hold back the report."""
        outputs, steps = Outputs(), list(self._steps())
        for done, (name, function, arguments) in enumerate(steps):
            settings = self._settings(done, len(steps))
            try:
                result = function(self.inputs, text=not self.no_text, **arguments, **settings)
            except XliffevalError as error:
                if not done:
                    raise
                outputs.errors.append(f"No {name}: {self.uploads.without_root(str(error))}")
                continue
            for stem, each in self._by_vendor(name, result).items():
                outputs.results[stem] = self._for_sending(each)
        return outputs

    def _steps(self) -> Iterator[tuple[str, Callable[..., Result], dict[str, Any]]]:
        yield "report", analyze, {"by": self.form.get("by", ())}
        if len(rates := self.uploads.paths("rates")) > 1:
            raise UsageError("Give one rates file only.")
        if rates:
            vendors = {name: self.form.get(name) for name in ("vendor", "vendor_from", "split_by")}
            yield "bill", price, {"rates": rates[0], **vendors}
        if "fair" in self.form:
            yield "discounts", price, {"fair": True}

    def _by_vendor(self, name: str, result: Result) -> dict[str, Result]:
        bills, own = {name: result}, result.bills
        for number, (vendor, bill) in enumerate(own.items(), 1):
            label = "" if self.anonymize else re.sub(r"\W+", "-", vendor)[:60]
            bills[f"{name}-{number}-{label}".strip("-")] = bill
        return bills

    def _convert(self) -> Outputs:
        if self.no_text:
            raise UsageError(
                "A conversion holds the text. Untick “Leave out the text” to make one."
            )
        if (to := self.form.get("to")) not in conversions():
            raise UsageError("Choose the format to convert to.")
        extension = next(entry.extensions[0] for entry in registry().formats if entry.name == to)
        path = self.uploads.root / "converted" / f"segments{extension}"
        settings = {k: v for k, v in self._settings(0, 1).items() if k not in _TIMING}
        result = convert(self.inputs, path, to=to, anonymize=self.anonymize, **settings)
        return Outputs({"conversion": self._tidied(result)}, {path.name: path.read_bytes()})

    def _settings(self, done: int, steps: int) -> dict[str, Any]:
        settings: dict[str, Any] = {k: v for k, v in self.form.items() if k in _TEXT_SETTINGS}
        return settings | {
            "before": self.uploads.paths("before"),
            "labels": self.uploads.paths("labels"),
            "mt_from": name_list(self.form.get("mt_from", "")),
            "base": self.uploads.root / "deliveries",
            "progress": lambda share, file: self.progress((done + share) / steps, file),
        }

    def _for_sending(self, result: Result) -> Result:
        return redact(self._tidied(result), no_text=self.no_text, anonymize=self.anonymize)

    def _tidied(self, result: Result) -> Result:
        """The temporary folder means nothing to a reader, and its path names the user's login."""

        def tidy(value: Any) -> Any:
            return self.uploads.without_root(value) if isinstance(value, str) else value

        tables = [
            replace(table, rows=[{k: tidy(v) for k, v in row.items()} for row in table.rows])
            for table in result.tables
        ]
        notices: dict[str, Any] = {
            name: [
                as_notice(said).with_private(lambda value: type(value)(tidy(value)))
                for said in getattr(result, name)
            ]
            for name in ("findings", "warnings", "failures")
        }
        return replace(result, tables=tables, **notices)
