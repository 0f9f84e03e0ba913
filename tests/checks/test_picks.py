"""What we say that a runner collects, against what the real one runs."""

import json
import shlex
import shutil
import sys

import pytest

from assay.checks.catalog import known_tools, read_entry, tool_of
from assay.checks.filters import Files
from assay.checks.picks import pick
from assay.checks.suites import configured_tests
from assay.checks.tool_settings import SettingsReader
from assay.gate.control import Control
from assay.repo.sample import Sample

# Each file notes its own name when it is loaded.
PYTHON = """
import os, unittest
open(os.environ["LOG"], "a").write({name!r} + " ")
class Test(unittest.TestCase):
    def test(self): pass
"""
SCRIPT = """
process.getBuiltinModule("fs").appendFileSync(process.env.LOG, {name!r} + " ");
globalThis.it?.("works", () => {{}});
"""
MODULES = """test_top.py tests/test_a.py tests/b_test.py tests/check_c.py tests/unit/test_d.py
tests/loose/test_e.py tests/build/test_f.py web/tests/test_g.py"""
PACKAGES = {"tests/__init__.py": "", "tests/unit/__init__.py": ""}
SCRIPTS = """top.test.js src/a.spec.js src/__tests__/b.js test/c.js test/deep/d.test.js
test/e_test.cjs web/f.test.js web/g.check.js"""


def vitest(**keys):
    return {"vitest.config.mjs": f"const test = {json.dumps(keys)}\nexport default {{ test }}"}


def picked(command, files, folder=""):
    tree, words = Sample(Control("test", "positive", files=files)), shlex.split(command)
    return pick(tool_of(words), words, folder, Files(tree), SettingsReader(tree))


@pytest.mark.parametrize(
    ("command", "settings"),
    [
        ("pytest", {}),
        ("pytest -q tests/unit tests/check_c.py::Test", {}),
        ("pytest -k Test --ignore tests/unit --ignore-glob=*_test.py tests", {}),
        ("pytest tests/build", {}),
        ("pytest", {"setup.cfg": "[tool:pytest]\ntestpaths =\n  tests/unit\n  w*/tests\n"}),
        ("pytest", {"tox.ini": "[pytest]\ntestpaths = gone\nnorecursedirs = web\n"}),
        ("pytest", {"pytest.ini": "", "tox.ini": "[pytest]\ntestpaths = web\n"}),
        ("pytest", {"pyproject.toml": "[tool.pytest.ini_options]\npython_files = 'check_*.py'"}),
        ("pytest", {"pyproject.toml": "[tool.pytest]\npython_files = ['tests/*_?.py']"}),
        ("pytest -c ci.ini", {"ci.ini": "[pytest]\naddopts = -v 'web'\n"}),
        ("unittest", {}),
        ("unittest discover -s tests -p '*_test.py'", {}),
        ("unittest discover -v tests/loose", {}),
        ("unittest discover tests 'check_*.py'", {}),
        ("unittest tests.test_a.Test.test tests/unit/test_d.py", {}),
        ("jest", {}),
        ("jest --ci SRC --testPathPatterns=deep", {}),
        ("jest", {"package.json": '{"jest": {"roots": ["<rootDir>/src"]}}'}),
        ("jest", {"jest.config.js": "module.exports = {testRegex: '/test/.*\\\\.js$'}"}),
        ("jest", {"jest.config.json": '{"testPathIgnorePatterns": ["<rootDir>/web", "/deep/"]}'}),
        ("jest -c web/j.json", {"web/j.json": '{"testMatch": ["<rootDir>/*.check.js"]}'}),
        ("jest", {"package.json": '{"jest": {"projects": ["s*"]}}', "src/package.json": "{}"}),
        ("vitest run --globals", {}),
        ("vitest run --globals --dir test", {}),
        ("vitest run --globals web a.spec", {}),
        ("vitest run", vitest(globals=True, include=["{src,web}/**/*.js"], exclude=["**/g.*"])),
        ("vitest run --globals", vitest(projects=["web", {"test": {"include": ["test/*.js"]}}])),
        ("mocha", {}),
        ("mocha --recursive --extension .js", {}),
        ("mocha -R dot 'w*/*.js' src --ignore web/g.check.js", {}),
        ("mocha top.test.js", {".mocharc.yml": "spec: src\nrecursive: true\n"}),
        ("node --test", {}),
        ("node --test --test-reporter dot web/g.check.js", {}),
    ],
)
def test_the_real_runner_loads_the_same_files(repo, tmp_path_factory, command, settings):
    words = shlex.split(command)
    is_python = words[0] in ("pytest", "unittest")
    if not is_python and not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is not installed")
    names, text = (MODULES.split(), PYTHON) if is_python else (SCRIPTS.split(), SCRIPT)
    files = {name: text.format(name=name) for name in names} | PACKAGES | {"package.json": "{}"}
    log = tmp_path_factory.mktemp("log") / "loaded"
    launcher = [sys.executable, "-m"] if is_python else []
    done = repo.write(files | settings).call(*launcher, *words, env={"LOG": str(log)})
    ours = picked(command, files | settings)
    assert ours.is_exact
    assert ours.files & {*names} == set(log.read_text().split()), done


