"""The gate as users meet it: reports, settings, suppression and their own controls."""

import pytest

import assay
from assay.detectors import all_hooks
from assay.errors import Disagreement
from assay.gate import gate
from assay.gate.model import Hook
from tests.support import CONFLICT, Repo

HOOK = "conflict-markers"
BOTH_MARKERS = ["menu.txt:2 conflict-marker", "menu.txt:6 conflict-marker"]
OWN_CONTROL = '[[control]]\nname = "ours"\nkind = "{}"\nfiles."a.txt" = "{}"\n'
LONE_MARKER = "<" * 7 + " HEAD"


@pytest.fixture
def menu(repo):
    return repo.commit({"menu.txt": CONFLICT, "other.txt": "tea\n"})


def test_the_json_report(menu):
    done = menu.run(HOOK, "--all-files")
    assert (done.code, done.places) == (1, BOTH_MARKERS)
    assert set(done.report) == {"hook", "sound", "controls", "counts", "notes", "findings"}
    assert set(done.report["findings"][0]) == {"path", "line", "column", "rule", "message"}
    assert {c["kind"] for c in done.report["controls"]} == {"input-parse", "positive", "vacuum"}
    assert done.report["counts"] == {"files": 2}


def test_silence_is_never_called_clean(menu):
    done = menu.assay("run", HOOK, "other.txt")
    assert done.code == 0
    assert done.output.startswith("conflict-markers: controls pass (")
    assert done.output.endswith("); read 1 file; 0 findings\n")


def test_self_test_lists_controls_and_gives_no_verdict(menu):
    done = menu.assay("run", HOOK, "--self-test")
    assert done.code == 0
    assert "pass  positive     lone-base-marker" in done.output
    assert "accepted limitation, held open" in done.output
    assert "findings" not in menu.run(HOOK, "--self-test").report


def test_with_no_names_the_staged_content_is_read(menu):
    menu.stage({"other.txt": CONFLICT}).write({"other.txt": "mended but not staged\n"})
    assert menu.run(HOOK).places == ["other.txt:2 conflict-marker", "other.txt:6 conflict-marker"]


def test_names_are_relative_to_the_current_folder(menu):
    menu.commit({"sub/a.txt": "tea\n", "assay.toml": f'[{HOOK}]\nexclude = ["/sub/a.txt"]'})
    done = menu.run(HOOK, "../menu.txt", "a.txt", menu.root / "menu.txt", folder="sub")
    assert (done.places, done.report["counts"]) == (BOTH_MARKERS, {"files": 1, "excluded": 1})


def test_all_unreadable_files_are_listed_at_once(menu):
    menu.write({"folder/a": ""})
    (menu.root / "other.txt").unlink()
    done = menu.assay("run", HOOK, "menu.txt", "folder", "other.txt")
    assert done.code == 3
    assert done.output.count("remedy:") == 2
    for cause in ("folder: is a folder", "other.txt: does not exist"):
        assert cause in done.output
    assert "menu.txt" not in done.output


@pytest.mark.parametrize("format_name", ["text", "json"])
def test_control_characters_never_reach_the_terminal(repo, format_name):
    name = "a\x1b[2J\n\x9b\u202e\udcff.txt"
    repo.commit({name: CONFLICT})
    for names in (["--all-files"], [name + ".gone"]):
        done = repo.assay("run", HOOK, "--format", format_name, *names, env={"LC_ALL": "C"})
        assert "[2J" in done.output
        assert all(line.isprintable() for line in done.output.split("\n"))
        assert "\n\\" not in done.output


