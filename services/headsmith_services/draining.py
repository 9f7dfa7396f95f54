"""A client that is refused while it is still sending sees a broken pipe, and never the cause."""

import asyncio
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

PATIENCE_SECONDS = 2.0


class Drain:
    """ASGI middleware. It reads the rest of a request, and keeps none of it, before a refusal."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # A client that sent `Expect` is waiting to hear first.
        sending = scope["type"] == "http" and "expect" not in Headers(scope=scope)

        async def listen() -> Message:
            nonlocal sending
            message = await receive()
            sending = message.get("more_body", False)
            return message

        async def answer(message: Message) -> None:
            if message.get("status", 0) >= 400:
                with suppress(TimeoutError):
                    async with asyncio.timeout(PATIENCE_SECONDS):
                        while sending:
                            await listen()
            await send(message)

        await self._app(scope, listen, answer)
