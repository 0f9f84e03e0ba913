"""List the hooks and their rules."""

from __future__ import annotations

from assay.detectors import all_hooks
from assay.gate.arguments import Parser
from assay.gate.terminal import say


def main(argv: list[str]) -> int:
    Parser("assay list", __doc__).parse_args(argv)
    for hook in all_hooks():
        say(f"{hook.id:<26} {hook.summary}")
        for rule in hook.rules:
            say(f"  {rule.id:<24} {rule.summary}{'' if rule.on else ' (off until enabled)'}")
    return 0
