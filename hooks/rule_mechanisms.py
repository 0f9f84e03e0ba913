"""Finds written rules with nothing behind them, and guards that no rule mentions.

A rule names the hook, script or test that enforces it, and that must be in the repository.

See docs/hooks/rule-mechanisms.md.
"""

from assay import main
from assay.detectors.rule_mechanisms import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
