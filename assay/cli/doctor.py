"""Say whether this clone would run its hooks at commit, and how to mend it if not."""

from __future__ import annotations

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from assay.checks.listing import our_entries
from assay.checks.precommit import CONFIG_PATH, Config, read_config, stage_names
from assay.detectors import all_hooks, load_hook
from assay.errors import Unreadable, UsageError
from assay.gate.arguments import Parser
from assay.gate.control_files import user_controls
from assay.gate.model import MESSAGE
from assay.gate.settings import read_settings_file, settings_for
from assay.gate.terminal import GREEN, RED, painter, plural, printable, say, write
from assay.repo.git import git
from assay.repo.workplace import current_repository
from assay.repo.worktree import WorkTree

# The script that pre-commit or prek installs, or one of the user's own that calls either.
_RUNS_THE_CONFIG = re.compile(
    r"^[^#\n]*(?:hook-impl|\b(?:pre[-_]commit|prek)\b[\"']? +run\b)", re.MULTILINE
)


class Check(NamedTuple):
    """Something that was looked at. It is a problem if there is a remedy."""

    finding: str
    remedy: str = ""


def main(argv: list[str]) -> int:
    Parser("assay doctor", __doc__).parse_args(argv)
    paint, problems = painter(), 0
    for check in _checks(current_repository()):
        mark = paint("FAIL", RED) if check.remedy else paint("ok  ", GREEN)
        write(f"{mark}  {printable(check.finding)}")
        if check.remedy:
            problems += 1
            say(f"      fix: {check.remedy}")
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
    if config is None or not config.hooks:
        yield Check(f"{CONFIG_PATH} is missing or lists no hook", "assay init")
        return
    yield _valid_config(tree, config)
    yield from _git_hooks(tree, _stages(config))
    yield _skip(config)
    yield _settings(tree, config)


def _valid_config(tree: WorkTree, config: Config) -> Check:
    from assay.repo.pre_commit_api import config_error

    if cause := config_error(os.path.join(tree.root, config.path)):
        return Check(
            f"{config.path} is not valid: {cause}", "pre-commit validate-config " + config.path
        )
    return Check(f"{config.path} lists {plural(len(config.hooks), 'hooks')}")


def _stages(config: Config) -> list[str]:
    """The git hooks that the config needs."""
    ours = {id(e): load_hook(i) for i, entries in our_entries(config).items() for e in entries}
    needed = stage_names(config.keys.get("default_install_hook_types"))
    by_default = stage_names(config.keys.get("default_stages")) or ["pre-commit"]
    for entry in config.hooks:
        hook = ours.get(id(entry))
        in_manifest = ["commit-msg" if hook.takes == MESSAGE else "pre-commit"] if hook else []
        needed += stage_names(entry.keys.get("stages")) or in_manifest or by_default
    return [stage for stage in dict.fromkeys(needed) if stage != "manual"]


def _git_hooks(tree: WorkTree, stages: list[str]) -> Iterator[Check]:
    if not stages:
        yield Check("every hook is on the manual stage", "add pre-commit to a hook's `stages`")
    where = git(tree.root, "rev-parse", "--git-path", "hooks").removesuffix(b"\n")
    folder = Path(tree.root, os.fsdecode(where))
    setting = git(tree.root, "config", "--show-scope", "core.hooksPath", accepted=(0, 1))
    scope, _, hooks_path = os.fsdecode(setting).rstrip("\n").partition("\t")
    for stage in stages:
        check = _git_hook(folder / stage, stage)
        if scope and check.remedy.startswith("pre-commit install"):
            # pre-commit refuses to install while the setting stands.
            unset = f"git config --{scope} --unset-all core.hooksPath"
            check = Check(
                f"core.hooksPath is {hooks_path}, and {check.finding}", f"{unset} && {check.remedy}"
            )
        yield check


def _git_hook(path: Path, stage: str) -> Check:
    install = "pre-commit install" + ("" if stage == "pre-commit" else f" --hook-type {stage}")
    if not path.is_file():
        return Check(f"the {stage} git hook is not installed", install)
    if not os.access(path, os.X_OK):
        return Check(
            f"the {stage} git hook is not executable", f"chmod +x {shlex.quote(str(path))}"
        )
    # husky's hooks in .husky/_ hand over to the scripts in the folder above.
    scripts = [path, path.parent.parent / stage] if path.parent.name == "_" else [path]
    text = "\n".join(s.read_text("utf-8", "replace") for s in scripts if s.is_file())
    if not _RUNS_THE_CONFIG.search(text):
        return Check(f"the {stage} git hook does not run pre-commit", install)
    python = re.search(r"^INSTALL_PYTHON='?(.*?)'?$", text, re.MULTILINE)
    if python and not (os.access(python[1], os.X_OK) or shutil.which("pre-commit")):
        return Check(f"the {stage} git hook needs {python[1]}, which is gone", install)
    return Check(f"the {stage} git hook is installed")


def _skip(config: Config) -> Check:
    for variable in ("SKIP", "PREK_SKIP"):
        listed = {name.strip() for name in os.environ.get(variable, "").split(",")}
        if skipped := sorted(listed.intersection(config.names())):
            return Check(f"{variable} switches off {', '.join(skipped)}", f"unset {variable}")
    return Check("SKIP switches off no hook")


def _settings(tree: WorkTree, config: Config) -> Check:
    listed = our_entries(config)
    for hook in all_hooks():
        try:
            source = read_settings_file(tree, hook.id)
            if hook.id in listed or source.written_for(hook.id):
                settings_for(hook, source)
            user_controls(tree, hook.id)
        except (UsageError, Unreadable) as error:
            return Check(str(error), f"correct that, then run: assay run {hook.id} --self-test")
    return Check("the settings are valid")
