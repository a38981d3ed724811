import pytest

from bench_pipeline.graph import GRAPH
from bench_pipeline.identity.gold import merge_gold
from bench_pipeline.identity.tiers import TIERS
from bench_pipeline.scoring.rankings.cleaning import clean_hits
from bench_pipeline.scoring.rankings.pooling import pool_hits, rank_against_gold
from bench_pipeline.scoring.rankings.unmatchable import Comparability
from bench_pipeline_tests.scoring.small_tables import gold_rows, hit_rows

DOI = "10.1000/a"


def pool_of(gold, hits, tiers=TIERS):
    return rank_against_gold(hit_rows(hits), merge_gold(gold_rows(*gold)), tiers=tiers)[1]


def credits(gold, hits, tiers=TIERS):
    pool = pool_of(gold, hits, tiers).to_pylist()
    return [row["gold_id"] and f"{row['gold_id']} by {row['matched_by']}" for row in pool]


def warnings(gold, hits, tiers=TIERS):
    comparability = Comparability(merge_gold(gold_rows(*gold)), tiers)
    comparability.add(pool_of(gold, hits, tiers))
    return comparability.warnings("s")


def test_the_worked_example():
    pool = pool_hits(clean_hits(hit_rows("ABC", "BD", "AEFG"))).to_pydict()
    assert "".join(pool["doc_id"]) == "ABDECFG"
    assert pool["position"] == [1, 2, 3, 4, 5, 6, 7]
    assert pool["found_by"][1] == [{"query_no": 1, "rank": 2}, {"query_no": 2, "rank": 1}]


def test_one_gold_paper_as_two_hits_is_credited_once_and_both_keep_their_places():
    pool = pool_of([{"pmid": "1", "doi": DOI}], [{"doi": DOI}, {"pmid": "1"}]).to_pydict()
    assert pool["position"] == [1, 2]
    assert pool["grade"] == [1, None]
    assert pool["matched_by"] == ["doi", None]
    assert pool["uncredited"] == [None, ["pmid:1"]]


def test_the_best_rank_wins_over_the_better_tier():
    gold = [{"pmid": "1", "title": "Zinc"}]
    assert credits(gold, [{"title": "ZINC."}, {"pmid": "1"}]) == ["pmid:1 by title", None]


def test_a_hit_that_is_two_gold_papers_is_credited_as_the_one_of_the_first_tier():
    gold, hits = [{"doi": DOI, "grade": 2}, {"pmid": "1"}], [{"pmid": "1", "doi": DOI}]
    assert credits(gold, hits) == ["pmid:1 by pmid"]
    assert pool_of(gold, hits)["uncredited"].to_pylist() == [[f"doi:{DOI}"]]


def test_within_a_tier_the_higher_grade_decides():
    hits = [{"pmid": "1", "doi": DOI}, {"pmid": "2", "doi": DOI}]
    assert credits([{"pmid": "1", "grade": 0}, {"pmid": "2"}], hits) == ["pmid:2 by pmid"]


def test_a_repeat_of_credited_gold_does_not_fall_through_to_a_title():
    gold = [{"pmid": "1", "doi": DOI}, {"title": "Zinc"}]
    assert credits(gold, [{"pmid": "1"}, {"doi": DOI, "title": "Zinc"}]) == ["pmid:1 by pmid", None]


def test_titles_are_never_matched_in_part():
    gold = [{"title": "Zinc, part I"}, {"title": "Zinc, part II"}]
    hits = [{"title": "Zinc"}, {"title": "Zinc: Part II"}]
    assert credits(gold, hits) == [None, "title:zinc part ii by title"]


@pytest.mark.parametrize(("kind", "credit"), [("pmid", None), ("doi", "doi:1 by title")])
def test_different_pmids_block_a_title_and_different_dois_do_not(kind, credit):
    assert credits([{kind: "1", "title": "Zinc"}], [{kind: "2", "title": "Zinc"}]) == [credit]


def test_a_title_that_non_relevant_gold_shares_matches_nothing():
    gold = [{"pmid": "1", "title": "Editorial"}, {"pmid": "2", "title": "Editorial.", "grade": 0}]
    assert credits(gold, [{"title": "Editorial"}]) == [None]


def test_tiers_can_be_left_out():
    paper = {"pmid": "1", "arxiv": "2101.00010", "title": "Zinc"}
    assert credits([paper], [paper], ["other", "title"]) == ["pmid:1 by other"]
    assert credits([paper], [paper], ["title"]) == ["pmid:1 by title"]
    assert credits([paper], [paper], ["doi"]) == [None]


def test_no_hits():
    hits = GRAPH.tables["resolved_hits"].schema.empty_table()
    ranked, pool = rank_against_gold(hits, merge_gold(gold_rows({"pmid": "1", "title": "Zinc"})))
    assert len(ranked) == len(pool) == 0
    declared = set(GRAPH.tables["pool"].schema.names)
    # The last is there only where some DOI is a container.
    assert set(pool.column_names) - {"resolution"} == declared - {"container_doi"}


def test_bare_numbers_against_pmids_name_the_remedy():
    (warning,) = warnings([{"pmid": "123", "title": "Zinc"}], ["123"])
    assert "opaque document ids (such as '123'), and the gold has PMIDs and titles" in warning
    assert "`ids: pmid`" in warning
    assert "`resolve: true`" in warning


def test_ids_that_are_spelt_differently_are_shown():
    (warning,) = warnings(["doc1"], ["1"])
    assert "(such as '1')" in warning
    assert "(such as 'doc1')" in warning


def test_a_tier_that_was_left_out_is_named():
    (warning,) = warnings([{"doi": DOI}], [{"doi": DOI}], ["pmid"])
    assert "`match:` leaves out their DOIs" in warning


def test_a_part_that_cannot_be_matched_is_counted():
    gold, hits = [{"pmid": "1"}, {"arxiv": "2101.00010"}], [{"pmid": "1"}, {"doi": DOI}, {}]
    of_gold, of_hits = warnings(gold, hits)
    assert "1 of 2 relevant gold papers cannot be matched" in of_gold
    assert "1 of 3 results cannot be matched" in of_hits


def test_gold_that_has_only_a_title_is_not_promised_a_look_up():
    (warning,) = warnings([{"pmid": "1"}, {"title": "Zinc"}], [{"pmid": "1"}])
    assert "A title cannot be looked up" in warning
    assert "`resolve: true`" not in warning


def test_an_honest_zero_has_no_warning():
    assert warnings([{"pmid": "1"}], [{"pmid": "2"}]) == []
