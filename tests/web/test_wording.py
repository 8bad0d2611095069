"""The page rewrites some of the terminal's phrases by their exact text."""

import ast
from pathlib import Path

import pytest

import xliffeval
from xliffeval.web import wording


@pytest.fixture(scope="module")
def texts():
    """The package's strings. Parsing joins those that are written over several lines."""
    package = Path(xliffeval.__file__).parent
    paths = (path for path in package.rglob("*.py") if package / "web" not in path.parents)
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_bytes())))
    return "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))


def test_each_rewritten_phrase_is_still_said(texts):
    assert [phrase for phrase in wording._OF_THE_TERMINAL if phrase not in texts] == []


@pytest.mark.parametrize("pattern", [wording._SENT_OUT, wording._NEXT_RUN, wording._PAIR])
def test_each_rewritten_pattern_is_still_said(texts, pattern):
    assert bool(pattern.search(texts))
