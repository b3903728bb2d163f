"""Turning declared routes into an ASGI application that answers in each API's own format."""

from collections.abc import Callable, Coroutine, Iterable
from functools import partial, wraps
from inspect import iscoroutinefunction
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from starlette.exceptions import HTTPException

from stanchion.core.errors import InternalError, Refusal, TryLater
from stanchion.runtime.locator import Runtime
from stanchion.runtime.telemetry import logger
from stanchion.web.negotiation import prefers_html
from stanchion.web.requests import JsonRequest, invalid_request, preserve_encoded_slashes
from stanchion.web.routes import Api, Endpoint, Failure, Route, runtime_of
from stanchion.web.warm_up import WARM_UP_HEADER, warm_up

Responder = Callable[[Request], Coroutine[Any, Any, Response]]
Fallback = Callable[[Request], Response | None]
"""May answer a GET that no route matches."""


def build_app(
    routes: Iterable[Route],
    runtime: Runtime | None,
    *,
    threads: bool = True,
    fallback: Fallback | None = None,
) -> FastAPI:
    """Without `threads`, endpoints block the event loop, which suits one request at a time."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.runtime = runtime
    app.add_middleware(preserve_encoded_slashes)
    app.add_exception_handler(HTTPException, partial(_no_such_route, fallback))
    for route in routes:
        refused = {"model": route.api.error_body, "description": "Refused"}
        responses = {"4XX": refused, "5XX": refused, **route.options.get("responses", {})}
        app.router.add_api_route(
            route.path,
            route.endpoint if threads else _as_coroutine(route.endpoint),
            methods=[route.method],
            status_code=route.status,
            operation_id=route.name,
            tags=[route.api.tag],
            route_class_override=_route_class(route),
            **{**route.options, "responses": responses},
        )
    return app


async def _no_such_route(fallback: Fallback | None, request: Request, error: Exception) -> Response:
    """Failing a fallback, the answer that API Gateway gives to an unknown path or method."""
    if fallback and request.method == "GET" and (response := fallback(request)):
        response.headers["x-content-type-options"] = "nosniff"
        return response
    return JSONResponse({"message": "Not Found"}, 404)


def _as_coroutine(endpoint: Endpoint) -> Endpoint:
    if iscoroutinefunction(endpoint):
        return endpoint

    @wraps(endpoint)
    async def call(**arguments: Any) -> Any:
        return endpoint(**arguments)

    return call


def _route_class(route: Route) -> type[APIRoute]:
    class DeclaredRoute(APIRoute):
        def get_route_handler(self) -> Responder:
            respond = super().get_route_handler()

            async def respond_checking_key_first(request: Request) -> Response:
                try:
                    return await respond(request)
                except HTTPException:
                    # FastAPI parses the body before it checks the key. A bad key is the error to
                    # report, so run the route's dependencies alone before reporting a bad body.
                    checks = [Depends(each.call) for each in self.dependant.dependencies]
                    await APIRoute("/", _no_op, dependencies=checks).get_route_handler()(request)
                    raise

            async def answer(request: Request) -> Response:
                request = JsonRequest(request)
                if WARM_UP_HEADER in request.headers:
                    return await warm_up(self.dependant, runtime_of(request))
                return await _answer(route, respond_checking_key_first, request)

            return answer

    return DeclaredRoute


async def _no_op() -> None:
    return None


async def _answer(route: Route, respond: Responder, request: Request) -> Response:
    runtime = runtime_of(request)
    try:
        response = await respond(request)
    except Exception as error:
        failure = _failure(route, error)
        # A route that only redirects is opened by a person, who should not be shown JSON.
        if route.status == 303 and prefers_html(request.headers.get("accept", "")):
            from stanchion.web.error_page import error_page  # Few routes need the languages.

            response = error_page(failure.status, request)
        else:
            response = _error_response(route.api, failure, runtime)
    else:
        if route.api.wrap_success:
            response.body = route.api.wrap_success(route.status, bytes(response.body), runtime)
            response.headers["content-length"] = str(len(response.body))
    response.headers.setdefault("cache-control", "no-store")
    response.headers["x-content-type-options"] = "nosniff"
    return response


def _failure(route: Route, error: BaseException) -> Failure:
    # FastAPI wraps whatever goes wrong while it reads a body.
    if isinstance(error, HTTPException) and error.__cause__:
        error = error.__cause__
    if isinstance(error, RequestValidationError):
        error = invalid_request(error.errors())
    return failure_of(route.api, error, f"{route.method} {route.path}")


def failure_of(api: Api, error: BaseException, route: str) -> Failure:
    """Logs an error that is no refusal of this API's, and tells the caller nothing of it."""
    if isinstance(error, Refusal) and (failure := api.failure(error)):
        return failure
    logger.error("A request failed", route=route, exc_info=error)
    return Failure(*api.errors[InternalError], InternalError())


def _error_response(api: Api, failure: Failure, runtime: Runtime) -> Response:
    body = api.describe(failure, runtime).model_dump_json(by_alias=True)
    response = Response(body, failure.status, media_type="application/json")
    if isinstance(failure.refusal, TryLater):
        response.headers["retry-after"] = str(failure.refusal.retry_after)
    if failure.status == 401:
        response.headers["www-authenticate"] = "Bearer"
    return response
