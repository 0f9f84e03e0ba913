"""Where runs start: CI, hook configs, container builds and the `entry-points` setting."""

from __future__ import annotations

import ast
import posixpath
import re
from collections.abc import Iterator

from assay.checks import WORDS
from assay.checks.ci import POSIX, Job, Step, strings_in, table
from assay.detectors.unwired_guards import spawns
from assay.detectors.unwired_guards.calls import EVERYTHING, is_main_test
from assay.detectors.unwired_guards.checks import is_check_action
from assay.detectors.unwired_guards.context import Context
from assay.detectors.unwired_guards.guards import matching
from assay.detectors.unwired_guards.paths import join
from assay.detectors.unwired_guards.project import GIT_HOOK, LEFTHOOK, Project
from assay.detectors.unwired_guards.reach import Reach
from assay.detectors.unwired_guards.recipes import Recipes
from assay.detectors.unwired_guards.runners import KINDS, PACKAGE, PROJECT
from assay.detectors.unwired_guards.variables import command_lines
from assay.errors import Unreadable
from assay.formats.toml import read_toml
from assay.formats.yaml import listed, read_yaml
from assay.repo.text import File

_DOCKERFILE = re.compile(r"(?:.*/)?(?:[^/]*\.)?(?:Docker|Container)file(?:\.[\w-]+)?")
_HOOK_FOLDER = re.compile(r"(?:\.husky|\.?git[-_]?hooks|\.lefthook)/.*")
_READING_ACTIONS = re.compile(r"^actions/(?!github-script)|paths-filter|changed-files|lint|codeql")
_HOOK_KEYS = ["<lint-staged>", "<nano-staged>", "<husky>", "<simple-git-hooks>", "<gitHooks>"]


def explore(project: Project) -> Reach:
    """CI comes first, so that what it reaches is known as its own."""
    reach = Reach(project)
    recipes = Recipes(reach)
    reach.on_command = recipes.on_command
    for job in project.ci_jobs:
        for step in _with_actions(project, job, {job}):
            _step(reach, step, job)
            reach.finish()
            reach.step += 1
    for step in (step for job in project.hook_jobs for step in job.steps):
        _step(reach, step, None)
    for path in project.tracked:
        _other_root(reach, path)
    if "package.json" in project.tracked:
        recipes.run(PACKAGE, "package.json", _HOOK_KEYS, Context())
    _custom_rules(reach)
    for entry in project.scan.settings["entry-points"]:
        for path, function in matching(entry, project.tracked):
            _entry_point(recipes, path, function)
    reach.finish()
    return reach


def _with_actions(project: Project, job: Job, seen: set[Job]) -> Iterator[Step]:
    for step in job.steps:
        yield step
        if (action := project.action(step.uses)) and action not in seen:
            seen.add(action)
            yield from _with_actions(project, action, seen)


def _step(reach: Reach, step: Step, job: Job | None) -> None:
    lines = command_lines([step.folder], step.variables)
    folders = tuple(join("", "".join(line)) for line in lines)
    context = Context(
        folders, posixpath.dirname(step.place().path), step.variables, step.place, job
    )
    if re.match(r"(?:pre-commit/action|j178/prek-action)@", step.uses):
        arguments = step.inputs.get("extra_args", step.inputs.get("extra-args", "--all-files"))
        if step.inputs.get("install-only", "").lower() != "true":
            reach.script(f"pre-commit run {' '.join(arguments.split())}", context)
    elif "github-script" in step.uses:
        reach.javascript(step.inputs.get("script", ""), Context())
        reach.loosely(step.inputs.get("script", ""), context)
    elif step.uses and not _READING_ACTIONS.search(step.uses) and not is_check_action(step.uses):
        reach.strings(
            (v for key, v in step.inputs.items() if key not in WORDS["keys-without-commands"]),
            context,
        )
        for value in step.inputs.values() if step.uses[:2] == "./" else ():
            reach.on_command("make", ["make", *value.split()[:1]], Context(folders))
    reach.script(step.script, context)
    if any(shell.language != POSIX for shell in step.shells):
        reach.loosely(step.script, context)
        if "import " in step.script:
            reach.python.text(step.script, context)


