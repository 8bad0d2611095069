"""Reading, patching and building XML files in memory."""

import io

import pytest

from xliffeval.formats.interface import HEAD_BYTES, Probe, Reading
from xliffeval.formats.registry import identify

SAMPLES = {
    "memoq.mqxliff": "mqxliff",
    "phrase.mxliff": "mxliff",
    "trados.sdlxliff": "sdlxliff",
    "standard.xlf": "xliff",
    "version2.xlf": "xliff2",
    "xtm.xlf": "xtm",
    "xtm2.xlf": "xtm2",
    "wordfast.txlf": "txlf",
    "worldserver.xlf": "worldserver",
    "smartcat.xliff": "smartcat",
    "accept.xlf": "accept",
    "memory.tmx": "tmx",
}


def _bytes(data):
    return data.encode() if isinstance(data, str) else data


def _format(data):
    problems = []
    found = identify(Probe(_bytes(data)[:HEAD_BYTES]), problems)
    assert not problems
    return found


class Rows(list):
    def column(self, name):
        return [getattr(row, name) for row in self]


@pytest.fixture(scope="session")
def format_of():
    return _format


@pytest.fixture(scope="session")
def read():
    """A file's segments, with the reader's `warnings`."""

    def run(data, **choices):
        reading = Reading(**choices)
        rows = Rows(_format(data).read(io.BytesIO(_bytes(data)), reading))
        rows.warnings = reading.warnings
        return rows

    return run


@pytest.fixture(scope="session")
def patch():
    def run(data, changes):
        output = io.BytesIO()
        _format(data).patch(io.BytesIO(_bytes(data)), output, changes)
        return output.getvalue()

    return run


@pytest.fixture(scope="session")
def xliff():
    """An XLIFF 1.2 file around some units. It is of the dialect whose prefix they use."""
    prefixes = {
        "mq": "MQXliff",
        "m": "http://www.memsource.com/mxlf/2.0",
        "sdl": "http://sdl.com/FileTypes/SdlXliff/1.0",
    }

    def build(units, before="", root=""):
        used = f"{units} {before} {root}".replace("<", " ")
        declared = "".join(f' xmlns:{p}="{uri}"' for p, uri in prefixes.items() if f" {p}:" in used)
        return (
            f'<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"{declared} {root}>'
            f'{before}<file original="a" source-language="en" target-language="de">'
            f"<body>{units}</body></file></xliff>"
        )

    return build


@pytest.fixture(scope="session")
def sample(samples):
    return lambda name: (samples / "formats" / name).read_bytes()


@pytest.fixture(params=SAMPLES.items(), ids=list(SAMPLES))
def any_sample(request, sample):
    """Each sample's bytes, and the name of its format."""
    return sample(request.param[0]), request.param[1]
