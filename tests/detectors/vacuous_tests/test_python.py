"""vacuous-tests on pytest and unittest. In a sample, `# !` marks each line to report."""

from textwrap import indent

import pytest

from tests.support import findings_in

NO_ASSERTION = {"enable": ["no-assertion"]}


def found(source, others=(), **keys):
    findings = findings_in("vacuous-tests", {"tests/test_a.py": source, **dict(others)}, **keys)
    return [(finding.line, finding.rule) for finding in findings]


def marked(source, rule):
    lines = enumerate(source.split("\n"), 1)
    return [(number, rule) for number, line in lines if line.endswith("# !")]


def in_a_test(body):
    return "def test_a(self):\n" + indent(body, "    ")


def rows(table):
    return [(rule, sample) for rule, samples in table.items() for sample in samples]


@pytest.mark.parametrize(
    "body",
    [
        "assert False, 'not reached'",
        "assert ()",
        "assert (*items,)",
        "assert (a, b) == (1, 2)",
        "assert (a == 1), 'why'",
        "assert 1 == 2",
        "assert f'{a}'",
        "assert a or b",
        "assert a and True",
        "assert a != a",
        "assert next(it) == next(it)",
        "assert a[f()] == a[f()]",
        "assert a == a\nassert not a == b",
        "self.assertEqual(a, a)\nself.assertNotEqual(a, b)",
        "class P:\n    def __eq__(self, other): ...\np = P()\nassert p == p",
        "assert len(a) >= 1",
        "assert all(n > 0 for n in a)",
        "with self.assertRaises(TypeError):\n    a < b",
        "with self.subTest(), pytest.warns(Warning):\n    a == b",
        "with expectation:\n    a < b",
        "try:\n    a < b\nexcept TypeError:\n    pass",
        "a == b  # noqa: B015",
        "# should not crash\na in b",
        "a == 1 or pytest.fail('no')",
        "a.b",
        "self.assertRaises(ValueError, f, 1)",
        "self.assertRaises(*arguments)",
        "assert_that(a)",
        "assert m.called and m.call_count == 1",
        "m.assert_called_once_with(1)",
        "m.assert_called_twice()",  # a mock refuses this by itself
        "self.assertTrue(a, 'a is not set')",
        "self.assertTrue(a, msg=9)",
        "self.assertTrue(a.name, 'missing')",
        "self.assertTrue(a.is_open(), 'monday')",
        "self.assertTrue(a, (b, c))",
        "self.assertTrue(a, expected_message)",
        "for n in range(3):\n    self.assertTrue(f(n), n)",
        "assert a == 1, 2",
        "try:\n    assert a\nexcept Exception:\n    print(a)\n    raise",
        "try:\n    assert a\nexcept AssertionError:\n    raise\nexcept Exception:\n    pass",
        "try:\n    assert a\nexcept Exception as error:\n    self.fail(error)",
        "try:\n    assert a\nexcept AssertionError as error:\n    errors.append(error)",
        "try:\n    assert a\nexcept AssertionError:\n    pass\nelse:\n    self.fail('passed')",
        "try:\n    assert a\nexcept AssertionError:\n    return\nraise RuntimeError",
        "try:\n    assert a\n    ok = True\nexcept AssertionError:\n    pass\nassert ok",
        "while True:\n    try:\n        assert a\n        break\n    except:\n        pass",
        "try:\n    f()\nexcept Exception:\n    pass\nelse:\n    assert a",
        "try:\n    def later(): assert a\nexcept Exception:\n    pass",
        "try:\n    assert a\nfinally:\n    close()",
        "with suppress(OSError):\n    assert a",
        "if a:\n    return\nassert b",
        "pytest.skip('later')\nreturn\nassert a",
        "raise SkipTest\nassert a",
        "f()\nreturn\nassert False",
        "with pytest.raises(AssertionError):\n    f()\n    assert a == 1",
        "with pytest.raises(ValueError):\n    assert f() == 1",
        "with pytest.raises(AttributeError):\n    a = f()\n    assert a.b == 1",
        "with pytest.raises(OSError):\n    a.close()\n    assert a.read()",
        "with pytest.raises(ValueError):\n    f()\n    pytest.fail('no error')",
        "with pytest.raises(OSError):\n    with a:\n        f()\n        assert b",
        "with pytest.warns(Warning):\n    f()\n    assert a",
        "with pytest.raises(ValueError) as caught:\n    f()\nassert caught.value",
    ],
)
def test_sound_statements(body):
    assert found(in_a_test(body)) == []


