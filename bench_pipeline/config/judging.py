"""The spec's keys on judging: how people grade, and the model that may label for them."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from bench_pipeline.config.fields import Model, SpecPath
from bench_pipeline.config.systems import ServiceSettings

MOST_JUDGED = 1000


class Judging(Model):
    top: int = Field(10, gt=0, le=MOST_JUDGED, description="How far down each ranking to judge")
    grades: dict[Annotated[int, Field(ge=0, le=9)], str] = Field(
        {0: "not relevant", 1: "relevant"},
        min_length=2,
        description="The grades on offer, from 0 to 9, each with its meaning",
    )
    sample: int = Field(100, gt=0, description="How many model labels a person is asked to check")
    seed: int = Field(0, description="The same seed draws the same sample")


class Assessor(ServiceSettings):
    """A model behind an OpenAI-compatible chat endpoint, or a Python function."""

    model: str | None = Field(None, description="The model's name at `base_url`")
    function: str | None = Field(None, description="Your own function, as `module:name`")
    rubric: SpecPath | None = Field(None, description="A text file that says how to grade")
    parameters: dict[str, str | bool | int | float] = Field(
        {"temperature": 0}, description="Further fields of each chat request"
    )
    price: float | None = Field(
        None, ge=0, allow_inf_nan=False, description="Dollars a paper, which the caps count"
    )
    revision: str | None = Field(None, description="Change it to have every paper labelled anew")

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.model) == bool(self.function):
            raise ValueError("give either `model` or `function`")
        if self.model and not self.base_url:
            raise ValueError("`model` needs a `base_url`, such as http://127.0.0.1:11434/v1")
        if self.function and (self.base_url or self.key_env or self.timeout):
            raise ValueError("`function` takes no `base_url`, `key_env` or `timeout`. Remove them")
        if taken := {"model", "messages", "stream"} & self.parameters.keys():
            raise ValueError(f"`parameters` cannot set `{min(taken)}`. Remove it")
        return self
