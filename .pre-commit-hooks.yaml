# Written by `make manifest` from the declarations in hooks/.

- id: audit-hooks
  name: audit-hooks
  description: other hooks that pass a known-bad file
  entry: python -I -m hooks.audit_hooks
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  files: (?:^|/)(?:\.pre-commit-(?:config|hooks)\.ya?ml|(?:assay|pyproject|\.?ruff|_?typos|\.?taplo|\.?cz|\.?rumdl|ty|pyrefly)\.toml|setup\.cfg|tox\.ini|\.?mypy\.ini|\.?pylintrc|package\.json|pyrightconfig\.json|tsconfig\.json|biome\.jsonc?|(?:eslint|prettier)\.config\.\w+|(?:actionlint|zizmor|semgrep)\.ya?ml|shellcheckrc|\.(?:flake8|isort\.cfg|bandit|editorconfig|gitattributes|secrets\.baseline|pydocstyle)|\.(?:gitlint|style\.yapf|clang-format|sqlfluff)|\.(?:yamllint|markdownlint|gitleaks|typos|semgrep|hadolint|mdformat|cz)[\w.-]*|prek\.toml|\.?lefthook[\w.-]*|lint-staged\.config\.\w+|(?:GNU)?[Mm]akefile|\.?[Jj]ustfile|\.claude/settings\.json|\.(?:husky|githooks)/[\w-]+|\.\w+rc(?:\.\w+)?|\.\w*ignore)$|^\.(?:assay|semgrep)/
  pass_filenames: false

- id: baseline-provenance
  name: baseline-provenance
  description: baselines that do not say where they came from
  entry: python -I -m hooks.baseline_provenance
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  files: ^([^./][^/]*/)*(baselines?([_.-][^/]*)?|baselines/[^/]+|(eval|evals|evaluation)[/_.-](.*[/_.-])?baselines?([_.-][^/]*)?)(\.(jsonl?|ndjson|ya?ml|csv|tsv)$|\.eval$)

- id: collapsed-sections
  name: collapsed-sections
  description: sections that a splitter did not split
  entry: python -I -m hooks.collapsed_sections
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  files: (^|[/_.-])(sections|chunks)\.(jsonl?|ndjson|ya?ml|csv|tsv)$

- id: conflict-markers
  name: conflict-markers
  description: leftover merge conflict markers
  entry: python -I -m hooks.conflict_markers
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]

- id: control-coverage
  name: control-coverage
  description: detectors whose controls do not cover what they claim to protect
  entry: python -I -m hooks.control_coverage
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  pass_filenames: false
  always_run: true

- id: custom-rules
  name: custom-rules
  description: your own patterns, commands and functions, each with controls
  entry: python -I -m hooks.custom_rules
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]

- id: debug-statements
  name: debug-statements
  description: Python debugger imports and calls
  entry: python -I -m hooks.debug_statements
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  types_or: [python]

- id: doc-refs
  name: doc-refs
  description: documents that point at a file or anchor that is gone
  entry: python -I -m hooks.doc_refs
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  files: (?i)\.(md|mdx|markdown|mdown|mkd|mkdn|mdc|rst|rest|txt)$
  always_run: true

- id: domain-claims
  name: domain-claims
  description: answers that call the wrong domain a brand's official site
  entry: python -I -m hooks.domain_claims
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  files: (^|[/_.-])answers(\.(jsonl?|ndjson|ya?ml|csv|tsv)$|\.(md|txt)$)|(^|/)answers/.*(\.(jsonl?|ndjson|ya?ml|csv|tsv)$|\.(md|txt)$)|\.eval$|(^|/)\d{4}-\d\d-\d\dT[\d+-]+_[^/]+\.json$|promptfoo(?![._-]?config)[^/]*\.(jsonl?|csv)$|(^|/)out(put)?\.(jsonl?|csv)$|\.deepeval/\.latest_[^/]+\.json$|(^|/)(test_run_)?\d{8}_\d{6}(_\d+)?(\.json)?$|_\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(\.\d+)?\.jsonl?$|(^|/)experiments/[^/]+\.(csv|jsonl)$|(^|[/_.-])(results?|ragas)([/_.-].*)?\.(jsonl?|csv)$

- id: frozen-metrics
  name: frozen-metrics
  description: scores that cannot go bad, or were never measured
  entry: python -I -m hooks.frozen_metrics
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  files: (^|/)(results|scores|metrics|([^/]*[_.-])?(eval|evals|evaluation)s?[/_.-](.*[/_.-])?(report|results?|scores|metrics)([_.-][^/]*)?)\.(jsonl?|ndjson|ya?ml|csv|tsv)$|\.eval$|\.eval$|(^|/)\d{4}-\d\d-\d\dT[\d+-]+_[^/]+\.json$|promptfoo(?![._-]?config)[^/]*\.(jsonl?|csv)$|(^|/)out(put)?\.(jsonl?|csv)$|\.deepeval/\.latest_[^/]+\.json$|(^|/)(test_run_)?\d{8}_\d{6}(_\d+)?(\.json)?$|_\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d(\.\d+)?\.jsonl?$|(^|/)experiments/[^/]+\.(csv|jsonl)$|(^|[/_.-])([Rr]esults?|[Ss]cores|[Mm]etrics|([Dd]eep)?[Ee]val(s|uations?)?|ragas)([/_.-].*)?\.(jsonl?|ndjson|csv|tsv)$|(^|/)mteb_.*\.json$

- id: private-keys
  name: private-keys
  description: private keys, plain, escaped or in base64
  entry: python -I -m hooks.private_keys
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]

- id: prompt-echo
  name: prompt-echo
  description: cases that the question itself passes, and unearned stored passes
  entry: python -I -m hooks.prompt_echo
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  files: promptfoo[._-]?config[^/]*\.(ya?ml|json)$|promptfoo\.ya?ml$|promptfooconfig\.[cm]?[jt]s$|(^|/)registry/evals/.*\.ya?ml$|(^|/)canar(y|ies)[^/]*\.(jsonl|csv|tsv)$|(^|/)(prompts?|\.?promptfoo)(/.*)?\.(txt|md|j2|jsonl?|ya?ml|csv)$|(^|/)tests\.(csv|jsonl|ya?ml)$|(^|/)registry/data/.*\.jsonl$|promptfoo(?![._-]?config)[^/]*\.(jsonl?|csv)$|(^|/)out(put)?\.(jsonl?|csv)$|\.eval$|(^|/)\d{4}-\d\d-\d\dT[\d+-]+_[^/]+\.json$|(^|[/_.-])results?([/_.-].*)?\.jsonl?$

- id: rule-mechanisms
  name: rule-mechanisms
  description: written rules with nothing behind them, and undocumented guards
  entry: python -I -m hooks.rule_mechanisms
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  pass_filenames: false
  always_run: true

- id: test-count
  name: test-count
  description: a number of tests in the commit message that is not true
  entry: python -I -m hooks.test_count
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [commit-msg]
  always_run: true

- id: unwired-guards
  name: unwired-guards
  description: checks that run nowhere, get no files, or cannot fail where they run
  entry: python -I -m hooks.unwired_guards
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  pass_filenames: false
  always_run: true

- id: vacuous-tests
  name: vacuous-tests
  description: checks in Python, JavaScript and TypeScript tests that cannot fail or never run
  entry: python -I -m hooks.vacuous_tests
  language: python
  require_serial: true
  minimum_pre_commit_version: 3.2.0
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  files: \.(py|[cm]?[jt]s|[jt]sx)$
