"""GitHub Actions workflows and composite actions, with the shell that runs each step."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.checks.ci import (
    CI,
    POSIX,
    POWERSHELL,
    UNKNOWN,
    Job,
    Place,
    Reason,
    Shell,
    Starter,
    Step,
    Variables,
    places_of,
    shell_of,
    strings_in,
    table,
)
from assay.checks.filters import Filter
from assay.checks.github.expressions import EXPRESSION, OPEN
from assay.checks.github.legs import Leg, Legs, value_in
from assay.checks.github.validity import rejections
from assay.errors import Unreadable
from assay.formats.shell import ROOT
from assay.formats.yaml import Table, listed, read_yaml
from assay.repo.text import EXCLUDE_IT, File

WORKFLOW = re.compile(r"\.(?:github|gitea|forgejo)/workflows/[^/]+\.ya?ml")
MUTING = "continue-on-error"
_HOSTED = re.compile(r"(?:ubuntu|macos)-(?:latest|[\d.]+)")
_DEFAULT = Shell(POSIX, errexit=True, program="bash")  # in a container it is `sh -e`
# A keyword brings its own options. A template such as `bash -l {0}` has only its own.
_NAMED = {"bash": _DEFAULT._replace(pipefail=True), "sh": _DEFAULT._replace(program="sh")}


def read_workflow(file: File) -> list[Job]:
    top = next(iter(read_yaml(file)), None)
    if not isinstance(top, Table) or not {"on", "jobs"} & {*top}:
        return []  # commented out, or the settings of some action
    if not table(top, "jobs"):
        raise Unreadable(file.path, "is a workflow with no `jobs`", f"correct it, or {EXCLUDE_IT}")
    events = _events(file.path, top.get("on"))
    jobs = [
        _job(file.path, name, top, events)
        for name, keys in top["jobs"].items()
        if isinstance(keys, Table) and not _is_off(keys)
    ]
    if jobs and file.path.startswith(".github/") and (fault := next(rejections(top), None)):
        jobs[0].rejected = Reason(Place(file.path, fault[0]), fault[1])
    return jobs


def _events(path: str, on: object) -> dict[str, list[Filter]]:
    events: dict[str, list[Filter]] = {}
    for event in on if isinstance(on, dict) else map(str, listed(on)):
        keys, filters = table(on, event), events.setdefault(event, [])
        for key in (key for key in ("paths", "paths-ignore") if key in keys):
            patterns = list(strings_in(keys[key]))
            include, exclude = (patterns, []) if key == "paths" else ([], patterns)
            filters.append(
                Filter("github", include, exclude, path=path, line=keys.lines[key], key=key)
            )
    return events


def _job(path: str, name: str, top: Table, events: dict[str, list[Filter]]) -> Job:
    keys, place = top["jobs"][name], Place(path, top["jobs"].lines[name])
    context = _JobContext(path, top, keys, Legs(keys, top["jobs"], list(events)))
    # A job that calls a reusable workflow is its own single step.
    steps = list(context.steps([keys] if "uses" in keys else keys.get("steps")))
    job = Job(name, steps, MUTING, context.muted(keys, context.legs.all), place=place)
    job.hands_on = " ".join(strings_in(keys.get("outputs")))
    job.title, job.condition = str(keys.get("name", "")), str(keys.get("if", ""))
    job.is_bare = "container" not in keys and bool(_HOSTED.fullmatch(str(keys.get("runs-on"))))
    job.has_environment = "environment" in keys
    job.needs = [str(need) for need in listed(keys.get("needs"))]
    job.defaults = _defaults(
        table(top, "on", "workflow_dispatch"), table(top, "on", "workflow_call")
    )
    title = f"{posixpath.basename(path)}: {name}"
    job.starters = [Starter(CI, title, place, *event) for event in (events or {"": []}).items()]
    return job


def read_action(file: File) -> Job:
    """A composite action's steps. For another kind, a step that names the files that it runs."""
    top = table(next(iter(read_yaml(file)), None))
    runs, place = table(top, "runs"), Place(file.path, table(top, "runs").line)
    context = _JobContext(file.path, top, Table(), Legs(Table(), Table(), ()))
    steps = list(context.steps(runs.get("steps")))
    if "steps" not in runs:
        named = "\n".join(strings_in(runs, frozenset({"using"})))
        steps = [Step([place], named, folder=posixpath.dirname(file.path), is_guess=True)]
    outputs = " ".join(strings_in(top.get("outputs")))
    return Job(file.path, steps, MUTING, hands_on=outputs, place=place, defaults=_defaults(top))


def _defaults(*owners: Table) -> Variables:
    inputs = (item for owner in owners for item in table(owner, "inputs").items())
    return {
        _variable(f"inputs.{name}"): [EXPRESSION.sub(UNKNOWN, _text(table(keys).get("default")))]
        for name, keys in inputs
    }


def _variable(expression: str) -> str:
    return "__" + re.sub(r"\W", "_", expression, flags=re.ASCII)


def _text(value: object) -> str:
    if value is OPEN or isinstance(value, list | dict):
        return UNKNOWN
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _is_off(keys: Table) -> bool:
    return _text(keys.get("if")).strip("${ }\n").lower() == "false"


