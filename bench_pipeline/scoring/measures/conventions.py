"""Our rules and other tools', where they differ. See docs/score.md."""

from dataclasses import dataclass, replace
from typing import Literal

from bench_pipeline.errors import InputError, suggestion

Order = Literal["score", "score_then_id", "file"]
"""`score` settles ties by rank and then by line; `score_then_id` by id, descending."""


@dataclass(frozen=True)
class Convention:
    order: Order = "score"
    scores_topics_without_gold: bool = False
    rounds_share_to_nearest: bool = False
    lenient_work_saved: bool = False
    """Whether WSS takes any run for a screening run, and is 0 where its share is not reached."""
    ignores_identical_ids: bool = False
    rounds_recall_to_nearest: bool = False
    no_residual_when_all_judged: bool = False
    persistence: float = 0.8
    """RBP's `p`, where its name gives none."""


DEFAULT = Convention()
CONVENTIONS = {
    "default": DEFAULT,
    "trec_eval": Convention(
        order="score_then_id",
        scores_topics_without_gold=True,
        rounds_recall_to_nearest=True,
        no_residual_when_all_judged=True,
        persistence=0.9,
    ),
    "clef-tar": Convention(order="file", rounds_share_to_nearest=True, lenient_work_saved=True),
}
CONVENTIONS["beir"] = replace(CONVENTIONS["trec_eval"], ignores_identical_ids=True)


def convention_named(name: str) -> Convention:
    for known, convention in CONVENTIONS.items():
        if known.replace("_", "-") == name.lower().replace("_", "-"):
            return convention
    raise InputError(f"There is no convention '{name}'. {suggestion(name, CONVENTIONS)}")
