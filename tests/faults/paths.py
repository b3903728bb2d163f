"""Every function's sample, and the paths through it that the sample does not take.

A path takes the stack, stores the state that it needs, and returns its function's event.
"""

import json
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

from tests.deployment.sample_setup.paid_queue import shared_facilitator
from tests.deployment.sample_setup.waiting_room import EVENT_ID, SESSION_KEY
from tests.deployment.sample_setup.waitlist import with_an_own_sender
from tests.deployment.samples import EVENTS, prepare_sample
from tests.faults.tables import backend
from tests.support.counter import Counter
from tests.support.older_orders import TABLE
from tests.support.on_sale import FLOOR, Browser, OnSale
from tests.support.restaurant import Restaurant
from tests.support.stack import ok
from tests.support.template import functions
from tests.support.turnstile import SITE_KEY, Cloudflare
from tests.ticketing.shop import CUSTOMER, Buyer, items
from tests.waiting_room.invitations import KEY, invitation, pem

PATHS = {name: {"sample": partial(prepare_sample, name=name)} for name in functions()}
"""By function, and then by the path's own name."""
AS_A_CROWD = {"making_the_draw"}
"""On these paths a few people count as a crowd, so that the sweep starts at once and fans out."""


def through(*names):
    """Registers a path through each of the named functions."""

    def add(path):
        for name in names:
            PATHS[name][path.__name__] = partial(path, name=name)
        return path

    return add


def _edited(event, **fields):
    body = {key: v for key, v in (json.loads(event["body"]) | fields).items() if v is not None}
    return event | {"body": json.dumps(body)}


def _key_of(event):
    return {"authorization": event["headers"]["authorization"]}


def _delete_rows(stack, prefix):
    for item in stack.items():
        if item["pk"]["S"].startswith(prefix):
            backend().delete_item(TABLE, {"pk": item["pk"], "sk": item["sk"]})


def _sale(stack, name, opens_in=None, **fields):
    """The sample's event, and its sale with an empty line under these settings."""
    event = prepare_sample(stack, name)
    sale = OnSale(stack, EVENT_ID)
    ok(sale.reset())
    ok(sale.change(waiting_room_opens_at=opens_in and stack.at(opens_in), **fields))
    return event, sale, Browser(stack.http, EVENT_ID, SESSION_KEY)


@through("join_room", "get_event_stats", "get_line")
def before_the_opening(stack, name):
    event, sale, _ = _sale(stack, name, opens_in=120)
    sale.joined(1)
    return event


@through("send_text")
def to_an_own_sender_that_never_reports(stack, name):
    _, text_id = with_an_own_sender(stack)
    stack.advance(minutes=2)
    return {"id": text_id}


@through("sample_sales")
def just_before_the_draw(stack, name):
    event = before_the_opening(stack, name)
    stack.advance(120)
    return event


@through("join_room", "poll_room", "leave_room", "sweep_rooms", "sweep_room")
def making_the_draw(stack, name):
    event, sale, buyer = _sale(stack, name, opens_in=30)
    sale.joined(2)
    if name != "join_room":
        buyer.join()
    stack.advance(30)
    return event


@through("create_pass", "get_gate_state")
def after_an_opening_that_nobody_came_to(stack, name):
    event, _, _ = _sale(stack, name, opens_in=30)
    stack.advance(30)
    return event


@through("sweep_tickets")
def with_an_earlier_releases_orders(stack, name):
    event = prepare_sample(stack, name)
    _delete_rows(stack, "orders#")
    return event


@through("change_hold")
def after_its_pass_was_due_to_end(stack, name):
    event = prepare_sample(stack, name)
    stack.advance(minutes=9)
    ok(stack.http.patch(event["rawPath"], json=json.loads(event["body"])))
    stack.advance(minutes=2)
    return event


@through("join_room")
def with_a_turnstile_token(stack, name):
    event, _, _ = _sale(stack, name, turnstile_site_key=SITE_KEY)
    return _edited(event, turnstile_token=Cloudflare(stack).token())


@through("join_room")
def joining_again(stack, name):
    event, sale, buyer = _sale(stack, name, waiting_room_rate=1)
    sale.joined(2)
    buyer.join()
    stack.advance(hours=1)
    return event


@through("join_room", "create_pass")
def taking_the_place_that_an_address_has_free_again(stack, name):
    event, sale, _ = _sale(stack, name, max_places_per_address=1, burst=2)
    sale.joined(1)
    stack.advance(hours=1)
    return _edited(event, address="192.0.2.1") if name == "create_pass" else event


@through("end_pass", "sweep_stretch")
def of_a_tracked_source(stack, name):
    event, _, buyer = _sale(stack, name, track_sources=True)
    buyer.join()
    if name == "end_pass":
        return event
    stack.advance(hours=1)
    return event | {"id": event["id"].replace(f"{EVENT_ID}#1#", f"{EVENT_ID}#2#")}


