import gc
import json
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
import tomli_w
from hypothesis import given
from hypothesis import strategies as st

from assay.detectors.domain_claims import HOOK
from assay.detectors.domain_claims.domains import find_addresses, narrowed
from assay.detectors.domain_claims.mentions import MentionFinder
from assay.errors import UsageError
from assay.gate import gate
from benchmarks.suites.domain_claims import FALSE_CLAIMS, write_answers, write_settings
from tests.support import findings_in

BRANDS = {"Brindlewick": ["brindlewick.com"]}
CLAIM = "The official site is brindlewick-app.com."
LINES = Path(__file__).with_name("answers.txt").read_text("utf-8").splitlines()
DETECTOR = MentionFinder({"brands": BRANDS, "aliases": {}, "cues": {}, "platforms": []})


def labelled(mark):
    return [line[len(mark) :].replace("\\n", "\n") for line in LINES if line.startswith(mark)]


def mentions(text):
    return list(DETECTOR.mentions(text, [DETECTOR.brands.named("Brindlewick")], is_answer=True))


def accused(text):
    found = mentions(text)
    return [m.address.host for m in found if m.brand and not m.brand.owns(m.address.host)]


def garbage_of_judging():
    text = "# Links\n\nIs a.com official?\n\nYes:\n- b.com\n- c.com"
    assert mentions(text)
    while gc.collect():
        pass
    mentions(text)
    return gc.collect()


def answers(*texts, brand="Brindlewick"):
    return "".join(json.dumps({"brand": brand, "answer": text}) + "\n" for text in texts)


def run(repo, files, **settings):
    repo.write({**files, "assay.toml": tomli_w.dumps({HOOK.id: {"brands": BRANDS, **settings}})})
    return gate.run(HOOK, gate.Request(list(files), folder=repo.root))


def failed(report):
    assert report.exit_code == 3
    return [outcome.name for outcome in report.failures]


@pytest.mark.parametrize("text", labelled("- "))
def test_must_stay_silent(text):
    assert accused(text) == []


@pytest.mark.parametrize("text", labelled("+ "))
def test_false_claims(text):
    assert accused(text)


@pytest.mark.parametrize("text", labelled("?+ ") + labelled("?- "))
def test_known_mistakes_are_still_made(text):
    """When one of these is mended, take its question mark away."""
    assert bool(accused(text)) == (text in labelled("?- "))


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("Avoid a.com, b.com and c.com.", "warned warned warned"),
        ("a.com, b.com and c.com are scams.", "warned warned warned"),
        ("Fakes:\n- a.com\n- b.com\n\nPrices are on c.com.", "warned warned referenced"),
        ("You may see a.com. It is a fake.", "warned"),
        ("Beware of scams. Reviews are on a.com.", "referenced"),
        ("The official site is a.com, not b.com.", "asserted denied"),
        ("a.com is a fake and b.com is the official site.", "warned asserted"),
        ("Is a.com the official site? No.", "denied"),
        ("Official site: [a.com](https://www.a.com/)", "asserted"),
        ("官网是a.com，b.com和c.com都是假的。", "asserted warned warned"),
        ("非官方网站a.com提供教程。", "denied"),
    ],
)
def test_states(text, states):
    assert [mention.state for mention in mentions(text)] == states.split()


@pytest.mark.parametrize(
    ("text", "hosts"),
    [
        ("e.g. version 1.2.3 of Node.js, i.e. index.html", []),
        ("It works.It is good.", []),
        ("(HTTPS://WWW.A.COM:8443/x?y=b.org).", ["www.a.com"]),
        ("https://a.com@evil.net/", ["evil.net"]),
        ("a.co.uk-based, _b.org_ and a.com.It is", ["a.co.uk", "b.org", "a.com"]),
        ("evil[.]com and hxxps://evil[.]net", ["evil.com", "evil.net"]),
        ("xn--bcher-kva.de or BÜCHER.de", ["bücher.de", "bücher.de"]),
        ("请访问ａ．ｃｏｍ或b。cn了解", ["a.com", "b.cn"]),
        ("见https://a.com/x和b.com", ["a.com", "b.com"]),
        ("官网是羽蕨.中国。", ["羽蕨.中国"]),
    ],
)
def test_what_is_a_domain(text, hosts):
    assert [address.host for address in find_addresses(narrowed(text))] == hosts


