"""Finds checks that run nowhere, or cannot fail where they run.

It follows hook configs, CI files, task runners and scripts, and runs none of them.

See docs/hooks/unwired-guards.md.
"""

from assay.at_commit import main

if __name__ == "__main__":  # first, since most commits need not import the detector
    raise SystemExit(main("unwired-guards"))

from assay.detectors.unwired_guards import HOOK

__all__ = ["HOOK"]
