import base64

import pytest
import yaml

from assay.detectors.private_keys.base64 import spellings
from assay.errors import Unreadable
from assay.formats.python import read_python
from assay.formats.toml import read_toml
from assay.formats.yaml import read_yaml
from assay.repo.text import File


def test_base64_spellings():
    for shift in range(3):
        encoded = base64.b64encode(b"xy"[:shift] + b"PRIVATE KEY!")
        assert spellings(b"PRIVATE KEY")[shift] in encoded


def test_yaml_agrees_with_pyyaml_and_knows_its_lines():
    text = "base: &b {x: 1, y: [yes, '2', 2.5, ~]}\nmore:\n  <<: *b\n  x: 3\n  run: |\n    a\n"
    [data] = read_yaml(File("a", text.encode()), old_booleans=True)
    assert data == yaml.safe_load(text)
    assert (data.lines["more"], data["more"].lines["x"], data["more"]["run"].line) == (2, 4, 6)


def test_yaml_keys_stay_strings_and_tags_do_nothing():
    text = b"on: no\n1: !!python/object/apply:os.getcwd []\n"
    assert read_yaml(File("a", text)) == [{"on": "no", "1": []}]


BOMB = "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (read_yaml, BOMB, "aliases that expand"),
        (read_yaml, "[" * 100_000, "nest"),
        (read_yaml, "a: &a [*a]", "no finished anchor"),
        (read_yaml, "a:\n\t- b", "not valid YAML"),
        (read_yaml, "#" * 11_000_000, "over the limit of 10 MB"),
        (read_toml, "a = " + "[" * 100_000, "nested too deeply"),
        (read_python, "x = " + "(" * 1000, "does not parse"),
        (read_python, "x = " + "-" * 100_000 + "1", "nested"),
        (read_python, "#" * 6_000_000, "over the limit of 5 MB"),
        (read_python, "def f(:", "under a newer Python"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_parser_refuses_by_name(reader, text, cause):
    with pytest.raises(Unreadable) as refusal:
        reader(File("the-file", text.encode()))
    assert refusal.value.cause.startswith("the-file")
    assert cause in refusal.value.cause + refusal.value.remedy


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_toml_keeps_its_accents(encoding):
    assert read_toml(File("a", "a = 'crème'\n".encode(encoding))) == {"a": "crème"}
