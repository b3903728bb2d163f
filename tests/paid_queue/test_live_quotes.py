from statistics import fmean

import pytest

from benchmarks.counter_waits import SCENARIOS, TARGET, score
from stanchion.config.errors import ConfigError
from stanchion.config.loader import parse_config
from stanchion.config.planner import plan
from stanchion.paid_queue.rules.servers import TurnTimes
from stanchion.paid_queue.store import QueueStore
from tests.support.counter import Counter
from tests.support.stack import ok

CHAIR = """
[[queues]]
id = "chair"
name = "Chair"
avg_serve_minutes = {minutes}
parallel_servers = {servers}
eta = "{eta}"
"""


class Barber(Counter):
    def __init__(self, stack, **settings):
        super().__init__(stack, price="$0")
        self.settings = {"minutes": 30, "servers": 1, "eta": "live"}
        self.change(**settings)

    def change(self, **settings):
        self.settings |= settings
        plan(self.stack.runtime, parse_config(CHAIR.format(**self.settings), "a test")).store()

    def add(self):
        return ok(self.operator.post("/queues/chair/tickets", json={"name": "Guest"}))

    def call(self):
        return ok(self.operator.post("/call-next/chair"))["called"]

    def seat(self):
        self.add()
        return self.call()

    def close(self, ticket, how="serve", after=0):
        self.stack.advance(minutes=after)
        ok(self.operator.post(f"/{how}/{ticket['ticketId']}"))

    def summary(self):
        return ok(self.stack.http.get("/queues"))["queues"][1]

    @property
    def wait(self):
        return self.summary()["estimatedWaitMinutes"]

    @property
    def learned(self):
        return self.summary()["liveServeMinutes"]


@pytest.fixture
def barber(stack):
    return Barber(stack)


def test_a_chair_that_has_just_been_taken_counts_until_it_is_free(barber, stack):
    assert barber.wait == 0
    seated = barber.seat()

    following, last = barber.add(), barber.add()
    assert (following["eta"]["minutes"], last["eta"]["minutes"]) == (30, 60)
    assert last["eta"]["basis"] == "1 ahead, 1 being served, 1 server(s), ~30 min each"
    assert following["refundClaim"]["claimableAfter"] == stack.at(minutes=60)

    stack.advance(minutes=10)
    assert ok(stack.http.get(following["positionUrl"]))["eta"]["minutes"] == 20
    barber.close(seated, after=20)
    assert ok(stack.http.get(following["positionUrl"]))["eta"]["minutes"] == 0


def test_the_formula_is_the_default_and_live_quotes_know_what_it_saw(stack):
    barber = Barber(stack, eta="formula")
    for _ in range(5):
        barber.close(barber.seat(), after=20)
    barber.seat()

    assert ok(stack.http.get("/queues"))["queues"][0]["eta"] == "formula"
    assert (barber.wait, barber.learned) == (0, None)
    barber.change(eta="live")
    assert barber.wait == 20


def test_each_guest_is_quoted_the_chair_that_is_free_first(stack):
    barber = Barber(stack, servers=2)
    barber.seat()
    assert barber.wait == 0
    stack.advance(minutes=10)
    barber.seat()
    assert [barber.add()["eta"]["minutes"] for _ in range(4)] == [20, 30, 50, 60]


def test_a_cut_that_runs_over_still_counts_but_a_forgotten_ticket_does_not(barber, stack):
    barber.seat()
    stack.advance(minutes=45)
    assert barber.wait == 6
    stack.advance(minutes=45)
    assert barber.wait == 0


@pytest.mark.parametrize("real", [10, 50])
def test_five_tickets_teach_the_real_service_time(barber, real):
    barber.close(barber.seat(), after=real)
    assert barber.learned == 30 + (real - 30) / 5
    for _ in range(4):
        barber.close(barber.seat(), after=real)
    barber.seat()
    assert barber.wait == real


def test_a_clerk_who_presses_serve_as_the_guest_sits_down_is_learned_too(barber, stack):
    barber.add()
    for _ in range(6):
        barber.add()
        barber.close(barber.call(), after=1)
        stack.advance(minutes=19)
    barber.close(barber.call(), after=1)
    assert (round(barber.learned), barber.wait) == (21, 19)


@pytest.mark.parametrize("minutes", [None, 0.1, 4], ids=["uncalled", "at once", "on sitting down"])
def test_serving_on_arrival_in_a_quiet_shop_still_takes_the_chair(barber, stack, minutes):
    for _ in range(3):
        stack.advance(hours=1)
        barber.close(barber.seat() if minutes else barber.add(), after=minutes or 0)
    assert (barber.learned, barber.wait) == (30, round(30 - (minutes or 0)))

    mistaken = barber.seat()
    barber.close(mistaken, "put-back")
    barber.close(mistaken, "remove")
    assert barber.wait == round(30 - (minutes or 0))

    for _ in range(3):
        stack.advance(hours=1)
        barber.close(barber.seat(), after=30)
    assert (barber.learned, barber.wait) == (30, 0)


