"""Print a hook's rules, each with a firing and a silent example from its controls."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import tomli_w

from assay.cli.adoption.names import hook_called
from assay.detectors import all_hooks
from assay.errors import Blind, UsageError
from assay.gate.arguments import Parser
from assay.gate.control import LIMITATION, POSITIVE, VACUUM, Control
from assay.gate.control_files import CASES_FOLDER, built_in_controls
from assay.gate.model import Hook, Rule
from assay.gate.scan import Scan
from assay.gate.settings import defaults, parse_values, read_settings_file, settings_for
from assay.gate.terminal import say
from assay.repo.git import find_root
from assay.repo.worktree import WorkTree


def main(argv: list[str]) -> int:
    parser = Parser("assay explain", __doc__)
    parser.add_argument("hook", metavar="HOOK", help="a hook's id, or a rule's")
    name = parser.parse_args(argv).hook
    hook = _hook_of(name)
    rules, controls = _rules_and_controls(hook)
    if name != hook.id:
        rules = [rule for rule in rules if rule.id == name]
    say(f"{hook.id}: {hook.summary}")
    for rule in rules:
        say("")
        say(f"{rule.id}: {rule.summary}{'' if rule.on else ' (off until enabled)'}")
        for control in _examples(rule, controls):
            for line in _shown(control):
                say(line)
    if hook.settings and name == hook.id:
        say("")
        say("settings, beside enable, disable and exclude:")
        for setting in hook.settings:
            say(f"  {setting.name}: {setting.summary}")
    return 0


def _hook_of(name: str) -> Hook:
    """A finding shows only its rule's id, so that will do too."""
    try:
        return hook_called(name)
    except UsageError:
        for hook in all_hooks():
            if any(rule.id == name for rule in hook.rules):
                return hook
        raise


def _rules_and_controls(hook: Hook) -> tuple[list[Rule], list[Control]]:
    """A hook's own rules, and those that the settings here add."""
    parts = (
        f"{hook.id}/{path.stem}" for path in sorted(Path(CASES_FOLDER, hook.id).glob("*.toml"))
    )
    controls = [c for name in (hook.id, *parts) for c in built_in_controls(name).controls]
    rules = list(hook.rules)
    if hook.rules_from and hook.derive:
        with suppress(Blind):  # as outside a repository
            tree = WorkTree(find_root(os.path.realpath(os.curdir)))
            scan = Scan(hook, tree, settings_for(hook, read_settings_file(tree, hook.id)))
            rules = hook.all_rules(scan.settings)
            controls[:0] = [found for found in hook.derive(scan) if isinstance(found, Control)]
    if not rules:  # nothing is set up here, so the built-in samples stand in
        for control in controls:
            with suppress(UsageError):
                rules += hook.all_rules(defaults(hook) | parse_values(hook, control.settings, ""))
        used = {control.rule for control in controls if control.kind == POSITIVE}
        rules = list({rule.id: rule for rule in rules if rule.id in used}.values())
    return rules, controls


def _examples(rule: Rule, controls: list[Control]) -> list[Control]:
    """The rule's first positive control, and its own vacuum control or else the next one."""
    usable = [c for c in controls if c.category != LIMITATION and not c.refused]
    firing = [c for c in usable if c.kind == POSITIVE and c.rule == rule.id][:1]
    start = usable.index(firing[0]) if firing else 0
    silent = [c for c in usable[start:] + usable[:start] if c.kind == VACUUM]
    return (
        firing + ([c for c in silent if c.rule == rule.id] + [c for c in silent if not c.rule])[:1]
    )


def _shown(control: Control) -> Iterator[str]:
    heading = "fires on" if control.kind == POSITIVE else "is silent on"
    yield f"  {heading} {control.name}" + (f" ({control.why})" if control.why else "")
    parts = {**control.files, **{f"{path} (staged)": text for path, text in control.staged.items()}}
    parts |= {f"{path} (deleted)": "" for path in control.deleted}
    if control.message is not None:
        parts["commit message"] = control.message
    if control.settings:
        parts["settings"] = tomli_w.dumps(control.settings)
    for title, text in parts.items():
        yield f"    {title}"
        for number, line in enumerate(text.splitlines(), 1):
            is_place = control.at == f"{title.removesuffix(' (staged)')}:{number}"
            yield f"    {'>' if is_place else '|'} {line.expandtabs(4)}"
