"""Finds PEM, OpenSSH, PuTTY and PGP private keys: plain, escaped or wrapped in base64.

A key is a label followed by a body of key length. The key itself is never printed.

See docs/hooks/private-keys.md.
"""

from assay.at_commit import main

if __name__ == "__main__":  # first, so that the collector is spared the imports
    raise SystemExit(main("private-keys"))

from assay.detectors.private_keys import HOOK

__all__ = ["HOOK"]