def test_a_lunch_fades_and_never_makes_an_empty_shop_wait(barber, stack):
    in_chair, _ = barber.seat(), barber.add()
    barber.close(in_chair, after=30)
    stack.advance(hours=2)
    barber.close(barber.call(), after=30)
    assert (barber.learned, barber.wait) == (42, 0)
    for _ in range(10):
        stack.advance(hours=1)
        barber.close(barber.seat(), after=30)
    assert barber.learned == 35


def test_old_turns_fade():
    times = TurnTimes(configured=30)
    for minutes in [30] * 1000 + [20] * 60:
        times = times.with_turn(minutes, 0)
    assert round(times.turn) == 21


def test_a_chair_that_nobody_works_at_lengthens_the_turns_to_match(stack):
    barber = Barber(stack, servers=2)
    barber.add(), barber.add()
    for _ in range(20):
        barber.add()
        barber.close(barber.call(), after=30)
    assert 55 <= barber.learned <= 60


def test_wrong_calls_that_are_put_back_leave_the_chair_taken(barber, stack):
    barber.seat()
    stack.advance(minutes=2)
    mistakes = [barber.seat() for _ in range(4)]
    assert barber.wait == 28 + 4 * 30
    for ticket in mistakes:
        barber.close(ticket, "put-back")
    assert barber.wait == 28 + 4 * 30


def test_serving_someone_beside_the_chair_does_not_restart_its_turn(barber, stack):
    barber.seat()
    stack.advance(minutes=10)
    barber.close(barber.add())
    assert barber.wait == 20
    barber.close(barber.seat(), after=5)
    assert barber.wait == round(barber.learned) - 15


@pytest.mark.parametrize(("servers", "kept"), [(1, 11), (51, 0)])
def test_the_line_keeps_few_calls(stack, servers, kept):
    barber = Barber(stack, servers=servers, eta="formula")
    for _ in range(13):
        barber.seat()
    line = stack.runtime.get(QueueStore).lines.get(queue_id="chair")
    assert len(line.servers.turns) == kept


def test_calling_the_next_guest_ahead_of_time_does_not_lengthen_a_turn(barber):
    in_chair = barber.seat()
    for _ in range(5):
        on_deck = barber.seat()
        barber.close(in_chair, after=20)
        in_chair = on_deck
    barber.seat()
    assert (barber.learned, barber.wait) == (20, 40)


def test_an_empty_shop_is_no_part_of_a_turn(barber, stack):
    for _ in range(5):
        barber.close(barber.seat(), after=30)
        stack.advance(hours=2)
    assert barber.learned == 30


@pytest.mark.parametrize("how", ["no-show", "cancel", "put-back"])
def test_a_call_that_served_nobody_frees_the_chair_and_teaches_nothing(barber, how):
    ticket = barber.seat()
    barber.close(ticket, how, after=6)
    assert (barber.learned, barber.wait) == (30, 30 if how == "put-back" else 0)


def test_clearing_the_list_teaches_nothing(barber):
    for ticket in [barber.add() for _ in range(6)]:
        barber.close(ticket, after=0.05)
    assert (barber.learned, barber.wait) == (30, 0)


def test_a_ticket_that_is_closed_hours_late_counts_as_three_turns(barber):
    barber.close(barber.seat(), after=120)
    assert barber.learned == 30 + (90 - 30) / 5


def test_a_new_average_starts_the_learning_again_and_keeps_the_chair_taken(barber):
    for _ in range(5):
        barber.close(barber.seat(), after=10)
    barber.seat()
    barber.change(minutes=45)
    assert barber.wait == 45


def test_a_retried_join_gets_the_quote_that_it_was_given(barber, stack):
    seated = barber.seat()
    key = {"idempotency-key": "a-key"}
    ticket = ok(barber.try_join(key, queue="chair"))
    barber.close(seated, after=10)
    assert ok(barber.try_join(key, queue="chair")) == ticket


def test_live_quotes_are_for_fifty_servers_at_most(barber):
    barber.change(servers=50)
    with pytest.raises(ConfigError, match="parallel_servers of at most 50"):
        barber.change(servers=51)


def test_a_short_run_of_the_benchmark_meets_its_target():
    assert fmean(score(each, runs=2).gain for each in SCENARIOS) >= TARGET
