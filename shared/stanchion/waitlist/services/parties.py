"""Parties joining the line, changing, and leaving it without a table."""

import secrets
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from stanchion.access.rules.apps import App
from stanchion.access.rules.idempotency import IdempotentRequest
from stanchion.access.store.idempotency import IdempotencyStore
from stanchion.core.errors import InvalidRequest
from stanchion.delivery.rules.notices import EventType
from stanchion.runtime.locator import Runtime
from stanchion.store.database import Write
from stanchion.store.retries import retry_on_conflict
from stanchion.waitlist.rules.areas import with_area
from stanchion.waitlist.rules.door import require_no_duplicate_at_door
from stanchion.waitlist.rules.edits import Edit, edited_entry
from stanchion.waitlist.rules.entry import Entry, Party, Status, require_party_size
from stanchion.waitlist.rules.links import SECRET_BYTES
from stanchion.waitlist.rules.location import Location
from stanchion.waitlist.rules.moves import moved_entry, position_before
from stanchion.waitlist.rules.notifications import (
    join_text,
    link_text,
    redirected_text,
)
from stanchion.waitlist.rules.parties import new_entry
from stanchion.waitlist.rules.quotes import Estimate
from stanchion.waitlist.rules.search import GuestSearch
from stanchion.waitlist.rules.snapshot import EntryView, LocationSnapshot
from stanchion.waitlist.rules.tables import no_table_fits
from stanchion.waitlist.services.authorization import AuthorizationService
from stanchion.waitlist.services.changes import EntryChangeService
from stanchion.waitlist.services.notifications import NotificationService
from stanchion.waitlist.services.snapshots import SnapshotService
from stanchion.waitlist.store import WaitlistStore

_ENTRIES_PER_READ = 100


