"""Finds the markers that a merge left behind.

It reads every text file, whether or not a merge is under way.

See docs/hooks/conflict-markers.md.
"""

from assay import main
from assay.detectors.conflict_markers import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
