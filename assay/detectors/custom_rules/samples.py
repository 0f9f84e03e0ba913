"""The controls of the user's rules: the short forms, `.assay/<id>.toml`, and a live filter."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from assay.detectors.custom_rules.planting import among_good_files, neighbours, planted
from assay.errors import Blind, UsageError
from assay.gate.control import INPUT_PARSE, POSITIVE, VACUUM, Control, Outcome
from assay.gate.control_files import user_controls
from assay.gate.proof import judge, sample_scan
from assay.gate.scan import Scan
from assay.gate.settings import RULES_KEY
from assay.repo.sample import Sample
from assay.repo.text import File
from assay.rules import COMMAND, PATTERN, UserRule

MOST_PLACES = 6  # at which a command's first sample is tried


def derive(real: Scan) -> Iterator[Control | Outcome]:
    rules: list[UserRule] = real.settings[RULES_KEY]
    if not rules:
        remedy = "add a [[rule]] to assay.toml, or remove the hook"
        raise Blind("has-rules", "there is no [[rule]], so there is nothing to check", remedy)
    for rule in rules:
        if rule.id in real.rules:
            yield from controls_of(rule, real)


def controls_of(rule: UserRule, real: Scan) -> Iterator[Control | Outcome]:
    """Also gives the rule its kit, which its controls take to their scratch repositories."""
    if rule.kind != PATTERN:
        from assay.rules.kit import pack

        rule.kit = pack(rule, real.tree)
    neighbour = _neighbour(rule, real)
    yield Outcome(f"{rule.id}-selects-files", INPUT_PARSE)
    controls = [
        planted(rule, neighbour, kind, number, text)
        for kind, texts in ((POSITIVE, rule.positive), (VACUUM, rule.vacuum))
        for number, text in enumerate(texts, 1)
    ]
    if written := user_controls(real.tree, rule.id):
        for control in written.controls:
            if control.rule not in ("", rule.id):
                where = f"{written.path}, control {control.name!r}"
                raise UsageError(
                    f'{where}: is about "{control.rule}"; move it to that rule\'s file'
                )
            controls.append(control.replace(rule=rule.id))
    if rule.kind == COMMAND:
        controls += among_good_files(rule, real, controls) if rule.pass_filenames else ()
        _give_settings(rule, controls)
    yield from controls
    vacuums = [Sample(control) for control in controls if control.kind == VACUUM]
    if vacuums and not any(any(rule.select(sample, sample.tracked())) for sample in vacuums):
        detail = f"the rule {rule.id} selects no file of its vacuum controls, so none can fail"
        remedy = f"remedy: give one a path like {neighbour.path}"
        yield Outcome(f"{rule.id}-has-controls", VACUUM, detail, [remedy])


def _neighbour(rule: UserRule, real: Scan) -> File:
    """A linter's settings may spare a folder, such as the tests, and still leave the rule work."""
    if rule.kind != COMMAND or not rule.positive:
        return next(neighbours(rule, real))
    places = list(islice(neighbours(rule, real), MOST_PLACES))
    for place in places if len(places) > 1 else ():
        control = planted(rule, place, POSITIVE, 1, rule.positive[0])
        if not _give_settings(rule, [control]):
            break
        if not judge(control, sample_scan(real.hook, control, real.settings)):
            if place is not places[0]:
                spared = f"{rule.id} does not see its sample beside {places[0].path}"
                real.note(f"{spared}, so it was proved beside {place.path}")
            return place
    return places[0]


def _give_settings(rule: UserRule, controls: list[Control]) -> bool:
    """Whether there are any."""
    from assay.rules.linter_settings import add_settings

    paths = [path for control in controls for path in Sample(control).tracked()]
    return add_settings(rule, paths)
