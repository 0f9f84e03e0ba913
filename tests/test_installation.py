"""The package as users install it, beside projects with a `hooks` and `controls` of their own."""

import sys

import pytest
import yaml
from filelock import FileLock

from assay.detectors import hook_ids, module_name
from tests.support import BIN, CONFLICT, PROJECT, Repo

MARKER = "menu.txt:2:1: conflict-marker"
THEIR_PROGRAM = """
import datetime, gc, sys
before = gc.get_threshold(), list(sys.path), datetime.__file__

import controls.dials, hooks.notify
import assay

assert assay.knew and len(assay.hook_ids()) > 10
assert before == (gc.get_threshold(), sys.path, sys.modules["datetime"].__file__)
print(hooks.notify.WHOSE, controls.dials.WHOSE)
print(*(found.rule for found in assay.run("conflict-markers", all_files=True).findings))
"""
RELEASED_IMPORTS = """
from importlib import import_module
from controls.entry import guarded, main
from controls.errors import Blind, Disagreement, Unreadable, UsageError
from controls.gate import Request, run
from controls.model import FILES, REPOSITORY, Finding, Hook, Rule, Setting
from controls.reports import EXIT_FINDINGS, FORMATS, Report, render
from hooks.conflict_markers import HOOK
import assay

assert (Hook, Report, UsageError) == (assay.Hook, assay.Report, assay.UsageError)
print(*(import_module(name).HOOK.id for name in {modules}))
print(render(run(HOOK, Request(["menu.txt"])), "text"))
raise SystemExit(main(HOOK, ["menu.txt"]))
"""


def install(folder, source, hook_repository):
    outside = Repo(folder)
    requirement = f"git+file://{hook_repository['repo']}"
    if source == "wheel":
        outside.git("clone", "--quiet", hook_repository["repo"], "source")
        built = outside.call(BIN / "python", "-m", "build", "--outdir", "dist", "source")
        assert built.code == 0, built
        requirement = next((folder / "dist").glob("*.whl"))
    assert outside.call(sys.executable, "-m", "venv", "env").code == 0
    installed = outside.call(folder / "env/bin/pip", "install", requirement)
    assert installed.code == 0, installed


@pytest.fixture(scope="session", params=["wheel", "git-url", "editable"])
def installed(request, shared_folder, hook_repository):
    """The `bin` folder of an installation."""
    if request.param == "editable":
        return BIN
    folder = shared_folder / request.param
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            folder.mkdir()
            install(folder, request.param, hook_repository)
    return folder / "env/bin"


@pytest.mark.parametrize("runner", ["pre-commit", "prek"])
def test_a_commit_is_blocked(installed, runner, repo):
    entry = f"{installed / 'python'} -I -m hooks.conflict_markers"
    hook = {"id": "markers", "name": "markers", "entry": entry, "language": "system"}
    config = yaml.safe_dump({"repos": [{"repo": "local", "hooks": [hook]}]})
    repo.stage({"menu.txt": CONFLICT, ".pre-commit-config.yaml": config})
    assert repo.call(runner, "install").code == 0
    done = repo.call("git", "commit", "-m", "menu")
    assert (done.code, MARKER in done.output) == (1, True), done


@pytest.mark.parametrize("marker", ["__init__.py", "README"])
def test_a_project_keeps_its_own_hooks_and_controls(installed, marker, repo):
    theirs = dict.fromkeys(["hooks/notify.py", "controls/dials.py"], "WHOSE = 'theirs'\n")
    theirs |= dict.fromkeys([f"hooks/{marker}", f"controls/{marker}"], "")
    repo.commit({"menu.txt": CONFLICT, "myapp.py": THEIR_PROGRAM, **theirs})
    done = repo.call(installed / "python", "-m", "myapp")
    assert done.output.splitlines() == ["theirs theirs", "conflict-marker conflict-marker"]
    command = [installed / "assay", "run", "conflict-markers", "--all-files"]
    assert MARKER in repo.call(*command, env={"PYTHONPATH": "."}).output


def test_released_imports_still_work(installed, repo):
    program = RELEASED_IMPORTS.format(modules=[*map(module_name, hook_ids())])
    done = repo.commit({"menu.txt": CONFLICT}).call(installed / "python", "-c", program)
    assert done.output.splitlines()[0].split() == hook_ids(), done
    assert (done.code, done.output.count(MARKER)) == (1, 2)


@pytest.mark.parametrize("installed", ["wheel", "git-url"], indirect=True)
def test_all_data_is_packaged_and_assay_is_the_only_package(installed):
    packaged = next(installed.parent.glob("lib/*/site-packages"))
    data = [path for top in ("assay", "controls") for path in (PROJECT / top).rglob("*.toml")]
    assert [path for path in data if not (packaged / path.relative_to(PROJECT)).exists()] == []
    assert [*packaged.glob("hooks/__init__.py"), *packaged.glob("controls/__init__.py")] == []
