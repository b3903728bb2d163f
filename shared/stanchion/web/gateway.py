"""One route as one Lambda function behind API Gateway."""

from functools import cache, lru_cache
from pkgutil import resolve_name
from typing import Any

from mangum import Mangum

from stanchion.runtime.jobs import Handler
from stanchion.runtime.locator import Runtime, deployed_runtime
from stanchion.runtime.telemetry import logger, publish_counts, request_id
from stanchion.web import edge
from stanchion.web.app import Fallback, build_app
from stanchion.web.routes import Route
from stanchion.web.warm_up import WARM_UP_HEADER

Event = dict[str, Any]
Reply = dict[str, Any]

CATCH_ALL_ROUTE = "GET /{proxy+}"
"""API Gateway chooses this route only when no other matches."""
REQUEST_ID_HEADER = "x-request-id"
"""Only a 5xx has it. Other answers may be cached, and would then show someone else's id."""

_INTERNAL_ERROR: Reply = {
    "statusCode": 500,
    "headers": {"content-type": "application/json", "cache-control": "no-store"},
    "body": '{"message": "Internal Server Error"}',
    "isBase64Encoded": False,
}


def route_handler(*routes: Route, fallback: Fallback | None = None) -> Handler:
    """Every function serves one route, except the one that serves all the pages."""

    @lru_cache(maxsize=2)
    def adapter(runtime: Runtime, *, is_catch_all: bool) -> Mangum:
        # A page that the stack leaves out arrives by the catch-all route, and must not be served.
        served = () if is_catch_all else routes
        return Mangum(build_app(served, runtime, threads=False, fallback=fallback), lifespan="off")

    def answer(event: Event, context: Any) -> Reply:
        runtime = deployed_runtime()
        if secret := runtime.settings.stanchion_edge_secret:
            if not edge.is_from_cloudfront(event, secret):
                return edge.FORBIDDEN
            event = edge.with_viewer_details(event)
        reply = adapter(runtime, is_catch_all=event["routeKey"] == CATCH_ALL_ROUTE)(event, context)
        _record(event, reply["statusCode"], runtime)
        return reply

    def handler(event: Event, context: Any) -> Reply:
        request_id.set(context and context.aws_request_id)  # A script may give no context.
        try:
            reply = answer(event, context)
        except Exception:
            # Were this raised, API Gateway would answer in our place, without the request id.
            logger.exception("A request failed", route=event.get("routeKey"))
            reply = _INTERNAL_ERROR
        if reply["statusCode"] < 500:
            return reply
        return reply | {"headers": reply["headers"] | {REQUEST_ID_HEADER: request_id.get()}}

    return handler


def lazy_route_handler(name: str) -> Handler:
    """Imports the route `module:name` at its first request, so that no other function loads it."""
    load = cache(lambda: route_handler(resolve_name(name)))

    def handler(event: Event, context: Any) -> Any:
        return load()(event, context)

    return handler


def _record(event: Event, status: int, runtime: Runtime) -> None:
    # The route's template, never the URL: tokens sit in paths and session keys in queries.
    route = event["routeKey"]
    if status == 204 and WARM_UP_HEADER in event["headers"]:
        return
    # Successful GETs are not logged, as a crowd's polls would make the logs too costly.
    if not route.startswith("GET ") or status >= 400:
        logger.info("Answered", route=route, status=status)
    count_server_error(status, runtime)


def count_server_error(status: int, runtime: Runtime) -> None:
    if status >= 500:
        metric = "BusyAnswers" if status == 503 else "ServerErrors"
        publish_counts(runtime.settings.stanchion_stack, {metric: 1})
