"""Deals the files out in bundles, to the workers or to this process."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from xliffeval.intake.documents import Contents, read_file
from xliffeval.intake.logs import Logs, is_log
from xliffeval.intake.packages import PACKAGES
from xliffeval.intake.paths import Found
from xliffeval.intake.preparation import Bundle, Preparation, read_with_logs
from xliffeval.intake.workers import Workers
from xliffeval.notices import Notice
from xliffeval.settings import Settings

_MAX_LABELS_SENT = 20_000
_LARGE_FILE = 6 * 2**20
_DENSITY = {".csv": 2, ".tsv": 2, **dict.fromkeys((*PACKAGES, ".xlsx", ".parquet"), 6)}


def weight(files: Sequence[Found]) -> int:
    """About how many bytes of XLIFF would make as much work."""
    return sum(file.size * _DENSITY.get(file.path.suffix.lower(), 1) for file in files)


def unread(files: Sequence[Found], settings: Settings) -> list[Found]:
    return [f for f in files if settings.cache is None or _key(f, settings) not in settings.cache]


def prepared(
    steps: Preparation, files: Sequence[Found], settings: Settings, pool: Workers
) -> Iterator[Bundle]:
    logs = [read_file(file, steps.settings) for file in files if is_log(file)]
    if logs:
        steps.logs = Logs([log for contents in logs for log in contents.documents])
    taken = {contents.file for contents in logs}
    files = [file for file in files if file not in taken]
    total, done = weight(files), 0
    report = settings.progress or (lambda share, name: None)
    report(0, files[0].name if files else "")
    for bundle in _spread(steps, files, settings, pool):
        done += weight([contents.file for contents in bundle.contents])
        report(done / max(total, 1), bundle.contents[-1].file.name)
        yield bundle
    if merged := steps.logs:
        steps.logs, warnings = None, list[Notice]()
        rest = merged.rest(warnings)
        for contents in logs:
            names = {log.name for log in contents.documents}
            contents.documents = [log for log in rest if log.name in names]
        logs[0].warnings += warnings
        yield steps.finish(logs)


def _spread(
    steps: Preparation, files: Sequence[Found], settings: Settings, pool: Workers
) -> Iterator[Bundle]:
    """Workers take whole bundles, unless one file is most of the work or they share data."""
    shares_data = steps.sent_out or steps.logs or steps.labels.table.height > _MAX_LABELS_SENT
    largest = max((weight([file]) for file in files), default=0)
    is_lopsided = largest > max(weight(files) * 0.6, _LARGE_FILE)
    if not (shares_data or is_lopsided or settings.cache is not None):
        return pool.map(steps, _bundles(files, pool))
    readers = Workers(None, 1) if is_lopsided else pool
    return (steps.finish(found, pool.map) for found in read(files, settings, readers))


def read(files: Sequence[Found], settings: Settings, pool: Workers) -> Iterator[list[Contents]]:
    """In bundles, from the cache where it has them."""
    cache, bundles = settings.cache, list(_bundles(files, pool))
    wanted = [unread(bundle, settings) for bundle in bundles]
    fresh = pool.map(partial(read_with_logs, portable(settings)), wanted)
    for bundle, found in zip(bundles, fresh, strict=True):
        if cache is not None:
            cache.update({_key(contents.file, settings): contents for contents in found})
            found = [_copied(cache[_key(file, settings)]) for file in bundle]
        yield found


def portable(settings: Settings) -> Settings:
    """Without what cannot go to another process."""
    return replace(settings, executor=None, progress=None, cache=None)


def _key(file: Found, settings: Settings) -> Hashable:
    choices = settings.source_lang, settings.target_lang, settings.columns, settings.origin_codes
    return (
        file,
        file.path.stat().st_mtime_ns,
        repr(choices),
        settings.whole,
        settings.skims_memories,
    )


def _copied(contents: Contents) -> Contents:
    return replace(contents, failures=[*contents.failures], passed_over=[*contents.passed_over])


def _bundles(files: Sequence[Found], pool: Workers) -> Iterator[list[Found]]:
    size = _LARGE_FILE if pool.count == 1 else min(_LARGE_FILE, weight(files) // (4 * pool.count))
    bundle, filled = [], 0
    for file in files:
        bundle.append(file)
        filled += weight([file])
        if filled >= size or file is files[-1]:
            yield bundle
            bundle, filled = [], 0
