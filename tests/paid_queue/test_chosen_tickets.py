"""Calling a chosen ticket, undoing a call, cancelling, and handing a link over again."""

import pytest

from tests.paid_queue.paid_counter import PRICE, PaidCounter
from tests.paid_queue.test_races import guards, with_control
from tests.support.calls import writing
from tests.support.counter import refusal
from tests.support.receiver import receiving
from tests.support.stack import ok

KEY = {"idempotency-key": "call-1"}
OTHER_QUEUE = '[[queues]]\nid = "other"\nname = "Other"\njoin_price = "$0"\n'


def places(counter, *tickets):
    return [counter.position(each)["position"] for each in tickets]


def test_a_chosen_ticket_is_called_and_the_others_keep_their_order(counter):
    first, second, third = (counter.buy() for _ in range(3))

    call = ok(counter.try_call(second, desk="2"))

    assert (call["called"]["ticketId"], call["called"]["desk"]) == (second["ticketId"], "2")
    assert places(counter, first, second, third) == [1, None, 2]
    assert ok(counter.try_call_next())["called"]["ticketId"] == first["ticketId"]


def test_a_ticket_that_cannot_be_called_gets_nobody_else_called(stack, fake):
    counter = PaidCounter(stack, fake, more=OTHER_QUEUE)
    waiting, called, served = (counter.buy() for _ in range(3))
    elsewhere = ok(counter.try_join(queue="other"))
    ok(counter.try_call(called))
    ok(counter.try_close("serve", served))

    assert refusal(counter.try_call(called)) == (409, "ALREADY_CALLED")
    assert refusal(counter.try_call(served)) == (409, "ALREADY_CLOSED")
    assert refusal(counter.try_call(elsewhere)) == (404, "TICKET_NOT_FOUND")
    assert refusal(counter.try_call({"ticketId": "tkt_0"})) == (404, "TICKET_NOT_FOUND")
    for wrong in ("", " ", 7):
        assert refusal(counter.try_call({"ticketId": wrong})) == (400, "INVALID_REQUEST")
    assert places(counter, waiting, elsewhere) == [1, 1]


def test_a_lapsed_ticket_cannot_be_called_before_the_sweep_has_seen_it(counter, stack):
    ticket = counter.buy()
    stack.advance(hours=3)
    assert refusal(counter.try_call(ticket)) == (409, "ALREADY_CLOSED")


def test_a_calls_key_is_bound_to_its_ticket(counter):
    first, second = counter.buy(), counter.buy()
    call = ok(counter.try_call(second, KEY))

    assert ok(counter.try_call(second, KEY)) == call
    assert refusal(counter.try_call(first, KEY)) == (409, "IDEMPOTENCY_KEY_REUSED")


@with_control
def test_two_desks_cannot_both_call_one_ticket(counter, wire, guarded):
    ticket = counter.buy()
    with (
        guards(wire, guarded, "ticket", "queue-line"),
        wire.before(writing("ticket"), lambda: ok(counter.try_call(ticket, desk="1"))),
    ):
        second = counter.try_call(ticket, desk="2")
    assert second.status_code == (409 if guarded else 200)


def test_putting_a_ticket_back_undoes_all_that_its_call_did(stack, fake):
    counter = PaidCounter(stack, fake, venue="text_when_called = true")
    first, second, third = (counter.buy(contact="+12125550171") for _ in range(3))
    before = counter.position(second)
    with receiving(stack) as receiver:
        receiver.subscribe(counter.operator, event_types=["ticket.called", "ticket.put_back"])
        ok(counter.try_call(second, desk="2"))
        stack.deliver()

        assert ok(counter.try_close("put-back", second))["contact"] is None
        stack.deliver()

    assert counter.position(second) == before
    assert places(counter, first, second, third) == [1, 2, 3]
    assert stack.texts()[-1][1].endswith("sorry, it is not your turn yet. You keep your place.")
    assert receiver.types() == ["ticket.called", "ticket.put_back"]
    stack.advance(minutes=10)
    assert refusal(counter.try_close("no-show", second)) == (409, "NOT_CALLED")
    assert ok(counter.try_close("leave", second))["refunded"] is True


def test_only_a_called_ticket_can_be_put_back(counter, stack):
    waiting, served = counter.buy(), counter.buy()
    ok(counter.try_call(served))
    ok(counter.try_close("serve", served))

    assert refusal(counter.try_close("put-back", waiting)) == (409, "NOT_CALLED")
    assert refusal(counter.try_close("put-back", served)) == (409, "ALREADY_CLOSED")


@pytest.mark.parametrize("is_called", [False, True])
def test_cancelling_returns_the_hold_even_after_the_grace_period(counter, stack, is_called):
    ticket = counter.buy()
    if is_called:
        ok(counter.try_call(ticket))
    stack.advance(minutes=10)

    assert ok(counter.try_close("cancel", ticket))["status"] == "left"
    assert refusal(counter.try_close("cancel", ticket)) == (409, "ALREADY_CLOSED")

    stack.deliver()
    assert counter.position(ticket)["removedByStaff"] is True
    assert counter.audit() == {"kept": 0, "refunded": PRICE, "owed": 0}


def test_staff_get_the_link_that_the_join_gave(counter, stack):
    ticket = counter.buy()
    stack.advance(minutes=5)
    shown = ok(counter.operator.get(f"/tickets/{ticket['ticketId']}"))
    assert (shown["positionUrl"], shown["position"]) == (ticket["positionUrl"], 1)
    assert refusal(counter.operator.get("/tickets/tkt_0")) == (404, "TICKET_NOT_FOUND")


@pytest.mark.parametrize(("minutes", "is_kept"), [(11, False), (12, True)])
def test_a_guest_who_is_called_out_of_turn_before_their_quote_cannot_lose_the_hold(
    counter, stack, minutes, is_kept
):
    *_, third = (counter.buy() for _ in range(3))
    stack.advance(minutes=minutes)
    assert ok(counter.try_call(third))["called"]["calledOnTime"] is is_kept
    stack.advance(minutes=5)
    assert ok(counter.try_close("no-show", third))["refunded"] is not is_kept


def test_a_guest_whose_turn_comes_before_their_quote_must_still_come(counter, stack):
    first, second, third = (counter.buy() for _ in range(3))
    ok(counter.try_call(third))
    ok(counter.try_close("put-back", third))
    for ticket in (first, second):
        ok(counter.try_close("leave", ticket))
    ok(counter.try_call(third))
    stack.advance(minutes=5)
    assert ok(counter.try_close("no-show", third))["refunded"] is False


def test_only_a_guest_who_was_texted_to_come_is_texted_of_a_cancellation(stack, fake):
    counter = PaidCounter(stack, fake, venue="text_when_called = true")
    called, waiting = (counter.buy(contact="+12125550171") for _ in range(2))
    ok(counter.try_call(called))
    stack.deliver()
    for ticket in (called, waiting):
        ok(counter.try_close("cancel", ticket))
    stack.deliver()
    assert [body for _, body in stack.texts()][1:] == [
        "Corner Counter: Number 1, your ticket has been cancelled."
    ]


@pytest.mark.parametrize(("how", "is_refunded"), [("leave", True), ("no-show", False)])
def test_with_live_quotes_only_staff_can_say_that_a_guest_did_not_come(
    stack, fake, how, is_refunded
):
    counter = PaidCounter(stack, fake, more='eta = "live"')
    ticket = counter.buy()
    ok(counter.try_call_next())
    stack.advance(minutes=10)
    assert counter.position(ticket)["mayBeInService"] is True
    assert ok(counter.try_close(how, ticket))["refunded"] is is_refunded
