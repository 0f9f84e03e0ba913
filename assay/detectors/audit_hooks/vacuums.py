"""Finds surroundings in which a hook passes, so that a failure can be laid to the sample alone."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from assay.detectors.audit_hooks.attempts import BROKEN, NOISY, UNCLEAR, Attempt, Trier
from assay.detectors.audit_hooks.placement import Placement, Plot
from assay.detectors.audit_hooks.settings_files import SETTINGS_FILE
from assay.detectors.audit_hooks.survey import Survey
from assay.detectors.audit_hooks.trial.plant import Plant
from assay.errors import Unreadable
from assay.formats.output import has_crashed
from assay.gate.control import VACUUM, Control


def is_users_vacuum(control: Control) -> bool:
    """Such a vacuum must pass as it is written. Ours may give way, since house styles differ."""
    return bool(control.source) and control.kind == VACUUM


@dataclass
class Vacuums:
    """`controls` are the vacuums or, where there is none, one known-bad sample."""

    trier: Trier
    survey: Survey
    placement: Placement
    controls: Sequence[Control]

    def calm(self, sites: Sequence[Plot]) -> tuple[Attempt, str]:
        """A vacuum on which the hook passes; or else one that it fails, and what that means."""
        clean = self._first_to_decide(sites, {})
        if clean.passed:
            return clean, ""
        if not self.trier.is_verdict(clean) or (clean.run.code and has_crashed(clean.run.output)):
            return clean, BROKEN
        if (
            not is_users_vacuum(clean.control)
            and (stand_in := self._neighbours(clean, sites)).passed
        ):
            return stand_in, ""
        if self.trier.attempt(clean.control, _emptied(clean.plant)).passed:
            return clean, NOISY
        # The hook may be failing on files that were there already.
        quiet = self._first_to_decide(sites, dict.fromkeys(self._suspects(clean), b""))
        if quiet.passed:
            return replace(quiet, quieted=True), ""
        return clean, NOISY if self._is_about_the_vacuum(clean) else UNCLEAR

    def _is_about_the_vacuum(self, clean: Attempt) -> bool:
        """A known tool names the file that it faults. If not, its launcher may be what failed."""
        subject, plant = self.trier.subject, clean.plant
        if clean.rewritten or (plant.stdin is not None and is_users_vacuum(clean.control)):
            return True
        is_named = any(clean.mentions(path, subject.folder) for path in plant.paths)
        may_be_silent = not subject.runs_known_tools or not plant.paths
        return subject.hook.pass_filenames and (is_named or may_be_silent)

    def _first_to_decide(self, sites: Sequence[Plot], ground: Mapping[str, bytes]) -> Attempt:
        """All of the user's vacuums must pass, and one of ours."""
        attempts = []
        for control in self.controls:
            plant = self.placement.plant(control, sites)
            for each in [plant] if control.kind == VACUUM else self._without_the_fault(plant):
                attempt = self._settled(control, replace(each, ground={**ground, **each.ground}))
                is_decided = attempt.passed != is_users_vacuum(control)
                if is_decided or (control.kind == VACUUM and not self.trier.is_verdict(attempt)):
                    return attempt
                attempts.append(attempt)
        return attempts[0]

    def _without_the_fault(self, plant: Plant) -> Iterator[Plant]:
        """The files as they are tracked, or emptied; or, where a name is the fault, another."""
        tracked = self._tracked(plant.files)
        if tracked:
            yield replace(_emptied(plant), files=tracked)
        yield _emptied(plant)
        if plant.files and not tracked:
            other = self._tracked(self.survey.selected(self.trier.subject.hook)[:1])
            yield replace(_emptied(plant), files=other)

    def _tracked(self, paths: Iterable[str]) -> dict[str, bytes]:
        files = {}
        for path in filter(self.survey.tree.tracked().__contains__, paths):
            with suppress(Unreadable):
                files[path] = b"".join(self.survey.tree.open(path).blocks())
        return files

    def _settled(self, control: Control, plant: Plant) -> Attempt:
        """Let a fixer bring the other files, and a vacuum of ours, into its style first."""
        attempt = self.trier.attempt(control, plant)
        if is_users_vacuum(control) and attempt.rewritten:
            return attempt
        modified = self.trier.bench.copy.modified() if attempt.run.modified else {}
        others = {path: data for path, data in modified.items() if path not in plant.files}
        if not others and not attempt.rewritten:
            return attempt
        files, ground = {**plant.files, **attempt.rewritten}, {**plant.ground, **others}
        return self.trier.attempt(control, replace(plant, files=files, ground=ground))

    def _neighbours(self, clean: Attempt, sites: Sequence[Plot]) -> Attempt:
        """Where a house style rejects our vacuums, a copy of the file next door stands in."""
        files = {}
        for site in sites:
            for path in self.placement.plant(clean.control, [site]).files:
                like = site.neighbour or path
                if (data := self._tracked([like]).get(like, b"")).strip():
                    files[path] = data
        if not files:
            return clean
        return self._settled(
            clean.control, replace(clean.plant, files={**clean.plant.files, **files})
        )

    def _suspects(self, clean: Attempt) -> Iterator[str]:
        """Files that the hook may be reporting, but none that it may need in order to run."""
        suffixes = {posixpath.splitext(path)[1] for path in clean.plant.paths} - {""}
        said = {word.removeprefix("./") for word in re.findall(r"[\w./-]+", clean.run.output)}
        subject = self.trier.subject
        for path, tags in self.survey.tags.items():
            suffix = posixpath.splitext(path)[1]
            is_run = path in subject.call.files or path == subject.hook.listed.path
            is_run = is_run or (not subject.runs_known_tools and path in subject.hook.command)
            is_needed = is_run or SETTINGS_FILE.search(path) or "file" not in tags
            if (suffix in suffixes or path in said) and not is_needed:
                yield path


def _emptied(plant: Plant) -> Plant:
    message = None if plant.message is None else ""
    stdin = plant.stdin and json.dumps(json.loads(plant.stdin) | {"prompt": "", "tool_input": {}})
    return Plant(dict.fromkeys(plant.files, b""), ground=plant.ground, message=message, stdin=stdin)
