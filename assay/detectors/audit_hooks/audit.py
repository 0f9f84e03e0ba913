"""One audit from start to end: which hooks, what became of each, and the account of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from assay.checks.catalog import MODES
from assay.checks.precommit import CONFIG_PATH, Config, ConfiguredHook, read_config
from assay.detectors.audit_hooks.attempts import BLIND, PARTIAL
from assay.detectors.audit_hooks.grading import PROVED, UNPROVEN, Verdict, grade, uninstallable
from assay.detectors.audit_hooks.placement import Survey
from assay.detectors.audit_hooks.recognition import is_the_auditor
from assay.detectors.audit_hooks.remarks import BLIND_RULES, Remark, remarks
from assay.detectors.audit_hooks.subjects import Subject, names_of, subject_of
from assay.detectors.audit_hooks.trial.runner import Refused
from assay.detectors.audit_hooks.trial.session import Session, open_session
from assay.errors import Blind, UsageError
from assay.gate.model import Finding
from assay.gate.scan import Scan
from assay.gate.schema import suggestion

ACCEPTED = "accepted"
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
        self._config = _config(scan)
        self._survey = Survey(scan.tree, self._config, scan.paths)
        enabled = [mode for mode in MODES if BLIND_RULES[mode] in scan.rules]
        self._modes = self._order.modes or enabled or MODES[:1]

    def findings(self) -> Iterator[Finding]:
        scan, order = self._scan, self._order
        self._progress("controls pass; trying the hooks, after installing any that are new")
        with open_session(scan.tree, order.timeout or scan.settings["timeout"]) as session:
            prepared = list(self._prepare(session))
            verdicts = [item for item in prepared if isinstance(item, Verdict)]
            subjects = [item for item in prepared if isinstance(item, Subject)]
            if order.plan:
                verdicts += [Verdict(subject.listed, subject) for subject in subjects]
            else:
                verdicts += self._try(subjects, session)
        place = {id(listed): number for number, listed in enumerate(self._config.hooks)}
        verdicts.sort(key=lambda verdict: place[id(verdict.listed)])
        order.results = [(v, list(remarks(v, self._survey))) for v in verdicts]
        scan.count("files")
        scan.count("hooks", len(verdicts))
        if order.plan:
            return
        self._require_some_tried()
        self._accept(verdicts)
        self._summarise(verdicts)
        for verdict, said in order.results:
            for remark in () if verdict.accepted else said:
                if scan.settings["strict"] or remark.rule not in _ONLY_IF_STRICT:
                    message = "; ".join([f"{verdict.listed.id}: {remark.what}", *remark.details()])
                    yield Finding(self._config.path, verdict.listed.line, 1, remark.rule, message)

    def _progress(self, line: str) -> None:
        if self._order.shows_progress and not self._order.plan:
            self._scan.emit(line)

    def _chosen(self) -> list[tuple[int, ConfiguredHook]]:
        known = {name for listed in self._config.hooks for name in names_of(listed)}
        for name in self._order.hooks:
            if name not in known:
                hint = suggestion(name, known)
                raise UsageError(f'{self._config.path} has no hook "{name}"; {hint}')
        wanted = set(self._order.hooks) or known
        return [
            (position, listed)
            for position, listed in enumerate(self._config.hooks)
            if wanted.intersection(names_of(listed)) and not is_the_auditor(listed.id, "")
        ]

    def _prepare(self, session: Session) -> Iterator[Subject | Verdict]:
        """Each hook as a subject to try, or as the verdict that it cannot be."""
        file = self._scan.tree.find(self._config.path)
        text = file.text() if file else ""
        unreachable: dict[str, Refused] = {}  # so that a dead server is waited for only once
        for position, listed in self._chosen():
            if listed.repo == "builtin":
                yield Verdict(listed, reason="it is built into prek, and pre-commit cannot run it")
                continue
            try:
                if listed.repo in unreachable:
                    raise unreachable[listed.repo]
                hook = session.resolve(text, position)
            except Refused as refusal:
                if "unable to access" in str(refusal):
                    unreachable[listed.repo] = refusal
                yield uninstallable(listed, refusal)
                continue
            if not is_the_auditor(hook.id, hook.command):
                subject = subject_of(listed, hook, self._scan.tree, self._modes)
                yield Verdict(listed, subject, reason=subject.excuse) if subject.excuse else subject

    def _try(self, subjects: Sequence[Subject], session: Session) -> Iterator[Verdict]:
        def work(subject: Subject) -> Verdict:
            folders = self._scan.settings["folders"]
            return grade(subject, session, self._survey, folders, self._order.keep)

        # Tools that have settings are the slow ones, and are best started first.
        ordered = sorted(subjects, key=lambda subject: not subject.tool.settings_files)
        for number, verdict in enumerate(session.each(work, ordered), 1):
            self._progress(f"[{number}/{len(subjects)}] {verdict.listed.id}: {verdict.grade}")
            yield verdict

    def _require_some_tried(self) -> None:
        results = self._order.results
        if any(verdict.sights for verdict, _ in results):
            return
        reasons = [
            f"{verdict.listed.id}: {remark.what}" + (f" ({remark.cause})" if remark.cause else "")
            for verdict, said in results
            for remark in said
        ]
        cause = "; ".join(reasons[:3]) or f"{self._config.path} lists no other hook"
        more = f"; and {len(reasons) - 3} more" if len(reasons) > 3 else ""
        remedy = "make one hook ready to be tried; `assay audit --plan` shows what each lacks"
        raise Blind("a-hook-was-tried", f"no hook could be tried: {cause}{more}", remedy)

    def _accept(self, verdicts: Sequence[Verdict]) -> None:
        reasons = self._scan.settings["accept"]
        needed = set()
        for verdict in verdicts:
            name = next((name for name in names_of(verdict.listed) if name in reasons), "")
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
        note = self._scan.note
        for verdict in verdicts:
            if verdict.accepted:
                note(f"{ACCEPTED}: {verdict.listed.id} ({verdict.accepted})")
        lists = {
            name: [v.listed.id for v in verdicts if v.grade == name and not v.accepted]
            for name in _ONLY_IF_STRICT
        }
        tried = [verdict.subject for verdict in verdicts if verdict.sights and verdict.subject]
        lists["tried on an unverified catalogue entry"] = [
            subject.listed.id for subject in tried if subject.is_unverified
        ]
        lists["run at pre-push, but not by a commit or by plain --all-files"] = [
            subject.listed.id for subject in tried if subject.stage == "pre-push"
        ]
        for name, ids in lists.items():
            if ids:
                note(f"{name}: {', '.join(ids)}")
        proved = sum(verdict.grade == PROVED for verdict in verdicts)
        only = "" if len(self._modes) == len(MODES) else f", in {self._modes[0]} mode only"
        note(f"proved {proved} of {len(verdicts)}{only}")


def _config(scan: Scan) -> Config:
    config = read_config(scan.tree)
    if config is None:
        remedy = "run this in a repository that uses pre-commit"
        raise Blind("has-input", f"there is no {CONFIG_PATH}", remedy)
    if config.path in scan.excluded:
        cause = f"exclude = {scan.excluded.patterns} hides {config.path}, where all findings are"
        raise Blind("exclude-leaves-files", cause, "narrow it")
    return config
