"""Run every hook that applies, in one process, and exit with our own codes."""

from __future__ import annotations

import os
from argparse import Namespace

from assay.at_commit import UNAFFECTED
from assay.cli.adoption.fit import Fit
from assay.cli.adoption.survey import run_hook, survey, survey_for, with_progress
from assay.detectors import hook_ids
from assay.errors import Blind, UsageError
from assay.gate import accounts
from assay.gate.arguments import Parser
from assay.gate.gate import Request
from assay.gate.model import FILES, FILES_AND_CHANGE, MESSAGE
from assay.gate.reports import FORMATS, render
from assay.gate.reports.report import Report
from assay.gate.selection import ALL_FILES, NAMED, STAGED, from_root
from assay.gate.terminal import plural, progress, say, write
from assay.repo.memory import Memory
from assay.repo.workplace import current_repository
from assay.repo.worktree import WorkTree


def main(argv: list[str]) -> int:
    given = _parse(argv)
    mode = ALL_FILES if given.all_files else NAMED if given.names else STAGED
    root = current_repository().root
    tree = WorkTree(root, as_staged=mode == STAGED)
    names = _files_named(tree, given.names)
    fits = survey(tree) if given.all_files else survey_for(tree, names or tree.change().written)
    left_out = {i: why for i, fit in fits.items() if (why := _why_not_here(i, fit, given))}
    _require_input(tree, mode, has_hooks=len(left_out) < len(fits), listed=given.listed)
    request = Request(names, mode=mode, folder=root, tree=tree, emit=progress)
    request.baseline = not given.no_baseline
    reports: list[Report] = []
    for hook_id in with_progress([hook_id for hook_id in fits if hook_id not in left_out]):
        result = _run_if_concerned(hook_id, fits[hook_id], tree, request)
        if isinstance(result, str):
            left_out[hook_id] = result
            continue
        # Each hook that reads a file would name the same misspelt suppression.
        told = {note for report in reports for note in report.notes if "ignore[" in note}
        result.notes = [note for note in result.notes if note not in told]
        reports.append(result)
        if given.format in ("text", "github"):
            write(render(result, given.format))
    notes: list[str] = []
    if mode == ALL_FILES:
        from assay.cli.adoption.loose_ends import loose_ends

        notes += loose_ends(tree, fits, baseline=request.baseline)
    _conclude(reports, left_out, notes, given.format)
    return max((report.exit_code for report in reports), default=0)


def _parse(argv: list[str]) -> Namespace:
    parser = Parser("assay check", __doc__)
    parser.add_argument("names", nargs="*", metavar="FILE", help="in place of the staged files")
    parser.add_argument("--all-files", action="store_true", help="check every tracked file")
    parser.add_argument("--listed", action="store_true", help="run the hooks that commits run")
    parser.add_argument(
        "--skip", action="append", default=[], metavar="HOOK", choices=hook_ids(), help="omit it"
    )
    parser.add_argument("--no-baseline", action="store_true", help="show recorded findings too")
    parser.add_argument("--format", choices=FORMATS, default="text")
    end = argv.index("--") if "--" in argv else len(argv)
    given = parser.parse_intermixed_args(argv[:end])
    given.names += argv[end + 1 :]
    if given.all_files and given.names:
        raise UsageError("--all-files and file names exclude each other; give one of them")
    return given


def _files_named(tree: WorkTree, typed: list[str]) -> list[str]:
    """From the root. A folder stands for the tracked files in it."""
    paths = []
    for name in from_root(typed, os.path.realpath(os.curdir), tree.root):
        if name in tree.tracked():
            paths.append(name)
        elif not tree.exists(name):
            raise Blind("has-input", f"{name} does not exist", "correct the path that names it")
        else:
            start = "" if name == os.curdir else f"{name}/"
            paths += [path for path in tree.tracked() if path.startswith(start)] or [name]
    return paths


def _why_not_here(hook_id: str, fit: Fit, given: Namespace) -> str:
    if hook_id in given.skip:
        return "skipped"
    if given.listed and not fit.is_listed:
        return "not listed"
    return fit.why_not or ("needs a commit message" if fit.takes == MESSAGE else "")


def _require_input(tree: WorkTree, mode: str, *, has_hooks: bool, listed: bool) -> None:
    accounts.check_listing(tree, tree.root)  # since a hook with no files never reaches its gate
    if mode == STAGED and not tree.change():
        accounts.check_nothing_is_staged(tree.root)
    is_committing = mode == STAGED and "GIT_INDEX_FILE" in os.environ  # perhaps only a new message
    if mode == STAGED and not tree.change() and not is_committing:
        remedy = "name files, stage a change, or use --all-files"
        raise Blind("has-input", "there is nothing to read: nothing is staged", remedy)
    if listed and not has_hooks:
        remedy = "run `assay init`" + ", and stage what it writes" * (mode == STAGED)
        raise Blind("has-input", "no hook that applies is listed", remedy)
    if not (has_hooks or is_committing) or (mode == ALL_FILES and not tree.tracked()):
        raise Blind("has-input", "no hook applies", "add files with `git add`, or skip fewer hooks")


def _run_if_concerned(hook_id: str, fit: Fit, tree: WorkTree, request: Request) -> Report | str:
    """The hook's report, or why these files give it nothing to do."""
    if request.mode == ALL_FILES or fit.starved:
        return run_hook(hook_id, fit, request)
    if request.mode == STAGED and not tree.change():
        return "nothing is staged"
    if fit.offered is not None:
        is_concerned = not set(request.names or tree.change().written).isdisjoint(fit.offered)
        # One with settings may have to say that the change takes away the files that they name.
        minds_any_change = fit.is_set_up and fit.takes == FILES and request.mode == STAGED
        if is_concerned or minds_any_change or fit.takes == FILES_AND_CHANGE:
            return run_hook(hook_id, fit, request)
        return f"no {request.mode} file concerns it"
    memory = Memory(tree, hook_id)
    if request.baseline and memory.recall() is not None:
        return UNAFFECTED
    request.tree = memory.watched()
    report = run_hook(hook_id, fit, request)
    request.tree = tree
    if report.exit_code == 0:
        memory.keep({})
    return report


def _conclude(
    reports: list[Report], left_out: dict[str, str], notes: list[str], format_name: str
) -> None:
    if format_name == "json":
        from assay.gate.reports.json import as_object, dump

        listed = [as_object(report) for report in reports]
        sound = all(report.sound for report in reports)
        write(dump({"sound": sound, "reports": listed, "not_applicable": left_out, "notes": notes}))
        return
    if format_name == "sarif":
        from assay.gate.reports import sarif

        write(sarif.render(*reports))
    lines = [f"assay check: {note}" for note in notes] + [
        f"did not apply ({reason}): " + ", ".join(i for i in left_out if left_out[i] == reason)
        for reason in dict.fromkeys(left_out.values())
    ]
    findings = plural(sum(len(report.findings or ()) for report in reports), "findings")
    if recorded := sum(report.recorded for report in reports):
        findings += f", and {recorded:,} in the baseline"
    unsound = ", ".join(report.hook for report in reports if not report.sound)
    verdict = f"; no verdict from {unsound}" if unsound else ""
    for line in [*lines, f"assay check: ran {plural(len(reports), 'hooks')}; {findings}{verdict}"]:
        say(line, to_stderr=format_name == "sarif")
