"""What a release offered keeps working. Add a folder to tests/saved/ for each; never edit one."""

import pytest
import tomli

import assay
from assay.detectors import load_hook
from assay.gate.control import Control
from assay.gate.control_files import read_control_file
from assay.gate.reports import FORMATS
from assay.gate.settings import read_settings_file, settings_for
from assay.repo.sample import Sample
from assay.repo.text import File
from tests.support import PROJECT

RELEASES = sorted((PROJECT / "tests" / "saved").iterdir())
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def saved(release, name):
    return (release / name).read_text(encoding="utf-8")


def test_saved_settings_open_whole(release):
    text = saved(release, "settings.toml")
    source = read_settings_file(Sample(Control("saved", "vacuum", files={"assay.toml": text})))
    tables = tomli.loads(text)
    rule_ids = [rule["id"] for rule in tables.pop("rule")]
    for hook_id, table in tables.items():
        assert table.keys() <= settings_for(load_hook(hook_id), source).keys()
    hook = load_hook("custom-rules")
    assert [rule.id for rule in hook.all_rules(settings_for(hook, source))] == rule_ids


def test_saved_controls_open_whole(release):
    text = saved(release, "controls.toml")
    controls = read_control_file(File("saved", text.encode()), "saved").controls
    for control, keys in zip(controls, tomli.loads(text)["control"], strict=True):
        assert {key: getattr(control, key) for key in keys} == keys


def test_released_names_are_still_there(release, repo):
    interface = tomli.loads(saved(release, "interface.toml"))
    assert all(getattr(assay, name) for name in interface["api"])
    assert set(interface["formats"]) <= set(FORMATS)
    for hook_id, rule_ids in interface["rules"].items():
        assert set(rule_ids) <= {rule.id for rule in load_hook(hook_id).rules}
    for command, flags in interface["flags"].items():
        done = repo.assay(*command.split(), "--help")
        assert (done.code, [flag for flag in flags if flag not in done.output]) == (0, [])


def test_a_saved_baseline_still_holds_its_findings(release, repo):
    if not (release / "baseline.txt").exists():
        pytest.skip("this release had no baseline")
    files = dict.fromkeys(["till.py", "the till é.py"], "def total():\n    breakpoint()\n")
    repo.commit(files | {".assay-baseline": saved(release, "baseline.txt")})
    done = repo.run("debug-statements", "--all-files")
    assert (done.code, done.report["counts"]["in the baseline"]) == (0, 2)
