"""The routes. Nothing here can change the registry, or even reach it."""

import logging
import traceback
from collections.abc import Awaitable
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from headsmith.errors import HeadsmithError
from headsmith_services import schemas
from headsmith_services.answering import Answering
from headsmith_services.lanes import Busy
from headsmith_services.schemas import Answer

DESK = Path(__file__).with_name("desk")
OWN_FILES = "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"
# A report brings its own scripts and styles, and inherits the policy of the page that frames it.
INLINE = "script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
REFUSALS = {
    400: "The body can't be read.",
    401: "It needs an API key.",
    403: "It has no keys, and the request comes from elsewhere.",
    422: "The request is past a limit or malformed, or the release lacks the task.",
    429: "It is busy. Try again in a second.",
}

logger = logging.getLogger("bentoml.headsmith")
app = FastAPI(
    title="Headsmith",
    version="1",
    description="Where the service has API keys, send one as `Authorization: Bearer KEY`.",
    openapi_url="/docs.json",
    # Their pages would load scripts from elsewhere.
    docs_url=None,
    redoc_url=None,
    responses={
        413: {"description": "The request is over 1 MB."},
        **{code: {"model": schemas.Refusal, "description": why} for code, why in REFUSALS.items()},
    },
)
app.mount("/desk", StaticFiles(directory=DESK))


@app.post("/score", response_model=Answer[schemas.Scored])
async def score(question: schemas.Question) -> JSONResponse:
    """Will each headline be clicked, and read?"""
    return await _reply(_answering().score(question))


@app.post("/rank", response_model=Answer[schemas.Ranked])
async def rank(question: schemas.Question) -> JSONResponse:
    """Which of these wordings of one story wins? They share its access, so that is ignored."""
    return await _reply(_answering().rank(question))


@app.post("/key-sentences", response_model=Answer[schemas.Sentence])
async def key_sentences(article: schemas.Article) -> JSONResponse:
    """Which of this article's sentences would travel on social media?"""
    return await _reply(_answering().key_sentences(article))


@app.post("/suggest", response_model=Answer[schemas.Suggestion])
async def suggest(draft: schemas.Draft) -> JSONResponse:
    """Headlines for this article, best first."""
    return await _reply(_answering().suggest(draft))


@app.get("/release", response_model=schemas.Serving)
def release() -> Any:
    """The release that is answering, and how good each of its models is."""
    return _answering().describe()


@app.get(
    "/release/{task}/report",
    response_class=HTMLResponse,
    responses={404: {"model": schemas.Refusal}},
)
def report(task: str) -> FileResponse:
    """A model's run report."""
    if task not in (serving := _answering().release).tasks:
        raise HTTPException(404, f"Release {serving.name} has only: {', '.join(serving.tasks)}.")
    headers = {"Content-Security-Policy": "sandbox allow-scripts", "Cache-Control": "no-store"}
    return FileResponse(serving.folder / task / "reports/report.html", headers=headers)


@app.get("/", include_in_schema=False)
def desk() -> FileResponse:
    return FileResponse(DESK / "desk.html", headers={"Content-Security-Policy": OWN_FILES})


@app.get("/about", include_in_schema=False)
def about() -> FileResponse:
    policy = f"{OWN_FILES}; {INLINE}"
    return FileResponse(DESK / "about.html", headers={"Content-Security-Policy": policy})


@app.exception_handler(RequestValidationError)
async def _malformed(_: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own answer would quote the request."""
    problems = (f"{_place(each)}: {each['msg']}." for each in error.errors()[:5])
    return JSONResponse(
        {"error": " ".join(problems).replace("match pattern '\\S'", "not be empty")}, 422
    )


@app.exception_handler(HTTPException)
async def _refused(_: Request, error: HTTPException) -> JSONResponse:
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)


def _place(problem: dict[str, Any]) -> str:
    if problem["type"] == "extra_forbidden":
        return "A field that /docs.json doesn't list"
    named = problem["loc"][1:] if problem["type"] != "json_invalid" else ()
    return ".".join(map(str, named)) or "The request, which must be sent as application/json"


def _answering() -> Answering:
    answering: Answering = app.state.answering
    return answering


async def _reply(answer: Awaitable[dict[str, Any]]) -> JSONResponse:
    try:
        return JSONResponse(await answer)
    except HeadsmithError as error:
        return JSONResponse({"error": str(error)}, 422)
    except Busy:
        return JSONResponse({"error": REFUSALS[429]}, 429, {"Retry-After": "1"})
    except Exception as error:
        # Its message might quote a draft.
        logger.error(
            "%s in:\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__))
        )
        return JSONResponse({"error": "It failed. The service's log says where."}, 500)