@through("poll_room", "leave_room")
def from_the_middle_of_the_line(stack, name):
    event, sale, buyer = _sale(stack, name, waiting_room_rate=1)
    sale.joined(2)
    buyer.join()
    sale.joined(1)
    stack.advance(61)
    return event


@through("poll_room", "sweep_rooms")
def passing_over_someone_who_has_not_checked_in(stack, name):
    event, sale, buyer = _sale(stack, name, waiting_room_rate=1)
    sale.joined(2)
    buyer.join()
    ok(sale.change(check_in_minutes=3))
    stack.advance(110)
    return event


@through("sweep_rooms")
def dropping_entries_that_stopped_polling(stack, name):
    event, sale, _ = _sale(stack, name, waiting_room_rate=1)
    sale.joined(3)
    stack.advance(hours=1)
    return event


@through("start_checkout")
def without_a_hold(stack, name):
    event = prepare_sample(stack, name)
    entry = Browser(stack.http, EVENT_ID, SESSION_KEY).join()
    return _edited(event, hold_id=None, items=items(floor=2), queue_pass=entry["id"])


@through("start_checkout")
def for_free_tickets(stack, name):
    event = without_a_hold(stack, name)
    stack.advance(hours=1)
    stack.sweep()
    OnSale(stack, EVENT_ID, ticket_types=[FLOOR | {"price": "0.00", "capacity": 2}])
    Browser(stack.http, EVENT_ID, SESSION_KEY).join()
    return event


@through("place_hold", "start_checkout")
def with_an_invitation(stack, name):
    event = prepare_sample(stack, name)
    sale = OnSale(stack, EVENT_ID, invitation_key=pem(KEY), max_tickets_per_invitation=4)
    ok(sale.reset())
    body = {"event_id": EVENT_ID, "session_key": SESSION_KEY}
    joined = stack.http.post(
        "/api/checkout/queue", json=body | {"invitation": invitation(aud=EVENT_ID)}
    )
    return _edited(event, hold_id=None, items=items(floor=2), queue_pass=ok(joined, 201)["id"])


@through("release_hold")
def cancelling_its_unpaid_order(stack, name):
    event = prepare_sample(stack, name)
    body = {"event_id": EVENT_ID, "hold_id": event["pathParameters"]["id"], "accept_terms": True}
    ok(stack.http.post("/api/checkout/start", json=body | {"customer": CUSTOMER}), 201)
    return event | {"rawQueryString": f"{event['rawQueryString']}&cancel_order=true"}


@through("confirm_order")
def selling_out(stack, name):
    event = prepare_sample(stack, name)
    OnSale(stack, EVENT_ID, ticket_types=[FLOOR | {"capacity": 1}])
    return event


@through("cancel_order")
def after_selling_out(stack, name):
    event = selling_out(stack, name)
    ok(stack.client(stack.key()).post(event["rawPath"].replace("cancel", "confirm")))
    return event


@through("put_event", "change_event")
def changing_slug_and_capacity(stack, name):
    return _edited(
        prepare_sample(stack, name), slug="late-show", ticket_types=[FLOOR | {"capacity": 9}]
    )


@through("put_event", "change_event", "confirm_order")
def with_a_sharer(stack, name):
    event = (selling_out if name == "confirm_order" else changing_slug_and_capacity)(stack, name)
    OnSale(stack, "presale", ticket_types=[], shares_tickets_with=EVENT_ID)
    return event


@through("put_event")
def starting_to_share(stack, name):
    event = prepare_sample(stack, name)
    OnSale(stack, "general")
    body = json.dumps({"name": "Presale", "waiting_room": True, "shares_tickets_with": "general"})
    return event | {"rawPath": "/v1/events/presale", "body": body}


@through("place_hold", "start_checkout", "release_hold", "release_any_hold")
@through("confirm_order", "cancel_order", "sweep_tickets")
def under_a_limit_by_address(stack, name):
    event = prepare_sample(stack, name)
    sale = OnSale(stack, EVENT_ID, waiting_room=False, max_places_per_address=2)
    if name == "place_hold":
        return event
    buyer = Buyer(Browser(stack.http, sale.id, SESSION_KEY))
    if name == "start_checkout":
        return _edited(event, hold_id=None, items=items(floor=1))
    hold, order = buyer.held(floor=1), ok(buyer.buy(floor=1), 201)
    if name == "sweep_tickets":
        stack.advance(hours=1)
        return event
    counted = order["order_id"] if name.endswith("_order") else hold["id"]
    return json.loads(json.dumps(event).replace(event["pathParameters"]["id"], counted))


