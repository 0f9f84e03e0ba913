"""A check that has no controls, with all that can be read about it before it is run."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from assay.checks.catalog import MODES, Tool
from assay.checks.inventory import Inventory
from assay.checks.managers.sources import HookSource, language_of, sources_of
from assay.cli.learning.clues import Clue, clues_in
from assay.cli.learning.events import Events
from assay.cli.learning.forms import AsEvents, AsFiles, AsMessages
from assay.cli.learning.secrets import is_about_secrets
from assay.cli.learning.sites import SampleSites
from assay.cli.learning.specimens import FILE, Specimen
from assay.cli.learning.words import WORDS
from assay.detectors.audit_hooks.calls import UNKNOWN, Call
from assay.detectors.audit_hooks.edits import Edited
from assay.detectors.audit_hooks.readiness import readied
from assay.detectors.audit_hooks.recognition import subjects_of
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.survey import Survey, is_the_auditor
from assay.repo.worktree import WorkTree


def to_learn(survey: Survey, ids: Collection[str]) -> Iterator[Subject]:
    """The audit's checks. A hook that it cannot take apart is one check.

    A git hook's script does many things, so it is taken whole only when it is asked for.
    """
    for hook in (hook for hook in survey.hooks if not is_the_auditor(hook)):
        listed, parts = hook.listed, subjects_of(hook, survey)
        is_wanted = listed.script != listed.path or not set(ids).isdisjoint(listed.names)
        if parts and is_wanted and _is_one_check(parts, survey):
            call = Call(UNKNOWN, (), folder=listed.folder, files=parts[0].call.files)
            whole = Subject(listed.names[-1], Edited(hook), call, Tool(listed.id))
            parts = [readied(whole, survey, MODES)]
        yield from parts


def _is_one_check(parts: Sequence[Subject], survey: Survey) -> bool:
    """Whether its parts cannot be tried apart, or only serve a script that gives the verdict."""
    if not all(each.is_shared and each.excuse for each in parts):
        return False
    listed = parts[0].hook.listed
    script = survey.inventory.project.text(listed.script) if listed.script != listed.path else ""
    are_helpers = re.search(r"\bexit [12]", script) and all(each.call.script for each in parts)
    return bool(are_helpers) or not any(each.lacks_only_controls for each in parts)


class Pupil:
    def __init__(self, subject: Subject, tree: WorkTree, inventory: Inventory) -> None:
        self.subject = subject
        self.id = subject.id
        self.tree = tree
        self.project = inventory.project
        self._files = inventory.files
        self._listed = subject.hook.listed
        self.config = self._listed.path

    @cached_property
    def sources(self) -> list[HookSource]:
        """Its own text: of a hook that runs several checks, only the part that is this one."""
        listed, call = self._listed, self.subject.call
        read = self.project.text
        if not self.subject.is_shared or not call.script:
            sources = sources_of(listed, self.project.tracked, read, sorted(call.files))
        else:
            alone = listed._replace(command="", script="", shell=("sh",))
            sources = sources_of(alone, self.project.tracked, read, [call.script])
        # What it looks for may be listed in a file that it is given as an option.
        named = (word.rpartition("=")[2] for word in call.words[1:])
        lists = [
            p for p in named if p in self.project.tracked and all(p != s.path for s in sources)
        ]
        return sources + [HookSource(p, 1, read(p), language_of(p, read(p)), 2) for p in lists[:2]]

    @cached_property
    def scripts(self) -> list[str]:
        return [source.path for source in self.sources if source.depth == 1]

    @cached_property
    def code(self) -> str:
        return "\n".join(source.code for source in self.sources)

    @cached_property
    def clues(self) -> list[Clue]:
        return clues_in(self.sources)

    @property
    def is_about_secrets(self) -> bool:
        patterns = (clue.text for clue in self.clues if clue.is_pattern)
        return is_about_secrets(" ".join([self.id, *self.scripts, *patterns]))

    @cached_property
    def sites(self) -> SampleSites:
        own = [self.config, *(source.path for source in self.sources if source.depth <= 1)]
        return SampleSites(self._files, self.subject.hook.selects, self.code, own)

    @cached_property
    def form(self) -> AsFiles | AsMessages | AsEvents:
        if self.subject.stage == "commit-msg":
            return AsMessages()
        if self.subject.is_agents and self.subject.stage in WORDS["events-before-an-action"]:
            paths = map(self.sites.beside, self.sites.neighbours)
            return AsEvents(Events(self._listed, self.code, next(paths, "notes.txt")))
        return AsFiles(
            self.sites, must_parse=bool(re.search(r"\b(?:ast|cst|tokenize)\.", self.code))
        )

    @property
    def can_refuse(self) -> bool:
        """Many of an agent's hooks only log, notify or format, and some git hooks come too late."""
        if not self.subject.is_agents:
            return not self.subject.stage.startswith(("post-", "prepare-"))
        is_a_gate = (
            self.subject.stage in WORDS["events-before-an-action"] | WORDS["events-after-an-action"]
        )
        return is_a_gate and bool(WORDS.pattern("refuses").search(self.code))

    def would_be_given(self, specimen: Specimen) -> bool:
        """Whether it is sure to come before the check, so that a pass shows blindness."""
        is_handed_over = specimen.form != FILE or self.subject.hook.pass_filenames
        return is_handed_over or self.sites.is_meant(specimen.path)
