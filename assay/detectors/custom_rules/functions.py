"""Calls a rule's Python function, in a process of its own."""

from __future__ import annotations

from typing import Any

from assay.errors import Blind
from assay.repo.tree import Tree
from assay.repo.worker import Worker, WorkerFailed
from assay.rules import UserRule


class Function:
    """One worker serves a rule's controls and its scan; the module is run anew for each."""

    def __init__(self, rule: UserRule, tree: Tree) -> None:
        if rule.stalled:
            raise rule.stalled
        self.rule = rule
        kit = rule.kit
        if kit is None:  # a rule that a control's own settings define has its code in the sample
            self._worker, source = Worker(), b"".join(tree.open(rule.module).blocks())
        else:
            if kit.worker is None or not kit.worker.stop.alive:
                kit.worker = Worker(kit.home, kit.env)
            self._worker, source = kit.worker, kit.files[rule.module]
        self._ask(
            "while it was loaded", "load", rule.module, source.decode("latin-1"), rule.function
        )

    def __call__(self, path: str, text: str) -> list[tuple[int, str]]:
        return list(self._ask(f"on {path}", "call", path, text))

    def _ask(self, when: str, *request: str) -> Any:
        rule = self.rule
        subject = f"the function of the rule {rule.id}"
        try:
            return self._worker.ask(rule.timeout, *request)
        except TimeoutError:
            cause = f"{subject} was stopped after {rule.timeout:g} s {when}"
            raise rule.stall(cause) from None
        except WorkerFailed as error:
            remedy = f"mend {rule.module}"
            if str(error).startswith("ModuleNotFoundError"):
                remedy += ", or list the package in this hook's `additional_dependencies`"
            raise Blind(f"{rule.id}-runs", f"{subject} failed {when}: {error}", remedy) from None
