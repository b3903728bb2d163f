"""What webhooks and callbacks show. A webhook's ticket is the same as in an answer to staff."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from stanchion.core.fields import Timestamp
from stanchion.hours.payloads import ClosesAt, OpensAt
from stanchion.paid_queue.rules.callback import CallbackType
from stanchion.paid_queue.rules.dollars import in_dollars
from stanchion.paid_queue.rules.refund import Refund
from stanchion.paid_queue.rules.snapshot import QueueSnapshot, TicketView
from stanchion.paid_queue.rules.ticket import Status, Ticket


class CamelCaseModel(BaseModel):
    model_config = ConfigDict(
        serialize_by_alias=True, validate_by_name=True, alias_generator=to_camel
    )


class StaffTicket(CamelCaseModel):
    ticket_id: str
    queue_id: str
    number: int
    status: Status
    position: int | None
    holder: str
    party: int
    contact: str | None = Field(description="Null until the ticket is called.")
    amount: str
    refunded: bool
    desk: str | None
    joined_at: Timestamp
    quoted_for: Timestamp
    called_at: Timestamp | None
    called_on_time: bool | None = Field(description="If false, a no-show's hold is returned.")
    grace_ends_at: Timestamp | None
    closed_at: Timestamp | None
    version: int

    @classmethod
    def of(cls, view: TicketView) -> "StaffTicket":
        ticket = view.ticket
        return cls(
            ticket_id=ticket.id,
            queue_id=ticket.queue_id,
            number=ticket.number,
            status=ticket.status,
            position=view.position,
            holder=ticket.visitor.name,
            party=ticket.visitor.party,
            contact=ticket.contact_for_staff,
            amount=in_dollars(ticket.amount),
            refunded=ticket.is_refunded,
            desk=ticket.desk,
            joined_at=ticket.joined_at,
            quoted_for=ticket.quoted_for,
            called_at=ticket.called_at,
            called_on_time=ticket.called_on_time,
            grace_ends_at=ticket.grace_ends_at,
            closed_at=ticket.closed_at,
            version=ticket.version,
        )


class QueueState(CamelCaseModel):
    queue_id: str
    open: bool
    opens_at: OpensAt
    closes_at: ClosesAt
    version: int

    @classmethod
    def of(cls, snapshot: QueueSnapshot) -> "QueueState":
        queue, state = snapshot.queue, snapshot.state
        return cls(
            queue_id=queue.id,
            open=state.open,
            opens_at=state.opens_at,
            closes_at=state.closes_at,
            version=queue.version,
        )


class CallbackTicket(CamelCaseModel):
    ticket_id: str
    queue_id: str
    number: int
    status: Status
    desk: str | None
    grace_ends_at: Timestamp | None
    refunded: bool
    version: int

    @classmethod
    def of(cls, ticket: Ticket) -> "CallbackTicket":
        return cls(
            ticket_id=ticket.id,
            queue_id=ticket.queue_id,
            number=ticket.number,
            status=ticket.status,
            desk=ticket.desk,
            grace_ends_at=ticket.grace_ends_at,
            refunded=ticket.is_refunded,
            version=ticket.version,
        )


class CallbackRefund(CamelCaseModel):
    ticket_id: str
    queue_id: str
    amount: str
    network: str
    transaction: str | None

    @classmethod
    def of(cls, refund: Refund) -> "CallbackRefund":
        return cls(
            ticket_id=refund.ticket_id,
            queue_id=refund.queue_id,
            amount=in_dollars(refund.payment.amount),
            network=refund.payment.network,
            transaction=refund.transaction,
        )


class CallbackEvent(CamelCaseModel, from_attributes=True):
    id: str
    type: CallbackType
    created_at: Timestamp
    data: dict[str, Any]
