"""`serve`: the production release, over HTTP and as a desk."""

import ipaddress
import os
import socket
from contextlib import nullcontext
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from headsmith.cli.options import Overrides, Which, here
from headsmith.errors import HeadsmithError
from headsmith.progress import say

if TYPE_CHECKING:
    from pathlib import Path

    from headsmith.params import Params

app = typer.Typer()

SERVICE = "headsmith_services.service:Headsmith"


@app.command()
def serve(
    port: Annotated[int, Option(min=1, max=65535)] = 3000,
    host: Annotated[str, Option(help="Any but a loopback address needs API keys.")] = "127.0.0.1",
    release: Which = None,
    overrides: Overrides = None,
) -> None:
    """Serve the API and the editors' desk from the production release, and follow it."""
    host = _usable("127.0.0.1" if host == "localhost" else host, port)
    import bentoml

    from headsmith.inference.release import Release
    from headsmith.registry import following
    from headsmith.registry.store import Registry

    workspace, params = here(overrides)
    store = Registry(params, workspace.root)
    entry = store.serving(release)
    Release(store.models(entry)).loaded()  # BentoML would restart a failing worker for ever.
    with nullcontext(store.models(entry)) if release else following.production(store) as models:
        os.environ.update(
            _settings(params, workspace.root) | os.environ, HEADSMITH_MODELS=str(models)
        )
        address = f"[{host}]" if ":" in host else host
        say(f"Serving release {entry.release} at http://{address}:{port}")
        bentoml.serve(
            SERVICE, host=host, port=port, working_dir=str(workspace.private), blocking=True
        )


def _usable(host: str, port: int) -> str:
    from headsmith_services import access

    try:
        family = socket.AF_INET6 if ipaddress.ip_address(host).version == 6 else socket.AF_INET
    except ValueError:
        raise HeadsmithError(
            f"{host} is not an IP address.\nFor all of them, use 0.0.0.0."
        ) from None
    if not access.read_keys() and not access.is_loopback(host):
        raise HeadsmithError(
            f"On {host}, others could use the service, so it needs API keys.\n"
            f"Make one with: export {access.KEYS}=$(openssl rand -hex 20)"
        )
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise HeadsmithError(
            f"Port {port} of {host} can't be used: {os.strerror(error.errno or 0)}.\n"
            "Choose another with --port or --host."
        ) from None
    return host


def _settings(params: "Params", root: "Path") -> dict[str, str]:
    """The service has no params.yaml: it reads its environment, here as in a container."""
    log = params.monitor.log or ""
    return {
        "HEADSMITH_LOG": str(root / log) if log and "://" not in log else log,
        "HEADSMITH_LOG_DAYS": str(params.monitor.log_days),
        "HEADSMITH_CHAT_URL": params.suggest.chat_url or "",
        "HEADSMITH_CHAT_MODEL": params.suggest.chat_model,
    }
