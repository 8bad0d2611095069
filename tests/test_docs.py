"""The manual is complete, its links lead somewhere, and its examples run as printed."""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from xliffeval.cli import SUMMARIES, main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_examples_run_as_printed(page, cli):
    shutil.copytree(ROOT / "samples", "samples")
    shutil.copytree(ROOT / "plugins", "plugins", ignore=shutil.ignore_patterns("__pycache__"))
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
        if language == "python" and "samples/" in block:
            exec(block, {"__name__": "example"})
        for line in block.replace("\\\n", " ").splitlines() if language == "sh" else ():
            if typed := re.match(r"(?:xliffeval|python run\.py(?! test| serve)) (.*)", line):
                done = cli(*shlex.split(typed[1], comments=True))
                assert done.exit_code == 0, (line, done.stderr)


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
    for target, _, anchor in (
        link.partition("#") for link in re.findall(r"\]\((?!http)(.*?)\)", prose)
    ):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("name", SUMMARIES)
def test_every_command_and_option_has_help_and_docs(name):
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    command = main.get_command(None, name)
    assert f"xliffeval {name}" in manual
    for leaf in getattr(command, "commands", {name: command}).values():
        assert leaf.help
        options = [option for option in leaf.params if isinstance(option, click.Option)]
        assert [option.name for option in options if not option.help] == []
        assert [o.opts for o in options if not any(spelling in manual for spelling in o.opts)] == []
