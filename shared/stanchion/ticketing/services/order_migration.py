"""Adding the orders that an earlier release stored to their events' lists."""

from stanchion.runtime.locator import Runtime
from stanchion.store.index_migration import IndexMigration
from stanchion.ticketing.rules.order import Order
from stanchion.ticketing.rules.order_index import list_name, sort_key
from stanchion.ticketing.store import TicketingStore


def order_migration(runtime: Runtime) -> IndexMigration[Order]:
    store = runtime.get(TicketingStore)
    return IndexMigration(
        clock=runtime.clock,
        commit=store.commit,
        progress=store.order_migrations,
        records=store.orders,
        index=store.order_index,
        place=lambda order: (list_name(order), sort_key(order)),
        add_write=store.index_order_write,
    )
