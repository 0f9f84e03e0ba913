"""Say whether this clone would run its hooks at commit, and how to mend it if not."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator

from assay.checks.managers.model import HUSKY, LEFTHOOK, LOCAL, PRE_COMMIT, PREK
from assay.checks.precommit import read_config
from assay.cli.adoption.fit import STARVED_REMEDY
from assay.cli.adoption.git_hooks import GitHooks, Manager, manager_in_use
from assay.cli.adoption.listed import Listed, commands_of
from assay.cli.adoption.proposal import Proposal
from assay.cli.adoption.source import installed_instead_of
from assay.cli.adoption.survey import run_hook, survey
from assay.cli.adoption.wiring import Check, Wiring
from assay.detectors import all_hooks
from assay.errors import Unreadable, UsageError
from assay.gate.arguments import Parser
from assay.gate.baseline.file import read_baseline
from assay.gate.control_files import user_controls
from assay.gate.gate import Request
from assay.gate.model import FILES
from assay.gate.selection import ALL_FILES
from assay.gate.settings import RULES_HOOK, read_settings_file, settings_for
from assay.gate.terminal import BOLD, GREEN, RED, painter, plural, printable, say, write
from assay.repo.workplace import current_repository
from assay.repo.worktree import WorkTree

# By manager, the variables that list hooks to skip, and the one that switches it off.
_SKIPS = {
    PRE_COMMIT: ["SKIP", "PREK_SKIP"],
    PREK: ["SKIP", "PREK_SKIP"],
    LEFTHOOK: ["LEFTHOOK_EXCLUDE"],
}
_SWITCHES = {HUSKY: "HUSKY", LEFTHOOK: "LEFTHOOK"}


def main(argv: list[str]) -> int:
    Parser("assay doctor", __doc__).parse_args(argv)
    paint, problems = painter(), 0
    for check in _checks(Proposal(current_repository().root)):
        is_problem = bool(check.remedy) and not check.is_warning
        mark = ("FAIL", RED) if is_problem else ("warn", BOLD) if check.remedy else ("ok  ", GREEN)
        write(f"{paint(*mark)}  {printable(check.finding)}")
        if check.remedy:
            say(f"      fix: {check.remedy}")
        problems += is_problem
    if problems:
        say(f"assay doctor: {plural(problems, 'problems')}; this clone would not run its hooks")
    else:
        say("assay doctor: this clone would run its hooks at commit")
    return int(problems > 0)


def _checks(tree: WorkTree) -> Iterator[Check]:
    try:
        config = read_config(tree)
    except Unreadable as error:
        yield Check(error.cause, error.remedy)
        return
    listed = Listed(tree)
    managers = [manager_in_use(tree, listed, GitHooks(tree.root))]
    if config and config.hooks and managers[0].path != config.path:
        managers.append(Manager(config.manager, config.path))
    for manager in managers:
        yield (valid := _valid_config(tree, listed, manager))
        if valid.remedy == "assay init":
            return
        yield from Wiring(tree, listed, manager).checks()
        yield from _environment(listed, manager)
    yield from _our_entries(listed)
    yield (settings := _settings(tree, listed))
    if not settings.remedy:
        yield from _sight(tree, listed)


def _valid_config(tree: WorkTree, listed: Listed, manager: Manager) -> Check:
    path, config = manager.path, listed.config
    hooks = [hook for hook in listed.hooks if f"{hook.path}/".startswith(f"{path}/")]
    if not hooks:
        return Check(f"{path} is missing or lists no hook", "assay init")
    if config and config.path == path and config.manager == PRE_COMMIT:
        from assay.repo.pre_commit_api import config_error

        if cause := config_error(os.path.join(tree.root, path)):
            return Check(f"{path} is not valid: {cause}", f"pre-commit validate-config {path}")
    return Check(f"{path} lists {plural(len(hooks), 'hooks')}")


def _environment(listed: Listed, manager: Manager) -> Iterator[Check]:
    switch = _SWITCHES.get(manager.name, "")
    if os.environ.get(switch) in ("0", "false"):
        yield Check(f"{switch}={os.environ[switch]} switches off every hook", f"unset {switch}")
    names = {name for hook in listed.hooks if hook.path == manager.path for name in hook.names}
    variables = _SKIPS.get(manager.name, ())
    for variable in variables:
        if skipped := names.intersection(map(str.strip, os.environ.get(variable, "").split(","))):
            ids = ", ".join(sorted(skipped))
            yield Check(f"{variable} switches off {ids}", f"unset {variable}")
            return
    if variables:
        yield Check(f"{variables[0]} switches off no hook")


def _our_entries(listed: Listed) -> Iterator[Check]:
    entries = [(hook_id, entry) for hook_id, of_id in listed.entries.items() for entry in of_id]
    for hook_id, entry in entries:
        calls = [call for call in commands_of(entry) if hook_id in call.replace("_", "-")]
        if any("--self-test" in call.split() for call in calls):
            place = f"{entry.path}:{entry.line}"
            yield Check(f"{hook_id} is given --self-test at {place}", "remove it from the `args`")
    commands = [entry.command for _, entry in entries if entry.repo == LOCAL]
    calls_us = listed.checks or any(command.startswith("assay ") for command in commands)
    if calls_us and not shutil.which("assay"):
        yield Check("the hooks call `assay`, which is not on PATH", "add its folder to PATH")
    urls = {entry.repo for _, entry in entries} - {LOCAL}
    for repo in listed.config.keys["repos"] if listed.config else ():
        if repo.get("repo") in urls:
            rev = str(repo.get("rev"))
            if installed := installed_instead_of(rev):
                finding = f"commits run rev {rev}, and this command is {installed}; they may differ"
                remedy = f"install {rev} of {repo['repo']}, or correct `rev`"
                yield Check(finding, remedy, is_warning=True)


def _settings(tree: WorkTree, listed: Listed) -> Check:
    for hook in all_hooks():
        try:
            source = read_settings_file(tree, hook.id)
            if hook.id in listed.entries or source.written_for(hook.id):
                settings_for(hook, source)
            user_controls(tree, hook.id)
        except (UsageError, Unreadable) as error:
            return Check(str(error), f"correct that, then run: assay run {hook.id} --self-test")
    try:
        read_baseline(tree)
    except Unreadable as error:
        return Check(error.cause, error.remedy)
    return Check("the settings are valid")


def _sight(tree: WorkTree, listed: Listed) -> Iterator[Check]:
    """Whether each hook that is listed by name has anything to judge."""
    fits = survey(tree) if listed.entries else {}
    for hook_id, fit in fits.items():
        if fit.starved:
            yield Check(fit.starved, STARVED_REMEDY)
        elif hook_id in listed.entries and fit.takes == FILES and hook_id != RULES_HOOK:
            request = Request(mode=ALL_FILES, folder=tree.root, tree=tree)
            if lack := fit.why_not or run_hook(hook_id, fit, request).lack:
                remedy = "point its `files` or its settings at what it should read, or remove it"
                yield Check(f"{hook_id} judges nothing here: {lack}", remedy)
