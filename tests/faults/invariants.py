"""What is true of the tables at every moment, and what is true once the sweeps have run."""

from base64 import b64decode
from collections import Counter

from stanchion.waiting_room.rules.bitmaps import BITMAP_SIZE
from stanchion.waiting_room.rules.draw import Draw, Slot
from stanchion.waiting_room.rules.tallies import LIMITED, NO_LINE


def stock_adds_up(tables):
    taken = [h for h in tables["hold"] if h.status == "ACTIVE"]
    taken += [o for o in tables["order"] if o.status != "cancelled"]
    sold = [order for order in tables["order"] if order.status == "confirmed"]
    for event in (each for each in tables["event"] if not each.shares_tickets_with):
        for kind in event.ticket_types:
            on_sale = tables.total("on-sale", event.id, kind.id)
            assert on_sale + _ticket_count(taken, event, kind) == kind.capacity
            assert tables.total("sold", event.id, kind.id) == _ticket_count(sold, event, kind)
    used = Counter()
    for each in taken:
        if each.admission:
            count = sum(item.quantity for item in each.items)
            used[each.admission.id] += count
            if each.admission.invitee:
                used[f"invitee#{each.admission.invitee}"] += count
    assert used == Counter({each.admission_id: each.used for each in tables["allowance"]})


def no_number_is_held_twice_or_both_held_and_struck(tables):
    for room in tables["room"]:
        slots = [(entry.slot.lane, entry.slot.index) for entry in _entries_with_slots(tables, room)]
        assert len(slots) == len(set(slots))
        if room.lanes is not None:
            assert not _held_numbers(tables, room) & _done_numbers(tables, room)
            assert sum(room.struck) == len(_marked_numbers(tables["page"], room, "bitmap"))
            assert sum(room.done) == len(_done_numbers(tables, room))
            passed_over = _marked_numbers(tables["ledger"], room, "passed_over")
            assert room.passed_over == len(passed_over - _done_numbers(tables, room))


def each_source_is_tallied_with_its_slots(tables):
    slots = Counter(
        f"sourcetally#{e.event_id}#{e.generation}#{e.source_id}#{getattr(e, 'tally_shard', 0)}"
        for room in tables["room"]
        for e in _entries_with_slots(tables, room)
        if getattr(e, "source_id", None)  # A stored entry leaves out its defaults.
    )
    lines = tuple(f"sourcetally#{room.event_id}#{room.generation}#" for room in tables["room"])
    assert slots == Counter({k: n for k, n in tables.counters.items() if k.startswith(lines)})


def each_source_is_tallied_with_its_holds_and_orders(tables):
    counted = [each for each in tables["hold"] + tables["order"] if each.source_id]
    assert {each.status for each in counted} <= {"ACTIVE", "pending"}
    expected = Counter(
        f"sourcetally#{e.event_id}#{NO_LINE}#{e.source_id}#{LIMITED}" for e in counted
    )
    roomless = tuple(f"sourcetally#{event.id}#{NO_LINE}#" for event in tables["event"])
    assert expected == Counter({k: n for k, n in tables.counters.items() if k.startswith(roomless)})


def each_table_has_one_party_and_agrees_with_its_booking(tables):
    bookings = {booking.id: booking for booking in tables["booking"]}
    seatings = {}
    for floor in tables["floor"]:
        on_floor = getattr(floor, "seatings", [])  # An empty list is not stored.
        in_use = [table for seating in on_floor for table in seating.table_ids]
        assert len(in_use) == len(set(in_use))
        seatings |= {seating.booking_id: seating for seating in on_floor}
    for booking in bookings.values():
        if booking.status == "seated":
            assert seatings.pop(booking.id).table_ids == booking.table_ids
    # A close-out ends a booking, and leaves its seating to lapse on the floor.
    assert all(bookings[id].ended_at == seating.until for id, seating in seatings.items())
    uncancelled = [(b.entry_id, b.id) for b in bookings.values() if b.status != "cancelled"]
    seated = {(p.id, p.booking_id) for p in tables["party"] if p.status == "seated"}
    assert {pair for pair in uncancelled if pair[0]} == seated


def the_book_agrees_with_each_reservation_and_its_booking(tables):
    def held(id, each):
        return id, each.starts_at, each.table_ids

    reservations, pages = tables["reservation"], tables["bookpage"]
    listed = [held(each.reservation_id, each) for page in pages for each in page.booked]
    assert sorted(listed) == sorted(held(r.id, r) for r in reservations if r.status == "booked")
    closed = [each.reservation_id for page in pages for each in page.closed]
    assert sorted(closed) == sorted(r.id for r in reservations if r.status != "booked")
    bookings = (b for b in tables["booking"] if b.reservation_id and b.status != "cancelled")
    seated = {(r.id, r.booking_id) for r in reservations if r.status == "seated"}
    assert {(booking.reservation_id, booking.id) for booking in bookings} == seated


def each_line_lists_whoever_is_in_it_once(tables):
    parties = [party.id for party in tables["party"] if not party.closed_at]
    assert sorted(id for line in tables["line"] for id in line.active) == sorted(parties)
    tickets = [ticket.id for ticket in tables["ticket"] if not ticket.closed_at]
    spots = [spot.ticket_id for line in tables["queue-line"] for spot in line.spots]
    assert sorted(spots) == sorted(tickets)


