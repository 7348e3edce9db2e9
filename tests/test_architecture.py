"""Imports point one way, in the order of docs/architecture.md."""

import ast
import inspect
import re

import pytest
from support import ROOT

import sheetw2v


def imports_by_part():
    found = {}
    for path in (ROOT / "sheetw2v").rglob("*.py"):
        part = path.relative_to(ROOT / "sheetw2v").parts[0].removesuffix(".py")
        modules = (
            node.module for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.ImportFrom)
        )
        found.setdefault(part, set()).update(name.split(".")[1] for name in modules if name.startswith("sheetw2v."))
    return found


def test_each_part_imports_only_from_those_listed_before_it():
    table = (ROOT / "docs" / "architecture.md").read_text("utf-8").partition("\n## ")[0]
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", table, re.MULTILINE))
    order = re.findall(r"`(\w+)", first_cells)
    for part, imported in imports_by_part().items():
        assert imported <= set(order[: order.index(part) + 1]), part


def test_reading_knows_nothing_of_layout_or_prose():
    assert imports_by_part()["reading"] <= {"errors", "base", "engine", "reading"}


@pytest.mark.parametrize("name", ["train", "exercise", "diff", "mark"])
def test_help_lists_and_explains_every_keyword(name):
    function = getattr(sheetw2v, name)
    explained = function.__doc__ + (sheetw2v.train.__doc__ if "those of `train`" in function.__doc__ else "")
    for parameter in inspect.signature(function).parameters.values():
        assert parameter.kind is not parameter.VAR_KEYWORD and parameter.annotation is not parameter.empty
        assert f"{parameter.name}:" in explained
