import sys

import pytest

from assay.detectors import debug_statements
from tests.support import findings_in


def places(source, **keys):
    return [(f.line, f.column) for f in findings_in("debug-statements", {"a.py": source}, **keys)]


@pytest.mark.parametrize(
    "source",
    [
        '"""import pdb; pdb.set_trace()"""',
        "self.breakpoint()",
        "breakpoint = 600",
        "from layout import breakpoint\nbreakpoint()",
        "def f(breakpoint):\n    breakpoint()",
        "from . import pdb",
        "import mypkg.pdb",
        "import pdb_tools",
        "from IPython.display import HTML",
        "span.set_trace(t)",
        "importlib.import_module(name)",
        'x = "\\d"  # pdb',
        "def f(: no debugger here, so it need not parse",
        'print "appdb"  # CSS breakpoints',
        '''print x\n"""Set a\nbreakpoint() or pdb here."""''',
        "from IPython.display import {{ name }}\nbreakpoints = ['*.pdb']",
    ],
)
def test_not_debuggers(source):
    assert places(source) == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import pdb; pdb.set_trace()", [(1, 1), (1, 13)]),
        ("import ipdb as d\nd.set_trace()", [(1, 1), (2, 1)]),
        ("from pdb import *", [(1, 1)]),
        ("import pudb.b", [(1, 1)]),
        ("from celery.contrib import rdb", [(1, 1)]),
        ("from IPython.core.debugger import set_trace", [(1, 1)]),
        ("from IPython import embed\nembed()", [(2, 1)]),
        ("import builtins\nbuiltins.breakpoint()", [(2, 1)]),
        ("import pytest as t\nt.set_trace()", [(2, 1)]),
        ("pdb.set_trace()", [(1, 1)]),
        ("pdb.Pdb().set_trace()", [(1, 1)]),
        ("from importlib import import_module\nimport_module(name='pdb')", [(2, 1)]),
        ("é = f'{breakpoint()}'", [(1, 8)]),
        ("class A:\n    def breakpoint(self):\n        breakpoint()", [(3, 9)]),
        ("def f(breakpoint): ...\nbreakpoint()", [(2, 1)]),
        ("ｂreakpoint()", [(1, 1)]),
    ],
)
def test_debuggers(source, expected):
    assert places(source) == expected


def test_a_coding_comment_is_honoured():
    source = "# coding: shift_jis\nx = '表'; breakpoint()\n"  # the second byte is a backslash
    assert places(source, encoding={"a.py": "shift_jis"}) == [(2, 10)]


def test_every_name_passes_the_prefilter():
    names = debug_statements.DEBUGGERS | debug_statements.STOPPING_CALLS
    assert [n for n in names if not any(s in n.encode() for s in debug_statements.SIGNS)] == []


def test_a_script_is_selected_by_its_shebang(repo):
    repo.commit({"tool": "#!/usr/bin/env python3\nbreakpoint()\n", "notes.md": "breakpoint()"})
    assert repo.run("debug-statements", "--all-files").places == ["tool:2 debugger"]


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="template strings parse from 3.14")
def test_newer_syntax_names_the_remedy_for_the_way_we_were_run(repo):
    done = repo.stage({"a.py": "x = t'{y}'\nbreakpoint()\n"}).assay("run", "debug-statements")
    assert done.code == 3
    assert "a.py:1: does not parse as Python 3." in done.output
    assert "install assay-hooks under a newer Python" in done.output
    env = {"PRE_COMMIT": "1", "VIRTUAL_ENV": sys.prefix}
    assert "set `language_version`" in repo.assay("run", "debug-statements", env=env).output


@pytest.mark.parametrize(
    "use",
    [
        "import os, ipdb",
        "x = '#'; breakpoint()",
        "{# don't #}\npytest.set_trace()  # isn't",
        "__import__('pudb')",
        """f"{x["a"]} {breakpoint()}\"""",
        "from IPython import embed as e",
        "ｂreakpoint()",
    ],
)
def test_an_unparsable_file_that_may_use_one_is_refused(repo, use):
    done = repo.stage({"a.py": f"print 1\n{use}\n"}).assay("run", "debug-statements")
    assert (done.code, "does not parse as Python" in done.output) == (3, True)
