"""Hook scripts that a repository keeps for other places: a home folder, or its users' projects."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Collection, Iterator

from assay.checks.managers import claude
from assay.checks.managers.commands import stem
from assay.checks.managers.model import ConfiguredHook, HookFiles
from assay.checks.project import Project
from assay.detectors.unwired_guards.agent_hooks.program import FORMS


def shipped_hooks(project: Project, known: Collection[str]) -> Iterator[ConfiguredHook]:
    """Those that settings kept with them name. `known` are the files of the project's own hooks."""
    is_foreign = FORMS.pattern("not-for-claude").search
    paths = [path for path in project.tracked if "hooks" in path or "settings" in path]
    paths = [path for path in paths if not is_foreign(path)]
    scripts = [p for p in paths if p not in known and FORMS.pattern("hook-scripts").fullmatch(p)]
    settings = filter(FORMS.pattern("hook-settings").fullmatch, paths if scripts else ())
    files = HookFiles(project.tree)
    listed = [hook for path in settings for hook in claude.hooks_if_loaded(files, path)]
    for path in scripts:
        named = re.compile(
            rf"(?:/{re.escape(posixpath.basename(path))}| {re.escape(stem(path))})\W?$"
        )
        users = [hook for hook in listed if named.search(hook.command) and not hook.idle]
        if path.startswith(".claude/"):  # the project's own, which it has not switched on
            users = [hook for hook in users if re.search(r"~/|HOME", hook.command)]
        for hook in {hook.stages: hook for hook in users}.values():
            yield hook._replace(command=shlex.quote(f"./{path}"), folder="", script=path)
