"""Finds detectors whose controls do not cover what they claim to protect.

A mistake category is missing, the controls were reviewed against another version, or a script has
no self-test. It reads controls and scripts, and runs neither.

See docs/hooks/control-coverage.md.
"""

from assay import main
from assay.detectors.control_coverage import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
