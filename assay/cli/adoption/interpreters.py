"""Python files whose syntax is newer than our interpreter, and the interpreters that read them.

Under pre-commit, `language_version` chooses one. For `assay check` to agree, that interpreter runs
this module on those files.
"""

from __future__ import annotations

import copy
import os
import pickle
import re
import shutil
import subprocess
import sys
import sysconfig
from collections import Counter
from collections.abc import Sequence

from assay.cli.adoption.fit import Fit
from assay.detectors import load_hook
from assay.gate import gate
from assay.gate.control_files import OUR_CONTROLS
from assay.gate.model import Finding, Hook
from assay.gate.reports.report import Report
from assay.gate.selection import NAMED, STAGED
from assay.repo.worktree import WorkTree

_LOOKED_AHEAD = 8  # minor versions


def newer_pythons() -> list[str]:
    """The names of those on PATH, oldest first."""
    major, minor = sys.version_info[:2]
    names = (f"python{major}.{minor + step}" for step in range(1, _LOOKED_AHEAD))
    return list(filter(shutil.which, names))


def unparsed(report: Report) -> list[str]:
    """The files that a hook refused for their Python syntax."""
    return [problem.path for problem in report.unreadable if "parse as Python" in problem.cause]


def run_under(
    python: str, hook_id: str, names: Sequence[str], request: gate.Request
) -> Report | None:
    """None if there is no such interpreter, or it does not start."""
    version = re.fullmatch(r"(?:python)?(3\.\d+)", python)
    if not version or not (program := shutil.which(f"python{version[1]}")):
        return None
    # Reading Python needs no compiled module, so our own libraries serve any version.
    libraries = [os.path.dirname(OUR_CONTROLS), sysconfig.get_path("purelib")]
    done = subprocess.run(
        [program, "-P", "-S", "-m", __name__],
        input=pickle.dumps((hook_id, names, request.mode == STAGED, request.baseline)),
        cwd=request.folder,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(libraries)},
        capture_output=True,
    )
    report: Report | None = None if done.returncode else pickle.loads(done.stdout)
    return report


def with_newer_python(hook: Hook, fit: Fit, request: gate.Request, refusal: Report) -> Report:
    """One report, from that interpreter on the files that ours refused, and ours on the rest."""
    refused = set(unparsed(refusal))
    theirs = run_under(fit.python, hook.id, sorted(refused), request) if refused else None
    if theirs is None or theirs.findings is None:
        return theirs if theirs and theirs.unreadable else refusal
    assert request.tree
    paths = request.tree.change().written if request.mode == STAGED else fit.offered or ()
    rest = copy.copy(request)
    rest.names = sorted(set(request.names or request.offers(hook, request.tree, paths)) - refused)
    if not rest.names:
        return theirs
    rest.mode = NAMED
    ours = gate.run(hook, rest)
    if ours.findings is not None:
        ours.findings = sorted([*ours.findings, *theirs.findings], key=Finding.key)
        for tally, more in ((ours.counts, theirs.counts), (ours.left_out, theirs.left_out)):
            tally.update(Counter(tally) + Counter(more))
    return ours


def _serve() -> None:
    hook_id, names, as_staged, baseline = pickle.load(sys.stdin.buffer)
    tree = WorkTree(os.getcwd(), as_staged=as_staged)
    report = gate.run(load_hook(hook_id), gate.Request(names, tree=tree, baseline=baseline))
    pickle.dump(report, sys.stdout.buffer)


if __name__ == "__main__":
    _serve()
