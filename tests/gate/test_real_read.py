"""What stands between a file on disk and a verdict."""

import os

import pytest

from assay.detectors import all_hooks
from assay.gate.model import MESSAGE
from assay.gate.tokens import masked
from tests.detectors.test_properties import KEY
from tests.support import BIN, CONFLICT

HOOK = "conflict-markers"
BOTH_MARKERS = ["menu.txt:2 conflict-marker", "menu.txt:6 conflict-marker"]
LINK = "# Tea\n\n[a](gone.md)\n"


def wide(text, encoding="utf-16-le"):
    return text.replace("\n", "\r\n").encode(encoding)


MIXES = {
    "a NUL": lambda fault: b"A\0=1\n" + fault.encode(),
    "a run of NULs": lambda fault: b"A=1\n" + b"\0" * 5000 + b"\n" + fault.encode(),
    "UTF-16 after a line": lambda fault: b"A=1\n" + wide(fault),
    "UTF-16 after many": lambda fault: b"A=12\n" * 3000 + wide(fault, "utf-16"),
    "UTF-16 after a block": lambda fault: b"A=12\n" * 300_000 + wide(fault),
    "Cyrillic UTF-16 after a line": lambda fault: b"A=1\n" + wide("ключ\n" * 99 + fault),
    "plain after UTF-16": lambda fault: wide("上下\n", "utf-16") + fault.encode(),
    "plain within UTF-16": lambda fault: wide("a\n", "utf-16") + fault.encode() + wide("b\n"),
    "UTF-32": lambda fault: wide("ключ\n" + fault, "utf-32"),
    "a mark in the middle": lambda fault: b"A=1\n" + fault.encode("utf-8-sig"),
    "Shift-JIS": lambda fault: f"表\n{fault}".encode("shift_jis"),
}


@pytest.mark.parametrize(("hook_id", "fault"), [(HOOK, ">" * 7 + " a\n"), ("private-keys", KEY)])
def test_keys_and_markers_are_found_in_any_mix_of_encodings(repo, hook_id, fault):
    files = {name + end: mix(fault) for name, mix in MIXES.items() for end in ("", ".env")}
    files |= {
        "a.so": b"\x7fELF\2\1\1\0\n" + fault.encode(),
        "a.pdf": b"%PDF\n" + bytes(range(32)) + b"\n" + fault.encode(),
    }
    done = repo.commit(files).run(hook_id, "--all-files")
    assert {f["path"] for f in done.report["findings"]} == files.keys() - {"a.so", "a.pdf"}
    assert done.report["counts"]["binary"] == 2


def test_lines_of_another_script_in_utf_16_are_counted_rightly(repo):
    repo.write({"a.txt": ("上不上\n" + ">" * 7).encode("utf-16")})
    assert repo.run(HOOK, "a.txt").places == ["a.txt:2 conflict-marker"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (LINK.replace("Tea", "Tea\0").encode(), "gone.md"),
        (b"# Tea\n" + wide(LINK), "gone.md"),
        (b"#\0" + LINK.encode(), "gone.md"),
        (b"#\0 " + LINK.encode(), "gone.md"),
        (wide("Tea\n", "utf-16") + LINK.encode(), "starts as UTF-16"),
        (wide("Tea\n", "utf-16") + b" " + LINK.encode(), "starts as UTF-16"),
    ],
)
def test_a_damaged_document_is_judged_or_refused(repo, data, words):
    done = repo.commit({"a.md": data}).assay("run", "doc-refs", "a.md")
    assert (done.code, words in done.output) == (1 if words == "gone.md" else 3, True), done


@pytest.mark.parametrize("name", ["README", "docs"])
def test_a_name_that_is_no_file_is_not_left_out(repo, name):
    done = repo.commit({"docs/a.md": LINK}).assay("run", "doc-refs", name)
    assert (done.code, f"{name}: " in done.output) == (3, True), done


@pytest.mark.parametrize("names", [[], ["menu.txt"], ["--all-files"]])
@pytest.mark.parametrize("version", ["2", "4"])
@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_the_staged_copy_is_read_where_git_ignores_the_disk(repo, flag, version, names):
    repo.stage({"menu.txt": CONFLICT, "a/menu.txt": "", "zz": ""})
    repo.git("update-index", "--index-version", version, flag, "menu.txt")
    assert repo.write({"menu.txt": "tea\n"}).run(HOOK, *names).places == BOTH_MARKERS


def test_local_settings_hold_where_git_ignores_the_disk(repo):
    repo.stage({"menu.txt": CONFLICT, "a.txt": "", "assay.toml": ""})
    repo.git("update-index", "--skip-worktree", "assay.toml")
    assert repo.write({"assay.toml": f'[{HOOK}]\nexclude = ["menu.txt"]'}).run(HOOK).places == []


def test_a_path_through_a_symlinked_folder(repo, tmp_path):
    (tmp_path / "link").symlink_to(repo.commit({"a.md": LINK}).root)
    for name in (tmp_path / "link/a.md", "../link/a.md"):
        assert repo.run("doc-refs", name).places == ["a.md:3 missing-file"]


