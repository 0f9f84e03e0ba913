"""Which paths are test files, and the tests that a Python, JavaScript or TypeScript file defines.

This follows the runners' default conventions, unless it is given a `Naming`.
"""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from assay.formats import javascript
from assay.formats.javascript import Script, arguments, chain, string_value, text_of, unwrap
from assay.formats.python import read_python
from assay.named_tuple import NamedTuple
from assay.repo.text import File

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tree_sitter import Node

Function = ast.FunctionDef | ast.AsyncFunctionDef

SUFFIXES = (".py", *javascript.SUFFIXES)
TEST_FOLDERS = frozenset(("test", "tests", "testing", "__tests__", "spec", "specs", "e2e"))
_PYTHON_NAME = r"(?:tests?|tests?_.*|.*_tests?)\.py"
_SCRIPT_NAME = r"(?:(?:.*[._-])?(?:test|spec)(?:-d)?|test-.*|.*\.cy)\.[cm]?[jt]sx?"

_PARAMETRISERS = frozenset(
    ("parametrize", "parameterized", "parameterized_class", "expand", "data", "file_data", "idata")
)
_TESTS = frozenset(("it", "test", "specify", "fit", "xit", "xtest", "xspecify"))
_SUITES = frozenset(("describe", "suite", "context", "fdescribe", "xdescribe", "xcontext"))
_RUNNERS = frozenset(("t", "tap", "Deno", "Bun", "QUnit"))
_TABLES = frozenset(("each", "for"))
_SKIPS = frozenset(("skip", "todo", "fixme"))
_FACTORIES = _TABLES | {"skipIf", "runIf"}
_MODIFIERS = _FACTORIES | _SKIPS | {"()", "only", "fail", "fails", "failing", "describe"}
_MODIFIERS |= {"concurrent", "sequential", "serial", "parallel", "shuffle"}
_REPEATERS = javascript.FUNCTIONS | {"for_statement", "for_in_statement", "while_statement"}


class Naming(NamedTuple):
    """What pytest takes for a test. Each is the start of a name, or a glob."""

    functions: tuple[str, ...] = ("test",)
    classes: tuple[str, ...] = ("Test",)


def is_named_as(name: str, patterns: tuple[str, ...]) -> bool:
    return name.startswith(patterns) or any(fnmatchcase(name, p) for p in patterns if "*" in p)


class Definition(NamedTuple):
    """A test. `names` are its classes or suites and then its own name.

    One that is `parametrised` may count as any number of tests when it runs.
    """

    names: tuple[str, ...]
    line: int
    parametrised: bool


def has_test_name(path: str) -> bool:
    name = path.rpartition("/")[2]
    return bool(re.fullmatch(_PYTHON_NAME if name.endswith(".py") else _SCRIPT_NAME, name))


def is_in_test_folder(path: str) -> bool:
    return not TEST_FOLDERS.isdisjoint(path.split("/")[:-1])


def is_test_file(path: str) -> bool:
    """Whether a runner takes this path. Those for JavaScript take whole folders too."""
    return has_test_name(path) or (path.endswith(javascript.SUFFIXES) and is_in_test_folder(path))


def tests_in(file: File) -> list[Definition]:
    """The tests of a file, in order. Raises `Unreadable`."""
    if not file.path.endswith(javascript.SUFFIXES):
        tree = read_python(file).tree
        # A later definition replaces an earlier one of the same name.
        found = {test.names: test for test in _python_definitions(tree)}
        return sorted(found.values(), key=lambda test: test.line)
    script = javascript.read_javascript(file)
    return [
        Definition(test.names, script.locate(test.call)[0], test.parametrised)
        for test in script_tests(script)
    ]


def _python_definitions(tree: ast.Module) -> Iterator[Definition]:
    marked: dict[ast.AST, bool] = {}
    for classes, function in python_tests(tree):
        scopes: list[ast.Module | ast.ClassDef] = [tree, *classes]
        for scope in scopes:
            if scope not in marked:
                marked[scope] = _parametrises(scope)
        parametrised = _parametrises(function) or any(marked[s] for s in scopes)
        names = (*(owner.name for owner in classes), function.name)
        yield Definition(names, function.lineno, parametrised)


