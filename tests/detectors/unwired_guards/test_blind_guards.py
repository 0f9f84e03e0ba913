"""cannot-fail, broken-search, empty-task, always-green and dead-condition."""

import json
import shutil
import subprocess

import pytest
import yaml

from tests.detectors.unwired_guards.support import WORKFLOW, package, places, workflow
from tests.support import findings_in

RUNS = {"py": "python", "sh": "bash", "js": "node"}
COMPLAINS = "for name in names:\n    print('ERROR:', name)\n"
FAULT = 'if grep -r acme src; then echo "ERROR: a brand"; %s fi\n'
LOOP = "bad=0\n%s while read f; do grep acme $f && bad=1; done %s\nexit $bad\n"
LOGS = "for (const a of all) console.error(`FAIL ${a}`)\n"


@pytest.mark.parametrize(
    ("kind", "source", "line"),
    [
        ("py", COMPLAINS + "sys.exit(bool(names))", None),
        ("py", COMPLAINS + "assert not names", None),
        ("py", "def die(): sys.exit(1)\n" + COMPLAINS + "die()", None),
        ("py", "import helpers\n" + COMPLAINS + "helpers.finish()", None),
        ("py", '"""Advisory only."""\n' + COMPLAINS, None),
        ("py", "if names:\n    print('Warning: an error is near')", None),
        ("py", "if a:\n  exit(1)\nelse:\n  if b:\n    print('old violations')", None),
        ("py", "json.load(open('a.json'))", None),
        ("py", "def main(): return 1\nsys.exit(main())", None),
        ("py", "def main(): sys.exit(1)\napp = build(main)\napp()", None),
        ("py", "subprocess.run(['pytest'], check=True)", None),
        ("py", "subprocess.run(['git', 'status'])", None),
        ("py", "def do(a): return 1\ntry: sys.exit(do('up'))\nfinally: do('down')", None),
        ("py", COMPLAINS, 2),
        ("py", COMPLAINS + "sys.exit(0)", 2),
        ("py", COMPLAINS + "sys.exit()", 2),
        ("py", "if not sys.argv[1:]: sys.exit(2)\n" + COMPLAINS, 3),
        ("py", "def look():\n  if a:\n    print('FAIL')\nif not sys.argv: sys.exit(2)\nlook()", 3),
        ("py", "try:\n  assert a\nexcept Exception as e:\n  print('FAILED', e)", 4),
        ("py", "def main(): sys.exit(1)", 1),
        ("py", "ROOT = Path('.')\nclass TestA(unittest.TestCase): pass", 2),
        ("py", "def main(): return 1 if a else 0\nif __name__ == '__main__':\n    main()", 3),
        ("py", "def main(): return len(errors)\nmain()", 2),
        ("py", "def main():\n  if a:\n    print('3 broken links')\n  return 0\nexit(main())", 3),
        ("py", "def main():\n  ok = look()\n  return ok\nmain()", 4),
        ("py", "import menu\n" + COMPLAINS, 3),
        ("py", "pytest.main(['t'])", 1),
        ("py", "runner = unittest.TextTestRunner()\nrunner.run(suite)", 2),
        ("py", "result = unittest.TextTestRunner().run(suite)\nprint(result)", 1),
        ("py", "unittest.main(exit=False)", 1),
        ("py", "os.system('flake8 .')", 1),
        ("py", "subprocess.call([sys.executable, '-m', 'pytest'])", 1),
        ("sh", FAULT % "exit 1;", None),
        ("sh", FAULT % "bad=1;" + "exit $bad", None),
        ("sh", FAULT % "bad=1;" + '[ -z "$bad" ]', None),
        ("sh", ". lib.sh\n" + FAULT % "" + "finish", None),
        ("sh", LOOP % ("", "< <(ls)"), None),
        ("sh", "main() { grep -q a b || exit 1; }\nmain", None),
        ("sh", FAULT % "", 1),
        ("sh", FAULT % "bad=1;" + "echo $bad\nexit 0", 1),
        ("sh", "[ -d src ] || exit 2\n" + FAULT % "", 2),
        ("sh", 'fail() { echo "FAIL: $1"; }\ngrep -q a b || fail a\necho done', 2),
        ("sh", "grep -r acme src && echo '::error::a brand'\ntrue", 1),
        (
            "sh",
            "grep -r acme src && exit 1 || true\ngrep -r b src && (echo ERROR; exit 1) || true",
            2,
        ),
        ("sh", "ls | while read f; do grep acme $f && exit 1; done\necho done", 1),
        ("sh", LOOP % ("ls |", ""), 2),
        ("sh", "bad=0\n(cd a; grep -q a b || bad=1)\nexit $bad", 2),
        ("sh", "set -e\nmain() { grep -q a b || exit 1; }", 2),
        ("js", LOGS + "process.exitCode = all.length", None),
        ("js", LOGS + "if (all.length) throw new Error()", None),
        ("js", "import { end } from './end.js'\n" + LOGS + "end()", None),
        ("js", "function main() { process.exit(1) }\nmain()", None),
        ("js", "async function main() { throw a }\nmain().catch(e => { process.exit(1) })", None),
        ("js", LOGS, 1),
        ("js", "// why\n" + LOGS + "process.exit(0)", 2),
        ("js", "if (!process.argv[2]) process.exit(2)\n" + LOGS, 2),
        ("js", "export function main() {\n  process.exit(1)\n}", 1),
        ("js", "async function main() { throw a }\nmain().catch(console.error)", 2),
        (
            "js",
            "async function main() { throw a }\nmain().catch((e) => {\n  console.error(e);\n});",
            2,
        ),
        ("js", "a()\n  .then(() => { throw b })\n  .catch(console.error);\nfunction a() {}", 3),
        ("js", "function a() {\n  b().catch(console.error);\n  throw c\n}\na()", None),
        ("js", "console.assert(a === 1)", 1),
        ("js", "try {\n  execSync('eslint .')\n} catch {\n  console.log('no')\n}", 3),
        ("js", "try {\n  execSync('eslint .')\n} catch (e) {\n  throw e\n}", None),
        ("js", "spawnSync('npx', ['eslint', '.'])", 1),
    ],
)
def test_a_guard_that_cannot_fail(kind, source, line):
    path = f"check_a.{kind}"
    files = {path: source, "helpers.py": "def finish(): exit(1)", "end.js": "process.exit(1)"}
    files["menu.py"] = "names = []"
    found = places("cannot-fail", files | workflow(f"{RUNS[kind]} {path}"))
    assert found == [f"{path}:{line}"] * bool(line)


