"""Orders that were stored before there were lists of them."""

from contextlib import nullcontext, suppress

import pytest

from stanchion.store import index_migration
from tests.cli.terminal import one_line_error, run
from tests.support.calls import Crash, writing
from tests.support.older_orders import store_older_orders, store_sample
from tests.support.on_sale import FLOOR, refusal
from tests.support.stack import ok
from tests.support.template import template
from tests.ticketing.shop import TicketShop

NOT_INDEXED = (503, "ORDERS_NOT_INDEXED")


@pytest.fixture
def older(stack, monkeypatch):
    """The ids of an older event's orders, which take several pages to scan."""
    monkeypatch.setattr(index_migration, "ITEMS_PER_SCAN", 6)
    monkeypatch.setattr(index_migration, "ROWS_PER_COMMIT", 2)
    store_sample(stack.runtime.database.client, "event")
    return store_older_orders(stack.runtime.database.client, range(5))


@pytest.fixture
def shop(stack, older):
    """Saving the event again does not make its list whole."""
    return TicketShop(stack, waiting_room=False, ticket_types=[FLOOR])


def listed_ids(shop):
    return sorted(order["id"] for order in shop.listed("orders"))


def sweep(stack):
    return stack.invoke("sweep_tickets").get("OrdersIndexed", 0)


def is_scan(call):
    return call.operation == "Scan"


def test_nothing_passes_for_the_whole_list_until_the_sweep_has_made_it_so(stack, shop, older):
    new = ok(shop.buyer().buy(floor=1), 201)["order_id"]
    assert refusal(shop.organizer.get("/v1/events/tour/orders")) == NOT_INDEXED
    assert refusal(shop.export(paged=True)) == NOT_INDEXED
    assert "still being added" in one_line_error("orders", "tour")
    assert TicketShop(stack, "newer").listed("orders") == []

    assert sweep(stack) == 5

    assert listed_ids(shop) == sorted([*older, new])
    assert shop.export().text.count('"Adalheid","first@example.com",2,"2 x floor",170.00') == 5


def test_a_scan_that_runs_out_of_time_goes_on_at_the_next_sweep(stack, shop, older):
    with stack.wire.before(is_scan, lambda: stack.advance(60)):
        first = sweep(stack)
    assert refusal(shop.export()) == NOT_INDEXED

    with stack.wire.recording() as calls:
        assert first + sweep(stack) == 5
    assert all("ExclusiveStartKey" in call.params for call in filter(is_scan, calls))
    assert listed_ids(shop) == older


@pytest.mark.parametrize("kind", ["orders", "order-migration"])
def test_a_crash_loses_no_order_and_lists_none_twice(stack, shop, older, kind):
    with stack.wire.crashing(writing(kind), after=True), suppress(Crash):
        sweep(stack)
    assert refusal(shop.export()) == NOT_INDEXED
    sweep(stack)
    assert listed_ids(shop) == older


@pytest.mark.parametrize("is_guarded", [True, False], ids=["guarded", "control"])
def test_a_slow_sweep_does_not_undo_one_that_overtook_it(stack, shop, older, is_guarded):
    new = []

    def overtake():
        new.append(ok(shop.buyer().buy(floor=1), 201)["order_id"])
        sweep(stack)
        stack.advance(60)

    guard = nullcontext() if is_guarded else stack.wire.without_conditions("order-migration")
    with guard, stack.wire.before(writing("orders"), overtake):
        sweep(stack)

    if is_guarded:
        assert listed_ids(shop) == sorted(older + new)
    else:
        assert refusal(shop.export()) == NOT_INDEXED


def test_what_the_earlier_release_stores_after_the_scan_is_found_too(stack, shop, older):
    client = stack.runtime.database.client
    sweep(stack)
    older += store_older_orders(client, [5])
    stack.advance(hours=1)
    assert sweep(stack) == 1

    older += store_older_orders(client, [6])
    stack.advance(days=1)
    with stack.wire.recording() as calls:
        sweep(stack)
    assert not any(map(is_scan, calls))
    assert older[-1] in run("orders", "tour", "--reindex").stdout
    assert listed_ids(shop) == older


def test_a_deploy_upgrades_checkout_before_the_sweep():
    assert template()["Resources"]["SweepTickets"]["DependsOn"] == "StartCheckout"
