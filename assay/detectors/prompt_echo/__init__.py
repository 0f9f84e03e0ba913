"""prompt-echo: no score is one that the question itself satisfies."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from assay.detectors.prompt_echo import sources
from assay.detectors.prompt_echo.configs import check_cases
from assay.detectors.prompt_echo.evals.references import Unknowable
from assay.detectors.prompt_echo.exports import exported_cases
from assay.detectors.prompt_echo.rules import (
    ECHO_PASSES,
    NOT_LISTED,
    PARTIAL_ECHO,
    UNEARNED_PASS,
    not_judged,
)
from assay.detectors.prompt_echo.sources import EvalConfig, as_config, configs_near
from assay.detectors.prompt_echo.stored import NEEDS, check_answers, looks_like_answers
from assay.errors import Blind, Unreadable
from assay.gate.control import Control
from assay.gate.control_files import built_in_controls
from assay.gate.model import Finding, Hook, Setting
from assay.gate.records import (
    field_controls,
    fields_setting,
    has_file_of_kind,
    speaks_of_evaluation,
)
from assay.gate.scan import Scan
from assay.gate.schema import BOOLEAN, STRINGS
from assay.repo.text import EXCLUDE_IT, File

FILES = f"{sources.OWN_FILES}|{sources.COMPANIONS}|{sources.EXPORTS}"
CONTEXT_VARIABLES = [
    *("context", "contexts", "*_context", "*_contexts", "context_*", "retriev*"),
    *("docs", "document", "documents", "*_docs", "*_documents"),
    *("chunks", "*_chunks", "passage", "passages", "search_results", "sources"),
]


def scan(inputs: Scan) -> Iterator[Finding]:
    run = EchoScan(inputs)
    yield from inputs.each_file(run.check_if_config, binaries=True)
    others = {*run.others, *_changed_but_unselected(inputs)}
    if others:
        yield from run.check_configs_of(others)
    unclaimed = [path for path in run.others if path not in run.claimed]
    inputs.count("files", -len(unclaimed))  # each_file counts them once more
    yield from inputs.each_file(run.check_unclaimed, unclaimed, binaries=True)
    # Any program may write `results.json`, but prompts with no config mean that we miss theirs.
    has_prompts = any(re.search(sources.COMPANIONS, path) for path in unclaimed)
    if has_prompts and len(unclaimed) == run.unused and not run.has_configs and not applies(inputs):
        cause = "there is no promptfoo config, evals registry or file of stored answers to read"
        raise Blind("has-input", cause, "name yours in the hook's `files`, or remove the hook")


class EchoScan:
    def __init__(self, inputs: Scan) -> None:
        self.inputs = inputs
        self.configs: list[EvalConfig] = []
        self.others: list[str] = []  # named files that are no config
        self.claimed: set[str] = set()  # those that a config refers to
        self.unused = 0
        self.has_configs = False

    def check_if_config(self, file: File) -> Iterator[Finding]:
        if re.search(sources.SCRIPTED, file.path):
            not_judged(self.inputs, Unknowable("code"), NOT_LISTED)
        elif (cases := exported_cases(self.inputs, file)) is not None:
            self.has_configs = True
            self.inputs.count("cases", 0)
            yield from check_cases(self.inputs, cases)
        elif config := as_config(self.inputs.tree, file):
            self.configs.append(config)
            yield from self._check(config)
        else:
            self.others.append(file.path)

    def check_configs_of(self, paths: set[str]) -> Iterator[Finding]:
        """A commit may change a prompt or its tests, and leave the config alone."""
        for config in self.configs:
            self.claimed |= config.refers_to(paths)
        for config in configs_near(self.inputs, paths):
            self.has_configs = True
            used, path = config.refers_to(paths), config.references.origin
            self.claimed |= used
            if used and path not in self.inputs.excluded:
                yield from self.inputs.each_file(partial(self._check, config), [path])

    def check_unclaimed(self, file: File) -> Iterator[Finding]:
        if re.search(f"{sources.PROMPTFOO}|{sources.REGISTRY}", file.path):
            cause = "is named as a config, but has no prompts, tests or evals"
            raise Unreadable(file.path, cause, f"correct it, or {EXCLUDE_IT}")
        if self._may_be_anyones(file) and not looks_like_answers(self.inputs, file):
            self.unused += 1
            self.inputs.count("cases", 0)
            self.inputs.leave_out("unreferenced files")
        elif UNEARNED_PASS.id in self.inputs.rules:
            yield from check_answers(self.inputs, file)

    def _may_be_anyones(self, file: File) -> bool:
        """A canary is also a kind of deployment."""
        if re.search(sources.ANSWERS, file.path):
            is_meant = self.inputs.settings["fields"] or speaks_of_evaluation(file)
            return not is_meant and applies(self.inputs)
        return bool(re.search(f"{sources.COMPANIONS}|{sources.EXPORTS}", file.path))

    def _check(self, config: EvalConfig, _: File | None = None) -> Iterator[Finding]:
        self.has_configs = True
        if self.inputs.rules - {UNEARNED_PASS.id}:
            self.inputs.count("cases", 0)
            yield from config.check(self.inputs)


def _changed_but_unselected(inputs: Scan) -> list[str]:
    """When the run is about the staged change, the rest of that change: a config may use it."""
    change = inputs.tree.change()
    if not change.written.issuperset(inputs.paths):
        return []
    unselected = [path for path in change.written if not re.search(FILES, path)]
    return [path for path in (*unselected, *change.deleted) if path not in inputs.excluded]


def applies(inputs: Scan) -> bool:
    def is_ours(file: File) -> bool:
        if re.search(sources.ANSWERS, file.path):
            return looks_like_answers(inputs, file)
        if re.search(sources.OWN_FILES, file.path):
            return True
        cases = exported_cases(inputs, file)
        return any(case.assertions.value for case in cases or ())

    is_likely = re.compile(f"{sources.OWN_FILES}|{sources.EXPORTS}").search
    return has_file_of_kind(inputs.tree, filter(is_likely, inputs.tree.tracked()), is_ours)


def derive(real: Scan) -> Iterator[Control]:
    yield from field_controls(real, "refusal-quotes-the-marker", "hedge-with-the-site-cited")
    patterns = real.settings["context-vars"]
    if patterns != CONTEXT_VARIABLES and patterns and re.fullmatch(r"[a-z_*]+", patterns[-1]):
        controls = built_in_controls(real.hook.id).controls
        ours = next(control for control in controls if control.name == "retrieved-context")
        name = patterns[-1].replace("*", "x")
        files = {path: text.replace("context", name) for path, text in ours.files.items()}
        yield ours.replace(name="your-context-variable", files=files)


HOOK = Hook(
    "prompt-echo",
    "cases that the question itself passes, and unearned stored passes",
    rules=[ECHO_PASSES, UNEARNED_PASS, PARTIAL_ECHO],
    scan=scan,
    files=FILES,
    settings=[
        Setting(
            "context-vars",
            STRINGS,
            CONTEXT_VARIABLES,
            "variables that hold retrieved text, which is left out of the echo",
            silences=True,
        ),
        Setting("report-guards", BOOLEAN, True, "report cases that any answer passes"),
        fields_setting(*NEEDS, "site"),
    ],
    derive=derive,
    applies=applies,
)
