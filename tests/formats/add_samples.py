"""`make samples`: stores a sample of each kind that has none, and never rewrites one."""

import json

from stanchion.pages.rules import Logo
from stanchion.pages.store import LogoStore
from stanchion.store.tables import Table
from tests.formats.kinds import CURRENT, address, read, stores, values
from tests.privacy.all_lines import ADA, BO, AllLines, kind
from tests.support.facilitator import Facilitator
from tests.support.on_sale import OnSale
from tests.support.stack import ok
from tests.support.turnstile import SITE_KEY, Cloudflare
from tests.ticketing.shop import TicketShop
from tests.waiting_room import addresses
from tests.waiting_room.check_in import drawn_line
from tests.waitlist.steps import reply


def store_every_kind(lines, stack):
    """Extend this until it stores the new kind."""
    stack.runtime.get(LogoStore).save_if_absent(
        Logo.of(b'<svg xmlns="http://www.w3.org/2000/svg"/>')
    )
    lines.subscribe()
    entry, _, _ = lines.visit_every_line(ADA)
    stack.deliver()
    stack.advance(minutes=45)
    ok(lines.restaurant.host.post(f"/v1/bookings/{entry['booking_id']}/complete"))
    lines.dine(BO)
    reservation = {"party_size": 4, "guest": {"first_name": BO.name}, "notes": "Window"}
    ok(lines.restaurant.post("reservations", starts_at=stack.at(hours=8), **reservation), 201)
    reply(stack, "Merci, à bientôt", sender=entry["guest"]["phone"])
    lines.queue(BO)
    keyed = lines.counter.sign_payment().headers() | {"idempotency-key": "key-4c7e19a0b35d82f6"}
    told = ok(lines.counter.try_join(keyed, callbackUrl="https://agent.example.com/turn"))
    ok(lines.counter.try_call_next(json={"ticketId": told["ticketId"], "desk": "2"}))
    roomless = TicketShop(stack, "roomless", waiting_room=False, max_places_per_address=1)
    roomless.buyer().held(floor=1)
    checked = {"event_id": OnSale(stack, "checked", turnstile_site_key=SITE_KEY).id}
    checked |= {"session_key": "session-checked", "turnstile_token": Cloudflare(stack).token()}
    ok(stack.http.post("/api/checkout/queue", json=checked), 201)
    limited = OnSale(stack, "limited", max_places_per_address=2)
    limited.joined(2)
    addresses.remove(limited)
    drawn = OnSale(stack, "drawn", waiting_room_opens_at=stack.at(10), waiting_room_rate=1)
    crowd = drawn.joined(4)
    stack.advance(10)
    stack.sweep()
    max(crowd, key=lambda browser: browser.poll()["position"] or 0).leave()
    stack.advance(60)
    stack.sweep()
    _, [absent, present] = drawn_line(stack, 2, "checking-in", waiting_room_rate=2)
    present.poll()
    stack.advance(20)
    stack.sweep()
    for _ in range(3):
        stack.advance(30)
        absent.poll()
    absent.leave()
    stack.sweep()


def test_add_samples(stack):
    with Facilitator() as facilitator:
        store_every_kind(AllLines(stack, facilitator), stack)
    items = [(f"{table}.{kind(item)}", item) for table in Table for item in stack.items(table)]
    CURRENT.mkdir(parents=True, exist_ok=True)
    missing = []
    for name, store in stores(stack.runtime).items():
        path = CURRENT / f"{name}.json"
        if path.exists():
            continue
        if not (candidates := [item for each, item in items if each == name]):
            missing.append(name)
            continue
        fullest = max(candidates, key=lambda item: len(json.dumps(item)))
        key = address(store, fullest)
        sample = {"item": fullest, "address": key, "values": values(read(store, key))}
        path.write_text(json.dumps(sample, indent=2, default=str) + "\n")
    assert not missing, "Make `store_every_kind` store these."
