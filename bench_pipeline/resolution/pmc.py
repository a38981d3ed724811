"""Look-ups in the PMC ID converter, which gives identifiers but no title or date."""

from collections.abc import Sequence
from typing import Any

from bench_pipeline.identity.paper import Paper, make_paper
from bench_pipeline.net.client import Client
from bench_pipeline.net.messages import Reply, Request
from bench_pipeline.net.service import Service
from bench_pipeline.systems.vendors.eutils import EMAIL, TOOL, check_not_blocked
from bench_pipeline.systems.vendors.fields import required_list

SERVICE = Service(
    name="The PMC ID converter",
    base_url="https://pmc.ncbi.nlm.nih.gov/tools/idconv/api/v1",
    requests_per_second=3,
    pace_group="ncbi",
    email_variable=EMAIL,
    check=check_not_blocked,
)


def by_pmcid(client: Client, pmcids: Sequence[str]) -> list[Paper | None]:
    params = {"ids": ",".join(pmcids), "idtype": "pmcid", "format": "json", "tool": TOOL}
    return client.fetch(Request("GET", "/articles/", params), lambda reply: read(reply, pmcids))


def read(reply: Reply, asked: Sequence[str]) -> list[Paper | None]:
    records = {record["requested-id"]: record for record in required_list(reply.json()["records"])}
    return [_paper(records[one]) for one in asked]


def _paper(record: dict[str, Any]) -> Paper | None:
    if record.get("status") == "error":  # a miss still repeats the id that was asked for
        return None
    return make_paper(pmid=record.get("pmid"), doi=record.get("doi"), pmcid=record.get("pmcid"))
