"""Finds Python debugger imports and calls, such as `import pdb` and `breakpoint()`.

It reads the syntax tree, so strings and comments are not reported.

See docs/hooks/debug-statements.md.
"""

from assay.at_commit import main

if __name__ == "__main__":  # first, so that the collector is spared the imports
    raise SystemExit(main("debug-statements"))

from assay.detectors.debug_statements import HOOK

__all__ = ["HOOK"]
