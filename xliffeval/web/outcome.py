"""What a job leaves, and each download that is made of it."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from xliffeval.files import part_paths
from xliffeval.report.outline import covered
from xliffeval.report.redact import redact
from xliffeval.report.save import RESULT_SUFFIXES, write
from xliffeval.result import Result, Row
from xliffeval.web.messages import Message

BILLS = "bills.zip"
PREVIEW = "preview.html"
SUMMARY = "preview-summary.html"
"""Without the segments, which take a browser seconds to load once they are many."""


@dataclass
class Outcome:
    messages: list[Message] = field(default_factory=list)
    result: Result | None = None
    made: dict[str, bytes] = field(default_factory=dict)
    """The files that the command wrote."""
    found: list[Row] = field(default_factory=list)
    """After a drop, what each file was taken for."""

    def summary(self) -> dict[str, Any]:
        result = self.result
        return {
            "messages": [asdict(message) for message in self.messages],
            "found": self.found,
            "made": list(self.made),
            "title": result and str(result.title),
            "vendors": [str(name) for name in result.bills] if result else [],
            "segments": result.working.height if result and result.working is not None else 0,
        }

    def download(
        self, name: str, no_text: bool = False, anonymize: bool = False, vendor: int | None = None
    ) -> bytes | None:
        """Its extension tells what is wanted. `vendor` is the number of one vendor's own bill."""
        if name in self.made or self.result is None:
            return self.made.get(name)
        result = redact(self.result, no_text=no_text, anonymize=anonymize)
        if name == BILLS:
            return zipped(dict(_bills(result)))
        if vendor is not None:
            if not 0 <= vendor < len(result.bills):
                return None
            result = list(result.bills.values())[vendor]
        if name in (PREVIEW, SUMMARY):
            # These stand above it on the page, with their steps.
            result = replace(result, warnings=[], failures=[])
        if name == SUMMARY:
            result = replace(result, working=None, facts=covered(result))
        suffix = Path(name).suffix
        is_offered = suffix in RESULT_SUFFIXES or (suffix == ".csv" and result.working is not None)
        return _written(result, suffix) if is_offered else None


def _bills(result: Result) -> Iterator[tuple[str, bytes]]:
    for suffix in (".xlsx", ".html"):
        paths = part_paths(Path(f"bill{suffix}"), result.bills)
        for path, bill in zip(paths, result.bills.values(), strict=True):
            yield path.name, _written(bill, suffix)


def _written(result: Result, suffix: str) -> bytes:
    write(result, suffix, content := BytesIO())
    return content.getvalue()


def zipped(files: Mapping[str, bytes]) -> bytes:
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
