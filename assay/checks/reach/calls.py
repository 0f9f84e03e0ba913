"""Which Python functions may be called, from the modules and functions that are known to run.

A function counts as called once code that runs refers to it, as it may be handed on as a value.
An import is not such a reference.
"""

from __future__ import annotations

import ast
import posixpath
from collections.abc import Callable, Iterable, Iterator

from assay.checks import WORDS
from assay.checks.reach.paths import Paths, is_test, join

EVERYTHING = "*"
Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef


class ModuleCalls:
    def __init__(self, path: str, tree: ast.Module) -> None:
        self.path = path
        self.tree = tree
        self.definitions: dict[str, list[Definition]] = {}
        self.imports: dict[str, list[tuple[int, str]]] = {}  # each name's level and dotted origin
        self._define(tree.body, "")
        self.nodes = list(ast.walk(tree))
        for node in (n for n in self.nodes if isinstance(n, ast.Import | ast.ImportFrom)):
            for name, level, origin in imported(node):
                self.imports.setdefault(name, []).append((level, origin))

    def _define(self, nodes: Iterable[ast.AST], prefix: str) -> None:
        for node in nodes:
            if isinstance(node, Definition):
                self.definitions.setdefault(prefix + node.name, []).append(node)
                if isinstance(node, ast.ClassDef):
                    self._define(node.body, f"{prefix}{node.name}.")
            elif not isinstance(node, ast.expr):
                self._define(ast.iter_child_nodes(node), prefix)


def imported(node: ast.AST) -> Iterator[tuple[str, int, str]]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            top = alias.name.partition(".")[0]
            yield alias.asname or top, 0, alias.name if alias.asname else top
    elif isinstance(node, ast.ImportFrom):
        for alias in node.names:
            yield (
                alias.asname or alias.name,
                node.level,
                f"{node.module or ''}.{alias.name}".lstrip("."),
            )


def dotted(node: ast.AST) -> str:
    if isinstance(node, ast.Attribute):
        return (start := dotted(node.value)) and f"{start}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


