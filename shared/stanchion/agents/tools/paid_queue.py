"""The paid queue's tools, and x402's transport for MCP."""

from functools import partial
from typing import Any

from stanchion.agents.tools.arguments import JoinQueueArguments, NoArguments, TicketArguments
from stanchion.agents.tools.tool import Caller, Result, Tool
from stanchion.paid_queue.api.dependencies import queue_api
from stanchion.paid_queue.rules.offer import Transport
from stanchion.paid_queue.schemas.discovery import payment_outcome
from stanchion.paid_queue.schemas.queues import Queues
from stanchion.paid_queue.schemas.tickets import Claimed, JoinedTicket, Left, TicketPosition
from stanchion.paid_queue.services.joins import JoinService, PaymentRequired, UncheckedJoin
from stanchion.paid_queue.services.queues import QueueService
from stanchion.paid_queue.services.signing import load_signer
from stanchion.paid_queue.services.tickets import TicketService
from stanchion.payments import headers

PAYMENT_KEY = "x402/payment"
RECEIPT_KEY = "x402/payment-response"


def list_queues(caller: Caller, _: NoArguments) -> Result:
    """Every queue, with its price, its wait and whether it can be joined now. Free."""
    return Result.of(Queues.of(caller.runtime.get(QueueService).overview()))


def join_queue(caller: Caller, arguments: JoinQueueArguments) -> Result:
    """Takes a place in a queue. Keep the `token` that it returns.

    A queue with a price takes a refundable hold in USDC, over x402. Give each join its own
    random idempotencyKey. After SETTLEMENT_PENDING do not pay again: wait `retryAfter` seconds,
    and repeat the call with the same arguments and the same payment. Changing any argument makes a
    new join with a new hold, so call leave_queue first.
    """
    signer = load_signer(caller.runtime)  # First, so that it cannot fail once money has moved.
    payment = caller.meta.get(PAYMENT_KEY)
    result = caller.runtime.get(JoinService).join(
        UncheckedJoin(
            queue_id=arguments.queue,
            parse=partial(arguments.to_join, arguments.idempotency_key),
            payment_header=headers.encode(payment) if payment else None,
            transport=Transport.MCP,
            source_address=caller.address,
            is_from_operator=caller.is_operator,
            public_url=caller.public_url,
        )
    )
    if isinstance(result, PaymentRequired):
        return _challenge(result, has_paid=bool(payment))
    meta = {RECEIPT_KEY: result.receipt.content} if result.receipt else None
    return Result.of(JoinedTicket.of(result.view, signer, caller.public_url), meta)


def get_position(caller: Caller, arguments: TicketArguments) -> Result:
    """A ticket's status, place, wait and refund. Free. `called` means that its turn has come."""
    ticket_id = load_signer(caller.runtime).ticket_id_in(arguments.token)
    return Result.of(TicketPosition.of(caller.runtime.get(TicketService).poll(ticket_id)))


def leave_queue(caller: Caller, arguments: TicketArguments) -> Result:
    """Gives up the place for good. After a call's `graceEndsAt`, that can forfeit the hold."""
    signer, tickets = load_signer(caller.runtime), caller.runtime.get(TicketService)
    return Result.of(Left.of(tickets.leave(signer.ticket_id_in(arguments.token)), signer))


def claim_refund(caller: Caller, arguments: TicketArguments) -> Result:
    """Takes the hold back once `refund.due` is true. An open ticket loses its place."""
    signer, tickets = load_signer(caller.runtime), caller.runtime.get(TicketService)
    return Result.of(Claimed.of(tickets.claim(signer.ticket_id_in(arguments.token)), signer))


def _challenge(required: PaymentRequired, *, has_paid: bool) -> Result:
    terms = required.challenge.version_2 or required.challenge.body
    prompt = {} if has_paid else {"error": f'Payment is required, in _meta["{PAYMENT_KEY}"].'}
    return Result(terms | prompt | payment_outcome(required), is_error=True)


_API = queue_api("Agents")
TOOLS: list[Tool[Any]] = [
    Tool(run=list_queues, arguments=NoArguments, api=_API, is_read_only=True),
    Tool(run=join_queue, arguments=JoinQueueArguments, api=_API),
    Tool(run=get_position, arguments=TicketArguments, api=_API, is_read_only=True),
    Tool(run=leave_queue, arguments=TicketArguments, api=_API, is_destructive=True),
    Tool(run=claim_refund, arguments=TicketArguments, api=_API, is_destructive=True),
]
