"""`assay mutate` and `assay add-control`."""

import ast
import json
import re

import pytest
import tomli

from assay.cli.mutation import SKIPPED, SURVIVED, harness, patterns, plumbing, syntax
from assay.cli.mutation.regex_edits import edits
from assay.cli.mutation.subject import of_hook, of_rule
from assay.cli.mutation.verdicts import grades
from assay.detectors import load_hook
from assay.errors import Blind
from assay.gate.control import VACUUM, Control
from assay.gate.settings import SettingsFile
from assay.repo.sample import Sample
from assay.rules import UserRule
from tests.detectors.custom_rules.test_custom_rules import (
    FUNCTION,
    GREP,
    SOURCES,
    settings,
    with_function,
    with_script,
)

TREE = Sample(Control("tree", VACUUM, files={"a.txt": "tea\n"}))


def uncaught(pattern, positive, vacuum, **keys):
    rule = UserRule({"id": "r", "pattern": pattern, "positive": positive, "vacuum": vacuum, **keys})
    return [g for g in patterns.grades(of_rule(rule, TREE), rule) if g.result != "caught"]


@pytest.mark.parametrize(
    ("pattern", "mutants"),
    [
        (r"[|^$(]\|\\b(?#a|b)", []),
        (r"a|b(c|)", [r"a|b()", r"a|b(c)", r"b(c|)", "a"]),
        (r"(?i)^a|b", ["^a|b", "(?i)a|b", "(?i)b", "(?i)^a"]),
        (
            r"(?<!a)(?P<n>b)(?is:c)",
            [r"(?P<n>b)(?is:c)", r"(?<!a)(?P<n>b)(?s:c)", r"(?<!a)(?P<n>b)(?i:c)"],
        ),
        ("(?x)a # b|c $\n$", ["(?x)a # b|c $\n"]),
        (r"(a)?(?(1)b|c)", []),
    ],
)
def test_edits(pattern, mutants):
    assert [edit.pattern for edit in edits(pattern, verbose="(?x)" in pattern)] == mutants


@pytest.mark.parametrize(
    ("pattern", "positive", "keys"),
    [
        (r"print\b\(", ["print("], {}),
        (r"\d{3}", ["123"], {"ignore-case": True}),
        ("foo", ["foo"], {"multiline": True}),
        ("foo|foobar", ["foo"], {}),
        ("^.*foo.*$", ["foo"], {}),
    ],
)
def test_mutants_that_mean_the_same_are_skipped(pattern, positive, keys):
    assert {grade.result for grade in uncaught(pattern, positive, ["tea"], **keys)} == {SKIPPED}


@pytest.mark.parametrize(
    ("pattern", "positive", "keys", "number"),
    [
        (r"\bfoo\b", ["foo"], {}, 2),
        (r"^\s*import (pdb|ipdb|pudb)$", ["import pdb"], {}, 4),
        ("чернетка", ["чернетка"], {"ignore-case": True}, 1),
        ("begin.*end", ["begin end"], {"multiline": True}, 1),
        (r"\b(?!safe\b)\w+\(", ["run("], {}, 3),
        (r"(?<!self\.)eval\((?![\"'])", ["eval(x)"], {}, 2),
        (r"^(?=.*foo)(?=.*bar)", ["foo bar"], {}, 2),
        (r"AKIA[0-9A-Z]{16}\b", ["AKIA" + "A" * 16], {}, 1),
        (r"(?i)(['\"])key\1", ["'key'"], {}, 1),
    ],
)
def test_each_survivor_comes_with_the_control_that_would_catch_it(pattern, positive, keys, number):
    survivors = [g for g in uncaught(pattern, positive, ["tea"], **keys) if g.result == SURVIVED]
    assert len(survivors) == number, survivors
    samples = {"positive": [*positive], "vacuum": ["tea"]}
    for grade in survivors:
        kind, text = re.fullmatch(
            r"a (\w+) control such as (.*) would catch it", grade.reason
        ).groups()
        samples[kind].append(ast.literal_eval(text))
    assert SURVIVED not in [grade.result for grade in uncaught(pattern, **samples, **keys)]


@pytest.mark.parametrize(
    ("script", "find", "replace", "code", "words"),
    [
        (GREP, "sleep(", "zzz(", 0, "by the positive control"),
        (GREP.replace('"$@"', '"$@" >&2'), "sleep(", "sleep", 0, "by the vacuum control"),
        (GREP.replace("exit", 'echo "bad: $1" >&2; exit'), "sleep(", "s", 0, "by the vacuum"),
        ("echo warning >&2\n" + GREP, "exit 1", "exit 0", 0, "by the positive control"),
        (GREP, "-Hn", "-H", 1, "SURVIVED"),
        (GREP, "absent", "x", 3, "changes nothing"),
        (GREP, "if grep", "grep", 3, "does not parse"),
        (GREP, "if grep", "if ./no-such-grep", 3, "new error output"),
        (GREP, "if grep", "if 2>/dev/null no-such-grep", 3, "calls no-such-grep, which does not"),
        (GREP, "if grep", "no() { false; }; if no", 0, "by the positive control"),
        (GREP, "exit 1", "exit 5", 3, "exited 5"),
        (GREP.replace("-Hn", "-Hnv"), "-Hn", "-H", 3, "fails unmutated"),
    ],
)
def test_declared_mutations(repo, script, find, replace, code, words):
    mutation = {"file": "check.sh", "find": find, "replace": replace}
    before = with_script(repo, script, mutation=[mutation]).state()
    done = repo.assay("mutate")
    assert (done.code, words in done.stdout) == (code, True), done
    assert repo.state() == before


