"""Record today's findings, so that only new ones block."""

from __future__ import annotations

import os
import shlex
from collections import Counter
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from assay.cli.adoption.fit import Fit
from assay.cli.adoption.git_hooks import GitHooks, manager_in_use
from assay.cli.adoption.listed import Listed
from assay.cli.adoption.own_hooks import own_hooks
from assay.cli.adoption.proposal import Proposal
from assay.cli.adoption.survey import run_hook, survey, with_progress
from assay.cli.adoption.wiring import install_command
from assay.detectors import hook_ids
from assay.errors import Blind, UsageError
from assay.gate import gate
from assay.gate.arguments import Parser
from assay.gate.baseline.file import Baseline, Recorded, as_text, read_baseline, this_release
from assay.gate.baseline.matching import entries_for, match
from assay.gate.control_files import BASELINE_PATH
from assay.gate.model import MESSAGE, Finding
from assay.gate.reports import render
from assay.gate.selection import ALL_FILES
from assay.gate.settings import read_settings_file
from assay.gate.terminal import plural, progress, say, write
from assay.repo.git import git, names
from assay.repo.workplace import current_repository
from assay.repo.worktree import WorkTree

KEYS_HOOK = "private-keys"


def main(argv: list[str]) -> int:
    parser = Parser("assay baseline", __doc__)
    parser.add_argument("own", nargs="*", metavar="SCRIPT", help="or module, with an `assay.Hook`")
    parser.add_argument("--prune", action="store_true", help="only drop what has been mended")
    parser.add_argument("--skip", action="append", default=[], metavar="HOOK", choices=hook_ids())
    given = parser.parse_intermixed_args(argv)
    tree = Proposal(current_repository().root)  # what `init` has just written is part of it
    if not tree.tracked():
        raise Blind("has-input", "git lists no tracked file", "add files with `git add`")
    old, stamp = read_baseline(tree, mid_merge=True), _stamp(tree)
    if given.prune and old is None:
        raise UsageError(f"there is no {BASELINE_PATH} to prune; run `assay baseline`")
    old = old or Baseline(stamp, [])
    request = gate.Request(mode=ALL_FILES, folder=tree.root, tree=tree, emit=progress)
    request.baseline, request.exhaustive = False, True
    fits = {hook_id: fit for hook_id, fit in survey(tree).items() if hook_id not in given.skip}
    is_adopted = any(fit.is_listed for fit in fits.values())
    own = {hook.id: hook for hook in own_hooks(tree, given.own) if hook.id not in hook_ids()}
    fits |= {hook.id: Fit("", hook.takes, is_listed=True) for hook in own.values()}
    # What a hook that has ceased to apply once found is gone.
    entries = [e for e in old.entries if e.hook not in fits or not fits[e.hook].why_not]
    wanted = {entry.hook for entry in entries} if given.prune else set(fits)
    chosen = [i for i, f in fits.items() if i in wanted and not f.why_not and f.takes != MESSAGE]
    own_stamp, added, code = "" if old.stamp in ("", stamp) else stamp, 0, 0
    for hook_id in with_progress(chosen):
        hook = own.get(hook_id)
        report = gate.run(hook, request) if hook else run_hook(hook_id, fits[hook_id], request)
        if report.findings is None:  # so its entries stay as they are
            write(render(report, "text"))
            if fits[hook_id].is_listed or not is_adopted:  # else it blocks no commit
                code = max(code, report.exit_code)
            continue
        matches = match(tree, hook_id, report.findings, old)
        new = [] if given.prune else matches.new
        entries = [entry for entry in entries if entry.hook != hook_id] + matches.held
        entries += (entry._replace(stamp=own_stamp) for entry in entries_for(tree, hook_id, new))
        added += len(new)
        _announce(hook_id, new)
    _save(tree, old.stamp or stamp, entries)
    dropped = len(old.entries) + added - len(entries)
    held = plural(len(entries), "findings")
    say(f"{BASELINE_PATH} holds {held}: {added:,} added, {dropped:,} dropped")
    if code:
        say("a baseline cannot hold UNSOUND; mend what is named above, and run this again")
    else:
        say(f"next: {_next_step(tree) if is_adopted else 'assay init'}")
    return code


def _next_step(tree: WorkTree) -> str:
    """All that is still missing before a commit runs the hooks, as `init` may have been skimmed."""
    manager = manager_in_use(tree, Listed(tree), GitHooks(tree.root))
    files = (manager.path, read_settings_file(tree).path)
    listing = ("ls-files", "-z", "--modified", "--others", "--exclude-standard", "--", *files)
    paths = (os.path.join(tree.root, p) for p in (*names(git(tree.root, *listing)), BASELINE_PATH))
    force = ["--force"] if tree.ignored([BASELINE_PATH]) else []
    add = shlex.join(["git", "add", *force, *map(os.path.relpath, paths)])
    return " && ".join(filter(None, [install_command(tree, manager), add])) + ", and commit"


def _stamp(tree: WorkTree) -> str:
    commit = tree.history.resolve("HEAD")
    when = f"at commit {commit}" if commit else "before the first commit"
    return f"written {date.today()} by {this_release()} {when}"


def _announce(hook_id: str, findings: Sequence[Finding]) -> None:
    if hook_id == KEYS_HOOK:  # one that is real must not slip in unseen
        for key in findings:
            say(f"recorded a private key at {key.path}:{key.line}; if it is in use, replace it")
    elif findings:
        by_rule = Counter(finding.rule for finding in findings).most_common()
        say(f"{hook_id}: recorded " + ", ".join(f"{n:,} {rule}" for rule, n in by_rule))


def _save(tree: WorkTree, stamp: str, entries: list[Recorded]) -> None:
    try:
        Path(tree.root, BASELINE_PATH).write_bytes(as_text(stamp, entries).encode())
    except OSError as error:
        raise UsageError(f"{BASELINE_PATH}: {error.strerror}; make it writable") from None
