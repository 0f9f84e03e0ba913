"""Whether the mechanism that a rule names is there."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from urllib.parse import unquote

from assay.checks.inventory import read_inventory
from assay.checks.known_tasks import KnownTasks
from assay.detectors.rule_mechanisms.clauses import REVIEW, WORDS, Token
from assay.detectors.rule_mechanisms.guards import ListedGuard
from assay.detectors.rule_mechanisms.names import Names
from assay.detectors.rule_mechanisms.outline import DOCUMENT_SUFFIXES
from assay.formats.python import read_python
from assay.formats.tests import SUFFIXES, is_test_file, tests_in
from assay.gate.scan import Scan
from assay.gate.schema import suggestion
from assay.repo.globs import Globs
from assay.repo.history import with_folders

_IN_A_FILE = re.compile(r"([^\s:#]+\.\w+)(?:::?|#| [>›] )(.+)")
_LINE_NUMBERS = re.compile(r"L?\d+(?:[-:]L?\d+)?")
_PARAMETERS = re.compile(r"\[.*\]$|\(\)$")
_SUFFIX = r"\.(?:py|sh|bash|[cm]?[jt]sx?|rb|pl|ps1|go|rs|ya?ml|toml)\b"
_LOOKS_LIKE_A_PATH = re.compile(f"/|{_SUFFIX}")
_RUNS_ITS_ARGUMENT = re.compile(
    r"(?:(?:pre-commit|prek|assay) run|(?:uv|poetry|pdm) run|npx|uvx) (?=\w)"
)


class Mechanisms:
    """Each method that looks for something returns what is wrong, or an empty string."""

    def __init__(self, inputs: Scan, guards: list[ListedGuard]) -> None:
        self.inputs = inputs
        self.tree = inputs.tree
        inventory = read_inventory(inputs.tree)
        self.names = Names(inventory, guards)
        self._tasks = KnownTasks(inventory.project)
        self._answers: dict[tuple[str, str], str] = {}
        self._defined: dict[str, set[tuple[str, ...]]] = {}

    def fault(self, token: Token, document: str) -> str:
        folder = posixpath.dirname(document)
        fault = self._named(token.text, folder)
        target = unquote(token.target).partition("#")[0]
        if token.text.startswith("test_") and target.endswith(".py") and "." not in token.text:
            return self._named(f"{target}::{token.text}", folder)
        if not (fault and token.target):
            return fault
        # A link's words may only describe what it leads to; a name must be what it says.
        is_description = " " in token.text or token.text.isalpha()
        is_a_title = is_description or token.target == f"#{token.text.lower()}"
        if is_a_title and not target and not re.search(_SUFFIX, token.text):
            return ""  # a section that tells more
        if "://" in target and re.search("[ /]", token.text) and not re.search(_SUFFIX, token.text):
            return ""  # a service, or a plug-in's rule, which a preset may turn on
        if not target or "://" in target or target.endswith((*DOCUMENT_SUFFIXES, ".yaml", ".toml")):
            return fault
        return self._named(target if is_description else f"{target}::{token.text}", folder)

    def _named(self, name: str, folder: str) -> str:
        if (name, folder) not in self._answers:
            self._answers[name, folder] = self._look_up(name, folder)
        return self._answers[name, folder]

    def _look_up(self, name: str, folder: str) -> str:
        # `ruff:T201` and `doc-refs[missing-file]` are parts of a hook.
        whole_and_part = (name.lower(), re.split(r"[:\[ ]", name)[0])
        if REVIEW.fullmatch(name) or not self.names.of_guards.isdisjoint(whole_and_part):
            return ""
        if inside := _IN_A_FILE.fullmatch(name):
            paths = self._files(inside[1], folder)
            if not paths:
                return self._no_file(inside[1])
            return min(self._in_file(path, inside[2]) for path in paths)
        if paths := self._files(name, folder):
            is_prose = all(path.lower().endswith(DOCUMENT_SUFFIXES) for path in paths)
            return f"{name} is a document, which enforces nothing" if is_prose else ""
        if " " in name:
            return self._command(name, folder)
        if self._is_a_module_or_test(name):
            return ""
        if re.search(_SUFFIX, name) or name.partition("/")[0] in self._folders - {name}:
            return self._no_file(name)
        if WORDS.pattern("posted-checks").fullmatch(name):
            return ""
        hint = _nearest(name, self.names.of_guards)
        return self._unless_known(name, f"{name} is no hook, check, script or test here{hint}")

    def _unless_known(self, name: str, fault: str) -> str:
        """A test must be defined. Any other name may be a rule of some tool, or a function."""
        if not fault or self.names.has(name):
            return ""
        bare = re.sub(r"\(.*", "", name).rpartition(".")[2].rpartition("::")[2] or name
        is_python_test = _is_named_as_a_test(name) and any(self._python_tests())
        is_written = not is_python_test and self.names.is_written(bare)
        return "" if is_written or self.names.is_run(name) else fault

    def _python_tests(self) -> Iterator[str]:
        return (path for path in self.tree.tracked() if path.endswith(".py") and is_test_file(path))

    def _no_file(self, path: str) -> str:
        is_there = ".." not in path and self.tree.exists(path.lstrip("/"))
        return f"{path} is not tracked by git" if is_there else f"{path} does not exist"

    def _files(self, name: str, folder: str) -> list[str]:
        """The files or folder that a path, a glob or a bare file name stands for."""
        name = name.replace("\\", "/")
        for start in (folder, ""):
            path = posixpath.normpath(posixpath.join(start, name.lstrip("/")))
            if path in self.tree.tracked() or ("/" in name and path in self._folders):
                return [path]
        if "*" in name:
            return list(filter(Globs([name]).__contains__, self.tree.tracked()))
        return [
            path
            for path in self.tree.tracked()
            if re.search("[./]", name) and path.endswith(f"/{name}")
        ]

    @cached_property
    def _folders(self) -> set[str]:
        return with_folders(self.tree.tracked())

    def _command(self, command: str, folder: str) -> str:
        if runner := _RUNS_ITS_ARGUMENT.match(command):
            return self._named(command[runner.end() :], folder)
        words = [word.strip("'\"") for word in command.split()]
        if (fault := self._tasks.fault(words)) is not None:
            return fault
        if "-m" in words[1:-1] and words[0].startswith("python"):
            rest = words[words.index("-m") + 1 :]
            return self._named(" ".join(rest), folder) and self._named(rest[0], folder)
        files = (word for word in words if word[:1] != "-" and _LOOKS_LIKE_A_PATH.search(word))
        if file := next(files, ""):
            return self._named(file, folder)
        # Or it is a display name, or a line of some tool's settings.
        if command[0].islower() and not self._named(words[0], folder):
            return ""
        setting = re.fullmatch(r"""["']?([\w-]+)["']? ?[:=] \S+""", command)  # in any syntax
        name = setting[1] if setting else command
        return self._unless_known(name, f"{command} is no hook, check or command here")

    def _is_a_module_or_test(self, name: str) -> bool:
        """Such as `test_a`, `TestA::test_b`, and unittest's `tests.test_api.TestA.test_b`."""
        parts = re.split(r"::|\.", _PARAMETERS.sub("", name))
        for cut in range(len(parts), 0, -1):
            path = "/".join(parts[:cut])
            for file in (f"{path}.py", f"{path}/__main__.py"):
                if len(parts) > 1 and file in self.tree.tracked():
                    return not (parts[cut:] and self._in_file(file, "::".join(parts[cut:])))
        if not _is_named_as_a_test(name):
            return False
        return bool(self._files(f"{name}.py", "")) or any(
            self.tree.open(path).holds(parts[-1].encode()) and not self._in_file(path, name)
            for path in self._python_tests()
        )

    def _in_file(self, path: str, name: str) -> str:
        if _LINE_NUMBERS.fullmatch(name) or name in (path, posixpath.basename(path)):
            return ""
        if path not in self.tree.tracked() or not path.endswith(SUFFIXES):
            last = name.rpartition("::")[2]
            if path in self.tree.tracked() and re.search(
                rf"(?<!\w){re.escape(last)}(?!\w)", self._text(path)
            ):
                return ""
            return f"{path} has no {name}"
        defined = self._definitions(path)
        if path.endswith(".py"):
            wanted = tuple(re.split(r"::|\.", _PARAMETERS.sub("", name)))
        else:
            wanted = tuple(part.strip("'\" ") for part in re.split(r"::| [>›] ", name))
        if wanted in defined or (name,) in defined:
            return ""
        if not path.endswith(".py") and not is_test_file(path) and name in self._text(path):
            return ""
        return f"{path} has no {name}{_nearest(wanted[-1], {each[-1] for each in defined})}"

    def _definitions(self, path: str) -> set[tuple[str, ...]]:
        """Each test, class or suite, with any number of the names around it."""
        if path not in self._defined:
            file = self.tree.require(path)
            names = [test.names for test in tests_in(file)]
            if path.endswith(".py"):
                names += _python_names(read_python(file).tree, names)
            else:
                names += [(" ".join(each),) for each in names]  # as Jest and Mocha join them
            spans = ((each, end) for each in names for end in range(1, len(each) + 1))
            self._defined[path] = {each[start:end] for each, end in spans for start in range(end)}
        return self._defined[path]

    def _text(self, path: str) -> str:
        return self.tree.require(path).text()


def _is_named_as_a_test(name: str) -> bool:
    return bool(re.match(r"tests?[_.]|Test[A-Z]|\w+Tests?\b", name))


def _python_names(module: ast.Module, tests: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """What a module defines besides its tests, and the tests that a class inherits within it."""
    members: dict[str, list[str]] = {}
    for test in tests:
        members.setdefault(test[-2] if len(test) > 1 else "", []).append(test[-1])
    names: list[tuple[str, ...]] = []
    for node in module.body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.append((node.name,))
        if isinstance(node, ast.ClassDef):
            own = members.setdefault(node.name, [])
            own += [
                name for base in node.bases for name in members.get(getattr(base, "id", "?"), [])
            ]
            names += [(node.name, name) for name in own]
    return names


def _nearest(name: str, known: Iterable[str]) -> str:
    hint = suggestion(name, known)
    return f"; {hint}" if hint.startswith("did") else ""
