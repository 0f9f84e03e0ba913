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
from assay.rules.linter_settings import add_settings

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
        yield from _findings_in_a_copy(own, inputs, sorted(apart))
    if not rule.pass_filenames and any(map(tree.differs_on_disk, paths)):
        inputs.note(f"{rule.id} read the work tree, where some files are not as they are staged")


def _findings_in_a_copy(own: OwnText, inputs: Scan, paths: list[str]) -> Iterator[Finding]:
    rule, tree = own.rule, inputs.tree
    files = (own.blanked(f) if own.lines_in(f.path) else f for f in map(tree.open, paths))
    copies = {file.path: b"".join(file.blocks()) for file in files}
    add_settings(rule, paths)
    with filled_repository(lambda new: new.stage_new(copies, {}), rule.kit) as place:
        yield from _findings(own, inputs, Workspace(*place), paths)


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
    """A command may stop at its first finding. If that blocks nothing, the rest is run again."""
    rule = own.rule
    waiting = list(batches(paths)) if rule.pass_filenames else [paths]
    for batch in waiting:
        said = _complaint(rule, place, batch)
        if said is None:
            continue
        found = _placed(rule, inputs, said, batch)
        if not found:
            yield from _not_placed(own, inputs, place, said, batch)
            continue
        yield from (finding for finding in found if not own.holds(finding))
        reported = {finding.path for finding in found}
        rest = [path for path in batch if path not in reported]
        if not rest or any(_surely_blocks(own, inputs, finding) for finding in found):
            continue
        if rule.pass_filenames and len(rest) < len(batch):
            waiting.append(rest)
        elif not rule.pass_filenames and (len(rest) < len(batch) or _is_home(rule, place)):
            yield from _findings_in_a_copy(own, inputs, rest)


def _not_placed(
    own: OwnText, inputs: Scan, place: Workspace, said: str, batch: list[str]
) -> list[Finding]:
    rule, half = own.rule, len(batch) // 2
    settings = rule.kit.settings if rule.kit and not _is_home(rule, place) else {}
    if not rule.pass_filenames and any(output.places(said, settings.__contains__)):
        return []  # it searches the whole copy, and a fault in the real settings is not a sample's
    # A baseline has to know the files at fault, or one entry would stand for every later one.
    halves = (batch[:half], batch[half:]) if half and rule.pass_filenames else ()
    parts = halves if inputs.needs_every_finding() else ()
    found = [finding for part in parts for finding in _findings(own, inputs, place, part)]
    return found or [_unplaced(rule, inputs, said, batch)]


def _surely_blocks(own: OwnText, inputs: Scan, finding: Finding) -> bool:
    is_silenced = finding.path in inputs.excluded or own.holds(finding)
    is_suppressed = (finding.line, finding.rule) in suppressions(inputs.tree, finding.path)
    return not (is_silenced or is_suppressed or inputs.needs_every_finding())


def _is_home(rule: UserRule, place: Workspace) -> bool:
    return not rule.kit or rule.kit.home == place.folder


def _complaint(rule: UserRule, place: Workspace, batch: list[str]) -> str | None:
    """What one run printed, if it exited with findings."""
    if rule.stalled:
        raise rule.stalled
    result = run(rule, place, batch)
    if result.code == 0:
        return None
    _require_verdict(rule, result, in_a_copy=not _is_home(rule, place))
    return f"{result.stdout}\n{result.stderr}"


def _require_verdict(rule: UserRule, result: Result, *, in_a_copy: bool) -> None:
    subject = f"the command of the rule {rule.id}"
    if in_a_copy:
        subject += ", given only the sample, the settings, what it names and its `needs`,"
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
