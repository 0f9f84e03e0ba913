"""pygrep hooks, rewritten as `[[rule]]` drafts."""

from __future__ import annotations

from collections.abc import Collection, Iterator

import tomli_w

from assay.checks.precommit import Config, ConfiguredHook

_OPTIONS = {"-i": "ignore-case", "--ignore-case": "ignore-case"}
_OPTIONS |= {"--multiline": "multiline", "--negate": "negate"}


def drafts(config: Config, existing_ids: Collection[str], table: str) -> Iterator[str]:
    for hook in config.hooks:
        if hook.keys.get("language") == "pygrep" and hook.id not in existing_ids:
            yield (
                f"[[{table}]]\n{_keys(hook)}"
                "positive = []  # add text that it must report\n"
                "vacuum = []  # add similar text that it must not\n"
            )


def _keys(hook: ConfiguredHook) -> str:
    keys = hook.keys
    rule: dict[str, object] = {"id": hook.id, "message": str(keys.get("name", hook.id))}
    rule["pattern"] = str(keys.get("entry", ""))
    rule |= {_OPTIONS[flag]: True for flag in keys.get("args") or () if flag in _OPTIONS}
    rule |= {key: str(keys[key]) for key in ("files", "exclude") if keys.get(key)}
    for key in ("types", "types_or"):
        if keys.get(key):
            rule[key.replace("_", "-")] = [str(tag) for tag in keys[key]]
    return tomli_w.dumps(rule)
