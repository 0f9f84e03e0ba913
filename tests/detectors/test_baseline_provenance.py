import hashlib
import json
import re

import pytest
import tomli_w

from assay.detectors.baseline_provenance import FILES
from tests.support import Repo, findings_in

COMMIT = "3f2a91c07be1d4455c6e0a9b8d7f6e5c4b3a2910"
TEA = hashlib.sha256(b"tea\n").hexdigest()
COMPLETE = {"created_at": "2026-03-09", "model": "wren-2", "git_sha": COMMIT, "corpus_sha256": TEA}


def lacks(fact, text, name="baseline.yaml"):
    keys = {"settings": {"require": [fact]}, "commits": [COMMIT, "0123987aa", "12e4567aa"]}
    return bool(findings_in("baseline-provenance", {name: text}, **keys))


def settings(**values):
    return {"assay.toml": tomli_w.dumps({"baseline-provenance": values})}


def baseline(repo, **changed):
    stated = COMPLETE | {"git_sha": repo.commit().git("rev-parse", "HEAD")} | changed
    return {"baseline.json": json.dumps(stated, indent=1)}


@pytest.mark.parametrize(
    ("fact", "text"),
    [
        ("timestamp", "meta: {generatedAt: 2026-03-09T10:15:00+01:00}"),
        ("timestamp", "evaluated_at_utc: 20260309T101500Z"),
        ("timestamp", "date: 1773051300.25"),
        ("timestamp", "date: 46090"),
        ("timestamp", "Run date: 9 March 2026"),
        ("timestamp", "written: Mon Mar  9 10:15:00 UTC 2026"),
        ("timestamp", "time: 12.5\ncreated: 3/9/26"),
        ("model", "config: {llm: {model: wren-2}}"),
        ("model", "model: {provider: acme, name: wren-2}"),
        ("model", "models: [wren-2, owl-1]"),
        ("model", "runs: [{model_alias: fast}]"),
        ("model", "providers: [{id: acme/wren-2}]"),
        ("corpus", f"input_checksums: {{a.txt: {TEA}}}"),
        ("commit", f"git: {{commit: {COMMIT.upper()}, branch: main}}"),
        ("commit", "commit_hash: 3f2a91c-dirty"),
        ("commit", "revision: v1.2-4-g3f2a91c"),
        ("commit", "commit: 0123987"),
        ("commit", "commit: 12e4567"),
        ("corpus", f"corpus: {{files: 3, sha256: {TEA}}}"),
        ("corpus", "dataset_name: teas"),
        ("corpus", "dataset_version: 3"),
        ("seed", "config: {Seed: 0}"),
        ("prompt.version", "prompt: {version: v4}"),
        ("git_sha", "commit: 3f2a91c"),
    ],
)
def test_must_stay_silent(fact, text):
    assert not lacks(fact, text)


@pytest.mark.parametrize(
    "value",
    ["", "null", "unknown", "N/A", "TBD", "TODO: fill in", "xxx", "<model>", "${MODEL}", "..."],
)
@pytest.mark.parametrize("fact", ["timestamp", "model", "commit", "corpus", "seed"])
def test_placeholders_do_not_count(fact, value):
    assert lacks(fact, json.dumps({fact: value}), "baseline.json")


@pytest.mark.parametrize(
    ("fact", "text"),
    [
        ("timestamp", "created_at: 1970-01-01T00:00:00Z"),
        ("timestamp", "created_at: YYYY-MM-DD"),
        ("timestamp", "time: 12.5\nrun_time: 46090"),
        ("timestamp", "dataset: {date: 2026-03-09}"),
        ("timestamp", "results: [{date: 2026-03-09}]"),
        ("model", "judge_model: owl-1\nembedding: {config: {model: emb}}"),
        ("model", "model: {}"),
        ("model", "model: 0.83"),
        ("model", "provider: https://acme.example/v1"),
        ("corpus", f"accuracy: 1\nprompt_hashes: {{a: {TEA}}}"),
        ("commit", "commit: HEAD"),
        ("commit", "commit: '0000000'"),
        ("commit", "commit: 9a8b7c6d"),
        ("commit", "model: {revision: 3f2a91c}"),
        ("corpus", "corpus_size: 32\ncorpus: 32"),
        ("corpus", f"corpus_sha256: '{'0' * 64}'"),
        ("corpus", f"corpus_sha256: {hashlib.sha256().hexdigest()}"),
        ("corpus", "corpus_sha256: see the wiki"),
    ],
)
def test_what_only_looks_like_provenance(fact, text):
    assert lacks(fact, text)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("baseline.csv", "Key;Value\nmodel;wren-2\naccuracy;0,8\n"),
        ("baseline.tsv", "case\tmodel\nq1\twren-2\n"),
        ("baseline.jsonl", '{"meta": {"model": "wren-2"}}\n{"case": "q1"}\n'),
        ("baseline.json", '[{"case": "q1", "model": "wren-2"}]'),
    ],
)
def test_rows(name, text):
    assert not lacks("model", text, name)
    assert lacks("commit", text, name)


