"""Turn a file that a detector got wrong into its next control."""

from __future__ import annotations

import json
import os
import re
from argparse import Namespace
from collections.abc import Collection
from typing import Any

from assay.checks.managers.model import CLAUDE_CODE, ConfiguredHook
from assay.cli.learning import secrets
from assay.cli.learning.control_text import (
    as_unicode,
    control_text,
    exact_text,
    save,
    with_controls,
)
from assay.detectors import hook_ids, load_hook
from assay.detectors.audit_hooks.audit import Order
from assay.detectors.audit_hooks.recognition import checks_of
from assay.detectors.audit_hooks.survey import Survey
from assay.detectors.audit_hooks.verdicts import PROVED
from assay.errors import Unreadable, UsageError
from assay.gate import gate
from assay.gate.arguments import Parser
from assay.gate.control import MISTAKE_CATEGORIES, POSITIVE, VACUUM, Control
from assay.gate.control_files import read_control_file, user_controls, user_path
from assay.gate.model import MESSAGE, Hook
from assay.gate.proof import judge, sample_scan
from assay.gate.reports.report import EXIT_FINDINGS, EXIT_SILENT
from assay.gate.schema import suggestion
from assay.gate.selection import ALL_FILES, from_root
from assay.gate.settings import RULES_HOOK, RULES_KEY, read_settings_file, settings_for
from assay.gate.terminal import say
from assay.repo.git import find_root, require_git
from assay.repo.sample import Sample
from assay.repo.text import MEGABYTE, UTF_8, File
from assay.repo.worktree import WorkTree
from assay.rules import PATTERN, UserRule, is_inside, read_rules
from assay.rules.kit import pack

LARGEST_SAMPLE = MEGABYTE


def main(argv: list[str]) -> int:
    given = _parse(argv)
    require_git()
    folder = os.path.realpath(os.curdir)
    tree = WorkTree(find_root(folder))
    files = [_read(tree, path) for path in from_root([given.file, *given.more], folder, tree.root)]
    rule = next((rule for rule in read_rules(tree) if rule.id == given.id), None)
    found = load_hook(RULES_HOOK) if rule else _hook_called(given.id, tree)
    hook = found if isinstance(found, Hook) else None
    existing = user_controls(tree, given.id)
    taken = [control.name for control in existing.controls] if existing else []
    keys = _description(given, files[0], taken) | _sample(given.id, files, found, tree.root)
    version = rule.version if rule else hook.version if hook else None
    data = with_controls(tree, user_path(given.id), control_text(keys), version)
    *earlier, control = read_control_file(File(user_path(given.id), data), given.id).controls
    for other in earlier:
        if all(
            getattr(other, k) == getattr(control, k) for k in ("files", "message", "stdin", "rule")
        ):
            raise UsageError(f'the {other.kind} control "{other.name}" already holds this sample')
    # Before anything is written, so that a wrong --rule or bad settings leave no trace.
    fault = _fault(hook, rule, control, tree) if hook else ""
    save(os.path.join(tree.root, user_path(given.id)), data)
    say(f'added the {control.kind} control "{control.name}" to {user_path(given.id)}')
    fault = fault if hook else _audited(given.id, tree)
    say(f"it does not pass yet: {fault}" if fault else "it passes")
    return EXIT_FINDINGS if fault else EXIT_SILENT


def _parse(argv: list[str]) -> Namespace:
    parser = Parser("assay add-control", __doc__)
    parser.add_argument("id", metavar="ID", help="a rule, one of our hooks, or any manager's hook")
    parser.add_argument("file", metavar="FILE", help="the sample, or an agent's event as JSON")
    parser.add_argument("more", nargs="*", metavar="OTHER", help="files that the sample refers to")
    kinds = parser.add_mutually_exclusive_group(required=True)
    for kind, meaning in ((POSITIVE, "it must be reported"), (VACUUM, "it must not be reported")):
        kinds.add_argument(f"--{kind}", dest="kind", action="store_const", const=kind, help=meaning)
    parser.add_argument("--name", help="by default, from the file's name")
    parser.add_argument("--why", help="shown when the control fails")
    parser.add_argument("--category", choices=MISTAKE_CATEGORIES, default=MISTAKE_CATEGORIES[0])
    parser.add_argument("--rule", help="which of a hook's rules it is about")
    parser.add_argument("--line", type=int, help="where a positive control must fire")
    given = parser.parse_intermixed_args(argv)
    if given.line is not None and (given.kind != POSITIVE or given.line < 1):
        raise UsageError("--line takes a line from 1 up, and goes with --positive")
    return given


def _hook_called(hook_id: str, tree: WorkTree) -> Hook | ConfiguredHook:
    """One of ours, or someone else's under any hook manager."""
    if hook_id == RULES_HOOK:
        raise UsageError(f"name one of the rules that {RULES_HOOK} runs")
    if hook_id in hook_ids():
        return load_hook(hook_id)
    known: dict[str, ConfiguredHook] = {}
    for check in checks_of(Survey(tree)):
        for name in check.names:
            known.setdefault(name, check.hook.listed)
    if hook_id not in known or not is_inside(hook_id):
        names = [*known, *hook_ids(), *(rule.id for rule in read_rules(tree))]
        raise UsageError(f'unknown rule or hook "{hook_id}"; {suggestion(hook_id, names)}')
    return known[hook_id]


