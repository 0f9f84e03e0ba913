"""Claude Code hooks that never run. It says little or nothing, and lets the agent carry on."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from assay.checks.ci import Place
from assay.checks.managers import claude
from assay.checks.managers.commands import stem
from assay.checks.managers.model import CLAUDE_CODE, ConfiguredHook
from assay.checks.managers.sources import sources_of
from assay.detectors.unwired_guards.starts.set_up import (
    CANNOT_START,
    DOCUMENTS,
    FORMS,
    NEVER_STARTED,
    SetUp,
)
from assay.gate.model import Finding

PLUGIN_ROOT = "CLAUDE_PLUGIN_ROOT"


def agent_hook(set_up: SetUp, hook: ConfiguredHook) -> Iterator[Finding]:
    is_in_a_plugin = PLUGIN_ROOT in claude.folder_variables(hook)
    if hook.idle:
        if hook.idle != claude.NEVER_LOADED or not _is_a_copy(set_up, hook):
            message = f"a hook in {hook.path} never runs: {hook.idle}"
            yield set_up.finding(hook, NEVER_STARTED, message)
    elif not is_in_a_plugin and re.search(rf'\$\{{?{PLUGIN_ROOT}\}}?"?/', hook.command):
        message = f"only a plugin's hook is given ${PLUGIN_ROOT}; use $CLAUDE_PROJECT_DIR"
        yield set_up.finding(hook, CANNOT_START, message)
    elif found := FORMS.pattern("unset-folder").search(hook.command):
        message = f'`{found[1] or found[2]}` leads to no folder here; write "$CLAUDE_PROJECT_DIR"'
        yield set_up.finding(hook, CANNOT_START, message)
    elif not is_in_a_plugin or PLUGIN_ROOT in hook.command:  # else it runs in another project
        yield from _scripts(set_up, hook)
        yield from _on_one_machine(set_up, hook)


def _scripts(set_up: SetUp, hook: ConfiguredHook) -> Iterator[Finding]:
    """A script that is looked for first is someone's own, unless it was tracked once."""
    is_optional = re.search(r"(?:\[|test) +!? *-[efxd] ", hook.command)
    for path, direct in claude.scripts_of(hook):
        if set_up.is_gone(path) and (not is_optional or set_up.project.tree.once_tracked([path])):
            message = f"this hook runs {path}, which is not there; correct the path, or restore it"
            yield set_up.finding(hook, CANNOT_START, message)
        elif direct and set_up.lacks_executable_bit(path):
            yield set_up.not_executable(hook, path, "Claude Code carries on without it")


def _on_one_machine(set_up: SetUp, hook: ConfiguredHook) -> Iterator[Finding]:
    """Shared settings that lead into one person's home folder."""
    found = FORMS.pattern("runs-in-a-home").search(hook.command)
    if found and not hook.path.endswith(".local.json"):
        home = "".join(found.groups(""))
        message = f"this hook needs {home}, which only one machine has; use $CLAUDE_PROJECT_DIR"
        yield set_up.finding(hook, CANNOT_START, message)


def _is_a_copy(set_up: SetUp, hook: ConfiguredHook) -> bool:
    """Whether its file is a template, is merged in by a script, or repeats a hook that runs."""
    name = posixpath.basename(hook.path)
    if not FORMS.pattern("meant-to-load").fullmatch(name):
        return True
    live = (other for other in set_up.hooks if other.manager == CLAUDE_CODE and not other.idle)
    if any((other.script or other.command) == (hook.script or hook.command) for other in live):
        return True
    readers = set_up.holding(hook.path[hook.path.rfind(".claude") :]).items()
    return any(not path.endswith(DOCUMENTS) and "settings" in text for path, text in readers)


def unlisted_guards(set_up: SetUp) -> Iterator[Finding]:
    """Unless each user's own settings may list it: the project has none, or speaks of those."""
    project, scripts = set_up.project, set_up.inventory.files.under(".claude/hooks")
    hooks = [hook for hook in set_up.hooks if hook.manager == CLAUDE_CODE]
    if not scripts or not any(hook.path == ".claude/settings.json" for hook in hooks):
        return
    if set_up.holding("~/.claude/hooks", "~/.claude/settings"):
        return
    own = (source for hook in hooks for source in sources_of(hook, project.tracked, project.text))
    listed = "\n".join(source.text for source in own)
    for path in filter(FORMS.pattern("hook-script").fullmatch, scripts):
        text, name = project.text(path), stem(path)
        is_a_guard = "tool_input" in text and FORMS.pattern("refuses").search(text)
        if is_a_guard and name not in listed:
            others = {
                other: project.text(other) for other in scripts if name in project.text(other)
            }
            users = (others | set_up.holding(name)).keys() - {path}
            if all("test" in user for user in users):  # a document may offer it as an option
                message = (
                    f"no settings file lists {path}; add it to .claude/settings.json, or delete it"
                )
                yield project.finding(Place(path, 1), "", NEVER_STARTED, message)
