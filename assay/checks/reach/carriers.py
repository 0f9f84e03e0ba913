"""Programs that run a command somewhere else, such as in a container, and hand on its status."""

from __future__ import annotations

import re
from itertools import pairwise

from assay.checks import WORDS
from assay.checks.launchers import option_values, program, unwrap
from assay.checks.reach.variables import as_typed

_PROGRAMS = ("interpreters", "task-runners", "test-runners", "linters", "nested-programs")


def carried_script(words: list[str]) -> str:
    """Their own options are too many to list, so the command starts at a word that looks so."""
    name = program(words[0])
    if name == "nix-shell":
        return "".join(option_values(words, "--run", "--command")[:1])
    verbs = WORDS.data["carriers"].get(name, "").split()
    verb = next((at for at, word in enumerate(words) if word in verbs), len(words))
    for at, (before, word) in enumerate(pairwise(words[verb:]), verb + 1):
        if word in ("-d", "--detach", "-dit", "-itd", "--entrypoint"):
            break
        # An image or a service comes first.
        is_free = before in ("--", "-c", "--command") or (before[:1] != "-" and at > verb + 1)
        is_an_image = word in ("node", "python", "ruby") and _is_a_command([*words[at + 1 :], "-"])
        if is_free and not is_an_image and _is_a_command(words[at:]):
            # A lone word is a whole command line, in quotes.
            return " ".join(map(as_typed, words[at:])) if words[at + 1 :] else word
        if program(word).partition(":")[0] in WORDS["linters"]:
            break  # the image is the program
    return ""


def _is_a_command(words: list[str]) -> bool:
    name = program(words[0])
    is_known = any(name in WORDS[kind] for kind in _PROGRAMS) or name in ("go", "cargo")
    is_a_script = re.fullmatch(r"(?:\./|(?:scripts?|bin|ci)/)[\w./-]+|[\w./-]+\.sh", words[0])
    return is_known or bool(is_a_script) or unwrap(words) != words
