"""What a Python script does."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from typing import TypeGuard

from assay.checks import names
from assay.checks.conduct.model import (
    DROPPED,
    FACTS,
    NOT_CALLED,
    ONLY_PRINTS,
    Conduct,
    Flaw,
    is_a_complaint,
)
from assay.checks.reach import spawns
from assay.checks.reach.calls import Definition, Function, ModuleCalls, dotted, is_main_test
from assay.checks.reach.python_runs import PythonRuns


def conduct(module: ModuleCalls, runs: PythonRuns) -> Conduct:
    calls = [node for node in module.nodes if isinstance(node, ast.Call)]
    called = set(map(_last_name, calls))
    writes = not called.isdisjoint(FACTS["writing"]) or any(map(_opens_to_write, calls))
    reads = not called.isdisjoint(FACTS["reading"])
    inspects = reads and not writes and any(map(_is_failing_exit, calls))
    inspects = inspects and not _imports_the_product(module, runs)
    flaw = _uncalled(module.tree) or _dropped(module)
    if not flaw and (idle := _idle_complaint(module)) and not _borrows_an_exit(module, runs):
        flaw = idle
    return Conduct(False, inspects, flaw)


def _last_name(call: ast.Call) -> str:
    return str(getattr(call.func, "attr", getattr(call.func, "id", "")))


def _opens_to_write(call: ast.Call) -> bool:
    modes = [*call.args[isinstance(call.func, ast.Name) :], *(k.value for k in call.keywords)]
    given = (getattr(node, "value", "") for node in modes)
    return _last_name(call) == "open" and any(mode in ("w", "wb", "a", "ab") for mode in given)


def _is_failing_exit(call: ast.Call) -> bool:
    name = _last_name(call)
    if name not in FACTS["exits"] or (name == "error" and "parser" not in dotted(call.func)):
        return False
    given = [*call.args, *(keyword.value for keyword in call.keywords)]
    return name == "abort" or any(getattr(value, "value", 1) not in (0, None) for value in given)


def _can_fail(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        is_exit = isinstance(node, ast.Raise) and "SystemExit" in ast.unparse(node)
        return isinstance(node, ast.Raise | ast.Assert) and not is_exit
    checks = any(k.arg == "check" and getattr(k.value, "value", 1) for k in node.keywords)
    is_a_suite = dotted(node.func) == "unittest.main" or _last_name(node).startswith("assert")
    return checks or is_a_suite or _last_name(node) in FACTS["raising"] or _is_failing_exit(node)


def _outside_definitions(tree: ast.AST) -> Iterator[ast.AST]:
    pending = [*ast.iter_child_nodes(tree)][::-1]
    while pending:
        if not isinstance(node := pending.pop(), Definition):
            yield node
            pending += [*ast.iter_child_nodes(node)][::-1]


def _uncalled(tree: ast.Module) -> Flaw | None:
    """The script has a `main` or tests, and its top level only prepares for them."""
    for node in _outside_definitions(tree):
        is_work = isinstance(node, ast.Call) and _last_name(node) not in FACTS["preparing"]
        if is_work or _can_fail(node) or (isinstance(node, ast.If) and is_main_test(node.test)):
            return None
    for node in tree.body:
        if isinstance(node, Definition) and names.is_an_entry(node.name):
            return Flaw(node.lineno, NOT_CALLED.format(node.name), is_idle=True)
    return None


def _dropped(module: ModuleCalls) -> Flaw | None:
    """A call that stands alone, though what it returns is the verdict."""
    outer = set(_outside_definitions(module.tree))
    outer -= {last for node in outer if isinstance(node, ast.Try) for last in node.finalbody}
    last_failure = max((getattr(node, "lineno", 0) for node in outer if _can_fail(node)), default=0)
    statements = (node for node in module.nodes if isinstance(node, ast.Expr))
    for node in statements:
        call = node.value
        if not isinstance(call, ast.Call):
            continue
        if dotted(call.func) == "asyncio.run" and call.args and isinstance(call.args[0], ast.Call):
            call = call.args[0]
        name = _resolved(call, module)
        functions = module.definitions.get(name, ()) if node in outer else ()
        if node.lineno < last_failure:
            functions = [each for each in functions if not _keeps_a_record(each)]
        if any(map(_returns_a_status, functions)) or _gives_a_verdict(name, call):
            return Flaw(node.lineno, DROPPED.format(f"{name}()"))
    return None


def _keeps_a_record(function: Definition) -> bool:
    """It adds to a list that is not its own, or sets a global, which may be judged at the end."""
    nodes = list(ast.walk(function))
    own = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    lists = {dotted(n.value) for n in nodes if isinstance(n, ast.Attribute) and n.attr == "append"}
    return bool(lists - own) or any(isinstance(node, ast.Global) for node in nodes)


def _resolved(call: ast.Call, module: ModuleCalls) -> str:
    """`TextTestRunner.run`, whether the runner is made there or was put in a variable."""
    if dotted(call.func) == "subprocess.run":
        return "subprocess.run"
    if isinstance(call.func, ast.Attribute) and call.func.attr == "run":
        made = [call.func.value]
        assignments = (node for node in module.nodes if isinstance(node, ast.Assign))
        made += (a.value for a in assignments if dotted(a.targets[0]) == dotted(made[0]) != "")
        if any(
            isinstance(node, ast.Call) and _last_name(node).endswith("TestRunner") for node in made
        ):
            return "TextTestRunner.run"
    return dotted(call.func)


def _returns_a_status(function: Definition) -> bool:
    if not isinstance(function, Function) or function.decorator_list:
        return False
    returned = [n.value for n in _outside_definitions(function) if isinstance(n, ast.Return)]
    values = [
        v for r in returned for v in ([r.body, r.orelse] if isinstance(r, ast.IfExp) else [r])
    ]
    if any(isinstance(v, ast.Call) and _last_name(v) in ("len", "int", "bool") for v in values):
        return function.name == "main"
    if any(FACTS.pattern("status-names").fullmatch(ast.unparse(v)) for v in values if v):
        return not any(map(_can_fail, ast.walk(function)))
    constants = [value.value for value in values if isinstance(value, ast.Constant)]
    return any(value is False or (type(value) is int and value) for value in constants)


def _gives_a_verdict(name: str, call: ast.Call) -> bool:
    if name == "unittest.main":
        return any(k.arg == "exit" and getattr(k.value, "value", 1) is False for k in call.keywords)
    if name not in FACTS["verdicts"] or any(
        keyword.arg in ("check", None) for keyword in call.keywords
    ):
        return False
    if name.partition(".")[0] not in ("subprocess", "os"):
        return True
    return any(names.is_check(spawns.words_of(command)) for command in call.args[:1])


def _idle_complaint(module: ModuleCalls) -> Flaw | None:
    """A fault is printed or a verdict given, and nothing can fail after that."""
    nodes = module.nodes
    swallowing = [node for node in nodes if isinstance(node, ast.Try) and _swallows(node)]
    aside = {inner for node in nodes if _is_aside(node) for inner in ast.walk(node)}
    tried = {inner for node in swallowing for part in node.body for inner in ast.walk(part)}
    caught = {n for n in tried if not (isinstance(n, ast.Call) and _is_failing_exit(n))}
    failing = {node for node in nodes if _can_fail(node)} - aside - caught
    failing -= {node for node in failing if _exits_with_nothing(node, module)}
    last = max((getattr(node, "lineno", 0) for node in failing), default=0)
    for node in () if failing else nodes:
        if isinstance(node, ast.Call) and _gives_a_verdict(name := _resolved(node, module), node):
            return Flaw(node.lineno, DROPPED.format(f"{name}()"))
    if not any(getattr(node, "lineno", 0) > last and _complains(node) for node in nodes):
        return None  # which spares the walks below
    # The other side of a branch that fails is where the script has passed.
    verdicts = (
        n
        for n in nodes
        if isinstance(n, ast.If) and n.orelse and not failing.isdisjoint(ast.walk(n))
    )
    aside |= {inner for node in verdicts for inner in ast.walk(node)}
    handlers = [handler for node in swallowing for handler in node.handlers]
    functions = (node for node in nodes if isinstance(node, Function))
    for scope in (module.tree, *(f for f in functions if (f.end_lineno or 0) > last)):
        own = list(_outside_definitions(scope))
        for branch in own if failing.issubset(own) else ():
            is_a_choice = isinstance(branch, ast.If) and not is_main_test(branch.test)
            if branch in handlers or (
                branch not in aside and (is_a_choice or type(branch) is ast.For)
            ):
                statements = filter(_complains, ast.iter_child_nodes(branch))
                if line := next((n.lineno for n in statements if n.lineno > last), 0):
                    return Flaw(line, ONLY_PRINTS)
    return None


def _exits_with_nothing(node: ast.AST, module: ModuleCalls) -> bool:
    """`sys.exit(main())`, where `main` only ever returns 0."""
    given = (
        node.args[0]
        if isinstance(node, ast.Call) and _is_failing_exit(node) and node.args
        else None
    )
    functions = (
        module.definitions.get(dotted(given.func), []) if isinstance(given, ast.Call) else []
    )
    returned = (
        n.value for f in functions for n in _outside_definitions(f) if isinstance(n, ast.Return)
    )
    return bool(functions) and all(not v or getattr(v, "value", 1) in (0, None) for v in returned)


def _is_aside(node: ast.AST) -> bool:
    """What handles a crash or a wrong command line is no part of the verdict."""
    if isinstance(node, ast.If) and not node.orelse:
        return bool(re.match(r"(?:not |len\()sys\.argv", ast.unparse(node.test)))
    return isinstance(node, ast.ExceptHandler)


def _swallows(node: ast.Try) -> bool:
    """It catches what its own body asserts, and only prints that."""
    kinds = [dotted(handler.type) if handler.type else "Exception" for handler in node.handlers]
    only_prints = all(
        isinstance(part, ast.Expr | ast.Pass) for h in node.handlers for part in h.body
    )
    fails = any(_can_fail(inner) for handler in node.handlers for inner in ast.walk(handler))
    asserts = any(_can_fail(inner) for part in node.body for inner in ast.walk(part))
    return "Exception" in kinds and only_prints and asserts and not fails


def _complains(node: ast.AST) -> TypeGuard[ast.Expr]:
    call = getattr(node, "value", None)
    if not isinstance(call, ast.Call) or _last_name(call) not in FACTS["printing"]:
        return False
    if _last_name(call) == "write" and "std" not in dotted(call.func):
        return False
    texts = (n.value for n in ast.walk(call) if isinstance(n, ast.Constant))
    return is_a_complaint(" ".join([_last_name(call), *map(str, texts)]))


def _borrows_an_exit(module: ModuleCalls, runs: PythonRuns) -> bool:
    """Whether it imports code of the project's that exits, and so may do the failing for it."""
    near = [module.path.rpartition("/")[0]]
    for level, origin in (each for origins in module.imports.values() for each in origins):
        parts = origin.split(".")
        names = (".".join(parts[:end]) for end in range(1, len(parts) + 1))
        paths = (path for name in names for path in runs.search.paths.module(name, near))
        if level or any(re.search(r"(?i)exit\(", runs.project.text(path)) for path in paths):
            return True
    return False


def _imports_the_product(module: ModuleCalls, runs: PythonRuns) -> bool:
    """Whether it runs code from outside its own folder, and so does more than read."""
    home = module.path.rpartition("/")[0]
    origins = (origin for each in module.imports.values() for level, origin in each if not level)
    paths = (
        p for origin in origins for p in runs.search.paths.module(origin.split(".")[0], [home])
    )
    return any(not path.startswith(home) for path in paths)
