"""The command line, the settings file, the Python keywords and the signature agree."""

import inspect
import re
import subprocess
import sys
from dataclasses import MISSING
from pathlib import Path

import click
import pytest

import xliffeval
from xliffeval import UsageError
from xliffeval.cli import SUMMARIES, main
from xliffeval.cli.config import defaults
from xliffeval.cli.output import Output
from xliffeval.columns import WORKING
from xliffeval.metrics.scores import STATISTICS
from xliffeval.options import declarations, options_of
from xliffeval.workflows import COMMANDS, FOLDERS

PYTHON_ONLY = {"base", "cache", "executor", "progress", "text"}
FUNCTIONS = [name for command in COMMANDS.values() for name in command.functions]
OPTIONS = [
    pytest.param(function, declared, id=f"{function}-{name}")
    for function in FUNCTIONS
    for name, declared in declarations(options_of(getattr(xliffeval, function))).items()
    if not declared.option.argument
]
SPECIAL = {"bands": "75,100", "outliers": "cap", "quality": 95}


def words_of(function):
    folder = FOLDERS[function]
    return function.split("_") if len(COMMANDS[folder].functions) > 1 else [folder]


def command_of(function):
    first, *rest = words_of(function)
    command = main.get_command(None, first)
    return command.commands[rest[0]] if rest else command


def another_value(declared):
    """As a keyword, as it is typed, and as TOML."""
    flag, option = declared.flag, declared.option
    if declared.kind == "switch":
        value = not declared.default
        return value, [flag if value else f"--no-{flag[2:]}"], str(value).lower()
    if declared.kind == "pairs":
        return {"a": "B"}, [flag, "a=B"], '{ a = "B" }'
    number = max(option.least, min(option.most, 7))
    choice = next((each for each in option.choices if each != declared.default), "x")
    value = SPECIAL.get(declared.name, number if declared.kind in ("integer", "number") else choice)
    return value, [flag, str(value)], repr(value)


def required(function):
    found = declarations(options_of(getattr(xliffeval, function))).values()
    return [each for each in found if each.default is MISSING]


def parsed(function, typed, default_map=None):
    """The options that a command line comes to."""
    for each in required(function):
        if each.flag not in typed and each.name not in (default_map or {}):
            typed = [*typed, "r"] if each.option.argument else [*typed, each.flag, "r"]
    given = command_of(function).make_context("", typed, default_map=default_map).params
    options = options_of(getattr(xliffeval, function))
    return options(**{name: given[name] for name in declarations(options)})


def built(function, **keywords):
    options = options_of(getattr(xliffeval, function))
    return options(**{each.name: "r" for each in required(function)} | keywords)


def spelled(options):
    return {name: str(getattr(options, name)) for name in declarations(type(options))}


@pytest.mark.parametrize("function", FUNCTIONS)
def test_the_faces_have_the_same_options_and_defaults(function):
    declared = declarations(options_of(getattr(xliffeval, function))).keys()
    keywords = inspect.signature(getattr(xliffeval, function)).parameters
    assert keywords.keys() - PYTHON_ONLY == declared
    typed = {parameter.name for parameter in command_of(function).params}
    assert typed >= declared
    assert typed - declared <= declarations(Output).keys()
    by_hand = spelled(parsed(function, []))
    for name, value in spelled(built(function)).items():
        assert by_hand[name].removesuffix(".0") == value.removesuffix(".0"), name


