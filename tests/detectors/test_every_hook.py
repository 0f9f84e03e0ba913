"""The contract that each hook in the manifest keeps. A new hook is tested here by being listed.

A hook's first positive control is its example: it is laid out as a real repository, seen to
give findings, and then broken in each way that must end as UNSOUND.
"""

import copy
import re
import shutil
import sys

import pytest
import tomli
import tomli_w
import yaml

from assay.cli.mutation.plumbing import COMMON_FAULTS
from assay.detectors import hook_ids, load_hook, module_name
from assay.gate import gate
from assay.gate.control import MISTAKE_CATEGORIES, POSITIVE, VACUUM
from assay.gate.control_files import CASES_FOLDER, built_in_controls
from assay.gate.model import FILES, MESSAGE, REPOSITORY, Finding
from assay.gate.proof import judge, named_files, sample_scan
from assay.gate.selection import ALL_FILES, NAMED
from assay.gate.settings import defaults, parse_values
from assay.repo.worktree import WorkTree
from scripts.write_manifest import MANIFEST, manifest
from tests.support import Repo, all_rules_on

IDS = [entry["id"] for entry in yaml.safe_load(MANIFEST.read_text(encoding="utf-8"))]
HOOKS = [load_hook(hook_id) for hook_id in IDS]
# What we depend on, by import name. The hook is broken once for each of these that it loads.
LIBRARIES = {"identify", "jinja2", "pre_commit", "publicsuffixlist", "pyromark", "tomli", "yaml"}
LIBRARIES |= {"tomli_w"}
LIBRARIES |= {"tree_sitter", "tree_sitter_bash", "tree_sitter_javascript", "tree_sitter_typescript"}
ENTRY = "import runpy, sys\n{}\nrunpy.run_module({!r}, run_name='__main__')"


def hooks_that(condition=lambda hook: True):
    chosen = [hook for hook in HOOKS if condition(hook)]
    return pytest.mark.parametrize("hook", chosen, ids=[hook.id for hook in chosen])


def controls_of(hook):
    return built_in_controls(hook.id).controls


class Example:
    def __init__(self, hook, root):
        self.hook = hook
        self.control = next(control for control in controls_of(hook) if control.kind == POSITIVE)
        self.repo = Repo.of_control(root, hook, self.control)
        self.names = [] if hook.takes == REPOSITORY else named_files(hook, self.control)

    def set(self, **values):
        path = self.repo.root / "assay.toml"
        tables = tomli.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
        tables.setdefault(self.hook.id, {}).update(values)
        self.repo.write({"assay.toml": tomli_w.dumps(tables)})
        return tables[self.hook.id]

    def run(self, prelude="", names=None, env=None, format_name="json"):
        """The manifest's entry, after some code that breaks the installation."""
        code = ENTRY.format(prelude, module_name(self.hook.id))
        arguments = ["--format", format_name, *(self.names if names is None else names)]
        return self.repo.call(sys.executable, "-I", "-c", code, *arguments, env=env)

    def assert_unsound(self, *words, **options):
        text, done = self.run(format_name="text", **options), self.run(**options)
        assert (text.code, done.code) == (3, 3), (text, done)
        assert "UNSOUND" in text.stdout
        assert "Traceback" not in text.output
        assert f"{self.control.at}:1: {self.control.rule}" not in text.output
        assert all(word in text.stdout for word in words), text
        assert done.report["sound"] is False
        assert "findings" not in done.report
        assert any(not c["passed"] and c["detail"] for c in done.report["controls"])


@pytest.fixture
def example(hook, tmp_path):
    return Example(hook, tmp_path / "example")


def test_the_manifest_is_what_the_hooks_declare():
    assert MANIFEST.read_text(encoding="utf-8") == manifest(), "run `make manifest`"
    assert hook_ids() == IDS


@hooks_that()
def test_the_example_gets_a_verdict_and_nothing_is_changed(example):
    before = example.repo.state()
    done = example.run()
    assert done.code == 1, done
    assert f"{example.control.at} {example.control.rule}" in done.places
    assert example.repo.state() == before


@hooks_that()
def test_controls_say_what_they_expect_and_why(hook):
    controls = controls_of(hook)
    assert built_in_controls(hook.id).covers == hook.version
    assert {control.category for control in controls} >= set(MISTAKE_CATEGORIES)
    assert [c.name for c in controls if c.kind == POSITIVE and not (c.rule and c.at)] == []
    assert [control.name for control in controls if not control.why] == []


@hooks_that()
def test_each_control_holds_on_a_real_repository_and_can_fail(hook, tmp_path):
    """The in-memory sample is a faithful stand-in, and no control passes whatever happens."""
    blind, noisy = copy.copy(hook), copy.copy(hook)
    blind.scan = lambda scan: []
    noisy.scan = lambda scan: [Finding("x", 1, 1, rule, "") for rule in scan.rules]
    settings = all_rules_on(hook)
    for number, control in enumerate(controls_of(hook)):
        broken = noisy if control.kind == VACUUM and not control.refused else blind
        assert judge(control, sample_scan(broken, control, settings)), control.name
        if not control.commits:  # a real commit cannot be given a chosen id
            root = Repo.of_control(tmp_path / str(number), hook, control.replace(settings={})).root
            scan = sample_scan(hook, control, settings)
            scan.tree = WorkTree(str(root))
            assert judge(control, scan) == "", control.name


@hooks_that()
def test_a_blind_detector(example):
    blind = copy.copy(example.hook)
    blind.scan = lambda scan: []
    report = gate.run(blind, gate.Request(example.names, folder=example.repo.root))
    assert (report.exit_code, report.findings) == (3, None)


