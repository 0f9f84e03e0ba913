"""Rules as settings, and command and function rules, on real repositories."""

import sys

import pytest
import tomli_w

from assay.formats.output import places

GREP = "#!/bin/sh\nif grep -Hn 'sleep(' \"$@\"; then exit 1; fi\n"
FUNCTION = """
def check(path, text):
    for number, line in enumerate(text.splitlines(), 1):
        if "sleep(" in line:
            yield number, "sleeps"
"""
SAMPLES = {"id": "r", "files": r"^lib/", "positive": ["sleep(1)"], "vacuum": ["asleep"]}
SOURCES = {"lib/a.py": "x = 1\nsleep(9)\n", "lib/b.py": "x = 2\n"}


def settings(**keys):
    rule = SAMPLES | {key.replace("_", "-"): value for key, value in keys.items()}
    return {"assay.toml": tomli_w.dumps({"rule": [{k: v for k, v in rule.items() if v != ""}]})}


def with_script(repo, script=GREP, files=SOURCES, **keys):
    return repo.commit(
        settings(**{"command": "sh check.sh", **keys}) | {"check.sh": script, **files}
    )


def with_function(repo, source, files=(), **keys):
    rule = settings(function="hooks/checks.py:check", **keys)
    return repo.commit(rule | SOURCES | {"hooks/checks.py": source} | dict(files))


def assert_unsound(repo, *words):
    done = repo.assay("run", "custom-rules", "--all-files")
    assert done.code == 3, done
    assert all(word in done.stdout for word in words), done


@pytest.mark.parametrize("kind", [{"pattern": r"sleep\("}, {"command": "sh check.sh"}])
@pytest.mark.parametrize("path", ["assay.toml", "pyproject.toml"])
def test_a_rule_does_not_report_its_own_samples(repo, kind, path):
    rule = SAMPLES | kind | {"files": r"\.toml$", "message": "no sleep(), please"}
    tables = {"rule": [rule]} if path == "assay.toml" else {"tool": {"assay": {"rule": [rule]}}}
    control = '[[control]]\nname = "a"\nkind = "positive"\nfiles."a.toml" = "sleep(2)"\n'
    text = tomli_w.dumps(tables)
    repo.commit({path: text, ".assay/r.toml": control, "check.sh": GREP.replace("-Hn", "-q")})
    assert repo.run("custom-rules", "--all-files").places == []
    repo.commit({path: f"# sleep(3)\n{text}"})
    assert repo.run("custom-rules", "--all-files").places == [f"{path}:1 r"]


def test_a_commit_of_files_that_no_rule_selects(repo):
    with_script(repo).stage({"README.md": "sleep(1)\n", "logo.png": b"\0\0\0"})
    done = repo.run("custom-rules")
    assert (done.code, done.report["counts"]["unselected"]) == (0, 2)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({}, "exactly one of"),
        ({"pattern": "a", "command": "b"}, "exactly one of"),
        ({"pattern": "("}, "not a regular expression"),
        ({"pattern": "a", "ignorecase": True}, 'did you mean "ignore-case"'),
        ({"pattern": "a", "types": ["pyton"]}, 'did you mean "python"'),
        ({"pattern": "a", "id": "../a"}, "letters, digits"),
        ({"pattern": "a", "id": "doc-refs"}, "one of our hooks"),
        ({"pattern": "a", "positive": "a"}, "list of strings"),
        ({"command": "a", "negate": True}, "does nothing in a command rule"),
        ({"command": "a 'b"}, "cannot be split"),
        ({"command": "a", "finding_codes": [0]}, "other than 0"),
        ({"command": "a", "needs": ["../b"]}, "from the repository's root"),
        ({"command": "a", "mutation": [{"file": "a"}]}, "find is missing"),
        ({"function": "tools.check"}, "a file and a name"),
    ],
)
def test_a_malformed_rule(repo, keys, words):
    done = repo.write(settings(**keys)).assay("run", "custom-rules", "assay.toml")
    assert done.code == 2, done
    assert words in done.output


def test_no_rule(repo):
    assert_unsound(repo.commit(SOURCES), "there is no [[rule]]")


def test_a_vacuum_control_that_the_rule_never_reads(repo):
    control = '[[control]]\nname = "a"\nkind = "vacuum"\nfiles."src/a.py" = "asleep"\n'
    repo.commit(settings(pattern="sleep", vacuum="") | SOURCES | {".assay/r.toml": control})
    assert_unsound(repo, "selects no file of its vacuum controls")


