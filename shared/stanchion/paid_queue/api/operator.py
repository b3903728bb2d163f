"""The operator's routes. They reveal contacts and move money, so each needs a key."""

from typing import Annotated

from fastapi import Query

from stanchion.access.rules.idempotency import IdempotentRequest
from stanchion.hours.payloads import Until
from stanchion.paid_queue.api.dependencies import (
    IdempotencyKeyHeader,
    OperatorDep,
    QueueServiceDep,
    SignerDep,
    TicketServiceDep,
    UncheckedBodyDep,
    described_body,
    queue_api,
)
from stanchion.paid_queue.payloads import StaffTicket
from stanchion.paid_queue.schemas.operator import (
    Call,
    DebtRow,
    Debts,
    LinkedTicket,
    OpenTickets,
    sort_key_in,
)
from stanchion.paid_queue.schemas.queues import QueueSummary
from stanchion.paid_queue.schemas.requests import CallRequest, VisitorRequest
from stanchion.paid_queue.schemas.tickets import JoinedTicket, Left, NoShow, Served
from stanchion.paid_queue.services.closing import ClosingService
from stanchion.paid_queue.services.free_joins import FreeJoinService
from stanchion.paid_queue.services.operator import OperatorService
from stanchion.paid_queue.services.refunds import RefundService
from stanchion.web.routes import PublicUrlDep, inject

api = queue_api("Counter")
ClosingServiceDep = Annotated[ClosingService, inject(ClosingService)]
OperatorServiceDep = Annotated[OperatorService, inject(OperatorService)]
FreeJoinServiceDep = Annotated[FreeJoinService, inject(FreeJoinService)]
RefundServiceDep = Annotated[RefundService, inject(RefundService)]


@api.route("POST", "/call-next/{id}")
def call_next(
    id: str,
    app: OperatorDep,
    operator: OperatorServiceDep,
    key: IdempotencyKeyHeader = None,
    body: CallRequest | None = None,
) -> Call:
    """Calls `ticketId`, or else whoever has waited longest.

    A retry with the same key gets the same ticket.
    """
    call = body or CallRequest()
    desk, chosen = call.desk or None, [call.ticket_id] if call.ticket_id else []
    idempotent = IdempotentRequest.of(app.id, key, "call-next", id, desk, *chosen)
    return Call.of(operator.call(id, call.ticket_id, desk, idempotent))


@api.route("POST", "/put-back/{id}")
def put_back_ticket(id: str, _: OperatorDep, operator: OperatorServiceDep) -> StaffTicket:
    """Undoes a call: the ticket waits again in its old place, and its holder is told."""
    return StaffTicket.of(operator.put_back(id))


@api.route("GET", "/tickets/{id}")
def get_ticket(
    id: str, _: OperatorDep, queues: QueueServiceDep, signer: SignerDep, url: PublicUrlDep
) -> LinkedTicket:
    """A ticket with its holder's link, to hand that over again."""
    return LinkedTicket.with_link(queues.get_ticket(id), signer, url)


@api.route("POST", "/serve/{id}")
def serve_ticket(id: str, _: OperatorDep, signer: SignerDep, tickets: TicketServiceDep) -> Served:
    """Closes a ticket, called or not, and returns its hold."""
    return Served.of(tickets.serve(id), signer)


@api.route("POST", "/no-show/{id}")
def write_off_ticket(
    id: str, _: OperatorDep, signer: SignerDep, tickets: TicketServiceDep
) -> NoShow:
    """Closes a called ticket whose grace period has run out, and keeps its hold.

    A hold that was already due at the call is returned.
    """
    return NoShow.of(tickets.mark_no_show(id), signer)


@api.route("POST", "/remove/{id}")
def remove_ticket(id: str, _: OperatorDep, signer: SignerDep, tickets: TicketServiceDep) -> Left:
    """Takes a waiting ticket out of the line, and returns its hold."""
    return Left.of(tickets.remove(id), signer)


@api.route("POST", "/cancel/{id}")
def cancel_ticket(id: str, _: OperatorDep, signer: SignerDep, tickets: TicketServiceDep) -> Left:
    """Like `/remove`, but also for a ticket that has been called."""
    return Left.of(tickets.cancel(id), signer)


@api.route("POST", "/queues/{id}/open")
def open_queue(
    id: str, _: OperatorDep, closing: ClosingServiceDep, until: Until = None
) -> QueueSummary:
    return QueueSummary.of(closing.set_open(id, until, open=True))


@api.route("POST", "/queues/{id}/close")
def close_queue(
    id: str, _: OperatorDep, closing: ClosingServiceDep, until: Until = None
) -> QueueSummary:
    """Stops joins. Those in line stay."""
    return QueueSummary.of(closing.set_open(id, until, open=False))


@api.route("GET", "/queues/{id}/tickets")
def list_tickets(id: str, _: OperatorDep, operator: OperatorServiceDep) -> OpenTickets:
    """Those who wait, in order, and then those who have been called."""
    return OpenTickets.of(operator.listing(id))


@api.route("POST", "/queues/{id}/tickets", openapi_extra=described_body(VisitorRequest))
def add_ticket(
    id: str,
    app: OperatorDep,
    body: UncheckedBodyDep,
    free_joins: FreeJoinServiceDep,
    signer: SignerDep,
    url: PublicUrlDep,
    key: IdempotencyKeyHeader = None,
) -> JoinedTicket:
    """Adds someone without payment, even while the queue is closed or full."""
    visitor = VisitorRequest.parse(body).to_visitor()
    idempotent = IdempotentRequest.of(app.id, key, "add-ticket", id, visitor)
    return JoinedTicket.of(free_joins.add_walk_in(id, visitor, idempotent), signer, url)


@api.route("GET", "/refunds")
def list_refunds(
    _: OperatorDep,
    refunds: RefundServiceDep,
    limit: Annotated[int | None, Query(ge=1)] = None,
    cursor: str | None = None,
) -> Debts:
    """Refunds that are not paid yet, and payments whose outcome nobody could find out.

    Oldest first. An answer holds at most 5 MB of them, with or without a `limit`.
    """
    return Debts.of(refunds.list_debts(sort_key_in(cursor) if cursor else None), limit)


@api.route("POST", "/refunds/{id}/retry")
def retry_refund(id: str, _: OperatorDep, refunds: RefundServiceDep) -> DebtRow:
    return DebtRow.of(refunds.retry(id))
