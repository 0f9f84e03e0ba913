"""debug-statements: Python debugger imports and calls."""

from __future__ import annotations

import ast
import re

from assay.errors import Unreadable
from assay.formats.python import as_declared, could_name, read_python
from assay.gate.model import Finding, Hook, Rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from assay.gate.scan import Scan
    from assay.repo.text import File

RULE = Rule("debugger", "an import of a Python debugger, or a call that stops in one")

DEBUGGERS = {
    *("pdb", "ipdb", "bpdb", "epdb", "rpdb", "pdbp", "pdbpp", "pdbr", "remote_pdb", "web_pdb"),
    *("pudb", "wdb", "rdb", "debugpy", "ptvsd", "pydevd", "pydevd_pycharm"),
    *("celery.contrib.rdb", "IPython.core.debugger", "IPython.terminal.debugger"),
}
STOPPING_CALLS = {
    *("breakpoint", "builtins.breakpoint", "__builtins__.breakpoint", "sys.breakpointhook"),
    *("sys.__breakpointhook__", "pytest.set_trace", "nose.tools.set_trace", "IPython.embed"),
    *("torch.distributed.breakpoint", "jax.debug.breakpoint"),
}
# Called on a debugger module, whether or not its import is in sight.
STOPPING_METHODS = {
    *("set_trace", "sset_trace", "settrace", "post_mortem", "pm", "run", "runcall", "runeval"),
    *("breakpoint", "wait_for_client", "wait_for_attach", "break_into_debugger", "listen"),
}
IMPORTERS = {"__import__", "importlib.import_module", "importlib.__import__"}
# Each name above holds one of these.
SIGNS = b"pdb pudb wdb rdb debugpy ptvsd pydevd IPython breakpoint set_trace".split()
# Of a file that does not parse: each comment, string and name.
TOKEN = r"""(?s)#[^\n]*|("{3}|'{3}).*?\1|(["'])(?:\\.|[^\\\n])*?\2|\w+"""


def scan(inputs: Scan) -> Iterator[Finding]:
    return inputs.each_file_in_parallel(check)


def check(file: File) -> Iterator[Finding]:
    if not could_name(file, *SIGNS):
        return
    try:
        module = read_python(file)
    except Unreadable:
        if could_use_a_debugger(as_declared(file).text()):
            raise
        return
    nodes = list(ast.walk(module.tree))
    names = meanings(nodes)
    harmless = set(calls_to_a_parameter(nodes))
    reported = set()
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom | ast.Call) and node not in harmless:
            what = debugger_use(node, names)
            # A call and the `__import__` inside it start at one place.
            if what and (place := module.locate(node)) not in reported:
                reported.add(place)
                yield Finding(file.path, *place, RULE.id, f"{what}; remove it")


def could_use_a_debugger(source: str) -> bool:
    """Whether a template or a Python 2 file has one's name, whole and outside its prose."""
    names = {dotted.rpartition(".")[2] for dotted in (*DEBUGGERS, *STOPPING_CALLS)}
    if not source.isascii():
        from unicodedata import normalize

        source = normalize("NFKC", source)
    imports_by_name = "__import__" in source or "import_module" in source
    for token in re.finditer(TOKEN, source):
        is_string = token[1] or token[2]
        may_be_code = is_string and ("{" in token[0] or (imports_by_name and " " not in token[0]))
        if not names.isdisjoint(re.findall(r"\w+", token[0]) if may_be_code else [token[0]]):
            return True
    return False


def imports(node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
    """Each name that an import binds, and the dotted name that it stands for."""
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            yield alias.asname or alias.name, f"{'.' * node.level}{node.module or ''}.{alias.name}"
        else:
            yield alias.asname or alias.name, alias.name


def meanings(nodes: list[ast.AST]) -> dict[str, str]:
    """What the file's imports make of each name. A name that it defines itself means nothing."""
    names: dict[str, str] = {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            names.update(imports(node))
        elif isinstance(node, ast.Module):
            defined = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
            names.update((child.name, "") for child in node.body if isinstance(child, defined))
    return names


def calls_to_a_parameter(nodes: list[ast.AST]) -> Iterator[ast.Call]:
    for function in nodes:
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
            given = function.args
            parameters = (*given.posonlyargs, *given.args, *given.kwonlyargs)
            if any(parameter.arg == "breakpoint" for parameter in parameters):
                calls = (node for node in ast.walk(function) if isinstance(node, ast.Call))
                yield from (call for call in calls if dotted_name(call.func, {}) == "breakpoint")


def debugger_use(node: ast.Import | ast.ImportFrom | ast.Call, names: dict[str, str]) -> str:
    if not isinstance(node, ast.Call):
        found = next(filter(None, (debugger_in(dotted) for _, dotted in imports(node))), "")
        return found and f"{found} is imported"
    called = dotted_name(node.func, names)
    is_method = debugger_in(called) and called.rpartition(".")[2] in STOPPING_METHODS
    # `pdb` is also a usual name for a protein structure, so only an import vouches for `.run()`.
    is_certain = called.endswith(("trace", "post_mortem"))
    if called in STOPPING_CALLS or (
        is_method and (is_certain or any(map(debugger_in, names.values())))
    ):
        return f"{called}() is called"
    found = debugger_in(dotted_name(node, names)) if called in IMPORTERS else ""
    return found and f"{found} is imported"


def debugger_in(dotted: str) -> str:
    """The debugger that this dotted name is, or is inside."""
    while dotted and dotted not in DEBUGGERS:
        dotted = dotted.rpartition(".")[0]
    return dotted


def dotted_name(node: ast.expr, names: dict[str, str]) -> str:
    if isinstance(node, ast.Name):
        return names.get(node.id, node.id)
    if isinstance(node, ast.Attribute):
        return f"{dotted_name(node.value, names)}.{node.attr}"
    if not isinstance(node, ast.Call):
        return ""
    called = dotted_name(node.func, names)
    given = [*node.args, *(keyword.value for keyword in node.keywords)][:1]
    if called in IMPORTERS and given and isinstance(given[0], ast.Constant):
        name, width = str(given[0].value), (given[0].end_col_offset or 0) - given[0].col_offset
        # Only a name that is spelt plainly, so that the prefilter is sure to have seen it.
        return name if given[0].end_lineno == given[0].lineno and width <= len(name) + 3 else ""
    return f"{called}()"


HOOK = Hook(
    "debug-statements",
    "Python debugger imports and calls",
    rules=[RULE],
    scan=scan,
    types_or=["python"],
)