def test_lifting_a_limitation_shows_its_cost_and_its_pair(repo):
    control = {"name": "alias", "kind": "vacuum", "category": "accepted-limitation"}
    control |= {"paired": "r-vacuum-1", "cost": "naps are reported", "files": {"lib/a.py": "nap("}}
    files = SOURCES | {".assay/r.toml": tomli_w.dumps({"control": [control]})}
    repo.commit(settings(pattern=r"sleep\(") | files)
    assert "held open" in repo.assay("run", "custom-rules", "--self-test").stdout
    assert_unsound(repo.commit(settings(pattern=r"(sleep|nap)\(")), "naps are", '"r-vacuum-1"')


@pytest.mark.parametrize(
    ("keys", "path"),
    [
        ({"files": "^Dockerfile$"}, "Dockerfile"),
        ({"files": r"(^|/)test_\w+\.py$"}, "t/test_a.py"),
        ({"files": r"_test\.go$"}, "a_test.go"),
        ({"files": "", "types": ["shell", "executable"]}, "bin/tool"),
    ],
)
def test_samples_take_a_name_that_the_rule_selects(repo, keys, path):
    repo.commit(settings(pattern=r"sleep\(", **keys) | {path: "#!/bin/sh\nsleep(1)\n"})
    assert repo.run("custom-rules", "--all-files").places == [f"{path}:2 r"]


@pytest.mark.parametrize(
    ("line", "place"),
    [
        ("checked 3 files: 2 problems", None),
        ("gone.py:3: text", None),
        ("a.py:3:7: E1 text", ("a.py", 3, 7, "E1 text")),
        ("./a.py:3:12 monkeys", ("a.py", 3, 12, "monkeys")),
        ("\x1b[1mb c:1.py\x1b[0m:4:x = d[1:2]", ("b c:1.py", 4, 1, "x = d[1:2]")),
        ("a.py(3,7): error TS1", ("a.py", 3, 7, "error TS1")),
        ("F401 unused\n --> a.py:3:7", ("a.py", 3, 7, "F401 unused")),
        ("In a.py line 3:", ("a.py", 3, 1, "")),
        ("a.py: too long", ("a.py", 1, 1, "too long")),
        ("a.py", ("a.py", 1, 1, "")),
    ],
)
def test_places_in_output(line, place):
    assert next(places(line, ("a.py", "b c:1.py").__contains__), None) == place


@pytest.mark.parametrize(
    ("script", "keys", "place"),
    [
        (GREP, {"command": "./check.sh"}, "lib/a.py:2"),
        (GREP.replace("-Hn", "-q"), {}, "lib/a.py:1"),
        (GREP.replace("-Hn", "-l"), {}, "lib/a.py:1"),
        ('grep -q "sleep(" "$@" || exit 0; echo "see lib/b.py."; exit 1', {}, "lib/b.py:1"),
        (GREP.replace("exit 1", "exit 4"), {"finding_codes": [4]}, "lib/a.py:2"),
        ("! grep -rn 'sleep(' \"$PWD/lib\" >&2", {"pass_filenames": False}, "lib/a.py:2"),
        ("! git grep -n 'sleep(' lib", {"pass_filenames": False}, "lib/a.py:2"),
        ('! grep -HnFf data/words "$@"', {"needs": ["data"]}, "lib/a.py:2"),
        ("", {"command": "vendor/check"}, "lib/a.py:2"),
        ('exec vendor/check "$@"', {"needs": ["vendor"]}, "lib/a.py:2"),
        (
            "[ \"$1\" = '$HOME;' ] || exit 9; shift\n" + GREP,
            {"command": "sh check.sh $HOME;"},
            "lib/a.py:2",
        ),
    ],
)
def test_commands_give_findings_and_change_nothing(repo, script, keys, place):
    files = {"data/words": "sleep(\n", ".gitignore": "vendor\n", "vendor/check": GREP}
    before = with_script(repo, script, SOURCES | files, **keys).state()
    assert repo.run("custom-rules", "--all-files").places == [f"{place} r"]
    assert repo.state() == before


