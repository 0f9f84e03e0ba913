"""GitHub Actions workflows and composite actions, with the shell that runs each step."""

from __future__ import annotations

import re

from assay.checks.ci import (
    CMD,
    OTHER,
    POSIX,
    POWERSHELL,
    Job,
    Place,
    Shell,
    Step,
    Variables,
    places_of,
    strings_in,
    table,
)
from assay.errors import Unreadable
from assay.formats.yaml import Table, listed, read_yaml
from assay.repo.text import EXCLUDE_IT, File

WORKFLOW = re.compile(r"\.(?:github|gitea|forgejo)/workflows/[^/]+\.ya?ml")
MUTING = "continue-on-error"
_EXPRESSION = re.compile(r"\$\{\{((?:(?!\$\{\{|\}\}).)*)\}\}", re.DOTALL)
_WINDOWS = re.compile(r"windows|(?<![a-z])win(?![a-z])", re.IGNORECASE)
_DEFAULT = Shell(POSIX, errexit=True)  # `bash -e {0}`; in a container, `sh -e {0}`
_NAMED = {"bash": Shell(POSIX, errexit=True, pipefail=True), "sh": _DEFAULT}
_LANGUAGES = {"pwsh": POWERSHELL, "powershell": POWERSHELL, "cmd": CMD}


def read_workflow(file: File) -> list[Job]:
    top = next(iter(read_yaml(file)), None)
    if not isinstance(top, Table) or not {"on", "jobs"} & {*top}:
        return []  # commented out, or the settings of some action
    if not table(top, "jobs"):
        raise Unreadable(file.path, "is a workflow with no `jobs`", f"correct it, or {EXCLUDE_IT}")
    jobs = []
    for name, keys in top["jobs"].items():
        if isinstance(keys, Table) and _literal(keys.get("if")) != "false":
            # A job that calls a reusable workflow is its own single step.
            written = [keys] if "uses" in keys else listed(keys.get("steps"))
            steps = _Context(file.path, top, keys).steps(written)
            outputs = " ".join(strings_in(keys.get("outputs")))
            jobs.append(Job(name, steps, MUTING, _muted(file.path, keys), outputs))
    return jobs


def read_action(file: File) -> Job:
    """A composite action's steps. For another kind, a step that names the files that it runs."""
    top = table(next(iter(read_yaml(file)), None))
    runs = table(top, "runs")
    steps = _Context(file.path, top, Table()).steps(listed(runs.get("steps")))
    if "steps" not in runs:
        named = "\n".join(strings_in(runs, frozenset({"using"})))
        steps = [Step([Place(file.path, runs.line)], named, folder=file.path.rpartition("/")[0])]
    return Job(file.path, steps, MUTING, hands_on=" ".join(strings_in(top.get("outputs"))))


def _literal(value: object) -> str:
    return str(value).strip().removeprefix("${{").removesuffix("}}").strip().lower()


def _muted(path: str, keys: Table) -> Place | None:
    """An expression lets some runs fail on purpose and holds the others to account."""
    return Place(path, keys.lines[MUTING]) if _literal(keys.get(MUTING)) == "true" else None


