"""always-green: the one job that a branch requires passes though a job that it sums up fails."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from assay.checks import WORDS, github
from assay.checks.ci import Job
from assay.checks.conduct.model import says_it_is_meant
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
_SKIPPED = (
    "is skipped when a job that it needs fails, and a skipped job passes as a required check; "
    "add `if: always()`, and fail it unless each result is `success`"
)
_NO_EXIT = (
    "runs whatever became of the jobs that it needs, and nothing in it fails; test their results"
)
_UNREAD = "needs {0}, and passes when that fails; test `needs.{0}.result`"
_NOT_NEEDED = "does not need {}, and passes when that fails; add it to `needs`"
_BEHIND_A_SKIP = (
    "passes when {0} fails, as the jobs after that are only skipped; add it to `needs`, and test it"
)


def findings(scan: Scan, inventory: Inventory) -> Iterator[Finding]:
    def checking(job: Job) -> bool:
        calls = (c for r in inventory.reach.routines_of(job) for c in r.invocations)
        check = next(filter(inventory.exits.judging.check_behind, calls), None)
        return check is not None and not is_advisory(inventory.project, check)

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
                for why in (
                    _faults(job, jobs, checking, _comments(inventory, job))
                    if _is_required(inventory, job)
                    else ()
                ):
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
    """One that runs only after a merge, or that works something out for others, is not."""
    said = " ".join(said_at(inventory.project, job.place))
    is_said = WORDS.pattern("says-it-is-required", re.IGNORECASE).search(said)
    is_apart = _AFTER_A_MERGE.fullmatch(job.condition) or "steps." in job.hands_on
    is_awaited = not is_apart and any(each.event in WORDS["merge-events"] for each in job.starters)
    return not job.muted and bool(is_said or is_awaited)


def _comments(inventory: Inventory, job: Job) -> str:
    """Those above a job and among its steps."""
    lines, last = (
        inventory.project.lines(job.place.path),
        job.steps[-1].places[-1] if job.steps else job.place,
    )
    return " ".join(
        [*said_at(inventory.project, job.place), *comments_in(lines[job.place.line : last.line])]
    )


def _faults(
    job: Job, jobs: dict[str, Job], checking: Callable[[Job], bool], said: str
) -> Iterator[str]:
    def is_spared(name: str) -> bool:
        sentences = (each for each in re.split(r"\.\s", said) if name in each)
        return any(map(says_it_is_meant, sentences))

    steps = [step for step in job.steps if "actions/checkout" not in step.uses]
    read, text = _results_read(job), _text(job)
    fails = any(
        "alls-green" in step.uses or _exits(step.script) for step in steps if not step.muted
    )
    only_prints = not any(map(acts, steps))
    words = {*words_in(f"{job.name} {job.title}")}
    # One that a filter starts in place of the real job has nothing to sum up.
    is_a_stand_in = all(f"needs.{name}.outputs" in job.condition for name in job.needs)
    if is_a_stand_in or not WORDS["telling-work"].isdisjoint(words_in(job.name)):
        return
    is_empty = [step.script.strip() for step in steps] in (["true"], [":"], ["exit 0"])
    other_work = (words & WORDS["other-work"]) - WORDS["summed-work"]
    is_named_so = is_empty or (words & WORDS["summary-words"] and not other_work)
    stands_for_them = len(job.needs) > 1 or not job.condition
    is_named_so = is_named_so or (only_prints and stands_for_them and names_a_check(job.name))
    if not _RUNS_AFTER_A_FAILURE.search(job.condition) or _NEEDS_SUCCESS.search(job.condition):
        if (read and fails and _does_nothing_else(job)) or (only_prints and is_named_so):
            yield _SKIPPED
    elif only_prints and is_named_so and "failure()" not in job.condition:
        yield _NO_EXIT
    elif read and fails and _does_nothing_else(job):
        seen = read | _with_needs(_never_skipped(job, read, jobs), jobs)
        for name in sorted(_with_needs({*job.needs}, jobs).intersection(jobs) - seen):
            if f"needs.{name}." not in text and not jobs[name].muted and not is_spared(name):
                yield (_UNREAD if name in job.needs else _BEHIND_A_SKIP).format(name)
        for name in _left_out(job, jobs, checking) if is_named_so else ():
            yield from [] if is_spared(name) else [_NOT_NEEDED.format(name)]


def _never_skipped(job: Job, read: set[str], jobs: dict[str, Job]) -> set[str]:
    """The jobs whose result tells of those that they need, since `skipped` is not let pass."""
    lines = [
        line for line in _text(job).lower().split("\n") if not re.match(r"\s*(?:#|echo)", line)
    ]
    lenient = [*filter(WORDS.pattern("lets-a-skip-pass").search, lines)]
    if not lenient and re.search(
        "success|skipped|alls-green", " ".join([*lines, *(s.uses for s in job.steps)])
    ):
        return read
    demands = (line for line in lines if "success" in line and line not in lenient)
    named = {found[1] or found[2] for line in demands for found in _RESULT.finditer(line)}
    return {
        name
        for name in read & {*jobs}
        if name.lower() in named or _RUNS_AFTER_A_FAILURE.search(jobs[name].condition)
    }


def _left_out(job: Job, jobs: dict[str, Job], checking: Callable[[Job], bool]) -> Iterator[str]:
    """Where one job sums up most of a workflow, a job that checks and is not among its needs."""
    covered = _with_needs({job.name}, jobs)
    others = [other for other in jobs.values() if other.name not in covered]
    if len(others) >= len(covered) - 1 or any(map(_results_read, others)):
        return
    for other in others:
        is_apart = (
            other.muted
            or not WORDS["measuring-jobs"].isdisjoint(words_in(other.name))
            or "github." in other.condition
            or job.name in _with_needs({other.name}, jobs)
        )
        if not is_apart and checking(other):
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
