import json
import tracemalloc

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from assay.detectors import load_hook
from assay.errors import Blind, Unreadable
from assay.gate import gate
from assay.gate.control import Control
from assay.gate.model import Hook
from assay.gate.proof import sample_scan
from assay.gate.records import fields_setting, read_records, with_fields
from assay.gate.settings import defaults
from assay.repo.text import File
from assay.repo.worktree import WorkTree

NEEDS = ("brand", "answer")
HOOK = Hook("reader", "", rules=[], scan=lambda scan: [], settings=[fields_setting(*NEEDS)])


def scan_with(**fields):
    control = Control("test", "positive", settings={"fields": fields})
    return sample_scan(HOOK, control, defaults(HOOK))


def read(name, content, needs=NEEDS, **fields):
    data = content if isinstance(content, bytes) else content.encode()
    return list(read_records(scan_with(**fields), File(name, data), needs))


def shown(records):
    return [(record.line, record.text("brand"), record.text("answer")) for record in records]


def refusal(name, content, **fields):
    with pytest.raises(Unreadable) as caught:
        shown(read(name, content, **fields))
    return caught.value.cause


A, B = '{"brand": "Ash", "answer": "tea"}', '{"brand": "Elm", "answer": "jam"}'


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.jsonl", f"{A}\n\n{B}\n", (1, 3)),
        ("a.jsonl", f"\ufeff{A}\r\n{B}", (1, 2)),
        ("a.jsonl", f"[\n{A},\n{B}\n]", (2, 3)),
        ("a.json", f"{A}\n{B}\n", (1, 2)),
        ("a.json", f"[{A}, {B}]", (1, 1)),
        ("a.json", A.replace(", ", ",\n") + "\n" + B, (1, 3)),
        ("a.json", f'{{"note": "}}{{ \\" {{",\n"run": {{"answers": [\n{A},\n{B}]}}}}', (3, 4)),
        ("a.json", f'{{\n"one": [{A}],\n"two": [{B}]}}', (2, 3)),
        ("a.json", f'{{\n"q1": {A},\n"q2": {B}}}', (2, 3)),
        ("a.json", '{"brand": ["Ash", "Elm"], "answer": ["tea", "jam"]}', (1, 1)),
        (
            "a.json",
            '{"brand": {"0": "Ash", "1": "Elm"}, "answer": {"0": "tea", "1": "jam"}}',
            (1, 1),
        ),
        ("a.yaml", "all:\n- brand: Ash\n  answer: tea\n- {Brand: Elm, ANSWER: jam}\n", (2, 4)),
        ("a.yml", "brand: Ash\nanswer: tea\n---\nbrand: Elm\nanswer: jam\n", (1, 4)),
        ("a.csv", "brand,answer\nAsh,tea\nElm,jam", (2, 3)),
        ("a.csv", "\ufeffBrand;ANSWER\r\nAsh;tea\r\n;\r\n\r\nElm;jam\r\n", (2, 5)),
        ("a.csv", "Answers, March\nBy,Jo\n\nbrand,answer\nAsh,tea\nElm,jam\n", (5, 6)),
        ("a.csv", "```csv\nbrand,answer\nAsh,tea\nElm,jam\n```\n", (3, 4)),
        ("a.csv", "brand,answer,cost\n,,(EUR)\nAsh,tea,1\nElm,jam,2\nTotal,,3\n", (3, 4)),
        ("a.csv", "sep=|\nbrand|answer\nAsh|tea\nElm|jam\n", (3, 4)),
        ("a.csv", 'brand , answer,\n Ash , "tea",\nbrand , answer,\nElm,jam,,\n', (2, 4)),
        ("a.csv", 'note,brand,answer\n"two\nlines",Ash,tea\n,Elm,jam\n', (2, 4)),
        ("a.csv", "brand\tanswer\rAsh\ttea\rElm\tjam\r", (2, 3)),
        ("a.tsv", "brand\tanswer\nAsh\ttea\nElm\tjam\n".encode("utf-16"), (2, 3)),
        ("export", f"{A}\n{B}\n", (1, 2)),
        ("export", "# run 4\n- brand: Ash\n  answer: tea\n- brand: Elm\n  answer: jam\n", (2, 4)),
        ("export.txt", "brand;answer\nAsh;tea\nElm;jam\n", (2, 3)),
    ],
)
def test_records_come_with_their_lines(name, content, lines):
    assert shown(read(name, content)) == [(lines[0], "Ash", "tea"), (lines[1], "Elm", "jam")]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.jsonl", '{"brand": "Ash", "out": {"txt": "tea"}}', "found are brand, out.txt"),
        ("a.csv", "Title\nmake,reply\nAsh,tea\n", "found are make, reply"),
        ("a.jsonl", '{"brand": "Ash", "answer": null}', "no record has"),
        ("a.jsonl", "\n", "holds no records"),
        ("a.json", "[]", "holds no records"),
        ("a.csv", "brand,answer\n", "holds no records"),
        ("a.jsonl", f"{A}\n{B[:-5]}\n", "a.jsonl:2: is not valid JSON"),
        ("a.json", f"[\n{A}\n{B}]", "a.json:3: is not valid JSON"),
        ("a.csv", 'brand,answer\nAsh,"tea\nElm,jam\n', "a.csv:2: has a double quote"),
        ("a.tsv", 'brand\tanswer\nAsh\t"tea\nElm\t5" of jam\n', "a.tsv:2: has a double quote"),
        ("a.csv", "brand,answer\nAsh,tea, or jam\n", "a.csv:2: has 3 cells"),
        ("a.jsonl", '{"brand": "Ash", "answer": {"a": 1}}', "a.jsonl:1: answer is"),
        (
            "a.yaml",
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9)),
            "aliases",
        ),
    ],
)
def test_refusals_name_the_cause(name, content, words):
    assert words in refusal(name, content)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("官方网站是", "gbk"),
        ("官方網站是", "big5"),
        ("公式サイトは", "shift_jis"),
        ("サイト", "shift_jis"),
        ("공식 사이트", "euc_kr"),
    ],
)
def test_an_older_encoding_is_read(text, encoding):
    content = f"brand,answer\nAsh,{text} ash.com\n"
    assert read("a.csv", content.encode(encoding))[0].text("answer") == f"{text} ash.com"


