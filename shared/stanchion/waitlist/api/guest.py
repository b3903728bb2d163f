"""The routes that need no key: the public join, and each guest's own link."""

from typing import Annotated

from fastapi import Response

from stanchion.waitlist.api.dependencies import ERRORS
from stanchion.waitlist.schemas.guests import Door, GuestEntry
from stanchion.waitlist.schemas.requests import PublicJoinRequest
from stanchion.waitlist.services.guests import GuestService
from stanchion.web.developer import developer_api
from stanchion.web.negotiation import PAGE_REDIRECT, PrefersHtmlDep, redirect_to_page
from stanchion.web.routes import NowDep, PublicUrlDep, SourceAddressDep, inject
from stanchion.web.wording import LangQuery

api = developer_api("Guests", ERRORS)
GuestServiceDep = Annotated[GuestService, inject(GuestService)]


@api.route("GET", "/v1/public/locations/{id}")
def get_door(id: str, guests: GuestServiceDep, now: NowDep, lang: LangQuery = None) -> Door:
    """Only a location with `public_join` is found."""
    location = guests.get_public_location(id)
    return Door.of(location, now).with_wording(location, lang)


@api.route("POST", "/v1/public/locations/{id}/join", status=201)
def join_at_door(
    id: str,
    body: PublicJoinRequest,
    guests: GuestServiceDep,
    address: SourceAddressDep,
    url: PublicUrlDep,
) -> GuestEntry:
    """Nothing is texted until a host notifies."""
    party, idempotent = body.to_join(id)
    return GuestEntry.of(guests.join(id, party, idempotent, address, url))


@api.route("GET", "/w/{token}", response_model=GuestEntry, responses=PAGE_REDIRECT)
def get_own_entry(
    token: str, guests: GuestServiceDep, prefers_html: PrefersHtmlDep, lang: LangQuery = None
) -> GuestEntry | Response:
    """This is an entry's `guest_url`. Only with `lang` does it have the location's `links`."""
    if prefers_html:
        return redirect_to_page("/party", token)
    view = guests.get(token)
    entry = GuestEntry.of(view)
    return entry.with_wording(view.location, lang) if lang else entry


@api.route("POST", "/w/{token}/on_my_way")
def say_on_my_way(token: str, guests: GuestServiceDep) -> GuestEntry:
    """Stops a notified party's response window. Any other is returned unchanged."""
    return GuestEntry.of(guests.mark_on_my_way(token))


@api.route("POST", "/w/{token}/leave")
def leave_waitlist(token: str, guests: GuestServiceDep) -> GuestEntry:
    return GuestEntry.of(guests.leave(token))
