"""never-run: a guard that nothing reaches."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.detectors.unwired_guards import spawns
from assay.detectors.unwired_guards.guards import NEVER_RUN, Guard
from assay.detectors.unwired_guards.paths import is_test
from assay.detectors.unwired_guards.reach import Reach
from assay.gate.model import Finding

_REMEDY = "or name what runs it in `entry-points`"


def never_run(reach: Reach, guards: list[Guard]) -> Iterator[Finding]:
    def is_reached(guard: Guard) -> bool:
        if guard.function:
            return guard in reach.calls.called
        return guard.path in reach.files or guard.path in reach.calls.loaded

    reach.search_programs(lambda: all(map(is_reached, guards)))
    guards = [guard for guard in guards if not is_reached(guard)]
    unreached = [path for path, function in guards if not function]
    for path in sorted(set(unreached) - _run_by_tests(reach, unreached)):
        message = f"no hook config, CI job or entry point runs this guard; wire it in, {_REMEDY}"
        yield Finding(path, 1, 1, NEVER_RUN.id, message)
    for path, function in guards:
        module = reach.python.module(path) if function else None
        if not module or function not in module.definitions:
            continue
        if not any(function.rpartition(".")[2] in source for source in reach.python.unparsed):
            node = module.definitions[function][0]
            message = f"no code that an entry point reaches calls {function}(); call it, {_REMEDY}"
            yield Finding(path, node.lineno, node.col_offset + 1, NEVER_RUN.id, message)


def _run_by_tests(reach: Reach, paths: list[str]) -> set[str]:
    """A test suite may start a guard on the repository. The guard's own tests do not count."""
    found: set[str] = set()
    names = {path: posixpath.basename(path) for path in paths}
    tests = filter(is_test, reach.project.tracked if paths and reach.runs_tests else ())
    for test, source in reach.project.holding(tests, *map(str.encode, names.values())):
        if "subprocess" in source or spawns.javascript_spawns(source):
            literals = "\n".join(spawns.literals(source))
            for path, name in names.items():
                subject = re.sub(r"^[a-z]+[-_]", "", posixpath.splitext(name)[0])
                if name in literals and subject.replace("-", "_") not in test.replace("-", "_"):
                    found.add(path)
    return found
