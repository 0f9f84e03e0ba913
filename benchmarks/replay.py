"""Adopt the hooks in a copy of a clone, replay its last commits, and judge each block.

    python -m benchmarks.replay CLONE... [--commits 30] [--skip HOOK]

Each commit is a real one, and starts all the hooks that `init` selects: under pre-commit or prek
where it lists them there, and else as `assay check`. The project's own hooks are not started, but
audit-hooks runs them, so skip it on a clone that you do not trust.

A block is right if the commit raised the number of such findings in the whole repository. The
finding is then recorded, as the real history went on without mending it. Exits 1 if adoption
fails, or if any block is for an old fault or gives no verdict.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from assay.cli.adoption.listed import Listed
from assay.repo.worktree import WorkTree

BIN = Path(sys.executable).parent
BROUGHT, OLD, NO_VERDICT = "brought by the commit", "OLD FAULT", "NO VERDICT"
_IDENTITY = {"NAME": "replay", "EMAIL": "replay@example.invalid"}


class Failed(Exception):
    """A step that has to succeed did not."""


class Replay:
    def __init__(self, folder: Path, given: argparse.Namespace) -> None:
        self.root, self.hooks = folder / "clone", folder / "hooks"
        self.skips = [f"--skip={hook_id}" for hook_id in given.skip]
        self.source = ["--repo", given.repo, "--rev", given.rev] if given.repo else []
        self.env = os.environ | {"SKIP": ",".join(given.skip)}
        self.env["PATH"] = f"{BIN}{os.pathsep}{os.environ['PATH']}"
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_{key}": value for key, value in _IDENTITY.items()}
        self.adopted: list[str] = []

    def call(self, *command: str, must_pass: bool = True) -> subprocess.CompletedProcess[str]:
        done = subprocess.run(
            command, cwd=self.root, env=self.env, capture_output=True, text=True, errors="replace"
        )
        if done.returncode and must_pass:
            raise Failed(
                f"{shlex.join(command)} exited {done.returncode}:\n{done.stdout}{done.stderr}"
            )
        return done

    def git(self, *arguments: str) -> str:
        return self.call("git", *arguments).stdout.strip()

    def commit(self, *options: str, must_pass: bool = True) -> subprocess.CompletedProcess[str]:
        with_our_hooks = ("git", "-c", f"core.hooksPath={self.hooks}")
        return self.call(*with_our_hooks, "commit", "--allow-empty", *options, must_pass=must_pass)

    def adopt(self, clone: str, count: int) -> list[str]:
        """Goes back `count` commits, adopts the hooks there, and gives the commits to replay."""
        self.root.mkdir()
        self.git("clone", "--quiet", "--shared", "--no-checkout", os.path.abspath(clone), ".")
        *commits, start = self.git("rev-list", "--first-parent", f"-{count + 1}", "HEAD").split()
        self.git("checkout", "--quiet", "--detach", start)
        print(self.call("assay", "init", *self.source).stdout, end="")
        self.record()
        self.adopted = (
            self.git("diff-index", "--cached", "--name-only", "-z", "HEAD").strip("\0").split("\0")
        )
        self.install()
        self.commit("--message", "Adopt assay")
        return commits[::-1]

    def record(self) -> None:
        self.call("assay", "baseline", *self.skips)
        self.git("add", "--all")
        self.git("add", "--force", ".assay-baseline")

    def install(self) -> None:
        """Git hooks that start ours alone, since the project's own may need anything."""
        listed = Listed(WorkTree(str(self.root)))
        commands = {"pre-commit": shlex.join(["assay", "check", "--listed", *self.skips])}
        if "test-count" in listed.entries:
            commands["commit-msg"] = 'assay run test-count "$1"'
        self.hooks.mkdir(exist_ok=True)
        if listed.config and not listed.checks and listed.config.path.endswith("ml"):
            keys = json.loads(json.dumps(listed.config.keys))
            keys["repos"] = keys["repos"][-1:]
            (config := self.hooks / "config.yaml").write_text(yaml.safe_dump(keys), "utf-8")
            run = shlex.join([listed.config.manager, "run", "--config", str(config)])
            at_message = f'{run} --hook-stage commit-msg --commit-msg-filename "$1"'
            commands = {stage: run if stage == "pre-commit" else at_message for stage in commands}
        for stage, command in commands.items():
            (self.hooks / stage).write_text(f"#!/bin/sh\nexec {command}\n", "utf-8")
            (self.hooks / stage).chmod(0o755)

    def replay(self, commit: str) -> list[tuple[str, str]]:
        """The verdict on each reason for which this commit is blocked, and that reason."""
        changed = self.git("diff", "--name-only", "--no-renames", "-z", f"{commit}~", commit).split(
            "\0"
        )
        self.git("read-tree", "-u", "--reset", commit)
        self.git("checkout", "HEAD", "--", *(p for p in self.adopted if p not in changed))
        if set(changed) & set(self.adopted):  # so it has taken our lines out
            self.call("assay", "init", *self.source)
            self.git("add", "--all")
        done = self.commit("--reuse-message", commit, must_pass=False)
        if not done.returncode:
            return []
        blocks = list(self.judge()) or [(NO_VERDICT, done.stdout + done.stderr)]
        self.call("assay", "init", *self.source)
        self.record()
        self.adopted += {"assay.toml"} & {*self.git("diff", "--cached", "--name-only").split()}
        self.commit("--no-verify", "--reuse-message", commit)
        return blocks

    def judge(self) -> Iterator[tuple[str, str]]:
        done = self.call(
            "assay", "check", "--listed", "--format=json", *self.skips, must_pass=False
        )
        staged = self.git("write-tree")
        for report in json.loads(done.stdout)["reports"]:
            if not report["sound"]:
                yield from ((NO_VERDICT, c["detail"]) for c in report["controls"] if "detail" in c)
            elif report["findings"]:
                before, after = (self.census(report["hook"], tree) for tree in ("HEAD", staged))
                for found in report["findings"]:
                    verdict = BROUGHT if after[_kind(found)] > before[_kind(found)] else OLD
                    yield verdict, "{path}:{line}: {rule}: {message}".format(**found)

    def census(self, hook_id: str, tree: str) -> Counter[str]:
        """How many findings of each kind a tree holds, with no baseline."""
        self.git("read-tree", "-u", "--reset", tree)
        options = ("--all-files", "--no-baseline", "--format=json")
        report = json.loads(self.call("assay", "run", hook_id, *options, must_pass=False).stdout)
        return Counter(map(_kind, report.get("findings", ())))


