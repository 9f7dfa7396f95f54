"""The BentoML service: the API and the desk, behind their guards."""

import sys
from pathlib import Path
from typing import Any

import bentoml
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from headsmith_services import access, api
from headsmith_services.answering import Answering
from headsmith_services.draining import Drain

MAX_BODY_BYTES = 1_000_000
# Kubernetes shows this file as the reason that a container stopped, and a failed rollout quotes it.
LAST_WORDS = Path("/dev/termination-log")


@bentoml.asgi_app(api.app)
@bentoml.service(
    name="headsmith",
    traffic={"timeout": 20, "max_concurrency": 256},
    # Nothing collects its traces.
    tracing={"excluded_urls": ".*"},
    logging={"access": {"enabled": False}},
)
class Headsmith:
    def __init__(self) -> None:
        """Until this returns, the service is not ready."""
        # Between batches the models' thread needs the GIL, and by default waits 5 ms for it.
        sys.setswitchinterval(0.0005)
        try:
            self._answering = api.app.state.answering = Answering()
        except Exception as error:
            if LAST_WORDS.exists():
                LAST_WORDS.write_text(str(error))
            raise

    @bentoml.on_shutdown
    def close(self) -> None:
        self._answering.close()


_service: Any = Headsmith
_service.add_asgi_middleware(Drain)
_service.add_asgi_middleware(access.Guard)
_service.add_asgi_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
