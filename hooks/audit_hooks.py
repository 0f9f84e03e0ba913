"""Finds other hooks that pass a known-bad file.

In a scratch copy, each hook of the repository is run as configured on a known-bad file and on a
good one: once staged, as at a commit, and once committed, as in CI.

See docs/hooks/audit-hooks.md.
"""

from assay import main
from assay.detectors.audit_hooks import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
