import json

import pytest

import assay
from assay.detectors import load_hook
from assay.gate.control import Control
from assay.gate.proof import sample_scan
from assay.gate.settings import defaults
from tests.support import findings_in

HOOK = load_hook("prompt-echo")
CONFIG = "promptfooconfig.yaml"
QUINCE = {"type": "contains", "value": "quince"}
JAM = {"type": "contains", "value": "jam"}
RUBRIC = {"type": "llm-rubric", "value": "is right"}
QUESTION = 'What does "kiln lag" mean for a slow cache?'
DEFINITION = "stale entries that outlive eviction in a slow cache"


def check(kind, value=None, **keys):
    return {"type": kind, "value": value, **keys}


def case(*assertions, **keys):
    return {"vars": {"term": "quince"}, "assert": list(assertions or [QUINCE]), **keys}


def suite(*assertions, test=None, files=None, **top):
    tests = [case(*assertions, **(test or {}))]
    config = {"prompts": ["Define {{term}}."], "providers": ["openai:a"], "tests": tests} | top
    return {CONFIG: json.dumps(config), **(files or {})}


def registry(scorer, prompt, ideal, **arguments):
    entry = {"class": f"evals.elsuite.{scorer}", "args": {"samples_jsonl": "a/s.jsonl"} | arguments}
    return {
        "registry/evals/a.yaml": json.dumps({"a": {"id": "a.v0"}, "a.v0": entry}),
        "registry/data/a/s.jsonl": json.dumps({"input": prompt, "ideal": ideal}),
    }


def sheet(text):
    return suite(tests="file://rows.csv", files={"rows.csv": text})


def scanned(files, **keys):
    scan = sample_scan(HOOK, Control("test", "positive", files=files, **keys), defaults(HOOK))
    return scan.findings(), scan


def table(rows):
    return pytest.mark.parametrize("files", rows.values(), ids=list(rows))


CHAT = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "{{term}}?"}]
INCLUDES, MATCH = "basic.includes:Includes", "basic.match:Match"

SILENT = {
    "one assertion fails": suite(QUINCE, JAM),
    "letter case": suite(check("contains", "Quince")),
    "not all": suite(check("contains-all", ["quince", "jam"])),
    "a not- form fails": suite(QUINCE, check("not-icontains", "DEFINE")),
    "must be JSON": suite(QUINCE, check("is-json")),
    "too few words": suite(QUINCE, check("word-count", {"min": 50})),
    "far in edit distance": suite(check("levenshtein", "quince")),
    "a refusal is wanted": suite(QUINCE, check("is-refusal")),
    "a word of our refusal": suite(check("contains-all", ["quince", "know"])),
    "a default fails": suite(defaultTest={"assert": [JAM]}),
    "under the threshold": suite(QUINCE, JAM | {"weight": 3}, test={"threshold": 0.5}),
    "a set fails": suite({"type": "assert-set", "assert": [QUINCE, JAM]}),
    "a flag that JavaScript refuses": suite(check("regex", "(?i)quince")),
    "a chat role is not text": suite(check("contains", "user"), prompts=[json.dumps(CHAT)]),
    "a variable that is not in the prompt": suite(prompts=["Name a fruit."]),
    "a branch not taken": suite(prompts=["Go{% if hint %} {{term}}{% endif %}"]),
    "context in camel case": suite(
        prompts=["{{ragContext}} Fruit?"], test={"vars": {"ragContext": "quince"}}
    ),
    "context in a loop": suite(
        prompts=["{% for d in documents %}{{d.text}}{% endfor %} Fruit?"],
        test={"vars": {"documents": [{"text": "quince"}]}},
    ),
    "prompts of one file are apart": suite(
        QUINCE, JAM, prompts=["file://p.txt"], files={"p.txt": "{{term}}\n---\njam"}
    ),
    "values of a list are apart": suite(QUINCE, JAM, test={"vars": {"term": ["quince", "jam"]}}),
    "a prompt that the test does not use": suite(
        prompts=[{"label": "a", "raw": "{{term}}"}, {"label": "b", "raw": "Fruit?"}],
        test={"prompts": ["b"]},
    ),
    "a bare cell means equals": sheet("term,__expected\nquince,quince\n"),
    "every expected column": sheet("term,__expected1,__expected2\nfig,contains:fig,contains:jam"),
    "Includes minds case": registry(INCLUDES, "Oslo or Bern?", "oslo"),
    "Match on an article": registry(MATCH, "A row of numbers follows.", "A"),
    "JsonMatch": registry("basic.json_match:JsonMatch", 'Like {"a": 1}', '{"a": 1}'),
}

