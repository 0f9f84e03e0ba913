"""lint-staged's commands. A file belongs to the nearest config above it, and to no other."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.checks.filters import Filter
from assay.checks.managers.commands import name_of, own_script, scripts_named, told_apart
from assay.checks.managers.config_files import Computed, as_table, read_config_file
from assay.checks.managers.model import LINT_STAGED, LOCAL, ConfiguredHook, HookFiles
from assay.formats.yaml import Table

_PACKAGE = r"(?:.*/)?package\.(?:json|ya?ml)"
_CONFIG = (
    r"(?:.*/)?(?:\.lintstagedrc(?:\.json|\.ya?ml|\.[cm]?[jt]s)?|lint-staged\.config\.[cm]?[jt]s)"
)


def config_paths(files: HookFiles) -> dict[str, str]:
    """The config of each folder that has one."""
    return {folder: path for folder, (path, _) in _configs(files).items()}


def _configs(files: HookFiles) -> dict[str, tuple[str, Table]]:
    configs: dict[str, tuple[str, Table]] = {}
    packages = [path for path in files.named(_PACKAGE) if files.holds(path, b"lint-staged")]
    for path in (*packages, *files.named(_CONFIG)):
        keys = as_table(files.read(path, read_config_file))
        if path not in packages or LINT_STAGED in keys:
            keys = as_table(keys[LINT_STAGED]) if path in packages else keys
            configs.setdefault(posixpath.dirname(path), (path, keys))
    return configs


def hooks(files: HookFiles) -> Iterator[ConfiguredHook]:
    configs = _configs(files)
    return told_apart(
        hook
        for folder, (path, keys) in sorted(configs.items())
        for hook in _commands(files, path, keys, [other for other in configs if other != folder])
    )


def _commands(
    files: HookFiles, path: str, keys: Table, others: list[str]
) -> Iterator[ConfiguredHook]:
    folder = posixpath.dirname(path)
    start = f"{folder}/" if folder else ""
    nested = [f"^{re.escape(other)}/" for other in others if other and other.startswith(start)]
    keys = as_table(keys["linters"]) if "linters" in keys else keys  # as it was before version 10
    for pattern, written in keys.items():
        line = keys.lines.get(pattern, keys.line)
        own = Filter("lint-staged", [pattern], folder=folder, path=path, line=line, key=pattern)
        if pattern.startswith("../"):
            own = own._replace(include=[posixpath.normpath(start + pattern)], folder="")
        for command, takes_files in _flattened(written, takes_files=True):
            script = own_script(scripts_named(command, folder), files.tree)
            yield ConfiguredHook(
                LOCAL,
                name_of(command, script),
                line,
                Table(line),
                manager=LINT_STAGED,
                path=path,
                command=command,
                command_line=getattr(command, "line", line),
                stages=("pre-commit",),
                folder=folder,
                filters=(own, Filter("regex", exclude=nested)) if nested else (own,),
                takes_files=takes_files,
                script=script,
            )


def _flattened(written: object, *, takes_files: bool) -> Iterator[tuple[str, bool]]:
    """A command that is computed from the file names is an empty string."""
    if isinstance(written, Computed):
        yield from _flattened(written.value, takes_files=False)
    elif isinstance(written, list):
        for item in written:
            yield from _flattened(item, takes_files=takes_files)
    elif written != "git add":
        yield (written if isinstance(written, str) else ""), takes_files
