import pytest

from assay.formats.javascript import read_javascript
from assay.repo.text import File


def test_a_module_as_the_type_argument_of_a_call():
    source = b'const tea = await importOriginal<typeof import("./tea")>(); brew();\n'
    script = read_javascript(File("a.test.tsx", source))
    assert (script.gaps, script.locate(script.root.named_children[1])) == ([], (1, 61))


def test_a_variable_called_using():
    source = b"for (const using of ways) { brew(using); }\n{ using pot = kettle(); }\n"
    assert read_javascript(File("a.test.ts", source)).gaps == []


@pytest.mark.parametrize(
    "source",
    [
        b'const pots: import("./tea").Pot[] = [];',
        b"load<typeof import(\n  './tea'\n)>();",
        b"// a comment that is long enough to be text\nmatch('a\0', /\0/, `\0`);",
    ],
)
def test_valid_source_that_the_grammar_alone_fails_on(source):
    assert read_javascript(File("a.test.ts", source)).gaps == []
