"""The manual's examples run, and its links and limits are true."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from support import ROOT

import sheetw2v.training
from sheetw2v.base import limits

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FILES = {"toml": "theme.toml", "csv": "class.csv"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_examples_run_and_its_links_lead_somewhere(page, command, corpus):
    text = page.read_text("utf-8")
    blocks = re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL)
    for language, body in blocks:
        if language in FILES:
            Path(FILES[language]).write_text(body, "utf-8")
    for line in (line for language, body in blocks if language == "sh" for line in body.splitlines()):
        if line.startswith("sheetw2v mark"):
            shutil.copytree("week3/handouts", "handed-in")
        if line.startswith("sheetw2v"):
            command(*shlex.split(line, comments=True)[1:])
    assert doctest.testfile(str(page), module_relative=False, encoding="utf-8").failed == 0
    for target, heading in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", text):
        assert (page.parent / target).exists()
        if heading:
            assert f"# {heading.replace('-', ' ')}\n" in (page.parent / target).read_text("utf-8").lower()


def test_the_docstring_example_runs():
    assert doctest.testmod(sheetw2v.training) == (0, 2)


def test_the_table_of_limits_is_the_codes():
    table = (ROOT / "docs" / "options.md").read_text("utf-8").partition("## Limits")[2].partition("##")[0]
    stated = [int(number.replace(",", "")) for number in re.findall(r"\| ([\d,]+) \|", table)]
    assert stated == [value for name, value in vars(limits).items() if name.isupper()]


def test_ci_runs_the_readmes_test_command():
    (line,) = (line for line in PAGES[0].read_text("utf-8").splitlines() if line.endswith("pytest"))
    assert line in (ROOT / ".ci" / "run").read_text()
