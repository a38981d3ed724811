import html
import re
from urllib.parse import urljoin, urlsplit

import httpx
import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.site.server import listen, serving
from bench_pipeline_tests.faulty_engine import STEPS, FaultyProject, system
from bench_pipeline_tests.site.conftest import MARKUP
from bench_pipeline_tests.small_study import days_ago

RUN = "/benchmarks/faulty/latest"


def words(response):
    body = response.text.partition("<body")[2]
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", body)).split())


def listed(site, **parameters):
    return re.findall(r"topic\?id=(\w+)", site.get(f"{RUN}/topics", params=parameters).text)


def test_every_link_opens_and_users_text_stays_text(site):
    seen, waiting = set(), ["/"]
    while waiting:
        page = site.get(path := waiting.pop())
        assert page.status_code == 200, path
        assert "<script>alert" not in page.text
        assert "<img src=x" not in page.text
        links = {
            urljoin(path, html.unescape(to))
            for to in re.findall('<a [^>]*?href="([^"#]+)', page.text)
        }
        waiting += (new := {link for link in links if link.startswith("/")} - seen)
        seen |= new
    assert {link.partition("?")[0].rpartition("/")[2] for link in seen} >= {
        "report",
        "topics",
        "topic",
    }
    assert MARKUP in words(site.get(f"{RUN}/topic?id=t1"))


def test_the_home_page_has_the_latest_scores_and_their_change(site):
    # Two of seven papers are in the top 10 on both days; the ranks today are 1, 20, 12 and 2.
    home = site.get("/")
    assert f"mine 0.2857 0.2333 +0.0000 since {days_ago(3)}, but the runs differ" in words(home)
    link = html.unescape(re.search(r'href="([^"]*)">the runs differ', home.text)[1])
    assert "The settings of mine differ" in words(site.get(link))


def test_topics_sort_by_loss_to_a_rival_or_to_an_earlier_date(site):
    assert listed(site)[0::6] == ["t5", "t7"]
    assert listed(site, order="best")[0] == "t7"
    assert listed(site, against=days_ago(3))[0::6] == ["t6", "t7"]
    assert listed(site, lost_at="fusion") == ["t5"]
    assert listed(site, q="QUESTION 4") == ["t4"]


def test_a_topic_shows_two_dates_side_by_side(site):
    page = words(site.get(f"{RUN}/topic", params={"id": "t6", "against": days_ago(3)}))
    assert (
        f"mine on {days_ago(3)} mine on {days_ago(0)} Paper 6 PMID 6 1 4 12 lost at reranked"
        in page
    )
    assert "score 0.25 · fused 4 About <b>6</b>" in page


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        (f"{RUN}/topic?id=t66", 404, "Did you mean 't6'"),
        ("/benchmarks/nothing/latest/topics", 404, "no benchmark 'nothing'"),
        ("/benchmarks/faulty/2024-02-02/report", 404, "was not run on 2024-02-02"),
        (f"{RUN}/topics?system=x", 400, "Choose from: mine, vectors"),
        (f"{RUN}/topics?page=9", 400, "from 1 to 1"),
        (f"{RUN}/topic?id=t1&top=many", 400, "from 1 to 1,000"),
    ],
)
def test_a_wrong_address_says_what_is_wrong(site, path, status, message):
    page = site.get(path)
    assert page.status_code == status
    assert message in words(page)


def test_only_local_names_and_the_sites_own_forms_are_served(site, address):
    assert site.get("/", headers={"Host": "localhost:9999"}).status_code == 200
    assert site.get("/", headers={"Host": "example.org"}).status_code == 400
    assert site.post("/", headers={"Origin": "http://example.org"}).status_code == 403
    assert site.post("/", headers={"Origin": address}).status_code == 405


def test_a_port_in_use_is_named(address):
    with pytest.raises(InputError, match="another --port"):
        listen(urlsplit(address).port)


def test_an_empty_project_and_an_unfinished_run_say_what_to_do(tmp_path):
    faulty = FaultyProject(tmp_path)
    with serving(Project(tmp_path), listen(0)) as address:
        assert "Nothing has been run" in httpx.get(address, trust_env=False).text
        faulty.run().partition.path("metrics").unlink()
        assert "bench-pipeline retry faulty" in httpx.get(address, trust_env=False).text


def test_a_broken_floor_a_failed_night_and_changed_gold_are_named(tmp_path):
    faulty = FaultyProject(tmp_path)
    faulty.configure(trace="none", floors={"mine": {"R@10": 0.9}})
    faulty.run(days_ago(2), yes=True)
    with (tmp_path / "data/benchmarks/gold.csv").open("a") as gold:
        gold.write("\nt1,Question 1,999")
    faulty.run(days_ago(1), yes=True)
    faulty.trace(STEPS, mine=system("reranked", options={"failing": ["t1"]}))
    with pytest.raises(BenchError):
        faulty.run()
    with (
        serving(Project(tmp_path), listen(0)) as address,
        httpx.Client(base_url=address, trust_env=False) as site,
    ):
        home = words(site.get("/"))
        assert "A floor is broken" in home
        assert f"Later dates have no scores: {days_ago(0)}. {days_ago(0)}: hits failed" in home
        assert "no current results" in words(site.get(f"/benchmarks/faulty/{days_ago(0)}/report"))
        for page in ("topics", "topic"):
            text = words(site.get(f"{RUN}/{page}", params={"id": "t1", "against": days_ago(2)}))
            assert "The gold differs between the dates, in 1 topic, such as t1" in text
            assert "Each date is scored on its own gold" in text
