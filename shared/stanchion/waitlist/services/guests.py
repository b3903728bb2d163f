"""What a guest does without an app: the public join, and their own link."""

from dataclasses import replace

from stanchion.access.rules.idempotency import IdempotentRequest
from stanchion.access.rules.rate_limits import address_digest
from stanchion.access.services.keys import AccessService
from stanchion.access.services.rate_limits import RateLimiter
from stanchion.access.store.idempotency import IdempotencyStore
from stanchion.core.throwaways import run_of
from stanchion.runtime.locator import Runtime
from stanchion.store.retries import retry_on_conflict
from stanchion.waitlist.errors import AlreadyInLine, EntryNotFound, LocationNotFound
from stanchion.waitlist.rules.areas import with_area
from stanchion.waitlist.rules.door import (
    PUBLIC_JOINS_PER_ADDRESS,
    PUBLIC_JOINS_PER_LOCATION,
    require_allowed_at_door,
)
from stanchion.waitlist.rules.entry import Entry, Party
from stanchion.waitlist.rules.links import entry_id_of, is_token_of
from stanchion.waitlist.rules.location import Location
from stanchion.waitlist.rules.quotes import Estimate
from stanchion.waitlist.rules.snapshot import GuestView
from stanchion.waitlist.services.notifications import NotificationService
from stanchion.waitlist.services.parties import PartyService
from stanchion.waitlist.services.snapshots import SnapshotService
from stanchion.waitlist.store import WaitlistStore


class GuestService:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.get(WaitlistStore)
        self._access = runtime.get(AccessService)
        self._idempotency = runtime.get(IdempotencyStore)
        self._rate_limiter = runtime.get(RateLimiter)
        self._snapshots = runtime.get(SnapshotService)
        self._parties = runtime.get(PartyService)
        self._notifications = runtime.get(NotificationService)

    def get_public_location(self, location_id: str) -> Location:
        location = self._store.locations.get(id=location_id)
        if location is None:
            raise LocationNotFound
        location.require_public_join()
        return location

    def list_public_locations(self) -> list[Location]:
        """One that an earlier release stored is not listed, but has an app if it has a host."""
        ids = {id for app in self._access.list_apps() for id in app.locations if not run_of(id)}
        ids |= {each.id for each in self._store.listed_locations.in_order()}
        locations = self._store.locations.get_many({"id": id} for id in ids)
        return sorted((each for each in locations if each.is_public), key=lambda each: each.id)

    def estimate(
        self, location_id: str, party_size: int, area: str | None
    ) -> tuple[Location, Estimate]:
        location = self.get_public_location(location_id)
        return location, self._parties.estimate_at(location, party_size, area)

    def join(
        self,
        location_id: str,
        party: Party,
        idempotent: IdempotentRequest | None,
        address: str,
        public_url: str,
    ) -> GuestView:
        location = self.get_public_location(location_id)
        party = replace(party, address_digest=address_digest(address))
        idempotent = with_area(idempotent, location, party.area)
        return self._view(self._join(location, party, idempotent, public_url))

    @retry_on_conflict
    def _join(
        self,
        location: Location,
        party: Party,
        idempotent: IdempotentRequest | None,
        public_url: str,
    ) -> Entry:
        """Only a join that is stored, or told that its number is in line, spends the rate limits.

        Both rewrite the line, so one that read outdated counts cannot commit.
        """
        snapshot = self._snapshots.read(location.id)
        windows = self._rate_limiter.read_windows(
            (PUBLIC_JOINS_PER_ADDRESS, f"{location.id}#{party.address_digest}"),
            (PUBLIC_JOINS_PER_LOCATION, location.id),
        )
        if earlier_id := self._idempotency.result_id(idempotent):
            return self._store.get_entry(earlier_id)
        require_allowed_at_door(snapshot, party)
        count_writes = self._rate_limiter.count_writes(windows)
        try:
            return self._parties.add(snapshot, party, idempotent, public_url, *count_writes).entry
        except AlreadyInLine:
            self._store.lines.save(snapshot.line, *count_writes)
            raise

    def get(self, token: str) -> GuestView:
        return self._view(self._get_entry(token))

    def mark_on_my_way(self, token: str) -> GuestView:
        responded = self._notifications.mark_on_my_way(self._get_entry(token))
        return self._view(responded.entry)

    def leave(self, token: str) -> GuestView:
        return self._view(self._parties.leave(self._get_entry(token)).entry)

    def _get_entry(self, token: str) -> Entry:
        entry = self._store.get_entry(entry_id_of(token))
        if not is_token_of(entry.guest_url, token):
            raise EntryNotFound
        return entry

    def _view(self, entry: Entry) -> GuestView:
        snapshot, entry = self._snapshots.read_for_guest(entry)
        return snapshot.guest_view(entry)
