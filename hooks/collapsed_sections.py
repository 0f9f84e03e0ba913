"""Finds sections that a document splitter did not split.

In the splitter's own output, such a section is one unit, or has one unit that holds most of it.

See docs/hooks/collapsed-sections.md.
"""

from assay import main
from assay.detectors.collapsed_sections import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
