"""`key-sentences` and `suggest`: the production release, on whole articles."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from headsmith import progress
from headsmith.cli import answers, printing
from headsmith.cli.answers import Results
from headsmith.cli.options import Json, Output, Overrides, Which, loaded, text_of
from headsmith.errors import HeadsmithError
from headsmith.inference.answers import SENTENCE_FIELDS, SUGGESTION_FIELDS
from headsmith.inference.checks import HtmlBody

app = typer.Typer()

Bodies = Annotated[list[str] | None, Argument(metavar="[BODY]...", help="An article's text.")]
Body = Annotated[Path | None, Option(metavar="FILE", help="An article, as plain text.")]
Input = Annotated[Path | None, Option("--input", metavar="TABLE", help="Has a body column.")]
Articles = list[tuple[str, str]]

CONVERT = " `headsmith import articles` converts a table, for --input data/articles.parquet."
SHOWN = ("article_id", "score", "text", "headline", "warnings")


@app.command()
def key_sentences(
    bodies: Bodies = None,
    body: Body = None,
    input_: Input = None,
    output: Output = None,
    release: Which = None,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Which of an article's sentences would travel on social media?"""
    articles, answering = _articles(bodies, body, input_, output), loaded(release, overrides)
    answering.predictor("key_sentences")
    _show(_ask(answering.key_sentences, articles), SENTENCE_FIELDS, answering.name, output, as_json)


@app.command()
def suggest(
    bodies: Bodies = None,
    body: Body = None,
    count: Annotated[int, Option(min=1, help="The most for each article.")] = 5,
    max_characters: Annotated[int, Option(min=1)] = 90,
    input_: Input = None,
    output: Output = None,
    release: Which = None,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Headlines for an article, made from its key sentences."""
    articles, answering = _articles(bodies, body, input_, output), loaded(release, overrides)
    answering.predictor("compression")
    ask = partial(answering.suggest, count=count, max_characters=max_characters)
    _show(_ask(ask, articles), SUGGESTION_FIELDS, answering.name, output, as_json)


def _articles(
    bodies: list[str] | None, body: Path | None, input_: Path | None, output: Path | None
) -> Articles:
    """Each one's id and text. Where there is no id, its number stands in."""
    if sum(map(bool, (bodies, body, input_))) != 1:
        raise HeadsmithError("Give one of: an article's text, --body FILE, or --input TABLE.")
    answers.refuse_to_replace(input_ or body, output)
    if named := next(filter(os.path.isfile, bodies or ()), None):
        raise HeadsmithError(
            f"{named} is a file.\nGive it as --body, or as --input if it is a table."
        )
    if not input_:
        return [(str(n), text) for n, text in enumerate(bodies or [text_of(body) or ""], 1)]
    from headsmith.data import frames

    frame = frames.read_frame(input_, ["body"], ["article_id", "url"])
    rows = frame.filter(["article_id", "url", "body"]).fillna("").to_dict("records")
    found = [
        (r.get("article_id") or r.get("url") or str(n), r["body"]) for n, r in enumerate(rows, 1)
    ]
    if empty := sum(not text.strip() for _, text in found):
        progress.say(f"{empty:,} of {len(found):,} rows have no body, and get no answer.")
    return [(id, text) for id, text in found if text.strip()]


def _ask(ask: Callable[[str], Results], articles: Articles) -> Results:
    results, unanswered = [], 0
    with progress.bar("Reading", len(articles)) as show:
        for done, (id, text) in enumerate(articles, 1):
            try:
                answer = ask(text)
            except HeadsmithError as error:
                more = CONVERT if isinstance(error, HtmlBody) else ""
                raise HeadsmithError(f"Article {id}: {error}{more}") from None
            results += [{"article_id": id} | result for result in answer]
            unanswered += not answer
            show(done)
    if unanswered:
        progress.say(
            f"In {unanswered:,} of {len(articles):,} articles, no sentence makes a headline."
        )
    return results


def _show(
    results: Results, fields: Sequence[str], release: str, output: Path | None, as_json: bool
) -> None:
    if output:
        import pandas as pd

        frame = pd.DataFrame(results, columns=["article_id", *fields, "release"])
        answers.write(frame, output, release, as_json)
    elif as_json:
        printing.document({"release": release, "results": results})
    elif results:
        several = len({result["article_id"] for result in results}) > 1
        printing.table(results, SHOWN if several else SHOWN[1:])