@pytest.mark.parametrize(
    "text", ["«\xa0étés\xa0» à Évry…", "ação “Größe” hääyö", "¿Él pagó 5\xa0€?"]
)
def test_western_text_is_read(text):
    assert shown(read("a.csv", f"brand,answer\nAsh,{text}".encode("cp1252"))) == [(2, "Ash", text)]


@pytest.mark.parametrize(
    ("content", "incomplete"),
    [
        (f'{A}\n{{"brand": "Elm"}}\n7\n', 2),
        (f'[{A}, {{"error": "timeout"}}]', 1),
        (f'{{"one": [{A}], "two": [{{"brand": "Elm", "text": "jam"}}]}}', 1),
        (f'{{"q1": {A}, "q2": {{"brand": "Elm"}}}}', 1),
        (f'{{"meta": {{"seed": 1}}, "tags": [{{"name": "a"}}], "answers": [{A}]}}', 0),
    ],
)
def test_records_that_lack_a_field_are_counted(content, incomplete):
    scan = scan_with()
    assert len(list(read_records(scan, File("a.json", content.encode()), NEEDS))) == 1
    assert scan.left_out.get("incomplete records", 0) == incomplete


def first_value(name, content):
    return read(name, content, needs=["x"])[0]


@pytest.mark.parametrize(
    ("name", "content", "number"),
    [
        ("a.csv", "x;y\n0,85;a", 0.85),
        ("a.csv", "x;y\n85 %;a", 0.85),
        ("a.csv", "x;y\n12,5%;a", 0.125),
        ("a.csv", "x;y\n1.234,5;a", 1234.5),
        ("a.csv", "x;y\n1\u202f234,5;a", 1234.5),
        ("a.csv", "x;y\n1'234.5;a", 1234.5),
        ("a.csv", "x;y\n\u22128,5E-01;a", -0.85),
        ("a.csv", "x;y\n1,250;a", 1.25),
        ("a.csv", "x;y\n1.250;0.5", 1.25),
        ("a.csv", 'x,y\n"1,250",a', 1250),
        ("a.csv", 'x,y\n"1,250","0,5"', 1.25),
        ("a.csv", "x,y\nN/A,a", None),
        ("a.tsv", "x\ty\n1.250\ta\n0,5\tb", 1250),
        ("a.yaml", "x: 1,250\ny: 0,5", 1.25),
        ("a.json", '{"x": NaN}', None),
    ],
)
def test_numbers(name, content, number):
    assert first_value(name, content).number("x") == number


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "x\ty\n1,250\ta"),
        ("a.csv", "x;y;z\n1,250;0.5;0,5"),
        ("a.json", '\n{"x": "1,250"}'),
    ],
)
def test_an_ambiguous_number_is_refused_unless_it_must_be_whole(name, content):
    with pytest.raises(Unreadable, match=f'{name}:2: x is "1,250"'):
        first_value(name, content).number("x")
    assert first_value(name, content).number("x", whole=True) == 1250


def test_flags():
    cells = {"TRUE": True, "Pass": True, "1": True, "1,0": True, "FALSCH": False, "0": False}
    records = read("a.csv", "x;y\n" + ";a\n".join([*cells, "", ""]), needs=["x"])
    assert [record.flag("x") for record in records] == [*cells.values(), None]
    with pytest.raises(Unreadable, match="not true or false"):
        first_value("a.csv", "x\nperhaps").flag("x")


