import json

import pytest
import tomli_w

from assay.errors import Disagreement
from tests.support import findings_in

SETTINGS = {"synthetic-heading": "Intro", "max-share": 0.5}


def section(chars, *units, id="a"):
    listed = [{"heading": heading, "chars": size} for heading, size in units]
    return json.dumps({"id": id, "chars": chars, "units": listed}) + "\n"


def found(name, text, **settings):
    findings = findings_in("collapsed-sections", {name: text}, settings=SETTINGS | settings)
    return [(finding.line, finding.rule) for finding in findings]


def run(repo, text, settings):
    repo.stage(
        {"sections.jsonl": text, "assay.toml": tomli_w.dumps({"collapsed-sections": settings})}
    )
    return repo.run("collapsed-sections", "--all-files")


SPLIT = section(100, ("Intro", 50), ("Care", 50))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", SPLIT),
        ("a.jsonl", SPLIT + section(0, ("Care", 0)) + section(80)),
        ("a.jsonl", SPLIT + '{"id": "b", "chars": 80}'),
        ("a.jsonl", section(100, ("Use", 40), ("Care", 10))),
        ("a.jsonl", '{"id": 1, "text": "abcd", "units": ["ab", "cd"]}'),
        ("a.csv", "id,heading,chars\na,Intro,50\nb,Use,9\na,Care,50\nb,Care,9\n"),
        ("a.csv", "id,heading,chars\ncaf\xe9,Use,5\ncafe\u0301,Care,5\n"),
        ("a.csv", "id,text\na,ab\na,cd\n"),
        ("a.csv", "id,heading,chars,section_chars\na,Use,40,100\na,Care,10,100\n"),
        ("a.csv", "id,heading,chars,text\na,Use,9,abcd\na,Care,9,e\n"),
    ],
)
def test_must_stay_silent(name, text):
    assert found(name, text) == []


@pytest.mark.parametrize(
    ("name", "text", "line", "rule"),
    [
        ("a.jsonl", SPLIT + section(90, ("Intro", 90)), 2, "collapsed"),
        ("a.jsonl", section(90, (None, 90)), 1, "collapsed"),
        ("a.jsonl", section(90, (" ", 95)), 1, "collapsed"),
        ("a.yaml", "all:\n- id: a\n  chars: 3\n  units:\n  - text: 茶と茶\n", 2, "collapsed"),
        ("a.csv", "ID;Heading;Chars\na;Use;5\nb;Intro;1.200\na;Care;5\n", 3, "collapsed"),
        ("a.csv", 'id,chars,units\na,9,"[{""chars"": 9}]"\n', 2, "collapsed"),
        ("a.jsonl", section(100, ("Use", 49), ("Care", 51)), 1, "dominant-unit"),
        ("a.jsonl", section(100, ("Care", 70)), 1, "dominant-unit"),
        ("a.csv", "id,heading,chars\na,Use,1\na,Care,8\na,End,1\n", 2, "dominant-unit"),
        ("a.csv", "id,heading,chars,unit chars\na,Use,10,1\na,Care,10,8\n", 2, "dominant-unit"),
        ("a.json", f'{{"id": "run", "chars": 9,\n"all": [{section(9, ("", 9))}]}}', 2, "collapsed"),
    ],
)
def test_findings(name, text, line, rule):
    assert found(name, text) == [(line, rule)]


@pytest.mark.parametrize(("shortest", "expected"), [(90, [(1, "collapsed")]), (91, [])])
def test_min_chars(shortest, expected):
    assert found("a.jsonl", section(90, ("Intro", 90)), **{"min-chars": shortest}) == expected


def test_a_dump_in_which_every_document_collapsed():
    assert found("a.csv", "id,text\na,tea\nb,jam\n") == [(2, "collapsed"), (3, "collapsed")]


def test_a_share_at_the_threshold_is_not_over_it():
    text = section(100, ("A", 29), ("B", 29), ("C", 29), ("D", 13))
    assert found("a.jsonl", text, **{"max-share": 0.29}) == []


def test_fields_may_rename_the_sections_length_alone():
    text = '{"id": "a", "size": 9, "units": [{"chars": 9}]}'
    assert found("a.jsonl", text, fields={"chars": "size"}) == [(1, "collapsed")]


@pytest.mark.parametrize(
    "units", [[("Care", 90)], [("Intro", 89)], [("Intro", 90), ("Care", 0)], [("intro", 90)]]
)
def test_the_two_rules_disagree(units):
    with pytest.raises(Disagreement, match=r'a\.jsonl:1: section "a"'):
        found("a.jsonl", section(90, *units))


def test_a_disagreement_withholds_other_findings(repo):
    done = run(repo, section(9, ("Intro", 9)) + section(9, ("Care", 9)), SETTINGS)
    assert (done.code, "findings" in done.report) == (7, False)


@pytest.mark.parametrize(
    ("settings", "code"),
    [
        ({"max-share": 0.001}, 1),
        ({"max-share": 0.9999999, "synthetic-heading": "Care"}, 0),
        ({"max-share": 0.5, "synthetic-heading": '正文 "x"'}, 0),
        ({"max-share": 1}, 3),
        ({"max-share": 50}, 3),
        ({"max-share": 0}, 3),
        ({"max-share": 0.5, "fields": {"heading": "chars"}}, 3),
        ({"max-share": -0.5}, 2),
        ({"max-share": 0.5, "min-chars": 5000}, 0),
        ({"max-share": 0.5, "min-chars": -1}, 2),
        ({"max-share": 0.5, "fields": {"title": "x"}}, 2),
        ({}, 2),
    ],
)
def test_controls_follow_the_settings(repo, settings, code):
    done = run(repo, SPLIT, settings)
    assert done.code == code, done


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SPLIT.replace("units", "parts"), "no record has"),
        (SPLIT.replace('"chars": 100', '"size": 100'), "no record has"),
        (SPLIT.replace('"chars": 50', '"size": 50'), "has no value for chars or text"),
        (SPLIT.replace("100", '"long"'), "not a number"),
        (section(90), "no section has a unit"),
    ],
)
def test_sections_that_cannot_be_measured_are_unsound(repo, text, cause):
    done = run(repo, text, SETTINGS)
    assert done.code == 3
    assert cause in done.output
