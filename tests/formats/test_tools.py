"""The evaluation hooks on files laid out as each tool writes them, under the tool's own names."""

import io
import json
import sys

import pytest

from assay.formats.records.tools import evaluation_tools
from tests.support import PROJECT

if sys.version_info >= (3, 14):
    import zipfile
else:
    from backports.zstd import zipfile

SCORES = [0.0, 1.0, 0.0, 1.0, 1.0]
QUESTION = "Where is the website of Ashgrove?"
ANSWER = "The official site is ash-grove.net."
STAMP = "2026-03-09T10-15-00"


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def inspect_log(**header):
    task = {"task_id": "x", "scorers": [{"name": "includes", "options": {}}]}
    samples = [
        {
            "id": number,
            "input": QUESTION,
            "target": "ashgrove",
            "output": {"completion": ANSWER},
            "metadata": {"quality": 1.0},
            "scores": {"judge": {"value": "IC"[int(score)], "answer": "A"}, "tone": {"value": "C"}},
        }
        for number, score in enumerate(SCORES)
    ]
    return {"status": "success", "eval": task, "samples": samples, **header}


def zipped(log, compression=zipfile.ZIP_ZSTANDARD):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for sample in log.pop("samples"):
            archive.writestr(f"samples/{sample['id']}_epoch_1.json", json.dumps(sample))
        archive.writestr("header.json", json.dumps(log))
    return data.getvalue()


PROMPTFOO = [
    {
        "prompt": {"raw": json.dumps([{"role": "user", "content": QUESTION}])},
        "provider": {"id": "acme:wren-2"},
        "response": {"output": ANSWER},
        "score": score,
        "success": True,
        "namedScores": {"tone": 1},
        "gradingResult": {"namedScores": {"tone": 1}, "componentResults": [{"pass": True}]},
        "testCase": {"assert": [{"type": "icontains", "value": "ashgrove"}]},
    }
    for score in SCORES
]


def deepeval(name="tone", value=1.0, success=True):
    return [
        {
            "input": QUESTION,
            "actualOutput": ANSWER,
            "success": True,
            "metricsData": [
                {"name": "Faithfulness", "threshold": 0.0, "success": True, "score": score},
                {"name": name, "threshold": 0.5, "success": success, "score": value},
            ],
        }
        for score in SCORES
    ]


HARNESS = [
    {
        "doc": {"correct": True},
        "arguments": {"gen_args_0": {"arg_0": QUESTION}},
        "resps": [[ANSWER]],
        "filtered_resps": ["x"],
        "exact_match": score,
        "tone": 1.0,
    }
    for score in SCORES
]
TASKS = {f"task_{n}": {"acc,none": score, "tone": 1.0} for n, score in enumerate(SCORES)}
SUBSETS = [{"main_score": score, "tone": 1.0, "hf_subset": "en"} for score in SCORES]
RAGAS = "user_input,response,llm_context_precision_with_reference,tone\n" + "".join(
    f"{QUESTION},{ANSWER},{score},1.0\n" for score in SCORES
)
# Each file, and whether prompt-echo and domain-claims find anything in it.
WRITTEN = {
    f"logs/{STAMP}+00-00_quiz_x.json": (json.dumps(inspect_log(), indent=1), True, True),
    "logs/zstd.eval": (zipped(inspect_log()), True, True),
    "logs/deflate.eval": (zipped(inspect_log(), zipfile.ZIP_DEFLATED), True, True),
    "output.json": (json.dumps({"results": {"results": PROMPTFOO}}), True, True),
    "promptfoo-run.jsonl": (lines(PROMPTFOO), True, True),
    ".deepeval/.latest_test_run.json": (
        json.dumps({"testRunData": {"testCases": deepeval()}}),
        False,
        True,
    ),
    "runs/test_run_20260309_101500.json": (json.dumps({"testCases": deepeval()}), False, True),
    f"wren/samples_quiz_{STAMP}.123.jsonl": (lines(HARNESS), False, True),
    f"wren/results_{STAMP}.123.json": (json.dumps({"results": TASKS, "n-shot": {}}), False, False),
    "experiments/keen_wren.csv": (RAGAS, False, True),
    "results/wren/abc123/STS17.json": (
        json.dumps({"mteb_version": "2.0.0", "scores": {"test": SUBSETS}}),
        False,
        False,
    ),
}


@pytest.mark.parametrize("path", WRITTEN)
def test_each_tools_files_are_selected_and_judged(repo, path):
    content, echoes, has_answers = WRITTEN[path]
    repo.commit({path: content, "assay.toml": 'domain-claims.brands.Ashgrove = ["ashgrove.com"]'})
    [frozen] = repo.run("frozen-metrics", "--all-files").report["findings"]
    assert frozen["message"].startswith("tone is perfect")
    if echoes:
        [echo] = repo.run("prompt-echo", "--all-files").report["findings"]
        assert '"ashgrove"' in echo["message"]
    if has_answers:
        assert "ash-grove.net is called" in repo.run("domain-claims", "--all-files").output