class TestOrdinarySituations:
    def test_binary_files_and_links_are_counted(self, repo, tmp_path):
        inner = Repo.create(tmp_path / "inner").commit({"menu.txt": CONFLICT})
        repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(inner.root), "inner")
        (repo.root / "link").symlink_to("nowhere")
        done = repo.commit({"logo.png": b"\x89PNG\0\0\0"}).run(HOOK, "--all-files")
        assert done.code == 0
        assert done.report["counts"] == {"files": 1, "binary": 1, "symlinks": 1, "submodules": 1}

    @pytest.mark.parametrize("hook", ["doc-refs", "rule-mechanisms"])
    def test_a_file_that_git_crypt_has_locked_is_counted(self, repo, hook):
        locked = b"\0GITCRYPT\0" + bytes(range(256)) * 9
        done = repo.commit({"CLAUDE.md": locked, "AGENTS.md": "Tea.\n"}).run(hook, "--all-files")
        assert (done.code, done.report["counts"]["encrypted files"]) == (0, 1)

    def test_a_change_with_nothing_for_the_hook(self, menu):
        menu.git("rm", "other.txt")
        done = menu.stage({"notes.md": "pdb"}).run("debug-statements")
        assert (done.code, done.report["counts"]) == (
            0,
            {"files": 0, "unselected": 1, "deleted": 1},
        )

    @pytest.mark.parametrize("hook_id", [HOOK, "private-keys", "debug-statements", "doc-refs"])
    def test_the_first_commit_and_a_shallow_clone(self, hook_id, repo, tmp_path):
        assert repo.stage({"a.py": "x = 1\n"}).run(hook_id).code == 0  # also has no documents
        repo.commit().commit({"a.py": "x = 2\n"})
        repo.git("clone", "--depth=1", f"file://{repo.root}", str(tmp_path / "shallow"))
        assert Repo(tmp_path / "shallow").run(hook_id, "--all-files").code == 0

    @pytest.mark.parametrize("names", [["--all-files"], ["menu.txt", "old/menu.txt"]])
    def test_a_sparse_clone_is_read_from_the_index(self, menu, names):
        menu.commit({"old/menu.txt": CONFLICT, "assay.toml": f'[{HOOK}]\nexclude = ["old"]'})
        menu.git("sparse-checkout", "set", "--no-cone", "/other.txt")
        assert not (menu.root / "menu.txt").exists()
        assert menu.run(HOOK, *names).places == BOTH_MARKERS

    def test_an_exclude_that_matches_a_samples_name(self, menu):
        menu.write({"assay.toml": f'[{HOOK}]\nexclude = ["menu.txt", "a.*"]'})
        assert menu.run(HOOK, "--all-files").report["counts"] == {"files": 1, "excluded": 1}


def test_excluding_every_file_of_the_hooks_kind_is_unsound(menu):
    menu.commit({"a.py": "x = 1\n", "assay.toml": '[debug-statements]\nexclude = ["*.py"]'})
    assert menu.run("debug-statements", "a.py").code == 3


def test_no_file_of_the_hooks_kind_is_unsound(menu):
    assert menu.run("debug-statements", "--all-files").code == 3


@pytest.mark.parametrize(
    ("comment", "code"),
    [
        ("# assay: ignore[debugger]", 0),
        ("# noqa  # assay:ignore[other, debugger] on purpose", 0),
        ("# assay: ignore[other]", 1),
        ("# assay: ignore", 1),
        ("\n# assay: ignore[debugger]", 1),
    ],
)
def test_inline_suppression(repo, comment, code):
    done = repo.stage({"a.py": f"import pdb  {comment}\n"}).run("debug-statements")
    assert (done.code, done.report["counts"].get("suppressed", 0)) == (code, 1 - code)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "prefix"), [("assay.toml", ""), ("pyproject.toml", "tool.assay.")]
)
def test_settings_as_people_save_them(menu, name, prefix, encoding):
    menu.write({name: f'[{prefix}{HOOK}]\r\nexclude = ["menu.txt"]'.encode(encoding)})
    assert menu.run(HOOK, "--all-files").code == 0


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"assay.toml": f"[{HOOK}]\nexlude = []"}, ['"exlude"', 'did you mean "exclude"']),
        ({"assay.toml": "[conflict_marker]"}, [f'did you mean "{HOOK}"']),
        ({"assay.toml": f'[{HOOK}]\nexclude = "a"'}, ["exclude must be a list of strings"]),
        ({"assay.toml": f'[{HOOK}]\ndisable = ["conflict"]'}, ['mean "conflict-marker"']),
        ({"assay.toml": "\n[oops"}, ["assay.toml:2", "not valid TOML"]),
        ({"assay.toml": "", "pyproject.toml": "[tool.assay]"}, ["both", "keep one"]),
        ({"pyproject.toml": "[tool]\nassay = 1"}, ["pyproject.toml", "must be a table"]),
        ({f".assay/{HOOK}.toml": "format = 2"}, ["format 2", "update"]),
        ({f".assay/{HOOK}.toml": OWN_CONTROL.format("postive", "")}, ["one of input-parse"]),
        ({f".assay/{HOOK}.toml": OWN_CONTROL.format("vacuum", "") * 2}, ["rename one"]),
        (
            {f".assay/{HOOK}.toml": OWN_CONTROL.format("vacuum", "") + 'rule = "x"'},
            ["unknown rule"],
        ),
        ({f".assay/{HOOK}.toml": '[[control]]\nname = "a"\nkind = "vacuum"'}, ["no sample"]),
        (
            {f".assay/{HOOK}.toml": OWN_CONTROL.format("vacuum", "").replace("a.txt", "../a")},
            ["plain path"],
        ),
    ],
)
def test_bad_settings_name_the_file_and_the_remedy(menu, files, words):
    done = menu.write(files).assay("run", HOOK, "--all-files")
    assert done.code == 2
    assert [word for word in [*files, *words] if word not in done.output] == []


