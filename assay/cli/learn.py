"""Make controls for the checks that have none, by trying samples on them in a scratch copy."""

from __future__ import annotations

import os
import re
from argparse import Namespace
from collections.abc import Iterator, Sequence
from functools import partial

from assay.cli.learning.control_text import control_text, save, with_controls
from assay.cli.learning.examiner import Examiner
from assay.cli.learning.file_learner import lessons_of
from assay.cli.learning.learner import CannotLearn
from assay.cli.learning.pupil import Pupil, to_learn
from assay.cli.learning.specimens import FILE, Lesson, Specimen
from assay.detectors.audit_hooks import HOOK
from assay.detectors.audit_hooks.sampling import open_sampler
from assay.detectors.audit_hooks.survey import Survey
from assay.errors import UsageError
from assay.gate.arguments import Parser
from assay.gate.control import POSITIVE, VACUUM
from assay.gate.control_files import user_controls, user_path
from assay.gate.reports.report import EXIT_FINDINGS, EXIT_SILENT
from assay.gate.schema import SECONDS, suggestion
from assay.gate.settings import read_settings_file, settings_for
from assay.gate.terminal import plural, progress, say
from assay.gate.tokens import masked
from assay.repo.git import find_root, require_git
from assay.repo.worktree import WorkTree
from assay.rules import is_inside

ONLY_FOR_COMMITS = "it reads the staged change, and no CI job runs it; if one comes to, delete this"
_NOT_HOME_MADE = "it is not home-made, so it is learned only when you name it"


def main(argv: list[str]) -> int:
    given = _parse(argv)
    require_git()
    tree = WorkTree(find_root(os.path.realpath(os.curdir)))
    survey = Survey(tree)
    checks = to_learn(survey, given.ids)
    pupils = list(_chosen([Pupil(each, tree, survey.inventory) for each in checks], given.ids))
    if given.plan or not pupils:
        for pupil in pupils:
            say(_plan(pupil))
        say(f"{plural(len(pupils), 'checks')} to learn; nothing was run")
        return EXIT_SILENT
    timeout = given.timeout or settings_for(HOOK, read_settings_file(tree, HOOK.id))["timeout"]
    learned: list[list[Lesson]] = []
    with open_sampler(survey, timeout) as sampler:
        for number, pupil in enumerate(pupils, 1):
            progress(f"[{number}/{len(pupils)}] trying samples on {pupil.id}")
            examiner = Examiner(partial(sampler.try_sample, pupil.subject), timeout)
            learned.append(_learn(pupil, examiner))
    advice = "; read the new files, commit them, and run `assay audit`" if any(learned) else ""
    say(f"learned {sum(map(bool, learned))} of {plural(len(pupils), 'checks')}{advice}")
    is_blind = any(lesson.snippet.miss for lessons in learned for lesson in lessons)
    return EXIT_FINDINGS if is_blind else EXIT_SILENT


def _parse(argv: list[str]) -> Namespace:
    parser = Parser("assay learn", __doc__)
    parser.add_argument("ids", nargs="*", metavar="ID", help="by default, every check with none")
    parser.add_argument("--plan", action="store_true", help="list what would run, and run nothing")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help="for one run of a check")
    given = parser.parse_intermixed_args(argv)
    if given.timeout is not None and not SECONDS.accepts(given.timeout):
        raise UsageError("--timeout takes a number of seconds above 0")
    return given


def _chosen(pupils: Sequence[Pupil], ids: Sequence[str]) -> Iterator[Pupil]:
    """Those that are asked for, once each. One that is named and left out is told why."""
    known = {name for pupil in pupils for name in pupil.subject.names}
    for name in ids:
        if name not in known:
            raise UsageError(
                f'no git hook or agent runs a check "{name}"; {suggestion(name, known)}'
            )
    seen = set()
    for pupil in pupils:
        # An agent's script may be listed for several tools, each of which needs its own event.
        key = pupil.id, pupil.subject.hook.listed.matcher * (pupil.subject.stage == "PreToolUse")
        if key not in seen and (not ids or set(ids) & set(pupil.subject.names)):
            if not (reason := _why_not(pupil, is_named=bool(ids))):
                seen.add(key)
                yield pupil
            elif ids or reason == _NOT_HOME_MADE:
                say(f"{pupil.id}: left out: {reason}")


