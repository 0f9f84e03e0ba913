"""Whether the change in hand is what broke a check.

A check may be broken only on this machine, as when its tool is not installed. No baseline holds
that, and unlike blindness it is loud when the check next runs, so it must not block other work.
"""

from __future__ import annotations

from contextlib import suppress

from assay.checks.precommit import parse_config
from assay.detectors.audit_hooks.attempts import Attempt, Trier
from assay.detectors.audit_hooks.subjects import Subject
from assay.errors import Unreadable
from assay.gate.control_files import user_path
from assay.repo.tree import Tree


def is_untouched(subject: Subject, tree: Tree) -> bool:
    """Whether there is a change, and it leaves the check's entry, scripts and controls alone."""
    hook, change = subject.hook, tree.change()
    paths = change.written | change.deleted
    own = {*subject.call.files, subject.call.script, *map(user_path, subject.names)}
    if not paths or paths & own or any(path in hook.command for path in change.deleted):
        return False
    if hook.listed.path not in paths:
        return True
    with suppress(Unreadable):
        if hook.top and (file := tree.before(hook.listed.path)):
            old = parse_config(file).keys
            versions = (top.get("default_language_version") for top in (old, hook.top))
            return next(versions) == next(versions) and any(
                repo.get("rev") == hook.repo.get("rev") and hook.listed.keys in repo["hooks"]
                for repo in old["repos"]
                if repo.get("repo") == hook.listed.repo
            )
    return False


def failed_before(trier: Trier, attempt: Attempt, tree: Tree) -> bool:
    """Whether this attempt ends as it did with the change undone. A new file is emptied."""
    if attempt.run.code is None:
        return True  # to wait for it again would show no more
    change, trial, old = tree.change(), trier.subject.trial(trier.mode), {}
    for path in change.written | change.deleted:
        with suppress(Unreadable):
            old[path] = b"".join(file.blocks()) if (file := tree.before(path)) else b""
    undone = trial._replace(ground={**old, **trial.ground})
    return trier.bench.run(undone, attempt.plant).code == attempt.run.code