@through("open_queue", "open_waitlist")
def after_closing(stack, name):
    event = prepare_sample(stack, name)
    ok(stack.http.post(event["rawPath"].replace("/open", "/close"), headers=_key_of(event)))
    return event


@through("edit_party")
def correcting_a_texted_phone(stack, name):
    event = prepare_sample(stack, name)
    ok(stack.http.post(f"{event['rawPath']}/notify", headers=_key_of(event)))
    return _edited(event, guest={"phone": "+12125559876"})


@through("join_queue")
def for_free(stack, name):
    Counter(stack, price="$0")
    event = json.loads((EVENTS / f"{name}.json").read_text())
    del event["headers"]["x-payment"]
    return event


def _tool_call(event, tool, arguments, **params):
    return _edited(event, params={"name": tool, "arguments": arguments, **params})


@through("serve_mcp")
def paying_to_join(stack, name):
    event = prepare_sample(stack, name)
    payment = {"x402/payment": shared_facilitator().payer().pay().decoded_header(2)}
    guest = {"queue": "desk", "name": "Ana", "idempotencyKey": "retry-7d41c09e5b2a"}
    return _tool_call(event, "join_queue", guest, _meta=payment)


@through("serve_mcp")
def leaving_a_queue(stack, name):
    event = prepare_sample(stack, name)
    return _tool_call(event, "leave_queue", json.loads(event["body"])["params"]["arguments"])


@through("sweep_queues")
def with_an_earlier_releases_tickets(stack, name):
    event = prepare_sample(stack, name)
    _delete_rows(stack, "queue-tickets#")
    return event


@through("sweep_waitlists", "close_waitlist")
def clearing_the_list(stack, name):
    event = prepare_sample(stack, "close_waitlist")
    restaurant = Restaurant(stack, hours="24/7", clear_on_close=True)
    restaurant.join()
    if name == "close_waitlist":
        return event | {"rawQueryString": "clear=true"}
    restaurant.change(hours=f"24/7; {stack.now.year} Jun 2 off")
    stack.now = datetime(stack.now.year, 6, 2, tzinfo=ZoneInfo("America/New_York"))
    return {}


@through("get_position")
def postponing_a_lapse(stack, name):
    event = prepare_sample(stack, name)
    stack.advance(minutes=140)
    return event


@through("write_off_ticket")
def after_a_late_call(stack, name):
    event = prepare_sample(stack, "serve_ticket")
    stack.advance(minutes=45)
    ok(stack.http.post("/call-next/desk", headers=_key_of(event)))
    stack.advance(minutes=6)
    return json.loads(json.dumps(event).replace("/serve/", "/no-show/"))


@through("retry_refund")
def of_an_undecided_payment(stack, name):
    prepare_sample(stack, "reconcile_payments")
    stack.restart(evm_rpc_url=None)
    stack.advance(hours=2)
    stack.sweep()
    key = stack.key()
    (debt,) = ok(stack.client(key).get("/refunds"))["refunds"]
    sample = (EVENTS / f"{name}.json").read_text()
    return json.loads(sample.replace("REFUND_ID", debt["id"]).replace("API_KEY", key))


@through("cancel_walk_in")
def giving_back_a_reservation(stack, name):
    seat = prepare_sample(stack, "seat_reservation")
    seated = stack.invoke("seat_reservation", seat)
    sample = (EVENTS / f"{name}.json").read_text()
    event = json.loads(sample.replace("BOOKING_ID", json.loads(seated["body"])["booking_id"]))
    return event | {"headers": seat["headers"]}


@through("edit_reservation")
def to_another_day(stack, name):
    return _edited(prepare_sample(stack, name), starts_at=stack.at(days=7))


@through("pay_refund")
def on_solana(stack, name):
    event = prepare_sample(stack, name)
    stack.deliver()
    payment = shared_facilitator().payer("solana").pay()
    body = {"queue": "desk", "name": "Guest"}
    ticket = ok(stack.http.post("/join", json=body, headers=payment.headers()))
    ok(stack.http.post(f"/leave/{ticket['token']}"))
    (refund,) = ok(stack.client(stack.key()).get("/refunds"))["refunds"]
    return event | {"id": refund["id"]}


@through("sweep_outbox", "relay_outbox")
def with_a_webhook_due(stack, name):
    prepare_sample(stack, "send_webhook")
    return _for_all_that_is_due(stack, name)


@through("sweep_outbox", "relay_outbox")
def with_a_refund_due(stack, name):
    prepare_sample(stack, "pay_refund")
    return _for_all_that_is_due(stack, name)


def _for_all_that_is_due(stack, name):
    records = [{"dynamodb": {"NewImage": item}} for item in stack.items()]
    return {"Records": records} if name == "relay_outbox" else {}
