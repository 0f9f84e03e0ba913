"""Finds a number of tests in the commit message that is not true.

A total is compared with a run or a report, and a number of new tests with the staged change.

See docs/hooks/test-count.md.
"""

from assay import main
from assay.detectors.test_count import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