class PartyService:
    def __init__(self, runtime: Runtime) -> None:
        self._store = runtime.get(WaitlistStore)
        self._idempotency = runtime.get(IdempotencyStore)
        self._authorization = runtime.get(AuthorizationService)
        self._snapshots = runtime.get(SnapshotService)
        self._changes = runtime.get(EntryChangeService)
        self._notifications = runtime.get(NotificationService)

    def get(self, app: App, entry_id: str) -> EntryView:
        return self._view(self._authorization.get_entry(app, entry_id))

    def list_today(
        self,
        app: App,
        location_id: str,
        starting_after: str | None,
        *,
        status: Status | None,
        name: str,
        phone: str,
    ) -> Iterator[EntryView]:
        """The service day's entries, the last to join first."""
        location = self._authorization.get_location(app, location_id)
        last = self._store.entries.get(id=starting_after) if starting_after else None
        if starting_after and (last is None or last.location_id != location.id):
            raise InvalidRequest("starting_after: is not one of this location's entries")
        search = GuestSearch.of(name, phone, location.country)
        snapshot = self._snapshots.read(location.id)
        stored = self._store.entries_before(location, snapshot.service_day.day, last)
        while batch := list(islice(stored, _ENTRIES_PER_READ)):
            found = (entry for entry in batch if search.matches(entry.guest))
            entries, texts = self._snapshots.apply_deadlines(found, snapshot.now)
            snapshot = replace(snapshot, texts=texts)
            yield from (snapshot.view(entry) for entry in entries if status in (None, entry.status))

    def estimate(self, app: App, location_id: str, party_size: int, area: str | None) -> Estimate:
        location = self._authorization.get_location(app, location_id)
        return self.estimate_at(location, party_size, area)

    def estimate_at(self, location: Location, party_size: int, area: str | None) -> Estimate:
        location.require_not_retired()
        require_party_size(party_size)
        snapshot = self._snapshots.read(location.id)
        area = snapshot.location.wanted_area(area)
        if (estimate := snapshot.estimate(party_size, snapshot.active, area)) is None:
            raise no_table_fits(area)
        return estimate

    def join(
        self,
        app: App,
        location_id: str,
        party: Party,
        idempotent: IdempotentRequest | None,
        public_url: str,
    ) -> EntryView:
        location = self._authorization.get_location(app, location_id)
        idempotent = with_area(idempotent, location, party.area)
        return self.join_location(location, party, idempotent, public_url)

    @retry_on_conflict
    def join_location(
        self,
        location: Location,
        party: Party,
        idempotent: IdempotentRequest | None,
        public_url: str,
    ) -> EntryView:
        snapshot = self._snapshots.read(location.id)
        if earlier_id := self._idempotency.result_id(idempotent):
            return self._view(self._store.get_entry(earlier_id))
        return self.add(snapshot, party, idempotent, public_url)

    def add(
        self,
        snapshot: LocationSnapshot,
        party: Party,
        idempotent: IdempotentRequest | None,
        public_url: str,
        *other_writes: Write,
    ) -> EntryView:
        """One attempt at a join that is not a retry. The caller repeats it after a `Conflict`."""
        entry = new_entry(snapshot, party, secrets.token_urlsafe(SECRET_BYTES), public_url)
        require_no_duplicate_at_door(snapshot, entry)
        text = join_text(snapshot.location, entry)
        entry, text_writes = self._changes.with_list_text(snapshot.location, entry, text)
        return self._changes.commit(
            snapshot,
            entry,
            EventType.ENTRY_CREATED,
            self._store.index_entry_write(entry),
            *self._store.index_phone_writes(entry),
            *self._idempotency.record_writes(idempotent, entry.id),
            *text_writes,
            *other_writes,
        )

    def edit(self, app: App, entry_id: str, edit: Edit) -> EntryView:
        return self._edit(self._authorization.get_entry(app, entry_id), edit)

    @retry_on_conflict
    def _edit(self, entry: Entry, edit: Edit) -> EntryView:
        snapshot, entry = self._snapshots.read_with_entry(entry)
        edited = edited_entry(snapshot, entry, edit, secrets.token_urlsafe(SECRET_BYTES))
        if edited == entry:
            return snapshot.view(entry)
        if edited.guest.phone == entry.guest.phone:
            return self._changes.commit(snapshot, edited, EventType.ENTRY_UPDATED)
        return self._commit_new_phone(snapshot, entry, edited)

    def _commit_new_phone(
        self, snapshot: LocationSnapshot, before: Entry, edited: Entry
    ) -> EntryView:
        location, updated = snapshot.location, EventType.ENTRY_UPDATED
        edited, writes = self._changes.with_list_text(location, edited, link_text(location, edited))
        writes += self._store.index_phone_writes(edited)
        if text := redirected_text(location, before, edited):
            return self._notifications.start_window(snapshot, edited, text, updated, *writes)
        return self._changes.commit(snapshot, edited, updated, *writes)

    def move(self, app: App, entry_id: str, target: int | str) -> EntryView:
        """The target is a position, or the id of the entry to go just ahead of."""
        return self._move(self._authorization.get_entry(app, entry_id), target)

    @retry_on_conflict
    def _move(self, entry: Entry, target: int | str) -> EntryView:
        snapshot, entry = self._snapshots.read_with_entry(entry)
        if isinstance(target, str):
            other = snapshot.entries.get(target) or self._store.entries.get(id=target)
            target = position_before(snapshot, entry, other)
        if (moved := moved_entry(snapshot, entry, target)) == entry:
            return snapshot.view(entry)
        return self._changes.commit(snapshot, moved, EventType.ENTRY_UPDATED)

    def remove(self, app: App, entry_id: str, status: Status) -> EntryView:
        return self._remove(self._authorization.get_entry(app, entry_id), status)

    @retry_on_conflict
    def _remove(self, entry: Entry, status: Status) -> EntryView:
        snapshot, entry = self._snapshots.read_with_entry(entry)
        if not entry.is_active:
            return snapshot.view(entry)
        removed = entry.closed(status, snapshot.now)
        return self._changes.commit(snapshot, removed, EventType.ENTRY_REMOVED)

    @retry_on_conflict
    def leave(self, entry: Entry) -> EntryView:
        """The guest's own doing, by their link."""
        snapshot, entry = self._snapshots.read_for_guest(entry)
        if not entry.is_active:
            return snapshot.view(entry)
        left = entry.closed(Status.REMOVED_BY_GUEST, snapshot.now)
        return self._changes.commit(snapshot, left, EventType.ENTRY_REMOVED)

    def _view(self, entry: Entry) -> EntryView:
        snapshot, entry = self._snapshots.read_with_entry(entry)
        return snapshot.view(entry)
