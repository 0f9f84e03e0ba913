"""Finds assertions that cannot fail or never run, in Python, JavaScript and TypeScript tests.

It reads the syntax tree and runs nothing.

See docs/hooks/vacuous-tests.md.
"""

from assay.at_commit import main

if __name__ == "__main__":  # first, so that the collector is spared the imports
    raise SystemExit(main("vacuous-tests"))

from assay.detectors.vacuous_tests import HOOK

__all__ = ["HOOK"]
