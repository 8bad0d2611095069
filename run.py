"""Runs xliffeval from a checkout, setting up its own environment in .venv the first time.

python run.py analyze samples/study    any xliffeval command
python run.py app                      the page, which then needs no terminal
python run.py test                     the tests, with any pytest arguments
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
TESTED_PLUGINS = ("pet", "omegat")


def install(name: str, folders: list[Path], extras: str = "") -> None:
    """Does nothing if these folders' requirements are as they were the last time."""
    recipes = b"".join((folder / "pyproject.toml").read_bytes() for folder in folders)
    digest = hashlib.sha256(recipes + bytes(ROOT)).hexdigest()
    receipt = HOME / f"installed-{name}"
    if receipt.is_file() and receipt.read_text() == digest:
        return
    print("Installing into .venv. This takes a minute or two, once.", file=sys.stderr)
    if not (HOME / "pyvenv.cfg").is_file() or not receipt.with_name("installed-core").exists():
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    targets = [f"{folders[0]}{extras}", *map(str, folders[1:])]
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.call(pip + [f"--editable={target}" for target in targets], stdout=sys.stderr):
        sys.exit("The installation failed; pip's message above says why.")
    receipt.write_text(digest)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("xliffeval needs Python 3.11 or newer.")
    install("core", [ROOT])
    if arguments[:1] == ["test"]:
        install("test", [ROOT, *(ROOT / "plugins" / name for name in TESTED_PLUGINS)], "[test]")
        return subprocess.call(
            [PYTHON, "-m", "pytest", "-n", "auto", "--dist", "loadfile", *arguments[1:]], cwd=ROOT
        )
    if arguments == ["app"]:
        # pythonw has no console window, so the one of a double click can close.
        python = PYTHON.with_name("pythonw.exe") if os.name == "nt" else PYTHON
        subprocess.Popen([python, "-P", "-m", "xliffeval.web.launcher"], start_new_session=True)
        return 0
    with subprocess.Popen([PYTHON, "-P", "-m", "xliffeval", *arguments]) as command:
        while True:
            try:
                return command.wait()
            except KeyboardInterrupt:
                continue  # The command got it too, and is tidying up.


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
