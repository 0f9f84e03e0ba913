"""Whether the people who wrote a check say that it is meant not to stop anything."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from assay.checks import WORDS
from assay.checks.ci import Place
from assay.checks.conduct.model import FACTS, says_it_is_meant, says_it_only_advises
from assay.checks.exits.losses import Loss
from assay.checks.inventory import Inventory
from assay.checks.launchers import option_values, program
from assay.checks.model import TASK, Invocation
from assay.checks.names import names_a_check, names_other_work
from assay.checks.project import Project
from assay.formats.words import words_in

_COMMENT = re.compile(r"\s*@?#")


def is_advisory(
    project: Project, call: Invocation, *places: Place, is_a_slip: bool = False
) -> bool:
    """They say so in a name or description, on its line, or in the comment above one."""
    step, job = call.routine.host.step, call.routine.host.job
    if job.muted and not FACTS["trying-ahead"].isdisjoint(words_in(f"{job.name} {job.title}")):
        return True
    if (
        words_in(step.name)[:2] in (["check", "if"], ["check", "whether"])
        and call.words[0] == "git"
    ):
        return True
    texts = [step.name, job.name, job.title, call.command.text() if call.command else ""]
    texts += [job.task.description] if job.task else []
    texts += [str(job.hook.keys.get("name", ""))] if job.hook else []
    for place in {call.place, step.start or call.place, job.place, *places}:
        texts += said_at(project, place)
    return (says_it_only_advises if is_a_slip else says_it_is_meant)(" ".join(texts))


def said_at(project: Project, place: Place) -> list[str]:
    """A line, the comment above it, and one that follows at once."""
    lines, number = project.lines(place.path), place.line
    above = (lines[at] for at in range(min(number, len(lines)) - 2, -1, -1))
    below = filter(_COMMENT.match, lines[number : number + 1])
    return [*lines[number - 1 : number], *below, *takewhile(_COMMENT.match, above)]


def makes_a_report(call: Invocation) -> bool:
    """It writes to a job's summary, or is a linter whose findings are kept or shown on a change."""
    step = call.routine.step
    if FACTS.pattern("shows-findings").search(step.text or step.script) or (
        step.uses and "lint" in f"{step.uses} {step.name}".lower()
    ):
        return True
    saved = option_values(call.words, *WORDS["output-options"])
    saved += call.command.writes if call.command else []
    is_kept = any(not name.startswith("/dev/") and not name.isdigit() for name in saved)
    return is_kept and program(call.words[0]) not in WORDS["test-runners"]


def is_a_benchmark(*calls: Invocation) -> bool:
    return any(WORDS.pattern("benchmarks").match(" ".join(call.words)) for call in calls)


def is_seldom_a_gate(call: Invocation) -> bool:
    """It builds or ships the project, or tries a running system."""
    job = call.routine.job
    if job.task and names_other_work(job.name) and not names_a_check(job.name):
        return True
    words = words_in(f"{posixpath.basename(job.place.path)} {job.name} {job.title}")
    tried = [*words, *words_in(" ".join([call.routine.step.name, *call.words]))]
    return not (WORDS["shipping-jobs"].isdisjoint(words) and WORDS["system-jobs"].isdisjoint(tried))


