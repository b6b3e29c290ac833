"""Holds the probe's source to what the architecture page says of it."""

import ast
import re

from conftest import PROBE

PACKAGE = PROBE / "_accelrun"
TREES = {str(path.relative_to(PACKAGE)): ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}
#: These set a process up as Python itself would have, which is no patch.
ACT_AS_PYTHON = ("runtime/program.py", "warm/child.py")
#: The names under which the probe holds objects of its own.
OWN = {"self", "begun", "call", "line", "thread", "local", "_local", "wrapper", "function"}
#: A guard changes only the result of a call.
GUARDS = "placement/guards/"


def assignments(tree):
    """The first name and the last of each dotted name that is assigned to."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield ast.unparse(node).partition(".")[0], node.attr


def patched(tree):
    yield from (name for owner, name in assignments(tree) if owner not in OWN)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("patch", "setattr"):
            yield from (name.value for name in node.args[1:2] if isinstance(name, ast.Constant))


def test_the_architecture_page_names_all_that_is_patched():
    page = (PROBE.parents[1] / "docs/contributing/architecture.md").read_text()
    rows = page.partition("| It patches |")[2].partition("\n\n")[0].splitlines()[2:]
    listed = {name for row in rows for name in re.findall(r"(\w+)`", row.split("|")[1])}
    trees = [tree for file, tree in TREES.items() if not file.startswith((GUARDS, *ACT_AS_PYTHON))]
    found = {name for tree in trees for name in patched(tree)}
    assert "_call_method" in found
    assert found - listed == set()


def test_no_module_sets_a_variable_of_another():
    for file, tree in TREES.items():
        imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.level]
        ours = {alias.name for node in imports for alias in node.names}
        assert [name for owner, name in assignments(tree) if owner in ours] == [], file


def test_only_its_adapter_names_an_accelerator():
    table = (PROBE.parent / "config/accelerators.toml").read_text()
    names = re.findall(r'^name = "(\w+)"', table, re.MULTILINE)
    assert names
    for name in names:
        naming = [
            file
            for file, tree in TREES.items()
            if re.search(name + "(?![-_]polars)", ast.unparse(tree).lower())
        ]
        assert naming and {file.rpartition("/")[0] for file in naming} == {f"accelerators/{name}"}
