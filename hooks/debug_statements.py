"""Finds Python debugger imports and calls, such as `import pdb` and `breakpoint()`.

It reads the syntax tree, so strings and comments are not reported.

See docs/hooks/debug-statements.md.
"""

from assay import main
from assay.detectors.debug_statements import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
