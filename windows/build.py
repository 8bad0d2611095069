"""Builds a folder that runs xliffeval on Windows, with no Python and no right to install.

On Windows it takes the Python that runs this script. Elsewhere it needs micromamba, to fetch one.
"""

import argparse
import compileall
import py_compile
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FETCHED_PYTHON = "3.11"
# pip weighs a requirement's conditions by the system that it runs on, not by the one it builds for.
ONLY_ON_WINDOWS = ("colorama", "tzdata")
NOT_NEEDED = (
    *("site-packages", "__pycache__", "*.pdb", "*.lib", "test", "idlelib", "ensurepip", "tkinter"),
    *("conda-meta", "Doc", "include", "libs", "Scripts", "share", "tcl", "Tools"),
)
LAUNCHERS = {
    "Start xliffeval.cmd": r'@start "" "%~dp0python\pythonw.exe" -m xliffeval.web.launcher',
    "xliffeval.cmd": r'@"%~dp0python\python.exe" -m xliffeval %*',
}
READ_ME = """Double-click "Start xliffeval". The page opens in your browser, and your files stay on
this computer. Press Quit on the page when you are done.

If you got this as a ZIP file, extract it first. The folder can lie anywhere, also on a USB stick.
To remove xliffeval, delete the folder.

In a terminal, xliffeval.cmd is the command line. The manual is in the folder docs.
"""


def python_for_windows(scratch: Path) -> tuple[Path, str]:
    """Its folder and its version."""
    if sys.platform == "win32":
        return Path(sys.base_prefix), f"{sys.version_info.major}.{sys.version_info.minor}"
    if not shutil.which("micromamba"):
        sys.exit("Install micromamba first, or run this on Windows.")
    create = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(scratch / "python")]
    wanted = ["--platform", "win-64", "--channel", "conda-forge", f"python={FETCHED_PYTHON}"]
    subprocess.run([*create, *wanted], check=True, stdout=subprocess.DEVNULL)
    # These are laid out for this system, and Windows would take lib for Lib.
    for name in ("bin", "etc", "lib"):
        shutil.rmtree(scratch / "python" / name, ignore_errors=True)
    return scratch / "python", FETCHED_PYTHON


def copy_python(source: Path, home: Path, version: str) -> None:
    shutil.copytree(source, home, ignore=shutil.ignore_patterns(*NOT_NEEDED))
    # conda keeps libraries where only an activated environment finds them.
    for library in home.glob("Library/bin/*.dll"):
        library.replace(home / library.name)
    shutil.rmtree(home / "Library", ignore_errors=True)
    # With this file, Python heeds no other Python's settings or packages on the user's computer.
    paths = home / f"python{version.replace('.', '')}._pth"
    paths.write_text(".\nDLLs\nLib\nLib/site-packages\n", encoding="ascii")


def install(requirements: list[str], home: Path, version: str, scratch: Path) -> None:
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    # pip installs for another system only from wheels, and a folder has to be made into one.
    folders = [str(ROOT), *(each for each in requirements if Path(each).is_dir())]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", str(scratch), *folders], check=True)
    packages = home / "Lib" / "site-packages"
    target = ["--target", str(packages), "--platform", "win_amd64", "--python-version", version]
    wanted = [*map(str, scratch.glob("*.whl")), *ONLY_ON_WINDOWS]
    wanted += [each for each in requirements if each not in folders]
    subprocess.run(
        [*pip, "install", *target, "--only-binary=:all:", "--no-compile", *wanted], check=True
    )
    # Its scripts hold this computer's paths.
    shutil.rmtree(packages / "bin", ignore_errors=True)
    for name in ("numpy", "scipy"):
        for tests in list((packages / name).rglob("tests")):
            shutil.rmtree(tests)


def compile_all(home: Path, version: str) -> None:
    """For a quick start from a folder that is read-only. A ZIP file does not keep exact times."""
    if version == f"{sys.version_info.major}.{sys.version_info.minor}":
        mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
        compileall.compile_dir(home, quiet=2, workers=0, stripdir=home, invalidation_mode=mode)


def build(folder: Path, requirements: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        source, version = python_for_windows(Path(scratch))
        copy_python(source, folder / "python", version)
        install(requirements, folder / "python", version, Path(scratch))
    compile_all(folder / "python", version)
    for name, line in LAUNCHERS.items():
        (folder / name).write_text(line + "\n", encoding="ascii", newline="\r\n")
    (folder / "Read me.txt").write_text(READ_ME, encoding="ascii", newline="\r\n")
    shutil.copy(ROOT / "LICENSE", folder / "LICENSE.txt")
    shutil.copytree(ROOT / "docs", folder / "docs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "dist" / "xliffeval")
    parser.add_argument(
        "--with", dest="more", action="append", default=[], help="Also this plugin or package."
    )
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    if folder.exists():
        sys.exit(f"{folder} exists. Delete it, or name another folder.")
    try:
        build(folder, arguments.more)
    except subprocess.CalledProcessError:
        shutil.rmtree(folder, ignore_errors=True)
        sys.exit("The build failed; the message above says why.")
    print(f"Built {folder}. Copy it to a Windows computer, and double-click Start xliffeval.")


if __name__ == "__main__":
    main()
