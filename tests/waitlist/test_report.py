"""The report over several days and locations."""

import csv
import io
from datetime import date, datetime

import pytest

from stanchion.waitlist.rules import report_days
from stanchion.waitlist.rules.report_days import DayRange
from stanchion.web import responses
from tests.retirement.retiring import retire
from tests.support.restaurant import Restaurant, refusal
from tests.support.stack import ok
from tests.waitlist.steps import add_closed_entries, try_edit
from tests.waitlist.test_cost import cost_of_reading

RELEASED_COLUMNS = (
    "arrived_at,name,party_size,outcome,covers,walk_away,no_show,quoted_min,quoted_max,"
    "waited_minutes,against_quote"
)
WEEKEND = {"from": "2030-06-01", "to": "2030-06-03"}


def rows(response):
    assert response.status_code == 200, response.text
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def pick(rows, *names):
    return [tuple(row[name] for name in names) for row in rows]


def ask(restaurant, path, query):
    return restaurant.host.get(f"/v1/locations/{restaurant.id}/{path}", params=query)


def test_a_range_is_added_up_whole_by_day_and_by_the_hour_of_arrival(stack, harbor):
    stack.now = datetime.fromisoformat("2030-06-01T19:50-04:00")
    first = ok(try_edit(harbor, harbor.join(2), quoted_wait={"min": 10, "max": 20, "likely": 12}))
    stack.advance(minutes=30)
    booking_id = harbor.act("seat_at", first, table_ids=["t1", "t2"])["booking_id"]
    stack.advance(minutes=45)
    ok(harbor.host.post(f"/v1/bookings/{booking_id}/complete"))
    stack.now = datetime.fromisoformat("2030-06-02T00:30-04:00")
    harbor.act("cancel", harbor.join())
    stack.now = datetime.fromisoformat("2030-06-03T19:00-04:00")
    second = harbor.join(4)
    stack.advance(minutes=10)
    harbor.act("seat", second)
    stack.advance(days=1)
    ok(harbor.post("walk_ins", party_size=5), 201)

    report = harbor.get("report", **WEEKEND)
    assert pick([report], "from", "to", "service_day") == [(*WEEKEND.values(), "2030-06-01")]
    figures = ("covers", "walk_aways", "mean_waited_minutes", "mean_turn_minutes")
    assert pick([report], *figures) == [(6, 1, 20, 45)]
    assert pick(report["by_day"], "service_day", *figures) == [
        ("2030-06-01", 2, 1, 30, 45),
        ("2030-06-02", 0, 0, None, None),
        ("2030-06-03", 4, 0, 10, None),
    ]
    assert pick(report["by_hour"], "hour", *figures) == [(19, 6, 0, 20, 45), (0, 0, 1, None, None)]
    assert pick(report["by_day"][:1], "mean_quoted_minutes", "over_quote") == [(15, 1)]
    assert report["by_day"][0]["mean_likely_minutes"] == report["parties"][0]["quoted_likely"] == 12

    response = ask(harbor, "report.csv", {"from": "2030-06-01"})
    assert "harbor-2030-06-01-to-2030-06-04.csv" in response.headers["content-disposition"]
    table = rows(response)
    assert ",".join(table[0]).startswith(RELEASED_COLUMNS)
    assert pick(table, "service_day", "table_ids", "source", "turn_minutes") == [
        ("2030-06-01", "t1+t2", "app", "45.0"),
        ("2030-06-01", "", "app", ""),
        ("2030-06-03", "t3", "app", ""),
        ("2030-06-04", "t4", "walk_in", ""),
    ]


@pytest.mark.parametrize(
    ("first", "last", "days"),
    [(None, None, [10]), (8, None, [8, 9, 10]), (12, None, [12]), (None, 8, [8]), (3, 4, [3, 4])],
)
def test_a_missing_end_of_the_range_is_filled_in(first, last, days):
    asked = DayRange(first and date(2030, 6, first), last and date(2030, 6, last))
    assert [each.day for each in asked.days(today=date(2030, 6, 10))] == days


