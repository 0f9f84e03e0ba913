"""How each manager is made to run one of its hooks, and how its answer is read."""

from __future__ import annotations

import json
import os
import posixpath
import re
import shlex
import shutil
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from assay.checks.filters import passes
from assay.checks.managers.model import HUSKY, LEFTHOOK, LINT_STAGED, PREK
from assay.detectors.audit_hooks.trial.copy import BRANCH, Copy
from assay.detectors.audit_hooks.trial.plant import Plant
from assay.detectors.audit_hooks.trial.resolved import Resolved
from assay.detectors.audit_hooks.trial.runner import HookRun, Runner
from assay.repo.sample import MESSAGE_PATH

LONE_CONFIG = ".git/audited-hook.json"
_HEADER = re.compile(
    r"^ *- hook id: .*\n(?: *- description: .*\n)?(?P<ran> *- duration: .*\n)?"
    r"(?: *- exit code: (?P<code>-?\d+)\n)?(?P<modified> *- files were modified by this hook\n)?",
    re.MULTILINE,
)
_NOT_RUN = re.compile(r"No hooks? (?:with id|found)|\(no files to check\)")


class Trial(NamedTuple):
    """A hook, and the occasion on which it is run. `ground` replaces files of the project."""

    hook: Resolved
    stage: str
    is_committed: bool = False
    is_ci: bool = False
    ground: Mapping[str, bytes] = {}


@dataclass
class PlainRun:
    """Runs a git hook as git does. It also stands in for a manager that is not installed."""

    trial: Trial
    copy: Copy
    env: dict[str, str]
    program: str = ""  # the manager's own

    def __post_init__(self) -> None:
        self.hook, self.listed = self.trial.hook, self.trial.hook.listed
        self.folder = os.path.normpath(os.path.join(self.copy.root, self.listed.folder))

    @property
    def takes_up_fixes(self) -> bool:
        """Whether a file that the hook rewrites is mended for good, with no `git add`."""
        return self.listed.manager == LINT_STAGED or bool(self.listed.keys.get("stage_fixed"))

    def ground(self) -> Mapping[str, bytes]:
        """Scripts of husky 5 to 8 begin by reading a file that is not tracked."""
        helper = posixpath.join(posixpath.dirname(self.listed.path), "_/husky.sh")
        return {helper: b""} if self.listed.manager == HUSKY else {}

    def run(self, runner: Runner, plant: Plant) -> HookRun:
        is_filtered = self.hook.pass_filenames or self.hook.filters
        if is_filtered and not self.program and not self.files(plant):
            return HookRun(0, skipped=True)
        pushed = ""
        if self.trial.stage == "pre-push":
            pushed = (
                f"refs/heads/{BRANCH} {self.copy.head()} refs/heads/{BRANCH} {self.copy.base}\n"
            )
        return self.read(runner.execute(self.command(plant), self.folder, self.variables(), pushed))

    def read(self, run: HookRun) -> HookRun:
        return run

    def files(self, plant: Plant) -> list[str]:
        """Those that the hook's globs let through, from its folder."""
        paths = self.copy.tracked if plant.is_everything else plant.paths
        chosen = (path for path in paths if all(passes(f, path) for f in self.hook.filters))
        return [posixpath.relpath(path, self.listed.folder or ".") for path in chosen]

    def arguments(self) -> list[str]:
        """What git gives to a hook of this stage."""
        given = {"commit-msg": [MESSAGE_PATH], "pre-push": ["origin", "."]}
        return given.get(self.trial.stage, [])

    def variables(self) -> dict[str, str]:
        folders = [os.path.join(f, "node_modules", ".bin") for f in (self.folder, self.copy.root)]
        given = {f"GIT_HOOK_ARGUMENT_{n}": word for n, word in enumerate(self.arguments(), 1)}
        given["HUSKY_GIT_PARAMS"] = " ".join(self.arguments())
        return self.env | given | {"PATH": os.pathsep.join([*folders, self.env.get("PATH", "")])}

    def command(self, plant: Plant) -> list[str]:
        given = self.files(plant) if self.hook.pass_filenames else []
        given = given if self.listed.manager in (LEFTHOOK, LINT_STAGED) else self.arguments()
        if self.hook.shell:
            return [*self.hook.shell, "-c", self.hook.entry, self.hook.shell[0], *given]
        return [*shlex.split(self.hook.entry), *given]

    def write_config(self, config: Mapping[str, object]) -> str:
        self.copy.write(LONE_CONFIG, [as_yaml(config).encode()])
        return os.path.join(self.copy.root, LONE_CONFIG)


