"""What `assay add-control` does with secrets, odd names and other managers' hooks."""

import base64
import json
import os
import random
import re
import textwrap

import pytest
import tomli

BODY = base64.b64encode(random.Random(1).randbytes(500)).decode()
LABEL = "RSA PRIVATE KEY-----"
KEY = f"-----BEGIN {LABEL}\n{textwrap.fill(BODY, 64)}\n-----END {LABEL}\n"


def control_in(repo, name):
    return tomli.loads((repo.root / f".assay/{name}.toml").read_text("utf-8"))["control"][-1]


@pytest.mark.parametrize(
    "saved",
    [
        KEY.encode(),
        KEY.replace("\n", "\r\n").encode("utf-16"),
        json.dumps({"private_key": KEY}).replace("/", "\\/").encode(),
    ],
)
def test_a_key_keeps_its_shape_and_loses_its_body(repo, saved):
    repo.commit({".gitignore": "*.pem\n"}).write({"prod.pem": saved})
    done = repo.assay("add-control", "private-keys", "prod.pem", "--positive")
    assert (done.code, "invented" in done.stdout) == (0, True), done
    [text] = control_in(repo, "private-keys")["files"].values()
    assert not any(BODY[at : at + 8] in text for at in range(len(BODY) - 8))
    assert len(text) == len(saved.decode(json.detect_encoding(saved)))


@pytest.mark.parametrize(
    "saved", [base64.b64encode(KEY.encode()), b"notes\n" * 30 + KEY.encode("utf-16-le")]
)
def test_a_key_that_cannot_be_replaced_is_refused(repo, saved):
    done = repo.commit().write({"k": saved}).assay("add-control", "doc-refs", "k", "--vacuum")
    assert done.code == 2, done
    assert not (repo.root / ".assay").exists()


def test_a_placeholder_is_kept_as_it_is(repo):
    text = f"-----BEGIN {LABEL}\nYour key goes here\n-----END {LABEL}\n"
    assert repo.commit({"a": text}).assay("add-control", "private-keys", "a", "--vacuum").code == 0
    assert control_in(repo, "private-keys")["files"] == {"a": text}


def test_a_name_that_is_not_utf_8(repo):
    name = os.fsdecode(b"caf\xe9.md")
    try:
        repo.commit().write({name: "tea\n"})
    except OSError:
        pytest.skip("this file system takes no such name")
    assert repo.assay("add-control", "conflict-markers", name, "--vacuum").code == 0
    assert re.fullmatch("café.md", *control_in(repo, "conflict-markers")["files"])


def test_an_agents_hook_takes_an_event(repo):
    handler = {"type": "command", "command": "sh guard.sh"}
    settings = json.dumps({"hooks": {"PreToolUse": [{"hooks": [handler]}]}})
    repo.commit({".claude/settings.json": settings, "guard.sh": "! grep -q lock || exit 2"})
    event = {"tool_name": "Write", "tool_input": {"file_path": f"{repo.root}/uv.lock"}}
    done = repo.write({"e": json.dumps(event)}).assay("add-control", "guard", "e", "--positive")
    assert done.code == 0, done
    assert "$CLAUDE_PROJECT_DIR/uv.lock" in control_in(repo, "guard")["stdin"]


def test_a_message_hook_of_another_manager_takes_a_message(repo):
    repo.commit({"lefthook.yml": "commit-msg: {commands: {done: {run: '! grep -i wip {1}'}}}"})
    done = repo.write({"m": "WIP\n"}).assay("add-control", "done", "m", "--positive")
    assert (done.code, control_in(repo, "done")["message"]) == (0, "WIP\n"), done
