import pytest

from assay.cli.adoption.config_text import CannotInsert, with_added

RUN = {"run": "x"}


@pytest.mark.parametrize(
    ("path", "before", "keys", "value", "after"),
    [
        ("a.yml", "", ["a", "b"], RUN, "a:\n  b:\n    run: x\n"),
        ("a.yml", "---\n# none\n", ["a"], ["x"], "---\n# none\na: [x]\n"),
        ("a.yml", "a:  # why\nz: 1", ["a", "b"], "x", "a:  # why\n  b: x\nz: 1\n"),
        ("a.yml", "a: [x]  # why\n", ["a"], ["y", "z"], "a: [x, y, z]  # why\n"),
        ("a.yml", "a:\n- x\n\n# z\nz: 1\n", ["a"], ["y"], "a:\n- x\n- y\n\n# z\nz: 1\n"),
        (
            "a.yml",
            "a:\n    c: |\n      #\n# z\n",
            ["a", "b"],
            1,
            "a:\n    c: |\n      #\n    b: 1\n# z\n",
        ),
        ("a.yml", "a: {c: 1}\n", ["a", "b"], ["x"], 'a: {"b": ["x"],c: 1}\n'),
        ("a.json", '{\n\t"c": 1\n}\n', ["*"], "x", '{\n\t"*": "x",\n\t"c": 1\n}\n'),
        ("a.json", '{"a": {}}\n', ["a", "*"], "x", '{"a": {"*": "x"}}\n'),
        (".lintstagedrc", "{}\n", ["*"], "x", '{"*": "x"}\n'),
        (
            "a.cjs",
            'module.exports = { c: "y" }',
            ["*"],
            "x",
            'module.exports = { "*": "x", c: "y" }',
        ),
        ("a.toml", "[a]  # why\nb = ['x']\n", ["a", "b"], ["y"], "[a]  # why\nb = ['x', \"y\"]\n"),
        ("a.toml", "a = []\n", ["a"], [RUN], 'a = [{run = "x"}]\n'),
        ("a.toml", "[[a]]\nb = 1\n", ["a"], [RUN], '[[a]]\nb = 1\n\n[[a]]\nrun = "x"\n'),
    ],
)
def test_an_addition_keeps_the_layout(path, before, keys, value, after):
    assert with_added(path, before, keys, value) == after


@pytest.mark.parametrize("text", ["a: &x\n- y\nb: *x\n", "a: text\n", "a: [{c: 1}]\n"])
def test_what_cannot_be_added_to_alone(text):
    with pytest.raises(CannotInsert):
        with_added("a.yml", text, ["a"], [RUN])
