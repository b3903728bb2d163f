"""A few simulated parties and tickets, so that the host stand and the paid queue look busy."""

import random
from contextlib import suppress

from stanchion.core.errors import Refusal
from stanchion.paid_queue.rules.ticket import Visitor
from stanchion.paid_queue.services.free_joins import FreeJoinService
from stanchion.paid_queue.services.operator import OperatorService
from stanchion.runtime.locator import Runtime
from stanchion.waitlist.rules.entry import Guest, Party, Source
from stanchion.waitlist.rules.location import Location
from stanchion.waitlist.services.notifications import NotificationService
from stanchion.waitlist.services.parties import PartyService
from stanchion.waitlist.services.seating import SeatingService

_NAMES = ("Amara", "Bruno", "Chloe", "Dev", "Elena", "Farid", "Grace", "Hiro", "Imani", "Jonas")
_PARTY_SIZES = (2, 4, 5, 2, 3, 2, 4, 2)
_SEATED_PARTIES = 3
_TICKET_COUNT = 5


def fill_queue(runtime: Runtime, queue_id: str) -> None:
    """Adds tickets as staff would, while they fit, and calls one if nobody is ahead of it."""
    with suppress(Refusal):
        for index, name in enumerate(random.sample(_NAMES, _TICKET_COUNT)):
            visitor = Visitor(name=name, party=random.randint(1, 4), contact=None)
            added = runtime.get(FreeJoinService).add_walk_in(queue_id, visitor, None)
            if index == 0 and added.position == 1:
                runtime.get(OperatorService).call(queue_id, None, "1", None)


def fill_restaurant(runtime: Runtime, location: Location, public_url: str) -> None:
    """Adds parties, seats the first few and texts the next. A refused step is skipped."""
    names = random.sample(_NAMES, len(_PARTY_SIZES))
    # 555-0100 to 555-0199 are set aside for fiction.
    phones = random.sample(range(100, 200), len(names))
    for index, (name, size) in enumerate(zip(names, _PARTY_SIZES, strict=True)):
        guest = Guest(first_name=name, last_name=None, phone=f"+12015550{phones[index]}")
        party = Party(size=size, guest=guest, source=Source.HOST, notes=None, language=None)
        with suppress(Refusal):
            entry = runtime.get(PartyService).join_location(location, party, None, public_url).entry
            if index < _SEATED_PARTIES:
                runtime.get(SeatingService).seat_entry(entry)
            elif index == _SEATED_PARTIES:
                runtime.get(NotificationService).notify_entry(entry, by_text=True)
