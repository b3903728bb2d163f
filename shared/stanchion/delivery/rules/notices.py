"""Notices of what has happened, and which apps may get them. On the wire a notice is an `event`."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from stanchion.access.rules.apps import App, Environment, Scope
from stanchion.core.records import Record


class EventType(StrEnum):
    ENTRY_CREATED = "waitlist_entry.created"
    ENTRY_NOTIFIED = "waitlist_entry.notified"
    ENTRY_SEATED = "waitlist_entry.seated"
    ENTRY_REMOVED = "waitlist_entry.removed"
    ENTRY_EXPIRED = "waitlist_entry.expired"
    ENTRY_UPDATED = "waitlist_entry.updated"
    WAITLIST_OPENED = "waitlist.opened"
    WAITLIST_CLOSED = "waitlist.closed"
    BOOKING_CREATED = "booking.created"
    BOOKING_UPDATED = "booking.updated"
    BOOKING_COMPLETED = "booking.completed"
    BOOKING_CANCELLED = "booking.cancelled"
    TABLE_BLOCKED = "table.blocked"
    TABLE_UNBLOCKED = "table.unblocked"
    RESERVATION_CREATED = "reservation.created"
    RESERVATION_UPDATED = "reservation.updated"
    RESERVATION_SEATED = "reservation.seated"
    RESERVATION_CANCELLED = "reservation.cancelled"
    RESERVATION_NO_SHOW = "reservation.no_show"
    TEXT_REQUESTED = "text.requested"
    LOCATION_UPDATED = "location.updated"
    ORDER_CREATED = "order.created"
    ORDER_CONFIRMED = "order.confirmed"
    ORDER_CANCELLED = "order.cancelled"
    QUEUE_OPENED = "queue.opened"
    QUEUE_CLOSED = "queue.closed"
    TICKET_CREATED = "ticket.created"
    TICKET_CALLED = "ticket.called"
    TICKET_PUT_BACK = "ticket.put_back"
    TICKET_SERVED = "ticket.served"
    TICKET_LEFT = "ticket.left"
    TICKET_NO_SHOW = "ticket.no_show"
    TICKET_REFUNDED = "ticket.refunded"


SENDER_SCOPE = Scope.BOOKINGS_WRITE
"""Of an app that sends a location's texts. Their links let it act for the guest."""
_REQUIRED_SCOPE = {
    "waitlist": Scope.BOOKINGS_READ,
    "waitlist_entry": Scope.BOOKINGS_READ,
    "booking": Scope.BOOKINGS_READ,
    "table": Scope.BOOKINGS_READ,
    "reservation": Scope.BOOKINGS_READ,
    "text": SENDER_SCOPE,
    "location": Scope.BOOKINGS_READ,
    "order": Scope.EVENTS_READ,
    "queue": Scope.QUEUES_OPERATE,
    "ticket": Scope.QUEUES_OPERATE,
}


@dataclass(frozen=True)
class SourceLocation:
    """The waitlist location that a notice is about. Orders and tickets have none."""

    location_id: str
    environment: Environment

    def is_open_to(self, app: App) -> bool:
        is_granted = self.location_id in app.locations and app.may_discover(self.location_id)
        return is_granted and app.may_use(self.environment)


@dataclass(frozen=True, kw_only=True)
class Notice(Record):
    id: str
    type: EventType
    created_at: datetime
    data: dict[str, Any]
    origin: SourceLocation | None
    environment: Environment | None = None
    """That of an order's event or a ticket's venue. A location's is in `origin`."""
    source_id: str = ""
    """The id of that event, or of the ticket's queue."""
    fanned_out: bool = False

    def is_for(self, app: App) -> bool:
        """An app is notified only of what it could read through the API."""
        kind = self.type.partition(".")[0]
        manages_it = kind == "location" and app.has_scope(Scope.LOCATIONS_MANAGE)
        if not manages_it and not app.has_scope(_REQUIRED_SCOPE[kind]):
            return False
        if self.origin is None:
            return app.may_discover(self.source_id) and app.may_use(self.environment)
        return self.origin.is_open_to(app)

    def data_for(self, app: App) -> dict[str, Any]:
        if "guest_url" in self.data and not app.may_act_for_guests:
            return self.data | {"guest_url": None}
        return self.data
