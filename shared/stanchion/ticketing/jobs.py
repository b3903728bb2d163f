"""Ticketing's scheduled jobs."""

from stanchion.runtime.jobs import Counts, process_each, process_in_batches
from stanchion.runtime.locator import Runtime
from stanchion.ticketing.services.lapses import LapseService
from stanchion.ticketing.services.order_migration import order_migration
from stanchion.ticketing.services.stats import SaleStatsService
from stanchion.ticketing.store import TicketingStore

LAPSES_IN_A_BATCH = 16
"""An order takes up to five of a transaction's 100 writes, and the stock one for each type."""
BATCHES_AT_ONCE = 5
"""Each locks one of a ticket type's 16 shards, and buyers need the rest."""


def sweep_tickets(runtime: Runtime) -> Counts:
    """Puts lapsed holds' and orders' tickets back on sale, then indexes any older orders."""
    store, lapses, now = runtime.get(TicketingStore), runtime.get(LapseService), runtime.clock()
    lapsed_holds = process_in_batches(
        store.holds.due_ids(now),
        lambda ids: Counts(HoldsLapsed=lapses.lapse_holds(ids)),
        LAPSES_IN_A_BATCH,
        BATCHES_AT_ONCE,
    )
    lapsed_orders = process_in_batches(
        store.orders.due_ids(now),
        lambda ids: Counts(OrdersLapsed=lapses.lapse_orders(ids)),
        LAPSES_IN_A_BATCH,
        BATCHES_AT_ONCE,
    )
    indexed = Counts(OrdersIndexed=runtime.get(order_migration).advance())
    return lapsed_holds + lapsed_orders + indexed


def sample_sales(runtime: Runtime) -> Counts:
    stats = runtime.get(SaleStatsService)
    return process_each(
        stats.list_active_event_ids(runtime.clock()),
        lambda event_id: Counts(SalesSampled=stats.sample(event_id)),
    )
