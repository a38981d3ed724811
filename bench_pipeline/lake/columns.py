"""The columns that several tables share."""

import pyarrow as pa

from bench_pipeline.identity.columns import BYLINE_COLUMNS, CONTAINER_DOI, PAPER_COLUMNS, column

SYSTEM = column("system", pa.string(), "The system's name", required=True)
TOPIC = column("topic", pa.string(), "The topic's id", required=True)
QUERY_NO = column("query_no", pa.int32(), "The query's place in its topic, from 1", required=True)
GOLD_ID = column("gold_id", pa.string(), "The gold paper's key within its topic", required=True)
RESOLUTION = column(
    "resolution", pa.string(), "`resolved`, `unknown` or `not_asked`", required=True
)
FOUND_BY = column(
    "found_by",
    pa.list_(pa.struct([("query_no", pa.int32()), ("rank", pa.int32())])),
    "Every query that found the paper, with its rank there after cleaning",
)
PAPER_NO = column("paper_no", pa.int32(), "The paper, within a system and topic", required=True)

CONTAINER = column(CONTAINER_DOI, pa.string(), "The paper's DOI again, if other papers have it too")
MATCHED_BY = column(
    "matched_by", pa.string(), "`pmid`, `doi`, `other`, `title`, `folded_title` or `user`"
)

MEASURE = column("measure", pa.string(), "Such as `R@20`", required=True)
BASIS = column("basis", pa.string(), "`all`, `indexed` or `fully_indexed`", required=True)
GROUP = column("group", pa.string(), "`all`, or a cut such as `specificity=broad`", required=True)
VALUE = column("value", pa.float64(), "Null where withheld or undefined")
TOPIC_COUNT = column("topics", pa.int32(), "Topics behind the figure", required=True)
REASON = column("reason", pa.string(), "Why a figure is null")

INCOMPLETE = column("incomplete", pa.bool_(), "Whether failed requests left topics out")
CUTOFF_K = column("k", pa.int32(), "The cutoff", required=True)
RIVAL = column("rival", pa.string(), "The system that it is set against", required=True)
LOW = column("low", pa.float64(), "Lower end of the bootstrap interval")
HIGH = column("high", pa.float64(), "Upper end of the bootstrap interval")
ROUGH = column("rough", pa.bool_(), "Whether the interval rests on under 50 topics")
P_VALUE = column("p_value", pa.float64(), "Of the paired randomization test, uncorrected")
LEAD = column("lead", pa.bool_(), "Whether interval and test both show one side ahead")
INTERVAL_COLUMNS = [
    LOW,
    HIGH,
    column("level", pa.float64(), "The interval's confidence level"),
    ROUGH.with_nullable(False),
]
COMPARISON_COLUMNS = [
    SYSTEM,
    RIVAL,
    MEASURE,
    BASIS,
    column("difference", pa.float64(), "The system's mean less the rival's"),
    *INTERVAL_COLUMNS,
    TOPIC_COUNT,
    REASON,
    column("family", pa.int32(), "Comparisons that the level is widened for"),
    column("headline", pa.bool_(), "Whether this is the best rival on the measure"),
    column("wins", pa.list_(pa.string()), "Topics where the system did better"),
    column("ties", pa.list_(pa.string()), "Topics where they did the same"),
    column("losses", pa.list_(pa.string()), "Topics where the rival did better"),
    P_VALUE,
    LEAD,
    column("detectable", pa.float64(), "With no lead, the difference that would show"),
    column("topics_needed", pa.int64(), "With no lead, the topics that this one needs"),
]
SENT = column("sent", pa.string(), "The query as it went out")
SEARCH_STATUS = column("status", pa.string(), "`ok` or `failed`", required=True)
DEPTH_REACHED = column("depth_reached", pa.int32(), "Hits fetched", required=True)
STOPPED = column("stopped", pa.string(), "`depth`, `exhausted`, `max_depth` or `depth_cap`")
COVERAGE = column("coverage", pa.string(), "`indexed`, `not_indexed` or `unknown`", required=True)
JUDGMENT_COLUMNS = [
    column("grade", pa.float64(), "Relevant from the spec's `min_grade` up", required=True),
    column("study", pa.string(), "The study that this paper reports"),
    column("seed", pa.bool_(), "Whether it was used to write the queries", required=True),
    column("origin", pa.string(), "File and line that it was read from"),
    *BYLINE_COLUMNS,
]
HIT_COLUMNS = [
    SYSTEM,
    TOPIC,
    QUERY_NO,
    column("rank", pa.int32(), "Place in the system's own order, from 1", required=True),
    *PAPER_COLUMNS,
]
HIT_FIELD_COLUMNS = [
    column("score", pa.float64(), "The system's own score, where it gives one"),
    column("snippet", pa.string(), "The passage that the system showed"),
    column("fields", pa.map_(pa.string(), pa.string()), "Other named fields of the hit"),
]
SPENDING_COLUMNS = [
    column("requests", pa.int32(), "Replies that it took", required=True),
    column("replayed", pa.int32(), "How many of those came from the journal", required=True),
    column("cost", pa.float64(), "Dollars that those replies cost when fetched", required=True),
    column("fetched_at", pa.timestamp("ms", "UTC"), "When the oldest of them was fetched"),
    column("error", pa.string(), "Why it failed, in a run allowed to be incomplete"),
    column("suspect", pa.string(), "Why the answer is in doubt, such as `overlapping_pages`"),
]
SEARCH_COLUMNS = [
    SYSTEM,
    TOPIC,
    QUERY_NO,
    SENT,
    SEARCH_STATUS,
    column("ranked", pa.bool_(), "False where the system returns a set", required=True),
    column("total", pa.int64(), "Hits that the system says it has"),
    DEPTH_REACHED,
    STOPPED,
    column("translation", pa.string(), "How the system says that it read the query"),
    column("warnings", pa.list_(pa.string()), "What the system warned of"),
    column("latency", pa.float64(), "Seconds to the first reply, without waits or retries"),
    *SPENDING_COLUMNS,
]
POOL_COLUMNS = [
    SYSTEM,
    TOPIC,
    column("position", pa.int32(), "Place in the pool, from 1", required=True),
    PAPER_NO,
    FOUND_BY,
    column("gold_id", pa.string(), "The gold paper that it is credited as"),
    column("grade", pa.float64(), "That paper's grade; null if unjudged"),
    MATCHED_BY,
    column(
        "uncredited",
        pa.list_(pa.string()),
        "Gold papers that it matches for no credit: found earlier, or second to `gold_id`",
    ),
    *PAPER_COLUMNS,
    CONTAINER,
]


def count_column(name: str, meaning: str) -> pa.Field:
    return column(name, pa.int32(), meaning, required=True)
