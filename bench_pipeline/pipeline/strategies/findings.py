"""What one trial's answers say of each line, each known paper and each term."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from bench_pipeline.pipeline.strategies.asking import IDS_ALONE, Trial, askable
from bench_pipeline.pipeline.strategies.trials import KnownPaper
from bench_pipeline.scoring.series import Row
from bench_pipeline.strategies.attribution import Attribution, LineResult
from bench_pipeline.strategies.tree import Line, references, spelled
from bench_pipeline.strategies.vocabulary import Vocabulary, title_words

NO_PMID, NOT_IN_PUBMED, UNKNOWN = "no_pmid", "not_in_pubmed", "unknown"


class Findings:
    def __init__(self, trial: Trial, papers: list[KnownPaper], is_only_query: bool) -> None:
        self.trial, self.strategy, self.papers = trial, trial.strategy, papers
        self._is_only_query = is_only_query
        self._relevant = [paper.row["gold_id"] for paper in papers if paper.is_relevant]
        self._ids = trial.answers.get(IDS_ALONE, {"asked": [], "found": []})
        self._found = {
            term: LineResult(row["hits"], self._gold_ids(row["found"]))
            for term, row in trial.answers.items()
            if term != IDS_ALONE
        }
        is_whole = {*askable(self.strategy), self.strategy.query} <= self._found.keys()
        self.attribution = Attribution(self.strategy, self._found) if is_whole else None

    def _gold_ids(self, pmids: list[str]) -> frozenset[str]:
        found = set(pmids)
        return frozenset(p.row["gold_id"] for p in self.papers if not found.isdisjoint(p.pmids))

    def _listed(self, gold_ids: frozenset[str]) -> list[str]:
        return [gold_id for gold_id in self._relevant if gold_id in gold_ids]

    @cached_property
    def unasked(self) -> list[KnownPaper]:
        """Those that joined the gold after the answers were given."""
        asked = set(self._ids["asked"])
        return [paper for paper in self.papers if paper.pmids and asked.isdisjoint(paper.pmids)]

    @cached_property
    def is_counted(self) -> bool:
        """Whether a set that was too large to fetch is scored from these answers."""
        search = self.trial.search
        is_cut = not search["ranked"] and (search["total"] or 0) > search["depth_reached"]
        is_known = self.strategy.query in self._found and not self.unasked
        return is_cut and is_known and self._is_only_query

    @cached_property
    def lines(self) -> list[Row]:
        return [self._line(line) for line in self.strategy.lines]

    def _line(self, line: Line) -> Row:
        strategy, number = self.strategy, line.number
        query = strategy.queries[number]
        row = self.trial.key | {
            "line": number,
            "syntax": strategy.syntax,
            "text": line.text,
            "pubmed": spelled(line.node),
            "fit": strategy.fits[number],
            "caveats": line.caveats,
            "used": number in strategy.used,
            "is_last": number == strategy.last,
            "set_size": None,
            "dropped": self._dropped(line),
            "hits": None,
        }
        if found := self._found.get(query):
            gold_ids = self._listed(found.papers)
            row |= {"hits": found.hits, "gold_found": len(gold_ids), "found": gold_ids}
        if self.attribution and (alone := self.attribution.alone(number)):
            gold_ids = self._listed(alone[1])
            row |= {"block": alone[0], "gold_alone": len(gold_ids), "found_alone": gold_ids}
        if self.attribution:
            row["gold_lost"] = sum(number in self._lost_at[gold_id] for gold_id in self._relevant)
        if self.is_counted and row["is_last"]:
            row["set_size"] = self.trial.search["total"]
        return row

    def _dropped(self, line: Line) -> list[str]:
        """A line that only joins others would repeat what PubMed said of those."""
        node, queries = line.node, self.strategy.queries

        def said(number: int) -> list[str]:
            return list(self.trial.answers.get(queries[number], {}).get("warnings") or ())

        earlier = {item for number in references(node) for item in _items(said(number))}
        return [text for text in said(line.number) if not set(_items([text])) <= earlier]

    def _reason(self, paper: KnownPaper) -> str | None:
        if not paper.pmids:
            return NO_PMID
        if paper in self.unasked:
            return UNKNOWN
        if set(self._ids["found"]).isdisjoint(paper.pmids):
            return NOT_IN_PUBMED
        return None if self.attribution else UNKNOWN

    @cached_property
    def _lost_at(self) -> dict[str, list[int]]:
        lost_at: dict[str, list[int]] = defaultdict(list)
        for paper in self.papers:
            if self.attribution and not self._reason(paper):
                lost_at[paper.row["gold_id"]] = self.attribution.lost_at(paper.row["gold_id"])
        return lost_at

    @cached_property
    def gold(self) -> list[Row]:
        return [self._paper(paper) for paper in self.papers]

    def _paper(self, paper: KnownPaper) -> Row:
        gold_id, reason = paper.row["gold_id"], self._reason(paper)
        whole = self._found.get(self.strategy.query)
        is_known = whole is not None and paper.pmids and paper not in self.unasked
        found = gold_id in whole.papers if whole and is_known else None
        pmid = next((one for one in paper.pmids if one in self._ids["found"]), paper.row["pmid"])
        indexing = self.trial.indexing.get(pmid)
        return self.trial.key | {
            "gold_id": gold_id,
            "pmid": pmid,
            "relevant": paper.is_relevant,
            "title": (indexing and indexing.title) or paper.row["title"],
            "found": found,
            "lost_at": self._lost_at[gold_id],
            "reason": None if found else reason,
            "counted": bool(found) and self.is_counted and not self._is_late(paper),
            "mesh": indexing and indexing.mesh,
            "has_abstract": indexing and indexing.has_abstract,
        }

    def _is_late(self, paper: KnownPaper) -> bool:
        """As a hit it would be dropped for its date."""
        cutoff, day = self.trial.query.cutoff, paper.row["published"]
        return bool(cutoff and day and not cutoff.by_entry and day > cutoff.last_day)

    def terms(self) -> Iterator[Row]:
        """Those that most missed papers have come first."""
        sides: dict[tuple[str, str], tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for row in self.gold:
            if row["relevant"] and row["mesh"] is not None and row["found"] is not None:
                words = title_words(row["title"] or "")
                for key in [*(("mesh", h) for h in row["mesh"]), *(("title", w) for w in words)]:
                    sides[key][row["found"]].append(row["gold_id"])
        vocabulary = Vocabulary(self.strategy)
        has = {"mesh": vocabulary.has_heading, "title": vocabulary.has_word}
        in_order = sorted(sides, key=lambda k: (k[0], -len(sides[k][0]), -len(sides[k][1]), k[1]))
        for kind, term in in_order:
            missed, found = sides[kind, term]
            yield self.trial.key | {
                "kind": kind,
                "term": term,
                "in_strategy": has[kind](term),
                "gold_missed": len(missed),
                "gold_found": len(found),
                "missed": missed,
                "found": found,
            }

    def change_from(self, earlier: "Findings") -> Row | None:
        before, now = (one._found.get(one.strategy.query) for one in (earlier, self))
        if before is None or now is None:
            return None
        unknown = {paper.row["gold_id"] for paper in (*self.unasked, *earlier.unasked)}
        new = self._found.get(self.trial.new_records or IDS_ALONE)
        # PubMed would drop a side of the NOT that it knows nothing of.
        added = (new and new.hits) if before.hits and now.hits else now.hits
        return self.trial.key | {
            "rival": earlier.trial.system,
            "hits": now.hits,
            "rival_hits": before.hits,
            "records_added": added,
            "records_removed": None if added is None else max(0, before.hits - now.hits + added),
            "gained": self._listed(now.papers - before.papers - unknown),
            "lost": self._listed(before.papers - now.papers - unknown),
        }


def _items(warnings: list[str]) -> Iterator[str]:
    """A warning lists terms after a colon, or wildcards before a comma."""
    for text in warnings:
        listed = text.partition(": ")[2] or text.partition("the * of ")[2].partition(", as it")[0]
        yield from listed.split(", ") if listed else [text]
