"""custom-rules: the user's own patterns, commands and functions, each behind the gate."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

from assay.detectors.custom_rules.own_text import OwnText
from assay.detectors.custom_rules.patterns import Pattern
from assay.detectors.custom_rules.samples import derive
from assay.gate.model import Finding, Hook, Rule, Setting
from assay.gate.scan import Scan
from assay.gate.schema import TABLES
from assay.gate.settings import RULES_HOOK, RULES_KEY
from assay.repo.text import File
from assay.rules import COMMAND, PATTERN, UserRule, parse_rules

Check = Callable[[File], Iterable[Finding]]


def scan(inputs: Scan) -> Iterator[Finding]:
    rules: list[UserRule] = [rule for rule in inputs.settings[RULES_KEY] if rule.id in inputs.rules]
    inputs.count("rules", len(rules))
    checks: dict[str, list[tuple[OwnText, Check]]] = {}
    commands: list[tuple[OwnText, list[str]]] = []
    for rule in rules:
        own = OwnText(rule, inputs.tree)
        paths = own.without_controls(rule.select(inputs.tree, inputs.paths))
        if rule.kind == COMMAND:
            commands.append((own, paths))
        elif paths:
            check = own, _check_for(rule, inputs)
            for path in paths:
                checks.setdefault(path, []).append(check)

    def check_with_each_rule(file: File) -> list[Finding]:
        found: list[Finding] = []
        for own, check in checks[file.path]:
            found += own.check_around(file, check)
        return found

    yield from inputs.each_file(check_with_each_rule, checks)
    selected = set(checks)
    for own, paths in commands:
        if paths:
            from assay.detectors.custom_rules.commands import check_with_command

            yield from check_with_command(own, inputs, paths, selected)
    inputs.leave_out("unselected", len(inputs.paths) - len(selected))


def _check_for(rule: UserRule, inputs: Scan) -> Check:
    if rule.kind == PATTERN:
        exhaustive = rule.multiline and inputs.needs_every_finding()
        return Pattern(rule, inputs.tree, exhaustive=exhaustive).check
    from assay.detectors.custom_rules.functions import Function

    function = Function(rule, inputs.tree)
    return lambda file: [
        Finding(file.path, line, 1, rule.id, rule.explain(message))
        for line, message in function(file.path, file.saved_text())
    ]


def rules_from(settings: Mapping[str, list[UserRule]]) -> list[Rule]:
    return [Rule(rule.id, rule.message or f"a {rule.kind} rule") for rule in settings[RULES_KEY]]


HOOK = Hook(
    RULES_HOOK,
    "your own patterns, commands and functions, each with controls",
    rules=[],
    scan=scan,
    settings=[Setting(RULES_KEY, TABLES, [], "the `[[rule]]` tables", parse=parse_rules)],
    derive=derive,
    rules_from=rules_from,
    applies=lambda inputs: bool(inputs.settings[RULES_KEY]),
)
