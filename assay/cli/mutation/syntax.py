"""Whether a script still parses, by its own language's checker, and calls what exists."""

from __future__ import annotations

import io
import os
import re
import shutil
import tempfile
import warnings
from collections.abc import Sequence

from assay.formats.shell import commands_in, read_shell
from assay.repo import process
from assay.repo.scratch import scratch_environment

# By identify's tag, the checkers to choose from.
_CHECKERS = {
    "zsh": (["zsh", "-n"],),
    "shell": (["bash", "-n"], ["sh", "-n"]),
    "javascript": (["node", "--check"],),
    "ruby": (["ruby", "-c"],),
}


def fault(path: str, data: bytes, command: Sequence[str]) -> str:
    """Why this does not parse. Empty if it does, or if there is no checker for its language."""
    tags = _tags(path, data, command)
    if "python" in tags:
        return _python_fault(path, data)
    for tag, checkers in _CHECKERS.items():
        installed = [words for words in checkers if tag in tags and shutil.which(words[0])]
        if installed:
            return _checker_fault(installed[0], os.path.basename(path), data)
    return ""


def missing_programs(path: str, data: bytes, command: Sequence[str]) -> set[str]:
    """What a shell script calls that is not there. With `2>/dev/null`, running it does not tell."""
    shell = shutil.which("bash") or shutil.which("sh")
    if not shell or "shell" not in _tags(path, data, command):
        return set()
    source = data.decode(errors="replace")
    commands = commands_in(read_shell(source).block)
    called = {found.words[0] for found in commands if found.kind == "simple" and found.words}
    defined = re.findall(r"\bfunction\s+([\w.-]+)|(?<![\w.-])([\w.-]+)\s*\(\)", source)
    names = called.difference(*defined)
    plain = sorted(name for name in names if re.fullmatch(r"\w[\w.+-]*", name))
    script = 'for name; do command -v "$name" >/dev/null || echo "$name"; done'
    result = process.run([shell, "-c", script, "-", *plain], os.curdir, scratch_environment(), 60)
    return set(result.stdout.split())


def _tags(path: str, data: bytes, command: Sequence[str]) -> set[str]:
    from identify import identify

    tags = set(identify.tags_from_filename(path))
    interpreter = identify.parse_shebang(io.BytesIO(data)) or (() if tags else command)
    return tags | (identify.tags_from_interpreter(interpreter[0]) if interpreter else set())


def _python_fault(path: str, data: bytes) -> str:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(data, path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        return str(error)
    return ""


def _checker_fault(checker: Sequence[str], name: str, data: bytes) -> str:
    with tempfile.TemporaryDirectory(prefix="assay-") as folder:
        with open(os.path.join(folder, name), "wb") as stream:
            stream.write(data)
        result = process.run([*checker, f"./{name}"], folder, scratch_environment(), 60)
    lines = result.stderr.strip().splitlines()
    said = next((line for line in lines if "error" in line.lower()), "it was refused")
    return "" if result.code == 0 else f"`{' '.join(checker)}`: {said}"
