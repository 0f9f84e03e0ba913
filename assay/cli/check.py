"""Run every hook that applies, in one process, and exit with our own codes."""

from __future__ import annotations

import time

from assay.checks.listing import RunnerFilter
from assay.checks.precommit import read_config
from assay.cli.adoption.applicability import why_not
from assay.detectors import all_hooks, hook_ids
from assay.errors import Blind, Unreadable
from assay.gate import gate
from assay.gate.arguments import Parser
from assay.gate.model import MESSAGE, REPOSITORY, Hook
from assay.gate.reports import FORMATS, render, sarif
from assay.gate.reports.json import as_object, dump
from assay.gate.reports.report import Report
from assay.gate.selection import ALL_FILES, STAGED
from assay.gate.terminal import plural, progress, say, write
from assay.repo.tree import Tree
from assay.repo.workplace import current_repository

QUIET_SECONDS = 2  # a run that is shorter than this needs no progress


def main(argv: list[str]) -> int:
    parser = Parser("assay check", __doc__)
    parser.add_argument("--all-files", action="store_true", help="in place of the staged files")
    parser.add_argument("--skip", action="append", default=[], metavar="HOOK", choices=hook_ids())
    parser.add_argument("--format", choices=FORMATS, default="text")
    given = parser.parse_args(argv)
    tree, mode = current_repository(), ALL_FILES if given.all_files else STAGED
    offers = _runner_filter(tree)
    reasons = {
        hook: "skipped" if hook.id in given.skip else _why_not_now(hook, tree, offers, mode)
        for hook in all_hooks()
    }
    chosen = [hook for hook, reason in reasons.items() if not reason]
    if not chosen or (mode == ALL_FILES and not tree.tracked()):
        raise Blind("has-input", "no hook applies", "add files with `git add`, or skip fewer hooks")
    reports, start = [], time.monotonic()
    for number, hook in enumerate(chosen, 1):
        if time.monotonic() - start > QUIET_SECONDS:
            progress(f"[{number}/{len(chosen)}] {hook.id}")
        reports.append(gate.run(hook, gate.Request(mode=mode, offers=offers, emit=progress)))
        if given.format in ("text", "github"):
            write(render(reports[-1], given.format))
    _conclude(reports, {hook.id: why for hook, why in reasons.items() if why}, given.format)
    return max(report.exit_code for report in reports)


def _runner_filter(tree: Tree) -> RunnerFilter:
    try:
        return RunnerFilter(read_config(tree))
    except Unreadable:
        return RunnerFilter(None)  # the hooks that need the config will each say what is wrong


def _why_not_now(hook: Hook, tree: Tree, offers: RunnerFilter, mode: str) -> str:
    if reason := why_not(hook, tree, offers):
        return reason
    if hook.takes == MESSAGE:
        return "needs a commit message"
    waits_for_its_files = mode == STAGED and hook.takes == REPOSITORY and hook.files
    if waits_for_its_files and not offers(hook, tree, tree.change().written):
        return "no staged file concerns it"
    return ""


def _conclude(reports: list[Report], left_out: dict[str, str], format_name: str) -> None:
    if format_name == "json":
        listed = [as_object(report) for report in reports]
        sound = all(report.sound for report in reports)
        write(dump({"sound": sound, "reports": listed, "not_applicable": left_out}))
        return
    if format_name == "sarif":
        write(sarif.render(*reports))
    lines = [
        f"did not apply ({reason}): " + ", ".join(i for i in left_out if left_out[i] == reason)
        for reason in dict.fromkeys(left_out.values())
    ]
    findings = plural(sum(len(report.findings or ()) for report in reports), "findings")
    unsound = ", ".join(report.hook for report in reports if not report.sound)
    verdict = f"; no verdict from {unsound}" if unsound else ""
    for line in [*lines, f"assay check: ran {plural(len(reports), 'hooks')}; {findings}{verdict}"]:
        say(line, to_stderr=format_name == "sarif")