@pytest.mark.parametrize(
    "source",
    [
        "def test_eq(): assert a == a",
        "def test_points_are_equal(): assert a == a",
        "class TestEquality:\n    def test_a(self): assert a == a",
        "def test_total_is_cached(): assert a.total == a.total",
        "def test_comparing_does_not_raise():\n    a < b",
        "@pytest.mark.xfail(raises=TypeError)\ndef test_a():\n    a < b",
        "def is_big(n):\n    return n > 1",
        "class View(Mixin):\n    def test_func(self): return self.user == owner",
        "import kgb\ndef test_a(): assert spy.called_with(1)",
        "def holds():\n    try:\n        assert a\n    except Exception:\n        return False",
        "class A(TestCase):\n    def test_a(self): f()\nclass B(A):\n    def test_a(self): pass",
        "class A(TestCase):\n    def test_a(self): pass\nclass B(A):\n    def test_a(self): f()",
        "class NoCacheMixin(object):\n    def test_a(self): pass",
        "@unittest.skip('later')\nclass T(TestCase):\n    def test_a(self): pass",
        "pytestmark = pytest.mark.skip\ndef test_a(): pass",
        "class T(ABC):\n    @abstractmethod\n    def test_a(self): ...",
        "@pytest.mark.skip\ndef test_a(): assert True",
        "@golden('a.txt')\ndef test_a(): pass",
        "@pytest.fixture\ndef test_data(): pass",
        "def test_a():\n    '''\n    >>> f()\n    1\n    '''",
        "def test_a(database):\n    pass  # the fixture does the work",
        "def test_a():\n    def test_inner(): pass\n    run(test_inner)",
        "def test_a(): f()\ntest_first = test_a\ndef test_a(): g()",
        "class TestA:\n    def test_a(self): f()\nclass TestA(TestA):\n    def test_b(self): g()",
        "def helper(): f()\ndef helper(): g()",
        "def test_url(url): return get(url) == 200\nassert test_url('a')",
        "class Probe:\n    def test_link(self): return False",
        "class Page(UserPassesTestMixin):\n    def test_func(self): return False",
        "def test_a():\n    pytest.fail('no')\n    return False",
        "def test_a():\n    def refuse(): return False\n    assert f(refuse)",
        "import requests_mock\ndef test_a(m): assert m.called_once",
        "from playwright.sync_api import expect\ndef test_a(): expect(a).to_be_visible()",
    ],
)
def test_sound_files(source):
    assert found(source) == []


