"""Texts on which two patterns are likely to differ, if they differ at all."""

from __future__ import annotations

import re
import string
from collections.abc import Iterator
from random import Random
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

from assay.detectors.custom_rules.literals import parse

TRIES = 4000
_ALPHABET = "x0 -\n" + string.ascii_letters + string.digits + string.punctuation + "\téЖ"
_SURROUNDINGS = ("", "", "", "x", " ", "\n", "-", "0", "x\n", "\nx", "x ", " x")


def candidates(*patterns: re.Pattern[str]) -> Iterator[str]:
    """Matches of each pattern, first as they are, then with small changes. Always the same ones."""
    random = Random(0)
    writers = [_Writer(pattern, random) for pattern in patterns]
    seen = set()
    for attempt in range(TRIES):
        writer = writers[attempt % len(writers)]
        text = writer.write(is_plain=attempt < TRIES // 20)
        if attempt >= TRIES // 4:
            cut = random.randint(0, len(text))
            piece = random.choice((*_SURROUNDINGS, text[cut : cut + 1].swapcase()))
            text = text[:cut] + piece + text[cut + random.choice((0, 1, 1)) :]
        if attempt >= TRIES // 100:
            text = text.swapcase() if random.random() < 0.15 else text
            text = random.choice(_SURROUNDINGS) + text + random.choice(_SURROUNDINGS)
        if text not in seen:
            seen.add(text)
            yield text


class _Writer:
    def __init__(self, pattern: re.Pattern[str], random: Random) -> None:
        self.tree = parse(pattern)
        self.random = random
        self.groups: dict[int, str] = {}
        self.is_plain = True
        self._members: dict[str, list[str]] = {}

    def write(self, *, is_plain: bool) -> str:
        self.groups, self.is_plain = {}, is_plain
        return self._sequence(self.tree)

    def _sequence(self, nodes: Any) -> str:
        text, ahead = "", []
        for node in nodes:
            if str(node[0]) not in ("ASSERT", "ASSERT_NOT"):
                text += self._node(node)
                continue
            # What a lookaround wants or forbids is left out, put in, or laid over its neighbours.
            direction, inner = node[1]
            wanted, way = self._sequence(inner), self.random.randrange(3)
            if way == 1:
                text += wanted
            elif way == 2 and direction < 0:
                text = text[: max(len(text) - len(wanted), 0)] + wanted
            elif way == 2:
                ahead.append((len(text), wanted))
        for offset, wanted in ahead:
            text = text[:offset] + wanted + text[offset + len(wanted) :]
        return text

    def _node(self, node: Any) -> str:
        name, value, choose = str(node[0]), node[1], self.random.choice
        if name == "LITERAL":
            return chr(value)
        if name in ("IN", "ANY", "NOT_LITERAL"):
            members = self._members_of(node)
            is_plain = self.is_plain or self.random.random() < 0.5
            return choose(members[: 1 if self.is_plain else 5] if is_plain else members)
        if name == "BRANCH":
            return self._sequence(choose(value[1]))
        if name == "SUBPATTERN":
            self.groups[value[0]] = self._sequence(value[3])
            return self.groups[value[0]]
        if name.endswith("_REPEAT"):
            times = min(value[0] + choose((0, 0, 1, 1, 2, 3, 5)), value[1], 10_000)
            return "".join(self._sequence(value[2]) for _ in range(times))
        if name == "ATOMIC_GROUP":
            return self._sequence(value)
        if name == "GROUPREF_EXISTS":
            return self._sequence(value[1] if value[0] in self.groups else value[2] or ())
        return self.groups.get(value, "") if name == "GROUPREF" else ""

    def _members_of(self, node: Any) -> list[str]:
        key = repr(node)
        if key not in self._members:
            items = node[1] if str(node[0]) == "IN" else ()
            named = [chr(value) for kind, value in items if str(kind) == "LITERAL"]
            named += [chr(end) for kind, value in items if str(kind) == "RANGE" for end in value]
            alone = _compiler.compile(_parser.SubPattern(_parser.State(), [node]), re.DOTALL)
            self._members[key] = [c for c in (*_ALPHABET, *named) if alone.match(c)] or [""]
        return self._members[key]
