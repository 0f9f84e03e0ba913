"""The jobs of a GitLab pipeline, and of the child pipelines that it triggers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from assay.checks import WORDS
from assay.checks.ci import (
    CI,
    OTHER,
    POSIX,
    Job,
    Place,
    Shell,
    Starter,
    Step,
    Variables,
    places_of,
    strings_in,
    table,
)
from assay.checks.filters import Filter
from assay.checks.gitlab.config import Keys, PipelineConfig, Written
from assay.formats.shell import ROOT
from assay.formats.yaml import Table, listed
from assay.repo.text import File

PIPELINE_PATHS = (".gitlab-ci.yml", ".gitlab-ci.yaml")
MUTING = "allow_failure"
_SECTIONS = ("before_script", "script", "after_script")


def read_pipeline(
    path: str, paths: list[str], open_file: Callable[[str], File | None]
) -> list[Job]:
    """A child pipeline is a config of its own, which starts with its trigger's variables."""
    jobs: list[Job] = []
    pipelines: dict[str, tuple[object, Variables]] = {repr(path): (path, {})}
    pending = list(pipelines)
    for key in pending:  # the list grows as it is walked
        config = PipelineConfig(paths, open_file)
        includes, inherited = pipelines[key]
        config.include(includes)
        for reading in _readings(config, inherited):
            jobs.append(reading.job())
            child = table(reading.values, "trigger").get("include")
            if child and repr(child) not in pipelines:
                pipelines[repr(child)] = child, reading.variables
                pending.append(repr(child))
    return jobs


def _readings(config: PipelineConfig, inherited: Variables) -> Iterator[_JobReading]:
    """A hidden job runs only if another extends it, which a file from outside may do."""
    for name in config.entries:
        if name not in WORDS["gitlab-keywords"] and (
            name[:1] != "." or config.has_outside_includes
        ):
            yield _JobReading(config, name, inherited)


class _JobReading:
    def __init__(self, config: PipelineConfig, name: str, inherited: Variables) -> None:
        self.config = config
        self.name = name
        self.place = config.top[name].place
        own = config.keys(name)
        self.inherit = table(own["inherit"].value if "inherit" in own else None)
        shared = {key: config.top[key] for key in _SECTIONS if key in config.top}
        self.keys = self._inherited("default", shared | config.keys("default")) | own
        self.values = {key: written.value for key, written in self.keys.items()}
        self.rules = list(config.items(self.keys.get("rules")))
        self.variables = {"CI_PROJECT_DIR": [ROOT]} | self._variables(inherited)

    def _inherited(self, what: str, keys: Keys) -> Keys:
        wanted = self.inherit.get(what, True)
        return {k: v for k, v in keys.items() if wanted is True or k in listed(wanted)}

    def _variables(self, inherited: Variables) -> Variables:
        """A job's own value replaces a shared one. One under `rules` or a matrix may hold too."""
        shared = self._inherited("variables", self.config.keys("variables"))
        variables = _values({name: written.value for name, written in shared.items()})
        variables |= _values(self.values.get("variables"))
        pipeline_rules = self.config.items(self.config.keys("workflow").get("rules"))
        groups = [table(rule.value, "variables") for rule in (*pipeline_rules, *self.rules)]
        groups += listed(table(self.values, "parallel").get("matrix"))
        for group in (inherited, *map(_values, groups)):
            for name, values in group.items():
                variables[name] = [*variables.get(name, ()), *values]
        return variables

    def job(self) -> Job:
        reports = tuple(table(self.values, "artifacts", "reports"))
        job = Job(self.name, self._steps(), MUTING, reports=reports, place=self.place)
        when = self.values.get("when")
        rules = self.rules or [
            Written(table(self.values, "only"), self.keys.get("only", self).place)
        ]
        automatic = [
            r for r in rules if table(r.value).get("when", when) not in ("never", "manual")
        ]
        allowances = list(map(self._allowance, automatic))
        job.muted = allowances[0] if allowances and all(allowances) else None
        job.is_manual = not automatic or self.name[:1] == "."
        title = f"{self.place.path.rpartition('/')[2]}: {self.name}"
        job.starters = [
            Starter(
                CI, title, self.place, "pipeline", list(_changes(table(rule.value), rule.place))
            )
            for rule in automatic or [Written(None, self.place)]
        ]
        return job

    def _steps(self) -> list[Step]:
        on_windows = "windows" in " ".join(strings_in(self.values.get("tags"))).lower()
        # The runner sets pipefail where the shell has it, and on Windows checks after each command.
        shell = Shell(OTHER) if on_windows else Shell(POSIX, True, True, "bash")
        before, main, after = (list(self.config.items(self.keys.get(key))) for key in _SECTIONS)
        checks_each = {"true", "1"} & {*self.variables.get("FF_ENABLE_BASH_EXIT_CODE_CHECK", ())}
        groups = [[item] for item in before + main] if checks_each else [before + main]
        steps = [_step(items, shell, self.variables) for items in (*groups, after) if items]
        if after:
            steps[-1].is_cleanup = True
        return steps

    def _allowance(self, written: Written) -> Place | None:
        """Where the job is allowed to fail, when this rule starts it."""
        rule, allowed = table(written.value), self.keys.get(MUTING)
        if MUTING in rule:
            allowed = Written(rule[MUTING], written.place._replace(line=rule.lines[MUTING]))
        return allowed.place if allowed and allowed.value in (True, "yes") else None


def _changes(rule: Table, place: Place) -> Iterator[Filter]:
    changes = rule.get("changes")
    patterns = list(strings_in(changes.get("paths") if isinstance(changes, dict) else changes))
    if patterns and getattr(changes, "tag", None) != "!reference":
        line = rule.lines.get("changes", place.line)
        yield Filter("gitlab", patterns, path=place.path, line=line, key="changes")


def _values(group: object) -> Variables:
    return {
        name: list(map(_text, listed(value.get("value") if isinstance(value, dict) else value)))
        for name, value in table(group).items()
    }


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _step(items: list[Written], shell: Shell, variables: Variables) -> Step:
    places = [p for item in items for p in places_of(item.place.path, item.value, item.place.line)]
    script = "\n".join(_text(item.value) for item in items)
    return Step(places, script, (shell,), variables=variables, text=script)