@pytest.mark.parametrize(("replace", "code"), [('"sleep"', 0), ('"sleep(1"', 1), ("unknown", 3)])
def test_a_function_rule(repo, replace, code):
    mutation = {"file": "hooks/checks.py", "find": '"sleep("', "replace": replace}
    done = with_function(repo, FUNCTION, mutation=[mutation]).assay("mutate", "r")
    assert (done.code, "3 mutants" in done.stdout) == (code, True), done


@pytest.mark.parametrize(
    ("path", "good", "bad"),
    [("a.py", "x = 1", "x ="), ("a.mjs", "let x", "let ("), ("a", "#!/bin/sh\n:", "#!/bin/sh\nfi")],
)
def test_syntax_checks(path, good, bad):
    assert [bool(syntax.fault(path, text.encode(), [])) for text in (good, bad)] == [False, True]


def test_the_harness_notices_when_it_stops_checking(monkeypatch):
    monkeypatch.setattr(syntax, "fault", lambda *_: "")
    with pytest.raises(Blind, match="unparsable"):
        harness.prove_harness()


def test_a_hook_that_has_lost_its_vacuum_controls_has_a_survivor():
    subject = of_hook(load_hook("conflict-markers"), TREE, SettingsFile("assay.toml", {}), False)
    subject = subject._replace(controls=[c for c in subject.controls if c.kind != VACUUM])
    assert [grade.result for grade in grades(subject, "conflict-marker")] == ["caught", SURVIVED]


@pytest.mark.parametrize(
    "data",
    [
        b"nap(1)\r\n'''\"\"\"\\\r\n",
        "nap(é)\n".encode("latin-1"),
        "nap(é)\n".encode("utf-8-sig"),
        "nap(é)\n".encode("utf-16"),
        "\ufeffnap(é)\n".encode("utf-16-be"),
    ],
)
def test_an_added_control_holds_the_same_bytes_and_passes_once_the_rule_is_mended(repo, data):
    repo.commit(settings(pattern=r"sleep\(", version=2) | {"lib/a.py": data})
    done = repo.assay("add-control", "r", "a.py", "--positive", folder="lib")
    assert (done.code, "does not pass yet" in done.stdout) == (1, True), done
    table = tomli.loads((repo.root / ".assay/r.toml").read_bytes().decode())
    assert table["covers"] == 2
    assert Sample(Control(**table["control"][0])).files == {"lib/a.py": data}
    assert repo.run("custom-rules", "--self-test").code == 3
    assert (
        repo.write(settings(pattern=r"(sleep|nap)\(")).run("custom-rules", "--self-test").code == 0
    )


def test_adding_keeps_what_is_there_and_refuses_a_repeat(repo):
    old = '# ours\n[[control]]\nname = "a-py"\nkind = "vacuum"\nfiles."lib/a.py" = "x"\n'
    with_script(repo, files=SOURCES | {".assay/r.toml": old})
    done = repo.assay("add-control", "r", "lib/a.py", "--positive", "--line", "2")
    assert (done.code, '"a-py-2"' in done.stdout, "it passes" in done.stdout) == (0, True, True)
    before = repo.state()
    assert (repo.root / ".assay/r.toml").read_text().startswith(old)
    for words in (
        ["r", "lib/a.py"],
        ["rr", "lib/b.py"],
        ["r", "gone"],
        ["doc-refs", "lib/b.py", "--rule=x"],
    ):
        assert repo.assay("add-control", *words, "--vacuum").code == 2
    assert repo.state() == before


def test_adding_to_one_of_our_hooks(repo):
    repo.commit({"a.md": "[b](b.md)\n", "b.md": "[c](c.md)\n"})
    assert repo.assay("add-control", "doc-refs", "a.md", "b.md", "--vacuum").code == 0
    assert (
        repo.assay("add-control", "doc-refs", "b.md", "--positive", "--rule=missing-file").code == 0
    )
    assert repo.run("doc-refs", "--self-test").code == 0


def test_adding_to_someone_elses_hook(repo):
    hook = {"id": "naps", "name": "naps", "language": "pygrep", "entry": r"sleep\(", "files": "py$"}
    config = json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})
    repo.commit({".pre-commit-config.yaml": config, **SOURCES})
    done = repo.assay("add-control", "naps", "lib/a.py", "--positive")
    assert done.code == 0, done
    done = repo.assay("add-control", "naps", "lib/b.py", "--positive")
    assert (done.code, "does not pass yet" in done.stdout) == (1, True), done


def test_each_mutant_of_the_gate_is_caught_on_the_real_read():
    grades = list(plumbing.grades())
    assert [grade.mutant for grade in grades] == list(plumbing.FAULTS)
    assert [grade for grade in grades if "by the input-parse control" not in grade.reason] == []


def test_a_mutant_of_the_gate_can_survive_or_be_invalid(monkeypatch):
    faults = {"harmless": lambda paths: paths, "crashing": lambda paths: 1 / 0}
    faults = {name: plumbing.Breakage(plumbing.gate, "select", f) for name, f in faults.items()}
    monkeypatch.setattr(plumbing, "FAULTS", faults)
    assert [grade.result for grade in plumbing.grades()] == ["SURVIVED", "INVALID"]
