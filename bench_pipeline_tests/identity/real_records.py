"""How often each tier errs on public records whose identifiers are hidden.

Run it with `python -m bench_pipeline_tests.identity.real_records`. Two records are truly one paper
if they have one PMID or, where either has none, one DOI.
"""

import csv
import gzip
import json
from collections import Counter, defaultdict
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from bench_pipeline.arrays import with_columns
from bench_pipeline.identity.columns import papers_to_table, table_to_papers
from bench_pipeline.identity.folded_titles import fold_title
from bench_pipeline.identity.gold import merge_gold
from bench_pipeline.identity.paper import Paper, make_paper
from bench_pipeline.identity.titles import normalise_title
from bench_pipeline.scoring.rankings.pooling import rank_against_gold
from bench_pipeline.scoring.review.of_pool import pairs_to_review
from bench_pipeline_tests.formats.writing import read_run
from bench_pipeline_tests.shared import shared

EXPORTS = "*.ris", "*.csv", "*.nbib"
"""The BibTeX samples are anonymised, so their titles say nothing."""


class Record(NamedTuple):
    paper: Paper
    source: str
    included: bool = False


def cohen():
    for name in ("ADHD", "NSAIDS", "Triptans"):
        ids, rows = (
            _rows(shared("data", "cohen-2006", f"{name}{end}.csv.gz")) for end in ("_ids", "")
        )
        dois = {row["pmid"].rpartition("/")[2]: row["doi"] for row in ids}
        for row in rows:
            paper = make_paper(
                pmid=row["pubmedID"],
                doi=dois.get(row["pubmedID"]),
                doc_id=row["record_id"],
                title=row["title"],
                published=row["year"][:4],
            )
            yield Record(paper, name, row["label_included"] == "1")


def abstracts():
    qrels = shared("data", "clef-tar/2017-TAR/testing/qrels/qrel_content_test.txt")
    judged = [line.split() for line in qrels.read_text("utf-8").splitlines()]
    included = {(topic, pmid) for topic, _, pmid, grade in judged if grade == "1"}
    for path in sorted(shared("data", "auto-stop-tar/data/clef2017/doctexts").iterdir()):
        for row in map(json.loads, path.read_bytes().splitlines()):
            paper = make_paper(pmid=row["id"], title=row["title"])
            yield Record(paper, path.name, (path.name, row["id"]) in included)


def exports():
    folder = shared("data", "reference-exports")
    for path in sorted(path for pattern in EXPORTS for path in folder.glob(pattern)):
        for paper in table_to_papers(read_run(path).hits):
            if paper.pmid or paper.doi:
                yield Record(paper, path.name)


def _rows(path):
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def are_one(one, other):
    return one.pmid == other.pmid if one.pmid and other.pmid else one.doi and one.doi == other.doi


def table(papers, topics, keep=()):
    """With only the title, the date and the identifiers in `keep`."""
    shown = [Paper(**{n: getattr(p, n) for n in ("title", "published", *keep)}) for p in papers]
    return with_columns(
        papers_to_table(shown),
        topic=pa.array(map(str, topics), pa.string()),
        rank=np.arange(1, len(shown) + 1, dtype=np.int32),
        grade=np.ones(len(shown)),
    )


def outcomes(pairs, keep=()):
    """Each pair as a topic of one gold paper and one hit: the tier that matched, or how not."""
    if not pairs:
        return Counter()
    gold, hits = (table(side, range(len(pairs)), keep) for side in zip(*pairs, strict=True))
    pool = rank_against_gold(hits, gold := merge_gold(gold))[1]
    listed = set(pairs_to_review(pool, gold)["topic"].to_pylist())
    return Counter(
        row["matched_by"] or ("listed" if row["topic"] in listed else "unmatched")
        for row in pool.select(["topic", "matched_by"]).to_pylist()
    )


def sharing(papers, *keys):
    """The pairs that agree in one of the keys. No others could match."""
    groups = defaultdict(list)
    for number, paper in enumerate(papers):
        for place, key in enumerate(keys):
            if value := key(paper):
                groups[place, value].append(number)
    pairs = sorted({pair for group in groups.values() for pair in combinations(group, 2)})
    return [(papers[one], papers[other]) for one, other in pairs]


def as_reviews(records, with_included):
    """Each review's included studies are sought among its records, by title alone.

    Without the included studies' own records, every match is false and every near miss is in vain.
    """
    included = [one for one in records if one.included and one.paper.title]
    records = [one for one in records if one.paper.title and (with_included or not one.included)]
    gold, hits = (
        table([one.paper for one in own], [one.source for one in own])
        for own in (included, records)
    )
    ranked, pool = rank_against_gold(hits, gold := merge_gold(gold))
    credited = pool.filter(pool["gold_id"].is_valid()).to_pylist()
    tiers = {(row["topic"], row["paper_no"]): row["matched_by"] for row in credited}
    counts = Counter(
        records=len(records), included=len(included), listed=len(pairs_to_review(pool, gold))
    )
    for one, number in zip(records, ranked["paper_no"].to_pylist(), strict=True):
        if tier := tiers.get((one.source, number)):
            counts[f"{'right' if one.included else 'false'} by {tier}"] += 1
    return counts


def measure():
    reviews = [*cohen(), *abstracts()]
    everything = [one.paper for one in (*reviews, *exports()) if one.paper.title]
    distinct = list({paper.pmid or paper.doi: paper for paper in everything}.values())
    titles = (lambda paper: normalise_title(paper.title)), (lambda paper: fold_title(paper.title))
    twins = [pair for pair in sharing(distinct, *titles) if not are_one(*pair)]
    by_doi = [pair for pair in sharing(distinct, lambda paper: paper.doi) if not are_one(*pair)]
    numbered = [one.paper for one in reviews if one.paper.doc_id and one.paper.title]
    by_row = [pair for pair in sharing(numbered, lambda paper: paper.doc_id) if not are_one(*pair)]
    same = sharing(everything, lambda paper: paper.pmid, lambda paper: paper.doi)
    same = [pair for pair in same if are_one(*pair)]
    rewritten = [pair for pair in same if pair[0].title != pair[1].title]
    return {
        "distinct titled papers": len(distinct),
        "those with a DOI": sum(bool(paper.doi) for paper in distinct),
        "reviews, by title alone": as_reviews(reviews, with_included=True),
        "reviews, less the included studies": as_reviews(reviews, with_included=False),
        "papers that share their title": len({paper for pair in twins for paper in pair}),
        "two papers of one title, no identifiers": outcomes(twins),
        "two papers of one title, with PMIDs": outcomes(twins, ["pmid"]),
        "two papers of one DOI, with DOIs": outcomes(by_doi, ["doi"]),
        "two papers of one row number": outcomes(by_row, ["doc_id"]),
        "one paper in two records, no identifiers": outcomes(same),
        "those whose titles differ as written": outcomes(rewritten),
    }


if __name__ == "__main__":
    for name, found in measure().items():
        print(f"{name}: {dict(found) if isinstance(found, Counter) else found}")
