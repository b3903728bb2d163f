"""Adding the orders that an earlier release stored to their events' lists."""

from stanchion.runtime.locator import Runtime
from stanchion.store.index_migration import IndexMigration
from stanchion.ticketing.rules.order import Order
from stanchion.ticketing.rules.order_index import list_name, sort_key
from stanchion.ticketing.store import TicketingStore


def order_migration(runtime: Runtime) -> IndexMigration[Order]:
    store = runtime.get(TicketingStore)

    def add_missing(orders: list[Order]) -> int:
        listed = store.order_index.ids_at((list_name(o), sort_key(o)) for o in orders)
        writes = [store.index_order_write(o) for o in orders if o.id not in listed]
        store.commit(*writes)
        return len(writes)

    return IndexMigration(
        clock=runtime.clock,
        progress=store.order_migrations,
        records=store.orders,
        add_missing=add_missing,
    )
