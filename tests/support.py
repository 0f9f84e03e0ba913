"""Real git repositories and real processes for tests."""

import json
import os
import subprocess
import sys
from pathlib import Path

import tomli_w

from assay.detectors import load_hook
from assay.gate.control import Control
from assay.gate.control_files import built_in_controls
from assay.gate.proof import sample_scan
from assay.gate.settings import defaults, parse_values
from assay.repo.sample import Sample
from assay.repo.scratch import Scratch

PROJECT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
CONFLICT = f"tea\n{'<' * 7} HEAD\nscone\n{'=' * 7}\nmuffin\n{'>' * 7} winter\n"


class Done:
    """A finished process."""

    def __init__(self, process):
        self.code = process.returncode
        self.stdout = process.stdout
        self.output = process.stdout + process.stderr

    @property
    def report(self):
        return json.loads(self.stdout)

    @property
    def places(self):
        """The findings of a JSON report, each as "path:line rule"."""
        return [f"{f['path']}:{f['line']} {f['rule']}" for f in self.report["findings"]]

    def __repr__(self):
        return f"exit {self.code}:\n{self.output}"


class Repo:
    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root):
        Path(root).mkdir(parents=True, exist_ok=True)
        repo = cls(root)
        repo.git("init", "--quiet", "--initial-branch=work")
        return repo

    @classmethod
    def of_control(cls, root, hook, control):
        """A control's sample as a real repository, with its settings in assay.toml."""
        if control.settings:
            tables = {hook.id: dict(control.settings)}
            settings = {"assay.toml": tomli_w.dumps(tables)}
            control = control.replace(untracked={**control.untracked, **settings})
        Path(root).mkdir()
        Sample(control).lay_out(Scratch(str(root)))
        return cls(root)

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            data = content if isinstance(content, bytes) else content.encode()
            path.write_bytes(data)
            if data.startswith(b"#!"):
                path.chmod(0o755)
        return self

    def stage(self, files=None):
        self.write(files or {}).git("add", "--all")
        return self

    def commit(self, files=None):
        self.stage(files).git("commit", "--quiet", "--no-verify", "--allow-empty", "-m", "work")
        return self

    def call(self, *command, env=None, folder=""):
        return Done(
            subprocess.run(
                [str(word) for word in command],
                cwd=self.root / folder,
                env=os.environ | (env or {}),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                timeout=600,
            )
        )

    def git(self, *arguments):
        done = self.call("git", *arguments)
        assert done.code == 0, done
        return done.stdout.strip()

    def assay(self, *arguments, **options):
        done = self.call(BIN / "assay", *arguments, **options)
        assert "Traceback (most recent call last)" not in done.output, done
        return done

    def run(self, hook_id, *arguments, **options):
        """`assay run` with a JSON report."""
        return self.assay("run", hook_id, "--format", "json", *arguments, **options)

    def state(self):
        """All that a hook must leave alone: files, index, refs and config."""
        files = {
            path: path.read_bytes()
            for path in self.root.rglob("*")
            if path.is_file() and ".git" not in path.relative_to(self.root).parts
        }
        listings = (["ls-files", "--stage"], ["for-each-ref"], ["config", "--local", "--list"])
        return files, [self.git(*listing) for listing in listings]


def findings_in(hook_id, files, **keys):
    """A hook's findings on a sample, in process: for tables and properties."""
    hook = load_hook(hook_id)
    scan = sample_scan(hook, Control("test", "positive", files=files, **keys), defaults(hook))
    found = scan.findings()
    assert not scan.unreadable, scan.unreadable
    return found


def all_rules_on(hook):
    """Default settings with every rule enabled. Those that have no default are the example's."""
    example = next(c for c in built_in_controls(hook.id).controls if c.kind == "positive")
    required = {s.name: example.settings[s.name] for s in hook.settings if s.required}
    enabled = {"enable": [rule.id for rule in hook.rules]}
    return defaults(hook) | parse_values(hook, required, "") | enabled
