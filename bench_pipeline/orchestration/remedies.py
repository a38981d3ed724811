"""A message as the UI gives it: with config to paste, in place of flags and commands."""

import json
from collections.abc import Mapping
from typing import Any

from bench_pipeline.orchestration.names import Names
from bench_pipeline.remedy import Options, as_advice


def for_the_ui(message: str | BaseException, names: Names, run_config: Mapping[str, Any]) -> str:
    """There is a line to paste for each remedy, which keeps the rest of this run's config."""
    advice = as_advice(message)
    text = advice.in_ui
    for values in map(_as_config, advice.remedies):
        text += (
            f"\n\nTo set `{'` and `'.join(values)}`, paste this line over the run's config, in the "
            f"Launchpad or under Config:\n{_config_line(names, run_config, values)}"
        )
    return text


def _as_config(options: Options) -> dict[str, Any]:
    """YAML would read the key `yes` as true."""
    return {("agree_to_pay" if key == "yes" else key): value for key, value in options.items()}


def _config_line(names: Names, run_config: Mapping[str, Any], values: dict[str, Any]) -> str:
    resources = run_config.get("resources", {})
    before = resources.get(names.options, {}).get("config", {})
    # The Launchpad fills in every default.
    kept = {key: value for key, value in before.items() if value not in (None, [], False)}
    others = {name: resources[name] for name in [names.project] if name in resources}
    return f"resources: {_flow(others | {names.options: {'config': _as_config(kept) | values}})}"


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)
