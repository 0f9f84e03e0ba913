"""A GitLab pipeline, with its local includes, `extends` and `!reference` resolved."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from assay.checks.ci import (
    OTHER,
    POSIX,
    Job,
    Place,
    Shell,
    Step,
    Variables,
    places_of,
    strings_in,
    table,
)
from assay.formats.yaml import Items, Table, listed, read_yaml
from assay.repo.globs import Globs
from assay.repo.text import File

PIPELINE_PATHS = (".gitlab-ci.yml", ".gitlab-ci.yaml")
MUTING = "allow_failure"
_NOT_JOBS = {"default", "include", "spec", "stages", "variables", "workflow", "image", "cache"}
_SECTIONS = ("before_script", "script", "after_script")
_NESTING_LIMIT = 11  # GitLab's own, for `extends`
_INPUT = re.compile(r"\$\[\[[^\]\n]*\]\]")


class Written(NamedTuple):
    value: Any
    place: Place


class GitLabPipeline:
    """`open_file` gives None for a file that is not there."""

    def __init__(self, path: str, paths: list[str], open_file: Callable[[str], File | None]):
        self._paths = paths
        self._open = open_file
        self._seen: set[str] = set()
        self._top: dict[str, Written] = {}
        self._entries: dict[str, dict[str, Written]] = {}
        self._extended: dict[str, dict[str, Written]] = {}
        self._budget = 100_000  # script lines, against references that multiply
        self.has_outside_includes = False
        self._include(path)

    def _include(self, path: str) -> None:
        file = None if path in self._seen else self._open(path)
        self._seen.add(path)
        for top in map(table, read_yaml(file) if file else ()):
            children = (table(keys, "trigger").get("include") for keys in top.values())
            for item in (
                item for group in (top.get("include"), *children) for item in listed(group)
            ):
                self._follow(item.get("local") if isinstance(item, dict) else item)
            for name, keys in top.items():
                self._top[name] = Written(keys, Place(path, top.lines[name]))
                if isinstance(keys, Table):
                    own = {k: Written(v, Place(path, keys.lines[k])) for k, v in keys.items()}
                    self._entries.setdefault(name, {}).update(own)

    def _follow(self, local: object) -> None:
        if not isinstance(local, str) or "://" in local:
            self.has_outside_includes = True
            return
        pattern = re.sub(r"\$\{?\w+\}?", "*", local.removeprefix("./").lstrip("/"))
        globs = Globs(["/" + pattern.replace("**.", "**/*.")])
        for path in [p for p in self._paths if p in globs] if "*" in pattern else [pattern]:
            self._include(path)

    def _keys(self, name: str) -> dict[str, Written]:
        if name not in self._extended:
            self._extended[name] = {}  # ends a cycle
            own, merged = self._entries.get(name, {}), {}
            for parent in listed(own["extends"].value) if "extends" in own else ():
                merged.update(self._keys(str(parent)))
            self._extended[name] = merged | own
        return self._extended[name]

    def _items(self, written: Written | None, depth: int = 0) -> Iterator[Written]:
        """A list that may nest and refer to others, as its single items."""
        self._budget -= 1
        if written is None or depth > _NESTING_LIMIT or self._budget < 0:
            return
        value = written.value
        if isinstance(value, Items) and value.tag == "!reference" and value:
            name, *keys = map(str, value)
            found = self._keys(name).get(keys[0]) if keys else self._top.get(name)
            if found and keys[1:]:
                found = found._replace(value=table(found.value, *keys[1:-1]).get(keys[-1]))
            yield from self._items(found or written._replace(value="${_}"), depth + 1)
        elif isinstance(value, list):
            for item in value:
                yield from self._items(written._replace(value=item), depth + 1)
        elif value is not None:
            yield written

    def jobs(self) -> list[Job]:
        """A hidden job runs only if another extends it, which a file from outside may do."""
        names = [name for name in self._entries if name not in _NOT_JOBS]
        hidden = [name for name in names if name[:1] == "." and self.has_outside_includes]
        return [self._job(name) for name in names if name[:1] != "." or name in hidden]

    def _job(self, name: str) -> Job:
        inherited = {key: self._top[key] for key in _SECTIONS if key in self._top}
        keys = inherited | self._keys("default") | self._keys(name)
        values = {key: written.value for key, written in keys.items()}
        variables = self._variables(values)
        on_windows = "windows" in " ".join(strings_in(values.get("tags"))).lower()
        # The runner sets pipefail where the shell has it, and on Windows checks after each command.
        shell = Shell(OTHER) if on_windows else Shell(POSIX, errexit=True, pipefail=True)
        before, main, after = (list(self._items(keys.get(section))) for section in _SECTIONS)
        checks_each = {"true", "1"} & {*variables.get("FF_ENABLE_BASH_EXIT_CODE_CHECK", ())}
        groups = [[item] for item in before + main] if checks_each else [before + main]
        steps = [_step(items, shell, variables) for items in (*groups, after) if items]
        if after:
            steps[-1].is_cleanup = True
        job = Job(name, steps, MUTING, reports=tuple(table(values, "artifacts", "reports")))
        job.muted, job.is_manual = self._allowance(keys)
        job.is_manual |= name[:1] == "."
        return job

    def _variables(self, values: dict[str, Any]) -> Variables:
        shared = {name: written.value for name, written in self._keys("variables").items()}
        variables: Variables = {}
        matrix = listed(table(values, "parallel").get("matrix"))
        # Jobs override each other's variables by `extends` and `rules`, so each value may hold.
        for group in (shared, values.get("variables"), *matrix):
            for name, value in table(group).items():
                given = listed(value.get("value") if isinstance(value, dict) else value)
                texts = (str(v).lower() if isinstance(v, bool) else str(v) for v in given)
                variables.setdefault(name, []).extend(texts)
        return variables

    def _allowance(self, keys: dict[str, Written]) -> tuple[Place | None, bool]:
        """Where the job is allowed to fail under all of its rules, and whether it is manual."""
        when = keys["when"].value if "when" in keys else ""
        rules = list(self._items(keys.get("rules"))) or [Written({}, Place("", 0))]
        places = []
        for written in rules:
            rule = table(written.value)
            if rule.get("when", when) in ("never", "manual"):
                continue
            if MUTING in rule:
                own = Written(rule[MUTING], written.place._replace(line=rule.lines[MUTING]))
            allowed = own if MUTING in rule else keys.get(MUTING)
            places.append(allowed.place if allowed and allowed.value in (True, "yes") else None)
        return places[0] if places and all(places) else None, not places


def _step(items: list[Written], shell: Shell, variables: Variables) -> Step:
    places = [p for item in items for p in places_of(item.place.path, item.value, item.place.line)]
    texts = (str(i.value).lower() if isinstance(i.value, bool) else str(i.value) for i in items)
    script = _INPUT.sub("${_}", "\n".join(texts))
    return Step(places, script, (shell,), variables=variables, text=script)