def test_a_range_that_cannot_be_answered_says_why(harbor):
    assert len(harbor.get("report", **{"from": "2030-05-02", "to": "2030-06-01"})["by_day"]) == 31
    for query, cause in (
        ({"from": "2030-06-02", "to": "2030-06-01"}, "to: 2030-06-01 is before"),
        ({"from": "2030-05-01"}, "32 days, and a report covers at most 31"),
        ({"from": "0001-01-01", "to": "9999-12-31"}, "at most 31"),
        ({"day": "2030-06-01", "to": "2030-06-01"}, "day: give either"),
        ({"from": "20300601"}, "from: must be a date like"),
    ):
        for path in ("report", "report.csv"):
            response = ask(harbor, path, query)
            assert refusal(response) == (400, "invalid_request")
            assert cause in response.json()["message"]


def test_a_day_past_retention_is_not_shown_as_a_day_without_guests(stack, harbor):
    for _ in range(2):
        ok(harbor.post("walk_ins", party_size=2), 201)
        stack.advance(days=1)
    stack.now = datetime.fromisoformat("2030-08-31T03:59-04:00")
    assert harbor.get("report", **WEEKEND)["expired_days"] == []
    stack.advance(minutes=1)
    report = harbor.get("report", **WEEKEND)
    assert (report["expired_days"], report["covers"]) == (["2030-06-01"], 2)
    assert pick(report["by_day"], "service_day", "covers") == [("2030-06-02", 2), ("2030-06-03", 0)]
    assert "before 2030-06-02 are past" in ask(harbor, "report.csv", WEEKEND).json()["message"]
    assert rows(ask(harbor, "report.csv", {"day": "2030-06-01"})) == []


def test_one_spreadsheet_covers_the_granted_locations_each_in_its_own_zone(stack, harbor):
    soho, other = Restaurant(stack, "soho", timezone="Europe/London"), Restaurant(stack, "other")
    Restaurant(stack, "managed", managed_by="Maple")
    stack.now = datetime.fromisoformat("2030-06-02T05:00Z")
    for restaurant in (harbor, soho, other):
        restaurant.join()
    group = stack.client(stack.key("group", locations=["harbor", "soho", "managed"]))

    def export(**query):
        return group.get("/v1/report.csv", params=query)

    assert pick(rows(export(**WEEKEND)), "location_id", "service_day", "arrived_at") == [
        ("harbor", "2030-06-01", "2030-06-02 01:00-04:00"),
        ("soho", "2030-06-02", "2030-06-02 06:00+01:00"),
    ]
    assert len(rows(export())) == 2
    assert pick(rows(export(locations="soho, soho,")), "location_id") == [("soho",)]
    assert refusal(export(locations="soho,other")) == (404, "not_found")
    assert refusal(export(location="soho")) == (400, "invalid_request")


@pytest.mark.parametrize(
    ("module", "limit", "value", "cause"),
    [
        (report_days, "MAX_PARTIES", 1, "at most 1 parties"),
        (report_days, "MAX_DAYS_OF_ALL_LOCATIONS", 2, "3 days over all locations"),
        (responses, "MAX_ESCAPED_BYTES", 300, "over 6 MB"),
    ],
)
def test_a_report_that_is_too_large_is_refused(harbor, monkeypatch, module, limit, value, cause):
    harbor.join()
    ok(harbor.post("walk_ins", party_size=2), 201)
    monkeypatch.setattr(module, limit, value)
    for path in ("report", "report.csv"):
        assert cause in ask(harbor, path, WEEKEND).json()["message"]


def test_a_report_stops_reading_once_it_has_too_many_parties(stack, harbor, monkeypatch):
    add_closed_entries(harbor, 250)
    monkeypatch.setattr(report_days, "MAX_PARTIES", 99)
    operations = []

    def note(call, send):
        operations.append(call.operation)
        return send()

    with stack.wire.intercepting(note):
        assert ask(harbor, "report", WEEKEND).status_code == 400
    assert operations.count("Query") == 1


def test_a_report_reads_no_text_of_a_party_that_has_left_the_line(harbor):
    harbor.act("seat", harbor.act("notify", harbor.join()))
    _, items = cost_of_reading(harbor, "report")
    kinds = {item["pk"]["S"].partition("#")[0] for item in items}
    assert "party" in kinds
    assert "text" not in kinds


def test_the_groups_spreadsheet_keeps_the_days_of_a_location_retired_since(stack, harbor):
    harbor.act("cancel", harbor.join())
    retire(stack, "location", harbor.id)
    assert [row["location_id"] for row in rows(harbor.host.get("/v1/report.csv"))] == ["harbor"]
