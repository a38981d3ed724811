"""Every measure, declared once. docs/measures.md is generated from this list."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from bench_pipeline.arrays import Floats
from bench_pipeline.scoring.measures import formulas, graded, unjudged


@dataclass(frozen=True)
class Declaration:
    name: str
    takes: Literal["", "k", "optional k", "p", "r"]
    """What follows the `@`: a cutoff k, a share p, or a recall r, which may be 0."""
    formula: Callable[..., Floats]
    """Given the share, or else the cutoff, which is infinite where there is none; and then
    its own parameters."""
    definition: str
    higher_is_better: bool = True
    undefined: str | None = None
    """When a topic with relevant gold has no value."""
    needs_every_topic: bool = False
    """Whether one such topic voids the mean, because leaving it out would flatter the system."""
    needs_order: bool = True
    counts_records: bool = False
    aliases: tuple[str, ...] = ()
    """Other tools' names. trec_eval's may have `_k` or `.k` in place of `@k`."""
    parameters: tuple[str, ...] = ("rel", "judged_only")
    over_topics: Literal["mean", "geometric mean", "sum"] = "mean"
    """Only means are compared between systems or dates."""


def _count(name: str, formula: Callable[..., Floats], counted: str, alias: str) -> Declaration:
    return Declaration(
        name,
        "",
        formula,
        f"{counted} It is summed over the topics.",
        needs_order=False,
        counts_records=True,
        aliases=(alias,),
        over_topics="sum",
    )


MEASURES_OF_LISTS = ("Duplicates", "EmptyLists")
"""They need the hits as returned, and not only the ranking."""
_NO_LISTS = "only the cleaned ranking is known"
_ALL_SEEDS = "all the relevant gold is seed papers"

DECLARATIONS = [
    Declaration(
        "R",
        "k",
        formulas.recall,
        "The share of the relevant gold that is in the top k.",
        aliases=("Recall",),
    ),
    Declaration(
        "StudyR",
        "k",
        formulas.study_recall,
        "The share of studies with a report in the top k. A paper that names no study is its own.",
    ),
    Declaration(
        "NonSeedR",
        "k",
        formulas.non_seed_recall,
        "Recall in the top k of the relevant gold that is not marked `seed`.",
        undefined=_ALL_SEEDS,
    ),
    Declaration(
        "P",
        "k",
        formulas.precision,
        "Relevant papers in the top k, divided by k even if the list is shorter.",
        aliases=("Precision",),
    ),
    Declaration(
        "Success",
        "k",
        formulas.success,
        "1 if the top k has a relevant paper, else 0.",
        aliases=("hit_rate",),
    ),
    Declaration(
        "RR",
        "optional k",
        formulas.reciprocal_rank,
        "1 over the position of the first relevant paper; 0 if there is none (in the top k).",
        aliases=("MRR", "recip_rank"),
    ),
    Declaration(
        "AP",
        "optional k",
        formulas.average_precision,
        "The precision at each relevant paper (in the top k), summed and divided by the number of "
        "relevant gold papers.",
        aliases=("MAP", "map_cut"),
    ),
    Declaration(
        "GMAP",
        "optional k",
        formulas.average_precision,
        "The geometric mean of the topics' AP, each taken as at least 0.00001, which stresses the "
        "worst topics. To compare systems on it, ask for `LogAP`.",
        aliases=("gm_map",),
        over_topics="geometric mean",
    ),
    Declaration(
        "LogAP",
        "optional k",
        formulas.log_average_precision,
        "The natural logarithm of AP, taken as at least 0.00001. Its mean is that of GMAP, so a "
        "lead on it is a lead on GMAP.",
    ),
    Declaration(
        "IPrec",
        "r",
        formulas.interpolated_precision,
        "Interpolated precision: the highest precision at any position with a recall of r or more.",
        aliases=("iprec_at_recall",),
    ),
    Declaration(
        "Rprec",
        "",
        formulas.r_precision,
        "Precision in the top R, where R is the number of relevant gold papers.",
        aliases=("r-precision", "r_precision"),
    ),
    Declaration(
        "nDCG",
        "optional k",
        graded.ndcg_with_gains,
        "The sum of grade / log2(position + 1) (in the top k), divided by that of the best order "
        "of all the gold. A negative grade gains 0.",
        aliases=("ndcg_cut",),
        parameters=("judged_only", "dcg", "gains"),
    ),
    Declaration(
        "ERR",
        "optional k",
        graded.expected_reciprocal_rank,
        "Expected reciprocal rank: the mean of 1 / position for a reader who stops at a paper "
        "with the chance (2^grade - 1) / 2^max_grade.",
        undefined="a grade is above `max_grade`",
        needs_every_topic=True,
        parameters=("judged_only", "max_grade"),
    ),
    Declaration(
        "RBP",
        "optional k",
        graded.rank_biased_precision,
        "Rank-biased precision: the sum of gain x (1 - p) x p^(position - 1). The gain is the "
        "grade, divided by the topic's highest if that is above 1; with `rel` it is 1 or 0.",
        parameters=("rel", "judged_only", "p"),
    ),
    Declaration(
        "RBPResidual",
        "optional k",
        unjudged.rbp_residual,
        "How much RBP would rise if every unjudged paper, and every position past the list's end "
        "(or k), had the full gain.",
        higher_is_better=False,
        aliases=("rbp_resid",),
        parameters=("p",),
    ),
    Declaration(
        "Bpref",
        "",
        unjudged.bpref,
        "For each relevant paper found, 1 less the share of judged non-relevant papers above it, "
        "counting at most R of them; summed and divided by R, the number of relevant gold papers. "
        "Unjudged papers are passed over, so it equals SetR if none is judged non-relevant.",
        parameters=("rel",),
    ),
    Declaration(
        "infAP",
        "",
        unjudged.inferred_average_precision,
        "AP inferred from a judged sample of a pool. A negative grade marks a paper that was "
        "pooled and not judged; a paper with no grade is not relevant.",
        parameters=("rel",),
    ),
    Declaration(
        "Judged",
        "k",
        formulas.judged,
        "The share of the papers in the top k that have any grade; 0 for an empty list.",
        parameters=(),
    ),
    Declaration(
        "Coverage",
        "",
        formulas.coverage,
        "The share of the relevant gold that the system is known to index.",
        undefined="the index was not probed",
        parameters=("rel",),
        needs_order=False,
    ),
    Declaration(
        "ReadTo",
        "p",
        formulas.read_to,
        "Records to read to find share p of the relevant gold, rounded up to a whole paper.",
        higher_is_better=False,
        undefined="the share is not reached",
        needs_every_topic=True,
        counts_records=True,
    ),
    Declaration(
        "LastRel",
        "",
        formulas.last_relevant,
        "The position of the last relevant paper found. Read it beside recall: finding less "
        "lowers it.",
        higher_is_better=False,
        undefined="no relevant paper is found",
        counts_records=True,
        aliases=("last_rel",),
    ),
    Declaration(
        "WSS",
        "p",
        formulas.work_saved,
        "Work saved over sampling: (N - ReadTo@p) / N - (1 - p), for N judged records. It is for "
        "screening runs, where every ranked record is judged and some are not relevant.",
        undefined="the share is not reached or the run is not a screening run",
        parameters=("rel",),
        needs_every_topic=True,
    ),
    Declaration(
        "Fill",
        "k",
        formulas.fill,
        "1 if at least k papers are left after cleaning, else 0.",
        parameters=(),
        needs_order=False,
    ),
    Declaration(
        "CitationValidity",
        "",
        formulas.citation_validity,
        "The share of returned papers that have a title and an identifier or link, no malformed "
        "DOI, and no year before 1800 or more than one after the run's; 0 for an empty list, and "
        "for one of bare ids. A warning names the first papers that fail, and says why.",
        parameters=(),
        needs_order=False,
    ),
    Declaration(
        "Duplicates",
        "",
        formulas.duplicates,
        "The share of the returned hits that repeat a paper higher in the same query's list; 0 "
        "for an empty list.",
        higher_is_better=False,
        undefined=_NO_LISTS,
        parameters=(),
        needs_order=False,
    ),
    Declaration(
        "EmptyLists",
        "",
        formulas.empty_lists,
        "The share of the topic's queries that returned no hit at all. `score` knows a topic's "
        "queries only up to the last that the run names.",
        undefined=_NO_LISTS,
        higher_is_better=False,
        parameters=(),
        needs_order=False,
    ),
    Declaration(
        "SetR",
        "",
        formulas.recall,
        "The share of the relevant gold that is returned at all.",
        needs_order=False,
        aliases=("set_recall",),
    ),
    Declaration(
        "StudySetR",
        "",
        formulas.study_recall,
        "The share of studies with a report returned at all.",
        needs_order=False,
    ),
    Declaration(
        "NonSeedSetR",
        "",
        formulas.non_seed_recall,
        "SetR of the relevant gold that is not marked `seed`.",
        undefined=_ALL_SEEDS,
        needs_order=False,
    ),
    Declaration(
        "SetP",
        "",
        formulas.set_precision,
        "The share of returned papers that are relevant; 0 for an empty list.",
        needs_order=False,
        aliases=("set_P",),
    ),
    Declaration(
        "SetF",
        "",
        formulas.set_f,
        "The harmonic mean of SetP and SetR.",
        needs_order=False,
        aliases=("set_F", "F1"),
        parameters=("rel", "judged_only", "beta"),
    ),
    _count("NumQ", formulas.topic_count, "The topics that are scored.", "num_q"),
    _count("NumRel", formulas.relevant_count, "Relevant gold papers.", "num_rel"),
    _count("NumRet", formulas.returned_count, "Papers returned, after cleaning.", "num_ret"),
    _count("NumRelRet", formulas.found_count, "Relevant papers returned.", "num_rel_ret"),
    Declaration(
        "NNR",
        "",
        formulas.needed_to_read,
        "Number needed to read: papers returned for each relevant one among them.",
        higher_is_better=False,
        undefined="no relevant paper is found",
        needs_every_topic=True,
        needs_order=False,
        counts_records=True,
    ),
]
