"""always-green: the one job that a branch requires passes though a job that it sums up fails."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from assay.checks import WORDS, github
from assay.checks.ci import Job
from assay.checks.conduct.model import FACTS, says_it_is_meant
from assay.checks.exits.verdicts import acts
from assay.checks.inventory import Inventory
from assay.checks.names import names_a_check
from assay.detectors.unwired_guards.intent import comments_in, is_advisory, said_at
from assay.formats.shell import commands_in, read_shell
from assay.formats.words import words_in
from assay.gate.model import Finding, Rule
from assay.gate.scan import Scan

ALWAYS_GREEN = Rule("always-green", "a summary job that cannot go red")
RULES = [ALWAYS_GREEN]

_RUNS_AFTER_A_FAILURE = re.compile(r"(?:always|cancelled|failure)\(\)|!\s*success\(\)")
_NEEDS_SUCCESS = re.compile(
    r"^[^|]*(?:!\s*(?:failure\(|contains\(needs\.\*\.result, *'failure)|== *'success')[^|]*$"
)
_ASKS_FOR_A_RESULT = re.compile(r"failure\(\)|\.result *== *'success'")
_AFTER_A_MERGE = re.compile(
    r"[^|]*(?:event_name == 'push|ref == 'refs/|(?<!!)startsWith\(github\.ref)[^|]*"
)
_RESULT = re.compile(
    r"needs(?:\.([\w*-]+)|\[['\"]([\w-]+)['\"]\])\.result|to[jJ](?:SON|son)\(\s*needs"
)
# A job has only `result` and `outputs`, and a result is one of four words.
_MISREAD = re.compile(
    r"needs\.[\w*-]+\.(?:outcome|conclusion|status)\b"
    r"|needs\.[\w*-]+\.result\W+(?:failed|fail|error)(?=['\" ;])"
)
_STRUCK_OUT = r"# *- ([\w-]+)"  # an item of `needs` that was made a comment
_SKIPPED = (
    "is skipped when a job that it needs fails, and a skipped job passes as a required check; "
    "add `if: always()`, and fail it unless each result is `success`"
)
_NO_EXIT = (
    "runs whatever became of the jobs that it needs, and nothing in it fails; test their results"
)
_UNREAD = "needs {0}, and passes when that fails; test `needs.{0}.result`"
_NOT_NEEDED = "does not need {}, and passes when that fails; add it to `needs`"
_BEHIND_A_SKIP = "passes when {0} fails, as the jobs after that are only skipped; test that too"


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    for path, group in groupby(inventory.ci_jobs, lambda job: job.place.path):
        jobs = {job.name: job for job in group}
        summed_up = {name for job in jobs.values() for name in _results_read(job)}
        titles = [job.title for job in jobs.values() if job.title]
        for job in jobs.values() if github.WORKFLOW.fullmatch(path) else ():
            if _RUNS_AFTER_A_FAILURE.search(job.condition) and (why := _misread(job)):
                message = f"the job {job.name} {why}"
                yield Finding(*job.place, 1, ALWAYS_GREEN.id, message, message)
                continue
            # Two jobs of one name are a pair, of which one runs on success and one on failure.
            if job.needs and job.name not in summed_up and titles.count(job.title) < 2:
                for why in _faults(inventory, job, jobs) if _is_required(inventory, job) else ():
                    message = f"the job {job.name} {why}"
                    yield Finding(*job.place, 1, ALWAYS_GREEN.id, message, message)


def _misread(job: Job) -> str:
    """It would fail on an answer that GitHub never gives."""
    deciding = (s for s in job.steps if "exit 1" in s.script and not s.muted)
    lines = [line for step in deciding for line in (step.condition, *step.text.split("\n"))]
    tests = [line for line in lines if "fail" in line and "!=" not in line and "echo" not in line]
    for line in tests:
        if found := _MISREAD.search(line):
            return f"tests `{found[0]}`, which is never set; compare `result` with `failure`"
        for name in {found[1] for found in _RESULT.finditer(line)} - {None, "*", *job.needs}:
            return f"tests the result of {name}, which is empty; add that job to `needs`"
    return ""


def _is_required(inventory: Inventory, job: Job) -> bool:
    """One that runs only after a merge, works something out or waits for a reviewer is not."""
    said = " ".join(said_at(inventory.project, job.place))
    is_said = WORDS.pattern("says-it-is-required", re.IGNORECASE).search(said)
    is_apart = _AFTER_A_MERGE.fullmatch(job.condition) or "steps." in job.hands_on
    is_apart = is_apart or job.has_environment
    is_awaited = not is_apart and any(each.event in WORDS["merge-events"] for each in job.starters)
    return not job.muted and bool(is_said or is_awaited)


def _faults(inventory: Inventory, job: Job, jobs: dict[str, Job]) -> Iterator[str]:
    steps = [step for step in job.steps if "actions/checkout" not in step.uses]
    fails = any(
        "alls-green" in step.uses or _exits(step.script) for step in steps if not step.muted
    )
    only_prints = not any(
        acts(s) for s in steps if not WORDS.pattern("idle-python").fullmatch(s.script)
    )
    judges = fails and not only_prints and _results_read(job) and _does_nothing_else(job)
    # One that a filter starts in place of the real job, or that shows outputs, sums up nothing.
    asked = _text(job) if only_prints else job.condition
    is_a_stand_in = all(f"needs.{name}.outputs" in asked for name in job.needs)
    if is_a_stand_in or not WORDS["telling-work"].isdisjoint(words_in(job.name)):
        return
    if not _RUNS_AFTER_A_FAILURE.search(job.condition) or _NEEDS_SUCCESS.search(job.condition):
        # One that reads a result only to start has other work, such as to call a service.
        reads = _RESULT.search(_text(job).removeprefix(job.condition))
        if (judges and reads) or (only_prints and _sums_up(job, jobs)):
            yield _SKIPPED
    elif only_prints and _sums_up(job, jobs) and not _ASKS_FOR_A_RESULT.search(job.condition):
        yield _NO_EXIT
    elif judges:
        yield from _passed_over(inventory, job, jobs)


def _sums_up(job: Job, jobs: dict[str, Job]) -> bool:
    """It is where several jobs end, or its name says that it stands for one."""
    words = {*words_in(f"{job.name} {job.title}")}
    if words & (WORDS["other-work"] | WORDS["shipping-work"]) - WORDS["summed-work"]:
        return False
    is_an_end = len(job.needs) > 1 and not any(job.name in other.needs for other in jobs.values())
    is_an_end &= words.isdisjoint(WORDS["other-work"])  # a stub of `build-docs` is none
    is_a_check = names_a_check(job.name) and (len(job.needs) > 1 or not job.condition)
    is_empty = [step.script.strip() for step in job.steps] in (["true"], [":"], ["exit 0"])
    return is_an_end or is_a_check or is_empty or bool(words & WORDS["summary-words"])


def _passed_over(inventory: Inventory, job: Job, jobs: dict[str, Job]) -> Iterator[str]:
    """The jobs whose failure it does not see, unless a comment says that this is meant."""
    end = job.steps[-1].places[-1].line
    inside = comments_in(inventory.project.lines(job.place.path)[job.place.line : end])
    said = re.split(r"\.\s", " ".join([*said_at(inventory.project, job.place), *inside]))
    meant = " ".join([*filter(says_it_is_meant, said), *re.findall(_STRUCK_OUT, " ".join(said))])
    text, read = _text(job), _results_read(job)
    seen = read | _with_needs(_never_skipped(job, jobs), jobs)

    def counts(name: str) -> bool:
        is_known = name in seen or f"needs.{name}." in text or name in meant
        return name in jobs and not jobs[name].muted and not is_known

    unread = (name for name in job.needs if counts(name) and _matters(inventory, name, job, jobs))
    yield from map(_UNREAD.format, unread)
    if not _sums_up(job, jobs):
        return
    if earlier := sorted(filter(counts, _with_needs(read, jobs) - {*job.needs})):
        yield _BEHIND_A_SKIP.format(" or ".join(earlier))
    yield from map(_NOT_NEEDED.format, filter(counts, _left_out(inventory, job, jobs)))


def _matters(inventory: Inventory, name: str, summary: Job, jobs: dict[str, Job]) -> bool:
    """One that only labels or reports leaves nothing unchecked, unless another job waits for it."""
    if any(name in other.needs for other in jobs.values() if other is not summary):
        return True
    if WORDS["telling-work"].isdisjoint(words_in(name)):
        return True
    calls = (c for r in inventory.reach.routines_of(jobs[name]) for c in r.invocations)
    return any(map(inventory.exits.judging.check_behind, calls))


def _never_skipped(job: Job, jobs: dict[str, Job]) -> set[str]:
    """The jobs whose result tells of those that they need, since `skipped` is not let pass."""
    read, text = _results_read(job), re.sub(r"(?m)^\s*(?:#|echo).*", "", _text(job))
    lenient = WORDS.pattern("lets-a-skip-pass")
    if not lenient.search(text) and re.search("success|skipped|alls-green", text):
        return read
    demands = (line for line in text.split("\n") if "success" in line and not lenient.search(line))
    named = {found[1] or found[2] for line in demands for found in _RESULT.finditer(line)}
    conditions = {name: jobs[name].condition for name in read.intersection(jobs)}
    always = (
        n for n, c in conditions.items() if _RUNS_AFTER_A_FAILURE.search(c) and "needs" not in c
    )
    return named.union(always)


def _left_out(inventory: Inventory, job: Job, jobs: dict[str, Job]) -> Iterator[str]:
    """Where one job sums up most of a workflow, a job that checks and is not among its needs."""
    covered = _with_needs({job.name}, jobs)
    others = [other for other in jobs.values() if other.name not in covered]
    if len(others) >= len(covered) - 1 or any(map(_results_read, others)):
        return
    for other in others:
        is_apart = (
            not (WORDS["measuring-jobs"] | FACTS["trying-ahead"]).isdisjoint(words_in(other.name))
            or "github." in other.condition
            or job.name in _with_needs({other.name}, jobs)
        )
        calls = (c for r in inventory.reach.routines_of(other) for c in r.invocations)
        check = (
            None if is_apart else next(filter(inventory.exits.judging.check_behind, calls), None)
        )
        if check and not is_advisory(inventory.project, check):
            yield other.name


def _text(job: Job) -> str:
    steps = (f"{step.text}\n{step.variables}\n{[*step.inputs]}" for step in job.steps)
    return "\n".join([job.condition, *steps])


def _results_read(job: Job) -> set[str]:
    named = {found[1] or found[2] or "*" for found in _RESULT.finditer(_text(job))}
    return named | {*job.needs} if "*" in named else named


def _exits(script: str) -> bool:
    lines = (command.words for command in commands_in(read_shell(script).block))
    return any(w[:1] in (["false"], ["test"], ["jq"]) or w[:2] == ["exit", "1"] for w in lines)


def _does_nothing_else(job: Job) -> bool:
    commands = (c for step in job.steps for c in commands_in(read_shell(step.script).block))
    functions = {"", *(c.name for s in job.steps for c in commands_in(read_shell(s.script).block))}
    known = WORDS["passive"] | WORDS["serving"] | functions
    uses = [step.uses for step in job.steps if step.uses and "actions/checkout" not in step.uses]
    is_plain = all("".join(c.words[:1]) in known for c in commands if c.kind == "simple")
    return is_plain and all("alls-green" in action for action in uses)


def _with_needs(names: set[str], jobs: dict[str, Job]) -> set[str]:
    found = list(names)
    for name in found:  # the list grows as it is walked
        found += (need for need in (jobs[name].needs if name in jobs else ()) if need not in found)
    return set(found)
