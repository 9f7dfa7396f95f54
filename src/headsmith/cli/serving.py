"""`serve`: the production release, over HTTP."""

import os
import socket
from contextlib import nullcontext
from typing import Annotated

import typer
from typer import Option

from headsmith.cli.options import Overrides, Which, here
from headsmith.errors import HeadsmithError
from headsmith.progress import say

app = typer.Typer()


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
    if params.suggest.chat_url:
        os.environ.setdefault("HEADSMITH_CHAT_URL", params.suggest.chat_url)
        os.environ.setdefault("HEADSMITH_CHAT_MODEL", params.suggest.chat_model)
    with nullcontext(store.models(entry)) if release else following.production(store) as models:
        os.environ["HEADSMITH_MODELS"] = str(models)
        say(f"Serving release {entry.release} at http://127.0.0.1:{port}")
        service = "headsmith_services.service:Headsmith"
        bentoml.serve(
            service, host="127.0.0.1", port=port, working_dir=str(workspace.private), blocking=True
        )
