"""lefthook's commands, scripts and jobs, after `extends` and the local config are merged in."""

from __future__ import annotations

import fnmatch
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from assay.checks.filters import Filter
from assay.checks.managers.commands import name_of, own_script, scripts_named, stem, told_apart
from assay.checks.managers.config_files import as_table, line_of, read_config_file
from assay.checks.managers.model import LEFTHOOK, LOCAL, ConfiguredHook, HookFiles
from assay.formats.yaml import Table, listed

_CONFIG = r"(?:\.config/|\.)?lefthook{}\.(?:ya?ml|toml|jsonc?)"
_FILES = re.compile(r"""(["']?)\{(?:staged_|push_|all_)?files\}\1""")
_TEMPLATE = re.compile(r"(?<!\$)\{(\w+)\}")
_FILE_TYPES = {"text", "binary", "executable", "symlink"}


class Merged(Table):
    """A table that several files have written, with the file of each key."""

    def __init__(self, line: int = 1) -> None:
        super().__init__(line)
        self.paths: dict[str, str] = {}

    def take(self, keys: Table, path: str) -> Merged:
        for key, value in keys.items():
            if isinstance(value, dict):
                known = self.get(key)
                value = (known if isinstance(known, Merged) else Merged()).take(
                    as_table(value), path
                )
            elif key == "jobs":
                value = _merged_jobs(listed(self.get(key)), listed(value), path)
            elif key == "run" and "{cmd}" in str(value):
                value = value.replace("{cmd}", str(self.get(key, "")))
            self[key], self.paths[key] = value, path
            self.lines[key] = keys.lines.get(key, keys.line)
        return self

    def table(self, key: str) -> Merged:
        found = self.get(key)
        return found if isinstance(found, Merged) else Merged()


def _merged_jobs(jobs: list[Merged], later: list[Any], path: str) -> list[Merged]:
    named = {str(job["name"]): job for job in jobs if "name" in job}
    for keys in map(as_table, later):
        if known := named.get(str(keys.get("name"))):
            known.take(keys, path)
        else:
            jobs.append(Merged(keys.line).take(keys, path))
    return jobs


def config_path(files: HookFiles) -> str:
    """The main config, if there is one."""
    return "".join(files.named(_CONFIG.format(""))[:1])


def hooks(files: HookFiles) -> Iterator[ConfiguredHook]:
    config, seen = Merged(), set[str]()
    for ending in ("", "-local"):
        for path in files.named(_CONFIG.format(ending))[:1]:
            _merge(config, path, files, seen)
    return told_apart(
        _hook(files, config, stage, name, scope)
        for stage in config
        for name, scope in _entries([config.table(stage)])
    )


def _merge(config: Merged, path: str, files: HookFiles, seen: set[str]) -> None:
    seen.add(path)
    keys = files.read(path, read_config_file) or Table()
    config.take(keys, path)
    for pattern in listed(keys.get("extends")):
        for other in fnmatch.filter(files.tracked, posixpath.normpath(str(pattern))):
            if other not in seen:
                _merge(config, other, files, seen)


def _entries(outer: list[Merged]) -> Iterator[tuple[str, list[Merged]]]:
    """Each name, with the tables around it: its git hook's, its groups' and last its own."""
    keys = outer[-1]
    commands, scripts = keys.table("commands"), keys.table("scripts")
    for name in commands:
        if "run" in commands.table(name):
            yield name, [*outer, commands.table(name)]
    for name in scripts:
        script = Table(scripts.lines[name])
        script["script"] = name
        yield stem(name), [*outer, scripts.table(name).take(script, scripts.paths[name])]
    for job in listed(keys.get("jobs")):
        if "group" in job:
            yield from _entries([*outer, job, job.table("group")])
        elif "run" in job or "script" in job:
            yield str(job.get("name", "")), [*outer, job]


def _hook(
    files: HookFiles, config: Merged, stage: str, name: str, scope: Sequence[Merged]
) -> ConfiguredHook:
    keys = scope[-1]
    key = "run" if "run" in keys else "script"
    root = next((str(outer["root"]) for outer in reversed(scope) if outer.get("root")), ".")
    folder = posixpath.normpath(f"/{root}").strip("/")
    command = str(keys[key])
    if key == "script":
        path = posixpath.join(str(config.get("source_dir", ".lefthook")), stage, command)
        path = posixpath.relpath(path, folder or ".")
        command = f"{keys.get('runner', '')} {shlex.quote(path)}".strip()
    command = f"{command} {keys['args']}" if keys.get("args") else command
    values = {str(n): f"${{GIT_HOOK_ARGUMENT_{n}}}" for n in range(4)} | config.table("templates")
    command = _TEMPLATE.sub(lambda found: str(values.get(found[1], found[0]) or ""), command)
    command, takes_files = _FILES.subn('"$@"', command)
    script = own_script(scripts_named(command, folder), files.tree)
    is_filtered = takes_files or (key == "run" and stage in ("pre-commit", "pre-push"))
    return ConfiguredHook(
        LOCAL,
        name or name_of(command, script),
        keys.lines.get("name", keys.lines[key]),
        keys,
        manager=LEFTHOOK,
        path=keys.paths[key],
        command=command,
        command_line=line_of(keys, key),
        shell=("sh",),
        stages=(stage,),
        folder=folder,
        filters=tuple(_filters(config, scope, folder)) if is_filtered else (),
        takes_files=bool(takes_files),
        script=script,
        idle=_idle(name, scope),
        job=str(keys.get("name") or keys.get("script") or name or keys[key]),
    )


def _filters(config: Merged, scope: Sequence[Merged], folder: str) -> Iterator[Filter]:
    """Globs start at the repository's root. Those of a group and its job are alternatives."""
    dialect = "doublestar" if config.get("glob_matcher") == "doublestar" else "lefthook"
    for key in ("root", "glob", "exclude", "file_types"):
        holders = [keys for keys in scope if keys.get(key)]
        if not holders:
            continue
        values = [str(value) for keys in holders for value in listed(keys[key])]
        base = Filter(dialect, path=holders[-1].paths[key], line=holders[-1].lines[key], key=key)
        # A `files` command may list anything, tracked or not.
        base = base._replace(may_be_empty=any(keys.get("files") for keys in scope))
        if key == "root":
            yield base._replace(dialect="regex", folder=folder)
        elif key == "glob":
            yield base._replace(include=values)
        elif key == "exclude":  # before lefthook 2, one string was a regular expression
            is_regex = isinstance(holders[-1][key], str) and re.search(r"[$^|\\]", values[-1])
            yield base._replace(dialect="regex" if is_regex else dialect, exclude=values)
        else:
            negated = [value[4:] for value in values if value.startswith("not ")]
            types = [value for value in values if value in _FILE_TYPES]
            yield base._replace(types=types, exclude_types=negated)


def _idle(name: str, scope: Sequence[Merged]) -> str:
    if any(keys.get("skip") is True or keys.get("only") is False for keys in scope):
        return "it is always skipped"
    tags = {name, *(str(tag) for keys in scope for tag in listed(keys.get("tags")))}
    is_excluded = not tags.isdisjoint(map(str, listed(scope[0].get("exclude_tags"))))
    return "`exclude_tags` leaves it out" if is_excluded else ""
