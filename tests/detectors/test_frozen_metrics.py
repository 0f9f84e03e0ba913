import json
import re

import pytest
import tomli_w
import yaml

from assay.detectors.frozen_metrics import FILES
from tests.support import Repo, findings_in

RECALL = [0.2, 0.9, 0.5, 1.0, 0.7]


def cases(**constant):
    return [{"case": f"q{n}", "recall": recall, **constant} for n, recall in enumerate(RECALL)]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def found(text, name="results.json", files=None, **keys):
    text = text if isinstance(text, str) else json.dumps(text, indent=1)
    findings = findings_in("frozen-metrics", {name: text, **(files or {})}, **keys)
    return [f"{finding.rule} {finding.message.split()[0]}" for finding in findings]


def settings(**values):
    return {"assay.toml": tomli_w.dumps({"frozen-metrics": values})}


FROZEN = lines(cases(hit_rate=1.0))
NOT_SCORES = (
    "seed run_id n k top_p temperature repetition_penalty num_correct citation_count max_score "
    "score_threshold weight schema_version attempt latency_s learning_rate sample_rate "
    "expected_pass label cache_hit n_shots total_passed"
)


@pytest.mark.parametrize("name", NOT_SCORES.split())
def test_counts_seeds_ids_and_settings_are_not_scores(name):
    assert found(cases(**{name: 1.0})) == []


@pytest.mark.parametrize(
    "report",
    [
        cases(config={"quality": 1.0}, stream=True, answerable=True),
        cases(precision=0.5, bleu=0.0, error_rate=1.0, errors=0),
        cases(passed=100, helpfulness=5),
        cases(latency={"value": 1.0}),
        cases(retries_total=0, n_citations=0, refusal_count=0),
        [{"fluency": n, "helpfulness": 1} for n in range(1, 6)],
        [{"latency": recall, "tokens": int(recall * 90), "f1": 1.0} for recall in RECALL],
        [*cases(f1=1.0), {"recall": 0.3, "f1": 0.999}],
        [*cases(f1=1.0), {"recall": 0.3, "f1": "error"}],
        [*cases(f1=1.0)[:4], {"recall": 0.3, "f1": None}],
        [*cases(f1=1.0)[:4], {"case": "Mean", "recall": 0.3, "f1": 1.0}],
        {"summary": {"f1": 1.0}, "cases": cases(f1=1.0)[:4]},
        {"one": cases(f1=1.0), "two": cases(f1=0.5)},
    ],
)
def test_must_stay_silent(report):
    assert found(report) == []


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("evidence_resolution_rate", 1),
        ("faithfulness", 0.9999999999),
        ("tokenF1", 1),
        ("pass@1", 1),
        ("recall_at_k", 1),
        ("acc_norm", 1),
        ("expected_doc_recall", 1),
        ("sample_accuracy", 100),
        ("is_correct", True),
        ("json_valid", "PASS"),
        ("coverage", "100%"),
        ("zest", 1.0),
        ("hallucination_rate", 0),
        ("hallucination_free_rate", 1),
        ("error_detection_recall", 1),
    ],
)
def test_perfect_scores(name, value):
    assert found(cases(**{name: value})) == [f"never-moves {name}"]


@pytest.mark.parametrize(
    "report",
    [
        {"summary": {"f1": 100, "recall": 66}, "run": {"cases": cases(f1=1)}},
        {"summary": [{"group": "a", "f1": 100}], "cases": cases(f1=1)},
        {case["case"]: case for case in cases(f1=1)},
        {
            "runs": [
                {"model": "wren", "evals": [c | {"name": "x", "score": 0} for c in cases(f1=1)]}
            ]
        },
        [{"task": "summary", **case} for case in cases(f1=1)],
        [*cases(f1=1), {"case": "Total", "f1": 5}, {"case": "Mean", "f1": 1}],
        {"recall": RECALL, "f1": [1] * 5},
        {"one": cases(f1=1), "two": cases(f1=1)},
        cases(metrics={"f1": {"score": 1, "passed": True, "threshold": 1.0}}),
        cases(f1={"numerator": 3, "denominator": 3}),
        cases(f1=1, f1_numerator=3, f1_denominator=3),
        cases(metricsData=[{"name": "f1", "score": 1, "success": True}]),
        cases(**{"metrics.f1": 1}),
        [case | {"n": n} for n, case in enumerate(cases(f1=1))],
        [*cases(f1=1), {"recall": 0.3, "f1": None}, {"error": "timeout"}],
        [{"metric": name, "score": v} for r in RECALL for name, v in (("recall", r), ("f1", 1))],
    ],
)
def test_each_layout_gives_one_finding(report):
    assert found(report) == ["never-moves f1"]
    assert found(yaml.safe_dump(report, sort_keys=False), "results.yaml") == ["never-moves f1"]


