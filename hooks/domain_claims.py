"""Finds stored answers that call a domain a brand's official site when the brand does not own it.

A warning, a denial or a mere reference is not a claim. It reads English and Chinese.

See docs/hooks/domain-claims.md.
"""

from assay import main
from assay.detectors.domain_claims import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