def _flattened(written: object) -> Iterator[Table]:
    for keys in listed(written):
        if isinstance(keys, Table) and not _is_off(keys):
            yield from _flattened(keys["parallel"]) if "parallel" in keys else [keys]


class _JobContext:
    """What a step inherits from its job and its workflow."""

    def __init__(self, path: str, top: Table, job: Table, legs: Legs) -> None:
        self.path = path
        self.job = job
        self.legs = legs
        self.defaults = {**table(top, "defaults", "run"), **table(job, "defaults", "run")}
        self.env = {**table(top, "env"), **table(job, "env")}
        self.ids: set[str] = set()
        self.checkout = self._checkout()
        workspace = UNKNOWN if self.checkout else ROOT
        action = f"{ROOT}/{posixpath.dirname(path)}"
        self.places = {"github.workspace": workspace, "github.action_path": action}
        self.env |= {"GITHUB_WORKSPACE": workspace, "GITHUB_ACTION_PATH": action}

    def _checkout(self) -> str:
        """Where in the workspace this repository is put, if not at its top."""
        steps = _flattened(self.job.get("steps"))
        given = [table(s, "with") for s in steps if "actions/checkout" in str(s.get("uses"))]
        ours = [keys for keys in given if "${{" in str(keys.get("repository", "${{"))]
        paths = [str(keys.get("path") or "").strip("./") for keys in ours]
        return min(paths, key=len, default=UNKNOWN if given else "")

    def steps(self, written: object) -> Iterator[Step]:
        dead = self._dead(self.job)
        for keys in _flattened(written):
            legs = self.legs.where(keys["if"], self.ids) if "if" in keys else self.legs.all
            step = self._step(keys, legs or self.legs.all)
            step.dead = dead or (None if legs else self._dead(keys))
            self.ids.add(step.id.lower())
            yield step

    def _dead(self, keys: Table) -> Reason | None:
        names = self.legs.fixed_names(keys.get("if", ""), self.ids)
        if not names or self.legs.where(keys["if"], self.ids):
            return None
        return Reason(Place(self.path, keys.lines["if"]), ", ".join(names))

    def muted(self, keys: Table, legs: list[Leg]) -> Place | None:
        """An expression may let some runs fail on purpose, and hold the others to account."""
        answers = (a for leg in legs for a in self.legs.answers(keys[MUTING], leg, self.ids))
        return Place(self.path, keys.lines[MUTING]) if MUTING in keys and all(answers) else None

    def _step(self, keys: Table, legs: list[Leg]) -> Step:
        variables: Variables = {}
        env = self.env | table(keys, "env")

        def as_variable(match: re.Match[str]) -> str:
            expression = match[1].strip()
            name = _variable(expression)
            if expression in self.places:
                return self.places[expression]
            if expression.startswith("env.") and expression[4:].isidentifier():
                name = expression[4:]
            elif re.fullmatch(r"matrix(?:\.[\w-]+)+", expression):
                values = [value_in(leg, expression) for leg in legs]
                if any(value is not None for value in values):
                    variables[name] = list(dict.fromkeys(map(_text, values)))
            elif "||" in expression:
                variables[name] = [*re.findall(r"(?:&&|\|\|)\s*'([^']*)'", expression), UNKNOWN]
            return f"${{{name}}}" + "\\\n" * match[0].count("\n")

        def plain(value: object) -> str:
            return EXPRESSION.sub(as_variable, _text(value))

        variables.update({name: [plain(value)] for name, value in env.items()})
        folder = plain(keys.get("working-directory", self.defaults.get("working-directory")))
        if self.checkout:
            before, inside, after = f"/{folder}/".partition(f"/{self.checkout}/")
            folder = after if inside and before in ("", "/.", f"/{UNKNOWN}") else UNKNOWN
        shells = (self._shell(keys, leg) for leg in legs)
        if "pipefail" in str(env.get("SHELLOPTS")):
            shells = (shell._replace(pipefail=True) for shell in shells)
        return Step(
            places_of(self.path, keys.get("run", keys.get("uses")), keys.line),
            script=plain(keys.get("run")),
            shells=tuple(sorted({*shells}, key=lambda shell: (shell.language != POSIX, shell))),
            folder=folder,
            variables=variables,
            id=str(keys.get("id", "")),
            uses=str(keys.get("uses", "")),
            inputs={name: plain(value) for name, value in table(keys, "with").items()},
            muted=self.muted(keys, legs),
            text="\n".join(strings_in(keys, frozenset({"name"}))),
            name=str(keys.get("name", "")),
            start=Place(self.path, keys.line),
            condition=str(keys.get("if", "")),
        )

    def _shell(self, keys: Table, leg: Leg) -> Shell:
        if written := keys.get("shell", self.defaults.get("shell")):
            written = self.legs.filled(str(written), leg)
            return _NAMED.get(written) or shell_of(written.split())
        if self.legs.system(leg) == "Windows":
            return Shell(POWERSHELL, program="pwsh")
        return _NAMED["sh"] if "container" in self.job else _DEFAULT
