import html
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from bench_pipeline.config.project import Project
from bench_pipeline.formats.judgments_file import JudgmentsFile
from bench_pipeline.site.server import listen, serving
from bench_pipeline_tests.browser import chromium

PAGE = "/benchmarks/two/latest/judge?assessor=ann"


@pytest.fixture
def site(two, first_run):
    two.copy_from(first_run.project.root)
    with (
        serving(Project(two.root), listen(0)) as address,
        httpx.Client(base_url=address, trust_env=False, follow_redirects=True) as client,
    ):
        yield client


def field(page, name):
    return html.unescape(re.search(f'name="{name}" value="([^"]*)"', page.text)[1])


def grade(site, page, value, **options):
    return site.post(PAGE, data={"paper": field(page, "paper"), "grade": value}, **options)


def test_a_grade_is_on_disk_with_its_assessor_and_time_and_can_be_undone(two, site):
    two.judged.write_bytes(b"Topic;PMID;Grade;note\r\nt2;22;0;mine\r\n")
    first = site.get(PAGE)
    second = grade(site, first, "1")
    assert "2 of 6 judged" in second.text
    header, own, added, _ = two.judged.read_bytes().decode().split("\r\n")
    assert (header, own) == ("Topic;PMID;Grade;note;assessor;judged_at;title", "t2;22;0;mine;;;")
    assert re.fullmatch(r"t1;1\d;1;;ann;20[\d-]+T[\d:.]+Z;Paper 1\d", added)
    back = site.post(PAGE, data={name: field(second, name) for name in ("undo", "topic")})
    assert field(back, "paper") == field(first, "paper")
    assert "ann" not in two.judged.read_text()


def test_two_tabs_on_one_paper_keep_both_rows_and_the_later_counts(two, site):
    page = site.get(PAGE)
    grade(site, page, "1")
    assert "1 of 6 judged" in grade(site, page, "0").text
    assert [row["grade"] for row in two.rows()] == ["1", "0"]
    assert [row["grade"] for row in two.scored().rows("judgments")] == [0]


def test_writers_side_by_side_lose_nothing(two):
    def add(number):
        file = JudgmentsFile(two.judged, two.root / "lock")
        file.add([{"topic": "t1", "pmid": str(number), "grade": "1"}])

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add, range(1, 21)))
    assert sorted(int(row["pmid"]) for row in two.rows()) == list(range(1, 21))


def test_other_origins_and_bad_forms_write_nothing(two, site):
    page = site.get(PAGE)
    assert grade(site, page, "1", headers={"Origin": "http://elsewhere.test"}).status_code == 403
    assert grade(site, page, "7").status_code == 400
    assert site.post(PAGE, data={"paper": "none", "grade": "1"}).status_code == 400
    assert site.get(PAGE.replace("ann", "model:x")).is_error
    assert not two.judged.exists()


def test_without_a_file_the_page_says_what_to_add(two, site):
    two.configure(judgments=None)
    assert "judgments: judged.csv" in site.get(PAGE).text


@pytest.mark.full
def test_judging_by_keyboard_moves_extended_alone_and_sends_nothing(study):
    study.configure(judgments="judged.csv", measures=["P@2"], judging={"top": 2})
    before = study.chain().read("metrics")
    study.engine.clear()
    with serving(study.project, listen(0)) as address, chromium() as tab:
        page = tab.page
        page.goto(address)
        page.get_by_role("link", name="Judge").click()
        for key, done in (("1", 1), ("0", 2), ("u", 1), ("s", 1), ("1", 2)):
            page.wait_for_load_state()
            with page.expect_navigation():
                page.keyboard.press(key)
            assert page.locator("#progress").inner_text() == f"{done} of 3 judged"
        page.reload()
        assert page.locator("#progress").inner_text() == "2 of 3 judged"
    assert not tab.errors
    after = study.chain()
    assert after.read("metrics") == before
    assert after.read("extended_metrics")["value"].to_pylist() == [pytest.approx(5 / 6)]
    assert not study.engine.requests
