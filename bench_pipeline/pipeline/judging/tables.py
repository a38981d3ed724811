"""The tables of the stage `judgments`."""

import pyarrow as pa

from bench_pipeline.identity.columns import PAPER_COLUMNS, column
from bench_pipeline.lake.columns import (
    COMPARISON_COLUMNS,
    CUTOFF_K,
    GROUP,
    INCOMPLETE,
    INTERVAL_COLUMNS,
    LEAD,
    MEASURE,
    P_VALUE,
    REASON,
    RIVAL,
    ROUGH,
    SYSTEM,
    TOPIC,
    TOPIC_COUNT,
    VALUE,
    count_column,
)
from bench_pipeline.lake.tables import Table

_BASIS = column("basis", pa.string(), "`extended`", required=True)
_MODEL_LABELLED = column(
    "model_labelled", pa.bool_(), "Whether a model's label counts in it", required=True
)

_COLUMNS = {
    ("judgments", "A row a judged paper of a topic."): [
        TOPIC,
        *PAPER_COLUMNS,
        column("grade", pa.float64(), "The grade that counts on `extended`", required=True),
        column("graded_by", pa.string(), "`gold`, `people` or `model`", required=True),
        column("person_grade", pa.float64(), "The lower median of the people's grades"),
        column("model_grade", pa.float64(), "The latest model label"),
        count_column("people", "People who graded it"),
    ],
    ("extended_metrics", "A row a mean on the basis `extended`, with its interval."): [
        *(SYSTEM, MEASURE, _BASIS, GROUP, VALUE, TOPIC_COUNT, REASON),
        INCOMPLETE,
        *INTERVAL_COLUMNS,
        _MODEL_LABELLED,
    ],
    ("extended_topic_metrics", "A row a topic's value on the basis `extended`."): [
        *(SYSTEM, MEASURE, _BASIS, TOPIC, VALUE, _MODEL_LABELLED)
    ],
    ("extended_comparisons", "As `comparisons`, on `extended`. Model labels support no lead."): [
        *(_BASIS if field.name == "basis" else field for field in COMPARISON_COLUMNS),
        _MODEL_LABELLED,
    ],
    ("judged_shares", "A row a system and cutoff: who graded the papers in its top k."): [
        SYSTEM,
        CUTOFF_K,
        count_column("returned", "Papers in the top k of the answered topics"),
        count_column("gold", "Those that the frozen gold grades"),
        count_column("people", "Those that people judged"),
        count_column("model", "Those that only a model labelled"),
        count_column("repeats", "Those that repeat a graded paper"),
        count_column("unjudged", "Those with no grade"),
    ],
    ("top_overlap", "With judgments or no gold, a row for each two systems' top k."): [
        *(SYSTEM, RIVAL, CUTOFF_K),
        count_column("shared", "Papers that both have, in the topics that both answered"),
        count_column("only_system", "Papers that only the system has"),
        count_column("only_rival", "Papers that only the rival has"),
    ],
    ("worst_case", "The headline difference, if the open papers went against the leader."): [
        column("system", pa.string(), "The one that is ahead", required=True),
        *(RIVAL, MEASURE, CUTOFF_K),
        LEAD.with_nullable(False),
        count_column("open", "Papers in either top k that neither the gold nor a person graded"),
        column("worst_margin", pa.float64(), "By how much it would be ahead; below 0, behind"),
        column("lead_holds", pa.bool_(), "Whether that would be a lead", required=True),
    ],
    ("agreement", "A row for each two people, and one for the model on the random sample."): [
        column("assessor", pa.string(), "A person, or `model`", required=True),
        column("other", pa.string(), "Another person, or `people`", required=True),
        column("of_model", pa.bool_(), "Whether it is the row of the sample", required=True),
        count_column("papers", "Papers that both graded"),
        column("agreement", pa.float64(), "The share on whose relevance they agree"),
        column("same_grade", pa.float64(), "The share with the very same grade"),
        column("kappa", pa.float64(), "Cohen's kappa on relevance"),
        count_column("only_assessor", "Papers that only the assessor found relevant"),
        count_column("only_other", "Papers that only the other found relevant"),
    ],
    ("corrected_precision", "With model labels, a row for P@k or for a difference in it."): [
        SYSTEM,
        column("rival", pa.string(), "For a difference, the system that it is set against"),
        MEASURE,
        column("uncorrected", pa.float64(), "With the model's labels taken as they are"),
        column("value", pa.float64(), "Corrected for the model's error in the sample"),
        column("low", pa.float64(), "Lower end of the interval for that error, on these topics"),
        column("high", pa.float64(), "Its upper end"),
        column("level", pa.float64(), "The confidence level of both intervals"),
        column("topics_low", pa.float64(), "Lower end of a difference's interval over topics"),
        column("topics_high", pa.float64(), "Its upper end"),
        ROUGH,
        P_VALUE,
        LEAD.with_nullable(False),
        TOPIC_COUNT,
        count_column("labelled", "Papers in any top k that a model labelled"),
        count_column("checked", "Those of the random sample that a person has graded"),
        count_column("unjudged", "Papers in the top k with no grade"),
        column("reason", pa.string(), "Why there is no value, or can be no lead"),
    ],
}
TABLES = [Table(name, meaning, own, since=2) for (name, meaning), own in _COLUMNS.items()]
