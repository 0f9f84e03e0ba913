"""Finds scores in an evaluation report that cannot tell good from bad.

Such a score is perfect on every case and has never dropped, or was never measured at all.

See docs/hooks/frozen-metrics.md.
"""

from assay import main
from assay.detectors.frozen_metrics import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
