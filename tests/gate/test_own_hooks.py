"""A hook that someone else writes with `assay.Hook`: the example of docs/own-hooks.md."""

import json
import sys

import pytest
import yaml

import assay
from tests.support import PROJECT, Repo
from tests.test_docs import BLOCK, text_of

PAGE = text_of(PROJECT / "docs" / "own-hooks.md")
WRITTEN = {path: body for path, _, _, body in BLOCK.findall(PAGE)}
SCRIPT, CONTROLS = "checks/long_sleep.py", "checks/long_sleep.toml"
SLEEPER = {"test_oven.py": WRITTEN["test_oven.py"]}
FOUND = "test_oven.py:1:6: long-sleep"


@pytest.fixture
def own(repo):
    return repo.commit({SCRIPT: WRITTEN[SCRIPT], CONTROLS: WRITTEN[CONTROLS], **SLEEPER})


def run(repo, *arguments):
    done = repo.call(sys.executable, "-B", SCRIPT, *arguments)
    assert "Traceback" not in done.output
    return done


def edit(repo, path, old, new):
    assert old in WRITTEN[path]
    return repo.commit({path: WRITTEN[path].replace(old, new)})


def test_it_has_the_self_test_and_every_format(own):
    assert "pass  positive     a-minute" in run(own, "--self-test").output
    assert run(own, "--format", "json", *SLEEPER).places == ["test_oven.py:1 long-sleep"]
    assert "::error file=test_oven.py,line=1" in run(own, "--format", "github", *SLEEPER).output
    [sarif] = json.loads(run(own, "--format", "sarif", *SLEEPER).stdout)["runs"]
    assert [result["ruleId"] for result in sarif["results"]] == ["long-sleep"]


@pytest.mark.parametrize(
    ("path", "old", "new", "cause"),
    [
        (SCRIPT, "bsleep", "bslept", 'positive control "a-minute"'),
        (SCRIPT, "> inputs", "< inputs", 'vacuum control "a-yield"'),
        (SCRIPT, "file.lines()", "open(file.path)", "FileNotFoundError"),
        (SCRIPT, '".toml"', '".gone"', "correct `controls`"),
        (SCRIPT, "controls=", "# ", "controls=PATH"),
        (CONTROLS, '"vacuum"', '"input-parse"', "has no vacuum control"),
    ],
)
def test_a_broken_one_is_unsound(own, path, old, new, cause):
    done = run(edit(own, path, old, new), *SLEEPER)
    assert (done.code, cause in done.output, FOUND in done.output) == (3, True, False), done


@pytest.mark.parametrize("path", [CONTROLS, ".assay/long-sleep.toml"])
def test_its_controls_run_once_and_are_not_reported(own, path):
    edit(own, SCRIPT, 'Path(__file__).with_suffix(".toml")', repr(path))
    done = run(own.commit({path: WRITTEN[CONTROLS]}), "--format", "json", path, *SLEEPER)
    assert done.places == ["test_oven.py:1 long-sleep"]
    assert [control["name"] for control in done.report["controls"]].count("a-minute") == 1


def test_its_settings_are_checked(own):
    assert run(own.write({"assay.toml": "[long-sleep]\nseconds = 5\n"}), *SLEEPER).code == 0
    done = run(own.write({"assay.toml": '[long-sleep]\nseconds = "5"\n'}), *SLEEPER)
    assert (done.code, "seconds must be a whole number" in done.output) == (2, True)


def test_a_setting_of_a_type_that_toml_lacks_is_refused():
    with pytest.raises(TypeError, match="must be bool, int"):
        assay.Setting("when", set, set(), "")


@pytest.mark.parametrize(("table", "code"), [("long-sleep", 0), ("long-sheep", 2)])
def test_our_hooks_tell_its_table_from_a_misspelling(own, table, code):
    own.write({"assay.toml": f"[{table}]\nseconds = 5\n"})
    assert own.assay("run", "conflict-markers", *SLEEPER).code == code


def test_a_published_one_blocks_a_commit(repo, hook_repository, tmp_path):
    hook = {"id": "long-sleep", "name": "long-sleep", "entry": "python -I -m long_sleep"}
    project = f"""
        [project]
        name = "long-sleep"
        version = "1"
        dependencies = ["assay-hooks @ git+file://{hook_repository["repo"]}"]
        [tool.setuptools.package-data]
        long_sleep = ["*.toml"]
    """
    published = Repo.create(tmp_path / "published").commit(
        {
            "pyproject.toml": project,
            "long_sleep/__main__.py": WRITTEN[SCRIPT],
            "long_sleep/__main__.toml": WRITTEN[CONTROLS],
            ".pre-commit-hooks.yaml": yaml.safe_dump([hook | {"language": "python"}]),
        }
    )
    source = {"repo": str(published.root), "rev": published.git("rev-parse", "HEAD")}
    config = yaml.safe_dump({"repos": [source | {"hooks": [{"id": "long-sleep"}]}]})
    settings = "[long-sleep]\nseconds = 2\n"
    repo.stage({".pre-commit-config.yaml": config, "assay.toml": settings, **SLEEPER})
    assert repo.call("pre-commit", "install").code == 0
    done = repo.call("git", "commit", "-m", "oven")
    assert (done.code, FOUND in done.output) == (1, True), done
    assert repo.assay("run", "conflict-markers").code == 0


def listed(entry):
    hook = {"id": "long-sleep", "name": "sleep", "entry": entry, "language": "system"}
    return {".pre-commit-config.yaml": yaml.dump({"repos": [{"repo": "local", "hooks": [hook]}]})}


@pytest.mark.parametrize(
    ("files", "named"),
    [
        (listed(f"python {SCRIPT}"), []),
        ({".husky/pre-commit": f"npm test\npython {SCRIPT} --all-files\n"}, []),
        ({}, [SCRIPT]),
        ({}, ["checks.long_sleep"]),
    ],
)
def test_the_baseline_records_and_prunes_it(own, files, named):
    assert "long-sleep: recorded 1 long-sleep" in own.commit(files).assay("baseline", *named).output
    assert run(own.commit(), "--all-files").code == 0
    assert run(own.stage({"test_till.py": "time.sleep(5)\n"}), "test_till.py").code == 1
    own.commit({"test_oven.py": ""})
    assert "0 added, 1 dropped" in own.assay("baseline", "--prune", *named).output


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("import re", "import not_installed", "No module named 'not_installed'"),
        ('if __name__ == "__main__"', "if True", "exits when it is imported"),
        ("HOOK = assay.Hook(", "HOOK = lambda: assay.Hook(", "declares no `assay.Hook`"),
    ],
)
def test_one_that_the_baseline_cannot_import_is_named(own, old, new, words):
    done = edit(own.commit(listed(f"python {SCRIPT}")), SCRIPT, old, new).assay("baseline")
    assert (done.code, f"not recorded: {SCRIPT}" in done.output) == (0, True), done
    done = own.assay("baseline", SCRIPT)
    assert (done.code, words in done.output) == (2, True), done


def test_the_baseline_does_not_hide_its_blindness(own):
    done = edit(own, SCRIPT, "bsleep", "bslept").assay("baseline", SCRIPT)
    assert (done.code, 'positive control "a-minute"' in done.output) == (3, True), done
