"""Keys are made by the real tools for each run, so that none is stored here."""

import base64
import json
import random
import shutil
import subprocess
import textwrap
import urllib.parse

import pytest

from tests.support import findings_in

BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
GPG = "gpg --homedir . --batch --pinentry-mode loopback --passphrase ''"
MAKERS = {
    "ed25519": "openssl genpkey -algorithm ed25519",
    "ec": "openssl ecparam -name prime256v1 -genkey",
    "rsa": "openssl genrsa -traditional 2048",
    "rsa-encrypted": "openssl genrsa -traditional -aes128 -passout pass:1234 2048",
    "pkcs8-encrypted": "openssl genpkey -algorithm ed25519 -aes128 -pass pass:1234",
    "openssh": "ssh-keygen -q -t ed25519 -N '' -f k && cat k",
    "putty": "puttygen -q -t ed25519 --new-passphrase /dev/null -o k && cat k",
    "pgp": f"{GPG} --quick-gen-key test ed25519 && {GPG} -a --export-secret-keys; "
    "gpgconf --homedir . --kill all",
}
FORMS = {
    "file": lambda key: key,
    "yaml": lambda key: "key: |\n" + textwrap.indent(key, "    "),
    "comment": lambda key: textwrap.indent(key, "# "),
    "json": json.dumps,
    "json twice": lambda key: json.dumps(json.dumps(key.replace("\n", "\r\n"))),
    "json from php": lambda key: json.dumps(key).replace("/", "\\/"),
    "one line": lambda key: key.replace("\n", " "),
    "joined strings": lambda key: " +\n".join(map(json.dumps, key.splitlines(keepends=True))),
    "appended": lambda key: "".join(f'key.append("{line}");\n' for line in key.splitlines()),
    "xml": lambda key: key.replace("\n", "&#10;"),
    "url": lambda key: urllib.parse.quote(key, safe=" :"),
    "base64": lambda key: "KEY=" + base64.b64encode(key.encode()).decode(),
    "base64 in lines": lambda key: base64.encodebytes(b"x" + key.encode()).decode(),
    "base64 for urls": lambda key: base64.urlsafe_b64encode(json.dumps([key]).encode()).decode(),
}


def count(text):
    return len(findings_in("private-keys", {"a": text}))


def make(command, folder):
    program = command.split()[0]
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, check=True)
    return done.stdout.decode()


def filler(length):
    return base64.b64encode(random.Random(0).randbytes(length)).decode()[:length]


@pytest.mark.parametrize(
    "text",
    [
        f'if line == "{BEGIN}":\n    read_body_until_the_closing_label_is_seen(stream)\n',
        f"{BEGIN}\n<paste your key here>\n{END}",
        f"{BEGIN}\n{'YOUR_PRIVATE_KEY_GOES_HERE_' * 9}\n{END}",
        f"{BEGIN}\n{'A' * 640}\n{END}",
        f"{BEGIN}\nMIIE{filler(30)}{'x' * 600}\n{END}",
        f"{BEGIN}\nMIIE{filler(60)}\n...\n{filler(64)}\n{END}",
        f"{BEGIN}\n${{KEY_BODY}}\n{END}\n{filler(900)}",
        f"{BEGIN}\nsha512: {'0123456789abcdef' * 16}",
        f"Keep your PRIVATE KEY safe. {filler(900)}",
        "PuTTY-User-Key-File-3: ssh-ed25519\nPublic-Lines: 2\n" + filler(128),
    ],
)
def test_not_keys(text):
    assert count(text) == 0


def test_public_halves_are_not_keys(tmp_path):
    text = make(
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=a -keyout k; openssl pkey -pubout <k",
        tmp_path,
    )
    assert "CERTIFICATE" in text
    assert [name for name, form in FORMS.items() if count(form(text))] == []


@pytest.mark.parametrize("kind", MAKERS)
def test_real_keys_in_every_form(kind, tmp_path_factory):
    key = make(MAKERS[kind], tmp_path_factory.mktemp("key"))
    assert [name for name, form in FORMS.items() if count(form(key)) != 1] == []


def test_the_key_is_never_printed(repo):
    key = make(MAKERS["ed25519"], repo.root)
    repo.stage({"k.pem": key})
    for done in (repo.run("private-keys"), repo.assay("run", "private-keys")):
        assert done.code == 1
        assert key.split("\n")[1][22:34] not in done.output
