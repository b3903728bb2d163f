"""What operators are told."""

from datetime import UTC, datetime

from pydantic import Field

from stanchion.core.errors import InvalidRequest
from stanchion.core.fields import Timestamp
from stanchion.delivery.payloads import TextOutcome
from stanchion.delivery.rules.texts import Text
from stanchion.paid_queue.payloads import CamelCaseModel, StaffTicket
from stanchion.paid_queue.rules.dollars import in_dollars
from stanchion.paid_queue.rules.signing import Signer, position_url
from stanchion.paid_queue.rules.snapshot import TicketView
from stanchion.paid_queue.schemas.queues import QueueSummary
from stanchion.paid_queue.services.operator import StaffListing
from stanchion.paid_queue.services.refunds import Debt

MAX_LIST_BYTES = 5 * 1024 * 1024
"""Lambda answers with at most 6 MB, in which each of the body's quotes is escaped."""
_CURSOR_TIME = "%Y%m%dT%H%M%S.%f"


class CalledTicket(StaffTicket):
    grace_minutes: int


class Call(CamelCaseModel):
    queue_id: str
    called: CalledTicket
    still_waiting: int

    @classmethod
    def of(cls, view: TicketView) -> "Call":
        queue = view.snapshot.queue
        called = CalledTicket(**dict(StaffTicket.of(view)), grace_minutes=queue.grace_minutes)
        return cls(queue_id=queue.id, called=called, still_waiting=len(view.snapshot.line.waiting))


class LinkedTicket(StaffTicket):
    position_url: str = Field(description="Whoever has it can leave the line for the guest.")

    @classmethod
    def with_link(cls, view: TicketView, signer: Signer, public_url: str) -> "LinkedTicket":
        link = position_url(public_url, signer.token(view.ticket))
        return cls(**dict(StaffTicket.of(view)), position_url=link)


class ListedTicket(StaffTicket):
    text: TextOutcome | None = Field(description="The text that its call sent, if there was one.")

    @classmethod
    def with_text(cls, view: TicketView, texts: dict[str, Text]) -> "ListedTicket":
        text = texts.get(view.ticket.text_id) if view.ticket.text_id else None
        outcome = TextOutcome.model_validate(text) if text else None
        return cls(**dict(StaffTicket.of(view)), text=outcome)


class OpenTickets(CamelCaseModel):
    queue: QueueSummary
    generated_at: Timestamp
    tickets: list[ListedTicket]

    @classmethod
    def of(cls, found: StaffListing) -> "OpenTickets":
        snapshot = found.listing.snapshot
        tickets = [ListedTicket.with_text(view, found.texts) for view in found.listing.tickets]
        return cls(queue=QueueSummary.of(snapshot), generated_at=snapshot.now, tickets=tickets)


class DebtRow(CamelCaseModel):
    id: str
    status: str = Field(description="pending, owed, failed or undecided.")
    amount: str
    network: str
    wallet: str
    ticket_id: str | None
    since: Timestamp
    transaction: str | None
    may_have_been_sent: bool = Field(description="Look on the chain before paying this by hand.")
    note: str | None = Field(description="The cause, for whoever runs the stack.")
    queue_id: str | None
    ticket_number: int | None
    explanation: str = Field(description="A sentence for staff.")

    @classmethod
    def of(cls, debt: Debt) -> "DebtRow":
        return cls(
            id=debt.payment.id,
            status=debt.status,
            amount=in_dollars(debt.payment.amount),
            network=debt.payment.network,
            wallet=debt.payment.payer,
            ticket_id=debt.ticket_id,
            since=debt.since,
            transaction=debt.transaction,
            may_have_been_sent=debt.may_have_been_sent,
            note=debt.note,
            queue_id=debt.queue_id,
            ticket_number=debt.ticket_number,
            explanation=debt.explanation,
        )


class Debts(CamelCaseModel):
    refunds: list[DebtRow]
    next_cursor: str | None = Field(description="Send it as `cursor` for more. Null at the end.")

    @classmethod
    def of(cls, debts: list[Debt], limit: int | None) -> "Debts":
        rows: list[DebtRow] = []
        size = 0
        for row in map(DebtRow.of, debts[:limit]):
            size += len(row.model_dump_json().encode()) + len(",")
            if size > MAX_LIST_BYTES:
                break
            rows.append(row)
        has_more = len(rows) < len(debts)
        return cls(refunds=rows, next_cursor=_cursor(debts[len(rows) - 1]) if has_more else None)


def sort_key_in(cursor: str) -> tuple[datetime, str]:
    """A cursor holds a place in the order, so it still works once its refund has been paid."""
    since, _, payment_id = cursor.partition("_")
    try:
        return datetime.strptime(since, _CURSOR_TIME).replace(tzinfo=UTC), payment_id
    except ValueError as error:
        raise InvalidRequest("cursor: must be the nextCursor of an earlier answer") from error


def _cursor(debt: Debt) -> str:
    return f"{debt.since.astimezone(UTC):{_CURSOR_TIME}}_{debt.payment.id}"