STATEMENTS = {
    "always-true": [
        "assert True  # !",
        "assert 'a == b'  # !",
        "assert f'got {a}'  # !",
        "assert [a == b]  # !",
        "assert not None  # !",
        "assert 1 + 1 == 2  # !",
        "assert (  # !\n    a == b,\n    'why',\n)",
        "assert (n > 0 for n in a)  # !",
        "assert a == a  # !",
        "assert a is a  # !",
        "assert a.b.key == a.b.key  # !",
        "assert a['k'].b == a['k'].b  # !",
        "assert a == 1 or 2  # !",
        "assert True or a  # !",
        "assert len(a) >= 0  # !",
        "self.assertTrue(True)  # !",
        "self.assertFalse(0)  # !",
        "self.assertIsNone(None)  # !",
        "self.assertEqual(a, a)  # !",
        "self.assertTrue(a or True)  # !",
        "match a:\n    case 1:\n        assert True  # !",
    ],
    "missing-assert": [
        "a == 1  # !",
        "a is not None  # !",
        "a == 1, 'why'  # !",
        "a == 1 and b == 2  # !",
        "not a  # !",
        "isinstance(a, int)  # !",
        "all(n > 0 for n in a)  # !",
        "with patch('a'):\n    m.call_count == 1  # !",
        "for n in a:\n    n in b  # !",
        "return a == 1  # !",
        "try:\n    f()\nexcept E:\n    return False  # !\nreturn False",
    ],
    "unfinished-assertion": [
        "self.assertRaises(ValueError)  # !\nf()",
        "pytest.raises(ValueError, match='a')  # !",
        "self.assertTrue  # !",
        "if a:\n    AssertionError('a')  # !",
        "from playwright.sync_api import expect\nexpect(page)  # !",
        "from assertpy import assert_that\nassert_that(a).is_true  # !",
    ],
    "false-mock-check": [
        "m.called_once_with(1)  # !",
        "assert m.method.not_called  # !",
        "self.assertTrue(m.has_calls([]))  # !",
        "m.assert_called_once  # !",
        "assert m.assert_awaited  # !",
        "m.called  # !",
        "import requests_mock\nm = Mock()\nassert m.called_once  # !",
    ],
    "value-as-message": [
        "self.assertTrue(a, [1, 2])  # !",
        "self.assertTrue(a, False)  # !",
        "self.assertTrue(a, expected)  # !",
        "self.assertTrue(user.name, 'alice')  # !",
        "self.assertTrue(len(a), len(b))  # !",
        "self.assertTrue(type(a), int)  # !",
        "self.assertTrue(a.total, b.total)  # !",
        "b = 9\nself.assertTrue(a, b)  # !",
        "assert len(a), 2  # !",
    ],
    "swallowed-assertion": [
        "try:\n    assert a  # !\nexcept:\n    pass",
        "try:\n    self.assertIn(a, b)  # !\nexcept (OSError, AssertionError) as e:\n    print(e)",
        "try:\n    f()\n    self.fail()  # !\nexcept Exception:\n    logger.exception('f')",
        "try:\n    pytest.fail(f())  # !\nexcept BaseException:\n    pass",
        "try:\n    m.assert_called()  # !\nexcept Exception:\n    pytest.skip('flaky')",
        "try:\n    assert a  # !\nexcept* Exception:\n    pass",
        "for n in a:\n    try:\n        assert n  # !\n    except Exception:\n        continue",
        "with contextlib.suppress(AssertionError):\n    assert a  # !",
        "with pytest.raises(Exception):\n    f()\n    assert False  # !",
    ],
    "unreachable-assertion": [
        "f()\nreturn\nassert a  # !\nassert b",
        "for n in a:\n    continue\n    self.assertTrue(n)  # !",
        "if a:\n    return\nelse:\n    raise E\nassert b  # !",
        "if False:\n    assert a  # !",
        "return\nwith pytest.raises(E):  # !\n    f()",
        "with self.assertRaises(E) as c:\n    f()\n    self.assertIn('a', c.exception)  # !",
        "with pytest.raises(E):\n    a = f()\n    assert a is None  # !",
        "with pytest.raises(E):\n    f()\n    m.assert_not_called()  # !",
        "with pytest.raises(E):\n    pay(-1)\n    assert total() == 0  # !",
    ],
}
FILES = {
    "empty-test": [
        "async def test_a(till): ...  # !",
        "@pytest.mark.parametrize('n', [1])\ndef test_a(n):  # !\n    return",
        "class test_till:\n    def test_a(self): pass  # !",
        "class A(TestCase):\n    def f(self): ...\nclass B(A):\n    def test_a(self): pass  # !",
    ],
    "shadowed-test": [
        "class T(TestCase):\n    def test_a(self): f()  # !\n    async def test_a(self): g()",
        "def test_a(): f()  # !\ndef test_a(): g()  # !\ndef test_a(): h()",
        "class TestA:  # !\n    def test_a(self): f()\nclass TestA:\n    def test_b(self): g()",
    ],
    "missing-assert": ["def check_total(n):\n    total() == n  # !"],
}


@pytest.mark.parametrize(
    ("rule", "source"), [(rule, in_a_test(body)) for rule, body in rows(STATEMENTS)] + rows(FILES)
)
def test_vacuous_checks(rule, source):
    assert found(source) == marked(source, rule) != []


@pytest.mark.parametrize(
    ("source", "others"),
    [
        ("def test_a():\n    with pytest.raises(E): f()", {}),
        ("def test_a(): m.assert_called()", {}),
        ("def test_a(): assert_that(f(), is_(1))", {}),
        ("def test_a(): pd.testing.assert_frame_equal(a, b)", {}),
        ("def test_a():\n    if f(): raise ValueError", {}),
        ("class TestA:\n    def same(self): assert f()\n    def test_a(self): self.same()", {}),
        (
            "from tools import same as s\ndef test_a(): s()",
            {"tests/tools.py": "def same(): assert a"},
        ),
        ("def test_a(same): same(1)", {"conftest.py": "def same():\n    def g(n): assert n"}),
        (
            "from tests.base import B\nclass T(B):\n    def test_a(self): self.same()",
            {"tests/base.py": "class B:\n    def same(self): self.assertTrue(f())"},
        ),
        ("@pytest.mark.skip\ndef test_a(): f()", {}),
    ],
)
def test_assertions_that_are_reached(source, others):
    assert found(source, others, settings=NO_ASSERTION) == []


@pytest.mark.parametrize(("path", "count"), [("test_a.py", 0), ("tests/test_a.py", 1)])
def test_a_script_that_reads_its_own_verdicts_is_a_test_only_among_tests(path, count):
    source = "def test_a(): return False\nsys.exit(not all(test() for test in [test_a]))"
    assert len(findings_in("vacuous-tests", {path: source})) == count


def test_no_assertion_waits_until_enabled_and_ends_on_helpers_that_call_each_other():
    source = "def ping(): pong()\ndef pong(): ping()\ndef test_a(): ping()"
    assert found(source) == []
    assert found(source, settings=NO_ASSERTION) == [(3, "no-assertion")]
