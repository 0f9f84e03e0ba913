"""The size of the whole suite, from the user's command or report."""

from __future__ import annotations

import os
import re
import shlex

from assay.detectors.test_count.added import looks_like_a_test
from assay.detectors.test_count.tallies import Tally, add_up
from assay.detectors.test_count.tallies.junit import RUN_AGAIN, find_reports, read_junit
from assay.detectors.test_count.tallies.summaries import read_summary
from assay.errors import Blind, Unreadable
from assay.gate.scan import Scan

_NEEDS_A_SHELL = re.compile(r"[|&;<>$*`\n]|^\s*\w+=")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_STOPPED_EARLY = re.compile(r"Interrupted: \d+ errors? during collection|Test suite failed to run")


def parse_command(command: str) -> list[str]:
    if _NEEDS_A_SHELL.search(_QUOTED.sub("", command)):
        return ["sh", "-c", command]
    return shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)


def has_a_source(inputs: Scan) -> bool:
    return bool(inputs.settings["command"] or inputs.settings["report"])


def count_suite(inputs: Scan, words: str) -> tuple[Tally, str]:
    """The count and its source. With both settings, the command is what writes the report."""
    command, report = inputs.settings["command"], inputs.settings["report"]
    if not has_a_source(inputs):
        cause = f'the message says "{words}", and neither `command` nor `report` is set'
        remedy = 'set one under [test-count], or set disable = ["wrong-total"] there'
        raise Blind("a-count-has-a-source", cause, remedy)
    source = f"`{shlex.join(command)}`"
    code, output = _run(inputs, source) if command else (0, "")
    tally = _read_reports(inputs) if report else read_summary(output)
    last_line = output.strip().rpartition("\n")[2].strip()[:200] or "no output"
    if code and not (tally and tally.failed and not _STOPPED_EARLY.search(output)):
        cause = f"{source} exited with {code}, and not because a test failed: {last_line}"
        raise Blind("command-counts", cause, "run it yourself, and mend it or the setting")
    if tally is None:
        remedy = "make it print its runner's summary or only a number, or set `report`"
        raise Blind("command-counts", f"{source} printed no count of tests: {last_line}", remedy)
    source = report or source
    if not tally.total:
        remedy = "a runner that finds no test is looking in the wrong place; correct the setting"
        raise Blind("count-is-not-zero", f"{source} counts 0 tests", remedy)
    return tally, source


def _run(inputs: Scan, shown: str) -> tuple[int, str]:
    from shutil import which

    from assay.repo.process import run
    from assay.repo.scratch import scratch_environment

    program, *arguments = inputs.settings["command"]
    timeout = inputs.settings["timeout"]
    # With git's variables, a test that runs `git add` in its own folder writes the user's index.
    env = scratch_environment()
    if os.name == "nt":  # where npm is npm.cmd
        program = which(program, path=env.get("PATH")) or program
    with inputs.tree.on_disk() as (folder, _):
        done = run([program, *arguments], folder, env, timeout)
    if done.code is None:
        cause = f"{shown} did not finish in {timeout:g} seconds"
        raise Blind("command-counts", cause, "raise `timeout`, or list the tests and not run them")
    # A bare number is a count only where it is all that standard output holds.
    is_number = done.stdout.strip().isdecimal()
    return done.code, done.stdout if is_number else f"{done.stdout}\n{done.stderr}"


def _read_reports(inputs: Scan) -> Tally:
    tree = inputs.tree
    tests = [path for path in tree.tracked() if looks_like_a_test(path)]
    times = {
        f"{path} was changed": tree.modified_at(path) for path in inputs.without_excluded(tests)
    }
    for path in filter(looks_like_a_test, tree.change().deleted):
        folder = path
        while folder and not tree.exists(folder):  # which keeps the time of the deletion
            folder = folder.rpartition("/")[0]
        times[f"{path} was removed"] = tree.modified_at(folder)
    latest = max(times, key=times.__getitem__, default="")
    tallies = []
    for path in find_reports(tree, inputs.settings["report"]):
        tallies.append(read_junit(tree.require(path)))
        inputs.count("files")
        if tree.modified_at(path) < times.get(latest, 0):
            raise Unreadable(path, f"is older than the tests: {latest} after it", RUN_AGAIN)
    return add_up(tallies)
