"""Configs for the tests of audit-hooks, and audits of them in process."""

import json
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


def table(names, rows):
    return pytest.mark.parametrize(names, list(rows.values()), ids=list(rows))


def controls(hook_id, bad, good=None, path="a.py", key="files"):
    """A control file with a known-bad sample and, if there is one, its vacuum."""
    key = f'files."{path}"' if key == "files" else key
    texts = {"positive": bad, "vacuum": good}
    tables = [
        f'[[control]]\nname = "{kind}"\nkind = "{kind}"\n{key} = {json.dumps(text)}\n'
        for kind, text in texts.items()
        if text is not None
    ]
    return {f".assay/{hook_id}.toml": "\n".join(tables)}


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


class Audited:
    """The scan alone, since the gate's controls would take most of a table's time."""

    def __init__(self, repo, order=None, as_a_hook=False, **settings):
        order = order or Order()
        scan = Scan(HOOK, WorkTree(str(repo.root)), defaults(HOOK) | settings)
        scan.paths = scan.without_excluded(list(scan.tree.tracked()))
        scan.options = {} if as_a_hook else {"order": order}
        findings = scan.findings()
        self.rules = [finding.rule for finding in findings]
        self.lines = [finding.line for finding in findings]
        self.verdicts = [verdict for verdict, _ in order.results]
        self.labels = [verdict.subject.label for verdict in self.verdicts]
        self.grades = [verdict.grade for verdict in self.verdicts]
        said = [
            "; ".join(vars(remark).values()) for _, remarks in order.results for remark in remarks
        ]
        self.said = "\n".join([*said, *scan.notes])

    def lacks(self, *words):
        return [word for word in words if word not in self.said]

    def __repr__(self):
        return f"{self.grades}\n{self.said}"
