"""What the API takes and gives."""

from typing import Annotated, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

from headsmith.inference import checks

MAX_HEADLINES, MAX_EXPLAINED = 1000, 20
# Less than the command line takes, so that any request can finish in its time.
MAX_BODY_CHARACTERS = 100_000

Headline = Annotated[str, Field(max_length=checks.MAX_HEADLINE_CHARACTERS, pattern=r"\S")]
Body = Annotated[str, Field(max_length=MAX_BODY_CHARACTERS, pattern=r"\S")]
Result = TypeVar("Result")


class Question(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    headlines: list[Headline] = Field(min_length=1, max_length=MAX_HEADLINES)
    access: str | None = Field(None, description="free or paid.", examples=["free"], max_length=40)
    body: Body | None = Field(None, description="The article. It adds `warnings`.")
    explain: bool = Field(False, description=f"Adds `words`, for up to {MAX_EXPLAINED} headlines.")

    @model_validator(mode="after")
    def _few_are_explained(self) -> Self:
        if self.explain and len(self.headlines) > MAX_EXPLAINED:
            raise ValueError(f"explain takes at most {MAX_EXPLAINED} headlines")
        return self


class Article(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    body: Body


class Draft(Article):
    count: int = Field(5, ge=1, le=100)
    max_characters: int = Field(90, ge=1, le=checks.MAX_HEADLINE_CHARACTERS)


class Word(BaseModel):
    start: int
    end: int
    text: str
    effects: dict[str, float] = Field(description="What it adds to the log-odds on each axis.")


class Judged(BaseModel):
    headline: str
    release: str
    warnings: list[str] = []
    words: list[Word] = []


class Scored(Judged):
    p_clicks: float
    p_reading: float | None
    p_non_effective: float | None
    p_appealing: float | None
    p_engaging: float | None
    p_effective: float | None
    class_: Literal["non_effective", "appealing", "engaging", "effective"] | None = Field(
        alias="class"
    )


class Ranked(Judged):
    score: float
    p_best: float
    too_close_to_call: bool


class Sentence(BaseModel):
    start: int = Field(description="In Unicode code points, as `end` is.")
    end: int
    text: str
    score: float
    release: str


class Suggestion(BaseModel):
    headline: str
    source_start: int
    source_end: int
    score: float
    warnings: list[str]
    written_by: Literal["compression", "chat"]
    release: str


class Answer(BaseModel, Generic[Result]):
    release: str
    results: list[Result]


class Model(BaseModel):
    accuracy: float = Field(description="On test rows, where chance is 0.5.")
    best_baseline: float
    test_groups: int
    notes: list[str]


class Serving(BaseModel):
    release: str
    tasks: dict[str, Model]


class Refusal(BaseModel):
    error: str
