"""`demo`: from nothing to released models, on simulated data."""

import shlex
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from headsmith.cli import answers, pipeline, printing
from headsmith.cli.options import Json, Overrides
from headsmith.progress import say

app = typer.Typer()

QUICK = ("tune.trials=0",)
WORDINGS = (
    "Council approves new flood barrier for the harbour",
    "You won't believe what the council just decided about the harbour",
    "Explained: how the harbour's new flood barrier will work",
    "Authority ratifies revised coastal infrastructure framework",
)


@app.command()
def demo(
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("headsmith-demo"),
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Simulate a newsroom, train on it, release the models and ask them."""
    import headsmith
    from headsmith import workspace
    from headsmith.data.simulator import Newsroom, desk
    from headsmith.data.simulator.filling import fill
    from headsmith.params import Params
    from headsmith_pipelines import engines

    if not (folder / "params.yaml").exists():
        workspace.init(folder, [*QUICK, *(overrides or ())])
    made = workspace.Workspace.find(folder)
    say(f"Simulating a newsroom in {folder}, then training four models: about five minutes")
    fill(made, Newsroom())
    verdicts = engines.run(made, Params.read(made.params, overrides or ()))
    if not as_json:
        pipeline.report(verdicts)

    release = headsmith.load(folder)
    asks = {"effectiveness": release.score, "ranking": release.rank}
    samples = [ask(WORDINGS) for task, ask in asks.items() if task in release.tasks]
    rows = [
        {k: v for part in parts for k, v in part.items()} for parts in zip(*samples, strict=True)
    ]
    [unseen] = desk.articles(Newsroom(seed=1, articles=1))
    sentences = release.key_sentences(unseen["body"]) if "key_sentences" in release.tasks else []
    sentences = sorted(sentences, key=lambda sentence: -sentence["score"])[:3]
    suggestions = release.suggest(unseen["body"], 3) if "compression" in release.tasks else []
    if as_json:
        sample = {"simulated": True, "workspace": made.root, "sample": rows}
        sample |= {"key_sentences": sentences, "suggestions": suggestions}
        printing.document(pipeline.summary(verdicts) | sample)
        return

    printing.line("\nWhat the simulated readers would make of four wordings:\n")
    printing.table(
        rows, [name for name in answers.SHOWN if name not in ("score", "too_close_to_call")]
    )
    printing.line("\nThe key sentences of a new simulated article, and headlines for it:\n")
    printing.table(sentences, ["text", "score"])
    printing.line()
    printing.table(suggestions, ["headline", "score", "warnings"])
    command = (
        "headsmith" if shutil.which("headsmith") else shlex.quote(str(Path(sys.argv[0]).absolute()))
    )
    printing.line(
        f"\nServe it:\n  cd {shlex.quote(str(folder))} && {command} serve\n"
        "Then open the desk at http://localhost:3000, or ask it:\n"
        "  curl localhost:3000/rank -H 'Content-Type: application/json' "
        """-d '{"headlines": ["Rents rise again", "Why your rent keeps rising"]}'"""
    )