def is_explained(project: Project, call: Invocation, loss: Loss) -> bool:
    """Those who muted it say why, or show its result in another way."""
    step, job, line = call.routine.step, call.routine.job, loss.place.line
    lines = project.lines(loss.place.path)
    if FACTS.pattern("generated").search("\n".join(takewhile(_COMMENT.match, lines))):
        return True  # by its generator's makers
    # Above a step's first line, a comment is about the step.
    is_a_key = loss.muting and loss.place != step.start and loss.muting != "-"
    own = said_at(project, loss.place) if is_a_key else lines[line - 1 : line]
    if any(re.search(r"(?:^|\s)# *\w\S* +\w|\bexpected\b", text) for text in own):
        return True
    places = (loss.place, step.start or call.place, job.place)
    above = (text for place in places for text in said_at(project, place))
    if any(
        _COMMENT.match(text) and FACTS.pattern("explains-muting").search(text) for text in above
    ):
        return True
    if loss.muting and any(_explains(block, loss.muting, job.name) for block in comments_in(lines)):
        return True
    preamble = comments_in(lines[job.place.line : (job.steps[0].start or job.place).line])
    if loss.muting and any(loss.muting in text and says_it_is_meant(text) for text in preamble):
        return True
    if FACTS.pattern("only-reports", re.IGNORECASE).fullmatch(step.name):
        return True
    if {route.starter.event for route in call.routes} <= WORDS["chores"]:
        return True  # it watches something, and has no change to stop
    following = project.lines(call.place.path)[call.place.line : call.place.line + 5]
    is_branching = "condition" in loss.how or "PIPESTATUS" in "".join(following[:1])
    told = following if is_branching else following[:1]
    if says_it_is_meant(" ".join([*told, *_handler(project, call.place)])):
        return True
    near = project.lines(call.place.path)[call.place.line - 1 : call.place.line + 2]
    if "::warning" in " ".join(near) or ("::warning" in step.script and "set +e" in step.script):
        return True
    later = job.steps[job.steps.index(step) + 1 :] if step.muted else []
    return any(
        (f"steps.{step.id}.outcome" in other.text and "::warning" in other.script)
        or (other.script and says_it_only_advises(other.script))
        or FACTS.pattern("comments-on-a-change").search(f"{other.uses} {other.text}")
        for other in later
    )


def _handler(project: Project, place: Place) -> Iterator[str]:
    """The lines of the block that `|| {` opens here."""
    first, *rest = project.lines(place.path)[place.line - 1 :] or [""]
    return takewhile(lambda line: line.strip() != "}", rest if first.endswith("|| {") else [])


def comments_in(lines: Sequence[str]) -> Iterator[str]:
    """Each run of comment lines."""
    runs = groupby(lines, lambda line: bool(_COMMENT.match(line)))
    return ("\n".join(run) for is_a_comment, run in runs if is_a_comment)


def _explains(comment: str, muting: str, job: str) -> bool:
    """As a file's header may, for one of its jobs or for all."""
    is_for_all = comment[:1] == "#" and says_it_is_meant(comment)
    is_for_it = is_for_all or re.search(rf"[`-] ?{re.escape(job)}[`:]", comment)
    return len(muting) > 1 and muting in comment and bool(is_for_it)


def _is_stricter(words: Sequence[str], than: Sequence[str]) -> bool:
    """Whether this is the same command, perhaps with an option that asks for more."""
    return [word for word in words if word in than or word not in WORDS["stricter"]] == [*than]


def gates_elsewhere(inventory: Inventory, call: Invocation) -> bool:
    """Its job can fail on the same commands. For a run that measures coverage, any run will do."""
    calls = [call]
    for each in calls:  # the list grows as it is walked
        calls += (c for r in each.starts if r.kind == TASK for c in r.invocations if c not in calls)
    measures = any(word.startswith("--cov") for each in calls for word in each.words)
    jobs = {route.job for route in call.routes}
    titles = [words_in(f"{job.name} {call.routine.step.name}") for job in jobs]
    measures = measures or all("coverage" in t and FACTS["floors"].isdisjoint(t) for t in titles)

    def is_gated(check: Invocation) -> bool:
        gates = inventory.gates.get(check.name, [])
        tests = (g for g in gates if g.name in WORDS["test-runners"] or g.words[1:2] == ["test"])
        if measures and any(tests):
            return True
        same = (g for g in gates if g.folder == check.folder and _is_stricter(check.words, g.words))
        routes = (route for gate in same for route in gate.routes if call not in route.calls)
        return any(route.job in jobs for route in routes)

    checks = [*filter(inventory.exits.judging.is_leaf, calls)]
    return bool(checks) and all(map(is_gated, checks))