def _other_root(reach: Reach, path: str) -> None:
    context = Context(("", posixpath.dirname(path)), posixpath.dirname(path))
    if _is_one_of("other-ci-files", path) or LEFTHOOK.fullmatch(path):
        # GitLab's own includes have been read as jobs.
        if path not in reach.project.sources or LEFTHOOK.fullmatch(path):
            for text in reach.project.read(path, _strings) or ():
                reach.script(re.sub(r"<<[\w. ]+>>|\$\{\{[^{}]*\}\}", "${_}", text), context)
    elif GIT_HOOK.fullmatch(path) or _HOOK_FOLDER.fullmatch(path):
        reach.file(path, context)
    elif _is_one_of("other-build-files", path):
        source = reach.project.text(path)
        reach.strings([*spawns.literals(source), *re.findall(r">([^<>\n]+)</", source)], context)
        reach.loosely(source if path.endswith(("Earthfile", ".txt")) else "", context)
    elif _DOCKERFILE.fullmatch(path):
        source = spawns.without_comments(reach.project.text(path)).replace("\\\n", " ")
        for line in re.findall(r"(?m)^(?:RUN|CMD|ENTRYPOINT|HEALTHCHECK|(?![A-Z]+ ))(.*)", source):
            reach.loosely(re.sub(r"--mount=\S+", "", line), context)


def _is_one_of(patterns: str, path: str) -> bool:
    return bool(re.fullmatch("|".join(WORDS[patterns]), path))


def _strings(file: File) -> list[str]:
    try:
        return list(strings_in(read_yaml(file), WORDS["keys-without-commands"]))
    except Unreadable:
        return file.text().splitlines()  # a template, which becomes YAML only later


def _custom_rules(reach: Reach) -> None:
    own, shared = (reach.project.read(path, read_toml) for path in ("assay.toml", "pyproject.toml"))
    settings = table(own) or table(shared, "tool", "assay")
    owners = [*listed(settings.get("rule")), *listed(table(settings, "custom-rules").get("rule"))]
    for keys in map(table, [*owners, settings.get("test-count")]):
        reach.script(str(keys.get("command", "")), Context())
        path, _, function = str(keys.get("function", "")).rpartition(":")
        reach.calls.call(path, function)


def _entry_point(recipes: Recipes, path: str, function: str) -> None:
    reach, name = recipes.reach, posixpath.basename(path)
    kinds = [kind for kind in KINDS if name in WORDS[f"{kind}-files"]]
    for kind in kinds:
        recipes.run(kind, path, [function or "*"], Context())
    if PROJECT in kinds:
        for script in table(reach.project.read(path, read_toml), "project", "scripts"):
            reach.command([script], Context())
    if function and not kinds:
        reach.calls.call(path, function)
    elif path.endswith(".py"):
        reach.file(path, Context())
        module = reach.python.module(path)
        if module and not any(map(_starts_work, module.tree.body)):
            reach.calls.call(
                path, EVERYTHING
            )  # a handler, which something outside imports and calls
    elif path.endswith((".yml", ".yaml", ".json")) and not kinds:
        for text in reach.project.read(path, _strings) or ():
            reach.script(text, Context())
    elif not kinds:
        reach.file(path, Context())
        if not path.endswith(".sh") and not reach.project.text(path).startswith("#!"):
            reach.loosely(reach.project.text(path), Context())


def _starts_work(node: ast.stmt) -> bool:
    if isinstance(node, ast.If):
        return is_main_test(node.test)
    return isinstance(node, ast.Expr | ast.Raise) and any(
        isinstance(inner, ast.Call) and isinstance(inner.func, ast.Name) for inner in ast.walk(node)
    )