def _why_not(pupil: Pupil, *, is_named: bool) -> str:
    subject = pupil.subject
    if not subject.lacks_only_controls and (subject.excuse or not subject.is_guess):
        return subject.excuse or "it has controls already"
    if not is_inside(pupil.id):
        return "its id cannot be the name of a file"
    is_published = subject.hook.has_manifest or (subject.runs_known_tools and not pupil.runs_tests)
    if is_published and not is_named:
        return _NOT_HOME_MADE
    return "" if pupil.can_refuse else "it never refuses anything"


def _plan(pupil: Pupil) -> str:
    (path, line), command = pupil.subject.place, " ".join(pupil.subject.hook.command.split())
    behind = ", ".join(script for script in pupil.scripts if script not in command)
    return f"{pupil.id} ({path}:{line}) would run: {masked(command)}" + (
        behind and f", and so {behind}"
    )


def _learn(pupil: Pupil, examiner: Examiner) -> list[Lesson]:
    try:
        lessons = lessons_of(pupil, examiner)
    except CannotLearn as reason:
        say(
            f"{pupil.id}: nothing learned in {plural(examiner.runs, 'runs')}: {masked(str(reason))}"
        )
        return []
    path, text = user_path(pupil.id), "\n".join(_controls(pupil, lessons))
    # A check that reads every file would find its own samples in the control file.
    examiner.grant(1)
    is_for_files = lessons[0].bad.path and pupil.sites.is_selected(path)
    if is_for_files and not examiner.passes(Specimen(FILE, text, path)):
        text = "\n".join(_controls(pupil, lessons, disguised=True))
    if not pupil.tree.exists(path):
        text = _tool_table(pupil, lessons) + text
    save(os.path.join(pupil.tree.root, path), with_controls(pupil.tree, path, text))
    sources = " and ".join(dict.fromkeys(lesson.snippet.source for lesson in lessons))
    miss = max(lesson.snippet.miss for lesson in lessons)
    what = f"blind: {miss}" if miss else f"learned from {sources}"
    say(f"{pupil.id}: {what}; wrote {path} after {plural(examiner.runs, 'runs')}")
    return lessons


def _tool_table(pupil: Pupil, lessons: Sequence[Lesson]) -> str:
    codes = sorted({1, *(lesson.code for lesson in lessons if lesson.code)})
    keys = [f"exit-codes = {codes}\n"] if codes[1:] and not pupil.subject.is_agents else []
    if pupil.is_only_for_commits:
        keys.append(f'modes = ["commit"]  # {ONLY_FOR_COMMITS}\n')
    return "".join(["[tool]\n", *keys, "\n"]) if keys else ""


def _controls(pupil: Pupil, lessons: Sequence[Lesson], *, disguised: bool = False) -> Iterator[str]:
    existing = user_controls(pupil.tree, pupil.id)
    taken = {control.name for control in existing.controls} if existing else set()
    for lesson in lessons:
        source, why, miss = lesson.snippet.source, lesson.snippet.why, lesson.snippet.miss
        for kind, specimen, reason in (
            (POSITIVE, lesson.bad, f"{miss}; {why}" if miss else why),
            (VACUUM, lesson.good, f"like the sample from {source}, without its fault"),
        ):
            name = re.sub(r"\W+", "-", f"{kind} from {source}")
            while name in taken:
                name += "-again"
            taken.add(name)
            if specimen:
                keys = {"name": name, "kind": kind, "why": reason, **specimen.keys()}
                yield control_text(keys, disguised=disguised)
