"""A review that searched three databases, small enough to count by hand."""

from bench_pipeline.cli.init_exports import exports_from_flags
from bench_pipeline.cli.init_request import InitRequest
from bench_pipeline.cli.init_spec import create_spec
from bench_pipeline.config.project import Project
from bench_pipeline_tests.chain import run_chain
from bench_pipeline_tests.formats.writing import write
from bench_pipeline_tests.small_study import days_ago

GOLD = "pmid,doi,title\n1,10.1000/a,=Zinc for colds\n2,,Iron in pregnancy\n"
GOLD += ",10.1000/c,Folate and stroke\n4,,Never found\n"
EXPORTS = {
    "embase": "doi,title,author,journal\n10.1000/a,=Zinc for colds,Ames B,Lancet\n"
    "10.1000/c,Folate and stroke,,\n10.1000/A,=Zinc for colds.,,\n10.1000/x,Copper pipes,,\n"
    "10.1000/y,Tin roofs,,\n",
    "medline": "pmid,doi,title\n1,10.1000/a,=Zinc for colds\n2,,Iron in pregnancy\n9,,Tin Roofs.\n",
    "central": "pmid,title\n2,Iron in pregnancy\n8,Lead paint\n",
}


def start(folder, gold=GOLD, exports=EXPORTS, more=""):
    flags = [f"{name}={write(folder, text, f'{name}.csv')}" for name, text in exports.items()]
    given = exports_from_flags(flags, ["Ovid"], ["2020-01-02"])
    path = gold and write(folder, gold, "gold.csv")
    create_spec(Project(folder), InitRequest("review", path, exports=given))
    with (folder / "data/benchmarks/review.yaml").open("a", encoding="utf-8") as spec:
        spec.write(more)


def run(folder, until="search_summary", **options):
    return run_chain(Project(folder), "review", days_ago(0), until=until, **options)
