"""What a run comes to."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from assay.errors import Unreadable
    from assay.gate.control import Outcome
    from assay.gate.model import Finding, Hook, Rule

# Runners merge the codes of batches by maximum or by bitwise OR; 1, 3 and 7 survive both.
EXIT_SILENT = 0
EXIT_FINDINGS = 1
EXIT_USAGE = 2
EXIT_UNSOUND = 3
EXIT_DISAGREE = 7

IN_THE_BASELINE = "in the baseline"


class Report:
    """`findings` is None unless there is a verdict, so that silence cannot be read into it."""

    def __init__(self, hook: Hook, *, self_test: bool = False) -> None:
        self.hook = hook.id
        self.rules: Sequence[Rule] = hook.rules
        self.self_test = self_test
        self.controls: list[Outcome] = []
        self.findings: list[Finding] | None = None
        self.disagreement = ""
        self.counts: dict[str, int] = {}
        self.left_out: dict[str, int] = {}
        self.notes: list[str] = []
        self.unreadable: Sequence[Unreadable] = ()

    @property
    def sound(self) -> bool:
        return self.findings is not None

    @property
    def recorded(self) -> int:
        """How many findings the baseline holds."""
        return self.left_out.get(IN_THE_BASELINE, 0)

    @property
    def lack(self) -> str:
        """What a sound hook found none of, if it had nothing to judge: "no tests", say."""
        judged = {what: n for what, n in self.counts.items() if what != "files"}
        if not self.sound or (self.counts.get("files") and (not judged or any(judged.values()))):
            return ""
        return "no " + (" or ".join(judged) if self.counts.get("files") else "files")

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.controls if not outcome.passed]

    @property
    def exit_code(self) -> int:
        if self.failures:
            return EXIT_UNSOUND
        if self.disagreement:
            return EXIT_DISAGREE
        return EXIT_FINDINGS if self.findings else EXIT_SILENT
