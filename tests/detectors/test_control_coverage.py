import pytest
import tomli_w

from assay.checks.self_tests import self_test_line
from assay.gate.control import MISTAKE_CATEGORIES
from tests.support import findings_in

RULE = {"assay.toml": "[[rule]]\nid = 'r'\npattern = 'a'\nvacuum = ['b']\n"}
CONFIG = "repos:\n- repo: local\n  hooks:\n  - {id: lint, alias: lint-docs}\n"


def controls(*more, categories=MISTAKE_CATEGORIES, **top):
    listed = [*({"name": name, "category": name} for name in categories), *more]
    sample = {"kind": "vacuum", "files": {"a": "b"}}
    return tomli_w.dumps(top | {"control": [sample | control for control in listed]})


def limited(**keys):
    whole = {"paired": "old-mistake", "cost": "noise", "verified": "2026-12-01"} | keys
    keys = {key: value for key, value in whole.items() if value is not None}
    return RULE | {
        ".assay/r.toml": controls({"name": "x", "category": "accepted-limitation"} | keys)
    }


def found(files, **settings):
    return [f"{f.path} {f.rule}" for f in findings_in("control-coverage", files, settings=settings)]


@pytest.mark.parametrize(
    "files",
    [
        RULE | {".assay/r.toml": controls(), ".assay/README.md": "ours"},
        limited(),
        limited(paired="r-vacuum-1"),
        {".assay/debug-statements.toml": controls(categories=["old-mistake"])},
        {".pre-commit-config.yaml": CONFIG, ".assay/lint.toml": controls(covers=7)},
        {"lefthook.yml": "pre-commit: {commands: {a: {run: b}}}", ".assay/a.toml": controls()},
        {
            ".husky/pre-commit": "sh tools/check-tea.sh\n",
            "tools/check-tea.sh": "! grep -r tea src\n",
            ".assay/check-tea.toml": controls(),
        },
        {"a.py": "HOOK = Hook('tea', controls='.assay/tea.toml')", ".assay/tea.toml": controls()},
        {"a.py": "main(Hook('tea', controls=find()))", ".assay/tea.toml": controls()},
        {".pre-commit-config.yaml": CONFIG, ".assay/lint-docs.toml": controls()},
    ],
)
def test_must_stay_silent(files):
    assert found(files) == []


@pytest.mark.parametrize(
    ("files", "finding"),
    [
        (RULE, "assay.toml missing-category"),
        (
            {
                ".pre-commit-config.yaml": CONFIG,
                ".assay/lint.toml": controls(categories=["old-mistake"]),
            },
            ".assay/lint.toml missing-category",
        ),
        *(
            (limited(**{key: value}), ".assay/r.toml incomplete-limitation")
            for key, values in {
                "paired": [None, "x", "gone"],
                "cost": [None, " "],
                "verified": [None, "last week"],
            }.items()
            for value in values
        ),
        (RULE | {".assay/r.toml": controls(covers=2)}, ".assay/r.toml stale-contract"),
        (
            {"assay.toml": RULE["assay.toml"] + "version = 2", ".assay/r.toml": controls()},
            ".assay/r.toml stale-contract",
        ),
        ({".assay/doc-refs.toml": controls(covers=99)}, ".assay/doc-refs.toml stale-contract"),
        ({".assay/gone.toml": controls()}, ".assay/gone.toml orphan-controls"),
    ],
)
def test_findings(files, finding):
    assert found(files) == [finding]


def test_what_assay_learn_writes_blocks_nothing(repo):
    hook = "{id: no-tea, name: a, language: system, entry: sh no-tea.sh, files: txt}"
    config = f"repos:\n- repo: local\n  hooks:\n  - {hook}\n"
    files = {"no-tea.sh": '! grep -n "green tea" "$@"\n', "a.txt": "jam\n"}
    repo.commit({".pre-commit-config.yaml": config, **files}).assay("learn")
    report = repo.stage().run("control-coverage").report
    assert (report["counts"]["detectors"], report["findings"]) == (1, [])


def test_a_self_test_lists_the_limitations(repo):
    done = repo.commit(limited()).assay("run", "control-coverage", "--self-test")
    assert 'r holds the accepted limitation "x" open, paired with "old-mistake"' in done.output


def test_a_package_of_hooks():
    files = {
        "hooks/__init__.py": "",
        "hooks/new.py": "HOOK = Hook('new')",
        "hooks/old_one/__init__.py": "HOOK = Hook('old-one', version=2)",
        "hooks/old_one/helper.py": "",
        "controls/cases/old-one.toml": controls(covers=1),
        "controls/cases/old-one/more.toml": controls(covers=2, categories=["old-mistake"]),
        "controls/cases/gone.toml": controls(),
    }
    assert found(files, **{"hook-package": "hooks"}) == [
        "controls/cases/gone.toml orphan-controls",
        "controls/cases/old-one.toml stale-contract",
        "hooks/new.py missing-category",
    ]