def _read(tree: WorkTree, path: str) -> File:
    try:
        file = tree.require(path)
        file.text()
    except Unreadable as error:
        raise UsageError(f"{error.cause}; name a text file") from None
    if file.size > LARGEST_SAMPLE:
        raise UsageError(f"{path} is over 1 MB, and controls run on every commit; cut it down")
    return file


def _description(given: Namespace, first: File, taken: Collection[str]) -> dict[str, Any]:
    if given.name in taken:
        raise UsageError(f'a control is already called "{given.name}"; choose another --name')
    stem = re.sub(r"\W+", "-", _sample_path(first).rpartition("/")[2]).strip("-") or "sample"
    names = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 3)))
    mistake = "missed" if given.kind == POSITIVE else "wrongly reported"
    keys: dict[str, Any] = {
        "name": given.name or next(name for name in names if name not in taken),
        "kind": given.kind,
        "category": given.category,
        "why": given.why or f"{_sample_path(first)} was {mistake}",
    }
    if given.rule:
        keys["rule"] = given.rule
    if given.line:
        keys["at"] = f"{_sample_path(first)}:{given.line}"
    return keys


def _sample(name: str, files: list[File], hook: Hook | ConfiguredHook, root: str) -> dict[str, Any]:
    """The first file may stand for a commit message, or for an agent's event."""
    keys: dict[str, Any] = {}
    first = files[0]
    if hook.takes == MESSAGE if isinstance(hook, Hook) else hook.stages == ("commit-msg",):
        keys["message"], files = _without_secrets(name, first, first.text()), files[1:]
    elif not isinstance(hook, Hook) and hook.manager == CLAUDE_CODE and _is_an_event(first):
        event = first.text().replace(json.dumps(root)[1:-1], "$CLAUDE_PROJECT_DIR")
        keys["stdin"], files = _without_secrets(name, first, event), files[1:]
    elif files[1:]:
        keys["named"] = [_sample_path(first)]
    saved = {file: exact_text(file) for file in files}
    keys["encoding"] = {_sample_path(f): how for f, (_, how) in saved.items() if how != UTF_8}
    texts = {_sample_path(f): _without_secrets(name, f, text) for f, (text, _) in saved.items()}
    return keys | {"staged" if "message" in keys else "files": texts}


def _is_an_event(file: File) -> bool:
    try:
        event = json.loads(file.text())
    except ValueError:
        return False
    return isinstance(event, dict) and bool({"hook_event_name", "tool_name", "prompt"} & {*event})


def _without_secrets(name: str, file: File, text: str) -> str:
    if secrets.hides_a_key(text):
        raise UsageError(
            f"{file.path} holds an encoded private key, which would be committed with the control; "
            f"write the control in {user_path(name)} by hand, around a key made for the purpose"
        )
    if not secrets.holds_a_key(text) and not secrets.is_about_secrets(name):
        return text
    invented = secrets.with_invented_secrets(text)
    if invented != text:
        say(f"what may be secret in {file.path} is replaced by invented text of the same shape")
    return invented


def _sample_path(file: File) -> str:
    """A file from outside the work tree is taken to stand at its root."""
    path = as_unicode(file.path)
    return path.rpartition("/")[2] if path.startswith(("../", ".git/")) else path


def _fault(hook: Hook, rule: UserRule | None, control: Control, tree: WorkTree) -> str:
    settings = {**settings_for(hook, read_settings_file(tree, hook.id)), "disable": []}
    sample, path = Sample(control), next(iter(control.files), "")
    if rule:
        if control.rule not in ("", rule.id):
            raise UsageError(f"{rule.id} is a rule itself; leave out --rule")
        rule.kit = pack(rule, tree) if rule.kind != PATTERN else None
        settings[RULES_KEY] = [rule]
    if control.rule:
        settings["enable"] = [*settings["enable"], control.rule]
    fault = judge(control, sample_scan(hook, control, settings))
    if rule and not any(rule.select(sample, [path])):
        say(
            f"the filter of {rule.id} does not select {path}, so this control tests only the filter"
        )
    return fault


def _audited(hook_id: str, tree: WorkTree) -> str:
    """Someone else's hook is put to all its controls at once, by the auditor."""
    order = Order([hook_id])
    request = gate.Request(mode=ALL_FILES, folder=tree.root, options={"order": order})
    report = gate.run(load_hook("audit-hooks"), request)
    faults = [outcome.detail for outcome in report.failures]
    for verdict, remarks in order.results:
        if verdict.grade != PROVED:
            faults.append("; ".join(remark.what for remark in remarks) or verdict.grade)
    return f"{faults[-1]}; `assay audit {hook_id}` says more" if faults else ""
