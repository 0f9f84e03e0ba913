"""Every hook's samples, saved in other ways and then damaged. New hooks are covered by listing."""

import os
import re
from contextlib import suppress
from random import Random

import pytest
import tomli_w

from assay.cli.adoption import config_text
from assay.detectors import all_hooks
from assay.errors import Blind, Disagreement, UsageError
from assay.gate.control_files import CASES_FOLDER, built_in_controls, read_control_file
from assay.gate.proof import judge, sample_scan
from assay.gate.settings import read_settings_file, settings_for
from assay.repo.globs import Globs
from assay.repo.sample import Sample
from assay.repo.text import File
from tests.cli.test_init import STYLES
from tests.support import all_rules_on

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "1500"))  # for each hook
# The auditor's samples are for other programs to read.
HOOKS = [hook for hook in all_hooks() if hook.id != "audit-hooks"]
EACH_HOOK = pytest.mark.parametrize("hook", HOOKS, ids=lambda hook: hook.id)
SAVED_AS = {
    "with a BOM": lambda text: "\ufeff" + text.removeprefix("\ufeff"),
    "with CRLF": lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n"),
    "with no final newline": lambda text: text.removesuffix("\n"),
    "with blank lines at the end": lambda text: text + "\n\n",
}
PIECES = [*"\n\t \"'`[](){}<>:,;#*&|$\\/=-.%!?@~0é中\r\x1b", "\n  ", "- ", ": ", "null", "[]", "{}"]
PIECES += ["1e999", "NaN", "-1", "true", "../", "${{", "```", "9" * 5000, "\\u0000", "\\ud800"]
ODD_VALUES = [[], {}, "", 0, -1, 1.5, True, ["("], [[]], [{}], {"": ""}, {"a": []}, "(", "*", [""]]


def controls_that_run_nothing(hook):
    """A damaged command must never be run."""
    controls = built_in_controls(hook.id).controls
    return [
        c for c in controls if not any(key in repr(c.settings) for key in ("'command", "'func"))
    ]


def edited(control, edit, chosen=lambda path: True):
    parts = {
        part: {p: edit(text) if chosen(p) else text for p, text in getattr(control, part).items()}
        for part in ("files", "staged", "untracked")
    }
    return control.replace(**parts, message=control.message and edit(control.message))


def damaged(text, random):
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(text) + 1)
        end = start + random.choice([0, 0, 1, 3, 12, len(text)])
        source = random.randrange(len(text) + 1)
        inserted = random.choice(["", random.choice(PIECES), text[source : source + 20]])
        text = text[:start] + inserted + text[end:]
    return text


@EACH_HOOK
@pytest.mark.parametrize("way", [*SAVED_AS, "as UTF-16"])
def test_each_control_holds_however_its_sample_is_saved(hook, way):
    for control in controls_that_run_nothing(hook):
        if control.encoding or "corpus" in control.settings:  # there the bytes are the point
            continue
        if way == "as UTF-16":
            paths = [path for path in (*control.files, *control.staged) if path != ".gitignore"]
            saved = control.replace(encoding=dict.fromkeys(paths, "utf-16"))
        else:
            saved = edited(control, SAVED_AS[way], lambda path: path != ".gitignore")
        assert judge(saved, sample_scan(hook, saved, all_rules_on(hook))) == "", control.name


@EACH_HOOK
def test_damaged_input_gets_a_verdict_or_a_named_refusal(hook):
    random, controls = Random(hook.id), controls_that_run_nothing(hook)
    for _ in range(ROUNDS):
        control = random.choice(controls).replace(encoding={})
        target = random.choice([*control.files, *control.staged, *control.untracked] or [""])
        control = edited(control, lambda text: damaged(text, random), target.__eq__)
        try:
            with suppress(Blind, Disagreement, UsageError):
                found = sample_scan(hook, control, all_rules_on(hook)).findings()
                assert all(finding.line > 0 and finding.column > 0 for finding in found)
        except Exception as error:
            error.add_note(f"{control.name}, {target}: {Sample(control).files.get(target)!r:.2000}")
            raise


@pytest.mark.parametrize("hook", all_hooks(), ids=lambda hook: hook.id)
def test_odd_settings_are_taken_or_refused_by_name(hook):
    example = built_in_controls(hook.id).controls[0]
    refusals = []
    for name in ("enable", "exclude", *(setting.name for setting in hook.settings)):
        for value in ODD_VALUES:
            text = tomli_w.dumps({hook.id: {**example.settings, name: value}})
            tree = Sample(example.replace(files={"assay.toml": text}, encoding={}))
            try:
                settings_for(hook, read_settings_file(tree))
            except UsageError as error:
                refusals.append(str(error))
    assert refusals
    assert [message for message in refusals if "assay.toml" not in message] == []


def test_damaged_control_files_are_read_or_refused_by_name():
    random, refusals = Random(0), []
    with open(os.path.join(CASES_FOLDER, "doc-refs.toml"), encoding="utf-8") as stream:
        controls = stream.read().split("\n\n")[1:]
    for _ in range(ROUNDS):
        file = File("mine.toml", damaged(random.choice(controls), random).encode())
        try:
            Sample(read_control_file(file, file.path).controls[0])
        except (Blind, UsageError) as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < ROUNDS
    assert [message for message in refusals if not message.startswith("mine.toml")] == []


def test_any_glob_compiles_and_a_plain_name_matches_itself():
    random = Random(0)
    for _ in range(ROUNDS):
        pattern = "".join(random.choices("ab-^![]*?/\\.(é", k=random.randint(1, 9)))
        assert pattern in Globs([pattern, "*"])


def test_a_damaged_config_gains_the_repo_or_is_refused():
    random, repo, added = Random(0), {"repo": "meta", "hooks": [{"id": "new"}]}, 0
    for _ in range(ROUNDS):
        text = File("", damaged(random.choice([*STYLES.values()]), random).encode()).text()
        with suppress(Blind, config_text.CannotInsert):
            edited = config_text.with_added("config.yaml", text, ("repos",), [repo])
            assert re.search(r'id"?: "?new', edited)
            added += 1
    assert added
