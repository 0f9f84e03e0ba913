"""Whether a hook sees: it must pass on the vacuum, and fail once the sample replaces it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from assay.detectors.audit_hooks.attempts import (
    BLIND,
    BROKEN,
    PARTIAL,
    SEES,
    UNCLEAR,
    Attempt,
    NoVerdict,
    Sight,
    Trier,
    badness,
)
from assay.detectors.audit_hooks.causes import likely_cause
from assay.detectors.audit_hooks.placement import Placement, Plot, Survey
from assay.detectors.audit_hooks.vacuums import Vacuums, is_users_vacuum
from assay.gate.control import Control


class Samples(NamedTuple):
    """Samples of one kind of file. Any one of the `positives` is proof."""

    placement: Placement
    positives: Sequence[Control]
    vacuums: Sequence[Control]


@dataclass
class Experiment:
    """One hook, one mode and one kind of file."""

    trier: Trier
    survey: Survey
    samples: Samples
    most_sites: int

    def __post_init__(self) -> None:
        self._placement, self._positives, vacuums = self.samples
        self._vacuums = Vacuums(
            self.trier, self.survey, self._placement, vacuums or self._positives[:1]
        )

    def observe(self, earlier: Sight | None) -> Sight:
        """`earlier` is what the other mode showed."""
        sites = self._placement.sites
        first, rest = sites[: self.most_sites], sites[self.most_sites :]
        try:
            if earlier and earlier.seen:
                # Folders and modes fail for unrelated reasons, so one folder settles this mode.
                known = sorted(self._positives, key=lambda c: c is not earlier.attempt.control)
                if (sight := self._at(earlier.seen[:1], known)).state == SEES:
                    return replace(sight, seen=earlier.seen) if earlier.state == SEES else earlier
            sight = self._at(first, self._positives)
        except NoVerdict as failure:
            return Sight(BROKEN, failure.attempt)
        # The other folders hold what is odd, such as fixtures, so a crash there is not reported.
        with suppress(NoVerdict):
            if rest and self._positives and sight.state == SEES:
                return self._look_for_gaps(rest, sight)
            if rest and sight.state == BLIND and self._may_be_the_folders(sight, earlier):
                return self._look_for_sight(rest, sight)
        return sight

    def _may_be_the_folders(self, blind: Sight, earlier: Sight | None) -> bool:
        if not self._placement.selected or (earlier and earlier.seen):
            return False
        cause = likely_cause(self.trier.subject, self.survey, self.trier.mode, blind)
        return not (cause and cause.default and not cause.setting)

    def _look_for_gaps(self, sites: Sequence[Plot], sees: Sight) -> Sight:
        """One run on all other folders points to those that it skips; each is then put to trial."""
        if sees.attempt.plant.size:
            return sees
        wide = self._beside(sees.attempt.control, sites, sees.attempt)
        silent = [site for site in sites if not self._points_to(wide, site)]
        if not silent or (len(silent) == len(sites) and not wide.passed):
            return sees  # it reported each of them, or it never names a file
        there = self._at(silent[: self.most_sites], self._positives)
        if there.state not in (BLIND, PARTIAL):
            return sees
        return Sight(PARTIAL, there.attempt, [*sees.seen, *there.seen], there.unseen)

    def _look_for_sight(self, sites: Sequence[Plot], blind: Sight) -> Sight:
        """A hook may have been given one folder, so all the others are tried before it is blind."""
        vacuum, failure = self._vacuums.calm(sites)
        for control in () if failure else self._positives:
            if not (wide := self._beside(control, sites, vacuum)).passed:
                seen = [site for site in sites if self._points_to(wide, site)]
                return replace(blind, state=PARTIAL, seen=seen)
        return blind

    def _points_to(self, attempt: Attempt, site: Plot) -> bool:
        paths = self._placement.plant(attempt.control, [site]).paths
        return not attempt.passed and any(map(attempt.mentions, paths))

    def _at(self, sites: Sequence[Plot], positives: Sequence[Control]) -> Sight:
        vacuum, failure = self._vacuums.calm(sites)
        groups = [(sites, vacuum, failure)]
        if failure not in ("", UNCLEAR) and len(sites) > 1:  # one folder may be at fault
            groups = [([site], *self._vacuums.calm([site])) for site in sites]
        failed = [Sight(failure, attempt) for _, attempt, failure in groups if failure]
        if failed and (len(failed) == len(groups) or is_users_vacuum(vacuum.control)):
            return max(failed, key=badness)
        if not positives:
            return Sight(SEES, vacuum)
        seen: dict[Plot, Attempt] = {}
        misses: list[Attempt] = []
        for group, calm, failure in groups:
            misses += () if failure else self._try(positives, group, calm, seen)
        unseen = [site for site in sites if site not in seen]
        if not seen:
            # Emptying files may have emptied the hook's own code, unless it is a known tool.
            is_doubtful = misses[0].quieted and not self.trier.subject.runs_known_tools
            return Sight(UNCLEAR if is_doubtful else BLIND, misses[0], unseen=unseen)
        if unseen:
            return Sight(PARTIAL, misses[0] if misses else failed[0].attempt, list(seen), unseen)
        return Sight(SEES, seen[sites[0]], sites)

    def _try(
        self,
        positives: Sequence[Control],
        sites: Sequence[Plot],
        vacuum: Attempt,
        seen: dict[Plot, Attempt],
    ) -> list[Attempt]:
        """Add to `seen` each site where some sample is seen. Gives the misses at the others."""
        misses = []
        for control in positives:
            sites = [site for site in sites if site not in seen]
            if not sites:
                break
            together = self._beside(control, sites, vacuum)
            if together.passed:
                misses.append((sites, together))
                if together.run.skipped and not self._placement.pinned:
                    break  # the other samples have the same name
                continue
            for site in sites:
                paths = self._placement.plant(control, [site]).paths
                is_settled = len(sites) == 1 or not together.rewritten.keys().isdisjoint(paths)
                alone = together if is_settled else self._beside(control, [site], vacuum)
                if alone.passed:
                    misses.append(([site], alone))
                else:
                    seen[site] = alone
        return [miss for where, miss in misses if seen.keys().isdisjoint(where)]

    def _beside(self, control: Control, sites: Sequence[Plot], earlier: Attempt) -> Attempt:
        """Run a known-bad sample in the surroundings of an earlier attempt."""
        plant = self._placement.plant(control, sites)
        ground = {**earlier.plant.ground, **plant.ground}
        plant = replace(plant, ground=ground, branch=plant.branch or earlier.plant.branch)
        attempt = replace(self.trier.attempt(control, plant), quieted=earlier.quieted)
        if not self.trier.is_verdict(attempt):
            raise NoVerdict(attempt)
        return attempt