class Calls:
    """`parse` reads a file, and `on_code` is shown the nodes of each piece of code that runs."""

    def __init__(
        self,
        paths: Paths,
        parse: Callable[[str], ModuleCalls | None],
        on_code: Callable[[ModuleCalls, list[ast.AST]], None],
        later: Callable[[str, Callable[[], None]], None],
    ) -> None:
        self.paths = paths
        self.parse = parse
        self.on_code = on_code
        self.later = later
        self.loaded: set[str] = set()
        self.called: set[tuple[str, str]] = set()
        self._started: set[tuple[str, bool]] = set()
        self._resolved: set[tuple[str, str]] = set()
        self._attributes: set[str] = set()
        self._methods: dict[str, list[tuple[str, str]]] = {}  # waiting for their name to be used
        self._offered: dict[ModuleCalls, dict[str, list[str]]] = {}

    def load(self, path: str, *, as_main: bool = False) -> None:
        self.loaded.add(path)
        if (path, as_main) not in self._started and not is_test(path):
            self._started.add((path, as_main))
            self.later(path, lambda: self._start(path, as_main=as_main))

    def _start(self, path: str, *, as_main: bool) -> None:
        if module := self.parse(path):
            self.run(module, module.tree.body, as_main=as_main)

    def call(self, path: str, name: str) -> None:
        """A name in a module is used. It may be defined there, or imported from elsewhere."""
        if (path, name) not in self._resolved and not is_test(path):
            self._resolved.add((path, name))
            self.load(path)
            self.later(path, lambda: self._call(path, name))

    def _call(self, path: str, name: str) -> None:
        if module := self.parse(path):
            for each in module.definitions if name == EVERYTHING else [name]:
                self._use(module, each)

    def _use(self, module: ModuleCalls, name: str) -> None:
        first, dot, rest = name.partition(".")
        for own in (first, name):
            if own in module.definitions and (module.path, own) not in self.called:
                self.called.add((module.path, own))
                for node in module.definitions[own]:
                    self._enter(module, own, node)
        for level, origin in module.imports.get(first, ()):
            # Only the module that the statement names is asked, so a name never grows.
            self.follow(module.path, level, origin + dot + rest, used_from=origin.count("."))
        for path in self._offered_by_stars(module).get(first, ()):
            if path.endswith("/"):
                self.follow(path, 1, name, used_from=1)
            else:
                self.call(path, name)

    def _offered_by_stars(self, module: ModuleCalls) -> dict[str, list[str]]:
        """For each name that `import *` may bring, the modules and `packages/` that hold it."""
        if module not in self._offered:
            offered = self._offered[module] = {}
            for source in self._star_sources(module):
                for name in {*source.definitions, *source.imports}:
                    offered.setdefault(name, []).append(source.path)
                if source.path.endswith("/__init__.py"):
                    package = source.path.removesuffix("__init__.py")
                    for name in self.paths.submodules(package):
                        offered.setdefault(name, []).append(package)
        return self._offered[module]

    def _star_sources(self, module: ModuleCalls) -> list[ModuleCalls]:
        found, seen = [module], {module.path}
        for importer in found:  # the list grows as it is walked
            for level, origin in importer.imports.get("*", ()):
                for path in self._files(importer.path, level, origin.split(".")[:-1]):
                    if path not in seen and not is_test(path) and (source := self.parse(path)):
                        seen.add(path)
                        found.append(source)
        return found[1:]

    def follow(self, source: str, level: int, origin: str, *, used_from: int | None = 0) -> None:
        """Load each module along a dotted name, and use what the rest of the name stands for.

        The first `used_from` parts are known to be modules. With None, nothing is used.
        """
        parts = origin.split(".")
        for length in range(0 if level else 1, len(parts) + 1):
            for path in self._files(source, level, parts[:length]):
                self.load(path)
                if used_from is not None and length >= used_from:
                    # With nothing left, the module is handed on, as in `getattr(module, name)`.
                    self.call(path, ".".join(parts[length:]) or EVERYTHING)

    def _files(self, source: str, level: int, parts: list[str]) -> list[str]:
        folder = posixpath.dirname(source)
        if level:
            stem = join(folder, "../" * (level - 1) + "/".join(parts))
            return [p for p in (f"{stem}.py", f"{stem}/__init__.py") if p in self.paths.tracked]
        # Inside a package, a neighbour is not what a plain import means.
        near = [] if join(folder, "__init__.py") in self.paths.tracked else [folder]
        return self.paths.module(".".join(parts), near)

    def _enter(self, module: ModuleCalls, name: str, node: Definition) -> None:
        self.later(
            module.path, lambda: self.run(module, node.body, is_local=isinstance(node, Function))
        )
        if isinstance(node, ast.ClassDef):
            for method in (item.name for item in node.body if isinstance(item, Definition)):
                # A base class from elsewhere may call any method.
                if node.bases or method[:2] == "__" or method in self._attributes:
                    self.call(module.path, f"{name}.{method}")
                else:
                    self._methods.setdefault(method, []).append((module.path, f"{name}.{method}"))

    def run(
        self,
        module: ModuleCalls,
        body: list[ast.stmt],
        *,
        as_main: bool = False,
        is_local: bool = False,
    ) -> None:
        nodes = list(_running(body, as_main=as_main, is_local=is_local))
        inner = {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
        for node in nodes:
            if isinstance(node, ast.Attribute | ast.Name):
                self._see_attribute(getattr(node, "attr", ""))
                if id(node) not in inner and isinstance(node.ctx, ast.Load) and dotted(node):
                    self._use(module, dotted(node))
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                self._see_string(module, node.value)
            elif isinstance(node, ast.Import):
                for alias in node.names:
                    self.follow(module.path, 0, alias.name, used_from=None)
            elif isinstance(node, Definition) and _is_registered(node):
                self._use(module, node.name)
            else:
                for _, level, origin in imported(node):
                    self.follow(module.path, level, origin, used_from=None)
        self.on_code(module, nodes)

    def _see_attribute(self, name: str) -> None:
        self._attributes.add(name)
        for path, method in self._methods.pop(name, ()):
            self.call(path, method)

    def _see_string(self, module: ModuleCalls, text: str) -> None:
        """Frameworks and `importlib` take `package.module:function` as a string."""
        parts = text.replace(":", ".").split(".")
        if len(parts) < 10 and all(part.isidentifier() for part in parts):
            self._see_attribute(parts[-1])
            if parts[1:]:
                self.follow(module.path, 0, ".".join(parts))


def _is_registered(node: Definition) -> bool:
    used = (d.func if isinstance(d, ast.Call) else d for d in node.decorator_list)
    return any(
        dotted(decorator).rpartition(".")[2] not in WORDS["inert-decorators"] for decorator in used
    )


def _running(body: list[ast.stmt], *, as_main: bool, is_local: bool) -> Iterator[ast.AST]:
    """The nodes that run with this code, without docstrings or the bodies that wait for a call."""
    pending: list[ast.AST] = list(body)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue
        if isinstance(node, ast.Assign) and dotted(node.targets[0]) == "__all__":
            continue
        yield node
        if isinstance(node, Definition) and not is_local:
            pending += node.decorator_list
            pending += node.bases if isinstance(node, ast.ClassDef) else [node.args]
        elif isinstance(node, ast.If) and not as_main and is_main_test(node.test):
            pending += node.orelse
        else:
            pending += ast.iter_child_nodes(node)


def is_main_test(test: ast.expr) -> bool:
    is_equality = isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq)
    return is_equality and "__name__" in map(dotted, ast.iter_child_nodes(test))
