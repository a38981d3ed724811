"""Use the commands of the installed package, from an empty working folder."""

import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

import bench_pipeline
from bench_pipeline.graph import GRAPH

PROGRAM = Path(sys.executable).with_name("bench-pipeline")
RUNS_AND_ASSETS = "{runsOrError {... on Runs {results {status}}} assetNodes {assetKey {path}}}"


def printed(*arguments):
    return subprocess.run([PROGRAM, *arguments], check=True, stdout=subprocess.PIPE).stdout


def served_by(command, ask):
    """What `ask` gets from the address of a command that serves pages."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        port = held.getsockname()[1]
    with subprocess.Popen([PROGRAM, command, "--port", str(port)]) as server:
        try:
            for _ in range(180):
                time.sleep(1)
                try:
                    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as client:
                        return ask(client)
                except httpx.TransportError:
                    assert server.poll() is None, f"`{command}` stopped"
        finally:
            server.terminate()
    sys.exit(f"`{command}` did not start.")


def pages(site):
    run = "/benchmarks/starter-questions/latest"
    return [
        site.get(path, follow_redirects=True) for path in ("/", f"{run}/report", f"{run}/topics")
    ]


package = Path(bench_pipeline.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists()
assert bench_pipeline.__version__.encode() in printed("--version")
assert "properties" in json.loads(printed("schema", "benchmark"))

ran = json.loads(printed("run", "--json"))
assert {row["benchmark"] for row in ran["results"]} == {"starter-questions", "starter-review"}
assert all(Path(report["path"]).exists() for report in ran["reports"])

assert {row["system"] for row in json.loads(printed("golden", "--json"))["results"]} == {"keyword"}

Path("qrels").write_text("q 0 a 1\n", encoding="utf-8")
Path("run").write_text("q Q0 b 1 2 x\nq Q0 a 2 1 x\n", encoding="utf-8")
assert (
    json.loads(printed("score", "qrels", "run", "-m", "RR", "--json"))["results"][0]["value"] == 0.5
)

explained = json.loads(printed("explain", "starter-questions", "--json"))
assert {row["status"] for row in explained["statuses"]} == {"retrieved", "not_retrieved"}
assert json.loads(printed("gate", "starter-questions", "--junit", "gate.xml", "--json"))["passed"]
assert "<testcase" in Path("gate.xml").read_text(encoding="utf-8")

for page in served_by("browse", pages):
    assert page.status_code == 200, page.url
    assert "bm25" in page.text, page.url

shown = served_by("ui", lambda ui: ui.post("/graphql", json={"query": RUNS_AND_ASSETS}).json())[
    "data"
]
assert shown["runsOrError"]["results"] == [{"status": "SUCCESS"}] * 2, shown
keys = [node["assetKey"]["path"] for node in shown["assetNodes"]]
assert {key[0] for key in keys if key[0] != "scores"} == set(GRAPH.tables), keys
assert ["scores", "starter-review"] in keys, keys
