"""One audit from start to end: which checks, what became of each, and the account of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from assay.checks.catalog import MODES
from assay.checks.precommit import CONFIG_PATH
from assay.detectors.audit_hooks.attempts import BLIND, BROKEN, PARTIAL, SEES
from assay.detectors.audit_hooks.blame import is_untouched
from assay.detectors.audit_hooks.grading import grade, uninstallable, without_a_run
from assay.detectors.audit_hooks.recognition import checks_of, subjects_of
from assay.detectors.audit_hooks.remarks import BLIND_RULES, listing, remarks
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.survey import Survey, is_the_auditor
from assay.detectors.audit_hooks.trial.runner import Refused
from assay.detectors.audit_hooks.trial.session import Session, open_session
from assay.detectors.audit_hooks.verdicts import PROVED, UNPROVEN, Remark, Verdict, weigh
from assay.errors import Blind, UsageError
from assay.gate.model import Finding
from assay.gate.scan import Scan
from assay.gate.schema import suggestion

ACCEPTED, SCOPE = "accepted", "leaves out by name"
_UNSTARTED = "not tried, as nothing starts them (`assay map` says why)"
_ONLY_IF_STRICT = (UNPROVEN, PARTIAL)
_ACCEPTABLE = (BLIND, *_ONLY_IF_STRICT)


@dataclass
class Order:
    """What `assay audit` asks for, as the option `order`. The audit fills in `results`."""

    hooks: Sequence[str] = ()
    modes: Sequence[str] = ()
    timeout: float = 0
    keep: bool = False
    plan: bool = False
    shows_progress: bool = False
    results: list[tuple[Verdict, list[Remark]]] = field(default_factory=list)


class Audit:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._order: Order = scan.options.get("order") or Order()
        self._survey = _survey(scan)
        enabled = [mode for mode in MODES if BLIND_RULES[mode] in scan.rules]
        self._modes = self._order.modes or enabled or MODES[:1]

    def findings(self) -> Iterator[Finding]:
        scan, order = self._scan, self._order
        self._progress("controls pass; trying the hooks, after installing any that are new")
        chosen, others = self._chosen()
        with open_session(scan.tree, order.timeout or scan.settings["timeout"]) as session:
            prepared = list(self._prepare(chosen, session))
            subjects = [item for item in prepared if isinstance(item, Subject)]
            tried = {verdict.subject: verdict for verdict in self._try(subjects, session)}
        verdicts = [tried[item] if isinstance(item, Subject) else item for item in prepared]
        weigh(verdicts, others, self._survey, scan.settings["strict"])
        order.results = [(verdict, list(remarks(verdict))) for verdict in verdicts]
        scan.count("files", len({hook.listed.path for hook in self._survey.hooks}))
        scan.count("hooks", len(verdicts))
        if order.plan:
            return
        self._require_some_tried()
        self._accept(verdicts)
        self._summarise(verdicts)
        for verdict, said in order.results:
            label, (path, line) = verdict.subject.label, verdict.subject.place
            for remark in () if verdict.accepted else said:
                message = "; ".join([f"{label}: {remark.what}", *remark.details()])
                if self._was_broken_already(verdict):
                    scan.note(f"broken, but not by this change: {message}")
                elif scan.settings["strict"] or remark.rule not in _ONLY_IF_STRICT:
                    yield Finding(path, line, 1, remark.rule, message, subject=label)

    def _was_broken_already(self, verdict: Verdict) -> bool:
        scan = self._scan
        wants_all = scan.exhaustive or scan.settings["strict"] or "order" in scan.options
        is_suspect = verdict.is_blamed or verdict.grade != BROKEN
        return not wants_all and not is_suspect and is_untouched(verdict.subject, scan.tree)

    def _progress(self, line: str) -> None:
        if self._order.shows_progress and not self._order.plan:
            self._scan.emit(line)

    def _chosen(self) -> tuple[list[Subject], list[Subject]]:
        """The checks that were asked for and the others, as far as is known with no manifest."""
        subjects = checks_of(self._survey, self._modes)
        known = {name for subject in subjects for name in subject.names}
        for name in self._order.hooks:
            if name not in known and name != self._scan.hook.id:
                raise UsageError(f'there is no hook "{name}" here; {suggestion(name, known)}')
        wanted = set(self._order.hooks) or known
        chosen = [subject for subject in subjects if wanted.intersection(subject.names)]
        return chosen, [subject for subject in subjects if subject not in chosen]

    def _prepare(self, chosen: Sequence[Subject], session: Session) -> Iterator[Subject | Verdict]:
        """Each check as a subject to try, or as the verdict that needs no trial."""
        for subject in chosen:
            try:
                if subject.hook.has_manifest:
                    hook = session.resolve(subject.hook)
                    if is_the_auditor(hook):
                        continue
                    [subject] = subjects_of(hook, self._survey, self._modes)
            except Refused as refusal:
                yield uninstallable(subject, refusal)
                continue
            verdict = without_a_run(subject, self._survey)
            yield verdict or (Verdict(subject) if self._order.plan else subject)

    def _try(self, subjects: Sequence[Subject], session: Session) -> Iterator[Verdict]:
        def work(subject: Subject) -> Verdict:
            folders = self._scan.settings["folders"]
            return grade(subject, session, self._survey, folders, self._order.keep)

        # Tools that have settings are the slow ones, and are best started first.
        ordered = sorted(subjects, key=lambda subject: not subject.tool.settings_files)
        for number, verdict in enumerate(session.each(work, ordered), 1):
            self._progress(f"[{number}/{len(subjects)}] tried {verdict.subject.label}")
            yield verdict

    def _require_some_tried(self) -> None:
        results = self._order.results
        if any(verdict.was_tried for verdict, _ in results):
            return
        reasons = [
            f"{verdict.subject.label}: {remark.what}" + (f" ({remark.cause})" * bool(remark.cause))
            for verdict, said in results
            for remark in said
        ]
        cause = "; ".join(reasons[:3]) or "the config lists no other hook"
        more = f"; and {len(reasons) - 3} more" if len(reasons) > 3 else ""
        remedy = "run `assay learn`, which makes controls for hooks that have none"
        raise Blind("a-hook-was-tried", f"no hook could be tried: {cause}{more}", remedy)

    def _accept(self, verdicts: Sequence[Verdict]) -> None:
        reasons = self._scan.settings["accept"]
        needed = set()
        for verdict in verdicts:
            name = next((name for name in verdict.subject.names if name in reasons), "")
            if name and verdict.grade in _ACCEPTABLE:
                verdict.accepted = reasons[name]
                needed.add(name)
                self._scan.leave_out(ACCEPTED)
        is_whole = not self._order.hooks and len(self._modes) == len(MODES)
        if is_whole and (idle := [name for name in reasons if name not in needed]):
            self._scan.note(
                f"`accept` names {', '.join(idle)}, where there is no blindness to accept"
            )

    def _summarise(self, verdicts: Sequence[Verdict]) -> None:
        lists: dict[str, list[str]] = {}
        for verdict in verdicts:
            if verdict.accepted:
                self._scan.note(f"{ACCEPTED}: {verdict.subject.label} ({verdict.accepted})")
            if verdict.scope:
                self._scan.note(f"{SCOPE}: {verdict.subject.label} ({listing(verdict.scope)})")
            for heading in _headings(verdict):
                lists.setdefault(heading, []).append(verdict.subject.label)
        for hook in () if self._order.hooks else self._survey.unstarted:
            if hook not in self._survey.hooks:
                lists.setdefault(_UNSTARTED, []).append(hook.listed.id)
        for heading, labels in lists.items():
            self._scan.note(f"{heading}: {', '.join(labels)}")
        proved = sum(verdict.grade == PROVED for verdict in verdicts)
        only = "" if len(self._modes) == len(MODES) else f", in {self._modes[0]} mode only"
        self._scan.note(f"proved {proved} of {len(verdicts)}{only}")


def _headings(verdict: Verdict) -> Iterator[str]:
    """The lists of the summary that it belongs in."""
    subject = verdict.subject
    if verdict.grade in _ONLY_IF_STRICT and not verdict.accepted:
        yield verdict.grade
    if verdict.settled == SEES:
        yield "proved by a --self-test alone"
    if verdict.sights and subject.is_made_up:
        yield "tried on a sample made from the pattern, which proves wiring and not intent"
    if verdict.sights and subject.is_unverified:
        yield "tried on an unverified catalogue entry"
    if verdict.sights and subject.stage == "pre-push":
        yield "run at pre-push, but not by a commit or by plain --all-files"
    if verdict.sights and verdict.stand_in:
        yield f"run by {verdict.stand_in} in place of {subject.hook.listed.manager}"


def _survey(scan: Scan) -> Survey:
    survey = Survey(scan.tree, scan.paths)
    paths = sorted({hook.listed.path for hook in survey.hooks})
    if not paths and not scan.tree.exists(CONFIG_PATH):
        remedy = "run this in a repository that has hooks"
        raise Blind(
            "has-input", f"there is no {CONFIG_PATH}, and no hook of another manager", remedy
        )
    if paths and all(path in scan.excluded for path in paths):
        cause = f"exclude = {scan.excluded.patterns} hides {paths[0]}, where all findings are"
        raise Blind("exclude-leaves-files", cause, "narrow it")
    survey.hooks = [hook for hook in survey.hooks if hook.listed.path not in scan.excluded]
    return survey
