"""Finds references in documents that point at a file or an anchor that is gone.

It reads Markdown and reStructuredText without the network. A change that deletes a file is also
told of each untouched document that it breaks.

See docs/hooks/doc-refs.md.
"""

from assay.at_commit import main

if __name__ == "__main__":  # first, since most commits need not import the detector
    raise SystemExit(main("doc-refs"))

from assay.detectors.doc_refs import HOOK

__all__ = ["HOOK"]
