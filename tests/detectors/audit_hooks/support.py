"""Configs for the tests of audit-hooks, and audits of them in process."""

import shutil

import pytest
import yaml

from assay.detectors.audit_hooks import HOOK
from assay.detectors.audit_hooks.audit import Order
from assay.gate.scan import Scan
from assay.gate.settings import defaults
from assay.repo.worktree import WorkTree

CONFIG = ".pre-commit-config.yaml"
PROJECT_FILES = {"src/ok.py": "OK = 1\n", "README.md": "# Kiln\n"}
SLEEP = {
    ".assay/no-sleep.toml": """
[[control]]
name = "sleep"
kind = "positive"
files."app/a.py" = "time.sleep(1)\\n"

[[control]]
name = "asleep"
kind = "vacuum"
files."app/a.py" = "asleep = True\\n"
"""
}


def hook(hook_id, entry=None, **keys):
    return {"id": hook_id, "name": hook_id, "entry": entry or hook_id, "language": "system"} | keys


def config(*hooks, repos=(), **top):
    listed = [{"repo": "local", "hooks": list(hooks)}] if hooks else []
    return {CONFIG: yaml.safe_dump({**top, "repos": [*listed, *repos]}, sort_keys=False)}


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


class Audited:
    """The scan alone, since the gate's controls would take most of a table's time."""

    def __init__(self, repo, order=None, **settings):
        order = order or Order()
        scan = Scan(HOOK, WorkTree(str(repo.root)), defaults(HOOK) | settings)
        scan.paths, scan.options = (
            scan.without_excluded(list(scan.tree.tracked())),
            {"order": order},
        )
        findings = scan.findings()
        self.rules = [finding.rule for finding in findings]
        self.lines = [finding.line for finding in findings]
        self.verdicts = [verdict for verdict, _ in order.results]
        self.grades = [verdict.grade for verdict in self.verdicts]
        said = [
            "; ".join(vars(remark).values()) for _, remarks in order.results for remark in remarks
        ]
        self.said = "\n".join([*said, *scan.notes])

    def __repr__(self):
        return f"{self.grades}\n{self.said}"
