import random
from datetime import date

import pytest

from bench_pipeline import Paper
from bench_pipeline.identity import replies
from bench_pipeline.identity.identifiers import KINDS
from bench_pipeline.identity.links import identifier_in_link
from bench_pipeline.identity.paper import ID_FIELDS, read_paper
from bench_pipeline.identity.replies import read_hits
from bench_pipeline.identity.values import identifier_in_web_link

# Few distinct ids, so that a hit's fields often agree and often clash.
IDS = {
    "pmid": ["7", 7, 7.0, "8", "007", "7.0", "1,234", "１２", "123²", "PMID: 7"],
    "doi": [
        *("10.1000/a", "10.1000/A", "10.1000/b.", "10.1000/É", "10.1000/\u212a", "doi:10.1000/a"),
        *("10.48550/arXiv.2101.00010", "10.18653/v1/N18-1001", "10.1000/a%2Fb", "10.1000/(a)<b>;c"),
    ],
    "arxiv": ["2101.00010", "2101.00010v2", "2101.0001", "0704.0001", "hep-th/9901001"],
    "pmcid": ["PMC7", "pmc7", "PMC07", 7, "PMC7.1"],
    "corpus_id": ["7", 9, "CorpusId:7"],
    "acl": ["N18-1001", "n18-1001", "2020.acl-main.1"],
    "id": ["d1", "7", "7.0", 1.5, "1.2E+7", "'7", "doc_id:d1", "https://example.org/a"],
}
ANY_ID = [value for values in IDS.values() for value in values]
NOTHING = ["", " ", "N/A", "null", "\u200b", float("nan"), 0]
STARTS = [
    *("https://pubmed.ncbi.nlm.nih.gov/", "http://doi.org/", "https://arxiv.org/abs/"),
    *("https://pmc.ncbi.nlm.nih.gov/articles/", "https://example.org/", "HTTPS://DOI.ORG/"),
    *("https://doi.org.proxy.example.org/", "https://example.org/doi/", "doi.org/", ""),
]
ENDS = ["", "", "", "", "/", "/", "//", ";", ",", "?a=1", "#a", " ", "\n", "\xa0", " pmid:8"]
DATES = ["2018-02-14", 2018, 2018.0, "2018 Feb", "03/04/2018", "25/04/2018", "soon", " 2018 "]


def a_link(chance):
    return f"{chance.choice(STARTS)}{chance.choice(ANY_ID)}{chance.choice(ENDS)}"


def a_hit(chance):
    hit = {name: chance.choice(chance.choice([IDS[name], IDS[name], ANY_ID])) for name in IDS}
    hit["url"] = chance.choice([a_link(chance)] * 4 + [[a_link(chance), None, a_link(chance)], 7])
    hit |= {"title": chance.choice(["T", " T\n", "T\ufeff", 1984]), "date": chance.choice(DATES)}
    shares = {"title": 0.8, "url": 0.5, "date": 0.5}
    return {
        name: value if chance.random() < 0.9 else chance.choice(NOTHING)
        for name, value in hit.items()
        if chance.random() < shares.get(name, 0.2)
    }


def one_by_one(hit, bare):
    links = url if isinstance(url := hit.get("url"), list) else [url]
    return read_paper([*map(hit.get, ID_FIELDS)], links, hit.get("title"), hit.get("date"), bare)


def with_its_notes(paper):
    return paper, type(paper), getattr(paper, "__dict__", None)


@pytest.mark.parametrize("bare", KINDS)
def test_hits_read_by_field_equal_those_read_one_by_one(bare):
    chance = random.Random(bare)
    for _ in range(150):
        hits = [a_hit(chance) for _ in range(chance.randrange(40))]
        names = {name for hit in hits for name in hit}
        fields = {name: [hit.get(name) for hit in hits] for name in names}
        for hit, paper in zip(hits, read_hits(fields, len(hits), bare), strict=True):
            assert with_its_notes(paper) == with_its_notes(one_by_one(hit, bare)), hit


@pytest.mark.parametrize(
    ("fields", "papers"),
    [
        ({"pmid": ["7", None, "8"]}, [Paper(pmid="7"), Paper(), Paper(pmid="8")]),
        ({"pmid": ["7", ""]}, [Paper(pmid="7"), Paper()]),
        ({"pmid": ["7\n8", "9"]}, [Paper(), Paper(pmid="9")]),
        ({"doi": ["10.1000/A", None]}, [Paper(doi="10.1000/a"), Paper()]),
        ({"pmid": ["7"], "id": ["8"]}, [Paper(pmid="7", other_ids=("pmid:8",))]),
    ],
)
def test_a_field_that_looks_plain_as_a_whole_is_read_like_any_other(fields, papers):
    assert read_hits(fields, len(papers), "pmid") == papers


def test_the_usual_links_give_what_the_full_rules_do():
    links = [f"{start}{one}{end}" for start in STARTS[:-2] for one in ANY_ID for end in set(ENDS)]
    for link in map(str.strip, links):
        assert identifier_in_web_link(link) == identifier_in_link(link), link


def test_ordinary_hits_are_not_read_one_by_one(monkeypatch):
    monkeypatch.delattr(replies, "read_paper")
    links = ["https://pubmed.ncbi.nlm.nih.gov/7/", "https://example.org/a"]
    fields = {
        "pmid": [7, None],
        "doi": ["10.1000/A", "https://doi.org/10.1000/B"],
        "title": ["One ", "Two"],
        "url": links,
        "date": ["2018-02-14", 2019],
    }
    assert read_hits(fields, 2) == [
        Paper(pmid="7", doi="10.1000/a", title="One", url=links[0], published=date(2018, 2, 14)),
        Paper(doi="10.1000/b", title="Two", url=links[1], published=date(2019, 1, 1)),
    ]
