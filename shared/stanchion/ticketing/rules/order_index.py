"""Where an order stands in its event's list, and whether that list has every older order yet."""

import zlib
from dataclasses import dataclass

from stanchion.core.clock import iso
from stanchion.core.records import Record
from stanchion.ticketing.rules.order import Order

INDEX_SHARDS = 4
"""A key takes 500 transactional writes a second. Stored rows depend on this, so it is fixed."""


@dataclass(frozen=True, kw_only=True)
class IndexedEvent(Record):
    """Marks an event that was created after orders were indexed, and so needs no migration."""

    event_id: str


def list_names(event_id: str) -> list[str]:
    return [f"{event_id}#{shard}" for shard in range(INDEX_SHARDS)]


def list_name(order: Order) -> str:
    """Always the same for one order, so that indexing it twice lists it once."""
    return list_names(order.event_id)[zlib.crc32(order.id.encode()) % INDEX_SHARDS]


def sort_key(order: Order) -> str:
    return f"{iso(order.created_at)}#{order.id}"
