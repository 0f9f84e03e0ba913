"""The answers that take no knowledge: the prompt itself, and a refusal that quotes it."""

from __future__ import annotations

from collections.abc import Callable

from assay.detectors.prompt_echo.evals.nunjucks import as_text
from assay.detectors.prompt_echo.evals.references import Unknowable

REFUSAL = "I'm sorry, I don't know the answer to \"{}\"."
# Two sentences with no letter in common, so that no expected text is in both.
UNRELATED = ("Fish swim. ", "Got a jolly duck! ")
_SPOKEN_KEYS = ("system", "messages", "contents", "content", "parts", "text")


def spoken(prompt: object) -> str:
    """The words of a prompt. Of chat messages that is their content, without roles or keys."""
    if isinstance(prompt, list):
        return "\n".join(filter(None, map(spoken, prompt)))
    if isinstance(prompt, dict):
        said = [prompt[key] for key in _SPOKEN_KEYS if key in prompt]
        return spoken(said if said or prompt.keys() & {"role", "type"} else list(prompt.values()))
    return as_text(prompt)


def passing_answer(prompt: str, passes: Callable[[str], object]) -> str:
    """Which of the two answers passes, in words, or an empty string."""
    if not prompt.strip():
        raise Unknowable("a prompt that is not empty")
    if passes(prompt):
        return "its own prompt"
    # It must be the quotation that passes: a case that expects "sorry" wants a refusal.
    frames = (REFUSAL, *(sentence + '"{}"' for sentence in UNRELATED))
    if all(passes(frame.format(prompt)) for frame in frames):
        return "a refusal that quotes its prompt"
    return ""


def shown(value: object) -> str:
    text = " ".join(as_text(value).split())
    return f'"{text[:60]}..."' if len(text) > 60 else f'"{text}"'
