"""A paper's identifier as readers see it, and the web page that it leads to."""

from urllib.parse import quote

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.identity.links import is_link
from bench_pipeline.scoring.series import Row

_IDENTIFIERS = {
    "pmid": ("PMID ", "https://pubmed.ncbi.nlm.nih.gov/{}/"),
    "doi": ("doi:", "https://doi.org/{}"),
    "arxiv": ("arXiv:", "https://arxiv.org/abs/{}"),
    "pmcid": ("", "https://pmc.ncbi.nlm.nih.gov/articles/{}/"),
    "acl": ("ACL ", "https://aclanthology.org/{}/"),
    "corpus_id": ("Corpus id ", "https://api.semanticscholar.org/CorpusID:{}"),
    "doc_id": ("Document ", None),
}


def identifier_of(paper: Row) -> str | None:
    spelled = (label + paper[kind] for kind, (label, _) in _IDENTIFIERS.items() if paper[kind])
    return next(spelled, None)


def link_to(spec: Benchmark, paper: Row) -> str | None:
    if spec.gold.source == "scifact":
        # Its document ids are S2ORC's, which are Semantic Scholar's corpus ids.
        paper = paper | {"corpus_id": paper["doc_id"]}
    for kind, (_, page) in _IDENTIFIERS.items():
        if page and paper[kind]:
            return page.format(quote(paper[kind]))
    return next((link for link in (paper["url"], paper["doc_id"]) if is_link(link or "")), None)
