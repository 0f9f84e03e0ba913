"""Finds each detector that controls are held for, and the control files that belong to none."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from assay.detectors.control_coverage.contracts import Detector, orphan
from assay.detectors.control_coverage.declarations import Declaration, read_declaration
from assay.errors import Unreadable
from assay.gate.control import POSITIVE, VACUUM, Control
from assay.gate.control_files import (
    USER_FOLDER,
    built_in_controls,
    built_in_ids,
    read_control_file,
    user_path,
)
from assay.gate.model import Finding
from assay.gate.own_hooks import own_hooks_among
from assay.gate.scan import Scan
from assay.gate.settings import read_settings_file
from assay.repo.text import File
from assay.rules import UserRule
from assay.rules.places import rule_lines

CASES = "controls/cases"


def control_paths(paths: Iterable[str], folder: str = USER_FOLDER) -> dict[str, str]:
    """The control files among these paths, by detector id."""
    inside = (path for path in paths if path.startswith(f"{folder}/") and path.endswith(".toml"))
    return {path[len(folder) + 1 : -len(".toml")]: path for path in inside}


def hook_sources(paths: Iterable[str], package: str) -> dict[str, str]:
    """The module that declares each hook, by hook id."""
    module = re.compile(rf"{re.escape(package)}/([^\W_]\w*)(?:/__init__)?\.py").fullmatch
    return {found[1].replace("_", "-"): path for path in paths if (found := module(path))}


class Detectors:
    def __init__(self, inputs: Scan, rules: Sequence[UserRule]) -> None:
        self.inputs = inputs
        self.known: list[Detector] = []
        self.orphans: list[Finding] = []
        for rule in rules:
            self._add_rule(rule)
        if package := inputs.settings["hook-package"]:
            self._add_package(package)
        taken = {detector.controls_path for detector in self.known}
        for detector_id, path in control_paths(inputs.paths).items():
            if path not in taken:
                self._add_owner_of(path, detector_id)

    def _add_owner_of(self, path: str, detector_id: str) -> None:
        if detector_id in built_in_ids():
            built_in = built_in_controls(detector_id)
            self._add(detector_id, built_in.covers, (path, 1), path, built_in.controls)
        elif declared := self._own_hook(detector_id):
            own = self.inputs.tree.find(declared.controls) if declared.controls != path else None
            given = read_control_file(own, own.path).controls if own else ()
            self._add(detector_id, declared.version, declared.home, path, given)
        elif (
            detector_id in self._hook_names
            or detector_id in self._check_ids
            or own_hooks_among(
                self.inputs.tree, [detector_id]
            )  # declared so that we cannot read it
        ):
            self._add(detector_id, None, (path, 1), path)
        else:
            ours = [*(detector.id for detector in self.known), *built_in_ids()]
            known = {*ours, *self._hook_names, *self._check_ids}
            self.orphans.append(orphan(path, detector_id, known))

    def _own_hook(self, hook_id: str) -> Declaration | None:
        return next((declared for declared in self._own_hooks if declared.id == hook_id), None)

    @cached_property
    def _own_hooks(self) -> list[Declaration]:
        found, tree = [], self.inputs.tree
        for path in (path for path in tree.tracked() if path.endswith(".py")):
            with suppress(Unreadable):
                if (file := tree.open(path)).holds(b"Hook(") and file.holds(b"controls"):
                    found.append(read_declaration(file))
        return found

    @cached_property
    def _hook_names(self) -> set[str]:
        from assay.checks.managers import read_hooks

        return {name for hook in read_hooks(self.inputs.tree) for name in hook.names}

    @cached_property
    def _check_ids(self) -> set[str]:
        """Those of the commands that hooks and CI reach through scripts and tasks."""
        from assay.checks.inventory import read_inventory

        return {check.id for check in read_inventory(self.inputs.tree).checks}

    @cached_property
    def _settings_file(self) -> File:
        return self.inputs.tree.require(read_settings_file(self.inputs.tree).path)

    def _add_rule(self, rule: UserRule) -> None:
        settings = self._settings_file
        short_forms = [
            Control(f"{rule.id}-{kind}-{number}", kind)
            for kind, texts in ((POSITIVE, rule.positive), (VACUUM, rule.vacuum))
            for number in range(1, len(texts) + 1)
        ]
        home = settings.path, max(rule_lines(settings.text(), rule.id).start, 1)
        self._add(rule.id, rule.version, home, user_path(rule.id), short_forms)

    def _add_package(self, package: str) -> None:
        sources = hook_sources(self.inputs.tree.tracked(), package)
        ids = {path: hook_id for hook_id, path in sources.items()}

        def add(file: File) -> Iterator[Finding]:
            declared, hook_id = read_declaration(file), ids[file.path]
            path = declared.controls or f"{CASES}/{hook_id}.toml"
            self._add(declared.id or hook_id, declared.version, declared.home, path)
            return iter(())

        list(self.inputs.each_file(add, [path for path in self.inputs.paths if path in ids]))
        mains = {found.id: found for found in self.known if found.home[0] in ids}
        for name, path in control_paths(self.inputs.paths, CASES).items():
            hook_id, _, part = name.partition("/")
            if any(main.controls_path == path for main in mains.values()):
                continue
            if hook_id not in sources:
                self.orphans.append(orphan(path, hook_id, sources))
            elif part and (main := mains.get(hook_id)):  # a folder of further controls
                self._add(
                    hook_id, main.version, main.home, path, main.file.controls if main.file else ()
                )

    def _add(
        self,
        detector_id: str,
        version: int | None,
        home: tuple[str, int],
        path: str,
        given: Sequence[Control] = (),
    ) -> None:
        controls, text = None, ""
        try:
            if file := self.inputs.tree.find(path):
                self.inputs.count("files")
                controls, text = read_control_file(file, path), file.text()
                self.inputs.count("controls", len(controls.controls))
        except Unreadable as problem:
            self.inputs.refuse(problem)
        self.known.append(Detector(detector_id, version, home, path, controls, text, given))
