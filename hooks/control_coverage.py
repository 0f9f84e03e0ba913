"""Finds detectors whose controls do not cover what they claim to protect.

A mistake category is missing, the controls were reviewed against another version, or a script has
no self-test. It reads controls and scripts, and runs neither.

See docs/hooks/control-coverage.md.
"""

from assay.at_commit import main

if __name__ == "__main__":  # first, since most commits need not import the detector
    raise SystemExit(main("control-coverage"))

from assay.detectors.control_coverage import HOOK

__all__ = ["HOOK"]
