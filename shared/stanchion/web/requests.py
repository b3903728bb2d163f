"""Reading a request's path and body, and saying what is wrong with a request."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import unquote

from fastapi import Request
from pydantic_core import from_json
from starlette.types import ASGIApp, Receive, Scope, Send

from stanchion.core.errors import InvalidRequest, RequestTooLarge
from stanchion.core.fields import validation_message

MAX_BODY_BYTES = 64 * 1024
MAX_PROBLEMS_REPORTED = 5


def preserve_encoded_slashes(app: ASGIApp) -> ASGIApp:
    """Decodes a path once, segment by segment, so that a `%2F` in an id cannot change the route."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            # Mangum leaves `raw_path` empty, and hands on API Gateway's event instead.
            event = scope.get("aws.event")
            raw = event["rawPath"] if event else scope["raw_path"].decode("latin-1")
            scope["path"] = "/".join(unquote(each).replace("/", "%2F") for each in raw.split("/"))
        await app(scope, receive, send)

    return serve


class JsonRequest(Request):
    """A request whose body is JSON whatever its `Content-Type`, as with a plain `curl -d`.

    No route trusts a cookie, so a cross-site form gains nothing by this.
    """

    def __init__(self, request: Request) -> None:
        headers = [pair for pair in request.scope["headers"] if pair[0] != b"content-type"]
        request.scope["headers"] = [*headers, (b"content-type", b"application/json")]
        super().__init__(request.scope, request.receive)

    async def body(self) -> bytes:
        if not hasattr(self, "_body"):
            body = b""
            async for chunk in self.stream():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise RequestTooLarge(f"A body may be at most {MAX_BODY_BYTES:,} bytes.")
            self._body = body
        return self._body

    async def json(self) -> Any:
        # Unlike the standard library's, this parser refuses NaN, lone surrogates and deep nesting.
        try:
            return from_json((await self.body()).decode("utf-8-sig"), allow_inf_nan=False)
        except ValueError as error:
            raise InvalidRequest(f"The body is not valid JSON in UTF-8: {error}.") from error


def invalid_request(errors: Sequence[Any]) -> InvalidRequest:
    """Each error's `loc` starts with a part of the request, such as `body`."""
    problems = {
        ".".join(str(part)[:64] for part in each["loc"][1:] or each["loc"]): validation_message(
            each
        )
        for each in errors[:MAX_PROBLEMS_REPORTED]
    }
    message = "; ".join(f"{field}: {problem}" for field, problem in problems.items())
    return InvalidRequest(message, fields=problems)
