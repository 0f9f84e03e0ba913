"""Which files are configs, and which config a prompt, a sheet or a samples file belongs to."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Collection, Iterator
from contextlib import suppress

from assay.detectors.prompt_echo.configs import check_cases
from assay.detectors.prompt_echo.evals.promptfoo import Suite, is_config
from assay.detectors.prompt_echo.evals.promptfoo.files import DATA_SUFFIXES, document
from assay.detectors.prompt_echo.evals.references import References, Unknowable
from assay.detectors.prompt_echo.evals.registry import evals_in, is_registry, sample_paths
from assay.detectors.prompt_echo.samples import check_eval
from assay.errors import Unreadable
from assay.formats.records.tools import INSPECT_FILES, PROMPTFOO_FILES
from assay.gate.model import Finding
from assay.gate.scan import Scan
from assay.repo.text import File
from assay.repo.tree import Tree

PROMPTFOO = r"promptfoo[._-]?config[^/]*\.(ya?ml|json)$|promptfoo\.ya?ml$"
SCRIPTED = r"promptfooconfig\.[cm]?[jt]s$"
REGISTRY = r"(^|/)registry/evals/.*\.ya?ml$"
ANSWERS = r"(^|/)canar(y|ies)[^/]*\.(jsonl|csv|tsv)$"
# Where the files that configs refer to are usually kept.
COMPANIONS = (
    r"(^|/)(prompts?|\.?promptfoo)(/.*)?\.(txt|md|j2|jsonl?|ya?ml|csv)$"
    r"|(^|/)tests\.(csv|jsonl|ya?ml)$|(^|/)registry/data/.*\.jsonl$"
)
# Where finished runs are usually kept.
EXPORTS = rf"{PROMPTFOO_FILES}|{INSPECT_FILES}|(^|[/_.-])results?([/_.-].*)?\.jsonl?$"
OWN_FILES = "|".join((PROMPTFOO, SCRIPTED, REGISTRY, ANSWERS))
_TELLING_WORDS = (b"prompts", b"providers", b"targets", b"defaultTest", b"samples_jsonl")


class EvalConfig:
    """A promptfoo config or a file of the evals registry."""

    def __init__(self, tree: Tree, path: str, data: dict[str, object], is_suite: bool) -> None:
        self.references = References(tree, path)
        self._suite = Suite(data, self.references) if is_suite else None
        self._evals = [] if is_suite else list(dict.fromkeys(evals_in(data)))

    def check(self, inputs: Scan) -> Iterator[Finding]:
        if self._suite:
            yield from check_cases(inputs, self._suite.cases())
        for spec in self._evals:
            yield from check_eval(inputs, spec, self.references)

    def refers_to(self, paths: Collection[str]) -> set[str]:
        """Which of these it uses. A fault in it is told when it is checked, and not here."""
        try:
            for _ in self._suite.cases() if self._suite else ():
                pass
        except Unreadable:
            # What comes after the fault was never asked for, so names are all there is to go by.
            written = self.references.tree.open(self.references.origin).text()
            self.references.asked.update(p for p in paths if posixpath.basename(p) in written)
        for spec in self._evals:
            with suppress(Unknowable):
                self.references.asked.update(sample_paths(spec, self.references))
        return {path for path in paths if path in self.references}


def as_config(tree: Tree, file: File) -> EvalConfig | None:
    """The config that a file holds, whatever it is called."""
    as_suite, as_registry = (bool(re.search(name, file.path)) for name in (PROMPTFOO, REGISTRY))
    if not file.path.lower().endswith(DATA_SUFFIXES):
        return None
    if as_suite or as_registry:
        data = document(file)
    elif file.holds(*_TELLING_WORDS):
        try:
            data = document(file)
        except Unreadable:
            return None  # perhaps a template; if it is not, it is refused as stored answers
    else:
        return None
    if is_config(data, named_so=as_suite):
        return EvalConfig(tree, file.path, data, is_suite=True)
    if is_registry(data, named_so=as_registry):
        return EvalConfig(tree, file.path, data, is_suite=False)
    return None


def configs_near(inputs: Scan, paths: Collection[str]) -> Iterator[EvalConfig]:
    """The unnamed configs that could refer to these: by name, or as YAML in a folder above."""
    folders = {""} | {path[:end] for path in paths for end, c in enumerate(path) if c == "/"}
    named, by_name = set(inputs.paths), re.compile(f"{PROMPTFOO}|{REGISTRY}")
    for path in inputs.tree.tracked():
        is_above = path.endswith((".yaml", ".yml")) and posixpath.dirname(path) in folders
        if (is_above or by_name.search(path)) and path not in named:
            with suppress(Unreadable):
                file = inputs.tree.open(path)
                if not file.skipped and (config := as_config(inputs.tree, file)):
                    yield config
