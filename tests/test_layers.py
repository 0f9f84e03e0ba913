"""The rules of docs/architecture.md that a reviewer would otherwise have to keep."""

import ast
import graphlib
import sys

import pytest

from assay.detectors import hook_ids, module_name
from tests.support import PROJECT

# A room may import itself and those after it.
ROOMS = ["__main__", "__init__", "api", "cli", "at_commit", "detectors", "checks", "rules", "gate"]
ROOMS += ["formats", "repo", "errors", "named_tuple", "cached_method"]
SOURCES = {
    ".".join(path.relative_to(PROJECT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (PROJECT / "assay").rglob("*.py")
}


def syntax_of(module):
    return ast.parse(SOURCES[module].read_text(encoding="utf-8"))


def imports_in(node, *, for_types=True):
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        members = (f"{node.module}.{alias.name}" for alias in node.names)
        yield from (member if member in SOURCES else node.module for member in members)
    elif for_types or not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imports_in(child, for_types=for_types)


def may_import(module, imported):
    if imported.partition(".")[0] != "assay":
        return imported.partition(".")[0] not in ("hooks", "controls")
    (_, room, *inside), (_, other, *within) = (
        f"{m}.__init__".split(".") for m in (module, imported)
    )
    if room == other == "detectors":
        return inside[0] == within[0]
    return ROOMS.index(room) <= ROOMS.index(other)


def test_imports_run_down_and_no_detector_imports_another():
    pairs = [(module, name) for module in SOURCES for name in imports_in(syntax_of(module))]
    assert [pair for pair in pairs if not may_import(*pair)] == []


def test_imports_make_no_circle():
    graph = {module: set(imports_in(syntax_of(module), for_types=False)) for module in SOURCES}
    assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(SOURCES)


def test_each_hook_is_a_small_entry_point():
    files = {f"hooks.{path.stem}": path for path in (PROJECT / "hooks").glob("*.py")}
    assert sorted(files) == sorted(map(module_name, hook_ids()))
    for path in files.values():
        text = path.read_text(encoding="utf-8")
        assert text.startswith('"""Finds ')
        assert text.count("\n") <= 30


def test_no_detector_prints_or_exits():
    calls = [
        f"{module}:{node.lineno}"
        for module in SOURCES
        if module.startswith("assay.detectors.")
        for node in ast.walk(syntax_of(module))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("print", "sys.exit")
    ]
    assert calls == []


@pytest.mark.parametrize(
    ("module", "needed"),
    [
        ("conflict_markers", set()),
        ("private_keys", set()),
        ("debug_statements", {"json"}),  # which tells it the encoding
        ("vacuous_tests", {"json"}),
        ("doc_refs", {"json", "subprocess"}),
    ],
)
def test_the_hooks_of_every_commit_import_nothing_slow(repo, module, needed):
    command = [sys.executable, "-I", "-X", "importtime"]
    runs = [["-c", "pass"], ["-m", f"hooks.{module}", "a.py"]]
    bare, hook = (repo.write({"a.py": ""}).call(*command, *run) for run in runs)
    slow = {"argparse", "dataclasses", "json", "pathlib", "subprocess", "typing", "yaml"}
    assert hook.code == 0
    assert (slow - needed) & set(hook.output.split()) <= set(bare.output.split())
