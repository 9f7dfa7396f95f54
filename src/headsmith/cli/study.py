"""`study`: a paper's experiments, on this workspace's data."""

from contextlib import chdir
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from headsmith.cli import printing
from headsmith.cli.options import Json, Overrides, here

app = typer.Typer(no_args_is_help=True, help="Repeat a paper's experiments on your own data.")

EFFECTIVENESS = Path("reports/study/effectiveness")
KEY_SENTENCES = Path("reports/study/key-sentences")
SURVEYS = Path("surveys")


@app.command()
def effectiveness(overrides: Overrides = None, as_json: Json = False) -> None:
    """Write the headline-effectiveness paper's tables, as HTML and JSON."""
    results, page = _conduct("effectiveness", EFFECTIVENESS, overrides)
    if as_json:
        printing.document(results | {"report": page})
        return
    for table in results["tables"]:
        tasks = table["tasks"].values()
        rows = [
            {"Accuracy": title}
            | {t["title"]: t["models"][name]["accuracy"]["value"] for t in tasks}
            for name, title in results["models"].items()
        ]
        printing.line(table["title"])
        printing.table(rows, list(rows[0]))
        printing.line()
    for note in results["notes"]:
        printing.line(note)
    printing.line(f"The full tables, and what was left out: {page}")


@app.command()
def key_sentences(overrides: Overrides = None, as_json: Json = False) -> None:
    """Compare the key-sentence paper's model with Headsmith's, in four folds."""
    results, page = _conduct("key_sentences", KEY_SENTENCES, overrides)
    if as_json:
        printing.document(results | {"report": page})
        return
    columns = {"auc": "AUC in an article", "from_the_third": "From the third sentence on"}
    rows = [
        {"Model": model["title"]}
        | {title: model[name] and model[name]["value"] for name, title in columns.items()}
        for model in results["models"].values()
    ]
    printing.table(rows, list(rows[0]))
    for note in results["notes"]:
        printing.line(note)
    printing.line(f"On {results['articles']:,} articles. The curves and histograms: {page}")


@app.command()
def sheet(
    output: Annotated[Path, Option(metavar="FILE", help="Such as sheet.xlsx or sheet.csv.")],
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Export a blind sheet of the study's test headlines, for journalists to classify."""
    from headsmith.studies.effectiveness import survey

    root = here(overrides)[0].root
    made = survey.export(root / EFFECTIVENESS, root / SURVEYS, output)
    key = root / SURVEYS / f"{made.name}.json"
    sections = made.bootstrap["sections"]
    if as_json:
        sample = {"headlines": len(made.items), "sections": sections}
        printing.document({"output": output, "key": key, **sample})
        return
    if not sections:
        printing.line("Not balanced by section: there are none, or too few test headlines in each.")
    printing.line(
        f"Wrote {len(made.items)} headlines to {output}. The right answers are in {key}.\n"
        "Give each person a copy of the sheet, then: headsmith study journalists FILE..."
    )


@app.command()
def journalists(
    sheets: Annotated[list[Path], Argument(metavar="FILE...", help="A filled sheet per person.")],
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Mark the filled sheets, and compare people with the model and with chance."""
    from headsmith.studies.effectiveness import journalists

    root = here(overrides)[0].root
    results = journalists.run(sheets, root / SURVEYS, root / EFFECTIVENESS)
    page = root / EFFECTIVENESS / "journalists.html"
    if as_json:
        printing.document(results | {"report": page})
        return
    judges = [
        *results["sheets"].items(),
        ("Mean of the sheets", results["people"]),
        ("Model", results["model"]),
        ("Chance", {"value": results["chance"]}),
    ]
    rows = [{"who": who, "accuracy": figure["value"], **figure} for who, figure in judges]
    printing.table(rows, ["who", "accuracy", "low", "high"])
    for name, count in results["skipped"].items():
        printing.line(f"{name} skips {count} headlines, which are left out for everyone.")
    for note in results["notes"]:
        printing.line(note)
    printing.line(f"On {results['headlines']} headlines. The full comparison: {page}")


def _conduct(task: str, folder: Path, overrides: list[str] | None) -> tuple[dict[str, Any], Path]:
    """The results of a task's study, and its page."""
    workspace, params = here(overrides)

    from headsmith import steps

    study = import_module(f"headsmith.studies.{task}.study")
    with workspace.exclusive(), chdir(workspace.root):
        results = study.run(params, workspace.data, partial(steps.build, task, params), folder)
    return results, workspace.root / folder / "report.html"
