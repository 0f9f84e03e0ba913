"""Runs a hook's controls with the user's real settings, and explains those that fail."""

from __future__ import annotations

import os
from itertools import chain

from assay.errors import Blind, Disagreement, UsageError
from assay.gate.control import INPUT_PARSE, LIMITATION, POSITIVE, VACUUM, Control, Outcome
from assay.gate.control_files import controls_of, user_controls, user_path
from assay.gate.known_bad import KnownBad
from assay.gate.model import MESSAGE, REPOSITORY
from assay.gate.scan import Scan
from assay.gate.schema import suggestion
from assay.gate.settings import parse_values
from assay.repo.globs import Globs
from assay.repo.sample import MESSAGE_PATH, Sample

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence

    from assay.gate.model import Finding, Hook, Settings
    from assay.gate.settings import SettingsFile
    from assay.repo.tree import Tree


def prove(
    real: Scan, source: SettingsFile, prepare: Callable[[Scan], object] | None = None
) -> Iterator[Outcome]:
    """The outcome of each control: ours, those built from the settings, and the user's."""
    hook = real.hook
    controls = [controls_of(hook).controls, hook.derive(real) if hook.derive else ()]
    if real.authors_path != user_path(hook.id) and (users := user_controls(real.tree, hook.id)):
        controls.append(users.controls)
    proven: set[tuple[str, str]] = set()
    if prepare:
        yield from _outcomes_beside(prepare, chain(*controls), real, source, proven)
    else:
        yield from _outcomes(chain(*controls), real, source, proven)
    if not real.rules:  # asked last, as a hook that has no rules of its own says more
        cause = f"disable = {real.settings['disable']} in {source.path} leaves no rule enabled"
        raise Blind("a-rule-is-enabled", cause, "enable a rule, or remove the hook")
    yield from _gaps(real, proven)


def prove_alone(real: Scan, source: SettingsFile) -> Iterator[Outcome]:
    """Only the controls that ask nothing of the repository."""
    return _outcomes(controls_of(real.hook).controls, real, source, set())


def _outcomes_beside(
    prepare: Callable[[Scan], object],
    controls: Iterable[Control | Outcome],
    real: Scan,
    source: SettingsFile,
    proven: set[tuple[str, str]],
) -> Iterator[Outcome]:
    """Other processes start on the controls. This one prepares the scan, and then joins them."""
    from contextlib import suppress

    from assay.repo.parallel import share

    def work(
        jobs: Sequence[Control | Outcome | None],
    ) -> tuple[list[Outcome], set[tuple[str, str]]]:
        if None in jobs:
            # The controls say more of a broken detector, or the scan will.
            with suppress(Exception):
                prepare(real)
        shown: set[tuple[str, str]] = set()
        return [*_outcomes((job for job in jobs if job is not None), real, source, shown)], shown

    for outcomes, shown in share(work, [None, *controls]):
        proven |= shown
        yield from outcomes


def _outcomes(
    controls: Iterable[Control | Outcome],
    real: Scan,
    source: SettingsFile,
    proven: set[tuple[str, str]],
) -> Iterator[Outcome]:
    for control in controls:
        if isinstance(control, Outcome):
            yield control
            continue
        scan = sample_scan(real.hook, control, real.settings)
        if scan.rules:
            proven.update((control.kind, rule_id) for rule_id in _proves(control, scan))
            detail = judge(control, scan)
            outcome = Outcome(control.name, control.kind, detail, control=control)
            yield _explain(outcome, control, real, source) if detail else outcome


def sample_scan(hook: Hook, control: Control, settings: Settings) -> Scan:
    """A scan of the control's sample. It has no rules if the control's own is switched off."""
    where = f"{control.source or hook.id}, control {control.name!r}"
    own = parse_values(hook, control.settings, where) if control.settings else {}
    if not control.source:
        own = {s.name: s.default for s in hook.settings if s.describes_files} | own
    # `exclude` is checked against tracked files instead, as it may match a sample's name by chance.
    settings = {**settings, "exclude": [], **own}
    scan = Scan(hook, Sample(control), settings)
    if control.rule:
        known = [rule.id for rule in hook.all_rules(settings)]
        if control.rule not in known:
            hint = suggestion(control.rule, known)
            raise UsageError(f'{where}: unknown rule "{control.rule}"; {hint}')
        scan.rules &= {control.rule}
    scan.paths = named_files(hook, control, scan.tree)
    if hook.takes != MESSAGE:
        scan.paths = scan.without_excluded(scan.paths)
    return scan


def named_files(hook: Hook, control: Control, sample: Tree | None = None) -> Sequence[str]:
    """The files of a sample that a runner would pass to the hook."""
    if hook.takes == MESSAGE:
        return [MESSAGE_PATH]
    if control.named is not None:
        return control.named
    has_change = control.staged or control.deleted
    if has_change and hook.takes != REPOSITORY:
        return list(control.staged)
    return list((sample or Sample(control)).tracked())


