import json

import pytest

from bench_pipeline import score
from bench_pipeline.formats.gold import read_gold
from bench_pipeline.formats.read_options import ReadOptions
from bench_pipeline_tests.formats.tables.test_tables import parquet, workbook
from bench_pipeline_tests.formats.writing import cells, gold_in, refusal, write


def ris(*notes, tag="N1"):
    return "".join(
        f"TY  - JOUR\nPM  - {number}\n{f'{tag}  - {note}' if note else ''}\nER  - \n"
        for number, note in enumerate(notes, 1)
    )


def table(column, *values):
    quoted = ('"' + value.replace('"', '""') + '"' for value in values)
    return f"pmid,{column}\n" + "".join(f"{n},{value}\n" for n, value in enumerate(quoted, 1))


def bibtex(field, *notes):
    return "".join(
        f"@article{{a{n}, pmid={{{n}}}, {field}={{{note}}}}}\n" for n, note in enumerate(notes, 1)
    )


def abstrackr_labels(*votes):
    return "".join(
        f"TY  - LABEL\nLB  - {label}\nTI  - Paper {n}\nID  - 7{n}\nC1  - 9\nC2  - {n}\n"
        "AU  - reviewer\nER  - \n\n"
        for n, label in votes
    )


def rayyan(*votes):
    return "RAYYAN-INCLUSION: {" + ", ".join(f'"R{n}"=>{v}' for n, v in enumerate(votes)) + "}"


def grades(gold):
    return dict(cells(gold.judgments, "pmid", "grade"))


RAYYAN = [rayyan('"Included"', '"Included"'), rayyan('"Excluded"') + " | RAYYAN-LABELS: x", ""]
ASREVIEW = ["ASReview_relevant", "ASReview_irrelevant", "ASReview_not_seen"]
ONE_IN_ONE_OUT_ONE_UNSCREENED = {
    "ASReview's RIS": ris(*ASREVIEW),
    "ASReview's table": table("asreview_label", "1", "0", ""),
    "ASReview's older table": table("asreview_label", "1.0", "0.0", "-1"),
    "ASReview through Zotero": table("Notes", *(f"<p>{note}</p>" for note in ASREVIEW)),
    "Rayyan's RIS": ris(*RAYYAN),
    "Rayyan's table": table("notes", *RAYYAN),
    "Rayyan's older words": table("notes", rayyan("true"), rayyan("false"), "A note"),
    "Rayyan through Zotero": table("Notes", *(note.replace(">", "&gt;") for note in RAYYAN)),
    "Rayyan in JSON": json.dumps([{"pmid": n, "notes": v} for n, v in enumerate(RAYYAN, 1)]),
    "Abstrackr": "(internal) id,(source) id,pubmed id,title,consensus,ann,bob\n"
    "71,4,1,A,o,1,o\n72,5,2,B,-1,-1,1\ncitations that are not yet labeled by anyone\n73,6,3,C\n",
    "Abstrackr's RIS": abstrackr_labels((1, 1), (1, 1), (2, -1), (3, 1), (3, -1)),
    "Rayyan's BibTeX": bibtex("note", *RAYYAN),
    "Rayyan in Zotero's BibTeX": bibtex(
        "annote",
        r'RAYYAN-INCLUSION: \{"R"={\textgreater}"Included"\}',
        r'RAYYAN-INCLUSION: \{"R"={\textgreater}"Excluded"\}',
        "",
    ),
    "ASReview in BibTeX": bibtex("annote", *(note.replace("_", r"\_") for note in ASREVIEW)),
    "answers": table("decision", "Include: no concerns", "Include: no", "Eligible - unclear"),
    "EPPI-Reviewer's flag": table("I/E/D/S flag", "I", "E", "D"),
    "EPPI-Reviewer's codes": table("Screen on Full Text", "INCLUDE on study", "EXCLUDE on age", ""),
    "EPPI-Reviewer's codes in notes": ris(
        "INCLUDE on title", "INCLUDE on title; EXCLUDE on age", ""
    ),
    "words": table("decision", "Include", "Exclude: too young", "not screened"),
    "numbers": table("grade", "1", "0", ""),
    "Parquet": parquet({"pmid": [1, 2, 3], "asreview_label": [1, 0, None]}),
}


@pytest.mark.parametrize("saved", ONE_IN_ONE_OUT_ONE_UNSCREENED)
def test_excluded_is_not_relevant_and_unscreened_is_unjudged(tmp_path, saved):
    gold = gold_in(tmp_path, ONE_IN_ONE_OUT_ONE_UNSCREENED[saved])
    assert grades(gold) == {"1": 1, "2": 0}
    (warning,) = gold.warnings
    assert "unjudged and not relevant" in warning