@pytest.mark.parametrize(
    ("name", "content", "path"),
    [
        ("a.json", '{"brand": "Ash", "c": [{"m": {"text": "tea"}}]}', "c.0.m.text"),
        ("a.json", '{"brand": "Ash", "c": ["no", "tea"], "answer": "gold"}', "c[-1]"),
        ("a.json", '{"brand": "Ash", "out": [{"type": "text", "text": "tea"}]}', "out"),
        ("a.csv", "brand,Model.Raw Text\nAsh,tea", "model.raw_text"),
    ],
)
def test_fields_are_dotted_paths(name, content, path):
    assert read(name, content, answer=path)[0].text("answer") == "tea"


def test_a_mapped_field_never_falls_back_to_its_own_name():
    assert "reply" in refusal("a.jsonl", A, answer="reply")


PATHS = st.lists(
    st.sampled_from(["a", "b", "brand", "Raw Text", "0", "2", "-1", "回答"]), min_size=1, max_size=3
).map(".".join)


@given(brand=PATHS, answer=PATHS)
def test_a_control_reads_the_same_under_any_distinct_fields(brand, answer):
    scan = scan_with(brand=brand, answer=answer)
    control = Control("test", "positive", files={"a.jsonl": A})
    if brand == answer:
        with pytest.raises(Blind, match="both"):
            with_fields(scan, control)
    else:
        text = with_fields(scan, control).files["a.jsonl"]
        assert shown(read("a.jsonl", text, brand=brand, answer=answer)) == [(1, "Ash", "tea")]


@given(answers=st.lists(st.text(), min_size=1, max_size=4), indent=st.sampled_from([0, 2]))
def test_no_text_confuses_the_lines_of_json(answers, indent):
    records = [{"brand": "Ash", "answer": answer} for answer in answers]
    found = read("a.json", json.dumps(records, indent=indent))
    assert shown(found) == [(2 + 4 * n, "Ash", answer) for n, answer in enumerate(answers)]


@pytest.mark.parametrize(
    ("name", "head", "row"), [("a.jsonl", "", A), ("a.csv", "brand,answer\n", "Ash,tea")]
)
def test_memory_does_not_grow_with_the_file(tmp_path, name, head, row):
    (tmp_path / name).write_text(head + (row.replace("tea", "tea " * 1000) + "\n") * 6000)
    tracemalloc.start()
    count = sum(1 for _ in read_records(scan_with(), WorkTree(str(tmp_path)).open(name), NEEDS))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 6000
    assert peak < (tmp_path / name).stat().st_size / 2


@pytest.mark.parametrize("spelling", ["my_{}", "The {} (raw)", "a.{}.b", "row.{1}", "row[{1}].x"])
@pytest.mark.parametrize(
    ("hook_id", "required", "names"),
    [
        ("collapsed-sections", {"max-share": 0.5}, "id chars units heading text unit-chars"),
        ("frozen-metrics", {}, "metric value numerator denominator"),
        ("baseline-provenance", {}, "timestamp model commit corpus"),
        ("prompt-echo", {}, "question answer marker definition site passed"),
        ("domain-claims", {"brands": {"Ash": ["ash.com"]}}, "brand answer"),
    ],
)
def test_each_hooks_controls_pass_under_legitimate_fields(repo, hook_id, required, names, spelling):
    paths = {name: spelling.format(name, n) for n, name in enumerate(names.split())}
    for fields in [paths, *({name: path} for name, path in paths.items())]:
        repo.write({"assay.toml": tomli_w.dumps({hook_id: required | {"fields": fields}})})
        report = gate.run(load_hook(hook_id), gate.Request(folder=repo.root, self_test=True))
        assert [(failure.name, failure.detail) for failure in report.failures] == [], fields


@pytest.mark.parametrize(
    "hook_id",
    ["collapsed-sections", "frozen-metrics", "baseline-provenance", "prompt-echo", "domain-claims"],
)
@pytest.mark.parametrize(
    ("name", "cause"), [("report.parquet", "is binary"), ("run.eval", "as a log of Inspect")]
)
def test_a_binary_file_is_refused_and_not_skipped(repo, hook_id, name, cause):
    settings = "collapsed-sections.max-share = 0.5\ndomain-claims.brands.Ash = ['ash.com']\n"
    repo.write({"assay.toml": settings, name: b"PAR1" + bytes(range(256))})
    done = repo.assay("run", hook_id, name)
    assert (done.code, cause in done.output) == (3, True), done


def test_a_nul_does_not_hide_a_table_that_a_config_refers_to(repo):
    config = "prompts: ['{{q}}']\ntests: file://cases.csv\n"
    repo.write({"promptfooconfig.yaml": config, "cases.csv": "q,__expected\ntea\0,tea\n"})
    assert repo.run("prompt-echo", "promptfooconfig.yaml").places == ["cases.csv:2 echo-passes"]
