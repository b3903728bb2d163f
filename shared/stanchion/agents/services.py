"""What an agent can join here."""

from dataclasses import dataclass

from stanchion.paid_queue.rules.venue import HoldPolicy, Queue, Venue
from stanchion.paid_queue.services.queues import QueueService
from stanchion.payments.rails import RailSettings, configured_rails
from stanchion.runtime.locator import Runtime
from stanchion.waitlist.rules.location import Location
from stanchion.waitlist.services.guests import GuestService


@dataclass(frozen=True, kw_only=True)
class Directory:
    venue: Venue
    policy: HoldPolicy
    queues: list[Queue]
    rails: list[RailSettings]
    restaurants: list[Location]

    @property
    def has_prices(self) -> bool:
        return any(queue.price(self.policy) for queue in self.queues)


class DirectoryService:
    def __init__(self, runtime: Runtime) -> None:
        self._settings = runtime.settings
        self._queues = runtime.get(QueueService)
        self._guests = runtime.get(GuestService)

    def read(self) -> Directory:
        """A kind of line that is not deployed may still have its configuration stored."""
        has_queues, has_waitlist = (
            self._settings.stanchion_paid_queue,
            self._settings.stanchion_waitlist,
        )
        return Directory(
            venue=self._queues.venue() if has_queues else Venue(),
            policy=self._queues.policy(),
            queues=self._queues.queues() if has_queues else [],
            rails=configured_rails(self._settings) if has_queues else [],
            restaurants=self._guests.list_public_locations() if has_waitlist else [],
        )
