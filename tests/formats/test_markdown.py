import pytest

from assay.formats.markdown import Markdown
from assay.repo.text import File


@pytest.mark.parametrize(
    ("text", "line", "column"),
    [
        ('é <img alt="ü" src="a.png">', 1, 21),
        ('<p>\n<!-- é --><img\n  src="a.png"\n>', 3, 8),
        ('> <p>\n> <img\n>   src="a.png"\n> >', 3, 10),
        ('> > A <img\n> > src="a.png">', 2, 10),
        ('- > <b>A</b> <img\n  > alt="" src="a.png">', 2, 17),
    ],
)
def test_an_attribute_is_found_at_its_place(text, line, column):
    found = Markdown(File("a.md", text.encode())).references(lambda *_: True)
    assert [each[1:] for each in found] == [("a.png", line, column)]
