"""control-coverage: whether the controls cover what we claim to protect, not whether they pass."""

from __future__ import annotations

from collections.abc import Iterator

from assay.detectors.control_coverage import contracts, scripts
from assay.detectors.control_coverage.detectors import Detectors, control_paths, hook_sources
from assay.errors import Blind
from assay.gate.control import INPUT_PARSE, LIMITATION, POSITIVE, VACUUM, Control, Outcome
from assay.gate.model import REPOSITORY, Finding, Hook, Setting
from assay.gate.scan import Scan
from assay.gate.schema import STRING, STRINGS
from assay.repo.globs import Globs
from assay.rules import plain_path, read_rules


def scan(inputs: Scan) -> Iterator[Finding]:
    rules = read_rules(inputs.tree)
    detectors = Detectors(inputs, rules)
    inputs.count("detectors", len({detector.id for detector in detectors.known}))
    for detector in detectors.known:
        yield from contracts.check(detector)
    yield from detectors.orphans
    yield from scripts.check(inputs, rules)


def derive(real: Scan) -> Iterator[Control | Outcome]:
    tracked, settings = real.tree.tracked(), real.settings
    globs, package = settings["detectors"], settings["hook-package"]
    remedy = "correct it if the files have moved"
    if globs and not any(map(Globs(globs).__contains__, tracked)):
        raise Blind("has-detectors", f"detectors = {globs} matches no tracked file", remedy)
    if package and not hook_sources(tracked, package):
        raise Blind("has-detectors", f'hook-package = "{package}" holds no hook', remedy)
    if not applies(real):
        cause = "there is no [[rule]], no control file in .assay/ and no `detectors` setting"
        raise Blind("has-detectors", cause, "add one of them, or remove the hook")
    yield Outcome("has-detectors", INPUT_PARSE)
    for glob in globs:
        if glob[:1] != "!" and not any(map(Globs([glob]).__contains__, tracked)):
            real.note(f'"{glob}" in detectors matches no tracked file')
    yield from _label_controls(settings["vacuum-labels"])
    if real.self_test:
        _list_limitations(real)


def _label_controls(labels: list[str]) -> Iterator[Control]:
    """Each label is seen in any case, and none is so common that every self-test has it."""
    script, rule = '[ "$1" = --self-test ] && echo "{}"\n', scripts.NO_VACUUM_CONTROL.id
    shared = {"rule": rule, "settings": {"detectors": ["*.sh"]}}
    why = "a label that any script holds by chance would pass them all"
    files = {"a.sh": script.format("")}
    yield Control("labels-are-telling", POSITIVE, why=why, files=files, at="a.sh:1", **shared)
    files = {f"{n}.sh": script.format(label.upper()) for n, label in enumerate(labels)}
    yield Control("each-label-is-seen", VACUUM, files=files, **shared)


def _list_limitations(real: Scan) -> None:
    real.paths = list(real.tree.tracked())
    for detector in Detectors(real, read_rules(real.tree)).known:
        for control in detector.file.controls if detector.file else ():
            if control.category == LIMITATION:
                real.note(
                    f'{detector.id} holds the accepted limitation "{control.name}" open, paired '
                    f'with "{control.paired}"; lifting it costs: {control.cost}'
                )


def applies(inputs: Scan) -> bool:
    settings, tree = inputs.settings, inputs.tree
    is_set = settings["detectors"] or settings["hook-package"]
    return bool(is_set or read_rules(tree) or control_paths(tree.tracked()))


def _labels(labels: list[str]) -> list[str]:
    if not labels or not all(label.strip() for label in labels):
        raise ValueError("give at least one label, and none that is blank")
    return labels


HOOK = Hook(
    "control-coverage",
    "detectors whose controls do not cover what they claim to protect",
    rules=[*contracts.RULES, *scripts.RULES],
    scan=scan,
    takes=REPOSITORY,
    settings=[
        Setting("detectors", STRINGS, [], "globs of the scripts that are detectors"),
        Setting(
            "vacuum-labels",
            STRINGS,
            ["vacuum", "negative control"],
            "words that mark a vacuum control in a script's self-test",
            parse=_labels,
        ),
        Setting("hook-package", STRING, "", "where hooks like ours are written", parse=plain_path),
    ],
    derive=derive,
    applies=applies,
)
