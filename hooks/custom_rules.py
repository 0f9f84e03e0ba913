"""Finds what your own `[[rule]]` tables look for.

A rule is a pattern, a command or a Python function, and is proved on its samples before each scan.

See docs/hooks/custom-rules.md.
"""

from assay import main
from assay.detectors.custom_rules import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
