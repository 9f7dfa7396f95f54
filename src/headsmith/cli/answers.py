"""`score` and `rank`: the production release, on headlines."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from headsmith.cli import printing
from headsmith.cli.options import Json, Output, Overrides, Which, loaded, text_of
from headsmith.errors import HeadsmithError
from headsmith.inference.answers import RANK_FIELDS, SCORE_FIELDS

if TYPE_CHECKING:
    import pandas as pd

app = typer.Typer()

Headlines = Annotated[list[str] | None, Argument(metavar="[HEADLINE]...")]
Input = Annotated[Path | None, Option("--input", metavar="TABLE", help="Has a headline column.")]
Body = Annotated[
    Path | None, Option(metavar="FILE", help="Check them against this article's text.")
]
Results = list[dict[str, Any]]
Ask = Callable[[list[str], list[Any]], Results]

SHOWN = ("headline", "class", "p_clicks", "p_reading", *RANK_FIELDS, "warnings")
HOLD_LISTS = (".json", ".jsonl", ".parquet")


@app.command()
def score(
    headlines: Headlines = None,
    access: Annotated[str, Option(help="free or paid, where the input doesn't say.")] = "free",
    body: Body = None,
    input_: Input = None,
    output: Output = None,
    release: Which = None,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Will each headline be clicked, and read?"""
    answering = loaded(release, overrides)

    def ask(texts: list[str], given: list[Any]) -> Results:
        return answering.score(texts, [value or access for value in given], text_of(body))

    fields = _with_warnings(SCORE_FIELDS, body)
    _answer(answering.name, ask, "access", fields, headlines, input_, output, as_json)


@app.command()
def rank(
    headlines: Headlines = None,
    body: Body = None,
    input_: Input = None,
    output: Output = None,
    release: Which = None,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Which wording of a story wins? In a table, they compete within each test_id."""
    answering = loaded(release, overrides)
    ask = partial(answering.rank, body=text_of(body))
    fields = _with_warnings(RANK_FIELDS, body)
    _answer(answering.name, ask, "test_id", fields, headlines, input_, output, as_json)


def _with_warnings(fields: Sequence[str], body: Path | None) -> list[str]:
    return [*fields, "warnings"] if body else list(fields)


def _answer(
    release: str,
    ask: Ask,
    beside: str,
    fields: Sequence[str],
    headlines: list[str] | None,
    input_: Path | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Put the question to arguments or to a table, whose optional column `beside` goes along."""
    if bool(headlines) == bool(input_):
        raise HeadsmithError("Give either headlines or --input TABLE.")
    if input_ and ".xlsx" in input_.name.lower():
        # Its other sheets and its formulas would be lost. A plain table can be answered in place.
        refuse_to_replace(input_, output)
    if headlines and not output:
        results = ask(headlines, [None] * len(headlines))
    else:
        import pandas as pd

        from headsmith.data import frames

        frame = (
            frames.read_frame(input_, ["headline"], [beside])
            if input_
            else pd.DataFrame({"headline": headlines})
        )
        frame = _with_answers(frame, ask, beside, [*fields, "release"])
        if output:
            write(frame, output, release, as_json)
            return
        results = json.loads(frame.to_json(orient="records", date_format="iso"))

    if as_json:
        printing.document({"release": release, "results": results})
    else:
        printing.table(results, [name for name in SHOWN if name in ("headline", *fields)])


def refuse_to_replace(source: Path | None, output: Path | None) -> None:
    if source and output and source.exists() and output.exists() and output.samefile(source):
        raise HeadsmithError(f"The answers would replace the input, {output}.\nName another file.")


def write(frame: "pd.DataFrame", output: Path, release: str, as_json: bool) -> None:
    from headsmith.data import frames
    from headsmith.data.files import streams

    if "warnings" in frame and streams.suffix(output) not in HOLD_LISTS:
        frame = frame.assign(warnings=frame["warnings"].map(" ".join, na_action="ignore"))
    frames.write_frame(frame, output)
    if as_json:
        printing.document({"release": release, "rows": len(frame), "output": output})
    else:
        printing.line(f"Wrote {len(frame):,} rows from release {release} to {output}.")


def _with_answers(
    frame: "pd.DataFrame", ask: Ask, beside: str, fields: list[str]
) -> "pd.DataFrame":
    """Every row stays. One with no headline gets no answer."""
    import pandas as pd

    asked = frame[frame["headline"].fillna("").str.strip() != ""]
    given = asked[beside].fillna("").str.strip() if beside in frame else [None] * len(asked)
    answers = pd.DataFrame(ask(list(asked["headline"]), list(given)), asked.index, fields)
    for name in fields:
        free = name
        while free in frame:
            free += " (input)"
        frame = frame.rename(columns={name: free})
    return frame.join(answers)
