"""Finds surroundings in which a hook passes, so that a failure can be laid to the sample alone."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from assay.detectors.audit_hooks.attempts import BROKEN, NOISY, UNCLEAR, Attempt, Trier
from assay.detectors.audit_hooks.placement import Placement, Plot, Survey
from assay.detectors.audit_hooks.settings_files import SETTINGS_FILE
from assay.detectors.audit_hooks.trial.copy import Plant
from assay.errors import Unreadable
from assay.formats.output import has_crashed
from assay.gate.control import VACUUM, Control


def is_users_vacuum(control: Control) -> bool:
    """Such a vacuum must pass as it is written. Ours may give way, since house styles differ."""
    return bool(control.source) and control.kind == VACUUM


@dataclass
class Vacuums:
    """`controls` are the vacuums or, where there is none, one known-bad sample to be emptied."""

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
        is_about_the_vacuum = self.trier.subject.hook.pass_filenames or clean.rewritten
        return clean, NOISY if is_about_the_vacuum else UNCLEAR

    def _first_to_decide(self, sites: Sequence[Plot], ground: Mapping[str, bytes]) -> Attempt:
        """All of the user's vacuums must pass, and one of ours."""
        attempts = []
        for control in self.controls:
            plant = self.placement.plant(control, sites)
            plant = plant if control.kind == VACUUM else _emptied(plant)
            attempt = self._settled(control, replace(plant, ground={**ground, **plant.ground}))
            if attempt.passed != is_users_vacuum(control) or not self.trier.is_verdict(attempt):
                return attempt
            attempts.append(attempt)
        return attempts[0]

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
                with suppress(Unreadable):
                    data = b"".join(self.survey.tree.open(site.neighbour or path).blocks())
                    if data.strip():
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
        command = "" if subject.runs_known_tools else subject.hook.command
        for path, tags in self.survey.tags.items():
            stem, suffix = posixpath.splitext(path)
            is_run = path in command or ("-m " + stem.replace("/", ".")) in command
            is_needed = is_run or SETTINGS_FILE.search(path) or "file" not in tags
            if (suffix in suffixes or path in said) and not is_needed:
                yield path


def _emptied(plant: Plant) -> Plant:
    message = None if plant.message is None else ""
    return Plant(dict.fromkeys(plant.files, b""), ground=plant.ground, message=message)