@pytest.mark.parametrize(
    ("script", "keys", "words"),
    [
        (GREP, {"command": "no-such-program"}, "exited 127"),
        (GREP, {"needs": ["gone.txt"]}, "needs gone.txt"),
        ('grep -q 9 "$@" && exit 2\n' + GREP, {}, "exited 2"),
        ('grep -q 9 "$@" && sleep 600\n' + GREP, {"timeout": 2}, "stopped after 2 s"),
        (f'grep -q 9 "$@" && exec "{sys.executable}" -c 1/0\n' + GREP, {}, "ZeroDivisionError"),
        ("! grep -rn 'sleep(' src", {"pass_filenames": False}, "expected r, got nothing"),
    ],
)
def test_commands_that_give_no_verdict(repo, script, keys, words):
    assert_unsound(with_script(repo, script, **keys), words)


def test_a_script_that_asks_git_for_the_change_under_commit_all(repo):
    script = (
        "[ -e lib/b.py ] || git add .\n! git diff --cached --name-only | xargs grep -Hn 'sleep('"
    )
    with_script(repo, script, pass_filenames=False)
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\nexec assay run custom-rules\n"})
    done = repo.write({"lib/b.py": "sleep(2)\n"}).call("git", "commit", "-am", "change")
    assert "lib/b.py:1:1: r: sleep(2)" in done.output, done
    repo.write({"lib/b.py": "x = 3\n"}).git("commit", "-am", "change")
    assert repo.git("ls-files").split() == ["assay.toml", "check.sh", "lib/a.py", "lib/b.py"]


def test_a_sample_is_never_written_through_a_linked_folder(repo):
    control = '[[control]]\nname = "a"\nkind = "vacuum"\nfiles."vendor/a.py" = "x"\n'
    files = {".gitignore": "vendor\n", "vendor/tool": "", ".assay/r.toml": control}
    before = with_script(repo, files=SOURCES | files, needs=["vendor"]).state()
    assert repo.run("custom-rules", "--self-test").code == 0
    assert repo.state() == before


def test_a_command_sees_what_is_staged(repo):
    with_script(repo).stage({"lib/b.py": "sleep(2)\n"}).write({"lib/b.py": "x = 3\n"})
    assert repo.run("custom-rules").places == ["lib/b.py:1 r"]


def test_long_lists_and_odd_names(repo):
    files = {f"lib/{'d' * 200}/{number}.py": "x\n" for number in range(700)}
    script = "[ $# -lt 600 ] || exit 9\n" + GREP
    files |= {"-v.py": "sleep(1)\n", "zé y.py": "sleep(1)\n"}
    repo.commit(settings(command="sh check.sh", files=r"\.py$") | files | {"check.sh": script})
    assert repo.run("custom-rules", "--all-files").places == ["-v.py:1 r", "zé y.py:1 r"]


@pytest.mark.parametrize(
    "prelude",
    [
        "print('noise'); import os; os.write(1, b'more')",
        "from controls.words import WORD; from hooks.helper import HELP",
        "from .helper import HELP; import helper",
        "assert open('controls/words.py').read()",
        "import dataclasses\n@dataclasses.dataclass\nclass A:\n    a: 'int'",
    ],
)
def test_functions_give_findings_and_change_nothing(repo, prelude):
    files = {"controls/words.py": "WORD = 1\n", "hooks/helper.py": "HELP = 1\n"}
    before = with_function(repo, prelude + FUNCTION, files).state()
    assert repo.run("custom-rules", "--all-files").places == ["lib/a.py:2 r"]
    assert repo.state() == before


def test_a_function_forgets_its_controls(repo):
    source = "seen = []\ndef check(path, text):\n    seen.append(text)\n"
    with_function(repo, source + "    return [(1, '')] if 'sleep(1)' in ''.join(seen) else None")
    assert repo.run("custom-rules", "--all-files").places == []


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("1 / 0", "on lib/a.py: ZeroDivisionError: division by zero (hooks/checks.py:7)"),
        ("import sys; sys.exit(0)", "called sys.exit(0)"),
        ("import os; os._exit(0)", "its process ended"),
        ("input()", "EOFError"),
        ("while True: pass", "stopped after 2 s"),
        ("yield 'text'", "not a (line, message) pair"),
        ("import no_such_module", "additional_dependencies"),
        ("(", "SyntaxError"),
    ],
)
def test_functions_that_give_no_verdict(repo, fault, words):
    with_function(repo, f"{FUNCTION}    if '9' in text:\n        {fault}\n", timeout=2)
    assert_unsound(repo, "the function of the rule r", words)
