"""Tries a sample that was seen in the other ways in which a fault comes to a check."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from assay.detectors.audit_hooks.attempts import (
    ALONE,
    AMONG_GOOD,
    AS_AN_EDIT,
    BEFORE_A_GOOD,
    BLIND,
    PARTIAL,
    Attempt,
    Sight,
    Trier,
)
from assay.detectors.audit_hooks.placement import Placement
from assay.gate.control import Control
from assay.repo.sample import Sample

_FIRST_EDITS = 3


@dataclass(frozen=True)
class Variations:
    """Only a pass counts here, so the files that go with the sample need not be shown clean."""

    trier: Trier
    placement: Placement
    positives: Sequence[Control]

    def miss(self, sight: Sight) -> Sight | None:
        proof = sight.proof
        if proof is None or not sight.seen or len(proof.control.files) != 1:
            return None
        [path] = self.placement.plant(proof.control, sight.seen[:1]).files or [""]
        if path not in proof.plant.files or proof.control.staged or proof.plant.stdin is not None:
            return None
        bad = proof.plant.files[path]
        if len(proof.plant.files) > 1 and (alone := self._run(proof, {path: bad})).passed:
            return Sight(BLIND, alone, way=ALONE)
        good = proof.calm.files.get(path) if proof.calm else None
        if good is None or good == bad or proof.plant.size or proof.plant.executable:
            return None  # the fault is not in the text
        return self._among_good(proof, path, good) or self._as_an_edit(proof, path)

    def _run(self, proof: Attempt, files: dict[str, bytes], *, is_edit: bool = False) -> Attempt:
        plant = replace(proof.plant, files=files, is_edit=is_edit)
        calm = proof.calm and replace(plant, files=dict.fromkeys(files, _any(proof.calm.files)))
        return replace(self.trier.attempt(proof.control, plant), calm=calm)

    def _among_good(self, proof: Attempt, path: str, good: bytes) -> Sight | None:
        """A script may read only its first file, or keep only its last exit code."""
        subject = self.trier.subject
        around = [] if subject.runs_directly or subject.is_per_file else self.placement.around(path)
        ways = [(AMONG_GOOD, around)] if around else []
        # Given no name at all, a tool may read the whole tree. A runner may reorder the names.
        ways += [(BEFORE_A_GOOD, [other]) for other in around if subject.loses_a_name]
        for way, others in ways:
            files = {path: proof.plant.files[path], **dict.fromkeys(others, good)}
            if (attempt := self._run(proof, files)).passed:
                return Sight(BLIND, attempt, way=way)
        return None

    def _as_an_edit(self, proof: Attempt, path: str) -> Sight | None:
        """Per-file ignores can exempt every file that there is, and leave a new one to be seen."""
        peers, bad = self.placement.peers(path), proof.plant.files[path]
        peers = peers[:: len(peers) // self.placement.widest + 1]
        if not peers or not self._edit(proof, peers[:_FIRST_EDITS], bad).passed:
            return None
        texts = [bad, *(_any(Sample(c).files) for c in self.positives if c is not proof.control)]
        for text in texts:
            if not (attempt := self._edit(proof, peers, text)).passed:
                return None
        # The user's sample may be bad only under the name that it was given.
        like_them = dict.fromkeys(self.placement.around(peers[0]), bad)
        if proof.control.source and self._run(proof, like_them).passed:
            return None
        return Sight(PARTIAL, attempt, way=AS_AN_EDIT)

    def _edit(self, proof: Attempt, paths: Sequence[str], text: bytes) -> Attempt:
        return self._run(proof, dict.fromkeys(paths, text), is_edit=True)


def _any(files: Mapping[str, bytes]) -> bytes:
    return next(iter(files.values()), b"")
