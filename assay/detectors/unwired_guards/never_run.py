"""never-run: a guard that nothing reaches."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.checks import WORDS
from assay.checks.inventory import Inventory
from assay.checks.launchers import program
from assay.checks.reach import spawns
from assay.checks.reach.paths import is_test
from assay.detectors.unwired_guards.guards import NEVER_RUN, find_guards
from assay.gate.model import Finding
from assay.gate.scan import Scan

RULES = [NEVER_RUN]
_REMEDY = "or name what runs it in `entry-points`"


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    guards = [guard for guard in find_guards(scan) if not inventory.is_run(*guard)]
    unreached = [path for path, function in guards if not function]
    for path in sorted(set(unreached) - _run_by_tests(inventory, unreached)):
        message = f"no hook config, CI job or entry point runs this guard; wire it in, {_REMEDY}"
        yield Finding(path, 1, 1, NEVER_RUN.id, message)
    for path, function in guards:
        python = inventory.reach.python
        module = python.module(path) if function else None
        if not module or function not in module.definitions:
            continue
        if not any(function.rpartition(".")[2] in source for source in python.unparsed.values()):
            node = module.definitions[function][0]
            message = f"no code that an entry point reaches calls {function}(); call it, {_REMEDY}"
            yield Finding(path, node.lineno, node.col_offset + 1, NEVER_RUN.id, message)


def _run_by_tests(inventory: Inventory, paths: list[str]) -> set[str]:
    """A test suite may start a guard on the repository. The guard's own tests do not count."""
    found: set[str] = set()
    names = {path: posixpath.basename(path) for path in paths}
    runs_tests = paths and any(
        program(i.words[0]) in WORDS["test-runners"] or "--test" in i.words
        for i in inventory.with_imports()
    )
    tests = filter(is_test, inventory.project.tracked if runs_tests else ())
    for test, source in inventory.project.holding(tests, *map(str.encode, names.values())):
        if "subprocess" in source or spawns.javascript_spawns(source):
            literals = "\n".join(spawns.literals(source))
            for path, name in names.items():
                subject = re.sub(r"^[a-z]+[-_]", "", posixpath.splitext(name)[0])
                if name in literals and subject.replace("-", "_") not in test.replace("-", "_"):
                    found.add(path)
    return found
