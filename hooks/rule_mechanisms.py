"""Finds written rules with nothing behind them, and guards that no rule mentions.

A rule names the hook, script or test that enforces it, and that must be in the repository.

See docs/hooks/rule-mechanisms.md.
"""

from assay.at_commit import main

if __name__ == "__main__":  # first, since most commits need not import the detector
    raise SystemExit(main("rule-mechanisms"))

from assay.detectors.rule_mechanisms import HOOK

__all__ = ["HOOK"]
