"""Errors in a system's `options`, which only its kind can check."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from bench_pipeline.config.systems import SystemSettings
from bench_pipeline.config.validation_errors import MOST_PROBLEMS, problems_in
from bench_pipeline.config.yaml_file import line_of


def explain_options(
    invalid: ValidationError, model: type[BaseModel], options: object, path: Path, system: str
) -> str:
    problems = []
    for location, text in problems_in(invalid, model, options, under=["options"]):
        if len(location) == 1 and (key := location[0]) not in model.model_fields:
            if key in SystemSettings.model_fields:
                text = (
                    f"unknown key 'options.{key}'. '{key}' belongs beside 'kind': indent it less."
                )
            elif not model.model_fields:
                text = f"unknown key 'options.{key}'. This kind takes none."
        line = line_of(path, ("systems", system, "options", *location))
        where = f"{path}, line {line}" if line else str(path)
        problems.append(f"{where}: system '{system}': {text}")
    return "\n".join(list(dict.fromkeys(problems))[:MOST_PROBLEMS])
