"""What a field's name says: whether it is a score, and which end of it is perfect."""

from __future__ import annotations

import re
from enum import Enum
from functools import lru_cache

Words = tuple[str, ...]


class Role(Enum):
    SCORE = "a score"
    UNKNOWN = "a score only if its values look like one"
    OTHER = "a count, a seed, an id, a setting or a label"


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that make a name a score when they end it.
RATES = _set("rate ratio share fraction frac proportion pct percent percentage")
MEASURES = RATES | _set(
    "score scores accuracy acc precision recall f f1 fmeasure em auc auroc mrr ndcg map rr iou "
    "bleu rouge rougel rougelsum meteor chrf bertscore wer cer fpr fnr tpr tnr kappa coverage "
    "similarity overlap quality rating grade reward agreement fidelity validity specificity "
    "sensitivity relevance relevancy coherence consistency fluency clarity safety factuality "
    "adherence compliance alignment attribution grounding resolution entailment utilization "
    "toxicity hallucination bias"
)
# The outcome of one case, as true or 1.
VERDICTS = _set(
    "pass passed correct success successful succeeded hit match matched valid ok "
    "grounded faithful relevant resolved solved supported accurate safe consistent compliant "
    "hallucinated toxic"
)
NOT_SCORES = _set(
    "count counts cnt num number n total totals sum size length len tokens chars words bytes "
    "support numerator denominator denom tp fp fn tn min max "
    "seed id ids uuid idx index key hash sha version rank position line row page order level year "
    "step epoch epochs iteration iter run trial attempt attempts retry retries repeat repeats "
    "repetition round turn turns fold shard batch shot shots fewshot sample samples calls "
    "temperature temp top k p penalty threshold cutoff weight weights limit budget scale factor "
    "alpha beta gamma lambda epsilon lr dropout beams concurrency workers priority difficulty "
    "enabled config setting param mode flag cache cached stream "
    "time timestamp date duration latency elapsed seconds secs sec ms cost price usd "
    "label target gold expected truth reference prediction pred predicted confidence prob "
    "probability std stderr stdev stddev variance delta diff"
)
# A name that starts so is a setting or a count, however it ends.
OPENINGS = _set("min max minimum maximum use enable allow should must num n threshold weight")
# These make a label or a setting of the next word: `expected_pass`, but not `expected_doc_recall`.
WISHES = _set("expected expect target required require passing")
RATES_OF_SETTINGS = _set("sampling sample learning dropout frame aspect split compression warmup")
# A field that is named so, in full, holds what went into a case or the model's raw reply.
INPUTS = _set(
    "config configs configuration setting settings param params parameters hyperparameters options "
    "args arguments kwargs vars input inputs doc request expected gold labels reference weights "
    "thresholds usage tokenusage counts testcase assertion provider prompt prompts messages "
    "generationconfig generationkwargs modelconfig modelargs higherisbetter versions nshot nsamples"
)
# A field whose name ends so holds scores, and adds nothing to their names.
HOLDERS = _set("metrics metric scores metricsdata measures evaluations evals grades ratings checks")
FAULTS = _set(
    "error errors fail failure failed miss false hallucination hallucinated unsupported toxicity "
    "toxic bias wer cer fpr fnr violation leak leakage invalid incorrect timeout harmful "
    "harmfulness maliciousness unsafe contradiction ungrounded unresolved"
)
NEGATIONS = _set("no non not free without anti")

_QUALIFIERS = _set("at mean avg average macro micro norm normalized strict none value")
_WORD = re.compile(r"f1|[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z]+[0-9]*|[^\W_]+|%|@")


@lru_cache(maxsize=4096)
def words(name: str) -> Words:
    """`hitRate@5` is hit, rate, at, 5."""
    spelt = {"%": "pct", "@": "at"}
    return tuple(spelt.get(word, word.lower()) for word in _WORD.findall(name))


@lru_cache(maxsize=4096)
def role_of(name: str) -> Role:
    said = [word.rstrip("0123456789") or word for word in words(name)]
    is_at_k = "at" in said[1:-1] and (said[-1].isdigit() or said[-1] == "k")
    if is_at_k:
        said.pop()
    while said[1:] and (said[-1] in _QUALIFIERS or said[-1].isdigit()):
        said.pop()
    if not said or (said[1:] and _opens_a_setting(said[0], said[1])):
        return Role.OTHER
    if _is_measure(said[-1]) or (is_at_k and said[-1] in ("p", "r")):
        return Role.SCORE
    if said[-1] in VERDICTS and "cache" not in said:
        return Role.SCORE
    if not NOT_SCORES.isdisjoint(said):
        return Role.OTHER
    return Role.SCORE if any(map(_is_measure, said)) else Role.UNKNOWN


def _opens_a_setting(first: str, second: str) -> bool:
    if first in WISHES:
        return second in VERDICTS or _is_measure(second)
    if first == "total":
        return second in VERDICTS
    return first in OPENINGS or (first in RATES_OF_SETTINGS and second in RATES)


def _is_measure(word: str) -> bool:
    return word in MEASURES or (word.endswith("ness") and word not in ("business", "harness"))


def lower_is_better(said: Words) -> bool:
    if not FAULTS.intersection(said) or NEGATIONS.intersection(said):
        return False
    # How well faults are detected is an ordinary score.
    return {"accuracy", "precision", "recall", "f1", "detection", *VERDICTS - FAULTS}.isdisjoint(
        said
    )


@lru_cache(maxsize=4096)
def is_input(name: str) -> bool:
    return "".join(words(name)) in INPUTS


@lru_cache(maxsize=4096)
def is_holder(name: str) -> bool:
    said = words(name)
    return bool(said) and (said[-1] in HOLDERS or "".join(said) in HOLDERS)
