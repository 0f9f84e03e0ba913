"""Hooks that are one script or one command: tracked git hooks, husky's and simple-git-hooks'."""

from __future__ import annotations

import shlex
from collections.abc import Iterator
from functools import partial

from assay.checks.launchers import SHELLS, program, unwrap
from assay.checks.managers.commands import own_script, scripts_named, stem
from assay.checks.managers.config_files import as_table, line_of, read_config_file
from assay.checks.managers.model import (
    FACTS,
    GIT,
    HUSKY,
    LOCAL,
    SIMPLE_GIT_HOOKS,
    ConfiguredHook,
    HookFiles,
)
from assay.checks.releases import release_of
from assay.formats.yaml import Table
from assay.repo.text import File
from assay.repo.tree import Tree

# With a suffix it is no hook until something installs it, so its folder must say that it is one.
_SCRIPT = (
    r"(?!(?:.*/)?(?:\.claude|\.husky/_|\.lefthook|docs?)/)(?:(?:.*/)?{git-hooks}"
    r"|(?:.*/)?(?:\.husky|\.?git[-_]?hooks|\.?hooks|scripts)/{git-hooks}\.(?:sh|bash|py|[cm]?js|rb))"
)
_HUSKY_4 = r"\.huskyrc(?:\.json|\.ya?ml|\.c?js)?|husky\.config\.c?js"
_SIMPLE = r"\.?simple-git-hooks\.(?:json|[cm]?js)"


def hooks(files: HookFiles) -> Iterator[ConfiguredHook]:
    for path in files.named(FACTS.expanded(_SCRIPT)):
        yield from filter(None, [files.read(path, _script)])
    has_hooks = files.holds("package.json", b"husky", b"simple-git-hooks", b"gitHooks")
    package = as_table(files.read("package.json", read_config_file) if has_hooks else None)
    listed = partial(_listed, files)
    version = husky_version(files.tree, "") if has_hooks else 0
    idle = f"husky {version} reads only the scripts in .husky/" if version > 4 else ""
    yield from listed(HUSKY, "package.json", as_table(package.get("husky")).get("hooks"), idle)
    for path in files.named(_HUSKY_4):
        yield from listed(
            HUSKY, path, as_table(files.read(path, read_config_file)).get("hooks"), idle
        )
    for key in (SIMPLE_GIT_HOOKS, "gitHooks"):
        yield from listed(SIMPLE_GIT_HOOKS, "package.json", package.get(key))
    for path in files.named(_SIMPLE):
        yield from listed(SIMPLE_GIT_HOOKS, path, files.read(path, read_config_file))


def husky_version(tree: Tree, folder: str) -> int:
    """The major version, or 0 where none is known."""
    return int(release_of(tree, HUSKY, folder) or 0)


def _script(file: File) -> ConfiguredHook:
    source, name = file.text(), stem(file.path)
    shell = unwrap(source.partition("\n")[0][2:].split()) if source.startswith("#!") else ["sh"]
    is_shell = file.path.endswith((name, "sh")) and program("".join(shell[:1])) in SHELLS
    is_husky = f"/{file.path}".endswith(f"/.husky/{name}")
    if is_husky and is_shell:
        shell = ["sh", "-e"]  # whatever its first line says
    return ConfiguredHook(
        LOCAL,
        name,
        1,
        Table(),
        manager=HUSKY if is_husky else GIT,
        path=file.path,
        command=source if is_shell else shlex.quote(f"./{file.path}"),
        shell=(program(shell[0]), *shell[1:]) if is_shell else (),
        stages=(name,),
        script=file.path,
    )


def _listed(
    files: HookFiles, manager: str, path: str, written: object, idle: str = ""
) -> Iterator[ConfiguredHook]:
    keys = as_table(written)
    for stage, command in keys.items():
        if stage in FACTS["git-hooks"] and isinstance(command, str):
            line = line_of(keys, stage)
            yield ConfiguredHook(
                LOCAL,
                stage,
                line,
                Table(line),
                manager=manager,
                path=path,
                command=command,
                command_line=line,
                shell=("sh",),
                stages=(stage,),
                script=own_script(scripts_named(command), files.tree),
                idle=idle,
            )
