"""What the paid queue's routes share: their error format, their callers and their services."""

from typing import Annotated, Any

from fastapi import Depends, Header, Request
from fastapi.security.utils import get_authorization_scheme_param
from pydantic import BaseModel

from stanchion.access.api import require_scope
from stanchion.access.errors import TooManyPlaces, WrongEnvironment
from stanchion.access.rules.apps import App, Scope
from stanchion.access.schemas import IdempotencyKey
from stanchion.access.services.keys import AccessService
from stanchion.core import errors as general
from stanchion.paid_queue import errors
from stanchion.paid_queue.rules.signing import Signer
from stanchion.paid_queue.services.queues import QueueService
from stanchion.paid_queue.services.signing import load_signer
from stanchion.paid_queue.services.tickets import TicketService
from stanchion.payments.errors import FacilitatorUnavailable, PaymentsNotConfigured
from stanchion.runtime.locator import Runtime
from stanchion.web.routes import Api, ErrorTable, Failure, inject, runtime_of

ERRORS: ErrorTable = {
    general.InvalidRequest: (400, "INVALID_REQUEST"),
    errors.InvalidQueue: (400, "INVALID_QUEUE"),
    errors.InvalidName: (400, "INVALID_NAME"),
    errors.InvalidParty: (400, "INVALID_PARTY"),
    errors.InvalidContact: (400, "INVALID_CONTACT"),
    errors.InvalidCallbackUrl: (400, "INVALID_CALLBACK_URL"),
    errors.BadToken: (400, "BAD_TOKEN"),
    general.Unauthenticated: (401, "UNAUTHORIZED"),
    general.MissingScope: (403, "FORBIDDEN"),
    WrongEnvironment: (403, "WRONG_ENVIRONMENT"),
    errors.UnknownQueue: (404, "UNKNOWN_QUEUE"),
    errors.TicketNotFound: (404, "TICKET_NOT_FOUND"),
    errors.DebtNotFound: (404, "REFUND_NOT_FOUND"),
    errors.QueueClosed: (409, "QUEUE_CLOSED"),
    errors.QueueFull: (409, "QUEUE_FULL"),
    errors.QueueEmpty: (409, "QUEUE_EMPTY"),
    errors.AlreadyClosed: (409, "ALREADY_CLOSED"),
    errors.AlreadyServed: (409, "ALREADY_SERVED"),
    errors.AlreadyCalled: (409, "ALREADY_CALLED"),
    errors.NotCalled: (409, "NOT_CALLED"),
    errors.GracePeriod: (409, "GRACE_PERIOD"),
    errors.RefundNotDue: (409, "REFUND_NOT_DUE"),
    general.IdempotencyKeyReused: (409, "IDEMPOTENCY_KEY_REUSED"),
    general.RequestTooLarge: (413, "PAYLOAD_TOO_LARGE"),
    general.RateLimited: (429, "RATE_LIMITED"),
    TooManyPlaces: (429, "TOO_MANY_PLACES"),
    general.InternalError: (500, "INTERNAL_ERROR"),
    general.Busy: (503, "SERVICE_BUSY"),
    errors.ReportNotReady: (503, "REPORT_NOT_READY"),
    errors.SettlementPending: (503, "SETTLEMENT_PENDING"),
    FacilitatorUnavailable: (503, "FACILITATOR_UNAVAILABLE"),
    PaymentsNotConfigured: (503, "PAYMENTS_NOT_CONFIGURED"),
}


class QueueError(BaseModel):
    error: str
    message: str


def queue_api(tag: str) -> Api:
    return Api(tag, ERRORS, QueueError, _describe)


def described_body(model: type[BaseModel]) -> dict[str, Any]:
    """For the OpenAPI document, where a route takes its body as `UncheckedBodyDep`."""
    content = {"application/json": {"schema": model.model_json_schema()}}
    return {"requestBody": {"required": True, "content": content}}


def _describe(failure: Failure, runtime: Runtime) -> QueueError:
    return QueueError(error=failure.code, message=failure.refusal.message)


def _signer(request: Request) -> Signer:
    """Fetched before the route runs, so that it cannot fail once money has moved."""
    return load_signer(runtime_of(request))


def _operator(app: Annotated[App, require_scope(Scope.QUEUES_OPERATE)], request: Request) -> App:
    runtime_of(request).get(QueueService).require_environment(app)
    return app


def _optional_operator(request: Request) -> App | None:
    """Joining needs no key, so anything but an operator's key is ignored."""
    scheme, secret = get_authorization_scheme_param(request.headers.get("authorization"))
    if scheme.lower() != "bearer":
        return None
    try:
        app = runtime_of(request).get(AccessService).authenticate(secret).app
    except general.Unauthenticated:
        return None
    return _operator(app, request) if Scope.QUEUES_OPERATE in app.scopes else None


async def _unchecked_body(request: Request) -> dict[str, Any]:
    try:
        body = await request.json()
    except general.InvalidRequest:
        return {}
    return body if isinstance(body, dict) else {}


UncheckedBodyDep = Annotated[dict[str, Any], Depends(_unchecked_body)]
"""Empty unless the body is a JSON object. A probe gets its 402 before anything is validated."""
IdempotencyKeyHeader = Annotated[IdempotencyKey | None, Header(alias="Idempotency-Key")]
OperatorDep = Annotated[App, Depends(_operator)]
OptionalOperatorDep = Annotated[App | None, Depends(_optional_operator)]
SignerDep = Annotated[Signer, Depends(_signer)]
QueueServiceDep = Annotated[QueueService, inject(QueueService)]
TicketServiceDep = Annotated[TicketService, inject(TicketService)]
