"""Tells a check that is muted by choice from one whose muting leaves a false assurance."""

from __future__ import annotations

import re
from functools import cached_property

from assay.checks import WORDS
from assay.checks.conduct.model import FACTS
from assay.checks.exits import LOST, leaks
from assay.checks.exits.losses import Loss
from assay.checks.inventory import Inventory
from assay.checks.launchers import operands, program
from assay.checks.model import Invocation
from assay.formats.words import words_in


class Muting:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory

    def misleads(self, call: Invocation, check: Invocation, loss: Loss) -> bool:
        """People mute a check beside others that hold. These cases they do not mean."""
        if _is_meant_for_another_case(call, loss) or self._is_relied_on(call, loss):
            return True
        step, job = call.routine.step, call.routine.job
        named = " ".join([*call.words, *check.words, step.name, job.name, job.title])
        if not FACTS["unsteady-suites"].isdisjoint(re.findall(r"[a-z0-9]+", named.lower())):
            return False
        if _runs_tests(check):
            return True
        # A job that may fail still shows red.
        return loss.place != job.muted and not self._has_a_strict_check

    @cached_property
    def _has_a_strict_check(self) -> bool:
        inventory = self._inventory
        return any(c.is_sure and inventory.exit_path(c) != LOST for c in inventory.checks)

    def _is_relied_on(self, call: Invocation, loss: Loss) -> bool:
        """Its step calls itself a gate, or something asks for the status that was thrown away."""
        step, job = call.routine.step, call.routine.job
        if not FACTS["gate-words"].isdisjoint(words_in(step.name)):
            return True
        if not loss.muting:
            return leaks.is_by(leaks.OR, loss.how) and "$?" in _line(call, 1)
        asked = f"needs.{job.name}.result" if loss.place == job.muted else f"steps.{step.id}."
        return asked in self._inventory.project.text(loss.place.path)


def _runs_tests(check: Invocation) -> bool:
    name = program(check.words[0])
    asked = words_in(" ".join([name, *operands(check.words)[:2]]))
    return name in WORDS["test-runners"] or (
        name not in WORDS["linters"] and not {"test", "tests", "nextest"}.isdisjoint(asked)
    )


def _is_meant_for_another_case(call: Invocation, loss: Loss) -> bool:
    """`|| echo "no tests yet"` is there for a check that is missing, and hides one that fails."""
    said = re.search(r"\|\|\s*(?:echo|printf) (.*)", _line(call))
    is_for_absence = said and FACTS.pattern("absence", re.IGNORECASE).search(said[1])
    return bool(is_for_absence) and not loss.muting


def _line(call: Invocation, further: int = 0) -> str:
    lines = call.routine.source.split("\n")[call.command.line + further :] if call.command else []
    return "".join(lines[:1])
