"""Puts a task's invented example into the boxes."""

import time
from pathlib import Path
from typing import Any

from xliffeval.web.drops import Drop
from xliffeval.web.fields import fields_of
from xliffeval.web.tasks import tasks
from xliffeval.web.workspace import Files, Upload, Workspace
from xliffeval.workflows import public_function

_HERE = Path(__file__).parent
SAMPLES = _HERE / "samples" if (_HERE / "samples").is_dir() else _HERE.parents[1] / "samples"
"""A wheel carries them inside the package."""


def load(drop: Drop) -> dict[str, Any]:
    """Returns the values for the form's other fields."""
    values = {}
    for name, value in tasks()[drop.task].example.items():
        own = fields_of(drop.task)[name]
        if name == "model":
            drop.put(own.box, _model(drop.workspace, SAMPLES / value))
        elif own.control == "rates":
            drop.sort("rates", [_files(SAMPLES / value)])
        elif own.control == "box":
            for path in value.split():
                drop.put(own.box, _files(SAMPLES / path))
        else:
            values[name] = value
    return values


def _files(path: Path) -> Files:
    paths = sorted(each for each in (path, *path.rglob("*")) if each.is_file())
    names = (each.relative_to(path.parent).as_posix() for each in paths)
    return {name: Upload((path.parent / name).read_bytes(), time.time_ns()) for name in names}


def _model(workspace: Workspace, deliveries: Path) -> Files:
    with workspace.on_disk({}) as root:
        public_function("qe_train")(deliveries, output=root / "model.qe")
        return _files(root / "model.qe")