def test_an_unjudged_paper_is_not_counted_as_judged(tmp_path):
    gold = write(tmp_path, "topic,id,grade\nq,a,1\nq,b,\nq,c,0\n")
    scores = score(gold, {"q": ["b", "a"]}, ["Judged@2", "RR"])
    assert [row["value"] for row in scores.results] == [0.5, 0.5]


def test_a_dispute_is_unjudged_unless_the_highest_vote_wins(tmp_path):
    notes = rayyan('"Included"'), rayyan('"Included"', '"Excluded"'), rayyan('"Maybe"')
    gold = gold_in(tmp_path, ris(*notes))
    assert grades(gold) == {"1": 1}
    assert "lines 5, 9: the reviewers disagree or said maybe" in gold.warnings[0]
    assert grades(gold_in(tmp_path, ris(*notes), highest=True)) == {"1": 1, "2": 1}


def test_an_export_that_nobody_has_screened_is_no_gold(tmp_path):
    assert "no paper that can be used" in refusal(gold_in, tmp_path, ris("ASReview_not_seen"))


def test_covidences_lists_are_told_by_their_names_or_their_reasons(tmp_path):
    for number, stage in enumerate(["included", "irrelevant", "excluded", "screen"], 1):
        write(tmp_path, f"pmid,Covidence #\n{number},#7\n", f"all/review_5_{stage}_csv_2024.csv")
    assert grades(read_gold([tmp_path / "all"])) == {"1": 1, "2": 0, "3": 0}
    joined = ris("A good trial", "Exclusion reason: Wrong setting; ")
    assert grades(gold_in(tmp_path, joined)) == {"1": 1, "2": 0}


def test_eppi_reviewers_report(tmp_path):
    codes = [
        {"AttributeId": 1, "AttributeType": "Include", "AttributeName": "Meets the criteria"},
        {"AttributeId": 2, "AttributeType": "Exclude", "AttributeName": "Too young"},
        {"AttributeId": 3, "AttributeType": "Selectable (show checkbox)", "AttributeName": "Trial"},
    ]
    items = [
        {"Title": title, "ItemStatus": flag, "Codes": [{"AttributeId": code} for code in given]}
        for title, flag, given in [
            ("A", "I", [1]),
            ("B", "I", [1, 2]),
            ("C", "I", [3]),
            ("D", "E", []),
        ]
    ]
    report = {"CodeSets": [{"Attributes": {"AttributesList": codes}}], "References": items}
    gold = gold_in(tmp_path, json.dumps(report, indent=2))
    assert cells(gold.judgments, "title", "grade") == [("A", 1), ("B", 0), ("D", 0)]


@pytest.mark.parametrize(
    "content",
    [
        "query,docid,rating\nfig,m,3.0\nfig,n,0.0\nfig,o,\n",
        json.dumps({"queries": [{"query": "fig", "ratings": {"m": 3.0, "n": 0}}]}, indent=1),
        json.dumps(
            {
                "queries": [
                    {"placeholders": {"$query": "fig"}, "relevant_documents": {3: ["m"], 0: ["n"]}}
                ]
            }
        ),
    ],
    ids=["csv", "json", "rre"],
)
def test_quepids_ratings_against_its_snapshot(tmp_path, content):
    snapshot = "Snapshot Name,Case ID,Query Text,Doc ID,Doc Position\ns,1,fig,m,2\ns,1,fig,n,1\n"
    scores = score(write(tmp_path, content), write(tmp_path, snapshot, "run"), "RR")
    assert scores.results[0]["value"] == 0.5


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("pmid,title,relevance_score\n1,A,31.5\n2,B,0.5\n", [1, 1]),
        ("id,relevance_score\nhttps://openalex.org/W1,2\nhttps://openalex.org/W2,0\n", [1, 1]),
        ("pmid,similarity\n1,0.91\n2,0.83\n", [1, 1]),
        ("topic,pmid,rank,score\nq,1,1,0.9\nq,2,2,0.8\n", [1, 1]),
        ("topic,pmid,relevance score\nq,1,2\nq,2,0\n", [2, 0]),
        ("query-id,corpus-id,score\nq,1,0.7\nq,2,0\n", [0.7, 0]),
    ],
)
def test_a_score_is_a_grade_only_where_it_is_not_a_search_engines(tmp_path, content, expected):
    gold = gold_in(tmp_path, content)
    assert cells(gold.judgments, "grade") == expected
    assert ("search engine's scores" in "".join(gold.warnings)) == (expected == [1, 1])


