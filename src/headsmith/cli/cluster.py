"""`push`, `compile`, `deploy` and `schedule`: the way to a cluster."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from headsmith.cli import printing
from headsmith.cli.options import Json, Overrides, here, registry
from headsmith.errors import HeadsmithError

app = typer.Typer()


@app.command()
def push(overrides: Overrides = None, as_json: Json = False) -> None:
    """Publish the tables and the params on the DVC remote, where pods find them."""
    from headsmith.data import remote

    workspace, params = here(overrides)
    with workspace.exclusive():
        version = remote.push(workspace.root, params.for_pods().model_dump_json())
    if as_json:
        printing.document({"remote": version.remote["url"], "tables": list(version.pointers)})
    else:
        printing.line(f"Published {', '.join(version.pointers)} at {version.remote['url']}")


@app.command("compile")
def compile_(
    file: Path,
    task: Annotated[list[str] | None, Option(help="Only this task. Repeat for more.")] = None,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Write the pipeline as YAML, to upload and start in Kubeflow's own UI."""
    from headsmith import tasks
    from headsmith.data import remote
    from headsmith_pipelines import on_kubeflow

    workspace, params = here(overrides)
    names = [tasks.named(name).name for name in dict.fromkeys(task or tasks.TASKS)]
    on_kubeflow.compile_to(file, params, names, remote.settings(workspace.root)["url"])
    if as_json:
        printing.document({"file": file, "tasks": names})
    else:
        printing.line(f"Wrote {file}.")


@app.command()
def deploy(overrides: Overrides = None, as_json: Json = False) -> None:
    """Roll the production release out to Kubernetes."""
    from headsmith.registry import deployment

    entry = deployment.deploy(store := registry(overrides))
    if as_json:
        printing.document({"release": entry.release, "namespace": store.cluster.namespace})
    else:
        printing.line(f"Release {entry.release} is serving in {store.cluster.namespace}.")


@app.command()
def schedule(
    cron: Annotated[str, Option(help="When, as cron's five fields.")] = "0 5 * * *",
    stop: Annotated[bool, Option("--stop", help="Remove the recurring run.")] = False,
    overrides: Overrides = None,
    as_json: Json = False,
) -> None:
    """Have Kubeflow run the monitor regularly, on the newest data that was pushed."""
    from headsmith.data import remote
    from headsmith_pipelines import on_kubeflow

    workspace, params = here(overrides)
    if not params.kubeflow.host and "KUBERNETES_SERVICE_HOST" not in os.environ:
        command = f"{shlex.quote(sys.executable)} -m headsmith monitor --retrain"
        raise HeadsmithError(
            "No Kubeflow is named. Set kubeflow.host in params.yaml, or add this with `crontab -e`:"
            f"\n{cron} cd {shlex.quote(str(workspace.root))} && {command}"
        )
    if stop:
        link, text = None, "Stopped." if on_kubeflow.unschedule(params) else "None was scheduled."
    else:
        link = on_kubeflow.schedule(params, remote.pushed(workspace.root).remote["url"], cron)
        text = f"The monitor runs at `{cron}`, on what `headsmith push` last published: {link}"
    if as_json:
        printing.document({"cron": None if stop else cron, "link": link})
    else:
        printing.line(text)