def python_tests(
    scope: ast.AST, names: tuple[str, ...] = ("test",), classes: tuple[ast.ClassDef, ...] = ()
) -> Iterator[tuple[tuple[ast.ClassDef, ...], Function]]:
    """Each test function, with the classes around it. Any class counts: it may be a mixin."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, Function):
            if is_python_test(node, names):
                yield classes, node
        elif isinstance(node, ast.ClassDef):
            yield from python_tests(node, names, (*classes, node))
        elif isinstance(node, ast.If | ast.Try | ast.With | ast.ExceptHandler):
            yield from python_tests(node, names, classes)


def is_python_test(function: Function, names: tuple[str, ...] = ("test",)) -> bool:
    return is_named_as(function.name, names) and not any(
        name.endswith(("fixture", "property")) or name in ("setter", "overload")
        for name in map(last_name, function.decorator_list)
    )


def last_name(node: ast.expr) -> str:
    """The `c` of `c`, `a.b.c` and `a.b.c(d)`."""
    node = node.func if isinstance(node, ast.Call) else node
    if isinstance(node, ast.Attribute):
        return node.attr
    return node.id if isinstance(node, ast.Name) else ""


def _parametrises(scope: ast.Module | ast.ClassDef | Function) -> bool:
    marks = [] if isinstance(scope, ast.Module) else list(scope.decorator_list)
    for node in scope.body:
        if isinstance(node, ast.Assign) and last_name(node.targets[0]) == "pytestmark":
            marks += getattr(node.value, "elts", [node.value])
    return not _PARAMETRISERS.isdisjoint(map(last_name, marks))


class ScriptTest(NamedTuple):
    """A call that declares a test. `function` is None where the body is not written in place."""

    names: tuple[str, ...]
    call: Node
    function: Node | None
    parametrised: bool
    skipped: bool


def script_tests(script: Script) -> Iterator[ScriptTest]:
    """Each test in source order. A subtest comes after its parent, whose name it carries."""
    pending = [(script.root, 0, ScriptTest((), script.root, None, False, False))]
    while pending:
        node, depth, around = pending.pop()
        script.check_depth(node, depth)
        kind = node.type
        if kind == "call_expression" and (found := _declared(node, around)):
            is_test, around = found
            if is_test:
                yield around
        elif kind in _REPEATERS and node != around.function:
            around = around._replace(parametrised=True)
        inner = reversed(node.named_children)
        pending += [(child, depth + 1, around) for child in inner if child.named_child_count]


def is_focused(call: Node) -> bool:
    """Whether a call declares a test or a suite that is to run alone."""
    first, *steps = chain(call)
    is_marked = "only" in steps or first in ("fit", "fdescribe")
    return is_marked and _declared(call, ScriptTest((), call, None, False, False)) is not None


def _declared(call: Node, around: ScriptTest) -> tuple[bool, ScriptTest] | None:
    """Whether a call declares a test rather than a suite, and what; None if it does neither."""
    first, *steps = chain(call)[:-1]
    given = [unwrap(node) for node in arguments(call)]
    if not given or (steps and steps[-1] in _FACTORIES):
        return None
    function = next((node for node in given if node.type in javascript.FUNCTIONS), None)
    has_title = given[0].type in ("string", "template_string")
    if steps[:1] == ["test"] and function and has_title and _is_a_runners(first, around):
        first = steps.pop(0)
    if (first not in _TESTS and first not in _SUITES) or not _MODIFIERS.issuperset(steps):
        return None
    # Playwright's `test.skip(condition, reason)` declares nothing.
    if not has_title and not (function and (function != given[0] or not steps)):
        return None
    title = string_value(given[0])
    if title is None:
        title = text_of(function.child_by_field_name("name") if given[0] == function else given[0])
    skipped = first[0] == "x" or not _SKIPS.isdisjoint(steps) or any(map(_skips, given))
    return first in _TESTS and "describe" not in steps, ScriptTest(
        (*around.names, title),
        call,
        function,
        around.parametrised or not _TABLES.isdisjoint(steps),
        around.skipped or skipped,
    )


def _is_a_runners(name: str, around: ScriptTest) -> bool:
    """Whether this object's `test` declares one. A test is handed such an object for subtests."""
    if name in _RUNNERS or not around.function:
        return name in _RUNNERS
    given = (around.function.child_by_field_name(key) for key in ("parameters", "parameter"))
    return name in re.findall(r"[\w$]+", "".join(map(text_of, given)))


def _skips(options: Node) -> bool:
    """Whether this is `{ skip: true }` or the like."""
    return options.type == "object" and any(
        text_of(pair.child_by_field_name("key")) in _SKIPS
        and text_of(pair.child_by_field_name("value")) != "false"
        for pair in options.named_children
    )