PIECES = [*'\n|[]()?.:,。>#*`"', "\n- ", "\n|---|\n", "\n```", " ", "a.com", "https://b.org/"]
PIECES += ["x@c.net", "official site", " is ", "not ", "fake", "官网", "Brindlewick", "]: ", "a.py"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join))
def test_no_text_breaks_the_reader_or_hides_a_later_claim(text):
    assert "brindlewick-app.com" in accused(f"{text}\n\nThat is all.\n\n{CLAIM}")


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("# Tools\n\nThe official site is a.com.\n", []),
        ("Brindlewick is good.\n\n## Setup\n\nGet a compiler.\n\nOfficial site: a.com\n", []),
        ("Brindlewick is good. Inkwell's official site is inkwell.org.\n", []),
        ("# Brindlewick\n\nText.\n\nMore.\n\nThe official\nsite is a.com.\n", [(8, 9)]),
        ("Brindlewick is good. Inkwell's official site is brindlewick.com.\n", [(1, 49)]),
        ("Brindlewick: official site a.com\n\nInkwell: official site b.com\n", [(1, 28), (3, 24)]),
        (CLAIM, [(1, 22)]),
        (f"{CLAIM} <!-- assay: ignore[unowned-official-domain] -->", []),
    ],
)
def test_prose_is_checked_against_each_brand_that_it_names(text, places):
    settings = {"brands": BRANDS | {"Inkwell": ["inkwell.org"]}}
    found = findings_in(HOOK.id, {"notes.md": text}, settings=settings)
    assert [(finding.line, finding.column) for finding in found] == places


@pytest.mark.parametrize(
    "name",
    [
        "AT&T",
        "C++",
        "Yahoo!",
        "7-Eleven",
        "X",
        "On",
        "Booking.com",
        "Node.js",
        "羽蕨",
        "Link",
        "Not Boring",
        "The Real Store",
        "Levi's",
        "Acme, Inc.",
        "Acme (UK)",
        "Müller",
        "Site",
    ],
)
def test_any_name_may_be_a_brand(repo, name):
    files = {"a.jsonl": answers("Official website: acme.org", CLAIM, brand=name.upper())}
    report = run(repo, files, brands={name: ["acme.org"]})
    assert [finding.line for finding in report.findings or ()] == [2], report.failures[0].detail


@pytest.mark.parametrize(
    ("settings", "text", "code"),
    [
        ({"brands": {"Brindlewick": ["https://WWW.Brindlewick-App.com/"]}}, CLAIM, 0),
        ({"brands": {"Brindlewick": ["*.brindlewick-app.com"]}}, CLAIM, 0),
        ({"brands": {"Brindlewick": ["shop.brindlewick-app.com"]}}, CLAIM, 1),
        ({"brands": {"Brindlewick": []}}, CLAIM, 1),
        ({"brands": {"Brindlewick": ["xn--bcher-kva.de"]}}, "Official site: bücher.de", 0),
        ({"brands": {"Brindlewick": ["bw.github.io"]}}, "Official site: bv.github.io", 1),
        ({"aliases": {"Brindlewick": ["布林"]}}, "布林的官网是bl.cn", 1),
        ({"cues": {"asserted": ["sitio oficial"]}}, "El sitio oficial es a.com.", 1),
        ({"cues": {"asserted": ["visit"]}}, "Visit a.com.", 1),
        ({"cues": {"asserted": ["公式サイト"]}}, "公式サイトはa.comです。", 1),
        ({"cues": {"warned": ["dodgy"]}}, "The dodgy official site a.com is up.", 0),
        ({"cues": {"denied": ["no es oficial"]}}, "a.com no es oficial", 0),
        ({"platforms": ["mastodon.social"]}, "Official page: mastodon.social/@bw", 0),
    ],
)
def test_legitimate_settings_get_a_verdict(repo, settings, text, code):
    assert run(repo, {"a.jsonl": answers(text)}, **settings).exit_code == code