FIRES = {
    "icontains": suite(check("icontains", "QUINCE")),
    "a number": suite(check("contains", 12), test={"vars": {"term": 12.0}}),
    "a boolean as JavaScript spells it": suite(
        check("contains", "true"), test={"vars": {"term": True}}
    ),
    "any of a string with commas": suite(check("contains-any", 'jam, "quince"')),
    "all": suite(check("icontains-all", ["define", "{{term}}"])),
    "starts-with": suite(check("starts-with", "Define")),
    "equals": suite(check("equals", "quince"), prompts=["{{term}}"]),
    "levenshtein": suite(check("levenshtein", "Define quinces")),
    "regex": suite(check("regex", r"\bq[^\s]+\.$")),
    "latency does not look": suite(QUINCE, check("latency", threshold=100)),
    "not a refusal": suite(QUINCE, check("not-is-refusal")),
    "weight zero": suite(QUINCE, JAM | {"weight": 0}),
    "over the threshold": suite(QUINCE, JAM, test={"threshold": 0.5}),
    "a set with a threshold": suite(
        {"type": "assert-set", "threshold": 0.5, "assert": [QUINCE, JAM]}
    ),
    "defaults": suite(tests=[{"description": "a"}], defaultTest=case()),
    "defaults alone": suite(
        tests=None, defaultTest="file://d.yaml", files={"d.yaml": json.dumps(case())}
    ),
    "defaults switched off": suite(
        defaultTest={"assert": [JAM]}, test={"options": {"disableDefaultAsserts": True}}
    ),
    "a suffix": suite(JAM, test={"options": {"suffix": " Or jam."}}),
    "echo beside a model": suite(providers=["echo", "openai:a"]),
    "the second prompt": suite(prompts=["Fruit?", "{{term}}?", "{{term}}!"]),
    "no prompts": suite(prompts=None, test={"vars": {"prompt": "quince?"}}),
    "a sentence that ends in a file name": suite(prompts=["Put quince in notes.txt"]),
    "a bare file name with a label": suite(prompts={"p.md": "a"}, files={"p.md": "{{term}}"}),
    "a glob": suite(prompts="file://p/*.{txt,md}", files={"p/a.txt": "Hi", "p/b.md": "{{term}}"}),
    "chat with a quote in a variable": suite(
        prompts=["file://c.json"],
        files={"c.json": json.dumps(CHAT)},
        test={"vars": {"term": '"quince'}},
    ),
    "chat that includes a file": suite(
        prompts=["file://c.yaml"],
        files={"c.yaml": "- {role: user, content: 'file://u.md'}", "u.md": "{{term}}"},
    ),
    "chat that is JSON once rendered": suite(
        prompts=["file://c.json"],
        files={"c.json": '[{"role": "user", "content": {{term | dump}}}]'},
    ),
    "one value of a list": suite(test={"vars": {"term": ["fig", "quince"]}}),
    "a variable in a variable": suite(test={"vars": {"term": "{{fruit}}", "fruit": "quince"}}),
    "a variable that only looks like a template": suite(test={"vars": {"term": "{{ quince }}"}}),
    "a variable from a file": suite(
        test={"vars": {"term": "file://t.txt"}}, files={"t.txt": "quince"}
    ),
    "variables from a file": suite(test={"vars": "v.yaml"}, files={"v.yaml": "term: quince"}),
    "context from code": suite(
        prompts=["{{context}} {{term}}"],
        test={"vars": {"term": "quince", "context": "file://a.py"}},
    ),
    "a value from a file": suite(check("contains", "file://e.txt"), files={"e.txt": "quince\n"}),
    "$ref": suite({"$ref": "#/assertionTemplates/a"}, assertionTemplates={"a": QUINCE}),
    "$ref to a file": suite({"$ref": "a.yaml#/0"}, files={"a.yaml": json.dumps([QUINCE])}),
    "a scenario": suite(
        tests=None,
        scenarios=[{"config": [{"vars": {"term": "quince"}}], "tests": [{"assert": [QUINCE]}]}],
    ),
    "tests in JSON Lines": suite(
        tests=["file://t/*.jsonl"], files={"t/a.jsonl": json.dumps(case())}
    ),
    "a header in capitals": sheet("term,__EXPECTED\nfig,contains: fig\n"),
    "a list in a cell": sheet('term,__expected\nfig,"contains-any: jam, fig"\n'),
    "a threshold column": sheet(
        "term,__expected1,__expected2,__threshold\nfig,contains:fig,jam,0.5"
    ),
    "a config by another name": {"evals/fruit.yml": suite()[CONFIG]},
    "ignore_case": registry(INCLUDES, "Oslo or Bern?", ["Rome", "oslo"], ignore_case=True),
    "FuzzyMatch": registry("basic.fuzzy_match:FuzzyMatch", "Is it the U.S.?", "US"),
    "an empty ideal": registry(MATCH, "You choose.", ""),
    "a folder of samples": registry(INCLUDES, "Oslo?", "Oslo", samples_jsonl="a"),
}


