"""Renders Nunjucks templates in Jinja2's sandbox, with JavaScript's spelling and bounded work.

The sandbox keeps a template away from Python, but not from filling memory or looping for hours.
So only known constructs are let in, and each one that can repeat or grow spends from a budget.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from assay.detectors.prompt_echo.evals import WORDS
from assay.detectors.prompt_echo.evals.references import Unknowable

if TYPE_CHECKING:
    from jinja2 import Template, nodes

BUDGET = 20_000_000  # characters, for one rendering
STEP_COST = 200
UNSUPPORTED = "a template feature that the sandbox lacks"

_METHODS = {"toUpperCase": "upper", "toLowerCase": "lower", "trim": "trim"}
_UNCLOSED_TAG = re.compile(r"\{%[^%]*\Z|\{\{[^}]*\Z|\{#[^#]*\Z")


def as_text(value: object) -> str:
    """A value as JavaScript prints it. One that could not be loaded says so when it is used."""
    if isinstance(value, Unknowable):
        raise Unknowable(*value.args)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        return ",".join(map(as_text, value))
    if isinstance(value, dict):
        return "[object Object]"
    return "" if value is None else str(value)


def render(source: str, variables: Mapping[str, object]) -> str:
    """Raises `Unknowable` for a template that cannot be rendered here."""
    if "{" not in source or not re.search(r"\{[{%#]", source):
        return source
    template, names = _compile(source)
    if isinstance(template, str):
        return template
    used = {name: variables[name] for name in names if name in variables}
    for value in used.values():
        if isinstance(value, Unknowable):
            raise Unknowable(*value.args)
    _sandbox().left = BUDGET
    try:
        return template.render(used)
    except Unknowable:
        raise
    except Exception:  # JavaScript lets through much that Python raises on
        raise Unknowable(UNSUPPORTED) from None


def names_in(source: str) -> frozenset[str]:
    """The variables that a template uses. Raises `Unknowable`."""
    return _compile(source)[1]


def _spend(amount: int) -> None:
    sandbox = _sandbox()
    sandbox.left -= amount + STEP_COST
    if sandbox.left < 0:
        raise Unknowable("too much template work")


def _printed(value: object) -> str:
    text = as_text(value)
    _spend(len(text))
    return text


def _each(values: Any, cost: int, pairs: bool) -> Iterator[object]:
    if isinstance(values, dict):
        values = values.items() if pairs else ()
    for value in values or ():
        _spend(cost)
        yield value


def _range(*bounds: float) -> list[int]:
    numbers = range(*map(int, bounds))
    _spend(len(numbers) * STEP_COST)
    return list(numbers)


def _join(values: Any, separator: object = "", attribute: str | None = None) -> str:
    between = as_text(separator)
    chosen = (value[attribute] if attribute else value for value in values or ())
    return between.join(map(_printed, _each(chosen, len(between), False)))


def _replace(value: object, old: object, new: object) -> str:
    text, old, new = as_text(value), as_text(old), as_text(new)
    _spend(text.count(old) * len(new))
    return text.replace(old, new)


def _dump(value: object, indent: int | None = None) -> str:
    if not isinstance(value, str | int | float | list | dict | None):
        return ""
    indent = min(int(indent), 10) if indent else None
    separators = (",", ": " if indent else ":")
    return json.dumps(value, ensure_ascii=False, indent=indent, separators=separators)


def _metered(function: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **keywords: Any) -> Any:
        result = function(*arguments, **keywords)
        _spend(sum(len(v) for v in (*arguments, result) if isinstance(v, str | list)))
        return result

    call.__dict__.update(getattr(function, "__dict__", {}))  # how Jinja2 calls it
    return call


@cache
def _sandbox() -> Any:
    from jinja2 import ChainableUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    class Sandbox(ImmutableSandboxedEnvironment):
        intercepted_binops = frozenset("+-*/%")
        left = BUDGET

        def getitem(self, obj: Any, argument: Any) -> Any:
            if argument == "length" and isinstance(obj, str | list):
                return len(obj)
            if isinstance(obj, dict):
                return obj.get(as_text(argument), self.undefined())
            if isinstance(obj, str | list) and not isinstance(argument, int):
                return self.undefined()
            return super().getitem(obj, argument)

        def getattr(self, obj: Any, attribute: str) -> Any:
            return self.getitem(obj, attribute)

        def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
            if operator == "+" and (isinstance(left, str) or isinstance(right, str)):
                return _printed(left) + _printed(right)
            return super().call_binop(context, operator, float(left), float(right))

    sandbox = Sandbox(
        undefined=ChainableUndefined, finalize=_printed, keep_trailing_newline=True, optimized=False
    )
    filters = {name: sandbox.filters[name] for name in WORDS["filters"]}
    filters |= {"join": _join, "replace": _replace, "dump": _dump, "load": json.loads}
    filters |= {"safe": lambda value: value, "string": as_text, "_each": _each}
    sandbox.filters = {name: _metered(function) for name, function in filters.items()}
    sandbox.globals = {"range": _range, "null": None}
    sandbox.tests = {name: sandbox.tests[name] for name in WORDS["tests"]}
    return sandbox


@lru_cache(maxsize=256)
def _compile(source: str) -> tuple[Template | str, frozenset[str]]:
    """The template and the names that it reads. Text with a tag left open is no template."""
    from jinja2 import TemplateError, nodes

    try:
        tree = _sandbox().parse(source.replace("{% elseif ", "{% elif "))
        names = frozenset(name.name for name in tree.find_all(nodes.Name))
        return _sandbox().from_string(_tamed(tree, len(source))), names
    except (TemplateError, RecursionError, SyntaxError, ValueError):
        if any(_UNCLOSED_TAG.match(source, max(source.rfind(t), 0)) for t in ("{%", "{{", "{#")):
            return source, frozenset()
        raise Unknowable(UNSUPPORTED) from None


def _tamed(node: Any, size: int) -> Any:
    """The syntax tree with only known constructs, and with its loops and joins metered."""
    from jinja2 import nodes

    if isinstance(node, list):
        return [_tamed(item, size) for item in node]
    if not isinstance(node, nodes.Node):
        return node
    if type(node).__name__ not in WORDS["constructs"] or _can_grow_unmetered(node):
        raise Unknowable(UNSUPPORTED)
    for field, child in node.iter_fields():
        setattr(node, field, _tamed(child, size))
    if isinstance(node, nodes.For):
        node.iter = _filter(node.iter, "_each", size, isinstance(node.target, nodes.Tuple))
    elif isinstance(node, nodes.Concat):
        node.nodes = [_filter(part, "string") for part in node.nodes]
    elif isinstance(node, nodes.Call) and isinstance(node.node, nodes.Getattr):
        name = _METHODS.get(node.node.attr, node.node.attr)
        return nodes.Filter(node.node.node, name, node.args, [], None, None, lineno=node.lineno)
    return node


def _can_grow_unmetered(node: nodes.Node) -> bool:
    """A list that holds a variable can hold itself twice, and so double with every line."""
    from jinja2 import nodes

    if isinstance(node, nodes.List | nodes.Dict | nodes.Tuple):
        return any(name.ctx == "load" for name in node.find_all(nodes.Name))
    if isinstance(node, nodes.Call | nodes.Filter | nodes.Test):
        return bool(node.dyn_args or node.dyn_kwargs)
    return bool(getattr(node, "recursive", False))


def _filter(node: nodes.Node, name: str, *arguments: object) -> nodes.Filter:
    from jinja2 import nodes

    constants = [nodes.Const(argument, lineno=node.lineno) for argument in arguments]
    return nodes.Filter(node, name, constants, [], None, None, lineno=node.lineno)