@pytest.mark.parametrize(
    ("command", "settings"),
    [
        ("pytest $SUITE", {}),
        ("pytest --pyargs web", {}),
        ("pytest --some-dir tests", {}),
        ("pytest -c gone.ini", {}),
        ("pytest", {"pytest.ini": "no section"}),
        ("jest $SUITE", {}),
        ("jest '('", {}),
        ("jest", {"jest.config.js": "module.exports = {...require('shared')}"}),
        ("jest", {"jest.config.js": "module.exports = withNext({})"}),
        (
            "jest",
            {"jest.config.js": "const c = {roots: ['src']}; c.roots.push(x); export default c"},
        ),
        ("jest", {"jest.config.js": "module.exports = {rootDir: 'dist'}"}),
        ("vitest", {"vite.config.ts": "export default {test: {include: ['a', ...more]}}"}),
        ("vitest", {"vite.config.ts": "export default {test: {projects: [make()]}}"}),
        ("vitest", {"vite.config.ts": "export default {"}),
    ],
)
def test_what_is_undecided_may_be_any_file(command, settings):
    tests = {"web/tests/test_g.py", "web/f.test.js"}
    ours = picked(command, dict.fromkeys([*tests, "tests/test_a.py", "src/a.js"], "") | settings)
    assert not ours.is_exact
    assert ours.files & tests


@pytest.mark.parametrize(
    "source",
    [
        "export default defineConfig({ test: { include: ['web/*.js'] } }) satisfies Config",
        "export default defineConfig(() => { let test = {include: [`web/*.js`]}; return {test} })",
        "import base from './base.js'\nexport default mergeConfig(base, {test: {globals: true}})",
        "const base = require('./base')\nmodule.exports = () => ({...base, 'root': __dirname})",
    ],
)
def test_a_script_is_read_without_being_run(source):
    base = "export default {test: {include: ['web/*.js']}}"
    files = {"vitest.config.ts": source, "base.ts": base, "web/a.js": "", "b.test.js": ""}
    ours = picked("vitest", files)
    assert (ours.files, ours.is_exact) == ({"web/a.js"}, True)


@pytest.mark.parametrize(
    "tool",
    [tool for tool in known_tools() if tool.picks and tool.verified and tool.name != "pyright"],
    ids=lambda tool: tool.name,
)
def test_the_catalogue_knows_who_passes_over_a_missing_path(repo, tool):
    words = tool.commands[0].split()
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is not installed")
    passes = repo.write({"eslint.config.mjs": "export default [{}]"}).call(*words, "gone").code == 0
    assert passes == (tool.picks.quiet == "")


def test_each_catalogue_entry_keeps_to_the_schema():
    assert [read_entry(f"{tool.name}.toml", check=True).name for tool in known_tools()]


def test_settings_can_name_more_test_files():
    files = {
        "pytest.ini": "[pytest]\npython_files = check_*.py",
        "web/.mocharc.yml": "extension: js",
    }
    files |= {"web/package.json": '{"jest": {"testRegex": "Spec.js$"}}'}
    paths = ["a/check_b.py", "a/c.py", "web/aSpec.js", "web/b.js", "cSpec.js"]
    tree = Sample(Control("test", "positive", files=files))
    assert configured_tests(tree, paths) == {"a/check_b.py", "web/aSpec.js"}
