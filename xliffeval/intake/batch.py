"""Runs the jobs for all inputs, and joins what they return into one table."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import polars as pl

from xliffeval.columns import header_key
from xliffeval.errors import InputError, UsageError
from xliffeval.formats.registry import format_named, registry
from xliffeval.intake.blocks import Blocks
from xliffeval.intake.classify import classify
from xliffeval.intake.deliveries import drop_side_files, is_delivery
from xliffeval.intake.documents import Contents, Document, read_aligned, read_file
from xliffeval.intake.duplicates import count_once
from xliffeval.intake.job import Job, Outcome
from xliffeval.intake.labels import Labels
from xliffeval.intake.logs import Logs, is_log
from xliffeval.intake.packages import PACKAGES
from xliffeval.intake.pairing import SentOut
from xliffeval.intake.paths import Found, find
from xliffeval.intake.workers import Workers, workers
from xliffeval.notices import File, Notice, together
from xliffeval.options import Inputs, path_list
from xliffeval.result import Result
from xliffeval.segment import TEXTS
from xliffeval.settings import Settings

_MAX_LABELS_SENT = 20_000
_LARGE_FILE = 6 * 2**20
_DENSITY = {".csv": 2, ".tsv": 2, **dict.fromkeys((*PACKAGES, ".xlsx", ".parquet"), 6)}


@dataclass
class Batch:
    """The segments of all inputs, and what there is to say about reading them."""

    table: pl.DataFrame
    settings: Settings
    warnings: list[Notice] = field(default_factory=list)
    failures: list[Notice] = field(default_factory=list)
    inputs: frozenset[Path] = frozenset()
    formats: tuple[str, ...] = ()

    @property
    def timing_help(self) -> list[str]:
        """How to turn timing on in the tools that made these files."""
        entries = filter(None, map(format_named, self.formats))
        return list(dict.fromkeys(entry.timing_help for entry in entries if entry.timing_help))

    def complete(self, result: Result) -> Result:
        """Adds what every result says about its inputs."""
        return replace(
            result,
            warnings=[*self.warnings, *result.warnings],
            failures=[*self.failures, *result.failures],
            working=self.table if result.working is None else result.working,
            inputs=self.inputs | result.inputs,
        )


def collect(
    inputs: Inputs,
    settings: Settings,
    *,
    scored: bool = True,
    text: bool = True,
    keep: Collection[str] = (),
    aside: Collection[Path] = (),
    billing: bool = False,
) -> Batch:
    """Reads on past a bad file, and raises only if nothing at all could be read.

    Without `text`, the texts and the user's own columns are dropped file by file, except those in
    `keep`.
    `aside` are the command's other inputs, which are passed over if a folder holds them.
    For `billing`, the locks and suggestions in `before` overrule the deliveries' own.
    """
    aligned = [path for name in TEXTS if (path := getattr(settings, name))]
    if not (inputs := path_list(inputs)) and not aligned:
        raise UsageError("Name the files, folders or packages to read.")
    warnings, failures = list(registry().broken), list[Notice]()
    sent = find(settings.before, failures, settings.base)
    if failures:
        raise InputError(together(failures))
    aside = {
        Path(path).resolve() for path in path_list(aside) + path_list(settings.labels) + aligned
    }
    aside |= {file.path for file in sent}
    files = [
        file
        for file in find(inputs, failures, settings.base, warnings)
        if file.explicit or file.path not in aside
    ]
    job = Job(
        replace(settings, executor=None, progress=None),
        Labels(settings.labels, warnings),
        scored,
        text,
        frozenset(map(header_key, keep)),
        digests=billing,
    )
    if settings.before:
        # Paired with itself, a delivery would look unedited.
        delivered = {file.path for file in files}
        sent = [file for file in sent if file.path not in delivered]
        job.sent_out = SentOut(_read_sent_out(sent, settings), binding=billing)
    blocks, outcomes = Blocks(), []
    for outcome in _run(job, files, settings):
        outcomes.append(outcome)
        for document in outcome.contents.documents:
            if is_delivery(document, outcome):
                blocks.take(document)
    if aligned:
        file = Found(str(aligned[-1]), Path(aligned[-1]).resolve(), True, 0)
        outcomes += job.finish([Outcome(file, Contents([read_aligned(settings)]))])

    beside = drop_side_files(outcomes)
    documents = [document for outcome in outcomes for document in outcome.contents.documents]
    failures += [failure for outcome in outcomes for failure in outcome.contents.failures]
    passed_over = [reason for outcome in outcomes for reason in outcome.contents.passed_over]
    if not documents:
        said = "{where} holds no file that xliffeval reads."
        where = "What was given" if settings.base else list(map(File, inputs))
        nothing = Notice("nothing read", said, where=where)
        raise InputError(together(failures or [nothing, *passed_over[:5]]))
    warnings += [warning for document in documents for warning in document.warnings]
    warnings += [warning for outcome in outcomes for warning in outcome.contents.warnings]
    warnings += _left_out(beside, passed_over)
    warnings += job.labels.unused(set().union(*(outcome.labels_used for outcome in outcomes)))
    if settings.mt_from and not any(outcome.marked_mt for outcome in outcomes):
        said = "--mt-from matches no TM's name. The segments' `tm` column has them."
        warnings.append(Notice("unmatched pattern", said))
    # Only what was passed over, such as an earlier report, may be written over.
    read = {o.file.path for o in outcomes if not (o.contents.passed_over or o.file.name in beside)}
    formats = tuple(dict.fromkeys(document.format for document in documents))
    for document in documents:
        if not document.table.is_empty():
            blocks.take(document)
    if (kept := count_once(blocks.table(), warnings)) is not None:
        blocks.keep(kept)
    table = blocks.aligned(classify(blocks.table(), settings))
    table = table.drop("_document", "_place", "_work", "_owner", "_job")
    return Batch(table, settings, warnings, failures, frozenset(read | aside), formats)


def _run(job: Job, files: Sequence[Found], settings: Settings) -> Iterator[Outcome]:
    logs = {file: read_file(file, settings) for file in files if is_log(file)}
    if logs:
        job.logs = Logs([log for contents in logs.values() for log in contents.documents])
    files = [file for file in files if file not in logs]
    total, done = sum(map(_weight, files)), 0
    report = settings.progress or (lambda share, name: None)
    report(0, files[0].name if files else "")
    with workers(settings.jobs, settings.executor, total) as pool:
        for outcome in _spread(job, files, pool, total):
            done += _weight(outcome.file)
            report(done / max(total, 1), outcome.file.name)
            yield outcome
    if job.logs:
        merged, job.logs = job.logs, None
        warnings: list[Notice] = []
        rest = merged.rest(warnings)
        for file, contents in logs.items():
            names = {log.name for log in contents.documents}
            contents.documents = [log for log in rest if log.name in names]
            contents.warnings, warnings = [*contents.warnings, *warnings], []
            yield from job.finish([Outcome(file._replace(explicit=True), contents)])


def _spread(job: Job, files: Sequence[Found], pool: Workers, total: int) -> Iterator[Outcome]:
    """Whole jobs go to the workers, unless one file is most of the work or jobs share much data."""
    shares_data = job.sent_out or job.logs or job.labels.table.height > _MAX_LABELS_SENT
    largest = max(map(_weight, files), default=0)
    bundles = _bundles(files, min(_LARGE_FILE, total // (4 * pool.count)))
    if shares_data or largest > max(total * 0.6, _LARGE_FILE):
        return chain.from_iterable(job(bundle, pool.map) for bundle in bundles)
    return chain.from_iterable(pool.map(job, bundles))


def _weight(file: Found) -> int:
    """About how many bytes of XLIFF would make as much work."""
    return file.size * _DENSITY.get(file.path.suffix.lower(), 1)


def _bundles(files: Sequence[Found], size: int) -> Iterator[list[Found]]:
    bundle, filled = [], 0
    for file in files:
        bundle.append(file)
        filled += _weight(file)
        if filled >= size or file is files[-1]:
            yield bundle
            bundle, filled = [], 0


def _read_sent_out(files: Sequence[Found], settings: Settings) -> list[Document]:
    outcomes = [Outcome(file, read_file(file, settings)) for file in files]
    drop_side_files(outcomes)
    documents = [document for outcome in outcomes for document in outcome.contents.documents]
    failures = [failure for outcome in outcomes for failure in outcome.contents.failures]
    if failures or not documents:
        nothing = Notice("nothing read", "--before holds no other file that can be read.")
        raise InputError(together(failures or [nothing]))
    return documents


def _left_out(beside: list[str], passed_over: list[Notice]) -> Iterator[Notice]:
    others = [reason.concerns(File)[0] for reason in passed_over]
    for names, what in (
        (beside, "as a TM, glossary or export beside the deliveries (name one to have it read)"),
        (others, "as holding no segments (name one to see why)"),
    ):
        if names:
            said = "Passed over {count:#file} {what}: {files}."
            yield Notice(
                "passed over", said, count=len(names), what=what, files=[*map(File, names)]
            )
