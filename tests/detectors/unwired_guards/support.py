"""Small repositories for the tests of unwired-guards."""

import json

import yaml

from tests.support import findings_in

WORKFLOW = ".github/workflows/ci.yml"


def workflow(*steps, top=None, **job):
    steps = [{"run": step} if isinstance(step, str) else step for step in steps]
    job = {"runs-on": "ubuntu-latest", "steps": steps} | {k.replace("_", "-"): job[k] for k in job}
    return {WORKFLOW: yaml.safe_dump({"jobs": {"ci": job}, **(top or {})})}


def package(path="package.json", **scripts):
    return {path: json.dumps({"scripts": scripts}, indent=2)}


def places(rule, files, **keys):
    return [f"{f.path}:{f.line}" for f in findings_in("unwired-guards", files, rule=rule, **keys)]
