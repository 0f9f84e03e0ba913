"""Seeded properties: no prefilter, encoding or offset loses a finding."""

import base64
import random
import tempfile
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assay.detectors import debug_statements, load_hook
from assay.gate.scan import Scan
from assay.gate.settings import defaults
from assay.repo import text as text_reader
from assay.repo.text import File
from assay.repo.worktree import WorkTree
from tests.support import findings_in

BODY = base64.b64encode(random.Random(0).randbytes(48)).decode()
KEY = f"-----BEGIN PRIVATE{' '}KEY-----\n{BODY}\n-----END PRIVATE KEY-----\n"
PUTTY_KEY = f"PuTTY-User-Key-{'File'}-3: ssh-ed25519\nPrivate-Lines: 1\n{BODY}\n"
# For each hook, a file name and faults that give a finding on their first line.
FAULTS = {
    "conflict-markers": ("a.c", [sign * 7 + " side\n" for sign in "<|>"]),
    "private-keys": ("a.pem", [KEY, PUTTY_KEY, base64.b64encode(KEY.encode()).decode() + "\n"]),
    "debug-statements": ("a.py", ["breakpoint()\n", "import pdb\n"]),
    "doc-refs": ("a.md", ["[a](gone.md)\n", "[a](#gone)\n"]),
}
ENCODINGS = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "latin-1"])
COMMENTS = st.lists(st.text("abé ü.", max_size=90).map("# {}\n".format), max_size=150)


def findings_on_disk(hook_id, name, data):
    hook = load_hook(hook_id)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(data)
        scan = Scan(hook, WorkTree(folder), defaults(hook))
        scan.paths = [name]
        return [(finding.line, finding.column) for finding in scan.findings()]


@pytest.mark.parametrize("hook_id", FAULTS)
@given(data=st.data(), before=COMMENTS, after=COMMENTS, encoding=ENCODINGS)
def test_no_encoding_or_line_ending_loses_a_finding(hook_id, data, before, after, encoding):
    name, faults = FAULTS[hook_id]
    text = "".join([*before, data.draw(st.sampled_from(faults)), *after])
    text = text.removesuffix(data.draw(st.sampled_from(["", "\n"])))
    text = text.replace("\n", data.draw(st.sampled_from(["\n", "\r\n"])))
    found = findings_in(hook_id, {name: text}, encoding={name: encoding})
    assert [finding.line for finding in found] == [len(before) + 1]


@pytest.mark.parametrize("hook_id", ["conflict-markers", "private-keys", "debug-statements"])
@settings(max_examples=300)
@given(data=st.data(), offset=st.integers(0, 40_000), encoding=ENCODINGS)
def test_no_offset_loses_or_repeats_a_finding(hook_id, data, offset, encoding):
    """Blocks are made small, so that faults fall on every side of their edges."""
    name, faults = FAULTS[hook_id]
    edge = data.draw(st.sampled_from([offset, offset // 500 * 500 + offset % 30 - 25]))
    before = ("# é filler\n" * 4000)[: max(edge, 1)].rstrip("\n") + "\n"
    text = before + data.draw(st.sampled_from(faults)) + "# more\n" * 2000
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_reader, "BLOCK_SIZE", 500)
        patch.setattr(text_reader, "FIRST_READ", 100)
        patch.setattr(text_reader, "CONTEXT_SIZE", 1000)
        found = findings_on_disk(hook_id, name, text.encode(encoding))
    assert found == [(before.count("\n") + 1, 1)]


@pytest.mark.parametrize("shift", range(-12, 3))
def test_a_fault_across_the_real_block_edge(shift):
    before = b"x" * (3 * text_reader.BLOCK_SIZE + shift)
    assert findings_on_disk("conflict-markers", "a", before + b"\n" + b">" * 7) == [(2, 1)]
    assert findings_on_disk("private-keys", "a", before + KEY.encode()) == [(1, len(before) + 1)]


@given(
    key=st.sampled_from([KEY, PUTTY_KEY]),
    prefix=st.binary(max_size=60),
    width=st.integers(16, 100),
    line_break=st.sampled_from(["\n", "\r\n    ", "\\n", "%0A", '" +\n"']),
)
def test_no_alignment_or_wrapping_hides_a_key_in_base64(key, prefix, width, line_break):
    lines = textwrap.wrap(base64.b64encode(prefix + key.encode()).decode(), width)
    assert len(findings_in("private-keys", {"a": "secret: " + line_break.join(lines)})) == 1


FRAGMENTS = {
    "conflict-markers": [*(sign * n for sign in "<|=>" for n in (1, 6, 7)), "\n", "\n", "\r", " a"],
    "private-keys": [
        *KEY.partition("PRIVATE"),
        *PUTTY_KEY.partition("-Key"),
        KEY,
        "\n",
        "\\n",
        "é",
    ],
    "debug-statements": [
        *(f"import {name}\n" for name in sorted(debug_statements.DEBUGGERS)),
        *(f"{name}()\n" for name in sorted(debug_statements.STOPPING_CALLS)),
        *("import ｐdb\n", "__import__('\\x70db')\n", "from IPython import embed as e; e()\n"),
        *("x = 1\n", "importlib.import_module('ip' 'db')\n"),
    ],
}


@pytest.mark.parametrize("hook_id", FRAGMENTS)
@settings(max_examples=500)
@given(data=st.data(), encoding=st.sampled_from(["utf-8", "utf-16"]))
def test_no_prefilter_loses_a_finding(hook_id, data, encoding):
    name = FAULTS[hook_id][0]
    most = 2 if hook_id == "debug-statements" else 10
    files = {name: "".join(data.draw(st.lists(st.sampled_from(FRAGMENTS[hook_id]), max_size=most)))}
    filtered = findings_in(hook_id, files, encoding={name: encoding})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(File, "holds", lambda *literals, **options: True)
        unfiltered = findings_in(hook_id, files, encoding={name: encoding})
    assert [found.key() for found in filtered] == [found.key() for found in unfiltered]
