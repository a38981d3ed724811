"""Steps on Celery workers, chosen by BENCH_PIPELINE_EXECUTOR=celery."""

from importlib.util import find_spec

import dagster as dg

from bench_pipeline.config.project import Project
from bench_pipeline.errors import InputError
from bench_pipeline.net.pacing import REDIS_VARIABLE
from bench_pipeline.orchestration.home import POSTGRES_URL

EXECUTOR = "BENCH_PIPELINE_EXECUTOR"


def configured_executor(project: Project) -> dg.ExecutorDefinition | None:
    chosen = project.environment.get(EXECUTOR, "in-process")
    if chosen == "in-process":
        return None
    if chosen != "celery":
        raise InputError(f"{EXECUTOR} is '{chosen}'. Set it to `in-process` or `celery`.")
    require_distributed(project)
    from dagster_celery import celery_executor

    # By reference, since the address may hold a password and run config is kept in the history.
    address = {"env": REDIS_VARIABLE}
    executor: dg.ExecutorDefinition = celery_executor.configured(
        {"broker": address, "backend": address}
    )
    return executor


def require_distributed(project: Project) -> None:
    if not all(map(find_spec, ("dagster_celery", "dagster_postgres", "redis"))):
        raise InputError(
            "Workers need the `distributed` extra: in a checkout, pip install '.[distributed]'"
        )
    for name in (REDIS_VARIABLE, POSTGRES_URL):
        if name not in project.environment:
            raise InputError(f"Workers need {name}. Set it in the environment or in .env.")
