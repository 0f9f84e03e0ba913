"""The user's settings, from `assay.toml` or `[tool.assay]` in `pyproject.toml`."""

from __future__ import annotations

from assay.errors import Unreadable, UsageError
from assay.formats.toml import read_toml
from assay.gate.control_files import built_in_ids
from assay.gate.model import Setting
from assay.gate.schema import STRINGS, TABLE, TABLES, check_table, suggestion

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from assay.gate.model import Hook, Settings
    from assay.repo.tree import Tree

COMMON_SETTINGS = (
    Setting("enable", STRINGS, [], "rule ids to switch on"),
    Setting("disable", STRINGS, [], "rule ids to switch off"),
    Setting("exclude", STRINGS, [], "path globs to leave out"),
)
# `[[rule]]` stands at the top of the file, and reaches its hook as the setting `rule`.
RULES_KEY, RULES_HOOK = "rule", "custom-rules"


class SettingsFile:
    """What the user wrote, for all hooks. With no file, `path` is where one would go."""

    def __init__(self, path: str, tables: Mapping[str, Any]) -> None:
        self.path = path
        self.tables = tables

    def written_for(self, hook_id: str) -> dict[str, Any]:
        written = dict(self.tables.get(hook_id, {}))
        if hook_id == RULES_HOOK and RULES_KEY in self.tables:
            written[RULES_KEY] = [*self.tables[RULES_KEY], *written.get(RULES_KEY, ())]
        return written

    def place(self, hook_id: str) -> str:
        prefix = "tool.assay." if self.path == "pyproject.toml" else ""
        return f"{self.path} [{prefix}{hook_id}]"


def read_settings_file(tree: Tree, hook_id: str = RULES_HOOK) -> SettingsFile:
    try:
        own, shared = tree.find("assay.toml"), tree.find("pyproject.toml")
        # Most projects have no [tool.assay], and then a fault in pyproject.toml is not ours.
        tool = read_toml(shared).get("tool") if shared and shared.holds(b"assay") else None
        embedded = tool.get("assay") if isinstance(tool, dict) else None
        tables = read_toml(own) if own else embedded
    except Unreadable as error:
        raise UsageError(f"{error.cause}; {error.remedy}") from None
    if own and embedded is not None:
        raise UsageError(
            "settings are in both assay.toml and [tool.assay] of pyproject.toml; keep one"
        )
    path = "assay.toml" if embedded is None else "pyproject.toml"
    if tables is not None:
        check_table({"tool.assay": tables}, {"tool.assay": TABLE}, path)
        kinds = dict.fromkeys([*built_in_ids(), hook_id], TABLE) | {RULES_KEY: TABLES}
        if unknown := tables.keys() - kinds.keys():
            from assay.gate.own_hooks import own_hooks_among

            kinds |= dict.fromkeys(own_hooks_among(tree, unknown), TABLE)
        check_table(tables, kinds, path)
    return SettingsFile(path, tables or {})


def declared(hook: Hook) -> dict[str, Setting]:
    return {setting.name: setting for setting in (*COMMON_SETTINGS, *hook.settings)}


def parse_values(hook: Hook, written: Mapping[str, Any], where: str) -> dict[str, Any]:
    """The written values, checked, as the hook uses them."""
    settings = declared(hook)
    check_table(written, {name: setting.kind for name, setting in settings.items()}, where)
    values = {}
    for name, value in written.items():
        parse = settings[name].parse
        try:
            values[name] = parse(value) if parse else value
        except ValueError as error:
            raise UsageError(f"{where}: {name}: {error}") from None
    return values


def defaults(hook: Hook) -> dict[str, Any]:
    return {name: setting.default for name, setting in declared(hook).items()}


def settings_for(hook: Hook, source: SettingsFile) -> Settings:
    written, where = source.written_for(hook.id), source.place(hook.id)
    settings = defaults(hook) | parse_values(hook, written, where)
    for setting in hook.settings:
        if setting.required and setting.name not in written:
            raise UsageError(f"{where}: {setting.name} is not set; {setting.required}")
    rule_ids = [rule.id for rule in hook.all_rules(settings)]
    for key in ("enable", "disable"):
        for rule_id in settings[key]:
            if rule_id not in rule_ids:
                hint = suggestion(rule_id, rule_ids)
                raise UsageError(f'{where}: {key} names the unknown rule "{rule_id}"; {hint}')
    return settings
