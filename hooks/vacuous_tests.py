"""Finds assertions that cannot fail or never run, in Python, JavaScript and TypeScript tests.

It reads the syntax tree and runs nothing.

See docs/hooks/vacuous-tests.md.
"""

from assay import main
from assay.detectors.vacuous_tests import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