@pytest.mark.parametrize(
    ("step", "is_reported"),
    [
        ("python check_a.py > found\ntest ! -s found", False),
        ('test -z "$(python check_a.py)"', False),
        ("python describe.py", False),
        ({"name": "Summary", "run": FAULT % ""}, False),
        ({"name": "Check brands", "run": FAULT % "echo a=1 >> $GITHUB_OUTPUT;"}, False),
        ({"name": "Check for brands", "run": FAULT % ""}, True),
        ({"name": "Lint the names", "run": "python describe.py"}, True),
        ("python -m check_a", True),
        ({"name": "Check generated files", "run": "make generate\ngit diff"}, True),
        ({"name": "Check generated files", "run": "make generate\ngit diff --exit-code"}, False),
        ({"name": "Check the state", "run": "git status"}, False),
    ],
    ids=str,
)
def test_only_a_guard_whose_status_is_its_verdict(step, is_reported):
    files = workflow(step) | {"check_a.py": COMPLAINS, "describe.py": COMPLAINS}
    assert bool(places("cannot-fail", files)) == is_reported


@pytest.mark.skipif(not shutil.which("grep"), reason="needs grep")
@pytest.mark.parametrize(
    "search",
    [
        "grep -r -e '--KEY' .",
        "grep -r -- '--KEY' .",
        "grep -r '--KEY' .",
        "grep -r '-----BEGIN' .",
        "grep -rE 'eval(' .",
        "grep -rE 'eval\\(' .",
        "grep -r 'eval(' .",
        "grep -rE '[(]' .",
        "grep -r 'KEY|BEGIN' .",
        "grep -r 'KEY\\|BEGIN' .",
        "grep -rE 'KEY|BEGIN' .",
        "grep -rE 'eval(?!x)' .",
        "grep -rE 'v\\d' .",
        "grep -rF 'eval(' .",
        "grep -r --extended-regexp 'KEY|BEGIN' .",
        "grep -r --glob '*.txt' KEY .",
        "grep -r --include='*.txt' -A 1 KEY .",
    ],
)
def test_a_broken_search_is_one_that_misses_its_sample(search, tmp_path):
    (tmp_path / "a.txt").write_text("--KEY -----BEGIN eval( v1\n")
    misses = subprocess.run(search, shell=True, cwd=tmp_path, capture_output=True).returncode
    assert bool(places("broken-search", workflow(f"if {search}; then exit 1; fi"))) == bool(misses)


