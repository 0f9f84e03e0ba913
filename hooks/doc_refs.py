"""Finds references in documents that point at a file or an anchor that is gone.

It reads Markdown and reStructuredText without the network. A change that deletes a file is also
told of each untouched document that it breaks.

See docs/hooks/doc-refs.md.
"""

from assay import main
from assay.detectors.doc_refs import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
