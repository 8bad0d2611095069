"""Keeps the paths of people's disks out of converted files, which go to others."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import polars as pl

_NAMED_BY_PATHS = ("file", "document", "job", "tm", "engine")
# From a drive, the root, a share, the home folder or a parent folder, also inside a URI.
_ON_A_DISK = re.compile(r"^(?:[A-Za-z]:|~|\.\.)?[/\\]|file:/", re.IGNORECASE)


def without_paths(table: pl.DataFrame, inputs: Iterable[str]) -> pl.DataFrame:
    """A file in a folder that was given is named from that folder on, which may be its vendor's."""
    folders = [path for path in map(Path, inputs) if path.is_dir()]
    for name in _NAMED_BY_PATHS:
        if table.schema.get(name) != pl.String or not table[name].count():
            continue
        held = table[name].unique().drop_nulls().to_list()
        if short := _shortened(held, folders if name == "file" else []):
            table = table.with_columns(pl.col(name).replace(short))
    return table


def _shortened(names: Sequence[str], folders: Sequence[Path]) -> dict[str, str]:
    """For each path, as little of its end as tells it from the other names."""
    parts = {
        name: re.split(r"[/\\]+", name.rstrip("/\\")) for name in names if _ON_A_DISK.search(name)
    }
    starts = {folder.as_posix() + "/": folder.name not in ("", "..") for folder in folders}
    depths = {}
    for name in parts:
        inside = (
            name[len(s) :].count("/") + 1 + own for s, own in starts.items() if name.startswith(s)
        )
        depths[name] = max(inside, default=1)
    others = [name for name in names if name not in parts]
    while True:
        ends = {name: "/".join(parts[name][-depth:]) for name, depth in depths.items()}
        counts = Counter([*ends.values(), *others])
        alike = [n for n, end in ends.items() if counts[end] > 1 and depths[n] < len(parts[n])]
        if not alike:
            return ends
        depths |= {name: depths[name] + 1 for name in alike}
