"""Point a project at stand-ins."""

import atexit
import socket
from functools import cache
from pathlib import Path

import yaml

from bench_pipeline_tests.stand_ins.base import KEY, StandIn

RESOLVERS = ("pubmed", "pmc", "semantic-scholar", "crossref")


@cache
def closed_address():
    """A port that this process holds without listening, so that every call is refused."""
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    atexit.register(held.close)
    return f"http://127.0.0.1:{held.getsockname()[1]}"


def write_systems(root, systems=None, resolvers=(), **more):
    """Write `data/systems.yaml`, and `.env`. A system is a stand-in, or its entry as a dict."""
    systems = systems or {}
    entries = {name: s.settings() if isinstance(s, StandIn) else s for name, s in systems.items()}
    # The waits between attempts follow the rate.
    closed = {"base_url": closed_address(), "requests_per_second": 1000}
    lookups = {name: dict(closed) for name in RESOLVERS}
    for stand_in in resolvers:
        lookups[stand_in.resolver] = {k: v for k, v in stand_in.settings().items() if k != "kind"}
    data = Path(root) / "data"
    data.mkdir(parents=True, exist_ok=True)
    document = {"systems": entries, "resolvers": lookups, **more}
    (data / "systems.yaml").write_text(yaml.safe_dump(document, sort_keys=False), encoding="utf-8")
    keys = _keys(entries.values(), [*systems.values(), *resolvers])
    lines = "".join(f"{name}={key}\n" for name, key in keys.items())
    (Path(root) / ".env").write_text(lines, encoding="utf-8")


def _keys(entries, stand_ins):
    from bench_pipeline_tests.stand_ins import STAND_INS

    classes = [STAND_INS.get(entry["kind"], StandIn) for entry in entries]
    usual = {one.key_env: KEY for one in classes if one.needs_key}
    return usual | {s.key_env: s.key for s in stand_ins if isinstance(s, StandIn) and s.key}
