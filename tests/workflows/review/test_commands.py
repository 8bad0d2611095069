"""`xliffeval review` on its samples."""

import json
from pathlib import Path

import pytest

COMMANDS = {
    "ratings": ("ratings.csv --edits post-edits.csv", "engines", {"engine", "criterion", "mean"}),
    "errors": ("errors.csv --weights typology.toml", "engines", {"penalty_per_segment", "score"}),
    "spans": (
        "--comprehensibility comprehensibility.txt --adequacy adequacy.txt --source source.txt",
        "relations",
        {"relation", "words", "percent"},
    ),
}


def arguments(samples, name):
    return [w if w[0] == "-" else samples / "review" / w for w in COMMANDS[name][0].split()]


@pytest.mark.parametrize("name", COMMANDS)
def test_json_keys_and_a_chart(cli, samples, name):
    run = cli("review", name, *arguments(samples, name), "--json", "-o", "a.html", "-o", "a.xlsx")
    _, table, keys = COMMANDS[name]
    assert run.exit_code == 0
    assert keys <= json.loads(run.stdout)[table][0].keys()
    assert "<svg" in Path("a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", COMMANDS)
def test_redaction_leaves_no_text_and_no_rater(cli, samples, name):
    outputs = ["-o", "a.html", "-o", "a.csv", "--json", "--no-text", "--anonymize"]
    run = cli("review", name, *arguments(samples, name), *outputs)
    written = run.stdout + "".join(path.read_text("utf-8") for path in Path().glob("a.*"))
    for secret in ("Switch off", "Wohnung", "rater-a", "adequacy.txt"):
        assert secret not in written


def test_sheets_say_how_to_read_them_back(cli, samples):
    texts = [samples / "compare" / f"{name}.txt" for name in ("alpha", "beta", "source")]
    run = cli("review", "sheets", *texts[:2], "--source", texts[2], "--raters", "2", "-o", "out")
    assert "review ratings out --key out-key.csv" in " ".join(run.stdout.split())
    empty = cli("review", "ratings", "out", "--key", "out-key.csv")
    assert (empty.exit_code, "nothing here is filled in" in empty.stderr) == (1, True)


def test_one_raters_sheet_may_be_a_file_and_has_a_report(cli, samples):
    command = ["review", "sheets", samples / "review/post-edits.csv", "-o", "one.xlsx"]
    assert cli(*command, "--raters", "2").exit_code == 2
    assert cli(*command, "--report", "plan.html").exit_code == 0
    assert {path.name for path in Path().iterdir()} == {"one.xlsx", "one-key.csv", "plan.html"}
    assert "<svg" in Path("plan.html").read_text(encoding="utf-8")
