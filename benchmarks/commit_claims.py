"""Replays a clone's commits that mention a number of tests through test-count.

    python -m benchmarks.commit_claims CLONE [HOW_MANY]

Old suites cannot be run again, so each total is listed beside the number of tests that the commit's
files define, for a reader to judge. The clone is not changed.
"""

import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from assay.detectors.test_count import HOOK
from assay.errors import Unreadable
from assay.formats.tests import is_test_file, tests_in
from assay.gate import gate
from assay.repo.text import File

MENTION = re.compile(r"(?i)\d[^.\n]{0,30}\btests?\b|\b(tests?|suite)\b[^.\n]{0,20}\d")


def git(root, *arguments):
    return subprocess.run(["git", "-C", root, *arguments], capture_output=True, check=True).stdout


@cache
def defined_in(root, blob, path):
    with suppress(Unreadable):
        return len(tests_in(File(path, git(root, "cat-file", "blob", blob))))
    return 0


def replay(root, commit, message):
    """The findings on a commit, with a command that prints how many tests it defines."""
    git(root, "update-ref", "--no-deref", "HEAD", f"{commit}^")
    git(root, "read-tree", commit)
    entries = (line.split("\t") for line in git(root, "ls-files", "-s").decode().splitlines())
    total = sum(defined_in(root, e.split()[1], path) for e, path in entries if is_test_file(path))
    Path(root, "assay.toml").write_text(f'[test-count]\ncommand = "echo {total or 1}"\n')
    Path(root, ".git/message").write_text(message, encoding="utf-8")
    return gate.run(HOOK, gate.Request([".git/message"], folder=root))


def main(clone, how_many="10"):
    with tempfile.TemporaryDirectory() as root:
        git(".", "clone", "--quiet", "--shared", "--no-checkout", clone, root)
        log = git(root, "log", "-z", "--min-parents=1", "--max-parents=1", "--format=%h %B")
        commits = [entry.split(" ", 1) for entry in log.decode(errors="replace").split("\0")[:-1]]
        commits = [commit for commit in commits if MENTION.search(commit[1])]
        chosen = commits[:: max(len(commits) // int(how_many), 1)][: int(how_many)]
        for commit, message in chosen:
            report = replay(root, commit, message)
            print(commit, f"exit {report.exit_code}", message.partition("\n")[0][:80])
            for finding in report.findings or ():
                print("    |", message.split("\n")[finding.line - 1][:200])
                print("   ", finding.message)
            for failure in report.failures:
                print("   ", failure.detail)


if __name__ == "__main__":
    main(*sys.argv[1:])