def judge(control: Control, scan: Scan) -> str:
    """What is wrong with the detector's answer on a control's sample, or an empty string."""
    try:
        findings = scan.findings()
        refusal = next(iter(scan.unreadable), "")
    except (Blind, Disagreement) as error:
        findings, refusal = [], str(error)
    except Exception as error:
        return describe_crash(error)
    if control.refused:
        return "" if refusal else "expected the sample to be refused, got a verdict"
    if refusal:
        return f"gave no verdict on the sample: {refusal}"
    counted = scan.counts | scan.left_out
    for what, expected in control.counts.items():
        if counted.get(what, 0) != expected:
            return f"expected {expected} {what}, got {counted.get(what, 0)}"
    places = [f"{finding.path}:{finding.line}" for finding in findings]
    if control.kind == POSITIVE and not (control.at in places if control.at else places):
        place = f" at {control.at}" if control.at else ""
        return f"expected {control.rule or 'a finding'}{place}, got {_list(findings)}"
    if control.kind == VACUUM and findings:
        return f"expected nothing, got {_list(findings)}"
    return ""


def known_bad_input(real: Scan, outcomes: Sequence[Outcome]) -> KnownBad:
    """A file of the first positive control that fired; for a hook that takes none, any text."""
    for outcome in outcomes if real.hook.takes_files else ():
        control = outcome.control
        if control and control.kind == POSITIVE and not (outcome.is_excused or control.refused):
            files = Sample(control).files
            paths = (control.at.rpartition(":")[0], *named_files(real.hook, control))
            for path in filter(files.get, paths):
                return KnownBad(path, files[path], _finds(real, control, path))
    data = b"a line that has to be read\n" * 1000
    return KnownBad("lines.txt", data, data.__eq__)


def _finds(real: Scan, control: Control, path: str) -> Callable[[bytes], bool]:
    """A scan of its own, so that the real one's counts and caches know nothing of this file."""

    def is_bad(data: bytes) -> bool:
        scan = sample_scan(real.hook, control, real.settings)
        scan.tree = sample = Sample(control)
        written, sample.files[path] = sample.files[path], data
        return not judge(control, scan) and data == written

    return is_bad


def describe_crash(error: Exception) -> str:
    trace = error.__traceback__
    while trace and trace.tb_next:
        trace = trace.tb_next
    name = os.path.basename(trace.tb_frame.f_code.co_filename) if trace else ""
    place = f" ({name}:{trace.tb_lineno})" if trace else ""
    if isinstance(error, ImportError):
        return f"a dependency is broken: {error}{place}; reinstall assay-hooks"
    return f"the detector crashed: {type(error).__name__}: {error}{place}"


def _list(findings: Sequence[Finding]) -> str:
    shown = ", ".join(f"{found.rule} at {found.path}:{found.line}" for found in findings[:3])
    return (shown or "nothing") + (f" and {len(findings) - 3} more" if len(findings) > 3 else "")


def _proves(control: Control, scan: Scan) -> frozenset[str]:
    """The rules that a control speaks for. A finding of any rule says nothing about the others."""
    ambiguous = control.kind == POSITIVE and len(scan.rules) > 1
    return frozenset() if ambiguous or control.refused else scan.rules


def _explain(outcome: Outcome, control: Control, real: Scan, source: SettingsFile) -> Outcome:
    """Add the setting that made a control fail, found by running it again without each."""
    hook, written = real.hook, source.written_for(real.hook.id)
    for setting in hook.settings:
        if setting.name not in written or setting.required or setting.name in control.settings:
            continue
        try:
            retry = sample_scan(hook, control, {**real.settings, setting.name: setting.default})
        except UsageError:
            continue  # the setting is what defines this control's rule
        if judge(control, retry):
            continue
        value = written[setting.name]
        if setting.silences and not control.source and not Globs(value).match_everything():
            outcome.detail, outcome.is_excused = "", True
            outcome.advice.clear()
            return outcome
        effect = "hides it" if control.kind == POSITIVE else "brings this about"
        shown = repr(value).replace("'", '"')
        outcome.advice.append(f"cause: {setting.name} = {shown:.200} in {source.path} {effect}")
    if control.category == LIMITATION:
        outcome.advice.append(f"this is an accepted limitation; lifting it costs: {control.cost}")
        outcome.advice.append(f'its pair is "{control.paired}": if that passes, retire this one')
    elif control.why:
        outcome.advice.append(f"why it exists: {control.why}")
    if control.source:
        outcome.advice.append(f"it comes from {control.source}")
    return outcome


def _gaps(real: Scan, proven: set[tuple[str, str]]) -> Iterator[Outcome]:
    """A rule that lacks a kind of control has not been shown to work."""
    if not any(kind == INPUT_PARSE for kind, _ in proven):
        yield Outcome("has-controls", INPUT_PARSE, f"{real.hook.id} has no input-parse control")
    declared = {rule.id for rule in real.hook.rules}
    restore = f"add one to {real.hook.controls}" if real.hook.controls else "reinstall assay-hooks"
    for rule_id in sorted(real.rules):
        for kind in (POSITIVE, VACUUM):
            if (kind, rule_id) not in proven:
                add = f"add `{kind} = [...]` to the rule, or a control to {user_path(rule_id)}"
                remedy = restore if rule_id in declared else add
                detail = f"the rule {rule_id} has no {kind} control"
                yield Outcome(f"{rule_id}-has-controls", kind, detail, [f"remedy: {remedy}"])
