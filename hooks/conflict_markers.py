"""Finds the markers that a merge left behind.

It reads every text file, whether or not a merge is under way.

See docs/hooks/conflict-markers.md.
"""

from assay.at_commit import main

if __name__ == "__main__":  # first, so that the collector is spared the imports
    raise SystemExit(main("conflict-markers"))

from assay.detectors.conflict_markers import HOOK

__all__ = ["HOOK"]