@pytest.mark.parametrize(
    ("varying", "constant", "is_perfect"),
    [("CICIC", "C", True), ("CICIC", "I", False), ("ABCBA", "A", True), ("ABCBA", "C", False)],
)
def test_letter_grades(varying, constant, is_perfect):
    report = [{"fluency": letter, "grade": constant, "choice": "A"} for letter in varying]
    assert found(report) == ["never-moves grade"] * is_perfect


@pytest.mark.parametrize(
    ("column", "expected"), [("precision", ["never-measured precision"]), ("note", [])]
)
def test_a_column_that_is_empty_on_every_row(column, expected):
    assert found(cases(**{column: None})) == expected
    assert found([*cases(**{column: None}), {"recall": 0.1, column: 0.5}]) == []


def test_a_rating_at_the_top_of_its_neighbours_scale():
    assert found([{"fluency": n, "safety": 5} for n in range(1, 6)]) == ["never-moves safety"]


def test_a_row_of_units_is_no_case(repo):
    rows = "".join(f"q{n},{recall}\n" for n, recall in enumerate(RECALL))
    repo.write({"results.csv": f"case,recall\n,(share)\n{rows}"})
    done = repo.assay("run", "frozen-metrics", "results.csv")
    assert "5 cases, 1 score; left out 1 annotation row" in done.output, done


def test_a_spreadsheet():
    rows = "".join(
        f"q{n};{recall:.3f};1,000\r\n".replace(".", ",") for n, recall in enumerate(RECALL)
    )
    text = f"\ufeffRun 4, March\r\nModel;wren\r\n\r\nCase;Recall;F1\r\n{rows}Average;0,66;1\r\n"
    assert found(text, "results.csv") == ["never-moves F1"]


EMPTY = {"value": None, "numerator": 0, "denominator": 0}


@pytest.mark.parametrize(
    "report",
    [
        cases(tone_accuracy=EMPTY),
        cases(tone_accuracy=EMPTY | {"value": 1.0}),
        cases(tone_accuracy={"score": 0, "n": 0}),
        cases(tone_accuracy=1.0, tone_total=0),
        cases(tone_accuracy=None, tone_accuracy_denominator=0),
        cases(**{"tone_accuracy.value": None, "tone_accuracy.denominator": 0}),
        {"metrics": {"tone_accuracy": EMPTY}},
        {
            "gold_metrics": {"tone_accuracy": EMPTY},
            "pairs": cases(tone_correct=0, tone_total=0, metrics={"tone_accuracy": EMPTY}),
        },
    ],
)
def test_a_zero_denominator_gives_one_finding(report):
    assert found(report) == ["never-measured tone_accuracy"]


@pytest.mark.parametrize(
    ("witness", "expected"),
    [
        ('{"hit_rate": 0.2}', ["never-measured tone"]),
        ('{"summary": {"Hit rate": "20%"}}', ["never-measured tone"]),
        ('{"tone": {"numerator": 0, "denominator": 4}}', ["never-moves hit_rate"]),
        ('{"recall": 0, "hit_rate": 100}', ["never-measured tone", "never-moves hit_rate"]),
    ],
)
def test_a_witness_clears_only_what_went_bad_in_it(witness, expected):
    keys = {"files": {"bad/a.json": witness}, "settings": {"witnesses": ["bad/"]}}
    assert sorted(found(cases(hit_rate=1, tone=EMPTY), **keys)) == expected


def test_the_settings_say_what_is_a_score():
    report = cases(cites=True, hit_rate=1)
    assert found(report, settings={"scores": ["cit*"], "ignore": ["hit_rate"]}) == [
        "never-moves cites"
    ]


