"""Each dialect against its real tool, or against the examples in its manual."""

import json
import shutil

import pytest

from assay.checks.filters import Files, Filter, passes
from assay.checks.globs import BadPattern, matches
from assay.gate.control import Control
from assay.repo.sample import Sample

NAMES = ["a.js", "B.JS", ".c.js", "lib/d.js", "lib/e.ts", "lib/deep/f.js", "web/lib/g.js"]
PLAIN = ["*.js", "**/*.js", "lib/*", "lib/**", "lib/**/*.js", "lib", "lib/", "*/*.js", "?.js"]
PLAIN += ["*.{js,ts}", "lib/*.[jt]s", "**/lib/*.js", "**.js", "d.js", "gone/**"]
EXTENDED = ["*.@(js|ts)", "lib/*.(js|ts)", "!(*.js)", "./lib/*.js", "!*.js", "./*.js"]
RECORD = "sh record.sh"


def files_of(names):
    return Files(Sample(Control("test", "positive", files=dict.fromkeys(names, ""))))


def ours(dialect, patterns):
    return {p: set(files_of(NAMES).select([Filter(dialect, [p])])) for p in patterns}


def recorded(repo, patterns, config, *command):
    """The files that a hook manager passes on for each pattern."""
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    repo.commit(config | {"record.sh": 'n=$1; shift; printf "%s\\n" "$@" >> .git/got-$n\n'})
    done = repo.stage(dict.fromkeys(NAMES, "tea\n")).call(*command)
    assert done.code == 0, done
    logs = {p: repo.root / ".git" / f"got-{n}" for n, p in enumerate(patterns)}
    texts = {p: log.read_text() if log.exists() else "" for p, log in logs.items()}
    return {p: set(text.replace(f"{repo.root}/", "").split()) for p, text in texts.items()}


def test_prek(repo):
    hooks = [
        {"id": f"h{n}", "name": "h", "language": "system", "entry": f"{RECORD} {n}"}
        | {"files": {"glob": pattern}}
        for n, pattern in enumerate(PLAIN)
    ]
    config = {".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})}
    assert recorded(repo, PLAIN, config, "prek", "run") == ours("prek", PLAIN)


@pytest.mark.parametrize(("dialect", "matcher"), [("lefthook", "gobwas"), ("doublestar",) * 2])
def test_lefthook(repo, dialect, matcher):
    jobs = [{"glob": p, "run": f"{RECORD} {n} {{staged_files}}"} for n, p in enumerate(PLAIN)]
    config = {"lefthook.json": json.dumps({"glob_matcher": matcher, "pre-commit": {"jobs": jobs}})}
    assert recorded(repo, PLAIN, config, "lefthook", "run", "pre-commit") == ours(dialect, PLAIN)


def test_lint_staged(repo):
    patterns = PLAIN + EXTENDED
    config = {
        ".lintstagedrc.json": json.dumps({p: f"{RECORD} {n}" for n, p in enumerate(patterns)})
    }
    assert recorded(repo, patterns, config, "lint-staged") == ours("lint-staged", patterns)


@pytest.mark.parametrize(
    ("dialect", "shell"),
    [("sh", ["dash"]), ("bash", ["bash"]), ("globstar", ["bash", "-O", "globstar"])],
)
def test_shells(repo, dialect, shell):
    if not shutil.which(shell[0]):
        pytest.skip(f"{shell[0]} is not installed")
    repo.write(dict.fromkeys(NAMES, ""))
    listed = {p: repo.call(*shell, "-c", f"echo {p}").stdout.split() for p in PLAIN}
    assert {p: {*listed[p]} & {*NAMES} for p in PLAIN} == ours(dialect, PLAIN)


def test_git(repo):
    repo.stage(dict.fromkeys(NAMES, ""))
    patterns = [*PLAIN, "/lib", "/*.js"]
    ignored = {p: set(repo.git("ls-files", "-ci", "-x", p).split()) for p in patterns}
    assert ignored == ours("gitignore", patterns)
    assert {p: set(repo.git("ls-files", p).split()) for p in PLAIN} == ours("pathspec", PLAIN)


@pytest.mark.parametrize(
    ("dialect", "patterns", "taken", "left"),
    [
        ("github", "*", "README.md", "docs/a.md"),
        ("github", "*.jsx?", "page.js page.jsx", "page.jsxx"),
        ("github", "v[0-9]+.md", "v1.md v12.md", "v.md"),
        ("github", "**", "all/the/files.md .github/a", ""),
        ("github", "**.js", "index.js src/js/app.js", "a.ts"),
        ("github", "docs/**.md", "docs/a.md docs/b/c.md", "a.md"),
        ("github", "docs**", "docs/a/b.md docs.md", "a/docs"),
        ("github", "docs/**/*.md", "docs/README.md docs/a/markdown/file.md", "a.md"),
        ("github", "**/README.md", "README.md js/README.md", ""),
        ("github", "**/*src/**", "a/src/app.js my-src/code/js/app.js", "a/b.js"),
        ("github", "*.md !README.md", "hello.md", "README.md docs/hello.md"),
        ("github", "*.md !README.md README*", "README.md README.doc", ""),
        ("github", "docs ./a.md *.{js,ts}", "", "docs/a.md a.md a.js"),
        ("github", "app/(shop)/** @types/**", "app/(shop)/a.ts @types/a.ts", "app/shop/a.ts"),
        ("gitlab", "docs/**/* *.{rb,py}", "docs/a docs/b/.c a.py", "lib/a.py"),
        ("gitlab", "docs/** lib/", "docs/a", "docs/b/c lib/a"),
        ("codeowners", "*.js apps/", "a/b.js x/apps/y/z", "apps"),
        ("codeowners", "docs/*", "docs/start.md", "docs/build/help.md a/docs/b.md"),
        ("codeowners", "**/logs /build/out/", "a/logs/b build/out/a/b", "a/build/out/b"),
        ("codeowners", "/app/[id]/", "app/[id]/page.ts", "app/i/page.ts"),
        ("gitlab-codeowners", "internal/README.md", "a/internal/README.md", "README.md"),
        ("gitlab-codeowners", "/docs/ /lib", "docs/a/b.md", "a/docs/b.md lib/a"),
        ("picomatch", "**/?(*.)+(spec|test).[jt]s?(x)", "test.js a/b.spec.tsx", "a/latest.js"),
        ("regex", r"\.py$", "a/b.py", "a.pyi"),
    ],
)
def test_documented_rules(dialect, patterns, taken, left):
    names = [*taken.split(), *left.split()]
    assert [name for name in names if matches(dialect, patterns.split(), name)] == taken.split()
    assert files_of(names).select([Filter(dialect, patterns.split())]) == sorted(taken.split())


def test_a_file_must_pass_each_filter_in_its_own_folder():
    filters = [Filter("regex", exclude=["deep"]), Filter("sh", ["*"], folder="lib", types=["ts"])]
    assert files_of(NAMES).select(filters) == ["lib/e.ts"]
    assert not passes(filters[1], "a.js")


@pytest.mark.parametrize(("dialect", "pattern"), [("regex", "("), ("bash", "{1..9999}")])
def test_a_pattern_that_cannot_be_read_is_refused(dialect, pattern):
    with pytest.raises(BadPattern):
        matches(dialect, [pattern], "a")
