"""Fixtures for the samples, the reference material and outside programs."""

import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

ROOT = Path(__file__).parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def missing(what):
    """Skip a check on a machine that lacks `what`, but never in CI."""
    if os.environ.get("XLIFFEVAL_ALL_CHECKS"):
        pytest.fail(f"{what} is missing")
    pytest.skip(f"{what} is missing")


@pytest.fixture(scope="session")
def samples():
    return ROOT / "samples"


@pytest.fixture(scope="session")
def shared():
    """Public corpora and data sets that we may not ship, in a folder beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        missing("../shared")
    return folder


@pytest.fixture(scope="session")
def program():
    """Finds a program on PATH under any of its names."""

    def find(*names):
        return next(filter(None, map(shutil.which, names)), None) or missing(names[0])

    return find


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in an empty folder. The result has exit_code, stdout and stderr."""
    from xliffeval.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)

    return run