def test_a_fault_in_someone_elses_pyproject_is_not_ours(repo):
    assert repo.stage({"pyproject.toml": CONFLICT}).run(HOOK).code == 1


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["rn"],
        ["run"],
        ["run", "nope"],
        ["run", HOOK, "--nope"],
        ["run", HOOK, "--all-files", "a"],
    ],
)
def test_a_bad_command_line(menu, arguments):
    done = menu.assay(*arguments)
    assert (done.code, done.stdout) == (2, "")


@pytest.mark.parametrize(
    ("kind", "text", "code"),
    [
        ("positive", LONE_MARKER, 0),
        ("positive", "x", 3),
        ("vacuum", "x", 0),
        ("vacuum", LONE_MARKER, 3),
    ],
)
def test_the_users_own_controls(repo, kind, text, code):
    control = OWN_CONTROL.format(kind, "@").replace('"@"', f"'''\n{text}'''")
    done = repo.stage({f".assay/{HOOK}.toml": control}).run(HOOK)
    assert done.code == code  # and the sample in the control file is not itself reported
    assert [c["passed"] for c in done.report["controls"] if c["name"] == "ours"] == [code == 0]


def test_lifting_a_limitation_shows_its_cost_and_its_pair(menu):
    keys = 'category = "accepted-limitation"\npaired = "twin"\ncost = "more noise"\n'
    menu.write({f".assay/{HOOK}.toml": OWN_CONTROL.format("vacuum", LONE_MARKER) + keys})
    output = menu.assay("run", HOOK, "--all-files").output
    assert "costs: more noise" in output
    assert 'its pair is "twin"' in output


def test_a_disagreement_gives_no_verdict(menu):
    from assay.detectors.conflict_markers import HOOK as real

    def scan(inputs):
        yield from real.scan(inputs)
        if "other.txt" in inputs.paths:
            raise Disagreement("they differ")

    hook = Hook(HOOK, "", rules=real.rules, scan=scan)
    report = gate.run(hook, gate.Request(["menu.txt", "other.txt"], folder=menu.root))
    assert (report.exit_code, report.findings) == (7, None)


def test_list_names_every_hook_and_rule(repo):
    words = repo.assay("list").output.split()
    for hook in all_hooks():
        assert {hook.id, *(rule.id for rule in hook.rules)} <= set(words)


def test_the_python_api(menu):
    report = assay.run(HOOK, all_files=True, folder=menu.root)
    assert [(f.path, f.line) for f in report.findings] == [("menu.txt", 2), ("menu.txt", 6)]
    unsound = assay.run(HOOK, ["gone.txt"], folder=menu.root)
    assert (unsound.sound, unsound.findings, unsound.exit_code) == (False, None, 3)
    with pytest.raises(assay.UsageError, match="did you mean"):
        assay.run("conflict")


@pytest.mark.parametrize(
    ("hook_id", "words"),
    [
        ("frozen-metrics", "passes this hook's `files` filter (see docs/hooks/frozen-metrics.md)"),
        ("debug-statements", "is of a type that this hook reads (python)"),
    ],
)
def test_a_filter_that_selects_nothing_is_named_in_words(repo, hook_id, words):
    done = repo.commit({"notes.txt": "tea\n"}).assay("run", hook_id, "--all-files")
    assert (done.code, f"no tracked file {words}" in done.stdout) == (3, True), done
