"""The program that a `Worker` runs: a line of JSON in, a line of JSON out.

It imports none of our packages, so that the user's own `controls` and `hooks` can be imported.
"""

from __future__ import annotations

import json
import os
import re
import sys
import time
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_function: Callable[[str, str], Any]


class Mistake(Exception):
    """The function does not keep to its contract."""


class UsersFirst:
    """Finds some packages in the user's folders, even where they have no `__init__.py`."""

    def __init__(self, names: set[str], folders: list[str]) -> None:
        self.names = names
        self.folders = folders

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, self.folders) if name in self.names else None
        if spec and spec.submodule_search_locations:
            spec.submodule_search_locations = list(spec.submodule_search_locations)
        return spec


def search(pattern: str, flags: int, texts: list[str], start: int) -> object:
    """The index and offset of each text that matches, and the processor time that it took."""
    began, find = time.process_time(), re.compile(pattern, flags).search
    found = [(index, hit.start()) for index, text in enumerate(texts) if (hit := find(text, start))]
    return found, time.process_time() - began


def load(path: str, source: str, name: str) -> None:
    """Run a module afresh, so that what it remembers of one sample cannot colour another."""
    global _function
    *folders, file_name = path.split("/")
    holders = [os.path.abspath(os.path.join("", *folders[:n])) for n in range(len(folders) + 1)]
    # The root, as for `python -m`; its own folder, as for a script; and `src` above its package.
    plain = [f for f in holders if not os.path.exists(os.path.join(f, "__init__.py"))]
    roots = list(dict.fromkeys([holders[0], *plain[-1:], holders[-1]]))
    if roots[0] not in sys.path:
        installed = (n for n, entry in enumerate(sys.path) if entry.endswith("-packages"))
        after_the_library = next(installed, len(sys.path))
        sys.path[after_the_library:after_the_library] = roots
        names = {"assay", "controls", "hooks", *folders[:1]} - sys.stdlib_module_names
        sys.meta_path.insert(0, UsersFirst(names, roots))
    in_package = bool(plain) and plain[-1] != holders[-1]
    package = folders[holders.index(plain[-1]) :] if in_package else folders
    module = ModuleType(".".join([*package, file_name.removesuffix(".py")]))
    module.__file__, module.__package__ = os.path.abspath(path), ".".join(package)
    if module.__name__ not in sys.stdlib_module_names:
        sys.modules[module.__name__] = module
    sys.argv = [path]
    code = compile(decode_source(source.encode("latin-1")), path, "exec", dont_inherit=True)
    exec(code, vars(module))
    if not callable(getattr(module, name, None)):
        raise Mistake(f"{path} defines no function called {name}")
    _function = getattr(module, name)


def call(path: str, text: str) -> object:
    answer = _function(path, text)
    if answer is not None and (isinstance(answer, str) or not hasattr(answer, "__iter__")):
        raise Mistake(f"it returned {answer!r:.60}, and must yield (line, message) pairs")
    found = []
    for pair in answer or ():
        if not isinstance(pair, tuple | list) or len(pair) != 2 or type(pair[0]) is not int:
            raise Mistake(f"it yielded {pair!r:.60}, which is not a (line, message) pair")
        found.append((max(pair[0], 1), str(pair[1])))
    return found


def describe(error: BaseException) -> str:
    if isinstance(error, Mistake):
        return str(error)
    import traceback

    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename]
    named = [(frame.filename.removeprefix(os.getcwd() + os.sep), frame.lineno) for frame in frames]
    places = [f" ({name}:{line})" for name, line in named if not os.path.isabs(name)]
    place = next((place for place in reversed(places) if "<" not in place), "")
    if isinstance(error, SystemExit):
        return f"it called sys.exit({error.code!r}){place}"
    return f"{type(error).__name__}: {error}{place}"


def serve() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1):  # the user's code may print, or ask for input
        os.dup2(nowhere, descriptor)
    handlers: dict[str, Callable[..., object]] = {"search": search, "load": load, "call": call}
    reply: tuple[str, object] = ("", "ready")
    if jobs := sys.argv[1]:
        try:
            handlers = vars(ModuleType("jobs"))
            exec(SourceFileLoader("jobs", jobs).get_code("jobs") or "", handlers)
        except Exception as error:
            reply = (describe(error), None)
    while True:
        answers.write(json.dumps(reply).encode() + b"\n")
        answers.flush()
        if not (line := requests.readline()):
            return
        request, *arguments = json.loads(line)
        try:
            reply = ("", handlers[request](*arguments))
        except BaseException as error:
            reply = (describe(error), None)


if __name__ == "__main__":
    serve()
