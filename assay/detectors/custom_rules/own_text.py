"""A rule does not report itself: its control file, and its own table in the settings."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from assay.gate.control_files import user_path
from assay.gate.model import Finding
from assay.repo.text import File
from assay.repo.tree import Tree
from assay.rules import SETTINGS_PATHS, UserRule


class OwnText:
    def __init__(self, rule: UserRule, tree: Tree) -> None:
        self.rule = rule
        self.tree = tree
        self._lines: dict[str, range] = {}

    def without_controls(self, paths: Iterable[str]) -> list[str]:
        own_controls = user_path(self.rule.id)
        return [path for path in paths if path != own_controls]

    def lines_in(self, path: str) -> range:
        if path not in SETTINGS_PATHS:
            return range(0)
        if path not in self._lines:
            from assay.rules.places import rule_lines

            file = self.tree.find(path)
            self._lines[path] = rule_lines(file.text(), self.rule.id) if file else range(0)
        return self._lines[path]

    def holds(self, finding: Finding) -> bool:
        is_in_controls = finding.path == user_path(self.rule.id)
        return is_in_controls or finding.line in self.lines_in(finding.path)

    def blanked(self, file: File) -> File:
        from assay.rules.places import without_rule

        return without_rule(file, self.rule.id)

    def check_around(
        self, file: File, check: Callable[[File], Iterable[Finding]]
    ) -> Iterable[Finding]:
        """The table is blanked first, because a match in it could hide a later one."""
        if file.path not in SETTINGS_PATHS or not self.lines_in(file.path):
            return check(file)
        # What is missing from a file is reported at line 1, whatever stands there.
        found = check(self.blanked(file))
        return [finding for finding in found if self.rule.negate or not self.holds(finding)]
