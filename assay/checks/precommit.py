"""The configs of pre-commit and prek as they are written, without fetching any hook repository."""

from __future__ import annotations

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from assay.checks.filters import Filter, passes
from assay.checks.managers.model import FACTS, LOCAL, PRE_COMMIT, PREK, HookFiles, Read
from assay.checks.managers.model import ConfiguredHook as ConfiguredHook
from assay.errors import Unreadable
from assay.formats.yaml import Table, listed, read_yaml
from assay.gate.control_files import built_in_ids
from assay.repo.globs import Globs
from assay.repo.text import File
from assay.repo.tree import Tree

CONFIG_PATH = ".pre-commit-config.yaml"
CONFIG_NAMES = ("prek.toml", CONFIG_PATH, ".pre-commit-config.yml")  # in prek's order
OUR_STAGES = ("pre-commit", "pre-merge-commit", "pre-push", "manual")
ONLY_BY_NAME = "only a command that names this config reads it"
ONLY_BY_PREK = "only prek reads a config below the root, and nothing here speaks of prek"
_OLD_STAGE_NAMES = {"commit": "pre-commit", "push": "pre-push", "merge-commit": "pre-merge-commit"}
_ANY_CONFIG = (
    r"(?!\.github/workflows/)(?:.*/)?(?:prek[^/]*\.toml|[^/]*pre-?commit(?!-hooks)[^/]*\.ya?ml)"
)
_NEAR_THE_ROOT = re.compile(r"(?!.*(?:test|example|template|workflows))(?:[^/]+/){0,2}[^/]+\.ya?ml")
_SHARED_ID = "debug-statements"  # pre-commit-hooks has one too


class Config(NamedTuple):
    """`manager` is prek if only prek can run it. `filters` stand before those of each hook."""

    path: str
    keys: Table
    hooks: list[ConfiguredHook]
    manager: str = PRE_COMMIT
    folder: str = ""
    filters: tuple[Filter, ...] = ()

    def names(self) -> list[str]:
        """Each id and alias by which a hook can be called."""
        return [name for hook in self.hooks for name in hook.names]

    def selects(self, path: str, hook: ConfiguredHook | None = None) -> bool:
        """Whether `files` and `exclude`, at the top and on the hook, let this path through."""
        return all(passes(each, path) for each in (hook.filters if hook else self.filters))


def stage_names(stages: object) -> list[str]:
    """A list of stages, under their present names."""
    listed = stages if isinstance(stages, list) else []
    return [_OLD_STAGE_NAMES.get(str(stage), str(stage)) for stage in listed]


def is_our_repo(repo: str, ids: Sequence[str]) -> bool:
    """Whether these hooks come from this project, by whatever URL, fork or path."""
    is_ours = set(ids) <= set(built_in_ids()) and set(ids) != {_SHARED_ID}
    return repo != LOCAL and ("assay" in repo or is_ours)


def read_config(tree: Tree) -> Config | None:
    """The config at the root."""
    file = next(filter(None, map(tree.find, CONFIG_NAMES)), None)
    return parse_config(file) if file else None


def root_config(tree: Tree, read: Read) -> Config | None:
    """The same, where `read` decides what an unreadable file means."""
    name = next(filter(tree.exists, CONFIG_NAMES), "")
    config: Config | None = (
        read(name, parse_config) if name in tree.tracked() else read_config(tree)
    )
    return config


def installed_stages(config: Config) -> list[str]:
    """The git hooks that a plain `install` sets up."""
    return stage_names(config.keys.get("default_install_hook_types")) or ["pre-commit"]


def read_configs(tree: Tree) -> list[Config]:
    """The root's config, those of prek's workspace, and those that wait for `-c`."""
    return _configs(HookFiles(tree))


def hooks(files: HookFiles) -> Iterator[ConfiguredHook]:
    from assay.checks.managers.commands import own_script, scripts_named

    for config in _configs(files):
        for hook in config.hooks:
            scripts = scripts_named(hook.command, hook.folder) if hook.repo == LOCAL else ()
            yield hook._replace(script=own_script(scripts, files.tree))


def _configs(files: HookFiles) -> list[Config]:
    root = root_config(files.tree, files.read)
    # `-c` takes a file of any name.
    near = (p for p in files.tracked if p.endswith("ml") and _NEAR_THE_ROOT.fullmatch(p))
    others = [*files.named(_ANY_CONFIG), *(path for path in near if files.holds(path, b"repos:"))]
    others = [path for path in dict.fromkeys(others) if not root or path != root.path]
    members = _workspace(files, others)
    uses_prek = members and root and (root.manager == PREK or _speaks_of_prek(files))
    configs = [root] if root else []
    for path in others:
        with suppress(Unreadable):  # a template, or no config at all
            folder = posixpath.dirname(path) if path in members else ""
            config = parse_config(files.tree.require(path), folder)
            idle = ONLY_BY_NAME if not folder else "" if uses_prek else ONLY_BY_PREK
            configs.append(config._replace(hooks=[h._replace(idle=idle) for h in config.hooks]))
    return [_in_workspace(config, configs) for config in configs] if uses_prek else configs


def _workspace(files: HookFiles, paths: Sequence[str]) -> set[str]:
    """The config that prek would find in each folder."""
    by_folder = {
        posixpath.dirname(path): path
        for name in reversed(CONFIG_NAMES)
        for path in paths
        if path.endswith(f"/{name}") and not re.search(r"(?:^|/)\.[^/]*/", path)
    }
    members = set(by_folder.values())
    for path in files.named(r"(?:.*/)?\.prekignore") if members else ():
        start, ignored = path.removesuffix(".prekignore"), Globs(files.read(path, _lines) or ())
        members -= {p for p in members if p.startswith(start) and p[len(start) :] in ignored}
    return members