def test_the_listing_balances_during_a_merge_and_with_a_split_index(repo):
    repo.commit({"menu.txt": "tea\n", "a": ""}).write({"menu.txt": "scone\n"}).git("stash")
    repo.commit({"menu.txt": "muffin\n"}).call("git", "stash", "pop")
    assert repo.run(HOOK, "--all-files").code == 1
    repo.git("update-index", "--split-index")
    assert repo.run(HOOK, "--all-files").code == 1


def test_a_sparse_clone_starts_git_once_for_all_its_files(repo, tmp_path):
    repo.commit({f"old/{number}.txt": "tea\n" for number in range(30)} | {"old/a\nb": CONFLICT})
    repo.git("sparse-checkout", "set", "new")
    done = repo.run(HOOK, "--all-files", env={"GIT_TRACE": str(tmp_path / "trace")})
    assert (done.code, done.report["counts"]) == (1, {"files": 31})
    assert (tmp_path / "trace").read_text().count("cat-file --batch") == 1


@pytest.mark.parametrize("folder", ["../temporary", "../absent", "."])
def test_the_known_bad_input_leaves_no_trace(repo, tmp_path, folder):
    (tmp_path / "temporary").mkdir()
    changed = os.stat(repo.commit({"a.txt": "tea\n"}).root).st_mtime_ns
    done = repo.run(HOOK, "--all-files", env={"TMPDIR": str(repo.root / folder)})
    assert (done.places, done.report["counts"]) == ([], {"files": 1})
    assert "known-bad-input-is-found" in [control["name"] for control in done.report["controls"]]
    assert (os.stat(repo.root).st_mtime_ns, os.listdir(tmp_path / "temporary")) == (changed, [])


def test_an_lfs_pointer_is_named(repo):
    repo.commit({"a.bin": "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n"})
    done = repo.assay("run", HOOK, "a.bin")
    assert (done.code, "Git LFS pointers" in done.output) == (0, True)


NEED_NO_SETTINGS = [hook for hook in all_hooks() if not any(s.required for s in hook.settings)]


@pytest.mark.parametrize("hook", NEED_NO_SETTINGS, ids=lambda hook: hook.id)
def test_an_empty_first_commit(repo, hook):
    message = '"$1"' if hook.takes == MESSAGE else ""
    repo.write({".git/hooks/commit-msg": f"#!/bin/sh\nassay run {hook.id} {message}\n"})
    done = repo.call("git", "commit", "--allow-empty", "-m", "Start")
    assert (done.code, "0 findings" in done.output) == (0, True), done


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("streams", [">/dev/full", ">/dev/full 2>&1", ">&-"])
def test_a_report_that_cannot_be_written_is_no_verdict(repo, streams):
    done = repo.write({"a": ""}).call("sh", "-c", f"{BIN / 'assay'} run {HOOK} a {streams}")
    assert (done.code, "Traceback" in done.output) == (3, False)
    assert streams != ">/dev/full" or "could not be written" in done.output


TOKEN = "Zq81" * 6


@pytest.mark.parametrize(
    "text",
    [
        "https://bot:{}@example.com/a",
        "https://{}@example.com/a",
        "https://bot:{}",
        "gone.md?access_token={}&page=2",
        "https://example.com/?a=1&key={}",
        "`codecov --token {} || true`",
        "lint --api-key='{} x' .",
        "GITHUB_TOKEN={} make lint",
        "curl -u bot:{} example.com",
        'curl -H "Authorization: Bearer {}"',
        'curl -H "X-Api-Key: {}"',
        "docker login -u bot -p {}",
        "https://hooks.slack.com/services/T0/B0/{}",
        "upload ghp_{} now",
    ],
)
def test_a_token_is_masked(text):
    assert TOKEN[:8] not in masked(text.format(TOKEN))


@pytest.mark.parametrize(
    "text",
    [
        "git+ssh://git@example.com/a.git and http://localhost:8000/a",
        "https://bot:$TOKEN@example.com or --token ${{ secrets.TOKEN }} or TOKEN=$A",
        "docs/sk-learn-and-its-many-estimators.md#token",
        "assert token == other.token; no-secret: remove it",
        "mkdir -p build && pytest --bypass all -u x",
    ],
)
def test_what_only_looks_like_a_token_is_shown(text):
    assert masked(text) == text


def test_neither_a_finding_nor_a_refusal_quotes_a_token(repo):
    script = f'if grep -q bad "$@"; then echo "--token {TOKEN}"; exit CODE; fi'
    rule = "[[rule]]\nid = 'r'\nfiles = 'txt$'\npositive = ['bad']\nvacuum = ['ok']\n"
    rule += "command = 'sh check.sh'\n"
    for code in (1, 3):
        files = {"assay.toml": rule, "check.sh": script.replace("CODE", str(code)), "a.txt": "bad"}
        done = repo.commit(files).assay("run", "custom-rules", "a.txt")
        assert (done.code, "--token ***" in done.output, TOKEN in done.output) == (
            code,
            True,
            False,
        )
