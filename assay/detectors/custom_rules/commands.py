"""Command rules: exit 0 is silence, a finding code is findings, and all else is no verdict."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from assay.detectors.custom_rules.command_runs import Workspace, batches, run
from assay.detectors.custom_rules.own_text import OwnText
from assay.errors import Blind, Unreadable
from assay.formats import output
from assay.gate.model import Finding
from assay.gate.scan import Scan
from assay.gate.suppression import suppressions
from assay.gate.terminal import plural
from assay.repo.process import Result
from assay.repo.scratch import filled_repository
from assay.rules import UserRule

_SHOWN_CHARACTERS = 600


def check_with_command(
    own: OwnText, inputs: Scan, selected: Sequence[str], counted: set[str]
) -> Iterator[Finding]:
    """`counted` holds the paths that the scan has accounted for, and gains these."""
    rule, tree = own.rule, inputs.tree
    paths = [path for path in selected if _is_input(rule, inputs, path, path not in counted)]
    counted.update(selected)
    # The command has to see these as we do: as they are staged, and without its own table.
    apart = {
        p for p in paths if rule.pass_filenames and (tree.differs_on_disk(p) or own.lines_in(p))
    }
    if in_place := [path for path in paths if path not in apart]:
        with tree.on_disk(rule.kit) as place:
            yield from _findings(own, inputs, Workspace(*place), in_place)
    if apart:
        files = [own.blanked(f) if own.lines_in(f.path) else f for f in map(tree.open, apart)]
        copies = {file.path: b"".join(file.blocks()) for file in files}
        with filled_repository(lambda new: new.stage_new(copies, {}), rule.kit) as place:
            yield from _findings(own, inputs, Workspace(*place), sorted(apart))
    if not rule.pass_filenames and any(map(tree.differs_on_disk, paths)):
        inputs.note(f"{rule.id} read the work tree, where some files are not as they are staged")


def _is_input(rule: UserRule, inputs: Scan, path: str, is_new: bool) -> bool:
    """As in pre-commit, a command is given binary files, but links only if it asks for them."""
    try:
        skipped = inputs.tree.open(path).skipped
    except Unreadable as problem:
        inputs.refuse(problem)
        return False
    is_wanted_link = skipped == "symlinks" and "symlink" in rule.types | rule.types_or
    is_input = skipped in ("", "binary") or is_wanted_link
    if is_new and is_input:
        inputs.count("files")
    elif is_new:
        inputs.leave_out(skipped)
    return is_input


def _findings(own: OwnText, inputs: Scan, place: Workspace, paths: list[str]) -> Iterator[Finding]:
    rule = own.rule
    for batch in batches(paths) if rule.pass_filenames else [paths]:
        if rule.stalled:
            raise rule.stalled
        result = run(rule, place, batch)
        if result.code == 0:
            continue
        _require_verdict(rule, result, in_a_copy=bool(rule.kit and rule.kit.home != place.folder))
        said = f"{result.stdout}\n{result.stderr}"
        if found := _placed(rule, inputs, said, batch):
            yield from (finding for finding in found if not own.holds(finding))
        else:
            yield _unplaced(rule, inputs, said, batch)


def _require_verdict(rule: UserRule, result: Result, *, in_a_copy: bool) -> None:
    subject = f"the command of the rule {rule.id}"
    if in_a_copy:
        subject += ", given only the sample, the files that it names and its `needs`,"
    if result.code is None:
        cause = f"{subject} was stopped after {rule.timeout:g} s"
        raise rule.stall(cause)
    said = output.plain_lines(result.stderr) or output.plain_lines(result.stdout)
    if result.code not in rule.finding_codes:
        cause = f"{subject} exited {result.code}: {' | '.join(said[-3:]) or 'no output':.400}"
        remedy = f"mend it; if exit {result.code} means findings, list it in `finding-codes`"
        raise Blind(f"{rule.id}-runs", cause, remedy)
    if output.has_crashed(result.stderr):
        errors = [line for line in said if "Error" in line or "Exception" in line]
        cause = f"{subject} crashed: {(errors or said)[-1].strip():.400}"
        raise Blind(f"{rule.id}-runs", cause, "mend it; to report findings, print them and exit")


def _placed(rule: UserRule, inputs: Scan, said: str, batch: list[str]) -> list[Finding]:
    given, tracked = set(batch), inputs.tree.tracked()
    # The shell and the tool's own warnings name the script and its settings: those are no findings.
    kit = rule.kit.files if rule.kit else ()
    only_file = batch[0] if len(batch) == 1 and rule.pass_filenames else ""

    def is_file(path: str) -> bool:
        return path in given or (path in tracked and path not in kit)

    found = list(output.places(said, is_file, only_file))
    # A bare name is only a heading if the output has more to say about that file.
    explained = {place.path for place in found if place.message}
    found = [place for place in found if place[1:] != (1, 1, "") or place.path not in explained]
    return [
        Finding(path, line, column, rule.id, rule.explain(message[:_SHOWN_CHARACTERS]))
        for path, line, column, message in found
    ]


def _unplaced(rule: UserRule, inputs: Scan, said: str, batch: list[str]) -> Finding:
    """A finding that the output gives no place for. No comment that is there by chance hides it."""
    text = " | ".join(line.strip() for line in output.plain_lines(said)[:20])[:_SHOWN_CHARACTERS]
    message = rule.explain(text or "the command failed, and printed nothing")
    mentioned = [path for path in batch if path in text]
    bare = (p for p in (*mentioned, *batch) if (1, rule.id) not in suppressions(inputs.tree, p))
    if not mentioned and not rule.pass_filenames:
        message += " (the command named no file)"
    elif not mentioned and len(batch) > 1:
        message += (
            f" (the command named no file; it got this and {plural(len(batch) - 1, 'others')})"
        )
    return Finding(next(bare, batch[0]), 1, 1, rule.id, message)