def _lines(file: File) -> list[str]:
    return list(file.lines())


def _speaks_of_prek(files: HookFiles) -> bool:
    paths = filter(FACTS.pattern("set-up-files").fullmatch, files.tracked)
    return any(files.holds(path, b"prek") for path in paths)


def _in_workspace(config: Config, configs: Sequence[Config]) -> Config:
    """The root's filters hold for every project, and an orphan keeps its files to itself."""
    start = f"{config.folder}/" if config.folder else ""
    inner = (c for c in configs if c.folder.startswith(start) and c.folder != config.folder)
    orphans = [f"^{re.escape(other.folder)}/" for other in inner if other.keys.get("orphan")]
    outer = configs[0].filters if config.folder else ()
    outer += (Filter("regex", exclude=orphans),) if orphans else ()
    hooks = [hook._replace(filters=outer + hook.filters) for hook in config.hooks]
    return config._replace(filters=outer + config.filters, hooks=hooks)


def parse_config(file: File, folder: str = "") -> Config:
    if file.path.endswith(".toml"):
        from assay.checks.managers.located_toml import read_located_toml

        top = read_located_toml(file)
    else:
        top = next(iter(read_yaml(file, old_booleans=True)), Table())
    repos = [
        (str(repo.get("repo")), _tables(repo, "hooks", file.path))
        for repo in _tables(top, "repos", file.path)
    ]
    tables = [top, *(keys for _, entries in repos for keys in entries)]
    is_prek = bool(folder) or file.path.endswith(".toml") or "builtin" in dict(repos)
    manager = PREK if is_prek or any(map(_needs_prek, tables)) else PRE_COMMIT
    filters = (Filter("regex", folder=folder),) if folder else ()
    config = Config(file.path, top, [], manager, folder)
    config = config._replace(filters=(*filters, *_filters(config, top)))
    for repo, entries in repos:
        is_ours = is_our_repo(repo, [str(keys.get("id")) for keys in entries])
        config.hooks.extend(_hook(config, repo, keys, is_ours) for keys in entries)
    return config


def _tables(parent: object, key: str, path: str) -> list[Table]:
    items = parent.get(key) if isinstance(parent, Table) else None
    if not isinstance(items, list) or not all(isinstance(item, Table) for item in items):
        manager = PREK if path.endswith(".toml") else PRE_COMMIT
        remedy = f"correct it until `{manager} validate-config` accepts it"
        raise Unreadable(path, f"has no list of `{key}`", remedy, getattr(parent, "line", None))
    return items


def _needs_prek(keys: Table) -> bool:
    has_globs = any(isinstance(keys.get(key), dict) for key in ("files", "exclude"))
    return has_globs or not FACTS["prek-keys"].isdisjoint(keys)


def _filters(config: Config, keys: Table) -> Iterator[Filter]:
    base = Filter("regex", folder=config.folder, path=config.path)
    for key in filter(keys.get, ("files", "exclude")):
        value, own = keys[key], base._replace(line=keys.lines.get(key, keys.line), key=key)
        if isinstance(value, dict) and "glob" in value:
            own, patterns = own._replace(dialect="prek"), list(map(str, listed(value["glob"])))
        else:
            try:
                patterns = [re.compile(value).pattern]
            except (re.error, TypeError) as error:
                cause = f"`{key}` is not a regular expression: {error}"
                raise Unreadable(config.path, cause, "correct it", own.line) from None
        yield own._replace(include=patterns) if key == "files" else own._replace(exclude=patterns)
    names = ("types", "types_or", "exclude_types")
    if key := next(filter(keys.get, names), ""):
        types, types_or, barred = (list(map(str, listed(keys.get(name)))) for name in names)
        own = base._replace(line=keys.lines.get(key, keys.line), key=key)
        yield own._replace(types=types, types_or=types_or, exclude_types=barred)


def _hook(config: Config, repo: str, keys: Table, is_ours: bool) -> ConfiguredHook:
    hook_id, line = str(keys.get("id")), keys.lines.get("id", keys.line)
    published = FACTS.table("manifest-stages").get(hook_id, "").split() if repo != LOCAL else []
    published = published or list(OUR_STAGES if is_ours else ())
    stages = stage_names(keys.get("stages")) or published
    shell = FACTS.data["prek-shells"].get(str(keys.get("shell")), keys.get("shell") or "")
    entry_line = getattr(keys.get("entry"), "line", keys.lines.get("entry"))
    hook = ConfiguredHook(
        repo,
        hook_id,
        line,
        keys,
        manager=config.manager,
        path=config.path,
        command=str(keys.get("entry", "")) if shell else _command(hook_id, keys),
        command_line=entry_line or keys.lines.get("args", line),
        shell=tuple(str(shell).split()),
        stages=tuple(stages or stage_names(config.keys.get("default_stages"))),
        folder=config.folder,
        takes_files=keys.get("pass_filenames") is not False,
    )
    may_be_empty = always_runs(hook) or keys.get("language") == "fail"
    filters = (*config.filters, *_filters(config, keys))
    return hook._replace(filters=tuple(f._replace(may_be_empty=may_be_empty) for f in filters))


def always_runs(hook: ConfiguredHook) -> bool:
    return bool(hook.keys.get("always_run", hook.repo != LOCAL and hook.id in FACTS["always-run"]))


def _command(hook_id: str, keys: Table) -> str:
    """The entry of a published hook is not known, so its id stands for it."""
    if keys.get("language") in ("fail", "pygrep"):
        return ""
    entry = str(keys.get("entry", FACTS.data["manifest-entries"].get(hook_id, hook_id)))
    try:
        words = shlex.split(entry)
    except ValueError:
        words = entry.split()
    return shlex.join([*words, *map(str, listed(keys.get("args")))])
