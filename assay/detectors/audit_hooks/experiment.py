"""Whether a hook sees: it must pass on the vacuum, and fail once the sample replaces it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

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
from assay.detectors.audit_hooks.causes import is_blind_by_default
from assay.detectors.audit_hooks.placement import Plot
from assay.detectors.audit_hooks.samples import Samples
from assay.detectors.audit_hooks.survey import Survey
from assay.detectors.audit_hooks.vacuums import Vacuums, is_users_vacuum
from assay.detectors.audit_hooks.variations import Variations
from assay.gate.control import Control


@dataclass
class Experiment:
    """One hook, one mode and one kind of file."""

    trier: Trier
    survey: Survey
    samples: Samples
    most_sites: int

    def __post_init__(self) -> None:
        self._placement, self._positives, vacuums, _ = self.samples
        self._vacuums = Vacuums(
            self.trier, self.survey, self._placement, vacuums or self._positives[:1]
        )

    def observe(self, earlier: Sight | None) -> Sight:
        """`earlier` is what the other mode showed."""
        sites = self._placement.sites
        first, rest = sites[: self.most_sites], sites[self.most_sites :]
        try:
            if earlier and earlier.proof and earlier.seen:
                # Folders and modes fail for unrelated reasons, so one folder settles this mode.
                known = [earlier.proof.control]
                known += [control for control in self._positives if control not in known]
                if (sight := self._at(earlier.seen[:1], known)).state == SEES:
                    shown = sight if earlier.state == SEES else earlier
                    return replace(earlier, attempt=shown.attempt)
            sight = self._at(first, self._positives)
        except NoVerdict as failure:
            return Sight(BROKEN, failure.attempt)
        # The other folders hold what is odd, such as fixtures, so a crash there is not reported.
        with suppress(NoVerdict):
            if rest and sight.state == BLIND and self._may_be_the_folders(earlier):
                sight = self._look_for_sight(rest, sight)
            elif rest and (proof := sight.proof) and not proof.plant.size:
                sight = replace(sight, is_whole=False)  # unless the next run ends well
                sight = self._sort_out(rest, sight, self._beside(proof.control, rest, proof))
        with suppress(NoVerdict):
            return Variations(self.trier, self._placement, self._positives).miss(sight) or sight
        return sight

    def _may_be_the_folders(self, earlier: Sight | None) -> bool:
        if not self._placement.selected or (earlier and earlier.seen):
            return False
        return not is_blind_by_default(self.trier, self.survey)

    def _look_for_sight(self, sites: Sequence[Plot], blind: Sight) -> Sight:
        """A check may have been given one folder, so it is blind only if it sees no other."""
        vacuum, failure = self._vacuums.calm(sites)
        for control in () if failure else self._positives:
            if not (wide := self._beside(control, sites, vacuum)).passed:
                return self._sort_out(sites, replace(blind, state=PARTIAL, proof=wide), wide)
        return blind

    def _sort_out(self, sites: Sequence[Plot], sight: Sight, wide: Attempt) -> Sight:
        """One run on many folders points to those that it skips, which are then put to the test."""
        named = [site for site in sites if self._points_to(wide, site)]
        silent = [site for site in sites if site not in named]
        if not named and not wide.passed:
            return replace(sight, is_whole=False)  # it never names a file
        sight = replace(sight, seen=[*sight.seen, *named], is_whole=self._placement.is_whole)
        if not silent:
            return sight
        others = [c for c in self._positives if named or c is not wide.control]
        if all((wide := self._beside(control, silent, wide)).passed for control in others):
            return replace(sight, state=PARTIAL, attempt=wide, unseen=[*sight.unseen, *silent])
        there = self._at(silent[: self.most_sites], self._positives)
        sight = replace(sight, is_whole=sight.is_whole and len(silent) <= self.most_sites)
        if there.state not in (BLIND, PARTIAL):
            return sight
        seen, unseen = [*sight.seen, *there.seen], [*sight.unseen, *there.unseen]
        return replace(sight, state=PARTIAL, attempt=there.attempt, seen=seen, unseen=unseen)

    def _points_to(self, attempt: Attempt, site: Plot) -> bool:
        paths = self._placement.plant(attempt.control, [site]).paths
        folder = self.trier.subject.folder
        return not attempt.passed and any(attempt.mentions(path, folder) for path in paths)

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
        proof = next(iter(seen.values()))
        if unseen:
            miss = misses[0] if misses else failed[0].attempt
            return Sight(PARTIAL, miss, list(seen), unseen, proof=proof)
        return Sight(SEES, proof, list(seen), proof=proof)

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
        attempt = self.trier.attempt(control, plant)
        attempt = replace(attempt, calm=earlier.calm or earlier.plant, quieted=earlier.quieted)
        folder, good = self.trier.subject.folder, () if earlier.calm else earlier.plant.paths
        echoes = max((earlier.times_named(path, folder) for path in good), default=earlier.echoes)
        attempt = replace(attempt, echoes=echoes)
        if not self.trier.is_verdict(attempt):
            raise NoVerdict(attempt)
        return attempt
