from pathlib import Path

import polars as pl
import pytest

from tests.memoq_files import unit, write


@pytest.fixture
def written(cli):
    def run(*flags):
        for who in ("Zed Quill", "Ky", "Third"):
            edit = "secret a b c" if who == "Ky" else "secret x y z"
            units = [
                unit(
                    n,
                    f"secret {n}",
                    edit,
                    9,
                    who,
                    suggestion="secret a b c",
                    match=n == 1 and 90,
                    memory="zquill TM",
                )
                for n in range(30)
            ]
            write(Path("in/Quillco") / f"{who}.mqxliff", units, "C:\\Users\\zquill\\a.docx")
        Path("in/Quillco/zquill broken.mqxliff").write_text("<xliff")
        Path("zquill.csv").write_text(
            "file,reviewer,remark,comments\n*,Rev Quillson,secret,secret for Quillina\n"
        )
        outputs = ["-o", "out.csv", "-o", "out.json", "-o", "out.parquet"]
        done = cli(
            "analyze", "in", "--labels", "zquill.csv", "--by", "reviewer,document", *outputs, *flags
        )
        files = Path("out.csv").read_text("utf-8") + Path("out.json").read_text()
        return (done.stdout + files + pl.read_parquet("out.parquet").write_csv()).lower()

    return run


def test_anonymize_leaves_no_name_but_keeps_the_text_and_the_failure(written):
    everything = written("--anonymize")
    assert [name for name in ("quill", "zed", "“ky", ",ky", "third") if name in everything] == []
    assert "“translator-1” may be under-editing" in everything
    assert "could not be read" in everything
    assert "secret x y z" in everything


def test_no_text_leaves_no_text_but_keeps_the_names(written):
    everything = written("--no-text")
    assert "secret" not in everything
    assert "zed quill" in everything
