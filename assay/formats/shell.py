"""Shell scripts, as chains of pipelines of commands."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

OUTPUT = "${__output}"  # stands in a word for what a command substitution prints
ROOT = "/__repository__"  # stands for what `git rev-parse --show-toplevel` prints
_DIRNAME = re.compile(r"\$\{(0|BASH_SOURCE)(?:\[0\])?%/\*\}")
# The shell needs no `;` in `fi done`, but the grammar does.
_TWO_ENDS = rb"(\b(?:fi|done|esac)|\))(?=(?:[ \t]|\\\n)++(?:fi|done|esac)\b|(?<!\))[ \t]++\})"
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_OPERATORS = {"&&": "&&", "||": "||", "|": "|", "|&": "|", "!": "!"}
_JOINING = ("list", "pipeline", "negated_command")
_KINDS = {
    "if_statement": "if",
    "case_statement": "case",
    "for_statement": "for",
    "c_style_for_statement": "for",
    "while_statement": "while",
    "subshell": "subshell",
    "function_definition": "function",
    "compound_statement": "group",
    "do_group": "group",
    "ERROR": "group",
}
_SIMPLE = ("command", "declaration_command", "test_command", "unset_command")
_ASSIGNMENTS = ("variable_assignment", "variable_assignments")
_STATEMENTS = {*_KINDS, *_JOINING, *_SIMPLE, *_ASSIGNMENTS, "redirected_statement"}


class Quoted(str):
    """A word with quotes, and no wildcard outside them: the shell hands it on as it is."""


def is_quoted(word: str) -> bool:
    return isinstance(word, Quoted)


@dataclass(eq=False)
class Command:
    """A simple command, or a compound one of some `kind`. Lines count from 0.

    Words have lost their quotes and keep their `$variables`. An `if` has one body for each of its
    conditions, and one more for `else`.
    """

    line: int
    kind: str = "simple"
    words: list[str] = field(default_factory=list)
    assigns: dict[str, list[str]] = field(default_factory=dict)
    reads: list[str] = field(default_factory=list)
    writes: list[str] = field(default_factory=list)
    document: str = ""
    name: str = ""  # of a function
    conditions: list[Block] = field(default_factory=list)
    bodies: list[Block] = field(default_factory=list)
    substitutions: list[Block] = field(default_factory=list)

    @cached_property
    def whole(self) -> list[Command]:
        blocks = (*self.substitutions, *self.conditions, *self.bodies)
        return [self, *(inner for block in blocks for inner in commands_in(block))]

    def text(self) -> str:
        values = (value for values in self.assigns.values() for value in values)
        return " ".join([*self.words, *values, *self.reads, self.document])


@dataclass(eq=False)
class Pipeline:
    """`operator` joins it to the pipeline before: `&&`, `||`, or nothing for the first."""

    operator: str = ""
    negated: bool = False
    commands: list[Command] = field(default_factory=list)


@dataclass(eq=False)
class Chain:
    pipelines: list[Pipeline]
    background: bool = False


Block = list[Chain]


class ShellScript(NamedTuple):
    """The grammar errs on some valid scripts. One that is not `whole` may have lost commands."""

    block: Block
    whole: bool = True


@cache
def _parser() -> Parser:
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


@cache
def read_shell(source: str) -> ShellScript:
    """The same text always gives the same commands, which readers use as keys."""
    data = source.replace("\r\n", "\n").encode(errors="replace") + b"\n"
    root = _parser().parse(data).root_node
    if root.has_error and (mended := re.sub(_TWO_ENDS, rb"\1;", data)) != data:
        root = _parser().parse(mended).root_node
    try:
        return ShellScript(_block(root.children), _is_whole(root))
    except RecursionError:
        return ShellScript([], whole=False)


def _is_whole(node: Node) -> bool:
    """The grammar errs on some expansions, such as `$((10#$n))`, which loses no command."""
    if not node.has_error:
        return True
    if node.type in ("expansion", "arithmetic_expansion") and b"\n" not in (node.text or b""):
        return not node.children[-1].is_missing
    is_inside = any(child.has_error for child in node.children)
    return is_inside and not node.is_error and all(map(_is_whole, node.children))


def commands_in(block: Block) -> Iterator[Command]:
    """Every command at any depth, in the order of the text."""
    for chain in block:
        for pipeline in chain.pipelines:
            for command in pipeline.commands:
                yield from within(command)


def within(command: Command) -> Sequence[Command]:
    """The command, and then all that it holds."""
    return command.whole if command.bodies or command.substitutions else (command,)


def runs_arguments(command: Command) -> bool:
    return command.words[:1] in (["$@"], ["${@}"], ["$*"])


def _block(nodes: Iterable[Node]) -> Block:
    block: Block = []
    for node in nodes:
        if node.type == "&" and block:
            block[-1].background = True
        elif node.type in _STATEMENTS and (chain := _chain(node)).pipelines:
            block.append(chain)
    return block


def _chain(node: Node) -> Chain:
    pipelines = [Pipeline()]
    for token in _tokens(node):
        if isinstance(token, Command):
            pipelines[-1].commands.append(token)
        elif token == "!":
            pipelines[-1].negated = True
        elif token != "|":
            pipelines.append(Pipeline(token))
    return Chain([pipeline for pipeline in pipelines if pipeline.commands])


def _tokens(root: Node) -> list[Command | str]:
    """Commands and operators in a row, as the grammar groups `a && b 2>&1 | c` wrongly."""
    tokens: list[Command | str] = []
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type in _OPERATORS:
            tokens.append(_OPERATORS[node.type])
        elif node.type in (*_JOINING, "redirected_statement"):
            pending += reversed(node.children)
        elif node.type.endswith("_redirect"):
            if tokens and isinstance(tokens[-1], Command):
                _redirect(tokens[-1], node)
            if node.type == "heredoc_redirect":  # the rest of its line hangs below it
                pending += reversed(node.children)
        elif node.type in _STATEMENTS:
            tokens.append(_compound(node) if node.type in _KINDS else _simple(node))
    return tokens


def _redirect(command: Command, node: Node) -> None:
    if node.type == "heredoc_redirect":
        command.document = "".join(_text(n) for n in node.children if n.type == "heredoc_body")
        command.words += (_word(n, command) for n in node.children_by_field_name("argument"))
    elif node.type == "herestring_redirect":
        command.document = _word(node.children[-1], command)
    elif targets := [_word(n, command) for n in node.children_by_field_name("destination")]:
        operator = next((child.type for child in node.children if not child.is_named), "")
        if not operator.endswith("&") and targets[0] != "/dev/null":
            (command.reads if operator == "<" else command.writes).append(targets[0])
        command.words += targets[1:]


def _simple(node: Node) -> Command:
    command = Command(node.start_point[0])
    if node.type == "test_command":
        command.words = ["test", *_text(node).split()[1:-1]]
        _word(node, command)
        return command
    last, end = command.words, -1
    for child in [node] if node.type == "variable_assignment" else node.children:
        is_joined, end = child.start_byte == end, child.end_byte
        if child.type == "variable_assignment":
            value = child.child_by_field_name("value")
            is_array = value is not None and value.type == "array"
            items = value.named_children if value and is_array else [value]
            values = [_word(item, command) for item in items if item and item.type != "comment"]
            name = _text(child.children[0])
            if child.children[1].type == "+=":
                values = (
                    [f"${{{name}[@]}}", *values]
                    if is_array
                    else ["".join([f"${{{name}}}", *values])]
                )
            command.assigns[name] = last = values
        elif child.type.endswith("_redirect"):
            _redirect(command, child)
        elif child.type == "subshell":
            command.substitutions.append(_block(child.children))
        elif is_joined and last:  # the grammar cuts `${a}/$b/c` in two
            last[-1] += _word(child, command)
        elif child.type != "comment":
            command.words.append(_word(child, command))
            last = command.words
    return command


def _compound(node: Node) -> Command:
    command = Command(node.start_point[0], _KINDS[node.type])
    if command.kind == "if":
        _branches(node, command)
    elif command.kind == "while":
        command.words = [node.children[0].type]
        command.conditions = [_block(node.children_by_field_name("condition"))]
        command.bodies = [_block(node.children_by_field_name("body"))]
    elif command.kind == "case":
        command.bodies = [_block(n.children) for n in node.children if n.type == "case_item"]
    elif node.children and node.children[0].type == "((":
        command.kind, command.words = "simple", ["test", _text(node)]
    else:
        command.bodies = [_block(node.children)]
        if name := node.child_by_field_name("name"):
            command.name = _text(name)
    values = [_word(value, command) for value in node.children_by_field_name("value")]
    if variable := node.child_by_field_name("variable"):
        command.assigns[_text(variable)] = values
    else:
        command.words += values
    return command


def _branches(node: Node, command: Command) -> None:
    children = node.children
    then = next((at for at, child in enumerate(children) if child.type == "then"), 0)
    if then:
        command.conditions.append(_block(children[:then]))
    command.bodies.append(_block(children[then:]))
    for child in children:
        if child.type in ("elif_clause", "else_clause"):
            _branches(child, command)


def _word(node: Node, command: Command) -> str:
    """The word without its quotes. The commands that it substitutes are added to `command`."""
    if node.type in _SUBSTITUTIONS:
        command.substitutions.append(_block(node.children))
        return _printed_path(command.substitutions[-1]) or OUTPUT
    if node.type == "raw_string":
        return Quoted(_text(node)[1:-1])
    if node.type == "expansion" and (path := _DIRNAME.fullmatch(_text(node))):
        return f"${{{path[1]}}}/.."
    if node.type == "string_content":
        return re.sub(r'\\([$`"\\])|\\\n', r"\1", _text(node))
    if not node.children:
        return _text(node)
    source, parts, position = node.text or b"", [], 0
    for child in node.children:
        parts.append(source[position : child.start_byte - node.start_byte].decode(errors="replace"))
        parts.append(_text(child)[:-1] if child.type == '"' else _word(child, command))
        position = child.end_byte - node.start_byte
    bare = [part for part in parts if not is_quoted(part)]
    has_quotes = len(bare) < len(parts) and not re.search(r"[*?\[]", "".join(bare))
    return Quoted("".join(parts)) if node.type == "string" or has_quotes else "".join(parts)


def _printed_path(block: Block) -> str:
    """The path that one of the usual ways to find a script's own folder prints."""
    pipelines = (p for chain in block for p in chain.pipelines if p.operator != "||")
    lines = [[w for w in c.words if w[:1] != "-"] for p in pipelines for c in p.commands]
    match lines:
        case [["dirname", path]]:
            return f"{path}/.."
        case [["realpath" | "readlink", path]] | [["cd", path], ["pwd"]]:
            return path if path[:1] in ("$", "/") else f"${{PWD}}/{path}"
        case [["pwd"]]:
            return "${PWD}"
        case [["git", *_]] if "--show-toplevel" in block[0].pipelines[0].commands[0].words:
            return ROOT
    return ""


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
