"""Write `.pre-commit-hooks.yaml` from the hooks' own declarations: `make manifest`."""

from __future__ import annotations

from pathlib import Path

import yaml

from assay.cli.adoption.manifest import manifest_entry
from assay.detectors import all_hooks

MANIFEST = Path(__file__).parent.parent / ".pre-commit-hooks.yaml"


def manifest() -> str:
    entries = (
        yaml.safe_dump([manifest_entry(hook)], sort_keys=False, default_flow_style=None, width=1000)
        for hook in all_hooks()
    )
    return "# Written by `make manifest` from the declarations in hooks/.\n\n" + "\n".join(entries)


if __name__ == "__main__":
    MANIFEST.write_text(manifest(), encoding="utf-8")
