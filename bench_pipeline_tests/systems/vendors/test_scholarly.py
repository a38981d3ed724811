"""The rules and traps of Elicit, PubMed, Semantic Scholar, OpenAlex and Europe PMC."""

from datetime import date

import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.errors import ServiceError
from bench_pipeline.identity.dates import Cutoff
from bench_pipeline.identity.paper import Paper, make_paper
from bench_pipeline.net.faults import Throttled
from bench_pipeline.net.messages import Reply as Received
from bench_pipeline.systems.protocol import Query
from bench_pipeline.systems.registry import make_system
from bench_pipeline.systems.vendors import elicit
from bench_pipeline_tests.stand_ins import (
    Elicit,
    EuropePmc,
    Library,
    OpenAlex,
    PubMed,
    Record,
    Reply,
    SemanticScholar,
    for_pmids,
    made_up,
)
from bench_pipeline_tests.stand_ins.ncbi import CALLER_ADDRESS

DAY = Cutoff.of(date(2018, 2, 14))


def always(stand_in, status, body):
    stand_in.intercept = lambda _: Reply(status, body)
    return stand_in


def test_elicit_is_one_call_with_the_year_and_the_plans_cap(connect):
    connect(service := Elicit()).search(Query("Is zinc safe?", 1000, Cutoff.of(2015)))
    assert [request.json for request in service.requests] == [
        {
            "query": "Is zinc safe?",
            "searchMode": "semantic",
            "corpus": "elicit",
            "maxResults": 300,
            "filters": {"maxYear": 2015},
        }
    ]


def test_elicit_says_where_it_cannot_keep_a_cutoff(connect):
    keyword = connect(Elicit(), search_mode="keyword").search(Query("trial", 5, Cutoff.of(2015)))
    assert "no year filter" in keyword.warnings[0]
    assert "years only" in connect(Elicit()).search(Query("trial", 5, DAY)).warnings[0]


def test_elicit_with_nulls_and_a_warning(connect):
    paper = dict.fromkeys(["elicitId", "year", "doi", "pmid"]) | {"title": "A"}
    body = {
        "papers": [paper | {"urls": ["https://arxiv.org/pdf/2101.00010v2"]}],
        "warnings": [{"corpus": "elicit", "searchMode": "semantic", "message": "Shortened"}],
    }
    results = connect(always(Elicit(), 200, body)).search(Query("a", 5))
    assert (results.papers[0].arxiv, results.warnings) == ("2101.00010", ["Shortened"])


def test_elicits_block_lasts_five_minutes():
    with pytest.raises(Throttled) as fault:
        elicit.SERVICE.check(Received(429, b'{"error": "Too many", "message": "Wait 60 s"}'))
    assert fault.value.wait == 300


def test_elicits_403_names_the_plan(connect):
    with pytest.raises(ServiceError, match="Pro plan"):
        connect(always(Elicit(), 403, {})).search(Query("a", 5))


@pytest.mark.parametrize(("by_entry", "pmids"), [(False, ["1"]), (True, ["2"])])
def test_pubmed_bounds_publication_or_entry(connect, by_entry, pmids):
    early, late = date(2018, 2, 14), date(2018, 2, 15)
    records = [
        Record("1", title="zinc", published=early, entered=late),
        Record("2", title="zinc", published=late, entered=early),
    ]
    query = Query("zinc", 5, Cutoff(early, by_entry=by_entry))
    assert [paper.pmid for paper in connect(PubMed(Library(records))).search(query).papers] == pmids


def test_a_long_strategy_reaches_pubmed_unchanged(connect):
    strategy = '("zinc"[tiab] OR “qwzx”)\n' + " OR anti-x*[mh] & 5% + é" * 200
    results = connect(service := PubMed()).search(Query(strategy, 100_000, verbatim=True))
    (request,) = service.requests
    assert (request.method, request.params["term"], results.sent) == ("POST", strategy, None)
    assert results.translation.startswith('"zinc"[All Fields]')
    assert "does not know: qwzx" in results.warnings[0]
    assert "curly quotes" in results.warnings[1]


def test_a_set_past_pubmeds_limit_is_marked(connect):
    results = connect(PubMed(for_pmids(range(1, 10_051)))).search(Query("record", 100_000))
    assert (len(results.papers), results.total, results.stopped) == (9999, 10_050, "max_depth")


@pytest.mark.parametrize(
    ("service", "body", "says"),
    [
        (PubMed, {"esearchresult": {"ERROR": "Backend failed"}}, "Backend failed"),
        (PubMed, {"esearchresult": {"count": "5", "idlist": []}}, "listed none"),
        (EuropePmc, {"errCode": 404, "errMsg": "No criteria"}, "No criteria"),
        (EuropePmc, {"version": "6.9"}, "nothing but a version"),
        (OpenAlex, {"error": "Invalid query", "message": "Wildcards"}, "Wildcards"),
        (SemanticScholar, {"total": 7, "offset": 0}, "wrong shape"),
    ],
)
def test_failures_that_come_with_status_200(connect, monkeypatch, service, body, says):
    monkeypatch.setattr("bench_pipeline.net.retry_policy.LONGEST_FIRST_WAIT", 0.0002)
    with pytest.raises(ServiceError, match=says):
        connect(always(service(), 200, body)).search(Query("a", 5))


def test_pubmeds_echo_of_the_callers_address_is_not_repeated(connect):
    service = PubMed()
    with pytest.raises(ServiceError, match="rate limit exceeded") as error:
        connect(always(service, 400, service.error(429, ""))).search(Query("a", 5))
    assert CALLER_ADDRESS not in str(error.value)


