"""Which records are one paper, worked by hand, through `score` and through the pipeline."""

import pytest

from bench_pipeline import score
from bench_pipeline.config.project import Project
from bench_pipeline.report.export.public_run import PublicRun
from bench_pipeline.report.stored_run import StoredRun
from bench_pipeline_tests.api.files import means, write
from bench_pipeline_tests.export_study import pipeline, values_of, warnings_of
from bench_pipeline_tests.report.runs import BEFORE_REPORT

ID, DOI = "id,title,doi\n", "title,doi\n"
OATS, RYE, MALT = "Oat bran for leg cramp", "Rye bread in heartburn", "Malt drinks and snoring"
# Gold, export, SetR, SetP, and a part of a warning.
CASES = {
    "row numbers": (
        f"{ID}1,{OATS},10.5555/a\n2,{RYE},10.5555/b\n",
        f"{ID}1,Ferry fares,10.5555/x\n2,Kiln dust,10.5555/y\n3,{OATS},10.5555/a\n",
        (1 / 2, 1 / 3, "row numbers"),
    ),
    "row numbers, titles alone": (
        f"id,title\n1,{OATS}\n2,{RYE}\n",
        f"id,title\n1,{RYE}\n2,Oat bran for hay fever\n",
        (1 / 2, 1 / 2, "row numbers"),
    ),
    "row numbers, and a row that says nothing else": (
        "id,pmid\n1,11\n2,12\n3,13\n",
        "id,pmid\n1,21\n2,22\n3,\n",
        (0, 0, "row numbers"),
    ),
    "row numbers, and nothing else in common": (
        "id,doi\n1,10.5555/a\n3,10.5555/b\n",
        "id,pmid\n1,21\n2,22\n3,23\n",
        (0, 0, "only count rows"),
    ),
    "true numbers, and nothing else in common": (
        f"id,title\n1,{OATS}\n4,{RYE}\n",
        "id,pmid\n2,22\n1,21\n3,23\n",
        (1 / 2, 1 / 3, ""),
    ),
    "numbers that are all the gold has": (
        "id\n1\n4\n",
        "id,pmid\n1,21\n2,22\n3,23\n",
        (1 / 2, 1 / 3, ""),
    ),
    "DOIs in brackets, as ids": (
        "doi\n10.5555/a\n10.5555/b\n",
        "id\n<10.5555/a>\n(10.5555/b)\n[10.1]\n",
        (1, 2 / 3, ""),
    ),
    "a table's link to MEDLINE on EBSCO": (
        "pmid\n11\n12\n",
        f"title,url\n{OATS},https://search.ebscohost.com/login.aspx?db=cmedm&AN=11\n"
        f"{RYE},https://search.ebscohost.com/login.aspx?db=rzh&AN=12\n",
        (1 / 2, 1 / 2, ""),
    ),
    "row numbers that start again": (
        f"title\n{OATS}\n{RYE}\n",
        f"id,title\n1,{OATS}\n1,{RYE}\n",
        (1, 1, "share their id"),
    ),
    "true ids, titles spelled otherwise": (
        "docno,title\nFT9-1,U.S. grain exports fall\nFT9-2,Harbour dues\nFT9-3,Kilns\n",
        "docno,title\nFT9-1,United States grain exports fall\nFT9-2,HARBOR DUES\nFT9-3,\n",
        (1, 1, "1 doubtful match"),
    ),
    "a true id for a preprint and its paper": (
        f"{ID}7,{OATS},10.5555/pre\n",
        f"{ID}7,{OATS}: a trial,10.5555/pub\n",
        (1, 1, ""),
    ),
    "a supplement": (
        f"{DOI}{OATS},10.5555/s\n{RYE},10.5555/s\n{MALT},10.5555/m\n",
        f"{DOI}Kiln dust,10.5555/s\n{RYE}.,10.5555/s\n{RYE},10.5555/s\n",
        (1 / 3, 1 / 2, "supplement"),
    ),
    "a supplement that only the export shows": (
        f"{DOI}{OATS},10.5555/s\n",
        f"{DOI}Kiln dust,10.5555/s\n{RYE},10.5555/s\n",
        (0, 0, "supplement"),
    ),
    "a supplement in a screening log": (
        f"title,doi,grade\n{OATS},10.5555/s,1\n{RYE},10.5555/s,0\n",
        f"{DOI}{RYE},10.5555/s\n",
        (0, 0, "supplement"),
    ),
    "parts of a book": (
        f'{DOI}"Oats, part I",10.5555/b\n"Oats, part II",10.5555/b\n',
        f'{DOI}"Oats, part II",10.5555/b\n',
        (1 / 2, 1, "supplement"),
    ),
    "one DOI, two PMIDs, two titles": (
        f"pmid,{DOI}31,{OATS},10.5555/b\n",
        f"pmid,{DOI}32,{RYE},10.5555/b\n",
        (0, 0, ""),
    ),
    "one DOI, two PMIDs, one title": (
        f"pmid,{DOI}31,{OATS},10.5555/b\n",
        f"pmid,{DOI}32,{OATS},10.5555/b\n",
        (1, 1, "1 doubtful match"),
    ),
    "a translated title": (
        f"{DOI}{OATS},10.5555/a\n",
        f"{DOI}Haferkleie gegen Wadenkrampf,10.5555/a\n",
        (1, 1, "1 doubtful match"),
    ),
    "a translated title that a PMID vouches for": (
        f"{DOI}{OATS},10.5555/a\n",
        f"pmid,{DOI}5,Haferkleie gegen Wadenkrampf,10.5555/a\n5,{OATS},10.5555/a\n",
        (1, 1, ""),
    ),
    "a record with and without its subtitle": (
        "doi\n10.5555/a\n",
        f"{DOI}{OATS},10.5555/a\n{OATS}: a trial,10.5555/a\n",
        (1, 1, ""),
    ),
    "six years apart": (f"title,year\n{OATS},2010\n", f"title,year\n{OATS},2016\n", (0, 0, "near")),
    "five years apart": (f"title,year\n{OATS},2010\n", f"title,year\n{OATS},2015\n", (1, 1, "")),
    "two editions": (
        "title,year,doi\nMill safety,1975,\nMill safety,2004,10.5555/e\n",
        "doi\n10.5555/e\n",
        (1 / 2, 1, ""),
    ),
    "two editions with no identifier": (
        f"title,year\nMill safety,1975\nMill safety,2004\n{OATS},2004\n",
        f"title,year\n{OATS},2004\nMill safety,1975\nMill safety,2004\n",
        (1 / 3, 1 / 3, "near misses"),
    ),
    "a preprint": (f"{DOI}{OATS},10.5555/pub\n", f"{DOI}{OATS},10.5555/pre\n", (1, 1, "doubtful")),
    "folded titles": (
        "title\nFollow-up of <i>Avena</i> growers\n[Millet for gout].\nRye in Besançon\nKilns\n",
        "title\nFollow up of Avena growers\nMillet for gout. [Czech]\nRye in Besancon\n"
        "Kilns [Erratum]\n",
        (3 / 4, 3 / 4, ""),
    ),
    "a folded title that two gold papers share": (
        f"{DOI}Follow-up,10.5555/a\nFollow up,10.5555/b\n",
        "title\nFol low up\n",
        (0, 0, ""),
    ),
    "pasted DOIs": (
        "doi\n10.5555/a.1\n10.5555/b-2\n10.5555/c(03)4\n10.5555/d_5\n10.5555/e(6)\n10.5555/f\n",
        "doi\n10.5555/a.1/\n10.5555/b‑2\n10.5555/c%2803%294\n10.5555/d\\_5\n(10.5555/e(6)).\n"
        "<10.5555/\u200bf>\n",
        (1, 1, ""),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_score_and_the_pipeline_give_the_value_worked_by_hand(tmp_path, name):
    gold, export, (*values, warning) = CASES[name]
    partition, files = pipeline(tmp_path, gold, export)
    scores = score(*files, ["SetR", "SetP"], ranked=False)
    assert means(scores)[:2] == values_of(partition) == pytest.approx(values)
    assert warning in " ".join(scores.warnings)
    assert warning in warnings_of(partition)


def test_a_spec_that_lists_its_tiers_gets_no_folded_titles(tmp_path):
    tiers = ["pmid", "doi", "other", "title"]
    gold, export = (
        f"title\nFollow-up of millers\n{OATS}\n",
        f"title\nFollow up of millers\n{OATS}\n",
    )
    assert values_of(pipeline(tmp_path, gold, export, match=tiers)[0]) == [1 / 2, 1 / 2]
    for name in ("bioasq", "bioasq-elicit"):
        assert Project(tmp_path).benchmark(name).match == tiers


def test_a_containers_doi_with_the_title_needs_no_title_tier(tmp_path):
    partition, _ = pipeline(tmp_path, *CASES["a supplement"][:2], match=["doi"])
    assert values_of(partition) == pytest.approx([1 / 3, 1 / 2])


@pytest.mark.parametrize(
    ("tags", "found"),
    [
        ("Y1  - 2016/02/10\nPY  - 2016\nDA  - 2016/11/01", 1),
        ("Y1  - 2016/11/01\nDA  - 2016/02/10", 1),
        ("PY  - 2016/02/10/\nDA  - 2016/11/01", 1),
        ("Y1  - 2015//\nDA  - 2016/11/01", 1),
        ("Y1  - 2016//\nPY  - 2016\nDA  - 2016/11/01", 0),
    ],
)
def test_the_earliest_of_a_records_dates_counts(tmp_path, tags, found):
    export = f"TY  - JOUR\nDO  - 10.5555/a\n{tags}\nER  - \nTY  - JOUR\nDO  - 10.5555/b\nER  - \n"
    partition, _ = pipeline(tmp_path, "doi\n10.5555/a\n", export, "e.ris", cutoff="2016-06-30")
    assert values_of(partition)[0] == found


@pytest.mark.parametrize(
    ("by", "recall", "missed"),
    [("publication", 1 / 3, "after_cutoff"), ("entry", 2 / 3, "not_retrieved")],
)
def test_only_a_limit_on_publication_drops_records_and_they_are_counted(
    tmp_path, by, recall, missed
):
    export = "doi,year\n10.5555/a,2011\n10.5555/b,2013\n"
    gold, stages = f"{export}10.5555/c,2013\n", ["match_review", "gold_status", "metrics"]
    partition, _ = pipeline(tmp_path, gold, export, until=stages, cutoff=2012, cutoff_by=by)
    assert values_of(partition)[0] == pytest.approx(recall)
    assert partition.read("gold_status")["status"].to_pylist()[-1] == missed
    assert ("dropped 1 hit published after" in warnings_of(partition)) == (by == "publication")


def test_the_id_given_to_an_unnamed_topic_is_no_hits_own(tmp_path):
    files = write(tmp_path / "gold.csv", "id\n1\n"), write(tmp_path / "run.csv", "id\n5\n1\n")
    for convention in ("default", "beir"):
        scores = score(*files, ["RR"], convention=convention)
        assert (means(scores)[0], scores.warnings) == (1 / 2, [])


def test_a_later_stages_serious_warning_comes_before_an_earlier_ones(tmp_path):
    gold = "doi,grade\n10.5555/a,1\n10.5555/b,\n"
    partition, _ = pipeline(tmp_path, gold, "pmid\n7\n", until=BEFORE_REPORT)
    for view in (StoredRun, PublicRun):
        first, second, *_ = view(Project(tmp_path), partition).warnings
        assert "no result matches a relevant gold paper" in first
        assert "no grade or decision" in second