def _kind(finding: dict[str, Any]) -> str:
    """Its rule and message, less numbers and the advice that follows a semicolon."""
    return re.sub(r"\d+|;.*", "", f"{finding['rule']}: {finding['message']}")


def main() -> int:
    parser = argparse.ArgumentParser(prog="benchmarks.replay", description=__doc__.split("\n")[0])
    parser.add_argument("clones", nargs="+", metavar="CLONE")
    parser.add_argument("--commits", type=int, default=30, help="with 0, only adopt")
    parser.add_argument("--skip", action="append", default=[], metavar="HOOK")
    parser.add_argument("--repo", help="as for `assay init`")
    parser.add_argument("--rev")
    given, is_wrong = parser.parse_args(), False
    for clone in given.clones:
        print(f"## {clone}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            replay, blocked, wrongly = Replay(Path(folder), given), 0, 0
            try:
                commits = replay.adopt(clone, given.commits)
                for commit in commits:
                    blocks = replay.replay(commit)
                    blocked += bool(blocks)
                    wrongly += any(verdict != BROUGHT for verdict, _ in blocks)
                    for verdict, reason in blocks:
                        print(f"{commit:.10} {verdict}: {reason}", flush=True)
                print(f"adopted; {len(commits)} commits, {blocked} blocked, {wrongly} wrongly")
            except Failed as failure:
                wrongly = 1
                print(f"FAILED: {failure}")
        is_wrong |= wrongly > 0
    return int(is_wrong)


if __name__ == "__main__":
    raise SystemExit(main())
