"""Configuring and reading locations, and opening and closing their waitlists."""

from dataclasses import replace

from stanchion.access.rules.apps import App
from stanchion.core.throwaways import run_of
from stanchion.runtime.locator import Runtime
from stanchion.store.database import Write
from stanchion.waitlist.rules.location import ListedLocation, Location
from stanchion.waitlist.rules.snapshot import LocationSnapshot
from stanchion.waitlist.services.authorization import AuthorizationService
from stanchion.waitlist.services.snapshots import SnapshotService
from stanchion.waitlist.store import WaitlistStore


class LocationService:
    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._store = runtime.get(WaitlistStore)
        self._authorization = runtime.get(AuthorizationService)
        self._snapshots = runtime.get(SnapshotService)

    def find(self, location_id: str) -> Location | None:
        return self._store.locations.get(id=location_id)

    def configure_writes(self, location: Location) -> list[Write]:
        """The writes that store `location`, which carries the version that it replaces.

        What the host has opened or closed carries over from the stored one.
        """
        before = self.find(location.id)
        configured = location.configured(before, location.timezone, self._clock())
        to_clear = before.to_clear if before else ()
        writes: list[Write] = [self._store.locations.put(replace(configured, to_clear=to_clear))]
        if before is None and run_of(location.id) is None:
            writes.append(self._store.listed_locations.put(ListedLocation(id=location.id)))
        return writes

    def list_granted(self, app: App) -> list[Location]:
        return self._authorization.list_locations(app)

    def snapshot(self, app: App, location_id: str) -> LocationSnapshot:
        location = self._authorization.get_location(app, location_id)
        location.require_not_retired()
        return self._snapshots.read(location.id)