@pytest.mark.parametrize(("function", "declared"), OPTIONS)
def test_a_value_means_the_same_in_every_face(function, declared, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    value, typed, toml = another_value(declared)
    # --lock is refused by itself.
    also = {"threshold": 1} if declared.name == "lock" else {}
    extra = [word for name, given in also.items() for word in (f"--{name}", str(given))]
    chosen = built(function, **{declared.name: value}, **also)
    wanted = getattr(chosen, declared.name)
    assert getattr(parsed(function, typed + extra), declared.name) == wanted

    first, *rest = words = words_of(function)
    Path("x.toml").write_text(f"[{'.'.join(words)}]\n{declared.flag[2:]} = {toml}")
    found = defaults(Path("x.toml"), first, main.get_command(None, first), SUMMARIES)
    saved = parsed(function, extra, found[rest[0]] if rest else found)
    assert getattr(saved, declared.name) == wanted

    changed = chosen.signature() != built(function, **also).signature()
    assert changed == declared.signed


def test_every_function_is_named_for_type_checkers():
    source = Path(xliffeval.__file__).read_text("utf-8")
    assert set(re.findall(r"\.api import (\w+) as \1\n", source)) == FOLDERS.keys()


@pytest.mark.parametrize(
    ("function", "keywords", "said"),
    [
        ("match", {"baseline_wph": 400}, "no keyword baseline_wph"),
        ("analyze", {"outlier": "cap"}, "Did you mean outliers"),
        ("analyze", {"column": {"a": "b"}}, "Did you mean columns"),
        ("price", {"no_text": True}, "xliffeval.save"),
        ("compare", {}, "missing a required .*reference"),
        ("analyze", {"jobs": 1.5}, "--jobs is 1.5. Give a whole number of 1 or more"),
        ("gate", {"threshold": float("nan")}, "Give a number from 0 to 1"),
        ("read", {"tags": "some"}, "Use count, ignore"),
    ],
)
def test_a_slip_in_a_keyword_is_a_usage_error(function, keywords, said):
    with pytest.raises(UsageError, match=said):
        getattr(xliffeval, function)("job.xlf", **keywords)


def test_messages_name_only_options_that_exist():
    commands = [main, main.get_command(None, "serve"), *map(command_of, FUNCTIONS)]
    known = {
        flag
        for command in commands
        for option in command.get_params(click.Context(command))
        for flag in (*option.opts, *option.secondary_opts)
    }
    for file in Path(xliffeval.__file__).parent.rglob("*.py"):
        named = re.findall(r"(?<![\w!-])--[a-z]+(?:-[a-z]+)*(?![\w{-])", file.read_text("utf-8"))
        assert set(named) <= known, file


def test_a_list_of_columns_in_the_settings_chooses_them_and_a_table_maps_them(cli):
    Path("t.csv").write_text("Text,target\na,b\n")
    Path("xliffeval.toml").write_text(
        '[columns]\nsource = "Text"\n[convert]\ncolumns = ["target", "source"]'
    )
    assert cli("convert", "t.csv", "-o", "out.tsv").exit_code == 0
    assert Path("out.tsv").read_text("utf-8-sig").split() == ["target", "source", "b", "a"]


def test_a_column_is_found_however_it_is_typed_also_without_text(cli):
    Path("t.csv").write_text("source,suggestion,target,use_case\na,b,c,manuals\n")
    assert "manuals" in cli("analyze", "t.csv", "--by", "Use-Case").stdout


@pytest.mark.parametrize(("given", "percent"), [("1%", 1), ("0.8", 80), ("0.8%", 0.8), (80, 80)])
def test_a_percent_sign_makes_a_percentage(given, percent):
    result = xliffeval.price(offer=30, editing_share=given)
    assert result.signature["editing_share"] == percent


def test_results_hold_no_working_columns_and_those_handed_on_are_declared(samples):
    result = xliffeval.analyze(samples / "formats")
    assert [name for name in result.segments.columns if name.startswith("_")] == []
    working = {n: kind for n, kind in result.working.schema.items() if n.startswith("_")}
    assert {
        n: kind for n, kind in working.items() if n not in STATISTICS
    }.items() <= WORKING.items()


def test_text_can_be_left_out_of_read_and_gate(samples):
    job = samples / "gate/new-job.mqxliff"
    assert "source" not in xliffeval.read(job, text=False)
    assert "source" not in xliffeval.gate(samples / "gate/deliveries.csv", text=False).segments


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a full device")
@pytest.mark.parametrize("extra", [[], ["--json"], ["--help"]])
def test_standard_output_on_a_full_disk_is_a_clear_error(extra):
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "xliffeval", "formats", *extra]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: Standard output was not written: the disk is full.")
    assert done.stderr.count("\n") == 1
