"""Recorded bodies through the look-ups' parsers. Expected values were read from the bodies."""

from datetime import date

import pytest

from bench_pipeline.net.faults import Retry
from bench_pipeline.net.messages import Reply
from bench_pipeline.resolution import pmc, pubmed
from bench_pipeline_tests.shared import shared


def recorded(*path):
    return Reply(200, shared("services", "recorded", *path).read_bytes())


def records(name):
    return pubmed.read_full_records(recorded("pubmed", f"efetch_{name}.xml"))


@pytest.mark.parametrize(
    ("name", "pmid", "doi", "published"),
    [
        ("book_chapter", "20301577", None, date(2006, 2, 15)),
        ("epub_after_print", "32292800", "10.1142/s2339547819500067", date(2019, 9, 1)),
        ("epub_before_print", "31712796", "10.1039/c9em00386j", date(2019, 11, 12)),
        ("month_range", "23657305", "10.1590/s0004-28032013000100008", date(2013, 1, 1)),
        ("reference_dois", "37652022", "10.1016/j.ajhg.2023.08.003", date(2023, 8, 30)),
        ("season", "34337106", "10.1353/bsr.2020.0005", date(2020, 1, 1)),
        ("title_markup", "37167981", "10.1088/1361-6560/acd48e", date(2023, 5, 30)),
        ("translated_title", "38048813", "10.1055/a-2189-0166", date(2023, 12, 1)),
    ],
)
def test_full_records(name, pmid, doi, published):
    (paper,) = records(name)
    assert (paper.pmid, paper.doi, paper.published, paper.other_ids) == (pmid, doi, published, None)


def test_titles_keep_the_text_of_their_markup():
    assert records("book_chapter")[0].title.startswith("CACNA1C-Related")
    assert "(μ-XRF) based" in records("title_markup")[0].title


def test_two_records_and_none():
    assert [(paper.pmid, paper.doi) for paper in records("two_old")] == [
        ("12091962", None),
        ("9997", "10.1016/0005-2795(76)90109-4"),
    ]
    assert records("no_record") == []


def test_a_date_as_free_text():
    xml = (
        "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Journal>"
        "<JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate></PubDate>"
        "</JournalIssue></Journal></Article></MedlineCitation></PubmedArticle></PubmedArticleSet>"
    )
    assert pubmed.read_full_records(Reply(200, xml.encode()))[0].published == date(1998, 12, 1)


@pytest.mark.parametrize(
    "body", [b"<PubmedArticleSet><Pub", b"<eFetchResult><ERROR/></eFetchResult>"]
)
def test_broken_xml_and_errors_are_tried_again(body):
    with pytest.raises(Retry):
        pubmed.read_full_records(Reply(200, body))


def test_xml_entities_are_refused():
    body = b'<!DOCTYPE a [<!ENTITY b "c">]><PubmedArticleSet>&b;</PubmedArticleSet>'
    with pytest.raises(ValueError, match="EntitiesForbidden"):
        pubmed.read_full_records(Reply(200, body))


def test_the_converter_pairs_by_id_and_allows_for_no_pmid():
    reply = recorded("pmc-id-converter", "pmcid_with_and_without_pmid.json")
    assert [(p.pmid, p.doi) for p in pmc.read(reply, ["PMC12793680", "PMC11741007"])] == [
        (None, "10.1093/ofid/ofaf695.2146"),
        ("26977100", "10.1093/jamia/ocv173"),
    ]


def test_the_converters_miss_is_not_taken_for_an_answer():
    assert pmc.read(recorded("pmc-id-converter", "not_in_pmc.json"), ["22663011"]) == [None]
