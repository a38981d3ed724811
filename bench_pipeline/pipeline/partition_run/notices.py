"""What earlier runs decide of this one, which its flags and files do not show."""

from collections.abc import Iterator
from functools import partial

from bench_pipeline.config.project import Project
from bench_pipeline.config.run_options import RunOptions
from bench_pipeline.lake.partition import Partition
from bench_pipeline.lake.run_state import RunState
from bench_pipeline.pipeline.partition_run.answers import fingerprint_of_system
from bench_pipeline.pipeline.partition_run.fingerprints import affecting_results, changed_keys
from bench_pipeline.pipeline.partition_run.selection import present_settings, select, spec_for
from bench_pipeline.remedy import refresh_command


def carried_over(project: Project, partition: Partition, asked: RunOptions) -> Iterator[str]:
    before, state = RunState.load(partition), select(project, partition, asked)
    if before.options.run and (flags := _flags(before.options, state.options)):
        yield f"Going on with the open run, which has {flags}."
    if state.options.standing:
        yield f"Keeping the stored answers of {', '.join(state.options.standing)}."
    if left := [name for name in before.systems if name not in state.systems]:
        yield f"Leaving out {', '.join(left)}."


def kept_answer_notices(project: Project, partition: Partition, state: RunState) -> Iterator[str]:
    """Where the stored answers are kept, although the project would now ask otherwise."""
    spec, then = project.benchmark(partition.benchmark), spec_for(project, partition, state)
    refresh = partial(refresh_command, partition.benchmark, partition.run_date)
    for name in state.options.standing:
        now = present_settings(project, spec, state, name)
        if fingerprint_of_system(project, spec, now) != state.system_fingerprints[name]:
            keys = changed_keys(*map(affecting_results, (state.systems[name], now)))
            what = f"`{'`, `'.join(keys)}` has" if keys else "files have"
            yield (
                f"{name} keeps the answers that it gave for {partition.run_date}, although its "
                f"{what} changed since. To replace them: " + refresh([name]) + "."
            )
    if keys := [key for key in state.pinned if getattr(spec, key) != getattr(then, key)]:
        yield (
            f"{partition} keeps the `{'`, `'.join(keys)}` that its answers were asked with. To ask "
            "as the spec is now: " + refresh(state.systems) + "."
        )


def _flags(before: RunOptions, now: RunOptions) -> str:
    refresh = [name for name in before.refresh if name in now.refresh]
    flags = {
        f"--refresh {','.join(refresh)}": refresh,
        f"--max-cost {now.max_cost or 0:g}": now.max_cost is not None,
        "--allow-incomplete": now.allow_incomplete,
        "--yes": before.yes,
    }
    return " ".join(flag for flag, is_set in flags.items() if is_set)