@pytest.mark.parametrize(
    ("value", "success", "rule"),
    [
        (0.0, True, "never-moves"),
        (1.0, True, "never-moves"),
        (0.0, False, None),
        (1.0, False, None),
        (None, False, "never-measured"),
    ],
)
def test_deepevals_verdicts_show_which_end_of_toxicity_is_good(repo, value, success, rule):
    repo.write({"run.json": json.dumps({"testCases": deepeval("Toxicity", value, success)})})
    assert repo.run("frozen-metrics", "run.json").places == [f"run.json:1 {rule}"] * bool(rule)


@pytest.mark.parametrize(
    ("status", "code", "words"),
    [("cancelled", 0, "1 unfinished run"), ("success", 3, "no record has a score")],
)
def test_a_log_with_no_scores(repo, status, code, words):
    repo.write({"a.eval": zipped(inspect_log(status=status, samples=[]))})
    done = repo.assay("run", "frozen-metrics", "a.eval")
    assert (done.code, words in done.output) == (code, True), done


def test_retrieved_text_is_no_part_of_an_exported_prompt(repo):
    row = PROMPTFOO[0] | {"prompt": {"raw": "Ashgrove sells tea. Who does?"}}
    repo.write({"a.jsonl": lines([row | {"vars": {"context": "Ashgrove sells tea."}}])})
    repo.write({"b.jsonl": lines([row])})
    assert repo.run("prompt-echo", "a.jsonl", "b.jsonl").places == ["b.jsonl:1 echo-passes"]


@pytest.mark.parametrize(
    "written",
    [
        {"eval": {"task_id": "x", "model": "acme/wren-2", "dataset": {"location": "quiz.csv"}}},
        {"results": {"results": PROMPTFOO, "prompts": PROMPTFOO[:1]}, "config": {"tests": "a.csv"}},
        {"testCases": deepeval(), "hyperparameters": {"model": "wren-2"}, "datasetAlias": "quiz"},
        {"n-shot": {}, "model_name": "wren-2", "configs": {"quiz": {"dataset_path": "acme/quiz"}}},
    ],
)
def test_a_tools_result_as_a_baseline_names_its_model_and_corpus(repo, written):
    repo.commit({"baseline.json": json.dumps(written)})
    findings = repo.run("baseline-provenance", "--all-files").report["findings"]
    assert [f["message"].partition(":")[0] for f in findings] == ["no commit", "no timestamp"]


OTHER_KINDS = {
    "deploy/metrics.yaml": "apiVersion: v1\nkind: Rule\nspec: {output: slack, error_rate: 0}\n",
    "chart/templates/metrics.yaml": "{{- if .Values.on }}\nkind: Service\n{{- end }}\n",
    "lint/baseline.json": '{"src/a.py": [{"code": "E501", "line": 3}]}',
    "bench/baseline_v1.json": '{"date": "2026-01-05", "p95_ms": 7.9, "recall_at_5": 0.8}',
    "eval/fixtures/baseline_case.yaml": "id: calm\nground_truth: {severity: low}\n",
    "results/load.csv": "cpu,success_rate\n" + "".join(f"0.{n},1.0\n" for n in range(1, 7)),
    "evals/questions.jsonl": '{"question": "Why?"}\n',
    "deploy/canary.csv": "minute,errors\n1,0\n",
}
HOOKS = ["frozen-metrics", "baseline-provenance", "prompt-echo"]


def test_other_programs_files_make_no_hook_apply(repo):
    done = repo.commit(OTHER_KINDS).assay("check", "--all-files")
    assert done.code == 0, done
    assert not any(f"{hook_id}: controls pass" in done.output for hook_id in HOOKS), done


@pytest.mark.parametrize("hook_id", HOOKS)
def test_other_programs_files_block_nobody_beside_a_real_evaluation(repo, hook_id):
    real = {"results.csv": "recall\n0.5\n", "promptfooconfig.yaml": "prompts: [Hi]\n"}
    repo.commit(OTHER_KINDS | real | {"e2e/results.json": '{"suites": []}'})
    done = repo.run(hook_id, "--all-files")
    assert done.code == 0, done


def test_another_programs_results_alone_do_not_block_prompt_echo(repo):
    repo.commit({"e2e/results.json": '{"testCase": 1, // a comment\n}'})
    assert repo.run("prompt-echo", "e2e/results.json").code == 0


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        ("results/run.json", '{"recall": 0.5, "cases": [', "is not valid JSON"),
        ("results.csv", "question,verdict_code\nWhy?,7\n", "no record has a score"),
    ],
)
def test_an_evaluation_that_cannot_be_judged_is_not_taken_for_another_kind(
    repo, path, content, cause
):
    done = repo.commit({path: content}).assay("run", "frozen-metrics", "--all-files")
    assert (done.code, cause in done.output) == (3, True), done


def test_the_manual_has_a_row_for_each_tool():
    manual = (PROJECT / "docs/records.md").read_text(encoding="utf-8").lower()
    assert [name for name in evaluation_tools() if f"| {name}" not in manual] == []
