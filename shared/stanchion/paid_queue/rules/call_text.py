"""The "your turn" text and its corrections: who gets them, and what they say."""

from dataclasses import dataclass

from stanchion.delivery.errors import UntextablePhone
from stanchion.delivery.rules.phones import Phone, textable_phone
from stanchion.delivery.rules.sms_length import with_sender_name
from stanchion.paid_queue.rules.snapshot import QueueSnapshot
from stanchion.paid_queue.rules.ticket import Ticket
from stanchion.paid_queue.rules.venue import Venue


@dataclass(frozen=True)
class CallText:
    to: str
    body: str


def will_be_texted(venue: Venue, ticket: Ticket) -> bool:
    return venue.sends_texts and _phone_to_text(venue, ticket) is not None


def call_text(snapshot: QueueSnapshot, ticket: Ticket) -> CallText | None:
    venue = snapshot.venue
    if not venue.text_when_called or not (phone := _phone_to_text(venue, ticket)):
        return None
    where = f" to {_desk_in_words(ticket.desk)}" if ticket.desk else ""
    message = (
        f"Number {ticket.number}, it is your turn. "
        f"Please come{where} within {snapshot.queue.grace_minutes} min."
    )
    return CallText(phone.e164, with_sender_name(venue.name, message))


def put_back_text(venue: Venue, called: Ticket) -> CallText | None:
    return _correction(venue, called, "sorry, it is not your turn yet. You keep your place.")


def cancellation_text(venue: Venue, closed: Ticket) -> CallText | None:
    if not closed.removed_by_staff:
        return None
    return _correction(venue, closed, "your ticket has been cancelled.")


def _correction(venue: Venue, ticket: Ticket, news: str) -> CallText | None:
    """Only someone who was texted to come needs to be told not to."""
    if ticket.text_id is None or not (phone := _phone_to_text(venue, ticket)):
        return None
    return CallText(phone.e164, with_sender_name(venue.name, f"Number {ticket.number}, {news}"))


def _phone_to_text(venue: Venue, ticket: Ticket) -> Phone | None:
    if not ticket.visitor.contact:
        return None
    try:
        phone = textable_phone(ticket.visitor.contact, venue.country)
    except UntextablePhone:
        return None  # A contact can be anything, such as an email address.
    return phone if not ticket.is_anonymous or phone.is_from(venue.text_countries) else None


def _desk_in_words(desk: str) -> str:
    """A name like `2` or `3A` does not say what it is the name of."""
    return f"desk {desk}" if sum(map(str.isalpha, desk)) <= 1 else desk
