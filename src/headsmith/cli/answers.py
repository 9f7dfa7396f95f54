"""`score`, `rank` and `serve`: the production release at work."""

import json
import os
import socket
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from headsmith.cli import printing
from headsmith.cli.options import Json, Overrides, here, registry
from headsmith.errors import HeadsmithError
from headsmith.inference.answers import RANK_FIELDS, SCORE_FIELDS
from headsmith.progress import say

if TYPE_CHECKING:
    import pandas as pd

    from headsmith.inference.release import Release

app = typer.Typer()

Headlines = Annotated[list[str] | None, Argument(metavar="[HEADLINE]...")]
Input = Annotated[Path | None, Option("--input", metavar="TABLE", help="Has a headline column.")]
Output = Annotated[Path | None, Option(metavar="TABLE", help="Write the answers here.")]
Which = Annotated[str | None, Option("--release", help="Use this release, not production.")]
Results = list[dict[str, Any]]
Ask = Callable[["Release", list[str], list[Any]], Results]

SHOWN = ("headline", "class", "p_clicks", "p_reading", *RANK_FIELDS)


@app.command()
def score(
    headlines: Headlines = None,
    access: Annotated[str, Option(help="free or paid, where the input doesn't say.")] = "free",
    input_: Input = None,
    output: Output = None,
    release: Which = None,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Will each headline be clicked, and read?"""

    def ask(loaded: "Release", texts: list[str], given: list[Any]) -> Results:
        return loaded.score(texts, [value or access for value in given])

    _answer(
        _load(release, overrides), ask, "access", SCORE_FIELDS, headlines, input_, output, as_json
    )


@app.command()
def rank(
    headlines: Headlines = None,
    input_: Input = None,
    output: Output = None,
    release: Which = None,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Which wording of a story wins? In a table, they compete within each test_id."""
    from headsmith.inference.release import Release

    loaded = _load(release, overrides)
    _answer(loaded, Release.rank, "test_id", RANK_FIELDS, headlines, input_, output, as_json)


@app.command()
def serve(
    port: Annotated[int, Option(min=1, max=65535)] = 3000,
    release: Which = None,
    overrides: Overrides = None,
) -> None:
    """Serve the production release on this machine's loopback address, and follow it."""
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError as error:
        raise HeadsmithError(
            f"Port {port} can't be used: {os.strerror(error.errno or 0)}.\n"
            "Choose another with --port."
        ) from None
    import bentoml

    from headsmith.registry import following
    from headsmith.registry.store import Registry

    workspace, params = here(overrides)
    store = Registry(params, workspace.root)
    entry = store.serving(release)
    if log := params.monitor.log:
        os.environ.setdefault("HEADSMITH_LOG", log if "://" in log else str(workspace.root / log))
        os.environ.setdefault("HEADSMITH_LOG_DAYS", str(params.monitor.log_days))
    with nullcontext(store.models(entry)) if release else following.production(store) as models:
        os.environ["HEADSMITH_MODELS"] = str(models)
        say(f"Serving release {entry.release} at http://127.0.0.1:{port}")
        service = "headsmith_services.service:Headsmith"
        bentoml.serve(
            service, host="127.0.0.1", port=port, working_dir=str(workspace.private), blocking=True
        )


def _load(release: str | None, overrides: list[str] | None) -> "Release":
    from headsmith.inference.release import Release

    store = registry(overrides)
    return Release(store.models(store.serving(release)))


def _answer(
    release: "Release",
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
    if headlines and not output:
        results = ask(release, headlines, [None] * len(headlines))
    else:
        import pandas as pd

        from headsmith.data import frames

        frame = (
            frames.read_frame(input_, ["headline"], [beside])
            if input_
            else pd.DataFrame({"headline": headlines})
        )
        frame = _with_answers(frame, partial(ask, release), beside, [*fields, "release"])
        if output:
            frames.write_frame(frame, output)
            if as_json:
                printing.document({"release": release.name, "rows": len(frame), "output": output})
            else:
                printing.line(f"Wrote {len(frame):,} rows from release {release.name} to {output}.")
            return
        results = json.loads(frame.to_json(orient="records", date_format="iso"))

    if as_json:
        printing.document({"release": release.name, "results": results})
    else:
        printing.table(results, [name for name in SHOWN if name in ("headline", *fields)])


def _with_answers(
    frame: "pd.DataFrame", ask: Callable[..., Results], beside: str, fields: list[str]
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