class _Context:
    """What a step inherits from its job and its workflow."""

    def __init__(self, path: str, top: Table, job: Table) -> None:
        self.path = path
        self.job = job
        self.defaults = {**table(top, "defaults", "run"), **table(job, "defaults", "run")}
        self.env = {**table(top, "env"), **table(job, "env")}
        self.values: Variables = {}
        matrix = table(job, "strategy", "matrix")
        self._add("matrix", {k: v for k, v in matrix.items() if k not in ("include", "exclude")})
        for left_out in map(table, listed(matrix.get("exclude"))):
            for key in left_out if len(left_out) == 1 else ():  # with more keys, some legs stay
                values = self.values.get(f"matrix.{key}", [])
                values[:] = [value for value in values if value != str(left_out[key])]
        self._add("matrix", matrix.get("include"))

    def _add(self, name: str, value: object) -> None:
        for item in listed(value):
            if isinstance(item, dict):
                for key in item:
                    self._add(f"{name}.{key}", item[key])
            elif "${{" not in str(item):
                self.values.setdefault(name, []).append(str(item))

    def steps(self, written: list[object]) -> list[Step]:
        tables = (keys for keys in written if isinstance(keys, Table))
        return [self._step(keys) for keys in tables if _literal(keys.get("if")) != "false"]

    def _step(self, keys: Table) -> Step:
        variables: Variables = {}
        env = self.env | table(keys, "env")

        def as_variable(match: re.Match[str]) -> str:
            expression = match[1].strip()
            if expression.startswith("env.") and expression[4:].isidentifier():
                return f"${{{expression[4:]}}}"
            name = "__" + re.sub(r"\W", "_", expression, flags=re.ASCII)
            if self.values.get(expression):
                variables[name] = self.values[expression]
            elif "||" in expression:
                variables[name] = [*re.findall(r"(?:&&|\|\|)\s*'([^']*)'", expression), "${_}"]
            return f"${{{name}}}" + "\\\n" * match[0].count("\n")

        def plain(value: object) -> str:
            return _EXPRESSION.sub(as_variable, "" if value is None else str(value))

        variables.update({name: [plain(value)] for name, value in env.items()})
        return Step(
            places_of(self.path, keys.get("run", keys.get("uses")), keys.line),
            script=plain(keys.get("run")),
            shells=self._shells(keys, "pipefail" in str(env.get("SHELLOPTS"))),
            folder=plain(keys.get("working-directory", self.defaults.get("working-directory"))),
            variables=variables,
            id=str(keys.get("id", "")),
            uses=str(keys.get("uses", "")),
            inputs={name: plain(value) for name, value in table(keys, "with").items()},
            muted=_muted(self.path, keys),
            text="\n".join(strings_in(keys, frozenset({"name"}))),
        )

    def _shells(self, keys: Table, inherits_pipefail: bool) -> tuple[Shell, ...]:
        if written := keys.get("shell", self.defaults.get("shell")):
            shells = [_shell(name) for name in self._alternatives(str(written))]
        else:
            shells = self._default_shells(str(keys.get("if", "")))
        return tuple({s._replace(pipefail=s.pipefail or inherits_pipefail): 0 for s in shells})

    def _alternatives(self, text: str) -> list[str]:
        names = re.findall(r"matrix(?:\.[\w-]+)+", text)
        return [value for name in names for value in self.values.get(name, ())] or [text]

    def _default_shells(self, condition: str) -> list[Shell]:
        labels = " ".join(strings_in(self.job.get("runs-on")))
        windows = {bool(_WINDOWS.search(runner)) for runner in self._alternatives(labels)}
        if "container" in self.job and len(windows) == 1:
            windows = {False}
        elif labels.lower().startswith("windows"):
            windows = {True}
        elif len(windows) > 1 and re.search(r"runner\.os|matrix\.", condition):
            asks_for_it = r"(?:==|(?<!!)(?:startsWith|contains)\([\w.-]+,)\s*'win"
            windows = {bool(re.search(asks_for_it, condition, re.IGNORECASE))}
        return [Shell(POWERSHELL) if is_windows else _DEFAULT for is_windows in sorted(windows)]


def _shell(written: str) -> Shell:
    """A keyword brings its own options. A template such as `bash -l {0}` has only its own."""
    if written in _NAMED:
        return _NAMED[written]
    program, *options = written.split() or [""]
    program = re.split(r"[/\\]", program)[-1].removesuffix(".exe")
    if program not in ("bash", "sh", "zsh", "dash"):
        return Shell(_LANGUAGES.get(program, OTHER))
    errexit = any(re.fullmatch(r"-[a-df-z]*e[a-z]*|errexit", option) for option in options)
    return Shell(POSIX, errexit, "pipefail" in options)
