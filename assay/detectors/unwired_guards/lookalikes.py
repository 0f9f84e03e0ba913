"""Scripts that have only the name of a guard: copies, reports and tools for people."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from assay.checks import WORDS
from assay.checks.conduct.model import (
    FACTS,
    Conduct,
    is_a_tool,
    says_it_guards,
    says_it_only_advises,
)
from assay.checks.inventory import Inventory
from assay.checks.names import (
    HEADER,
    is_usual_guard,
    names_a_check,
    names_other_work,
    says_it_gates,
)
from assay.checks.project import Project
from assay.checks.reach.spawns import without_comments
from assay.formats.words import words_in

_DESCRIBED = re.compile(r"(?:#!.*)?\s*(?:\"\"\"|/\*|#[^!]|//)")
_SHORT = 20  # lines, below which a script can hardly do more than its name says


def is_no_guard(inventory: Inventory, path: str) -> bool:
    source, name = inventory.project.text(path), posixpath.basename(path)
    namesakes = inventory.reach.search.paths.by_name[name]
    is_a_copy = any(inventory.reach.has_run(other) for other in namesakes if path.endswith(other))
    stem = f"{posixpath.splitext(path)[0]}."  # it was written again in another language
    is_a_copy |= any(map(inventory.reach.has_run, inventory.files.starting(stem)))
    conduct, header = inventory.exits.judging.conduct(path), source[:HEADER]
    if conduct.inspects:  # it does refuse, so a later paragraph is about something else
        header = re.split(r"\n\W*?\n", re.sub(r"\A(?:#!.*)?\W*", "", header))[0]
    tries_a_system = not WORDS["system-jobs"].isdisjoint(words_in(name))
    if is_a_copy or tries_a_system or _is_listed(inventory, path) or says_it_only_advises(header):
        return True
    if says_it_gates(inventory.tree, path) and (
        is_usual_guard(path) or not is_a_tool(path, source)
    ):
        return False
    if FACTS.pattern("has-options").search(source):
        return True
    if is_usual_guard(path) and path in inventory.left_out and _judges_the_tree(source, conduct):
        return False
    if conduct.is_other_work or is_a_tool(path, source):
        return True
    if _serves_other_work(inventory.project, name):
        return True
    if conduct.fails and FACTS.pattern("forbids-by-name").match(name):
        return False
    if _is_documented(inventory.project, path):
        return True
    if path in inventory.left_out:
        # A shell script that searches nothing itself only gathers other checks for a person.
        is_named_so = FACTS.pattern("checks-by-name").match(name) and not name.endswith(".sh")
        judges = says_it_guards(source[:HEADER]) or not FACTS.pattern("script-writes").search(
            source
        )
        return not (conduct.inspects or (conduct.fails and is_named_so and judges))
    is_described = _DESCRIBED.match(source) and not says_it_guards(source[:HEADER])
    # Many scripts that `verify` or `validate` showed once that some piece of work was done.
    if name.startswith(("verify", "validate")):
        return not conduct.inspects or bool(is_described)
    is_a_report = not conduct.fails and not conduct.flaw
    return (
        not conduct.inspects and bool(is_described or is_a_report) and source.count("\n") > _SHORT
    )


def _judges_the_tree(source: str, conduct: Conduct) -> bool:
    """It may ask a service too, as CI can."""
    is_by_hand = FACTS.pattern("says-it-needs-a-person").search(source)
    return conduct.fails and not is_by_hand and bool(FACTS.pattern("walks-the-tree").search(source))


def _manifests_naming(project: Project, name: str) -> Iterator[str]:
    manifests = project.paths.by_name.get("package.json", ())
    return (text for _, text in project.holding(manifests, name.encode(errors="replace")))


def _serves_other_work(project: Project, name: str) -> bool:
    """A package script that makes something runs it too, so it is run when it has work."""
    is_beside = re.compile(rf'"([^"]+)": *"(?=.*&&).*{re.escape(name)}')
    tasks = (task for text in _manifests_naming(project, name) for task in is_beside.findall(text))
    works = (t for t in tasks if names_other_work(t) or WORDS["shipping-work"] & {*words_in(t)})
    return not all(map(names_a_check, works))


def _is_listed(inventory: Inventory, path: str) -> bool:
    """Something that we do not follow may run it: it says so, or another file has its command."""
    project, name = inventory.project, posixpath.basename(path)
    is_named = WORDS.expanded('"{started-for-people}": *"[^"]*') + re.escape(name)
    if any(re.search(is_named, text) for text in _manifests_naming(project, name)):
        return True
    is_said = FACTS.pattern("run-from-outside").search(project.text(path)[:HEADER])
    if is_said or _is_a_listed_task(inventory, name) or _may_be_evaluated(inventory, name):
        return True
    stem = posixpath.splitext(name)[0]
    if any(not call.starts and _is_asked_for(stem, call.words) for call in inventory.invocations):
        return True
    suffixes = WORDS.in_order("settings-suffixes")
    lists = (p for p in project.tracked if p.endswith(suffixes))
    lists = (
        p
        for p in lists
        if p not in inventory.sources and not p.endswith(("package.json", "action.yml"))
    )
    is_command = re.compile(WORDS.expanded("(?m)^[^#\n]*{before-a-script}") + re.escape(name))
    return any(
        is_command.search(text) for _, text in project.holding(lists, name.encode(errors="replace"))
    )


def _is_asked_for(stem: str, words: Sequence[str]) -> bool:
    """As `cargo xtask check-keys` asks a program that we cannot read for `check-keys.sh`."""
    return stem in words[1:] and not WORDS["compiled-task-runners"].isdisjoint(words)


def _is_a_listed_task(inventory: Inventory, name: str) -> bool:
    """A program that is run quotes a package script for it, as one that runs a list of gates."""
    project = inventory.project
    runs_it = re.compile(rf'"([\w:-]+)": *"[^"]*{re.escape(name)}')
    tasks = {task for text in _manifests_naming(project, name) for task in runs_it.findall(text)}
    quoted = [f"{mark}{task}{mark}".encode() for task in tasks if ":" in task for mark in "\"'"]
    programs = {call.script for call in inventory.invocations if call.script and call.is_sure}
    return bool(quoted) and any(project.holding(programs, *quoted))


def _may_be_evaluated(inventory: Inventory, name: str) -> bool:
    """A script that is run keeps commands as text, runs some text, and names this in its code."""
    scripts = {call.script for call in inventory.invocations if call.script.endswith(".sh")}
    texts = (text for _, text in inventory.project.holding(scripts, name.encode(errors="replace")))
    evaluates = WORDS.pattern("evaluates").search
    return any(name in code and evaluates(code) for code in map(without_comments, texts))


def lines_of_documents(project: Project, holding: str) -> list[str]:
    documents = (path for path in project.tracked if path.endswith(".md"))
    texts = (text for _, text in project.holding(documents, holding.encode(errors="replace")))
    return [line for text in texts for line in text.split("\n") if holding in line]


def _is_documented(project: Project, path: str) -> bool:
    """A document tells people how to run it, and none says that it is run for them."""
    lines = lines_of_documents(project, path)
    is_command = re.compile(rf"{FACTS.pattern('before-a-command').pattern}{re.escape(path)}").search
    return any(map(is_command, lines)) and not any(
        map(WORDS.pattern("says-it-gates").search, lines)
    )
