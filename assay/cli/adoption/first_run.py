"""Tries the hooks before they are adopted, and provides for the files that they cannot read."""

from __future__ import annotations

import re
from collections.abc import Sequence

from assay.cli.adoption.config_text import CannotInsert
from assay.cli.adoption.fit import Fit
from assay.cli.adoption.interpreters import newer_pythons, run_under, unparsed
from assay.cli.adoption.proposal import Proposal
from assay.cli.adoption.survey import run_hook
from assay.errors import Unreadable
from assay.gate.control_files import BASELINE_PATH, USER_FOLDER
from assay.gate.gate import Request
from assay.gate.model import FILES
from assay.gate.reports.report import Report
from assay.gate.selection import ALL_FILES
from assay.gate.settings import read_settings_file

_IF_NEWER = "  if that is newer syntax, install assay under a newer Python and drop the exclusion"
_SHOWN = 5  # files for each hook
_TEMPLATE_FOLDER = re.compile(r".*?\{\{[^/]*/")


class FirstRun:
    """What it comes to, by hook id.

    pythons  the `language_version` that a hook needs
    blind    those that could read none of their files
    remarks  sentences on all that it has provided for
    """

    def __init__(self, tree: Proposal, kept: Sequence[str]) -> None:
        """The `kept` files are the user's to mend, and are never excluded."""
        self._tree = tree
        self._kept = (*kept, f"{USER_FOLDER}/", BASELINE_PATH)
        self._request = Request(mode=ALL_FILES, folder=tree.root, tree=tree)
        self.reports: dict[str, Report] = {}
        self.pythons: dict[str, str] = {}
        self.blind: list[str] = []
        self.remarks: list[str] = []

    def run(self, hook_id: str, fit: Fit, *, may_choose_python: bool) -> None:
        report, before = run_hook(hook_id, fit, self._request), dict(self._tree.texts)
        if may_choose_python and fit.takes == FILES and (python := self._python_for(report)):
            self.pythons[hook_id], fit = python, fit._replace(python=python)
            self.remarks.append(f"{hook_id}: set language_version to {python}, for newer syntax")
            report = run_hook(hook_id, fit, self._request)
        excluded: dict[str, Unreadable] = {}
        may_be_newer = bool(unparsed(report))
        # One unreadable file can keep a hook from reaching the next.
        while more := {p.path: p for p in self._excludable(report) if p.path not in excluded}:
            if not self._exclude(hook_id, list(more)):
                break
            excluded |= more
            report = run_hook(hook_id, fit, self._request)
        if excluded and any(failed.name == "exclude-leaves-files" for failed in report.failures):
            self._tree.restore(before)
            self.blind.append(hook_id)
            self._remark(f"{hook_id} can read none of its files here", list(excluded.values()))
            return
        if excluded:
            where = read_settings_file(self._tree).path
            self._remark(f"{hook_id}: excluded in {where}, as unreadable", list(excluded.values()))
            self.remarks += [_IF_NEWER] if may_be_newer else []
        self.reports[hook_id] = report

    def _python_for(self, report: Report) -> str:
        """The oldest interpreter at hand of those that read the most."""
        paths = unparsed(report)
        best, fewest = "", len(paths)
        for python in newer_pythons() if paths else ():
            theirs = run_under(python, report.hook, paths, self._request) if fewest else None
            if theirs and (theirs.sound or theirs.unreadable) and len(theirs.unreadable) < fewest:
                best, fewest = python, len(theirs.unreadable)
        return best

    def _excludable(self, report: Report) -> list[Unreadable]:
        return [
            problem
            for problem in report.unreadable
            if problem.path in self._tree.tracked() and not problem.path.startswith(self._kept)
        ]

    def _exclude(self, hook_id: str, paths: Sequence[str]) -> bool:
        """A template's folder goes whole, as its next file would be no more readable."""
        places = (found[0] if (found := _TEMPLATE_FOLDER.match(path)) else path for path in paths)
        globs = ["/" + re.sub(r"[*?[\\]", r"\\\g<0>", place) for place in dict.fromkeys(places)]
        path = read_settings_file(self._tree).path
        outer = ["tool", "assay"] if path == "pyproject.toml" else []
        try:
            self._tree.add(path, [*outer, hook_id, "exclude"], globs)
        except (CannotInsert, UnicodeError):
            return False
        return True

    def _remark(self, heading: str, problems: Sequence[Unreadable]) -> None:
        self.remarks += [f"{heading}:", *(f"  {problem.cause}" for problem in problems[:_SHOWN])]
        if problems[_SHOWN:]:
            self.remarks.append(f"  and {len(problems) - _SHOWN:,} more")