CHECKOUT = {"uses": "actions/checkout@v4"}
CHANGED = 'new=$(git diff --name-only origin/main 2>/dev/null || true)\n[ -z "$new" ] || exit 1'


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        (workflow("grep -r '--KEY' .\ntest $? -eq 1"), False),
        (workflow("grep -r '--KEY' . || true"), False),
        (workflow("sudo apt-get install ripgrep", "! rg acme"), False),
        (workflow("command -v rg\n! rg acme"), False),
        (workflow("! rg acme", container="tools"), False),
        (workflow(CHECKOUT | {"with": {"fetch-depth": 0}}, CHANGED), False),
        (workflow(CHECKOUT, "git fetch origin main", CHANGED), False),
        (workflow("! rg acme"), True),
        (workflow("! rg -E 'a|b'", container="tools"), True),
        (workflow("! git grep -nE '--KEY'"), True),
        (workflow("n=$(grep -r '--KEY' . | wc -l)\n[ $n = 0 ] || exit 1"), True),
        (workflow(CHECKOUT, CHANGED), True),
        (workflow(CHECKOUT, "if git diff --cached | grep acme; then exit 1; fi"), True),
    ],
    ids=str,
)
def test_a_search_whose_error_is_forgiven(files, is_reported):
    assert bool(places("broken-search", files)) == is_reported


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        ({"Makefile": "test: build\n\tpytest\nbuild:\n\ttrue"}, False),
        ({"Makefile": "include other.mk\ntest:\n\tpytest"}, False),
        ({"Makefile": ".PHONY: test\n%:\n\tpytest"}, False),
        ({"Makefile": "test:\n\tpytest"}, True),
        ({"Makefile": ".PHONY: test\ntests:\n\tpytest"}, True),
        (workflow("npm run lint --if-present") | package(lint="eslint ."), False),
        (workflow("npm run build --if-present") | package(), False),
        (workflow("npm run lint --if-present") | package(eslint="eslint ."), True),
    ],
    ids=str,
)
def test_an_empty_task(files, is_reported):
    assert bool(places("empty-task", workflow("make test") | {"test/a": ""} | files)) == is_reported


FAILS = [{"run": "test '${{ needs.unit.result }}' = success"}]
EACH = [{"if": "contains(needs.*.result, 'failure')", "run": "exit 1"}]
PRINTS = [{"run": "echo done"}]
ALWAYS = {"if": "always()"}


@pytest.mark.parametrize(
    ("name", "job", "is_reported"),
    [
        ("green", {"steps": EACH} | ALWAYS, False),
        ("green", {"steps": EACH, "if": "${{ !cancelled() }}"}, False),
        ("green", {"steps": [{"uses": "re-actors/alls-green@v1"}]} | ALWAYS, False),
        ("report", {"steps": PRINTS} | ALWAYS, False),
        ("deploy", {"steps": [{"run": "glaze deploy"}]}, False),
        ("lint-pass", {"steps": PRINTS, "needs": "build", "if": "needs.build.outputs.no"}, False),
        ("green", {"steps": EACH}, True),
        ("green", {"steps": PRINTS}, True),
        ("green", {"steps": PRINTS} | ALWAYS, True),
        ("green", {"steps": FAILS} | ALWAYS, True),
        ("green", {"steps": EACH, "needs": ["unit", "build"]} | ALWAYS, True),
    ],
    ids=str,
)
def test_a_summary_job(name, job, is_reported):
    jobs = {each: {"steps": [{"run": "pytest"}]} for each in ("unit", "lint", "build")}
    jobs[name] = {"needs": list(jobs)} | job
    files = {WORKFLOW: yaml.safe_dump({"on": "pull_request", "jobs": jobs})}
    assert bool(places("always-green", files)) == is_reported


@pytest.mark.parametrize(
    ("condition", "is_dead"),
    [
        ("matrix.python == '3.12'", False),
        ("matrix.python == 3.12 && matrix.extra", False),
        ("matrix.python == '3.9' || inputs.all", False),
        ("!startsWith(matrix.os, 'windows') && runner.os == 'Linux'", False),
        ("steps.first.outputs.changed == 'true'", False),
        ("steps.gone.outputs.skip != 'true'", False),
        ("github.event_name == 'push'", False),
        ("fromJSON(a)[0] == (", False),
        ("matrix.python == '3.9'", True),
        ("${{ matrix.pyton == '3.12' && always() }}", True),
        ("matrix.python == '3.13' && matrix.extra", True),
        ("runner.os == 'macOS'", True),
        ("steps.gone.outputs.changed == 'true'", True),
        ("needs.changes.outputs.code == 'true'", True),
        ("github.event_name == 'pull_request'", True),
    ],
)
def test_a_dead_condition(condition, is_dead):
    matrix = {"python": ["3.12", "3.13"], "include": [{"python": "3.12", "extra": True}]}
    steps = {"id": "first", "run": "true"}, {"if": condition, "run": "mypy"}
    files = workflow(*steps, top={"on": "push"}, strategy={"matrix": matrix})
    assert bool(places("dead-condition", files)) == is_dead


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        (workflow("npm run lint") | package(lint="echo skipped"), True),
        (workflow("npm test") | package(test="echo none && exit 0") | {"a.test.js": ""}, True),
        (workflow("npm test") | package(test="echo none && exit 0"), False),
        (workflow("npm test") | package(test="echo none && exit 1") | {"a.test.js": ""}, False),
        (workflow("npm run lint --prefix a") | package("a/package.json", lint="true"), False),
    ],
    ids=str,
)
def test_a_task_that_only_prints(files, is_reported):
    assert bool(places("empty-task", files)) == is_reported


