"""A check that has no controls, with all that can be read about it before it is run."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from assay.checks.catalog import CI, COMMIT, MODES, Tool
from assay.checks.inventory import Inventory
from assay.checks.managers.sources import OTHER, HookSource, language_of, sources_of
from assay.cli.learning.clues import Clue, clues_in
from assay.cli.learning.events import Events
from assay.cli.learning.forms import AsEvents, AsFiles, AsMessages
from assay.cli.learning.history import recent_subjects
from assay.cli.learning.patterns import from_patterns
from assay.cli.learning.secrets import is_about_secrets, may_hold_a_secret
from assay.cli.learning.sites import SampleSites
from assay.cli.learning.specimens import FILE, Snippet, Specimen
from assay.cli.learning.words import FAULTS, WORDS
from assay.detectors.audit_hooks.calls import UNKNOWN, Call
from assay.detectors.audit_hooks.edits import Edited
from assay.detectors.audit_hooks.readiness import readied
from assay.detectors.audit_hooks.recognition import subjects_of
from assay.detectors.audit_hooks.subjects import Subject
from assay.detectors.audit_hooks.survey import Survey, is_the_auditor
from assay.repo.worktree import WorkTree

MOST_SNIPPETS = 100  # from one source
MOST_HELPERS = 10
LARGEST_HELPER = 100_000


def to_learn(survey: Survey, ids: Collection[str]) -> Iterator[Subject]:
    """The audit's checks. A hook that it cannot take apart is one check.

    A git hook's script does many things, so it is taken whole only when it is asked for.
    """
    hooks = [hook for hook in survey.hooks if not is_the_auditor(hook)]
    # Taking a hook apart is slow, and is needed of all only to find a check within one.
    if ids and set(ids) <= {name for hook in hooks for name in hook.listed.names}:
        hooks = [hook for hook in hooks if not set(ids).isdisjoint(hook.listed.names)]
    for hook in hooks:
        listed, parts = hook.listed, subjects_of(hook, survey)
        is_wanted = listed.script != listed.path or not set(ids).isdisjoint(listed.names)
        if parts and is_wanted and _is_one_check(parts, survey):
            call = Call(UNKNOWN, (), folder=listed.folder, files=parts[0].call.files)
            whole = Subject(listed.names[-1], Edited(hook), call, Tool(listed.id))
            parts = [readied(whole, survey, MODES)]
        yield from parts


def _is_one_check(parts: Sequence[Subject], survey: Survey) -> bool:
    """Whether its parts cannot be tried apart, or only serve a script that gives the verdict."""
    listed = parts[0].hook.listed
    script = survey.inventory.project.text(listed.script) if listed.script != listed.path else ""
    helpers = [each for each in parts if each.call.script not in ("", listed.script)]
    has_helpers = helpers == parts and re.search(r"\bexit [^0]", script)
    if all(each.is_shared and each.excuse for each in parts):
        return bool(has_helpers) or not any(each.lacks_only_controls for each in parts)
    return bool(script) and helpers == parts[:1] == parts and parts[0].lacks_only_controls


class Pupil:
    """`opened` are the tracked files that it was seen to read, once it has been run."""

    def __init__(
        self, subject: Subject, tree: WorkTree, inventory: Inventory, opened: Sequence[str] = ()
    ) -> None:
        self.subject = subject
        self.id = subject.id
        self.tree = tree
        self.inventory = inventory
        self.project = inventory.project
        self._opened = opened
        self._listed = subject.hook.listed
        self.config = self._listed.path

    @cached_property
    def sources(self) -> list[HookSource]:
        """Its own text: of a hook that runs several checks, only the part that is this one."""
        listed, call = self._listed, self.subject.call
        read = self.project.text
        if not (self.subject.is_shared or self._caller) or not call.script:
            sources = sources_of(listed, self.project.tracked, read, sorted(call.files))
        else:
            alone = listed._replace(command="", script="", shell=("sh",))
            sources = sources_of(alone, self.project.tracked, read, [call.script])
        if self._opened and not self.subject.is_agents:  # the rest are only spoken of
            sources = [each for each in sources if each.depth <= 1 or each.path in self._opened]
        # What it looks for may be in a file that it is given as an option, or that it opens.
        named = [word.rpartition("=")[2] for word in call.words[1:]]
        homes = {posixpath.dirname(source.path) for source in sources[1:]}
        near = [path for path in self._opened if posixpath.dirname(path) in homes]
        few = next(paths for paths in (self._opened, near, ()) if len(paths) <= MOST_HELPERS)

        def is_helper(path: str) -> bool:
            return (path in near or not homes) and language_of(path, read(path)) != OTHER

        helpers = [
            HookSource(path, 1, read(path), language_of(path, read(path)), 2)
            for path in dict.fromkeys([*named, *few])
            if path in self.project.tracked and all(path != source.path for source in sources)
            if FAULTS.pattern("data").search(path) or path.endswith(".txt") or is_helper(path)
            if len(read(path)) < LARGEST_HELPER and not may_hold_a_secret(path, read(path))
        ]
        return sources + helpers

    @cached_property
    def _caller(self) -> list[HookSource]:
        """The git hook that calls its script. That picks the files, and may judge them itself."""
        path, script = self._listed.path, self.subject.call.script
        if self._listed.script != path or script in ("", path):
            return []
        text = self.project.text(path)
        return [HookSource(path, 1, text, language_of(path, text), 1)]

    @cached_property
    def scripts(self) -> list[str]:
        return [source.path for source in self.sources if source.depth == 1]

    @cached_property
    def code(self) -> str:
        return "\n".join(s.code for s in self.sources if s.depth <= 1 or s.language != OTHER)

    @cached_property
    def clues(self) -> list[Clue]:
        return clues_in(self.sources)

    @property
    def is_a_test(self) -> bool:
        """Whether the code that it runs is what it judges, and no part of itself."""
        return any(map(WORDS.pattern("test-files").search, self.scripts))

    @property
    def runs_tests(self) -> bool:
        picks = self.subject.tool.picks
        return bool(picks and picks.tests)

    @property
    def is_about_secrets(self) -> bool:
        patterns = (clue.text for clue in self.clues if clue.is_pattern)
        return is_about_secrets(" ".join([self.id, *self.scripts, *patterns]))

    @cached_property
    def sites(self) -> SampleSites:
        own = [self.config, *(source.path for source in self.sources if source.depth <= 1)]
        homes = tuple(f"{posixpath.dirname(script)}/" for script in self.scripts)
        code = (source.path for source in self.sources if source.language != OTHER)
        own += [] if self.is_a_test else [path for path in code if path.startswith(homes)]
        clues = [*self.clues, *clues_in(self._caller)]
        patterns = (clue.text for clue in clues if clue.is_pattern and clue.path in own)
        sieves = [re.compile(each) for each in filter(WORDS.pattern("sieves").search, patterns)]
        files, hook = self.inventory.files, self.subject.hook
        return SampleSites(files, hook, self.code, own=own, opened=self._opened, sieves=sieves)

    @cached_property
    def form(self) -> AsFiles | AsMessages | AsEvents:
        subject = self.subject
        if subject.stage == "commit-msg":
            return AsMessages(self.made, recent_subjects(self.tree))
        if subject.is_agents and subject.stage in WORDS["events-before-an-action"]:
            paths = map(self.sites.beside, self.sites.neighbours)
            return AsEvents(Events(self._listed, self.code, next(paths, "notes.txt")))
        return AsFiles(self.sites, self.project.text, must_parse=self.shows("parses"))

    @cached_property
    def made(self) -> list[Snippet]:
        return from_patterns(self.clues)[:MOST_SNIPPETS]

    def shows(self, signs: str) -> bool:
        return bool(WORDS.pattern(signs).search(self.code))

    @property
    def is_only_for_commits(self) -> bool:
        """Whether it reads the staged change, of which CI has none, and no CI job runs it."""
        if CI not in self.subject.modes or not self.shows("reads-the-change"):
            return False
        calls = (call for call in self.inventory.invocations if call.routine.job.hook)
        own = (call for call in calls if call.routine.job.hook.id == self._listed.id)
        is_in_ci = any(route.starter.kind == CI for call in own for route in call.routes)
        return COMMIT in self.subject.modes and not is_in_ci

    @property
    def can_refuse(self) -> bool:
        """Many of an agent's hooks only log, notify or format, and some git hooks come too late."""
        if not self.subject.is_agents:
            return not self.subject.stage.startswith(("post-", "prepare-"))
        is_a_gate = (
            self.subject.stage in WORDS["events-before-an-action"] | WORDS["events-after-an-action"]
        )
        return is_a_gate and self.shows("refuses")

    def would_be_given(self, specimen: Specimen) -> bool:
        """Whether it is sure to come before the check, so that a pass shows blindness."""
        if specimen.form != FILE:
            return True
        return self.sites.is_meant(specimen.path) and (self.sites.is_sifted or not self._caller)
