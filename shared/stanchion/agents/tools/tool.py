"""Declaring a tool, and turning its outcome into a result."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from inspect import getdoc
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from stanchion.core.errors import TryLater
from stanchion.runtime.locator import Runtime
from stanchion.runtime.telemetry import logger, request_id
from stanchion.web.app import failure_of
from stanchion.web.gateway import count_server_error
from stanchion.web.requests import invalid_request
from stanchion.web.routes import Api, Failure

A = TypeVar("A", bound=BaseModel)


@dataclass(frozen=True, kw_only=True)
class Caller:
    runtime: Runtime
    public_url: str
    address: str
    is_operator: bool
    meta: dict[str, Any] = field(default_factory=dict)
    """The call's `_meta`."""


@dataclass(frozen=True)
class Result:
    content: dict[str, Any]
    is_error: bool = False
    meta: dict[str, Any] | None = None

    @classmethod
    def of(cls, answer: BaseModel, meta: dict[str, Any] | None = None) -> "Result":
        return cls(answer.model_dump(mode="json", by_alias=True), meta=meta)


@dataclass(frozen=True, kw_only=True)
class Tool(Generic[A]):
    """The function's name and docstring are what an agent reads."""

    run: Callable[[Caller, A], Result]
    arguments: type[A]
    api: Api
    """Whose error codes the tool shares."""
    is_read_only: bool = False
    is_destructive: bool = False

    @property
    def name(self) -> str:
        return self.run.__name__

    @property
    def description(self) -> str | None:
        return getdoc(self.run)

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        return self.arguments.model_json_schema()

    def call(self, caller: Caller, arguments: dict[str, Any], meta: dict[str, Any]) -> Result:
        try:
            return self.run(replace(caller, meta=meta), self._parse(arguments))
        except Exception as error:
            failure = failure_of(self.api, error, f"MCP {self.name}")
        logger.info("A tool refused", tool=self.name, code=failure.code)
        # The HTTP status is 200, so the alarms would not hear of it otherwise.
        count_server_error(failure.status, caller.runtime)
        return Result(_described(failure), is_error=True)

    def _parse(self, arguments: dict[str, Any]) -> A:
        try:
            return self.arguments.model_validate(arguments)
        except ValidationError as error:
            located = [{**each, "loc": ("arguments", *each["loc"])} for each in error.errors()]
            raise invalid_request(located) from error


def _described(failure: Failure) -> dict[str, Any]:
    """Never with `accepts`, which a client would answer by paying."""
    content: dict[str, Any] = {"error": failure.code, "message": failure.refusal.message}
    if isinstance(failure.refusal, TryLater):
        content["retryAfter"] = failure.refusal.retry_after
    if failure.status >= 500:
        content["requestId"] = request_id.get()
    return content
