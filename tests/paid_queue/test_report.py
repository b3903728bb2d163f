import csv
import json

import pytest

from stanchion.web import responses
from tests.paid_queue.paid_counter import PRICE, PaidCounter
from tests.support.counter import refusal
from tests.support.older_orders import TABLE
from tests.support.stack import ok


def try_report(counter, suffix="", **query):
    return counter.operator.get(f"/queues/desk/report{suffix}", params=query)


def rows(counter, **query):
    answer = try_report(counter, ".csv", **query)
    assert answer.headers["content-type"].startswith("text/csv"), answer.text
    return list(csv.DictReader(answer.content.decode("utf-8-sig").splitlines()))


def holds(report):
    return {name: (each["count"], each["amount"]) for name, each in report["holds"].items()}


def as_an_earlier_release_stored_it(stack):
    client = stack.runtime.database.client
    for item in stack.items():
        if item["pk"]["S"].startswith("queue-tickets#"):
            client.delete_item(TableName=TABLE, Key={"pk": item["pk"], "sk": item["sk"]})
        elif item["pk"]["S"].startswith("queue-line#"):
            line = json.loads(item["data"]["S"])
            del line["is_indexed"], line["servers"]
            client.put_item(TableName=TABLE, Item=item | {"data": {"S": json.dumps(line)}})


def test_a_day_adds_up_and_agrees_with_the_chain(counter, stack):
    served, absent, leaving, cancelled, claiming, waiting = (counter.buy() for _ in range(6))
    walk_in = ok(counter.try_add())
    stack.advance(minutes=4)
    ok(counter.try_call(served, desk="2"))
    stack.advance(minutes=6)
    ok(counter.try_call(absent))
    stack.advance(minutes=15)
    for how, ticket in [("serve", served), ("no-show", absent), ("serve", walk_in)]:
        ok(counter.try_close(how, ticket))
    ok(counter.try_close("leave", leaving))
    ok(counter.try_close("cancel", cancelled))
    stack.deliver()
    stack.advance(minutes=35)
    ok(counter.try_close("claim", claiming))

    report = ok(try_report(counter))

    counts = {name: value for name, value in report.items() if isinstance(value, int)}
    assert counts == {
        "joined": 7,
        "served": 2,
        "left": 1,
        "cancelled": 1,
        "noShows": 1,
        "timedOut": 1,
        "open": 1,
    }
    assert report["waits"] == {
        "count": 3,
        "mean": 13,
        "median": 10,
        "longest": 25,
        "meanQuoted": 12,
    }
    assert holds(report) == {
        "taken": (6, "$0.06"),
        "returned": (3, "$0.03"),
        "owed": (1, "$0.01"),
        "kept": (1, "$0.01"),
        "held": (1, "$0.01"),
    }
    assert counter.audit() == {"kept": 2 * PRICE, "refunded": 3 * PRICE, "owed": PRICE}
    assert [(row["outcome"], row["hold"], row["waited_minutes"]) for row in rows(counter)] == [
        ("served", "returned", "4.0"),
        ("no-show", "kept", "10.0"),
        ("left", "returned", ""),
        ("cancelled", "returned", ""),
        ("timed-out", "owed", ""),
        ("open", "held", ""),
        ("served", "", "25.0"),
    ]
    assert rows(counter)[5]["ticket_id"] == waiting["ticketId"]


def test_a_day_runs_from_midnight_in_the_venues_zone(stack, fake):
    counter = PaidCounter(stack, fake, venue='timezone = "America/New_York"')
    stack.advance(hours=13, minutes=59)
    counter.buy(name="Late")
    stack.advance(minutes=1)
    counter.buy(name="Early")

    assert ok(try_report(counter))["day"] == "2030-06-02"
    assert [(row["name"], row["joined_at"], row["hold_usd"]) for row in rows(counter)] == [
        ("Early", "2030-06-02 00:00-04:00", "0.01")
    ]
    assert [row["name"] for row in rows(counter, day="2030-06-01")] == ["Late"]
    empty = ok(try_report(counter, day="2030-05-31"))
    assert (empty["joined"], empty["waits"], holds(empty)["taken"]) == (0, None, (0, "$0"))


def test_a_lapse_counts_before_the_sweep_has_stored_it(counter, stack):
    counter.buy()
    stack.advance(hours=3)
    report = ok(try_report(counter))
    assert (report["timedOut"], holds(report)["owed"]) == (1, (1, "$0.01"))


def test_a_name_stays_text_and_a_contact_stays_out(counter):
    counter.buy(name='=HYPERLINK("x"), Zoë', contact="zoe@example.com")
    assert rows(counter)[0]["name"] == '\'=HYPERLINK("x"), Zoë'
    assert "zoe@" not in try_report(counter, ".csv").text


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ({"day": "yesterday"}, "like 2030-06-01"),
        ({"day": "2030-03-03"}, "before 2030-03-04 are no longer kept"),
        ({"day": "0001-01-01"}, "no longer kept"),
        ({"day": "9999-12-31"}, "must not be after"),
        ({"date": "2030-06-01"}, "date"),
    ],
)
def test_a_day_that_cannot_be_reported_whole_is_refused(counter, query, cause):
    answer = try_report(counter, **query)
    assert refusal(answer) == (400, "INVALID_REQUEST")
    assert cause in answer.json()["message"]


def test_a_spreadsheet_too_large_for_one_answer_is_refused(counter, monkeypatch):
    counter.buy()
    monkeypatch.setattr(responses, "MAX_ESCAPED_BYTES", 250)
    assert "over 6 MB" in ok(try_report(counter, ".csv"), 400)["message"]


def test_an_earlier_releases_tickets_are_reported_once_the_sweep_has_listed_them(counter, stack):
    ok(counter.try_close("serve", counter.buy(name="Older")))
    as_an_earlier_release_stored_it(stack)
    counter.buy(name="Newer")

    assert refusal(try_report(counter)) == (503, "REPORT_NOT_READY")
    assert stack.sweep()["TicketsIndexed"] == 1
    assert [row["name"] for row in rows(counter)] == ["Older", "Newer"]