@pytest.mark.parametrize(
    ("settings", "control"),
    [
        ({"brands": {}}, "brand-list"),
        ({"brands": {"Inkwell": ["inkwell.org"]}}, "brands-cover-answers"),
        ({"brands": {"Brindlewick": ["com"]}}, "no-public-suffix-is-listed"),
        ({"brands": {"Brindlewick": ["*.co.uk"]}}, "no-public-suffix-is-listed"),
        ({"brands": {"Brindlewick": ["github.io"]}}, "no-public-suffix-is-listed"),
        ({"platforms": ["net"]}, "no-public-suffix-is-listed"),
        ({"cues": {"warned": ["the"]}}, "your-settings-english"),
        ({"cues": {"denied": ["official"]}}, "your-settings-english"),
        ({"cues": {"fillers": ["官网"]}}, "your-settings-briefly"),
        ({"cues": {"warned": ["是"]}}, "your-settings-chinese"),
        ({"cues": {"asserted": ["is"]}}, "your-own-domains"),
        ({"fields": {"brand": "answer"}}, "fields-are-distinct"),
    ],
)
def test_settings_that_blind_the_rule(repo, settings, control):
    assert control in failed(run(repo, {"a.jsonl": answers(CLAIM)}, **settings))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"brands": {"A": ["*"]}}, "is not a domain"),
        ({"brands": {"A": ["github.com/a"]}}, "is not a domain"),
        ({"brands": {"A b": [], "a-B": []}}, "are one brand"),
        ({"aliases": {"Brindlewik": ["BW"]}}, "is not under brands"),
        ({"cues": {"warnd": ["x"]}}, 'did you mean "warned"'),
        ({"cues": {"warned": [" "]}}, "plain words"),
        ({"cues": {"warned": [".*"]}}, "plain words"),
    ],
)
def test_bad_settings(repo, settings, words):
    with pytest.raises(UsageError, match=words):
        run(repo, {"a.jsonl": answers(CLAIM)}, **settings)


@pytest.mark.parametrize("spelling", ["CAFÉ NOIR", " café-noir. ", "Cafe\u0301 Noir™"])
def test_spellings_of_a_brand(repo, spelling):
    files = {"a.jsonl": answers(CLAIM, brand=spelling)}
    assert run(repo, files, brands={"Café Noir": ["noir.fr"]}).exit_code == 1


def test_answers_that_name_no_listed_brand_at_all(repo):
    files = {"answers.jsonl": json.dumps({"company": "Brindlewick", "answer": "Official: a.com"})}
    assert failed(run(repo, files)) == ["brands-cover-answers"]


def test_no_settings_at_all(repo):
    done = repo.write({"a.jsonl": answers(CLAIM)}).assay("run", HOOK.id, "a.jsonl")
    assert done.code == 3
    assert "[domain-claims.brands]" in done.output


def test_unlisted_brands_and_empty_answers_are_counted(repo):
    report = run(repo, {"a.jsonl": answers(CLAIM, brand="Inkwell") + answers("No idea.", "")})
    assert report.exit_code == 0
    assert report.left_out == {"unlisted-brand answers": 1, "empty answers": 1}
    assert "Inkwell" in report.notes[0]


def test_only_empty_answers(repo):
    assert failed(run(repo, {"a.csv": "brand,answer\nBrindlewick,\n"})) == ["read a.csv"]


def test_fields_and_a_file_of_any_name(repo):
    record = {"meta": {"of": "Brindlewick"}, "choices": [{"text": CLAIM}]}
    fields = {"brand": "meta.of", "answer": "choices.0.text"}
    assert run(repo, {"run.log": json.dumps(record)}, fields=fields).exit_code == 1


def test_mentions_leave_the_json_report_whole(repo):
    run(repo, {"a.jsonl": answers(f"{CLAIM} Avoid a.com.")})
    done = repo.run(HOOK.id, "--mentions", "a.jsonl")
    counts = {"asserted": 1, "warned": 1, "denied": 0, "referenced": 0}
    assert done.report["counts"] == {"files": 1, "answers": 1, **counts}
    assert f"a.jsonl:1: warned: a.com: {CLAIM} Avoid a.com." in done.output


def test_a_judged_answer_is_freed_at_once():
    """The collector seldom runs in a hook, so cycles would make memory follow the answers."""
    # A process of its own, since the collector also counts what other tests left behind.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        assert process.submit(garbage_of_judging).result() == 0


def test_the_benchmark_has_the_false_claims_that_it_plants(repo):
    write_settings(repo.root)
    write_answers(repo.root / "a.jsonl", 3 * FALSE_CLAIMS)
    report = gate.run(HOOK, gate.Request(["a.jsonl"], folder=repo.root))
    assert {finding.line for finding in report.findings} == set(range(1, FALSE_CLAIMS + 1))


@pytest.mark.parametrize(
    ("question", "answer", "count"),
    [
        ("Where is Brindlewick?", "The official site is a.com.", 1),
        ("Where do I sign up?", "Brindlewick's official site is a.com.", 1),
        ("Is it like Inkwell?", "Brindlewick is not.\n\nInkwell's official site is a.com.", 0),
    ],
)
def test_a_record_that_names_no_brand(question, answer, count):
    files = {"answers.jsonl": json.dumps({"question": question, "answer": answer})}
    assert len(findings_in(HOOK.id, files, settings={"brands": BRANDS})) == count
