"""Sharing work among processes changes nothing in a report."""

import sys
from pathlib import Path

import pytest

from benchmarks.suites.domain_claims import write_answers, write_settings

SCRIPT = """
import os, sys
from assay.gate import scan
from assay.repo import parallel
from assay.gate.entry import main
from assay.detectors import debug_statements
parallel.process_count = lambda: int(sys.argv[1])
scan.WORTH_SHARING = 0
check, parent = debug_statements.check, os.getpid()
def faulty(file):
    if file.path == "f41.py" and {condition}:
        {fault}
    return check(file)
debug_statements.check = faulty
raise SystemExit(main(debug_statements.HOOK, ["--all-files", "--format", "json"]))
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.mark.parametrize(
    ("condition", "fault", "extra", "code"),
    [
        ("False", "pass", {"binary.py": b"\0\0\0"}, 1),
        ("False", "pass", {"f07.py": "pdb(", "f08.py": "pdb("}, 3),
        ("os.getpid() != parent", "os.kill(os.getpid(), 9)", {}, 1),
        ("True", "1 / 0", {}, 3),
    ],
    ids=["findings", "unreadable files", "a killed worker", "a crash"],
)
def test_the_report_is_that_of_one_process(repo, condition, fault, extra, code):
    repo.commit({f"f{number:02}.py": "breakpoint()\n" for number in range(60)} | extra)
    script = SCRIPT.format(condition=condition, fault=fault)
    alone, shared = (repo.call(sys.executable, "-c", script, count) for count in (1, 3))
    assert (alone.code, shared.code) == (code, code)
    assert shared.report.get("findings") == alone.report.get("findings")
    assert shared.report["controls"] == alone.report["controls"]
    assert code == 3 or shared.report["counts"] == alone.report["counts"]


ORPHANED = """
import os, signal
from assay.repo import parallel
parallel.process_count = lambda: 2
parent = os.getpid()
def work(run):
    if run == ["b"]:
        os.kill(parent, signal.SIGKILL)
    signal.pause()
parallel.share(work, ["a", "b"])
"""


def test_workers_end_with_their_parent(repo):
    """The call returns only when the last of them has closed its output."""
    assert repo.call(sys.executable, "-c", ORPHANED).code == -9


PRINTING = """
import os
from assay.repo import parallel
parallel.process_count = lambda: 2
parent, (reading, writing) = os.getpid(), os.pipe()
def work(run):
    os.read(reading, 1) if os.getpid() == parent else os.write(writing, b".")
    print("parent" if os.getpid() == parent else "worker")
print("before")
list(parallel.share(work, ["a", "b"]))
"""


def test_what_is_printed_around_a_fork_is_neither_lost_nor_repeated(repo):
    # With PYTHONUNBUFFERED there would be no buffer to lose, so -E ignores it.
    printed = repo.call(sys.executable, "-E", "-c", PRINTING).stdout.split()
    assert (printed.count("before"), "worker" in printed) == (1, True)


IN_BATCHES = """
import sys
from assay.repo import parallel
from assay.gate.entry import main
from assay.detectors import domain_claims
parallel.process_count = lambda: 3
domain_claims.BATCH_SIZE = int(sys.argv[1])
raise SystemExit(main(domain_claims.HOOK, ["--mentions", "answers.jsonl"]))
"""


def test_answers_in_shared_batches_give_the_same_mentions(repo):
    write_settings(Path(repo.root))
    write_answers(Path(repo.root, "answers.jsonl"), 300)
    whole, batched = (repo.call(sys.executable, "-c", IN_BATCHES, n) for n in (10**9, 20_000))
    assert (whole.code, batched.code) == (1, 1)
    assert batched.stdout == whole.stdout


BESIDE_A_THREAD = """
import _thread, os, signal
from assay.repo import parallel
os.sched_getaffinity = lambda pid: {0, 1}
print(parallel.process_count())
_thread.start_new_thread(signal.pause, ())
print(parallel.process_count())
"""


def test_nothing_is_forked_beside_a_thread_that_threading_does_not_know(repo):
    assert repo.call(sys.executable, "-c", BESIDE_A_THREAD).stdout.split() == ["2", "1"]
