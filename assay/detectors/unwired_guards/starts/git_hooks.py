"""Git hooks that never run, whether they are tracked as they are or a manager installs them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from difflib import get_close_matches

from assay.checks.ci import Place
from assay.checks.managers.git_hooks import husky_version
from assay.checks.managers.model import FACTS, ConfiguredHook
from assay.detectors.unwired_guards.starts.set_up import (
    CANNOT_START,
    DOCUMENTS,
    FORMS,
    NEVER_STARTED,
    SetUp,
    hook_folders_in,
)
from assay.gate.model import Finding

PASSED_OVER = "git passes over it"


def git_hook(set_up: SetUp, hook: ConfiguredHook) -> Iterator[Finding]:
    folder, name = posixpath.split(hook.path)
    if any(hook.path in other.command for other in set_up.hooks if other.path != hook.path):
        return  # another hook runs it
    if name != hook.id:
        is_alone = f"{folder}/{hook.id}" not in set_up.tracked
        if is_alone and (folder == ".husky" or folder in set_up.hook_folders):
            message = f"git runs only a file that is called {hook.id}; rename {hook.path}"
            yield set_up.finding(hook, NEVER_STARTED, message)
    elif set_up.lacks_executable_bit(hook.path):
        texts = set_up.holding(hook.path).values()
        is_linked = any("ln -" in text or f"cp {hook.path} " in text for text in texts)
        # Git has one folder of hooks, and where husky is in use that is husky's.
        has_husky = any(other.path.startswith(".husky/") for other in set_up.hooks)
        is_usual = re.search(r"git.?hooks$", folder) and not has_husky
        if is_linked or is_usual or folder in set_up.hook_folders:
            yield set_up.not_executable(hook, hook.path, PASSED_OVER)
    elif re.fullmatch(r"\.?git.?hooks", folder) and not set_up.holding(folder):
        remedy = f"run `git config core.hooksPath {folder}` where the project is set up"
        message = f"no script or document installs the hooks in {folder}/; {remedy}"
        if _is_first(set_up, hook):
            yield set_up.finding(hook, NEVER_STARTED, message)


def _is_first(set_up: SetUp, hook: ConfiguredHook) -> bool:
    """What holds for a whole folder is said at its first hook."""
    start = posixpath.dirname(hook.path) + "/"
    return hook is next(other for other in set_up.hooks if other.path.startswith(start))


def misspelt_hooks(set_up: SetUp) -> Iterator[Finding]:
    for folder in FORMS["hook-folders"]:
        for path in set_up.inventory.files.under(folder):
            name, meant = path[len(folder) + 1 :], _meant(path[len(folder) + 1 :])
            is_alone = meant and f"{folder}/{meant}" not in set_up.tracked
            if is_alone and not {".", "/"} & {*name} and not set_up.holding(path).keys() - {path}:
                message = f'git has no hook "{name}"; rename it to {meant}'
                yield set_up.project.finding(Place(path, 1), "", NEVER_STARTED, message)


def _meant(name: str) -> str:
    """The git hook whose name this is a misspelling of, if any."""
    close = get_close_matches(name.lower().replace("_", "-"), FACTS["git-hooks"], 1, 0.92)
    return "" if name in FACTS["git-hooks"] else "".join(close)


def lost_hook_folders(set_up: SetUp) -> Iterator[Finding]:
    for path, text in set_up.project.holding(
        FORMS["task-files"] & set_up.tracked.keys(), b"hooksPath"
    ):
        for folder, line in hook_folders_in(text) if "mkdir" not in text else ():
            is_ours = not re.match(r"/|\.git/|\.husky/_", folder) and re.search(
                "hook|husky", folder
            )
            if is_ours and set_up.is_gone(folder) and set_up.is_gone(f"{folder}/pre-commit"):
                message = f"core.hooksPath is set to {folder}, which is not there; correct it"
                yield set_up.project.finding(Place(path, line), folder, CANNOT_START, message)


def husky_hook(set_up: SetUp, hook: ConfiguredHook) -> Iterator[Finding]:
    if hook.idle and f".husky/{hook.id}" not in set_up.tracked:
        yield set_up.finding(hook, NEVER_STARTED, f"{hook.id} never runs: {hook.idle}; move it")
    if hook.script != hook.path:
        return
    folder = posixpath.dirname(hook.path)
    if folder == ".husky" and _is_first(set_up, hook) and (remedy := _how_to_install_husky(set_up)):
        message = f"nothing installs the hooks in .husky/; {remedy}"
        yield set_up.finding(hook, NEVER_STARTED, message)
    # Since version 9, husky hands the script to `sh`.
    version = husky_version(set_up.project.tree, posixpath.dirname(folder))
    is_run_by_git = 4 < version < 9 or (not version and folder in set_up.hook_folders)
    if is_run_by_git and set_up.lacks_executable_bit(hook.path):
        yield set_up.not_executable(hook, hook.path, PASSED_OVER)


def _how_to_install_husky(set_up: SetUp) -> str:
    """Nothing, if the project does it already."""
    runs = FORMS.pattern("runs-husky", re.MULTILINE)
    texts = {path: text for path, text in set_up.holding("husky").items() if runs.search(text)}
    if any(folder.startswith(".husky") for folder in set_up.hook_folders):
        return ""
    if ".husky/task-runner.json" in set_up.tracked:
        return ""  # Husky.Net's, which the build installs
    if not texts:
        return 'add the script "prepare": "husky" to package.json'
    package = texts.pop("package.json", "")
    if texts or set_up.holding("run prepare", "yarn prepare", "pnpm prepare").keys() - {".npmrc"}:
        return ""
    if FORMS.pattern("yarn-skips-husky", re.DOTALL).match(package):
        return 'yarn runs no "prepare", so call it "postinstall" in package.json'
    is_off = re.search(r"(?m)^ignore-scripts *= *true", set_up.project.text(".npmrc"))
    return ".npmrc turns its script off, so tell people to `npm run prepare`" if is_off else ""


def lefthook_job(set_up: SetUp, hook: ConfiguredHook) -> Iterator[Finding]:
    """A name that is like no git hook's is the user's own, for `lefthook run`."""
    [stage] = hook.stages
    if (meant := _meant(stage)) and not set_up.holding(f"lefthook run {stage}"):
        message = f'git has no hook "{stage}", so lefthook never starts it; write "{meant}"'
        yield set_up.finding(hook, NEVER_STARTED, message)
    elif stage in FACTS["git-hooks"]:
        yield from uninstalled(set_up, hook)


def uninstalled(set_up: SetUp, hook: ConfiguredHook) -> Iterator[Finding]:
    """The project says how it is set up, and nowhere so much as names this manager."""
    own = set_up.project.text(hook.path)
    is_named = any(
        hook.manager not in path
        for path in set_up.holding(hook.manager, hook.manager.title()).keys() - {hook.path}
    )
    is_named |= hook.path == "package.json" and own.count(hook.manager) != 1  # beside its own key
    is_described = not FORMS["task-files"].union(["README.md"]).isdisjoint(set_up.tracked)
    if is_described and not is_named and "/" not in hook.path:
        message = f"no script or document installs {hook.manager}; do that where you set up"
        yield set_up.finding(hook, NEVER_STARTED, message)


def lint_staged_command(set_up: SetUp, hook: ConfiguredHook) -> Iterator[Finding]:
    runs = FORMS.pattern("runs-lint-staged").search
    if hook.folder or any(runs(other.command) for other in set_up.hooks):
        return
    if "package.json" in set_up.tracked and "lint-staged" not in set_up.project.text(
        "package.json"
    ):
        return  # the project has dropped it, and left its config
    scripts = (
        text
        for path, text in set_up.holding("staged").items()
        if not path.endswith(DOCUMENTS) and not re.search(r"lock\b|lint-?staged", path)
    )
    if not any(map(runs, scripts)):
        message = "no hook or script runs lint-staged; add `npx lint-staged` to the pre-commit hook"
        yield set_up.finding(hook, NEVER_STARTED, message)
