"""Finds stored evaluation baselines that do not say where they came from.

A baseline must name its date, model and commit. With `corpus` set, its SHA-256 must still match.

See docs/hooks/baseline-provenance.md.
"""

from assay import main
from assay.detectors.baseline_provenance import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
