"""A trained model on disk: a ZIP archive of a JSON card and plain data, none of it code."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple

import numpy as np

from xliffeval.errors import InputError, XliffevalError
from xliffeval.files import PathLike
from xliffeval.intake.packages import reading
from xliffeval.notices import Notice
from xliffeval.version import __version__
from xliffeval.workflows.qe.backends import absence, registry
from xliffeval.workflows.qe.interface import Backend, Parts

FORMAT = 1
MAX_UNPACKED = 4 * 2**30

_TOO_SLOW_TO_PACK = 2**26
_CARD, _TRAINED_ON, _PARTS = "xliffeval-qe.json", "trained-on.bin", "model/"
_DAMAGED = "the model is damaged, or its back-end is broken ({}). Copy or train it again."
_RECORD = np.dtype([("fingerprint", "<u8"), ("score", "<f8")])


class Languages(NamedTuple):
    source: str | None
    target: str | None
    weak: bool
    """The model proved too weak to gate this pair on."""


@dataclass(frozen=True)
class Model:
    backend: Backend
    parts: Parts
    languages: list[Languages]
    trained_on: dict[int, float]
    """By fingerprint, each training pair's score while it was held out. NaN if it never was."""


def write(model: Model, stream: BinaryIO) -> None:
    card = {
        "format": FORMAT,
        "xliffeval": __version__,
        "backend": model.backend.name,
        "backend_version": model.backend.version,
        "languages": [pair._asdict() for pair in model.languages],
    }
    members = {
        _CARD: json.dumps(card, indent=1).encode(),
        _TRAINED_ON: np.array(sorted(model.trained_on.items()), _RECORD).tobytes(),
        **{_PARTS + name: content for name, content in model.parts.items()},
    }
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            # Without dates, the same data gives the same file.
            method = (
                zipfile.ZIP_DEFLATED if len(content) < _TOO_SLOW_TO_PACK else zipfile.ZIP_STORED
            )
            archive.writestr(zipfile.ZipInfo(name), content, method, compresslevel=1)


def read(path: PathLike) -> Model:
    with reading(str(path)), open(path, "rb") as stream:  # noqa: PTH123
        packed = stream.read(2) == b"PK"
        if not packed or _CARD not in (archive := zipfile.ZipFile(stream)).namelist():
            said = "it is not a model. Make one with `xliffeval qe train`."
            raise InputError(Notice("no model", said))
        if sum(info.file_size for info in archive.infolist()) > MAX_UNPACKED:
            raise InputError(f"it would unpack to over {MAX_UNPACKED >> 30} GB, unlike any model.")
        with blaming_the_back_end():
            return _unpack(archive)


def _unpack(archive: zipfile.ZipFile) -> Model:
    card = json.loads(archive.read(_CARD))
    newer = InputError("it was made by a later release. Update, or train the model again.")
    if card["format"] > FORMAT:
        raise newer
    backend = registry().backends.get(card["backend"])
    if backend is None:
        raise InputError(Notice("no back-end", "its {missing}", missing=absence(card["backend"])))
    if card["backend_version"] > backend.version:
        raise newer
    names = [name for name in archive.namelist() if name.startswith(_PARTS)]
    return Model(
        backend,
        {name.removeprefix(_PARTS): archive.read(name) for name in names},
        [_languages(**pair) for pair in card["languages"]],
        dict(np.frombuffer(archive.read(_TRAINED_ON), _RECORD).tolist()),
    )


def _languages(source: object, target: object, weak: object, **later: object) -> Languages:
    return Languages(str(source) if source else None, str(target) if target else None, bool(weak))


@contextmanager
def blaming_the_back_end(said: str = _DAMAGED) -> Iterator[None]:
    """Whatever goes wrong with a stranger's data, or in a plugin, becomes a message."""
    try:
        yield
    except (XliffevalError, MemoryError):
        raise
    except Exception as error:
        raise InputError(said.format(f"{type(error).__name__}: {error}")) from error
