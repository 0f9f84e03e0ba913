"""Finds each detector that controls are held for, and the control files that belong to none."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from assay.checks.precommit import read_config
from assay.detectors.control_coverage.contracts import Detector, orphan
from assay.errors import Unreadable
from assay.formats.python import read_python
from assay.gate.control import POSITIVE, VACUUM, Control
from assay.gate.control_files import (
    USER_FOLDER,
    built_in_controls,
    built_in_ids,
    read_control_file,
    user_path,
)
from assay.gate.model import Finding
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
        ours = built_in_ids()
        taken = [rule.id for rule in rules]
        for detector_id, path in control_paths(inputs.paths).items():
            if detector_id in ours:
                built_in = built_in_controls(detector_id)
                self._add(detector_id, built_in.covers, (path, 1), path, built_in.controls)
            elif detector_id in taken:
                continue
            elif detector_id in self._configured:
                self._add(detector_id, None, (path, 1), path)
            else:
                self.orphans.append(orphan(path, detector_id, [*taken, *ours, *self._configured]))
        if package := inputs.settings["hook-package"]:
            self._add_package(package)

    @cached_property
    def _configured(self) -> list[str]:
        config = read_config(self.inputs.tree)
        return config.names() if config else []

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
            version, line = _declared_version(file)
            self._add(ids[file.path], version, (file.path, line), f"{CASES}/{ids[file.path]}.toml")
            return iter(())

        list(self.inputs.each_file(add, [path for path in self.inputs.paths if path in ids]))
        mains = {found.id: found for found in self.known if found.home[0] in ids}
        for name, path in control_paths(self.inputs.paths, CASES).items():
            hook_id, _, part = name.partition("/")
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


def _declared_version(file: File) -> tuple[int, int]:
    """The version in a module's `HOOK = Hook(...)`, and its line. The module is not run."""
    for node in read_python(file).tree.body:
        match node:
            case ast.Assign([ast.Name("HOOK")], ast.Call() as call) | ast.AnnAssign(
                ast.Name("HOOK"), _, ast.Call() as call
            ):
                versions = [word.value for word in call.keywords if word.arg == "version"]
                match versions:
                    case []:
                        return 1, node.lineno
                    case [ast.Constant(int(version))]:
                        return version, node.lineno
    remedy = "write `HOOK = Hook(...)` with a plain number as its version, or `exclude` the module"
    raise Unreadable(file.path, "declares no hook whose version can be read", remedy)