def test_each_missing_fact_is_one_finding_at_its_line():
    text = json.dumps({"model": "wren-2", "git_sha": "tbd", "corpus": "teas"}, indent=1)
    findings = findings_in("baseline-provenance", {"baseline.json": text})
    shown = [(finding.line, finding.message.partition(":")[0]) for finding in findings]
    assert shown == [(1, "no timestamp"), (3, "no commit")]


def test_a_shallow_clone_takes_an_older_commit_on_trust(repo, tmp_path):
    repo.commit(baseline(repo))
    assert repo.run("baseline-provenance", "--all-files").code == 0
    repo.git("clone", "--quiet", "--depth=1", repo.root.as_uri(), tmp_path / "shallow")
    shallow = Repo(tmp_path / "shallow")
    done = shallow.assay("run", "baseline-provenance", "--all-files")
    assert (done.code, "1 unverified commit" in done.output) == (0, True)
    shallow.write({"baseline.json": json.dumps(COMPLETE | {"git_sha": "deadbeef"})})
    assert shallow.run("baseline-provenance", "--all-files").code == 1


@pytest.mark.parametrize(
    ("stated", "corpus", "rules"),
    [
        ({"corpus_sha256": TEA}, "tea\n", []),
        ({"corpus_sha256": TEA[:12]}, "tea\r\n", []),
        ({"dataset": {"hash": f"sha256:{TEA}"}}, "tea\n", []),
        (
            {"corpus_sha256": TEA},
            f"version https://git-lfs.github.com/spec/v1\noid sha256:{TEA}\n",
            [],
        ),
        ({"corpus_sha256": TEA}, "tea\n\n", ["stale-corpus"]),
        ({"corpus_sha256": TEA[:-4] + "0000"}, "tea\n", ["stale-corpus"]),
        ({"dataset": "teas"}, "tea\n", ["stale-corpus"]),
        ({"accuracy": 1}, "tea\n", ["missing-provenance"]),
    ],
)
def test_the_corpus(stated, corpus, rules):
    files = {"baseline.json": json.dumps(stated), "data/c.txt": corpus}
    values = {"require": ["corpus"], "corpus": "./data/c.txt"}
    assert [f.rule for f in findings_in("baseline-provenance", files, settings=values)] == rules


@pytest.mark.parametrize(("last", "rules"), [("tea\n", []), ("jam\n", ["stale-corpus"])])
def test_a_table_of_hashes_must_have_each_file_of_the_corpus(last, rules):
    corpus = {f"data/{n}.txt": f"{n}\n" for n in range(30)}
    table = {path: hashlib.sha256(text.encode()).hexdigest() for path, text in corpus.items()}
    files = {"baseline.json": json.dumps({"file_hashes": table | {"data/z.txt": TEA}})}
    keys = {"settings": {"require": ["corpus"], "corpus": "data"}, "named": ["baseline.json"]}
    found = findings_in("baseline-provenance", files | corpus | {"data/z.txt": last}, **keys)
    assert [finding.rule for finding in found] == rules


def test_a_folder_has_the_digest_of_its_listing_and_stands_for_its_baselines(repo):
    digest = hashlib.sha256(f"{TEA}  data/a.txt\n{TEA}  data/b/c.txt\n".encode()).hexdigest()
    corpus = {"data/a.txt": "tea\n", "data/b/c.txt": "tea\n", **settings(corpus="data/")}
    repo.commit(baseline(repo, corpus_sha256=digest) | corpus)
    assert repo.run("baseline-provenance", "--all-files").code == 0
    done = repo.stage({"data/new.txt": "jam\n"}).run("baseline-provenance", "data/new.txt")
    assert done.places == ["baseline.json:5 stale-corpus"]


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ({"require": ["date", "created_at", "model_id"]}, 0),
        ({"require": ["seed", "run.host"]}, 1),
        ({"fields": {"model": "run.system"}}, 1),
        ({"require": ["model"], "fields": {"model": "sut.0"}}, 0),
        ({"require": [], "disable": ["missing-provenance"], "corpus": "c.txt"}, 0),
        ({"require": []}, 3),
        ({"corpus": "moved.txt"}, 3),
        ({"fields": {"model": "x", "commit": "x"}}, 3),
        ({"require": [""]}, 2),
    ],
)
def test_controls_follow_the_settings(repo, values, code):
    repo.commit(baseline(repo, sut=["wren-2"]) | {"c.txt": "tea\n"} | settings(**values))
    done = repo.run("baseline-provenance", "--all-files")
    assert done.code == code, done


def test_the_default_files():
    taken = ["baseline.json", "a/baselines/wren.yaml", "eval/regression_baseline.json"]
    left = ["phpstan-baseline.json", ".basedpyright/baseline.json", "baseline.py", "a.json"]
    assert [path for path in taken + left if re.search(FILES, path)] == taken
