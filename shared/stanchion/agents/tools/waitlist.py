"""The tools for restaurants with `public_join`."""

from typing import Any

from stanchion.agents.tools.arguments import (
    JoinWaitlistArguments,
    NoArguments,
    PartyArguments,
    QuoteArguments,
)
from stanchion.agents.tools.tool import Caller, Result, Tool
from stanchion.waitlist.api.dependencies import ERRORS
from stanchion.waitlist.schemas.guests import GuestEntry, PublicEstimate, PublicLocation
from stanchion.waitlist.services.guests import GuestService
from stanchion.web.developer import ListOf, developer_api


def list_restaurants(caller: Caller, _: NoArguments) -> Result:
    """The restaurants whose waitlists anyone may join, and whether each is open now."""
    now, guests = caller.runtime.clock(), caller.runtime.get(GuestService)
    locations = [PublicLocation.of(each, now) for each in guests.list_public_locations()]
    return Result.of(ListOf(data=locations))


def quote_waitlist(caller: Caller, arguments: QuoteArguments) -> Result:
    """The range of minutes that a party would wait if it joined now. It holds no place."""
    size, guests = arguments.party_size, caller.runtime.get(GuestService)
    location, estimate = guests.estimate(arguments.location_id, size, arguments.area)
    return Result.of(PublicEstimate.of(location, size, estimate, caller.runtime.clock()))


def join_waitlist(caller: Caller, arguments: JoinWaitlistArguments) -> Result:
    """Puts a party on a restaurant's waitlist, for free. Keep the `guest_url` that it returns.

    The restaurant texts the guest's phone when their table is ready, so give only a number that the
    guest has asked you to use.
    """
    id, guests = arguments.location_id, caller.runtime.get(GuestService)
    party, idempotent = arguments.to_request().to_join(id)
    view = guests.join(id, party, idempotent, caller.address, caller.public_url)
    return Result.of(GuestEntry.of(view))


def get_waitlist_place(caller: Caller, arguments: PartyArguments) -> Result:
    """A party's status, place and remaining wait. `notified` means that its table is ready."""
    return Result.of(GuestEntry.of(caller.runtime.get(GuestService).get(arguments.token)))


def leave_waitlist(caller: Caller, arguments: PartyArguments) -> Result:
    """Takes the party off the waitlist."""
    return Result.of(GuestEntry.of(caller.runtime.get(GuestService).leave(arguments.token)))


_API = developer_api("Agents", ERRORS)
TOOLS: list[Tool[Any]] = [
    Tool(run=list_restaurants, arguments=NoArguments, api=_API, is_read_only=True),
    Tool(run=quote_waitlist, arguments=QuoteArguments, api=_API, is_read_only=True),
    Tool(run=join_waitlist, arguments=JoinWaitlistArguments, api=_API),
    Tool(run=get_waitlist_place, arguments=PartyArguments, api=_API, is_read_only=True),
    Tool(run=leave_waitlist, arguments=PartyArguments, api=_API, is_destructive=True),
]