@pytest.mark.parametrize(
    "place",
    [
        "'hooks/tea.toml'",
        "Path(__file__).with_suffix('.toml')",
        "pathlib.Path(__file__).resolve().with_name('tea.toml')",
        "HERE / 'tea.toml'",
        "Path(__file__).parents[1] / 'hooks' / 'tea.toml'",
        "os.path.join(os.path.dirname(__file__), '..', 'hooks', 'tea.toml')",
    ],
)
def test_the_control_file_that_a_hook_names(place):
    source = f"HERE = Path(__file__).parent\nHOOK = assay.Hook('a', version=2, controls={place})"
    files = {"hooks/tea.py": source, "hooks/tea.toml": controls()}
    assert found(files, **{"hook-package": "hooks"}) == ["hooks/tea.toml stale-contract"]


@pytest.mark.parametrize(
    "source", ["HOOK = Hook('a', controls=find('a'))", "HOOK = Hook(version=V)"]
)
def test_a_declaration_that_cannot_be_read(repo, source):
    repo.commit({"assay.toml": "[control-coverage]\nhook-package = 'h'", "h/a.py": source})
    done = repo.assay("run", "control-coverage")
    assert (done.code, "h/a.py: declares no hook whose" in done.output) == (3, True), done


@pytest.mark.parametrize(
    "text",
    [
        "# usage: check.sh --self-test",
        '  // if (args.includes("--self-test"))',
        'echo "usage: $0 [--self-test]"',
        'echo "usage: $0 (--all|--self-test) FILE"',
        "  --self-test   run the controls",
        "sh other.sh --self-test || exit 1",
        "out=$(sh other.sh --self-test)",
        'sh other.sh "--self-test"',
        'subprocess.run([sys.executable, other, "--self-test"])',
        'subprocess.run([\n    "other.py",\n    "--self-test",\n])',
        '[ "$1" = --self-test-all ]',
    ],
)
def test_no_self_test_of_its_own(text):
    assert self_test_line(text) == 0


@pytest.mark.parametrize(
    "text",
    [
        '[ "$1" = --self-test ]',
        '[[ $# -gt 0 && "${1:-}" == "--self-test" ]]',
        '[[ " $* " == *" --self-test "* ]]',
        '[ "x$1" = "x--self-test" ]',
        "[ --self-test = $1 ]",
        "  --self-test) run ;;",
        "  -t|--self-test) run ;;",
        '  "--self-test" | -t ) run ;;',
        'case "$1" in --self-test) run ;; esac',
        'if "--self-test" in sys.argv:',
        'if sys.argv[1:] == ["--self-test"]:',
        'parser.add_argument("-t", "--self-test", action="store_true")',
        'parser.add_argument(\n    "--self-test",\n)',
        "if (process.argv.includes('--self-test')) {",
        "case '--self-test':",
        "parseArgs({ options: { 'self-test': { type: 'boolean' } } })",
        'flag.Bool("self-test", false, "")',
        "if ($ARGV[0] eq '--self-test') {",
    ],
)
def test_a_self_test_of_its_own(text):
    assert self_test_line(text) > 0


@pytest.mark.parametrize(
    ("label", "text"),
    [("Straße", "STRASSE"), ("sınır", "SINIR"), ("iyi", "İYİ"), ("no hits", "test_no_hits")],
)
def test_labels_in_any_case(label, text):
    files = {"a.sh": f'[ "$1" = --self-test ] && {text}\n', "b.sh": "[ $1 = --self-test ]\n"}
    settings = {"detectors": ["*.sh"], "vacuum-labels": [label]}
    assert found(files, **settings) == ["b.sh no-vacuum-control"]


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("", "there is no [[rule]]"),
        ("detectors = ['scripts/*']", "matches no tracked file"),
        ("hook-package = 'hooks'", "holds no hook"),
        ("detectors = ['*.sh']\nvacuum-labels = ['test']", 'cause: vacuum-labels = ["test"]'),
    ],
)
def test_settings_that_leave_it_blind(repo, settings, words):
    repo.commit({"assay.toml": f"[control-coverage]\n{settings}\n", "tools/a.sh": "true\n"})
    done = repo.assay("run", "control-coverage")
    assert (done.code, words in done.stdout) == (3, True), done
