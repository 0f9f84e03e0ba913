"""List the hooks that apply to this repository with its hook manager."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from assay.checks.managers.model import LINT_STAGED
from assay.checks.precommit import read_config
from assay.cli.adoption.config_text import CannotInsert
from assay.cli.adoption.drafts import drafts
from assay.cli.adoption.first_run import FirstRun
from assay.cli.adoption.fit import Fit
from assay.cli.adoption.git_hooks import GitHooks, Manager, manager_in_use
from assay.cli.adoption.joining import AUDIT_HOOK, Joining
from assay.cli.adoption.listed import Listed
from assay.cli.adoption.proposal import Proposal
from assay.cli.adoption.source import Origin, installed_from
from assay.cli.adoption.survey import survey, with_progress
from assay.cli.adoption.wiring import install_command
from assay.detectors import load_hook
from assay.errors import Unreadable, UsageError
from assay.gate.arguments import Parser
from assay.gate.model import MESSAGE
from assay.gate.reports.text import summary_lines
from assay.gate.settings import RULES_HOOK, RULES_KEY, read_settings_file
from assay.gate.terminal import plural, say
from assay.repo.workplace import current_repository


def main(argv: list[str]) -> int:
    parser = Parser("assay init", __doc__)
    parser.add_argument("--dry-run", action="store_true", help="show the diff and write nothing")
    parser.add_argument("--repo", help="the URL of assay-hooks; by default, where this came from")
    parser.add_argument("--rev", help="its commit or tag")
    given = parser.parse_args(argv)
    if bool(given.repo) != bool(given.rev):
        raise UsageError("--repo and --rev go together; give both")
    tree = Proposal(current_repository().root)
    source = Origin(given.repo, given.rev) if given.repo else installed_from()
    try:
        manager = manager_in_use(tree, Listed(tree), GitHooks(tree.root))
        first_run = FirstRun(tree, kept=[manager.path])
        added = _add_all(tree, manager, source, first_run)
    except Unreadable as error:
        raise UsageError(f"{error.cause}; {error.remedy}") from None
    if given.dry_run:
        for line in tree.diff():
            say(line)
    else:
        tree.save()
    verb = "would add" if given.dry_run else "added"
    outcome = f"{verb} to {manager.path}: {', '.join(added)}"
    say(outcome if added else f"{manager.path} already lists every hook that applies")
    for line in [*first_run.remarks, *_drafts(tree), *_outlook(first_run, added)]:
        say(line)
    if not given.dry_run:
        say(f"next: {' && '.join(_next_commands(tree, manager, first_run, added))}")
    return 0


def _add_all(
    tree: Proposal, manager: Manager, source: Origin | None, first_run: FirstRun
) -> list[str]:
    """Having a config can make further hooks apply, so this goes on until none does."""
    if manager.lists_hook_ids and _has_keys(tree.text(manager.path)):
        read_config(tree)  # which says what is wrong with one that cannot be added to
    if not tree.tracked():  # in a new repository, the hooks for any file need one to apply to
        tree.propose(manager.path, "")
        first_run.remarks.append("git tracks no file yet; run this again once it does")
    added: list[str] = []
    tried: set[str] = set()
    while fits := _untried(survey(tree), tried, manager):
        tried.update(fits)
        joining = Joining(tree, manager, source)
        # The audit would run their own hooks, which nobody has asked for yet.
        triable = [i for i, fit in fits.items() if fit.takes != MESSAGE and i != AUDIT_HOOK]
        for hook_id in with_progress(triable):
            may_choose = joining.installs_us and not fits[hook_id].is_listed
            first_run.run(hook_id, fits[hook_id], may_choose_python=may_choose)
        wanted = [i for i, fit in fits.items() if joining.lacks(fit) and i not in first_run.blind]
        try:
            if wanted:
                joining.add([*map(load_hook, wanted)], first_run.pythons, first_run.blind)
        except CannotInsert:
            cause = "is written in a style that takes no new lines, such as [flow] lists or aliases"
            what = ", ".join(wanted) if manager.lists_hook_ids else "`assay check`"
            raise Unreadable(manager.path, cause, f"add {what} by hand") from None
        if wanted and not added and not joining.installs_us:
            first_run.remarks.append("everyone who commits here needs `assay` on their PATH")
        added += wanted
    first_run.remarks[:0] = Joining(tree, manager, source).complete()
    return added


def _has_keys(text: str) -> bool:
    return any(line.strip(" -") and not line.lstrip().startswith("#") for line in text.splitlines())


def _untried(fits: dict[str, Fit], tried: set[str], manager: Manager) -> dict[str, Fit]:
    """Of those that apply. lint-staged is never given a commit message."""
    return {
        hook_id: fit
        for hook_id, fit in fits.items()
        if hook_id not in tried
        and not fit.why_not
        and not (fit.takes == MESSAGE and manager.name == LINT_STAGED)
    }


def _drafts(tree: Proposal) -> list[str]:
    config, settings = Listed(tree).config, read_settings_file(tree)
    rule_ids = [rule.get("id") for rule in settings.written_for(RULES_HOOK).get(RULES_KEY, ())]
    table = ("tool.assay." if settings.path == "pyproject.toml" else "") + RULES_KEY
    offered = "\n".join(drafts(config, rule_ids, table)) if config else ""
    advice = f"# To give your pygrep hooks controls, complete these drafts in {settings.path}."
    return ["", advice, *offered.splitlines(), ""] if offered else []


def _outlook(first_run: FirstRun, added: Sequence[str]) -> Iterator[str]:
    blocking = []
    for hook_id, report in first_run.reports.items():
        if not report.sound:
            yield from summary_lines(report)
            blocking.append(f"{hook_id} (UNSOUND)")
        elif report.findings:
            blocking.append(f"{hook_id} ({plural(len(report.findings), 'findings')})")
    untried = f"; {AUDIT_HOOK} is not tried yet, as it runs your hooks" * (AUDIT_HOOK in added)
    yield f"would block now: {', '.join(blocking) or 'nothing'}{untried}"


def _next_commands(
    tree: Proposal, manager: Manager, first_run: FirstRun, added: Sequence[str]
) -> list[str]:
    has_findings = any(report.findings for report in first_run.reports.values())
    last = "assay baseline" if has_findings or AUDIT_HOOK in added else "assay doctor"
    return [*filter(None, [install_command(tree, manager)]), last]