def test_a_constant_of_unknown_kind_is_noted(repo):
    done = repo.stage({"results.jsonl": lines(cases(cites=True))}).run("frozen-metrics")
    assert done.code == 0
    assert "cites is always 1 or true" in done.report["notes"][0]


def test_history_is_followed_through_renames_and_bad_versions(repo, tmp_path):
    repo.commit({"old.jsonl": FROZEN.replace('"hit_rate": 1.0', '"hit_rate": 0.5', 1)})
    repo.commit({"old.jsonl": FROZEN + "{"}).commit({"old.jsonl": FROZEN})
    repo.git("mv", "old.jsonl", "results.jsonl")
    done = repo.commit().run("frozen-metrics", "--all-files")
    assert done.code == 0, done
    assert "1 unreadable version" in repo.assay("run", "frozen-metrics", "--all-files").output
    repo.git("clone", "--quiet", "--depth=1", repo.root.as_uri(), tmp_path / "shallow")
    done = Repo(tmp_path / "shallow").run("frozen-metrics", "--all-files")
    assert done.code == 1
    assert "shallow" in done.report["notes"][0]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"witnesses": ["moved.json"]}, "moved.json"),
        ({"witnesses": ["**"]}, "every report"),
        ({"witnesses": ["notes.csv"]}, "notes.csv: no record has a score"),
        ({"fields": {"denominator": "out_of"}}, "out_of"),
    ],
)
def test_settings_that_blind_it(repo, values, words):
    repo.commit({"results.jsonl": FROZEN, "notes.csv": "by,says\nJo,hi\n", **settings(**values)})
    done = repo.assay("run", "frozen-metrics", "results.jsonl")
    assert done.code == 3
    assert words in done.output


def test_an_ignore_that_matches_a_built_in_sample_is_ordinary(repo):
    repo.commit({"results.jsonl": FROZEN, **settings(ignore=["*_rate", "refusal_accuracy"])})
    done = repo.assay("run", "frozen-metrics", "--all-files")
    assert (done.code, "1 ignored score" in done.output) == (0, True), done


def test_fields_and_a_commit_of_the_witness_alone(repo):
    def rows(size):
        return lines([{"what": "tone", "result": {"got": 0, "out_of": size}}] * 2)

    fields = {"metric": "what", "numerator": "result.got", "denominator": "result.out_of"}
    repo.commit({"results.jsonl": rows(0), **settings(fields=fields)})
    assert repo.run("frozen-metrics", "--all-files").places == ["results.jsonl:1 never-measured"]
    repo.stage({"bad/results.jsonl": rows(2), **settings(fields=fields, witnesses=["bad"])})
    assert repo.run("frozen-metrics").code == repo.run("frozen-metrics", "--all-files").code == 0


def test_the_default_files():
    taken = ["results.csv", "a/gold_evaluation_report.json", "evals/run/scores-3.jsonl"]
    left = ["package.json", "logs/logs.json", "retrieval/report.json", "data/questions.jsonl"]
    assert [path for path in taken + left if re.search(FILES, path)] == taken


def promptfoo(recall):
    checks = [{"pass": recall > 0.4, "score": recall, "assertion": {"threshold": 1.0}}]
    return {
        "success": recall > 0.4,
        "score": recall,
        "promptIdx": 1,
        "failureReason": 1,
        "namedScores": {"tone": 1},
        "response": {"cached": True, "tokenUsage": {"total": 0, "numRequests": 1}},
        "gradingResult": {"score": recall, "tokensUsed": {"total": 0}, "componentResults": checks},
    }


def harness(recall):
    reply = {"target": "1", "filtered_resps": [["-2.5", "False"]], "metrics": ["acc", "acc_norm"]}
    return {"doc": {"answer": 1, "correct": True}, **reply, "acc": round(recall), "acc_norm": 1.0}


def test_the_layouts_of_promptfoo_and_lm_evaluation_harness():
    totals = [{"metrics": {"score": 3.3, "namedScores": {"tone": 5}}}]
    report = {"results": {"prompts": totals, "results": [promptfoo(recall) for recall in RECALL]}}
    assert found(report) == ["never-moves tone"]
    assert found(lines(map(harness, RECALL)), "samples.jsonl") == ["never-moves acc_norm"]