class PreCommit(PlainRun):
    takes_up_fixes = True

    def run(self, runner: Runner, plant: Plant) -> HookRun:
        options: dict[str, object] = {"hook": self.listed.id, "hook_stage": self.trial.stage}
        if plant.message is not None:
            options["commit_msg_filename"] = os.path.relpath(
                MESSAGE_PATH, self.listed.folder or "."
            )
        elif (files := self._named(plant)) is not None:
            options["files"] = files or ["no-such-file"]
        elif self.trial.is_committed:
            options["all_files"] = True
        config = self.write_config(self.hook.pre_commit_config())
        env = self.env | {str(k): str(v) for k, v in (self.listed.keys.get("env") or {}).items()}
        return self.read(runner.run(config, self.folder, env, options))

    def _named(self, plant: Plant) -> list[str] | None:
        """To the hook this is `--all-files`, less the files that would only cost time."""
        is_short_cut = self.trial.is_committed and self.hook.pass_filenames and plant.paths
        is_stand_in = self.listed.manager == PREK and not self.program
        return self.files(plant) if is_short_cut or is_stand_in else None

    def read(self, run: HookRun) -> HookRun:
        header = _HEADER.search(f"{run.output}\n")  # which ends the output of a silent hook
        if run.code is None:
            return run
        if header is None:
            is_skipped = _NOT_RUN.search(run.output)
            return HookRun(0, skipped=True) if is_skipped else HookRun(None, run.output)
        output = textwrap.dedent(run.output[header.end() :]).strip()
        return HookRun(
            int(header["code"] or 0), output, bool(header["modified"]), not header["ran"]
        )

    def command(self, plant: Plant) -> list[str]:
        config = self.write_config(self.hook.pre_commit_config())
        return ["pre-commit", "run", "--config", config, *self._options(plant)]

    def _options(self, plant: Plant) -> list[str]:
        options = ["--verbose", "--color=never", "--hook-stage", self.trial.stage]
        if plant.message is not None:
            return [*options, "--commit-msg-filename", os.path.join(self.copy.root, MESSAGE_PATH)]
        if files := self._named(plant):
            return [*options, "--files", *files]
        return [*options, *["--all-files"] * self.trial.is_committed]


class Prek(PreCommit):
    """The hook is left alone in its config, which keeps its place in the workspace."""

    def ground(self) -> Mapping[str, bytes]:
        import tomlkit

        config = self.hook.config()
        is_toml = self.listed.path.endswith(".toml")
        text = tomlkit.dumps(json.loads(as_yaml(config))) if is_toml else as_yaml(config)
        return {self.listed.path: text.encode()}

    def run(self, runner: Runner, plant: Plant) -> HookRun:
        return self.read(runner.execute(self.command(plant), self.folder, self.env | {"SKIP": ""}))

    def command(self, plant: Plant) -> list[str]:
        return [self.program, "run", f".:{self.listed.id}", "--no-progress", *self._options(plant)]


class Lefthook(PlainRun):
    takes_up_fixes = False  # it stages them itself, where it is told to

    def variables(self) -> dict[str, str]:
        return self.env | {"LEFTHOOK_OUTPUT": "execution_out,failure,skips"}

    def command(self, plant: Plant) -> list[str]:
        command = [self.program, "run", self.trial.stage, *self.arguments()]
        command += ["--job", self.listed.job, *["--all-files"] * plant.is_everything]
        return [*command, "--no-auto-install", "--no-tty", "--colors", "off", "--skip-lfs"]

    def read(self, run: HookRun) -> HookRun:
        if "no job matching" in run.output:
            return HookRun(0, skipped=True)
        status = re.search(r"exit status (\d+)", run.output) if run.code else None
        said = [
            line.strip() for line in run.output.splitlines() if not re.match(r"\W*[│○✗✓]", line)
        ]
        return HookRun(int(status[1]) if status else run.code, "\n".join(said).strip())


class LintStaged(PlainRun):
    def command(self, plant: Plant) -> list[str]:
        config = self.write_config({self.hook.filters[0].key: self.hook.entry})
        return [self.program, "--config", config, "--verbose", "--no-stash", "--allow-empty"]

    def read(self, run: HookRun) -> HookRun:
        if "could not find any staged files" in run.output or "No staged files" in run.output:
            return HookRun(0, skipped=True)
        said = [line for line in run.output.splitlines() if not re.match(r"\[[A-Z]+\]|[⚠→]", line)]
        return HookRun(127 if "[ENOENT]" in run.output else run.code, "\n".join(said).strip())


def as_yaml(config: Mapping[str, object]) -> str:
    return json.dumps(config, ensure_ascii=False, default=str)


def find_program(name: str, folders: Sequence[str], env: Mapping[str, str]) -> str:
    """A manager of the project's own packages, or else on PATH."""
    own = (os.path.join(folder, "node_modules", ".bin") for folder in folders)
    return shutil.which(name, path=os.pathsep.join([*own, env.get("PATH", "")])) or ""


REAL = {PREK: Prek, LEFTHOOK: Lefthook, LINT_STAGED: LintStaged}
