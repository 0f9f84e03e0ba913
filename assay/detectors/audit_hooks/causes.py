"""Why a check is blind. A cause is shown by undoing it in the copy, and so is its fix."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from assay.checks.catalog import CI, Cause
from assay.checks.causes import where_it_holds
from assay.checks.filters import passes
from assay.checks.tool_settings import SettingsReader
from assay.detectors.audit_hooks.attempts import Attempt, Trier
from assay.detectors.audit_hooks.calls import IN_THE_ENTRY
from assay.detectors.audit_hooks.edits import CallEdit, Edited
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.survey import Survey, tags_by_name
from assay.detectors.audit_hooks.trial.managers import Trial
from assay.detectors.audit_hooks.trial.plant import Plant
from assay.detectors.audit_hooks.words import WORDS
from assay.formats.filetypes import has_types
from assay.repo.sample import MESSAGE_PATH

_NARROWED = Cause("it is kept to rules that none of our samples breaks", "select more rules")
_EXIT_ZERO = Cause(
    "--exit-zero makes it pass whatever it finds",
    "remove --exit-zero",
    given="--exit-zero",
    remove=["--exit-zero"],
)
_FIRST_NAME_LOST = Cause(
    "the shell takes the first file name for $0, and not for one of its arguments",
    "add -- to its args",
    add=["--"],
)
_THROWS_AWAY = re.compile(
    r"""(?:\|\||;)\s*(?:true|:|exit 0|echo [^;&|]*?)(?=["']?\s*(?:[;,#]|--|$))"""
    r"""|(?<!\|)\|\s*(?:tee|cat|head|tail)\b[^;&|"']*?(?=["']?\s*(?:[;,#]|$| --$))""",
    re.MULTILINE,
)


class Diagnosis(NamedTuple):
    """With an `edit`, the fix was tried and the check then saw the sample.

    rejects    the tracked files that it then fails on; None if it fails and names none
    is_narrow  it is blind only in that it is kept to other rules
    """

    why: str
    fix: str = ""
    edit: CallEdit | None = None
    rejects: Sequence[str] | None = ()
    is_narrow: bool = False

    @property
    def is_safe(self) -> bool:
        return self.edit is not None and self.rejects == ()


@dataclass
class Diagnoser:
    survey: Survey
    _tried: dict[str, Diagnosis] = field(default_factory=dict)

    def __call__(self, trier: Trier, miss: Attempt) -> Diagnosis | None:
        subject = trier.subject
        if miss.run.why:
            return Diagnosis(miss.run.why)
        if miss.run.skipped:
            return _filter(subject, miss.plant)
        trial = subject.trial(trier.mode)
        may_step_aside = trial.is_ci and not subject.runs_directly
        if may_step_aside and self._sees(trier, miss, trial._replace(is_ci=False)):
            return Diagnosis("it steps aside when the variable CI is set", "let it run in CI too")
        certain = None
        for cause, place, edit in self._candidates(subject, trier.mode):
            why = cause.why + (" ({}:{})".format(*place) if place[0] else "")
            why += ", which is the tool's documented default" * cause.default
            found = Diagnosis(why, cause.fix, is_narrow=cause.why == _NARROWED.why)
            undone = self._undone(subject, place, edit)
            if undone and self._sees(trier, miss, subject.trial(trier.mode, undone)):
                if cause.add or cause.remove:
                    return self._with_fix(trier, miss, found._replace(edit=edit), undone)
                return found
            certain = certain or (found if cause.certain else None)
        return certain

    def _candidates(
        self, subject: Subject, mode: str
    ) -> Iterator[tuple[Cause, tuple[str, int], CallEdit]]:
        call, tool, tree = subject.call, subject.tool, self.survey.tree
        words = call.words or subject.hook.command.split()
        narrowing = [_NARROWED._replace(given=tool.narrowed_by)]
        narrowing += [
            _NARROWED._replace(setting=each) for each in WORDS.in_order("narrowing-settings")
        ]
        certain = [cause for cause in tool.causes if cause.certain]
        others = [cause for cause in tool.causes if not cause.certain]
        for cause in (_EXIT_ZERO, *certain, *(narrowing if tool.narrowed_by else ()), *others):
            place = where_it_holds(cause, tool, words, SettingsReader(tree), subject.folder)
            if place and cause.mode in ("", mode):
                remove = cause.remove or ([] if cause.add else _words_of(cause.given, words))
                yield cause, place, CallEdit(call, add=cause.add, remove=remove)
        text = subject.hook.entry + " " + "\n".join(subject.hook.args)
        if call.place.path != IN_THE_ENTRY:
            text = subject.alone.text(call.place.path, tree).split("\n")[call.place.line - 1]
        for found in _THROWS_AWAY.finditer(text):
            ending = found[0].strip()
            why, fix = f"`{ending}` throws its exit code away", f"remove `{ending}`"
            yield Cause(why, fix, remove=[ending]), ("", 0), CallEdit(call, remove=[ending])
        if subject.hook.top and subject.hook.pass_filenames and "$" in subject.hook.command:
            yield _FIRST_NAME_LOST, ("", 0), CallEdit(call, add=_FIRST_NAME_LOST.add)

    def _undone(self, subject: Subject, place: tuple[str, int], edit: CallEdit) -> Edited | None:
        if place[0] and not edit.add:
            return subject.alone.without_setting(*place, self.survey.tree)
        return subject.alone.by(edit, self.survey.tree)

    def _sees(self, trier: Trier, miss: Attempt, trial: Trial) -> bool:
        bad = replace(miss, run=trier.bench.run(trial, miss.plant))
        if bad.passed or not trier.is_verdict(bad) or miss.calm is None:
            return False
        return replace(miss, run=trier.bench.run(trial, miss.calm)).passed

    def _with_fix(self, trier: Trier, miss: Attempt, found: Diagnosis, fixed: Edited) -> Diagnosis:
        """Run the mended check on the whole repository, once for both modes."""
        if found.why not in self._tried:
            subject = trier.subject
            mode = CI if CI in subject.modes else trier.mode
            plant = Plant(is_everything=True)
            run = trier.bench.run(subject.trial(mode, fixed), plant)
            changed = trier.bench.copy.changed() - fixed.ground.keys() - {subject.hook.listed.path}
            names = replace(miss, plant=plant, run=run).mentions
            paths = self.survey.tree.tracked()
            rejects = [p for p in paths if p in changed or (run.code and names(p, subject.folder))]
            passes_all = run.code == 0 and not run.modified
            self._tried[found.why] = found._replace(rejects=rejects or (() if passes_all else None))
        return self._tried[found.why]


def is_blind_by_default(trier: Trier, survey: Survey) -> bool:
    """Whether its command line leaves it with a default that blinds it in any folder."""
    subject, reader = trier.subject, SettingsReader(survey.tree)
    causes = (c for c in subject.tool.causes if c.default and c.mode in ("", trier.mode))
    places = (where_it_holds(c, subject.tool, subject.call.words, reader, "") for c in causes)
    return any(place and not place[0] for place in places)


def _words_of(pattern: str, words: Sequence[str]) -> list[str]:
    """The option that the pattern finds, with a value that follows it."""
    line = " ".join(words)
    found = re.search(rf"\S*(?:{pattern})\S*(?: +[^-\s]\S*)?", line) if pattern else None
    return [word for word in found[0].split() if word != words[0]] if found else []


def _filter(subject: Subject, plant: Plant) -> Diagnosis | None:
    """Which part of the config kept the sample from the check."""
    hook = subject.hook
    if subject.stage not in hook.stages:
        stage = subject.stage
        return Diagnosis(f"it does not run at the {stage} stage", f"set stages: [{stage}]")
    path = next(iter(plant.paths), MESSAGE_PATH)
    for each in hook.filters:
        if not passes(each, path):
            key = each.key or ("exclude" if passes(each._replace(exclude=()), path) else "files")
            patterns = each.exclude if key == "exclude" else each.include
            shown = " ".join(", ".join(patterns).split()) or each.folder
            is_top = each.path and hook.top and each.line != hook.listed.keys.lines.get(key)
            where = "" if key in patterns else f"{'the top-level ' * bool(is_top)}{key}: "
            fix = f"change it to let {path} through"
            return Diagnosis(f"{where}{shown:.80} keeps such files from it", fix)
        if not has_types(tags_by_name(path), each.types, each.types_or, each.exclude_types):
            keys = {key: getattr(each, key) for key in ("types", "types_or", "exclude_types")}
            shown = ", ".join(f"{key}: [{', '.join(tags)}]" for key, tags in keys.items() if tags)
            fix = "correct the types; a file needs all of `types`"
            return Diagnosis(f"{shown} keeps such files from it", fix)
    return None
