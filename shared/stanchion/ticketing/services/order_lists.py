"""Listing, searching and exporting an event's orders."""

from collections.abc import Iterator
from itertools import islice

from stanchion.access.rules.apps import App
from stanchion.core.errors import InvalidRequest
from stanchion.runtime.locator import Runtime
from stanchion.store.database import BATCH_SIZE
from stanchion.ticketing.errors import OrdersNotIndexed
from stanchion.ticketing.payloads import TicketOrder
from stanchion.ticketing.rules.event import Event
from stanchion.ticketing.rules.order import Customer, Order, OrderStatus
from stanchion.ticketing.rules.order_csv import CSV_HEADER, csv_line
from stanchion.ticketing.rules.order_index import list_names, sort_key
from stanchion.ticketing.rules.order_search import OrderSearch
from stanchion.ticketing.rules.paging import Candidate, GzippedSize, Page, escaped_size, take_page
from stanchion.ticketing.services.order_migration import order_migration
from stanchion.ticketing.store import TicketingStore

EXPORT_PAGE_SIZE = 1000
"""Index rows in each query of an export, which will need them all."""


class OrderListService:
    """Newest first. A cursor is the id of the last order that was read."""

    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._store = runtime.get(TicketingStore)
        self._migration = runtime.get(order_migration)

    def list_orders(
        self,
        app: App,
        event_id: str,
        *,
        status: OrderStatus | None,
        search: OrderSearch,
        limit: int,
        after: str | None,
    ) -> Page[TicketOrder]:
        event = self._store.event_for(app, event_id)
        if order_id := search.whole_order_id:
            found = self._store.orders.get(id=order_id)
            orders = iter([found] if found and found.event_id == event.id else [])
        else:
            orders = self._orders(event, after, BATCH_SIZE)

        def candidates() -> Iterator[Candidate[TicketOrder]]:
            for order, customer in self._with_customers(orders, status):
                matches = order.has_status(status) and search.matches(order.id, customer)
                yield order.id, TicketOrder.with_customer(order, customer) if matches else None

        return take_page(candidates(), TicketOrder.model_dump_json, self._clock, limit=limit)

    def export_part(
        self,
        app: App,
        event_id: str,
        *,
        status: OrderStatus | None,
        after: str | None,
        gzipped: bool,
    ) -> Page[str]:
        """As many lines of the CSV as one answer can hold."""
        orders = self._orders(self._store.event_for(app, event_id), after)
        lines, size_of = self._csv_lines(orders, status), GzippedSize() if gzipped else escaped_size
        part = take_page(lines, str, self._clock, limit=None, size_of=size_of)
        return part if after else Page([CSV_HEADER, *part.items], part.next_cursor)

    def export(self, event_id: str, status: OrderStatus | None) -> Iterator[str]:
        """Every order's line of the CSV, for the command line, which has no limits to keep."""
        orders = self._orders(self._store.event(event_id), after=None)
        return (line for _, line in self._csv_lines(orders, status) if line)

    def all_orders(self, event: Event) -> Iterator[Order]:
        """As stored, and without their customers."""
        return self._orders(event, after=None)

    def _orders(
        self, event: Event, after: str | None, page_size: int = EXPORT_PAGE_SIZE
    ) -> Iterator[Order]:
        self._require_indexed(event)
        start = None
        if after:
            last = self._store.orders.get(id=after)
            if last is None or last.event_id != event.id:
                raise InvalidRequest("starting_after: must be a next_cursor of this event's orders")
            start = sort_key(last)
        return self._store.order_index.records(
            *list_names(event.id), backwards=True, after=start, page_size=page_size
        )

    def _require_indexed(self, event: Event) -> None:
        is_indexed_from_start = self._store.indexed_events.get(event_id=event.id) is not None
        if not is_indexed_from_start and not self._migration.has_scanned_once():
            raise OrdersNotIndexed(retry_after=60)

    def _csv_lines(
        self, orders: Iterator[Order], status: OrderStatus | None
    ) -> Iterator[Candidate[str]]:
        for order, customer in self._with_customers(orders, status):
            yield order.id, csv_line(order, customer) if order.has_status(status) else None

    def _with_customers(
        self, orders: Iterator[Order], status: OrderStatus | None
    ) -> Iterator[tuple[Order, Customer | None]]:
        """Each order as it stands now. Customers are read only for those that have `status`."""
        while batch := [order.as_of(self._clock()) for order in islice(orders, BATCH_SIZE)]:
            keys = ({"order_id": order.id} for order in batch if order.has_status(status))
            customers = {p.order_id: p.customer for p in self._store.purchasers.get_many(keys)}
            yield from ((order, customers.get(order.id)) for order in batch)