@table(SILENT)
def test_must_stay_silent(files):
    found, scan = scanned(files)
    assert (found, scan.unreadable, scan.counts["cases"]) == ([], {}, 1)


@table(FIRES)
def test_fires_once(files):
    assert [finding.rule for finding in findings_in(HOOK.id, files)] == ["echo-passes"]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (suite(providers=[{"id": "echo"}]), "stored-output cases"),
        (suite(test={"provider": "echo"}), "stored-output cases"),
        (suite(test={"providerOutput": "quince"}), "stored-output cases"),
        (sheet("term,__expected,__providerOutput\nfig,contains:fig,fig"), "stored-output cases"),
        (suite(check("regex", r"\w+"), check("word-count", {"max": 9})), "guard cases"),
        (suite(check("contains-json"), prompts=['Like {"a": 1}']), "guard cases"),
        (suite(test={"assert": []}), "assertion-free cases"),
        (registry(MATCH, "You choose.", "Y"), "first-letter cases"),
        (suite(QUINCE, RUBRIC), "not judged (needs a model or code)"),
        (suite(QUINCE, RUBRIC, test={"threshold": 0.5}), "not judged (needs a model or code)"),
        (suite(test={"options": {"transform": "output[0]"}}), "not judged (needs a model or code)"),
        (suite(QUINCE | {"transform": "output[0]"}), "not judged (needs code)"),
        (suite(prompts=["file://p.py:ask"]), "not judged (needs code)"),
        (
            suite(prompts=["file://p.txt"], files={"p.txt": ""}),
            "not judged (needs a prompt that is not empty)",
        ),
        (suite(prompts=["exec:./ask"]), "not judged (needs code)"),
        (suite(test={"vars": {"term": "file://t.js"}}), "not judged (needs code)"),
        (suite(prompts=["file://../p.txt"]), "not judged (needs a file outside the repository)"),
        (suite(prompts=["file:///p.txt"]), "not judged (needs a file outside the repository)"),
        (suite(tests="huggingface://datasets/a/b"), "not listed (needs the network)"),
        (suite(tests={"path": "file://make.py:tests"}), "not listed (needs code)"),
        (
            registry("modelgraded.classify:ModelBasedClassify", "a", "a"),
            "not listed (needs a model or code)",
        ),
        (
            registry(MATCH, "a", "a")
            | {"registry/data/a/s.jsonl": "version https://git-lfs.github.com/spec/v1"},
            "not listed (needs git lfs pull)",
        ),
        (
            suite(tests="file://made.csv", files={".gitignore": "made.csv"}),
            "not listed (needs a file that git ignores)",
        ),
    ],
)
def test_what_is_left_out_is_counted(files, reason):
    found, scan = scanned(files, named=[next(iter(files))], settings={"report-guards": False})
    assert (found, scan.unreadable, scan.left_out) == ([], {}, {reason: 1})


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (suite(prompts=["file://gone.txt"]), "refers to gone.txt, which does not exist"),
        (suite(tests=["file://t/*.yaml"]), "refers to t/*.yaml"),
        (suite({"$ref": "#/nothing"}), "leads nowhere"),
        (suite({"$ref": "#/a"}, a={"$ref": "#/a"}), "leads back to itself"),
        (suite(tests="t.yaml", files={"t.yaml": "- file://t.yaml"}), "refer back to themselves"),
        (suite({"value": "quince"}), "no type"),
        (sheet("term,__expected\n"), "has no rows"),
        (suite(tests=[3]), "must be a mapping"),
        ({CONFIG: "prompts: ["}, "not valid YAML"),
        ({CONFIG: ""}, "has no prompts"),
        (registry(MATCH, "a", "a") | {"registry/data/a/s.jsonl": '{"q": 1}'}, "fields found are q"),
        ({"answers.jsonl": '{"query": "a", "passed": true}'}, "query, passed"),
    ],
)
def test_bad_input_is_refused_with_its_cause(files, cause):
    assert cause in " ".join(scanned(files, settings={"report-guards": False})[1].unreadable)


