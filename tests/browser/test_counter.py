"""The paid queue's staff page in the console."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from stanchion.paid_queue.schemas.operator import DebtRow, Debts
from tests.browser.devices import AWKWARD_NAMES
from tests.support.sandbox import launched
from tests.support.stack import ok

START = "2030-06-01T15:00:00Z"
REFRESH_MS = 5_000
IS_CUT_OFF = """(boxes) => boxes.some(
  (box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight + 2)"""


@pytest.fixture(scope="module")
def sandbox():
    config = Path(__file__).with_name("counter.toml")
    with launched("--config", config, "--clock", START) as sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def staff(sandbox):
    return sandbox.client(sandbox.key())


def open_counter(sandbox, tablet, queue):
    tablet.context.clock.install()
    page = tablet.open(f"{sandbox.url}/console#key={sandbox.key()}")
    page.get_by_label("Queue", exact=True).select_option(queue)
    expect(rows(page, "Waiting").first.or_(button(page, "Nobody is waiting"))).to_be_visible()
    return page


def add(staff, queue, *names, **fields):
    for name in names:
        ok(staff.post(f"/queues/{queue}/tickets", json={"name": name, **fields}))


def statuses(staff, queue):
    tickets = ok(staff.get(f"/queues/{queue}/tickets"))["tickets"]
    return sorted((ticket["holder"], ticket["status"]) for ticket in tickets)


def button(within, name):
    return within.get_by_role("button", name=name)


def rows(page, section):
    return page.get_by_role("region", name=section).get_by_role("listitem")


def lose_next_response(page, url):
    """The next POST takes effect, but its response never reaches the page."""
    lost = []

    def lose(route):
        if lost or route.request.method != "POST":
            return route.continue_()
        lost.append(route.fetch())
        return route.abort()

    page.route(url, lose)


def test_a_no_show_waits_for_its_grace_period_and_a_second_tablet_follows(sandbox, staff, device):
    add(staff, "repairs", "Maya Okafor", party=2, contact="maya@example.com")
    add(staff, "repairs", "Tomás Rivera", "Priya Nair", contact="+1 415 555 0142")
    add(staff, "repairs", "Jonas Berg", "Hana Sato", "Leila Haddad", "Sam Whitfield")
    tablet = device("tablet")
    page = open_counter(sandbox, tablet, "repairs")
    other = open_counter(sandbox, device("tablet"), "repairs")
    expect(page.get_by_text("maya@example.com")).to_have_count(0)

    page.get_by_label("Your desk").fill("Window 2")
    button(page, "Call next").click()
    expect(page.locator("#announcer")).to_have_text("Called number 1, Maya Okafor.")
    expect(button(page, "No-show number 1")).to_be_disabled()
    other.clock.fast_forward(REFRESH_MS)
    expect(rows(other, "Called")).to_contain_text(["2 people · Window 2"])
    expect(rows(other, "Called")).to_contain_text(["maya@example.com"])
    other.close()

    sandbox.advance(299)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.evaluate("dispatchEvent(new Event('online'))")  # A paused page polls no more.
    expect(rows(page, "Called")).to_contain_text(["0:01 to come"])
    expect(button(page, "No-show number 1")).to_be_disabled()
    sandbox.advance(1)
    page.clock.resume()
    button(page, "Call next").click()
    expect(rows(page, "Called")).to_contain_text(["Time is up", "to come"])
    tablet.check(page, "counter-busy")

    button(page, "No-show number 1").click()
    button(page, "Serve number 2").click()
    expect(rows(page, "Called")).to_have_count(0)
    assert [status for _, status in statuses(staff, "repairs")] == ["waiting"] * 5


def test_a_walk_in_is_added_called_and_served_by_keyboard(sandbox, staff, device):
    tablet = device("tablet")
    page = open_counter(sandbox, tablet, "keys")
    tablet.check(page, "counter-empty")
    keyboard = page.keyboard

    def press(name):
        for _ in range(20):
            if button(page, name).and_(page.locator(":focus")).count():
                return keyboard.press("Enter")
            keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {name}")

    press("Add walk-in")
    keyboard.type("Ada Quinn")
    with page.expect_response("**/keys/tickets"):
        page.clock.fast_forward(REFRESH_MS)
    tablet.check(page, "counter-walk-in")
    with page.expect_request("**/api/qr") as qr_request:
        keyboard.press("Enter")
    expect(page.get_by_role("img", name="QR code for their ticket")).to_be_visible()
    assert ok(sandbox.http.get(qr_request.value.post_data_json["text"]))["holder"] == "Ada Quinn"
    tablet.check(page, "counter-ticket")
    press("Done")

    expect(rows(page, "Waiting")).to_have_count(1)
    press("Call next")
    expect(rows(page, "Called")).to_have_count(1)
    press("Serve")
    expect(page.locator("#toast")).to_have_text("Number 1 is served.")
    assert statuses(staff, "keys") == []


def test_a_call_whose_answer_was_lost_takes_nobody_else_even_after_a_reload(sandbox, staff, device):
    add(staff, "returns", "Ana", "Ben", "Cy")
    tablet = device("tablet")
    page = open_counter(sandbox, tablet, "returns")
    page.get_by_label("Your desk").fill("Window 1")
    lose_next_response(page, "**/call-next/*")
    with tablet.expecting_failures("ERR_FAILED"):
        button(page, "Call next").click()
        expect(button(page, "Retry the call")).to_be_visible()

    page.reload()
    expect(page.get_by_label("Your desk")).to_have_value("Window 1")
    page.get_by_label("Your desk").fill("Window 3")
    button(page, "Retry the call").click()
    expect(page.locator("#announcer")).to_have_text("Called number 1, Ana.")
    assert statuses(staff, "returns") == [("Ana", "called"), ("Ben", "waiting"), ("Cy", "waiting")]

    button(page, "Call next").click()
    expect(rows(page, "Called")).to_contain_text(["Window 1", "Window 3"])


def test_the_second_half_of_a_double_tap_calls_nobody(sandbox, staff, device):
    add(staff, "parcels", "Ana", "Ben")
    page = open_counter(sandbox, device("tablet"), "parcels")
    calls = []
    page.on("request", lambda request: "/call-next/" in request.url and calls.append(request))
    button(page, "Call next").click()
    expect(button(page, "Call next")).to_contain_text("Ben")
    expect(button(page, "Call next")).not_to_have_attribute("aria-busy", "true")

    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    button(page, "Close queue").click()
    expect(button(page, "Open queue")).to_be_visible()
    assert len(calls) == 1


def test_a_retried_walk_in_is_added_once_and_does_not_hold_up_the_next(sandbox, staff, device):
    tablet = device("tablet")
    page = open_counter(sandbox, tablet, "photos")

    def add_unanswered(name):
        button(page, "Add walk-in").click()
        page.get_by_label("Name").fill(name)
        page.get_by_label("Phone or email").fill("+1 415 555 0142")
        lose_next_response(page, "**/photos/tickets")
        with tablet.expecting_failures("ERR_FAILED"):
            button(page, "Add to line").click()
            expect(page.get_by_role("alert")).to_contain_text("will not add them twice")

    def expect_number(number):
        expect(page.get_by_role("heading", name=f"Number {number}")).to_be_visible()
        button(page, "Done").click()

    add_unanswered("Ana")
    button(page, "Try again").click()
    expect_number(1)

    add_unanswered("Ben")
    button(page, "Cancel").click()
    button(page, "Add walk-in").click()
    expect(page.get_by_label("Phone or email")).to_have_value("")
    expect(page.get_by_role("dialog")).to_contain_text("Ben may already be in line")
    page.get_by_label("Name").fill("Cy")
    tablet.check(page, "counter-unanswered")
    button(page, "Add to line").click()
    expect_number(3)

    page.reload()
    button(page, "Add walk-in").click()
    button(page, "Finish adding them").click()
    expect_number(2)
    assert [holder for holder, _ in statuses(staff, "photos")] == ["Ana", "Ben", "Cy"]
    expect(page.get_by_text("Full", exact=True)).to_be_visible()


def test_a_refused_walk_in_keeps_the_form_and_a_busy_service_is_not_called_offline(sandbox, device):
    tablet = device("tablet")
    page = open_counter(sandbox, tablet, "keys")
    answers = [(409, "QUEUE_FULL"), (503, "SERVICE_BUSY")]

    def refuse(route):
        if route.request.method != "POST":
            return route.continue_()
        status, code = answers.pop()
        return route.fulfill(status=status, json={"error": code, "message": code})

    page.route("**/keys/tickets", refuse)
    button(page, "Add walk-in").click()
    page.get_by_label("Name").fill("Ben")
    with tablet.expecting_failures("503|409"):
        button(page, "Add to line").click()
        expect(page.get_by_role("alert")).to_contain_text("busy")
        button(page, "Try again").click()
        expect(page.get_by_role("alert")).to_have_text("This queue cannot hold any more people.")
    expect(page.get_by_label("Name")).to_have_value("Ben")


def test_similar_names_are_told_apart_and_one_is_removed(sandbox, staff, device):
    names = [f"Christopher Alexander Montgomery-{end}" for end in ("Anders", "Anderson", "Andrews")]
    add(staff, "phones", *names)
    ok(staff.post("/call-next/phones", json={"desk": "2"}))
    tablet = device("tablet")
    page = open_counter(sandbox, tablet, "phones")
    tablet.check(page, "counter-similar-names")
    page.set_viewport_size({"width": 1024, "height": 768})
    expect(rows(page, "Called")).to_contain_text(["1 person · Desk 2"])
    assert not page.locator(".counter-name, .counter-next").evaluate_all(IS_CUT_OFF)

    button(page, "Remove number 2").click()
    button(page, "Keep them in line").click()
    button(page, "Remove number 3").click()
    expect(page.get_by_role("dialog")).to_contain_text(names[2])
    button(page, "Yes, remove").click()
    expect(page.locator("#toast")).to_have_text("Number 3 is removed.")
    assert statuses(staff, "phones") == [(names[0], "called"), (names[1], "waiting")]


def test_a_closed_queue_keeps_its_people_and_shows_any_name_as_text(sandbox, staff, device):
    add(staff, "awkward", *AWKWARD_NAMES[::-1], *AWKWARD_NAMES[::-1], contact=AWKWARD_NAMES[-1])
    for _ in AWKWARD_NAMES:
        ok(staff.post("/call-next/awkward", json={"desk": AWKWARD_NAMES[0]}))
    phone = device("phone")
    page = open_counter(sandbox, phone, "awkward")

    button(page, "Close queue").click()
    expect(page.get_by_text("Closed", exact=True)).to_be_visible()
    assert not ok(sandbox.http.get("/queues/awkward"))["open"]
    for section in ("Called", "Waiting"):
        expect(rows(page, section)).to_contain_text(AWKWARD_NAMES[::-1])
    expect(page.get_by_role("link", name="Wall board")).to_have_attribute("href", "/board/awkward")
    phone.check(page, "counter-awkward")

    button(page, "Open queue").click()
    expect(page.get_by_text("Open", exact=True)).to_be_visible()
    assert ok(sandbox.http.get("/queues/awkward"))["open"]


def test_refunds_that_need_a_person_are_paged_and_each_can_be_retried(sandbox, device):
    now = sandbox.advance(0)

    def debt(id, status, since=now, note=None):
        return DebtRow(
            id=id,
            status=status,
            amount="$0.01",
            network="base-sepolia",
            wallet="0x" + "ab12" * 10,
            ticket_id="tkt_1",
            ticket_number=7,
            queue_id="keys",
            since=since,
            transaction=None,
            may_have_been_sent=status == "failed",
            note=note,
            explanation="The refund wallet is not set up.",
        )

    debts = [
        debt("stuck", "pending", since="2030-06-01T14:00:00Z"),
        debt("failed", "failed", note="REFUND_KEY_SECRET is not set."),
        debt("fresh", "pending"),
    ]

    def listing(route):
        if "cursor=second" in route.request.url:
            page = Debts(refunds=[debt("last", "owed")], next_cursor=None)
        else:
            page = Debts(refunds=debts, next_cursor="second")
        route.fulfill(json=page.model_dump(mode="json"))

    def retry(route):
        debts[1] = debt("failed", "pending")
        route.fulfill(json=debts[1].model_dump(mode="json"))

    tablet = device("tablet")
    tablet.context.route("**/refunds?limit=*", listing)
    tablet.context.route("**/refunds/failed/retry", retry)
    page = open_counter(sandbox, tablet, "keys")
    expect(rows(page, "Refunds")).to_have_count(2)
    expect(rows(page, "Refunds")).to_contain_text(["Being sent", "It may have been sent."])
    expect(rows(page, "Refunds").first).to_contain_text("Number 7 · Key cutting")
    expect(page.locator("main")).not_to_contain_text("REFUND_KEY_SECRET")
    button(page, "Retry").scroll_into_view_if_needed()
    tablet.check(page, "counter-refunds")

    button(page, "Retry").click()
    expect(rows(page, "Refunds")).to_contain_text(["Being sent", "Being sent"])

    button(page, "More refunds").click()
    expect(rows(page, "Refunds")).to_contain_text(["Owed"])
    expect(button(page, "More refunds")).to_have_count(0)
    button(page, "Previous refunds").click()
    expect(rows(page, "Refunds")).to_have_count(2)


def test_staff_are_told_that_a_called_guest_opted_out_of_texts(sandbox, staff, device):
    ok(sandbox.reply_by_text("+14155550177", "STOP"))
    add(staff, "shoes", "Maya Okafor", contact="+1 415 555 0177")
    tablet = device("tablet")
    page = open_counter(sandbox, tablet, "shoes")
    button(page, "Call").click()
    expect(rows(page, "Called")).to_have_count(1)
    sandbox.sweep()
    page.clock.run_for(REFRESH_MS)
    expect(rows(page, "Called")).to_contain_text("No text sent: guest opted out")
    tablet.check(page, "counter-opted-out")


def test_a_barber_calls_the_wrong_customer_puts_them_back_and_shows_their_code(
    sandbox, staff, device
):
    add(staff, "barber", "Maya Okafor", "Tomás Rivera", "Priya Nair")
    tablet = device("tablet")
    page = open_counter(sandbox, tablet, "barber")
    page.get_by_label("Your desk").fill("Chair 1")

    with page.expect_request("**/api/qr") as drawn:
        button(page, "More number 3").click()
    expect(page.get_by_role("img", name="QR code for their ticket")).to_be_visible()
    link = drawn.value.post_data_json["text"]
    assert ok(sandbox.http.get(link))["holder"] == "Priya Nair"
    tablet.check(page, "counter-chosen")
    button(page, "Call now").click()
    expect(rows(page, "Called")).to_contain_text(["Priya Nair1 person · Chair 1"])
    phone = device("phone").open(link)
    expect(phone.get_by_text("Chair 1").first).to_be_visible()

    button(page, "More number 3").click()
    button(page, "Put back in line").click()
    expect(rows(page, "Waiting")).to_contain_text(["Maya", "Tomás", "Priya"])
    phone.evaluate("dispatchEvent(new Event('online'))")
    expect(phone.locator("main").get_by_text("Chair 1")).to_have_count(0)

    button(page, "Call next").click()
    expect(rows(page, "Called")).to_contain_text(["Maya"])
    sandbox.advance(10 * 60)
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(rows(page, "Called")).to_contain_text(["Called 10 min ago"])
    expect(page.get_by_text("About 80 min for a newcomer")).to_be_visible()
    tablet.check(page, "counter-live")
    in_chair = ok(staff.get("/queues/barber/tickets"))["tickets"][-1]["ticketId"]
    theirs = device("phone").open(ok(staff.get(f"/tickets/{in_chair}"))["positionUrl"])
    expect(theirs.get_by_text("If you are not being served yet")).to_be_visible()


def test_a_ticket_that_another_desk_has_called_is_not_called_again(sandbox, staff, device):
    add(staff, "watches", "Maya Okafor", "Tomás Rivera")
    tablet = device("tablet")
    page = open_counter(sandbox, tablet, "watches")
    button(page, "More number 1").click()
    ok(staff.post("/call-next/watches"))

    with tablet.expecting_failures("409"):
        button(page, "Call now").click()
        expect(page.get_by_text("That ticket has already been called.")).to_be_visible()

    assert statuses(staff, "watches") == [("Maya Okafor", "called"), ("Tomás Rivera", "waiting")]


def test_a_day_of_serving_and_cancelling_out_of_turn_is_reported(sandbox, staff, device):
    add(staff, "tailor", "Maya Okafor", "Tomás Rivera", "Priya Nair")
    ok(staff.post("/call-next/tailor"))
    sandbox.advance(8 * 60)
    tablet = device("tablet")
    page = open_counter(sandbox, tablet, "tailor")

    button(page, "More number 3").click()
    button(page, "Serve now").click()
    button(page, "Yes, they are served").click()
    button(page, "More number 1").click()
    button(page, "Cancel ticket").click()
    button(page, "Yes, cancel it").click()
    expect(rows(page, "Called")).to_have_count(0)

    button(page, "Report").click()
    report = page.get_by_role("dialog", name="Report")
    expect(report).to_contain_text("Joined3Served1Left0No-shows0Removed1Timed out0Still open1")
    expect(report).to_contain_text("Longest8 min")
    tablet.check(page, "counter-report")
    with page.expect_download() as download:
        button(page, "Download CSV").click()
    assert download.value.suggested_filename == "tailor-2030-06-01.csv"
    saved = Path(download.value.path()).read_text(encoding="utf-8")
    assert saved.startswith('\ufeff"ticket_id"')
    assert '"Tomás Rivera",1,"open"' in saved

    with tablet.expecting_failures("400"):
        report.get_by_label("Day").fill("2020-01-01")
        expect(report.get_by_role("alert")).to_contain_text("are no longer kept")
    expect(button(page, "Download CSV")).to_be_disabled()
    report.get_by_label("Day").fill("2030-05-31")
    expect(report).to_contain_text("Joined0")
