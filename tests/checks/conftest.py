import polars as pl
import pytest

from xliffeval.checks.names import OF_THE_TEXT
from xliffeval.checks.problems import find_problems
from xliffeval.text import encode


@pytest.fixture(scope="session")
def faults():
    """What each check says of one translation. A text may be a list of runs and tags."""

    def run(source, target, language="de", source_language="en"):
        (source, target), tags = encode([source, target])
        row = {"source": source, "suggestion": None, "target": target, "tags": tags}
        row |= {"source_lang": source_language, "target_lang": language}
        table = pl.DataFrame([row], dict.fromkeys(row, pl.String))
        return dict(find_problems(table, OF_THE_TEXT).select("check", "detail").rows())

    return run
