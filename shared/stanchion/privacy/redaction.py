"""Each record with its guest's details removed. Sizes, times, statuses and amounts stay."""

from dataclasses import replace

from stanchion.delivery.rules.notices import Notice
from stanchion.delivery.rules.texts import Text, TextStatus
from stanchion.paid_queue.rules.charge import Charge
from stanchion.paid_queue.rules.ticket import Ticket
from stanchion.waiting_room.rules.entry import Entry as RoomEntry
from stanchion.waitlist.rules.entry import Entry, Guest
from stanchion.waitlist.rules.floor import Booking
from stanchion.waitlist.rules.reservation import Reservation
from stanchion.waitlist.rules.thread import Thread

ERASED = "Erased"
_ERASED_GUEST = Guest(first_name=ERASED)
_ERASED_PAYLOAD_FIELDS: dict[str, object] = {
    "guest": vars(_ERASED_GUEST),
    "notes": None,
    "tags": [],
    "last_reply": None,
    "unseen_replies": 0,
    "holder": ERASED,
    "contact": None,
    "customer": None,
}


def entry(stored: Entry) -> Entry:
    return replace(
        stored, guest=_ERASED_GUEST, notes=None, tags=(), address_digest=None, thread=Thread()
    )


def room_entry(stored: RoomEntry) -> RoomEntry:
    return replace(stored, subject=None)


def booking(stored: Booking) -> Booking:
    return replace(stored, guest=_ERASED_GUEST)


def reservation(stored: Reservation) -> Reservation:
    return replace(stored, guest=_ERASED_GUEST, notes=None)


def ticket(stored: Ticket) -> Ticket:
    return replace(
        stored, visitor=replace(stored.visitor, name=ERASED, contact=None), callback=None
    )


def charge(stored: Charge) -> Charge:
    """The digest of the request could confirm a guess at the name and the contact."""
    return replace(stored, request="")


def notice(stored: Notice) -> Notice:
    erased = {name: value for name, value in _ERASED_PAYLOAD_FIELDS.items() if name in stored.data}
    return replace(stored, data=stored.data | erased)


def text(stored: Text) -> Text:
    """An unsent text is marked failed, so that its party is not expired for ignoring it."""
    if stored.status is TextStatus.PENDING or (stored.own_sender_of and stored.due_at):
        stored = stored.finished(TextStatus.FAILED, "The guest's number was erased.")
    return replace(stored, to="", body="", subject=None)
