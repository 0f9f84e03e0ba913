"""Finds evaluation scores that the question itself satisfies.

A case passes when the answer is its own prompt, or a stored pass only repeats the question. It
calls no model.

See docs/hooks/prompt-echo.md.
"""

from assay import main
from assay.detectors.prompt_echo import HOOK

if __name__ == "__main__":
    raise SystemExit(main(HOOK))
