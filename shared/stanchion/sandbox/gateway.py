"""Stands in for API Gateway: serves every route on one port, with CORS."""

import asyncio
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from anyio.to_thread import current_default_thread_limiter
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from stanchion.pages.api.unknown_addresses import answer_unknown_address
from stanchion.reference import catalog
from stanchion.runtime.locator import Runtime
from stanchion.sandbox import api
from stanchion.sandbox.request_ids import with_request_ids
from stanchion.sandbox.services import SandboxService
from stanchion.sandbox.tour import api as tour_api
from stanchion.sandbox.tour.services import TourService
from stanchion.sandbox.turnstile import server as turnstile
from stanchion.sandbox.turnstile.tokens import TurnstileStandIn
from stanchion.web.app import build_app

# A test checks that these match `template.yaml`.
ALLOW_ORIGINS = ["*"]
ALLOW_METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"]
ALLOW_HEADERS = [
    "Authorization",
    "Content-Type",
    "Idempotency-Key",
    "X-Payment",
    "Payment-Signature",
    "Mcp-Protocol-Version",
    "Mcp-Method",
    "Mcp-Name",
    "Access-Control-Expose-Headers",
]
EXPOSE_HEADERS = [
    "Link",
    "Retry-After",
    "Payment-Required",
    "Payment-Response",
    "X-Payment-Response",
    "X-Request-Id",
]
MAX_AGE_SECONDS = 7200

WORKER_THREADS = 128


def gateway_app(runtime: Runtime, sandbox: SandboxService, tour: TourService) -> ASGIApp:
    # The tour's routes come first, as the pages' asset route answers 404 for the tour's files.
    routes = [*catalog.ROUTES, *tour_api.ROUTES, *catalog.PAGES, *api.ROUTES]
    app = build_app(routes, runtime, fallback=answer_unknown_address)
    app.state.sandbox = sandbox
    app.state.tour = tour
    app.mount(turnstile.PATH, turnstile.turnstile_app(runtime.get(TurnstileStandIn)))
    with_cors = CORSMiddleware(
        app,
        allow_origins=ALLOW_ORIGINS,
        allow_methods=ALLOW_METHODS,
        allow_headers=ALLOW_HEADERS,
        expose_headers=EXPOSE_HEADERS,
        max_age=MAX_AGE_SECONDS,
    )

    async def route(scope: Scope, receive: Receive, send: Send) -> None:
        # With CORS, any site that is open in the developer's browser could read the keys.
        target = app if scope["path"].startswith("/_dev/") else with_cors
        await target(scope, receive, send)

    return with_request_ids(route)


@contextmanager
def serving(app: ASGIApp, listener: socket.socket) -> Iterator[None]:
    """Serves from a thread, where uvicorn installs no signal handlers."""
    config = uvicorn.Config(
        app,
        lifespan="off",
        http="h11",  # Whether or not httptools is installed.
        ws="none",
        log_config=None,  # Or it would print its records itself, without the request id.
        log_level="warning",
        access_log=False,  # Tokens sit in paths and session keys in queries.
        proxy_headers=False,
        timeout_keep_alive=75,  # The default of 5 seconds would expire just as a page polls.
        timeout_graceful_shutdown=5,
    )
    server = uvicorn.Server(config)

    async def serve() -> None:
        current_default_thread_limiter().total_tokens = WORKER_THREADS
        await server.serve([listener])

    thread = threading.Thread(target=lambda: asyncio.run(serve()), name="gateway")
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join()
