"""Holds the probe's source to what the architecture page says of it."""

import ast
import re

from conftest import PROBE, ROWS

PACKAGE = PROBE / "_accelrun"
PAGE = (PROBE.parents[1] / "docs/contributing/architecture.md").read_text()
TREES = {str(path.relative_to(PACKAGE)): ast.parse(path.read_text()) for path in PACKAGE.rglob("*.py")}
#: These set a process up as Python itself would have, which is no patch.
ACT_AS_PYTHON = ("runtime/program.py", "warm/child.py")
#: The names under which the probe holds objects of its own.
OWN = {"self", "call", "thread", "local", "_local", "wrapper", "function", "request", "ours"}
OWN |= {"changed", "current", "route", "signature", "twin", "query", "line", "_timer", "other", "optimizer"}
#: These change only the result of a call, and objects of their own.
MAKE_RESULTS = ("routes/pandas/guards/", "routes/pandas/rewrites/")


def first_column(page, heading):
    """The names in each row of one of a page's tables."""
    rows = page.partition(f"| {heading} |")[2].partition("\n\n")[0].splitlines()[2:]
    return [row.split("|")[1] for row in rows]


def imported(file):
    """The dotted name, within the package, of all that a file imports from it."""
    for node in ast.walk(TREES[file]):
        if isinstance(node, ast.ImportFrom) and node.level:
            package = [*file.split("/")[: -node.level], *filter(None, [node.module])]
            yield from (".".join([*package, alias.name]) for alias in node.names)


def files_with(pattern):
    return {file for file, tree in TREES.items() if re.search(pattern, ast.unparse(tree))}


def test_a_part_imports_only_from_those_above_it_on_the_architecture_page():
    layers = [name for row in first_column(PAGE, "Part") for name in re.findall(r"`(\w+)", row)]
    part_of = {file: re.split("[./]", file)[0] for file in TREES if file != "__init__.py"}
    assert sorted(layers) == sorted(set(part_of.values()))
    for file, part in part_of.items():
        below = layers[layers.index(part) + 1 :]
        assert [name for name in imported(file) if name.partition(".")[0] in below] == [], file


def test_no_librarys_folder_imports_anothers():
    libraries = {row["imports"][0] for row in ROWS.values()}
    for file in TREES:
        used = {name.split(".")[1] for name in imported(file) if name.startswith("routes.")} & libraries
        assert used <= {file.split("/")[1]} if file.startswith("routes/") else not used, file


def test_the_mode_is_read_in_three_files_and_a_calls_record_is_made_in_one():
    assert files_with(r"(settings|current)\.(fastest|forecast|stock)\b") == {"policy/__init__.py"}
    assert files_with(r"policy\.current") == {"dispatch.py", "start.py"}
    assert files_with(r"\bKey\(|kind='call'|'kind': 'call'") == {"record/calls.py"}
    assert files_with(r"Call\(calls\.Call\)|\bcalls\.Call\(") == {"dispatch.py"}


def assignments(tree):
    """The first name and the last of each dotted name that is assigned to."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield ast.unparse(node).partition(".")[0], node.attr


def patched(tree):
    yield from (name for owner, name in assignments(tree) if owner not in OWN)
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("patch", "patch_later", "setattr"):
            names = (name.value for name in node.args[1:2] if isinstance(name, ast.Constant))
            yield from (name.rpartition(".")[2] for name in names)


def test_the_list_of_patches_names_all_that_is_patched():
    rows = first_column((PROBE / "patches.md").read_text(), "It patches")
    listed = {name for row in rows for name in re.findall(r"(\w+)`", row)}
    trees = [tree for file, tree in TREES.items() if not file.startswith((*MAKE_RESULTS, *ACT_AS_PYTHON))]
    found = {name for tree in trees for name in patched(tree)}
    assert "_call_method" in found
    assert found - listed == set()


def test_no_module_sets_a_variable_of_another():
    for file, tree in TREES.items():
        imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and node.level]
        ours = {alias.name for node in imports for alias in node.names}
        assert [name for owner, name in assignments(tree) if owner in ours] == [], file


def test_only_its_own_entry_and_routes_name_an_accelerator():
    for name, row in ROWS.items():
        naming = files_with(f"(?i)(?<!lib){name}(?![-_]polars)")
        # The last is about both cuDF and cuML, since the one imports the other.
        own = (f"routes/{row['imports'][0]}/", f"entries/{name}.py", "routes/postponed_imports.py")
        assert naming and all(file.startswith(own) for file in naming), naming
