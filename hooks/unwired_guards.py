"""Finds checks that run nowhere, or cannot fail where they run.

It follows hook configs, CI files, task runners and scripts, and runs none of them.

See docs/hooks/unwired-guards.md.
"""

from assay import main
from assay.detectors.unwired_guards import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
