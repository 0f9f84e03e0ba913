"""Templates and regexes behave as they do in JavaScript, and their work is bounded."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from assay.detectors.prompt_echo.evals.js_regex import InvalidPattern, matches
from assay.detectors.prompt_echo.evals.nunjucks import render
from assay.detectors.prompt_echo.evals.references import Unknowable

VARIABLES = {"s": "Fig", "n": 2, "list": ["a", "b"], "map": {"items": "x", "k": None}, "yes": True}
TEMPLATES = [
    ("{{ s }} {{ n }} {{ yes }} {{ list }} {{ map }}", "Fig 2 true a,b [object Object]"),
    ("[{{ gone }}{{ gone.a.b }}{{ map.k }}]", "[]"),
    ("{{ map.items }} {{ list.length }} {{ list[1] }}", "x 2 b"),
    ("{{ s + n }} {{ n + 1 }} {{ s ~ yes }}", "Fig2 3 Figtrue"),
    ("{{ list | join(', ') | upper }} {{ map | dump }}", 'A, B {"items":"x","k":null}'),
    ("{{ gone | default('none') }} {{ s.toLowerCase() }}", "none fig"),
    ("{% for x in list %}{{ loop.index }}{{ x }}{% endfor %}", "1a2b"),
    ("{% for k, v in map %}{{ k }}={{ v }};{% endfor %}", "items=x;k=;"),
    ("{% if n > 2 %}a{% elseif s == 'Fig' %}b{% endif %}\n", "b\n"),
    ("{% raw %}{{ s }}{% endraw %}{# note #}", "{{ s }}"),
    ("{% set t = s | replace('F', 'P') %}{{ t }}{% for i in range(n) %}!{% endfor %}", "Pig!!"),
]
REGEXES = [
    (r"a$", "a\n", False),
    (r"^\w+$", "é", False),
    (r"a\sb", "a\xa0b", True),
    (r"(?<x>a)\k<x>", "aa", True),
    (r"a[^]b", "a\nb", True),
    (r"\p{L}", "x", False),
    (r"[[a]\]", "[]", True),
    (r"[$.]", "$", True),
    (r"a{,2}", "a", False),
    (r"(?<!a)b(?=c)", "bc", True),
    (r"(?<=a+)b", "aab", True),
]


@pytest.mark.parametrize(("source", "expected"), TEMPLATES)
def test_templates(source, expected):
    assert render(source, VARIABLES) == expected


def test_an_open_tag_is_text():
    assert render("Write {{ and stop", VARIABLES) == "Write {{ and stop"


@pytest.mark.parametrize(
    "source",
    [
        "{% for i in range(99999999999) %}{% endfor %}",
        "{% for i in range(9999) %}{% for j in range(9999) %}{% endfor %}{% endfor %}",
        "{% set s = s ~ s %}" * 60,
        "{% set s = s + s %}" * 60,
        "{% set s = s | replace('', s) %}" * 9,
        "{% set list = [list, list] %}" * 60,
        "{{ 9 ** 9 ** 9 ** 9 }}",
        "{{ s * 99999999999 }}",
        "{{ s | center(99999999999) }}",
        "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}",
        "{% include 'other.txt' %}",
        "{{ s.__class__.mro() }}",
    ],
    ids=lambda source: source[:40],
)
def test_runaway_and_unsafe_templates_are_not_rendered(source):
    with pytest.raises(Unknowable):
        render(source, VARIABLES)


@pytest.mark.parametrize(("pattern", "text", "expected"), REGEXES)
def test_regexes(pattern, text, expected):
    assert matches(pattern, text) is expected


def test_inline_flags_are_refused():
    with pytest.raises(InvalidPattern):
        matches("(?i)a", "a")


def test_a_runaway_regex_is_given_up():
    with pytest.raises(Unknowable, match="runs away"):
        matches("(a+)+b", "a" * 60)


def test_regexes_from_several_threads():
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(matches, ["é.", "b"], ["éa", "a"])) == [True, False]
