"""The limits on the public join, which anyone can call."""

from stanchion.access.errors import TooManyPlaces
from stanchion.access.rules.rate_limits import RateLimit
from stanchion.delivery.rules.phones import textable_phone
from stanchion.waitlist.errors import AlreadyInLine, CountryNotAllowed
from stanchion.waitlist.rules.entry import Entry, Party, Source
from stanchion.waitlist.rules.snapshot import LocationSnapshot

PUBLIC_JOINS_PER_ADDRESS = RateLimit("door-address", requests=10, minutes=10)
PUBLIC_JOINS_PER_LOCATION = RateLimit("door", requests=60, minutes=10)


def require_allowed_at_door(snapshot: LocationSnapshot, party: Party) -> None:
    location = snapshot.location
    phone = textable_phone(party.guest.phone or "", location.country)
    if not phone.is_from(location.door_countries):
        raise CountryNotAllowed
    places = sum(entry.address_digest == party.address_digest for entry in snapshot.active)
    if location.max_places_per_address and places >= location.max_places_per_address:
        raise TooManyPlaces


def require_no_duplicate_at_door(snapshot: LocationSnapshot, entry: Entry) -> None:
    """Check this last. A later refusal would say, at no cost, that a number is not on the list."""
    is_checked = entry.source is Source.PUBLIC and snapshot.location.refuse_duplicate_phones
    if is_checked and snapshot.has_duplicate_phone(entry):
        raise AlreadyInLine
