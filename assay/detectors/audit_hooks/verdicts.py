"""What became of each check, and what the checks of one repository mean for each other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from assay.detectors.audit_hooks.attempts import (
    BLIND,
    PARTIAL,
    SEES,
    STATES,
    UNCLEAR,
    Sight,
    badness,
)
from assay.detectors.audit_hooks.causes import Diagnosis
from assay.detectors.audit_hooks.scope import folders_of, is_scope, of_chosen_kinds
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.survey import Survey

# A grade is the worst state of any mode, except that two of them have another name.
PROVED, UNPROVEN = "proved", "unproven"


@dataclass
class Remark:
    """`rule` is empty for one that holds in each mode in which the check is blind."""

    rule: str
    what: str
    cause: str = ""
    fix: str = ""
    printed: str = ""
    reproduce: str = ""

    def details(self) -> list[str]:
        labels = ("cause", "printed", "fix", "reproduce")
        return [f"{label}: {getattr(self, label)}" for label in labels if getattr(self, label)]


@dataclass
class Verdict:
    """`settled` is a state that was reached with no sample, or in spite of one; `why` tells how."""

    subject: Subject
    sights: dict[str, Sight] = field(default_factory=dict)
    diagnoses: dict[str, Diagnosis] = field(default_factory=dict)
    settled: str = ""
    why: Remark | None = None
    was_tried: bool = False
    is_blamed: bool = False  # it is broken, and that may be due to the change in hand
    scope: Sequence[str] = ()  # the folders that it is meant to leave out
    stand_in: str = ""  # what ran it in place of its manager
    accepted: str = ""
    kept: str = ""  # the command that runs it again in its scratch copy

    def settle(self, state: str, what: str, cause: str = "", fix: str = "") -> Verdict:
        self.settled, self.why = state, Remark("", what, cause, fix)
        return self

    @property
    def states(self) -> dict[str, str]:
        if self.settled:
            return dict.fromkeys(self.subject.modes if self.was_tried else (), self.settled)
        return {mode: sight.state for mode, sight in self.sights.items()}

    @property
    def grade(self) -> str:
        state = self.settled or max(self.states.values(), key=STATES.index, default=UNCLEAR)
        return {SEES: PROVED, UNCLEAR: UNPROVEN}.get(state, state)

    @property
    def worst(self) -> tuple[str, Sight]:
        return max(self.sights.items(), key=lambda item: badness(item[1]))


def weigh(
    verdicts: Sequence[Verdict], untried: Sequence[Subject], survey: Survey, strict: bool
) -> None:
    """Correct each verdict by the others. `untried` are the checks that were not asked for."""
    reach = [(v.subject, _reach(v)) for v in verdicts if v.grade in (PROVED, PARTIAL)]
    reach += [(s, survey.selected(s.hook)) for s in untried if s.hook.pass_filenames]
    for verdict in verdicts:
        subject = verdict.subject
        if verdict.grade == PARTIAL:
            peers = (
                paths for s, paths in reach if s is not subject and s.tool.name == subject.tool.name
            )
            _narrow_down(verdict, {path for paths in peers for path in paths}, survey, strict)
        elif verdict.grade == BLIND and (found := [*verdict.diagnoses.values()]):
            kinds = {path.rpartition(".")[2] for path in verdict.worst[1].attempt.plant.paths}
            linted = {
                p.rpartition(".")[2] for s, paths in reach if s.tool.narrowed_by for p in paths
            }
            if all(diagnosis.is_narrow for diagnosis in found) and kinds & linted:
                what = "it has a narrow job beside a full linter, and no sample of ours is for that"
                verdict.settle(UNCLEAR, what, fix=f"add one in .assay/{subject.names[0]}.toml")


def _reach(verdict: Verdict) -> Sequence[str]:
    return verdict.worst[1].reached if verdict.sights else ()


def _narrow_down(verdict: Verdict, covered: set[str], survey: Survey, strict: bool) -> None:
    for mode, sight in verdict.sights.items():
        if sight.state != PARTIAL or sight.way or not sight.hidden:
            continue
        hidden = [path for path in sight.hidden if path not in covered]
        hidden = hidden if strict else of_chosen_kinds(verdict.subject, sight.reached, hidden)
        reached = [*sight.reached, *covered]
        is_meant = not strict and is_scope(verdict.subject, survey.tree, reached, hidden)
        if is_meant or not hidden:
            verdict.scope = folders_of(hidden, reached)
        state = SEES if is_meant or not hidden else PARTIAL
        verdict.sights[mode] = replace(sight, state=state, hidden=hidden)
