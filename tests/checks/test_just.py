"""justfiles, as far as they wire a guard."""

import pytest

from assay.checks.known_tasks import KnownTasks
from assay.checks.project import Project
from assay.gate.control import Control
from assay.repo.sample import Sample
from tests.detectors.unwired_guards.support import places, workflow

GUARD = "scripts/check_prices.sh"
RECIPE = f"prices:\n    sh {GUARD}\n"


@pytest.mark.parametrize(
    ("files", "is_run"),
    [
        ({"justfile": f"lint:\n    true\n{RECIPE}"}, False),
        ({"justfile": f"alias lint := prices\n{RECIPE}"}, True),
        ({"justfile": "to := 'scripts' / 'check_prices.sh'\nlint:\n    sh {{to}}\n"}, True),
        ({"justfile": "to := 'scripts' / 'other.sh'\nlint:\n    sh {{to}}\n"}, False),
        ({"justfile": "import 'a.just'\n", "a.just": f"lint:\n    sh {GUARD}\n"}, True),
        ({"justfile": f"lint:\n    #!/bin/sh\n    sh {GUARD}\n"}, True),
    ],
)
def test_what_a_recipe_reaches(files, is_run):
    found = places("never-run", files | workflow("just lint") | {GUARD: "grep -q EUR prices\n"})
    assert found == ([] if is_run else [f"{GUARD}:1"])


@pytest.mark.parametrize(("options", "lost"), [("'-c'", ["justfile:3"]), ("'-ec'", [])])
def test_the_shell_that_it_sets_decides_whether_a_failure_stops_a_line(options, lost):
    files = {"justfile": f"set shell := ['bash', {options}]\nlint:\n    mypy .; echo done\n"}
    assert places("swallowed-failure", files | workflow("just lint")) == lost


def test_the_words_after_a_modules_recipe_are_its_arguments():
    files = {"justfile": "mod db\n", "db.just": "migrate app:\n  true\n"}
    known = KnownTasks(Project(Sample(Control("test", "positive", files=files))))
    assert known.fault(["just", "db::migrate", "shop"]) == ""
    assert known.fault(["just", "shop"]) == "justfile does not define shop"
