"""What `--no-text` and `--anonymize` take out is in no part of a page or a workbook."""

import re
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.memoq_files import unit, write

NAMES = ("zorbal", "quillon", "wexmoor")
TEXTS = ("plumtree", "fennimore", "gossamer")


@pytest.fixture(params=["analyze", "price"])
def everything(request, cli, samples):
    for who in ("Zorbal", "Quillon"):
        units = [
            unit(n, f"plumtree <b>{n}</b>", "gossamer a", 3 + n, who, suggestion=offer)
            for n, offer in enumerate(["fennimore a", None, "gossamer a"] * 8)
        ]
        write(Path("Wexmoor") / f"{who}.mqxliff", units, f"C:\\Users\\{who}\\a.docx")
    Path("wexmoor.csv").write_text("file,comments,remark\n*,Zorbal on plumtree,gossamer\n")
    rates = ["--rates", samples / "rates.toml"] if request.param == "price" else []

    def run(*flags):
        outputs = "-o", "out.html", "-o", "out.xlsx"
        done = cli(request.param, "Wexmoor", "--labels", "wexmoor.csv", *rates, *outputs, *flags)
        assert done.exit_code == 0, done.stderr
        with ZipFile("out.xlsx") as archive:
            workbook = b"".join(map(archive.read, archive.namelist())).decode()
        pattern = re.compile("|".join(NAMES + TEXTS))
        files = Path("out.html").read_text("utf-8"), workbook
        return [set(pattern.findall(text.lower())) for text in files]

    return run


def test_no_text_leaves_only_the_names(everything):
    assert everything("--no-text") == [set(NAMES)] * 2


def test_anonymize_leaves_only_the_text(everything):
    assert everything("--anonymize") == [set(TEXTS)] * 2


def test_both_leave_neither(everything):
    assert everything("--no-text", "--anonymize") == [set(), set()]