FILTER = {"id": "a", "uses": "dorny/paths-filter@v3", "with": {"filters": "web:\n- web/**\n"}}


@pytest.mark.parametrize(
    ("step", "output", "is_dead"),
    [
        (FILTER, "web", False),
        (FILTER, "web_count", False),
        (FILTER, "frontend", True),
        (FILTER | {"id": "b"}, "web", True),
        (FILTER | {"with": {"filters": ".github/filters.yml"}}, "frontend", False),
        ({"id": "a", "run": 'echo "web=true" >> $GITHUB_OUTPUT'}, "web", False),
        ({"id": "a", "run": 'echo "web=true" >> $GITHUB_OUTPUT'}, "frontend", True),
        ({"id": "a", "run": 'echo "$name=true" >> $GITHUB_OUTPUT'}, "frontend", False),
        ({"id": "a", "run": "./changes.sh"}, "frontend", False),
    ],
    ids=str,
)
def test_an_output_that_nothing_sets(step, output, is_dead):
    first = {"steps": [step], "outputs": {"go": f"${{{{ steps.a.outputs.{output} }}}}"}}
    second = {"needs": "a", "if": "needs.a.outputs.go == 'true'", "steps": [{"run": "pytest"}]}
    files = {WORKFLOW: yaml.safe_dump({"jobs": {"a": first, "b": second}})}
    assert bool(places("dead-condition", files)) == is_dead
    own = {"if": f"steps.a.outputs.{output} == 'true'", "run": "pytest"}
    assert bool(places("dead-condition", workflow(step, own))) == is_dead


def test_a_summary_job_that_asks_for_success_is_skipped():
    done = {"needs": "a", "if": "always() && !contains(needs.*.result, 'failure')", "steps": PRINTS}
    jobs = {"a": {"steps": [{"run": "pytest"}]}, "done": done}
    [finding] = findings_in("unwired-guards", {WORKFLOW: yaml.safe_dump({"jobs": jobs})})
    assert "is skipped" in finding.message


GUARD = {"scripts/check_a.sh": "grep -q EUR prices.csv\n"}
SIZES = "console.log(fs.readFileSync('a').length)\n" * 30


@pytest.mark.parametrize(
    ("files", "is_reported"),
    [
        (GUARD, True),
        (GUARD | {"README.md": "    ./scripts/check_a.sh"}, False),
        (GUARD | {"README.md": "    ./scripts/check_a.sh  # as CI does"}, True),
        (GUARD | {"gates.json": '["bash scripts/check_a.sh"]'}, False),
        ({"scripts/check_size.js": SIZES}, False),
        ({"scripts/check_size.js": SIZES + "process.exit(1)"}, True),
        ({"scripts/archive/check_a.sh": "# A CI gate.\ngrep -q EUR prices.csv"}, False),
        ({"scripts/prices/check_a.sh": "# A CI gate.\ngrep -q EUR prices.csv"}, True),
    ],
    ids=lambda value: str(value)[:120],
)
def test_a_script_that_has_only_the_name_of_a_guard(files, is_reported):
    assert bool(places("never-run", files | workflow("true"))) == is_reported


@pytest.mark.parametrize(
    ("keys", "is_reported"),
    [
        ({}, True),
        ({"if": "github.event_name == 'push'"}, False),
        ({"if": "startsWith(github.ref, 'refs/tags/v')"}, False),
        ({"if": "github.event_name == 'push' || github.event_name == 'pull_request'"}, True),
        ({"outputs": {"fresh": "${{ steps.a.outputs.fresh }}"}}, False),
    ],
    ids=str,
)
def test_a_job_that_no_merge_waits_for_is_no_summary(keys, is_reported):
    jobs = {"unit": {"steps": [{"run": "pytest"}]}}
    jobs["gate"] = {"needs": "unit", "steps": [{"run": "echo ok"}], **keys}
    files = {WORKFLOW: json.dumps({"on": ["push", "pull_request"], "jobs": jobs}, indent=1)}
    assert bool(places("always-green", files)) == is_reported
