"""A baseline knows a finding by its subject or its line, so no release may change those.

fingerprints.txt is what 0.2.0 made of the samples of its own positive controls.
"""

import zlib
from pathlib import Path

import pytest

from assay.detectors import load_hook
from assay.gate.baseline.matching import entries_for
from assay.gate.control_files import CASES_FOLDER, built_in_controls
from assay.gate.model import Finding
from assay.gate.proof import sample_scan
from tests.support import all_rules_on

RELEASED = {}
for row in Path(__file__).with_name("fingerprints.txt").read_text("utf-8").splitlines():
    hook_id, sample, rule_id, fault = row.split()
    RELEASED.setdefault(hook_id, {}).setdefault((sample, rule_id), set()).add(fault)


def fingerprints(hook_id):
    """For each finding: a checksum of its sample, its rule, and the digest of what it is about."""
    hook = load_hook(hook_id)
    more = (f"{hook_id}/{path.stem}" for path in Path(CASES_FOLDER, hook_id).glob("*.toml"))
    for control in (c for name in (hook_id, *more) for c in built_in_controls(name).controls):
        if control.kind == "positive" and not control.refused:
            scan = sample_scan(hook, control, all_rules_on(hook))
            sample = zlib.crc32(repr((control.name, control.files, control.staged)).encode())
            for entry in entries_for(scan.tree, hook_id, sorted(scan.findings(), key=Finding.key)):
                yield f"{sample:010}", entry.rule, entry.fault


@pytest.mark.parametrize("hook_id", RELEASED)
def test_a_finding_keeps_its_released_fingerprint(hook_id):
    today = {}
    for sample, rule_id, fault in fingerprints(hook_id):
        today.setdefault((sample, rule_id), set()).add(fault)
    unedited = today.keys() & RELEASED[hook_id].keys()
    assert unedited
    assert [key for key in unedited if not RELEASED[hook_id][key] <= today[key]] == []