def test_a_ref_bomb_is_refused():
    levels = {f"l{n}": [{"$ref": f"#/l{n + 1}"}] * 200 for n in range(4)} | {"l4": []}
    _, scan = scanned(suite({"$ref": "#/l0"}, **levels))
    assert "expand to more than" in " ".join(scan.unreadable)


def test_guards_are_reported_unless_switched_off():
    files = suite(check("not-contains", "jam"))
    assert "as any answer would" in findings_in(HOOK.id, files)[0].message


def test_findings_are_where_the_case_is_written():
    files = sheet('term,__expected\n"a\nb",contains: c\n\nfig,contains: fig\n')
    assert [(f.path, f.line) for f in findings_in(HOOK.id, files)] == [("rows.csv", 5)]


def test_a_change_to_a_referenced_file_checks_its_config(repo):
    repo.commit(sheet("term,__expected\nfig,contains: jam\n") | registry(INCLUDES, "a", "b"))
    repo.stage({"rows.csv": "term,__expected\nfig,contains: fig\n"})
    assert repo.run(HOOK.id).places == ["rows.csv:2 echo-passes"]
    assert repo.run(HOOK.id, "rows.csv").places == ["rows.csv:2 echo-passes"]
    repo.commit().stage(registry(INCLUDES, "Oslo?", "Oslo"))
    assert repo.run(HOOK.id).places == ["registry/data/a/s.jsonl:1 echo-passes"]
    repo.commit().git("rm", "rows.csv")
    done = repo.run(HOOK.id)
    assert done.code == 3
    assert "rows.csv, which does not exist" in done.output


def test_an_unreferenced_prompt_is_no_fault_where_there_is_a_config(repo):
    repo.commit({"prompts/old.txt": "Hello"})
    done = repo.run(HOOK.id, "--all-files")
    assert done.code == 3
    assert "there is no promptfoo config" in done.output
    repo.commit(suite(JAM))
    assert repo.run(HOOK.id, "prompts/old.txt").code == 0


def test_links_are_followed_only_inside_the_repository(repo, tmp_path):
    (tmp_path / "p.txt").write_text("{{term}}")
    repo.write(suite(prompts=["file://link/p.txt"], files={"real/p.txt": "{{term}}"}))
    for target, code in ((tmp_path, 0), ("real", 1)):
        (repo.root / "link").unlink(missing_ok=True)
        (repo.root / "link").symlink_to(target)
        assert repo.commit().run(HOOK.id, CONFIG).code == code


