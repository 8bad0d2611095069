"""The small jobs with known right results, in the reference material."""

import runpy
import shutil
import subprocess
import tomllib
from pathlib import Path

import pytest

CASES = Path(__file__).parent.parent.parent / "shared/cases"
NAMES = sorted(
    f"{path.parent.parent.name}/{path.parent.name}" for path in CASES.glob("*/*/case.toml")
)


@pytest.mark.parametrize("name", NAMES or ["jobs/handover"])
def test_a_case_holds(shared, name, cli, tmp_path, monkeypatch):
    """Its own checker judges it, with the command run in this process."""

    def run(command, **_):
        done = cli(*command[1:])
        return subprocess.CompletedProcess(command, done.exit_code, done.stdout, done.stderr)

    folder = shared / "cases" / name
    for file in filter(Path.is_file, folder.rglob("*")):
        copy = tmp_path / file.relative_to(folder)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    problems = runpy.run_path(str(shared / "cases/check.py"))["problems"]
    monkeypatch.setitem(problems.__globals__, "subprocess", type("Local", (), {"run": run}))
    case = tomllib.loads((folder / "case.toml").read_text("utf-8"))
    assert list(problems(case, tmp_path, "xliffeval")) == []