@hooks_that()
def test_a_fault_between_the_disk_and_the_detector(example):
    """Each leaves the controls' samples alone, as they are held in memory."""
    for name, fault in COMMON_FAULTS.items():
        is_listed = example.hook.takes == FILES and "list" in name
        names, mode = ([], ALL_FILES) if is_listed else (example.names, NAMED)
        with fault.planted():
            report = gate.run(
                example.hook, gate.Request(names, mode=mode, folder=example.repo.root)
            )
        assert (report.exit_code, report.findings) == (3, None), name
        assert gate.COMPLETES not in [outcome.name for outcome in report.failures], name


@hooks_that(lambda hook: hook.takes_files)
def test_a_detector_that_passes_over_a_real_file(example):
    forgetful = copy.copy(example.hook)

    def scan(inputs):
        if isinstance(inputs.tree, WorkTree):
            return inputs.each_file(lambda file: (), inputs.paths[1:])
        return example.hook.scan(inputs)

    forgetful.scan = scan
    report = gate.run(forgetful, gate.Request(example.names, folder=example.repo.root))
    assert [f"not read is {example.names[0]}" in o.detail for o in report.failures] == [True]


@hooks_that(lambda hook: hook.takes_files and (hook.files or hook.types_or))
def test_an_lfs_pointer_in_place_of_a_file(example):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
    example.repo.write({example.control.at.rpartition(":")[0]: pointer})
    example.assert_unsound("LFS pointer")


@hooks_that(lambda hook: hook.takes_files and (hook.files or hook.types_or))
def test_the_attributes_that_macos_keeps_beside_a_file(example):
    folder, slash, name = example.control.at.rpartition(":")[0].rpartition("/")
    example.repo.write({(path := f"{folder}{slash}._{name}"): "\0\5\x16\7\0\2\0\0Mac OS X"})
    assert example.run(names=[*example.names, path]).code == 1


@hooks_that()
def test_a_self_test_that_was_left_in_the_arguments(example):
    done = example.run(names=["--self-test", *example.names], env={"PRE_COMMIT": "1"})
    assert f"{example.control.at} {example.control.rule}" in done.places


@hooks_that()
def test_an_exclude_that_swallows_everything(example):
    example.set(exclude=["**"])
    example.assert_unsound("exclude")


@hooks_that(lambda hook: any(setting.silences for setting in hook.settings))
def test_an_ignore_that_swallows_everything(example):
    name = next(setting.name for setting in example.hook.settings if setting.silences)
    example.set(**{name: ["*"]})
    example.assert_unsound(f'cause: {name} = ["*"] in assay.toml')
    example.set(**{name: ["*", "!README.md"]})
    example.assert_unsound(f'cause: {name} = ["*", "!README.md"] in assay.toml')


@hooks_that()
def test_every_rule_disabled(example):
    settings = defaults(example.hook) | parse_values(example.hook, example.set(), "")
    example.set(disable=[rule.id for rule in example.hook.all_rules(settings)])
    example.assert_unsound("disable")


@hooks_that(lambda hook: hook.takes != REPOSITORY)
def test_a_path_that_moved(example):
    moved = example.names[0] + ".moved" + example.names[0].rpartition("/")[2]
    others = [] if example.hook.takes == MESSAGE else example.names
    example.assert_unsound(moved, names=[*others, moved])


@hooks_that(lambda hook: hook.takes == REPOSITORY)
def test_a_repository_whose_files_moved_out_of_git(example):
    shutil.rmtree(example.repo.root / ".git")
    example.repo.git("init", "--quiet")
    example.assert_unsound()


@hooks_that(lambda hook: any(setting.name == "fields" for setting in hook.settings))
def test_a_renamed_field(example):
    """The data no longer has what `fields` names: here, because every key gains a prefix."""
    for name in example.names:
        text = (example.repo.root / name).read_text(encoding="utf-8")
        example.repo.write({name: re.sub(r'"\w+"(?=: )', lambda m: f'"x{m.start()}"', text)})
    example.assert_unsound()


@hooks_that(lambda hook: hook.takes in (FILES, MESSAGE))
def test_nothing_to_read(example):
    example.assert_unsound(names=[])


@hooks_that()
def test_git_missing(example, tmp_path):
    example.assert_unsound("git", env={"PATH": str(tmp_path)})


@hooks_that()
def test_a_broken_dependency(example):
    example.set(exclude=[])  # our own TOML is parsed only once, but settings always are
    listing = "import atexit; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    loaded = LIBRARIES.intersection(example.run(listing).output.split("\n")[-2].split())
    assert "tomli" in loaded
    for library in sorted(loaded):
        example.assert_unsound(library, prelude=f"sys.modules[{library!r}] = None")


@hooks_that()
def test_our_control_file_emptied(example, tmp_path):
    cases = shutil.copytree(CASES_FOLDER, tmp_path / "cases")
    (cases / f"{example.hook.id}.toml").write_text("")
    prelude = f"import assay.gate.control_files as files; files.CASES_FOLDER = {str(cases)!r}"
    example.assert_unsound("holds no [[control]]", prelude=prelude)


@hooks_that()
def test_the_users_control_file_emptied(example):
    example.repo.write({f".assay/{example.hook.id}.toml": "# nothing here now\n"})
    example.assert_unsound(f".assay/{example.hook.id}.toml")


@hooks_that()
def test_a_crash_after_the_first_finding(example):
    prelude = """
from assay.gate.scan import Scan
from assay.repo.worktree import WorkTree
findings = Scan.findings
def crash_at_the_end(scan):
    found = findings(scan)
    return found if not isinstance(scan.tree, WorkTree) else found + [1 / 0]
Scan.findings = crash_at_the_end
"""
    example.assert_unsound("crashed: ZeroDivisionError", prelude=prelude)