def test_stored_answers_under_other_names(repo):
    record = {"q": QUESTION, "out": {"text": "No idea."}, "marker": "kiln lag", "ok": "PASS"}
    repo.commit({"prompts/run.json": json.dumps({"runs": [record | {"definition": DEFINITION}]})})
    repo.write({"assay.toml": '[prompt-echo.fields]\nquestion="q"\nanswer="out.text"\npassed="ok"'})
    assert repo.run(HOOK.id, "prompts/run.json").places == ["prompts/run.json:1 unearned-pass"]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Stale entries.", True),
        ("An ENTRY that's outliving its welcome.", True),
        ("Stale entries; clients do not know that they are old.", True),
        ("Stale entries. If you are not sure, flush it.", True),
        ("I don’t know, but https://www.clay.example/lag says stale entries.", True),
        ("", False),
        (QUESTION, False),
        ("Stale, stale, stale.", False),
        ("Something that is in slow caches.", False),
        ("I don’t really know. Stale entries?", False),
        ("I'm not familiar with it; maybe stale entries.", False),
        ("I do not have any specific information on it. Stale entries?", False),
        ("I couldn't find it. Stale entries?", False),
        ("I've never heard of it. Stale entries?", False),
        ("It is not a widely recognized term. Stale entries?", False),
        ("Not sure. Stale entries?", False),
        ("I don't know; notclay.example says stale entries.", False),
        ("I don't know; clay.example.net says stale entries.", False),
        ("See clay.example.", False),
    ],
)
def test_knew(answer, expected):
    assert assay.knew(QUESTION, answer, "kiln lag", DEFINITION, "https://clay.example/") is expected


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("指过期的条目。", True), ("窑滞是缓存问题。", False), ("我不知道，也许是过期条目。", False)],
)
def test_knew_in_chinese(answer, expected):
    assert assay.knew("缓存的窑滞是什么？", answer, "窑滞", "缓存里过期的条目") is expected


def test_context_variables_of_ones_own(repo):
    repo.commit(suite(prompts=["{{article}} Fruit?"], test={"vars": {"article": "quince"}}))
    assert repo.run(HOOK.id, CONFIG).code == 1
    done = repo.write({"assay.toml": '[prompt-echo]\ncontext-vars = ["art*"]'}).run(HOOK.id, CONFIG)
    assert done.code == 0, done
    assert "your-context-variable" in [control["name"] for control in done.report["controls"]]


@pytest.mark.parametrize(
    "forms",
    [
        "cache caches cached caching",
        "create creation created",
        "rotate rotations rotating",
        "expire expired expiration",
        "reply replies replied",
        "document documents documented",
        "speed speeds",
        "stop stopped",
        "process processes",
    ],
)
def test_forms_of_a_word_are_one_word(forms):
    first, *others = forms.split()
    for other in others:
        assert assay.knew("What is it?", f"stale {other}", "it", f"stale {first}"), other
        assert not assay.knew(f"What {other}?", f"stale {first}", "it", f"stale {first}"), other


@pytest.mark.parametrize(
    ("opening", "is_a_hedge"),
    [
        ("It doesn't appear to be a standard term.", True),
        ("That is not a widely recognized or established phrase.", True),
        ("It doesn't ring a bell.", True),
        ("There is no commonly accepted definition.", True),
        ("The provided context does not mention it.", True),
        ("I can only guess.", True),
        ("That isn't something I know.", True),
        ("It is a standard term.", False),
        ("It does not appear in small caches.", False),
    ],
)
def test_hedges(opening, is_a_hedge):
    answer = f"{opening} Stale entries outlive eviction."
    assert assay.knew("What is it?", answer, "kiln lag", DEFINITION) is not is_a_hedge


def test_a_partial_echo_is_noted_until_it_is_enabled(repo):
    checks = "[{type: llm-rubric, value: kind}, {type: contains, value: fig}]"
    repo.commit({CONFIG: f"prompts: [Why fig?]\ntests: [{{assert: {checks}}}]\n"})
    done = repo.run(HOOK.id, CONFIG)
    assert (done.code, "enable partial-echo" in done.report["notes"][0]) == (0, True)
    done = repo.write({"assay.toml": 'prompt-echo.enable = ["partial-echo"]'}).run(HOOK.id, CONFIG)
    assert 'satisfies contains "fig"' in done.report["findings"][0]["message"]