def each_change_has_one_notice(tables):
    changes = Counter({each.id: each.version for each in tables["party"]})
    changes.update({each.id: each.version for each in tables["booking"]})
    changes.update({each.id: each.version for each in tables["reservation"]})
    # A poll that postpones a ticket's lapse writes it too, but is no change to tell of.
    changes.update({t.id: 1 + bool(t.called_at) + bool(t.closed_at) for t in tables["ticket"]})
    # A ticket keeps no trace of a call that was undone, which was two changes.
    changes.update({_subject_of(n): 2 for n in tables["notice"] if n.type == "ticket.put_back"})
    # A free order is created and confirmed by one write.
    changes.update(
        {order.id: order.version + (not float(order.total)) for order in tables["order"]}
    )
    requested = (t for t in tables["text"] if t.own_sender_of and t.status != "pending")
    changes.update(text.id for text in requested)
    # A floor's, a location's and a queue's version also rise with changes that raise no event.
    untold = ("table.", "location.", "waitlist.", "queue.opened", "queue.closed")
    uncounted = [notice for notice in tables["notice"] if notice.type.startswith(untold)]
    versions = {(n.type, _subject_of(n), vars(n.data).get("version")) for n in uncounted}
    assert len(versions) == len(uncounted)
    assert Counter(_subject_of(n) for n in tables["notice"] if n not in uncounted) == changes


def _subject_of(notice):
    data = vars(notice.data)
    return data.get("ticketId") or data.get("id") or data["queueId"]


def no_text_is_sent_twice(tables):
    def having(*statuses):
        by_sns = (text for text in tables["text"] if not text.own_sender_of)
        return Counter((t.to, t.body) for t in by_sns if t.status in statuses)

    assert (
        having("accepted") <= Counter(tables.sent_texts) <= having("accepted", "sending", "unknown")
    )


def a_payment_has_one_ticket_and_one_refund_at_most(tables):
    paid = [ticket for ticket in tables["ticket"] if ticket.payment]
    assert len({ticket.payment.id for ticket in paid}) == len(paid)
    refunds = Counter(refund.payment.id for refund in tables["refund"])
    assert set(refunds.values()) <= {1}
    for ticket in paid:
        is_returned = ticket.status in ("served", "left", "refunded") or ticket.no_show_refunded
        assert refunds[ticket.payment.id] == is_returned


def every_number_is_held_or_struck(tables):
    for room in tables["room"]:
        if room.lanes is not None:
            late = tables.counters[f"lane#{room.event_id}#{room.generation}#late"]
            numbers = set(range(1, sum(room.lanes) + late + 1))
            assert _held_numbers(tables, room) | _done_numbers(tables, room) == numbers


def every_order_is_listed_once(tables):
    assert sorted(row.id for row in tables["orders"]) == sorted(o.id for o in tables["order"])


def the_outbox_is_empty(tables):
    assert all(notice.fanned_out for notice in tables["notice"])
    assert not any(each.due_at for each in tables["text"] + tables["delivery"])
    assert not any(refund.status == "pending" for refund in tables["refund"])


ALWAYS = (
    stock_adds_up,
    no_number_is_held_twice_or_both_held_and_struck,
    each_source_is_tallied_with_its_slots,
    each_source_is_tallied_with_its_holds_and_orders,
    each_table_has_one_party_and_agrees_with_its_booking,
    the_book_agrees_with_each_reservation_and_its_booking,
    each_line_lists_whoever_is_in_it_once,
    each_change_has_one_notice,
    no_text_is_sent_twice,
    a_payment_has_one_ticket_and_one_refund_at_most,
)
AFTER_SWEEPS = (
    *ALWAYS,
    every_number_is_held_or_struck,
    every_order_is_listed_once,
    the_outbox_is_empty,
)


def _ticket_count(reservations, event, kind):
    ours = (each for each in reservations if (each.shared_from or each.event_id) == event.id)
    items = (item for each in ours for item in each.items)
    return sum(item.quantity for item in items if item.ticket_type_id == kind.id)


def _in_current_generation(records, room):
    return [r for r in records if (r.event_id, r.generation) == (room.event_id, room.generation)]


def _entries_with_slots(tables, room):
    return [entry for entry in _in_current_generation(tables["entry"], room) if entry.slot]


def _held_numbers(tables, room):
    draw = Draw(room.seed, tuple(room.lanes))
    slots = (Slot(**vars(entry.slot)) for entry in _entries_with_slots(tables, room))
    return {draw.number_of(slot) for slot in slots if not slot.is_return}


def _done_numbers(tables, room):
    struck = _marked_numbers(tables["page"], room, "bitmap")
    for held in ("promoted", "passed_over"):
        struck -= _marked_numbers(tables["ledger"], room, held)
    return struck | _marked_numbers(tables["ledger"], room, "spent")


def _marked_numbers(pages, room, field):
    return {
        page.index * BITMAP_SIZE + 8 * position + bit + 1
        for page in _in_current_generation(pages, room)
        for position, byte in enumerate(b64decode(getattr(page, field)))
        for bit in range(8)
        if byte >> bit & 1
    }