def test_pubmeds_probe_does_not_believe_a_loose_hit_for_a_doi(connect):
    service, loose = PubMed(), {"esearchresult": {"count": "1", "idlist": ["1001"]}}
    service.intercept = lambda request: "term" in request.params and Reply(200, loose)
    assert connect(service).probe(Paper(doi="10.5555/made")) is False


def test_semantic_scholar_gets_spaces_for_hyphens_and_stops_at_999(connect):
    system = connect(service := SemanticScholar(made_up(1100)))
    results = system.search(Query("made-up trial", 2000))
    assert (len(results.papers), results.stopped) == (999, "max_depth")
    assert results.sent == service.requests[0].params["query"] == "made up trial"


@pytest.mark.parametrize(
    ("service", "cutoff", "name", "value"),
    [
        (SemanticScholar, Cutoff.of(2014), "year", "-2014"),
        (SemanticScholar, DAY, "publicationDateOrYear", ":2018-02-14"),
        (OpenAlex, Cutoff.of(2014), "filter", "publication_year:<2015"),
        (OpenAlex, DAY, "filter", "to_publication_date:2018-02-14"),
        (EuropePmc, DAY, "query", "(a OR b) AND FIRST_PDATE:[1800-01-01 TO 2018-02-14]"),
    ],
)
def test_how_a_bound_is_spelled(connect, service, cutoff, name, value):
    connect(stand_in := service()).search(Query("a OR b", 5, cutoff))
    assert stand_in.requests[0].params[name] == value


def test_a_strategy_is_unchanged_even_where_operators_mean_nothing(connect):
    results = connect(SemanticScholar()).search(Query("x-ray AND zinc", 5, verbatim=True))
    assert results.sent is None
    assert "as plain words" in results.warnings[0]


def test_openalex_gets_no_wildcards_and_follows_its_cursor(connect):
    results = connect(service := OpenAlex(made_up(250))).search(Query("Which trial*?", 230))
    assert (results.sent, len(results.papers)) == ("Which trial", 230)
    assert [r.params["cursor"] for r in service.requests] == ["*", "after-100", "after-200"]


def test_openalex_semantic_search_is_one_slow_call(connect):
    system = connect(service := OpenAlex(), search="semantic")
    results = system.search(Query("Which trial?", 200))
    assert (results.sent, len(results.papers), results.stopped) == (None, 50, "max_depth")
    assert len(service.requests) == 1
    assert system.service.requests_per_second < 1


def test_openalexs_403_is_throttling(connect):
    service, refusals = OpenAlex(), [Reply(403, {"error": "Forbidden", "message": "Slow down"})]
    service.intercept = lambda _: refusals and refusals.pop()
    assert len(connect(service).search(Query("trial", 5)).papers) == 5


def test_openalex_probes_arxiv_by_its_doi_and_never_breaks_its_filter(connect):
    system = connect(OpenAlex(Library([Record(arxiv="2304.05376")])))
    assert system.probe(make_paper(arxiv="2304.05376")) is True
    assert system.probe(make_paper(doi="10.5555/a,b")) is None


@pytest.mark.parametrize(
    ("text", "options", "sent"),
    [
        ('Zinc: is it "safe" (in a trial)?', {}, "Zinc is it safe in a trial"),
        ("Is a NOT gate (in cells) real?", {}, "Is a NOT gate in cells real"),
        ('(zinc OR "vitamin c") AND cold*', {}, None),
        ('TITLE:"zinc"', {"syntax": True}, None),
    ],
)
def test_europe_pmc_gets_questions_without_syntax(connect, text, options, sent):
    assert connect(EuropePmc(), **options).search(Query(text, 5)).sent == sent


def test_europe_pmc_follows_its_cursor(connect):
    results = connect(service := EuropePmc(made_up(1200))).search(Query("trial", 5000))
    assert (len(results.papers), results.stopped, len(service.requests)) == (1200, "exhausted", 2)


def test_a_europe_pmc_preprint_has_no_pmid_and_its_title_no_markup(connect):
    library = Library(
        [Record(corpus_id="358366", title="On &lt;i&gt;Zea&lt;/i&gt; CO<sub>2</sub>")]
    )
    (paper,) = connect(EuropePmc(library)).search(Query("zea", 5)).papers
    assert (paper.identifiers(), paper.title) == ([], "On Zea CO2")


@pytest.mark.parametrize(
    ("address", "wait"), [(None, 300), ("https://proxy.example", 300), ("http://127.0.0.1:1", 4)]
)
def test_only_a_stand_in_has_a_shorter_block(tmp_path, address, wait):
    settings = SystemSettings(kind="elicit", base_url=address, requests_per_second=100)
    with pytest.raises(Throttled) as fault:
        make_system("it", settings, Project(tmp_path)).service.check(Received(429, b""))
    assert fault.value.wait == pytest.approx(wait)


@pytest.mark.parametrize("search", ["keyword", "semantic"])
def test_openalex_gets_no_bar_and_no_leading_exclamation_mark(connect, search):
    results = connect(OpenAlex(), search=search).search(Query("!Kung trial|!!asthma, yes!", 5))
    assert results.sent == "Kung trial asthma, yes!"


@pytest.mark.parametrize(
    ("kind", "dollars"),
    [("auto", 0.017), ("lite", 0.014), ("deep", 0.022), ("deep-reasoning", 0.025)],
)
def test_exas_price_for_twenty_hits_follows_its_type(tmp_path, kind, dollars):
    settings = SystemSettings(kind="exa", options={"type": kind})
    assert make_system("it", settings, Project(tmp_path)).price(20) == pytest.approx(dollars)
