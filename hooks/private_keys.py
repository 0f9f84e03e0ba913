"""Finds PEM, OpenSSH, PuTTY and PGP private keys: plain, escaped or wrapped in base64.

A key is a label followed by a body of key length. The key itself is never printed.

See docs/hooks/private-keys.md.
"""

from assay import main
from assay.detectors.private_keys import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
