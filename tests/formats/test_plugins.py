import json
import sys

import pytest

from xliffeval.formats.registry import registry

OFFER = """
from xliffeval.formats.interface import Format
from xliffeval.segment import Segment
FORMATS = [Format("odd", "Odd files", [".odd"], {claims}, {read})]
"""
CLAIMS = "lambda probe: probe.suffix == '.odd'"


@pytest.fixture
def install(tmp_path, monkeypatch):
    def make(code):
        site = tmp_path / "site"
        (site / "odd-1.dist-info").mkdir(parents=True)
        (site / "odd-1.dist-info/METADATA").write_text("Name: odd\nVersion: 1\n")
        (site / "odd-1.dist-info/entry_points.txt").write_text(
            "[xliffeval.formats]\nodd = odd_plugin:FORMATS\n"
        )
        (site / "odd_plugin.py").write_text(code)
        (tmp_path / "a.odd").write_text("Go")
        monkeypatch.syspath_prepend(site)
        registry.cache_clear()

    yield make
    sys.modules.pop("odd_plugin", None)
    registry.cache_clear()


def test_a_plugins_files_are_inputs_like_any_other(install, cli, tmp_path):
    install(OFFER.format(claims=CLAIMS, read="lambda s, r: [Segment(source=s.read().decode())]"))
    assert cli("convert", "a.odd", "-o", "a.txt").exit_code == 0
    assert (tmp_path / "a.source.txt").read_text() == "Go\n"
    assert "Odd files" in cli("formats").stdout


@pytest.mark.parametrize(
    "code",
    [
        "import a_missing_library",
        "raise SystemExit(3)",
        "FORMATS = ['odd']",
        OFFER.format(claims="lambda probe: 1 / 0", read="None"),
    ],
)
def test_a_broken_plugin_is_named_and_stops_nothing_else(install, cli, samples, code):
    install(code)
    run = cli("convert", samples / "formats/segments.csv", "-o", "a.tsv", "--json")
    assert run.exit_code == 0
    assert "odd" in run.stderr
    assert json.loads(run.stdout)["files"][0]["segments"] == 6


def test_a_plugin_that_fails_on_a_file_fails_only_that_file(install, cli, samples):
    install(OFFER.format(claims=CLAIMS, read="lambda stream, reading: 1 / 0"))
    run = cli("convert", "a.odd", samples / "formats/segments.csv", "-o", "a.tsv", "--json")
    assert run.exit_code == 1
    assert "a.odd" in run.stderr and "Odd files" in run.stderr
    assert json.loads(run.stdout)["files"][0]["segments"] == 6