@pytest.mark.parametrize(
    "values",
    [
        ("1", "0", "1"),
        ("Yes", "No", "Maybe"),
        ("x", "", "x"),
        ("keep", "drop", "keep"),
        ("fine", "Excluded (age)", "good"),
        ("TRUE", "FALSE", "TRUE"),
        ("2", "-1", "1"),
    ],
)
def test_decisions_under_any_name_get_a_warning_in_every_kind_of_file(tmp_path, values):
    rows = [{"pmid": number, "Round B": value} for number, value in enumerate(values, 1)]
    for content in (
        table("Round B", *values),
        json.dumps(rows),
        parquet({"pmid": [1, 2, 3], "Round B": values}),
        workbook([["pmid", "Round B"], *(list(row.values()) for row in rows)]),
    ):
        (warning,) = gold_in(tmp_path, content).warnings
        assert "'Round B' was not read" in warning
        assert "--column 'grade=Round B'" in warning
    assert "'C3' was not read" in gold_in(tmp_path, ris(*values, tag="C3")).warnings[0]


@pytest.mark.parametrize(
    "content",
    [
        table("Cited by", "0", "1", "0"),
        table("is_oa", "true", "false", "true"),
        table("Design", "Trial", "Cohort", "No control group"),
        ",pmid\n0,7\n1,8\n2,9\n",
        "pmid,grade,Blinded\n1,1,no\n2,0,yes\n",
        "pmid,included,abstract_screening\n1,1,1\n2,0,1\n3,0,0\n",
        ris("Rejection", "Exclusion criteria", tag="KW"),
    ],
)
def test_other_columns_get_no_warning(tmp_path, content):
    assert gold_in(tmp_path, content).warnings == []


def test_a_later_stage_that_overrules_the_grade_is_told_first(tmp_path):
    gold = gold_in(tmp_path, "pmid,year,include,Round B\n1,soon,yes,Excluded\n2,,yes,Included\n")
    assert "'Round B' was not read" in gold.warnings[0]
    assert "the date 'soon'" in gold.warnings[1]


def test_a_log_of_two_stages_is_read_with_the_highest_grade(tmp_path):
    log = "pmid,doi,decision\n1,,no\n1,10.5555/f,no\n,10.5555/f,yes\n2,,no\n2,,no\n"
    assert "--conflicts highest" in refusal(gold_in, tmp_path, log)
    assert cells(gold_in(tmp_path, log, highest=True).judgments, "grade") == [1, 1, 1, 0]
    qrels = gold_in(tmp_path, "q 0 a 0\nq 0 a 2\n", highest=True)
    assert cells(qrels.judgments, "doc_id", "grade") == [("a", 2)]


def test_a_cell_that_includes_and_then_excludes_is_refused(tmp_path):
    content = table("decision", "Included", "Included on title, excluded on full text")
    assert "line 3" in refusal(gold_in, tmp_path, content)


def test_any_field_of_bibtex_can_be_the_grade(tmp_path):
    path = write(tmp_path, bibtex("stage", "yes", "no"), "gold.bib")
    assert grades(read_gold([path], ReadOptions(columns={"grade": "stage"}))) == {"1": 1, "2": 0}


@pytest.mark.parametrize("header", ["topic,pmid,score", "title,pmid,Relevance"])
def test_grades_as_fine_as_an_engines_scores_get_a_warning(tmp_path, header):
    (warning,) = gold_in(tmp_path, f"{header}\nA,1,12.531\nB,2,0.372\n").warnings
    assert "the grade 12.531 looks like a search engine's score" in warning
    assert not gold_in(tmp_path, f"{header}\nA,1,1.67\nB,2,0.75\nC,3,2.1\n").warnings


@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("Excluded", ["no", "Yes", ""], {"1": 1, "2": 0}),
        ("exclude?", ["0", "1", "1.0"], {"1": 1, "2": 0, "3": 0}),
        ("Exclude", ["", "✓", "✔"], {"1": 1, "2": 0, "3": 0}),
        ("Excluded", ["F", "T"], {"1": 1, "2": 0}),
        ("Reason for exclusion", ["", "no control group", "maybe"], {"1": 1, "2": 0}),
        ("Exclusion stage", ["Included", "Full text"], {"1": 1, "2": 0}),
        ("Include/exclude", ["1", "0"], {"1": 1, "2": 0}),
    ],
)
def test_a_column_of_exclusions_is_read_the_other_way_round(tmp_path, name, values, expected):
    assert grades(gold_in(tmp_path, table(name, *values), columns={"grade": name})) == expected


@pytest.mark.parametrize(("min_grade", "warnings"), [(0.5, 1), (1, 0)])
def test_an_exclusion_contradicts_a_grade_that_min_grade_makes_relevant(
    tmp_path, min_grade, warnings
):
    gold = gold_in(tmp_path, "pmid,grade,status\n1,1,\n2,0.5,excluded\n", min_grade=min_grade)
    assert sum("disagrees with the grades" in text for text in gold.warnings) == warnings
