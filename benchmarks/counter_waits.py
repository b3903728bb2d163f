"""Scores the two ways in which a queue can quote its wait, on simulated counters.

The product's own rules make every quote. Each run starts with nothing learned.
"""

import heapq
import math
import random
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import count
from statistics import fmean

from stanchion.paid_queue.config import QueueSpec
from stanchion.paid_queue.rules.line import Line
from stanchion.paid_queue.rules.snapshot import QueueSnapshot
from stanchion.paid_queue.rules.ticket import Ticket, Visitor
from stanchion.paid_queue.rules.venue import Eta, HoldPolicy, Venue

TARGET = 0.3
RUNS, DAYS, OPEN_MINUTES = 40, 5, 9 * 60
LOAD = 0.85
"""Arrivals, as a share of what the servers can do."""
NO_SHOWS, GRACE_MINUTES = 0.05, 5
START = datetime(2030, 6, 3, 9, tzinfo=UTC)
GUEST = Visitor(name="Guest", party=1, contact=None)


@dataclass(frozen=True)
class Scenario:
    name: str
    servers: int
    configured_minutes: int
    real_minutes: float
    spread: float = 0.35
    """The standard deviation of the logarithm of a service time."""
    serves_after: float = math.inf
    """Minutes from the call, for staff who press Serve as the guest sits down."""


SCENARIOS = [
    Scenario("One chair, 30 min as configured", 1, 30, 30),
    Scenario("One chair, 40 min for a configured 30", 1, 30, 40),
    Scenario("One chair, 20 min for a configured 30", 1, 30, 20),
    Scenario("One chair, 30 min, varying twice as much", 1, 30, 30, spread=0.7),
    Scenario("One chair, 30 min, Serve pressed after 1", 1, 30, 30, serves_after=1),
    Scenario("One chair, 30 min, Serve pressed after 5", 1, 30, 30, serves_after=5),
    Scenario("Three chairs, 30 min as configured", 3, 30, 30),
    Scenario("Three chairs, 40 min for a configured 30", 3, 30, 40),
    Scenario("Two desks, 5 min as configured", 2, 5, 5),
    Scenario("Two desks, 7 min for a configured 5", 2, 5, 7),
]


@dataclass
class Errors:
    """Of each called ticket's quote, in minutes."""

    formula: list[float] = field(default_factory=list)
    live: list[float] = field(default_factory=list)

    @property
    def gain(self) -> float:
        return 1 - fmean(self.live) / fmean(self.formula)


class Counter:
    def __init__(self, scenario: Scenario, seed: int, errors: Errors) -> None:
        self._scenario, self._errors = scenario, errors
        self._random = random.Random(f"{scenario.name} {seed}")
        queue = QueueSpec(
            id="counter",
            name="Counter",
            avg_serve_minutes=scenario.configured_minutes,
            parallel_servers=scenario.servers,
            max_length=6 * scenario.servers,
            grace_minutes=GRACE_MINUTES,
            eta=Eta.LIVE,
        ).to_queue(rank=0)
        line = Line(queue_id=queue.id)
        self._snapshot = QueueSnapshot(
            now=START, venue=Venue(), policy=HoldPolicy(), queue=queue, line=line
        )
        self._idle = scenario.servers
        self._tickets: dict[str, Ticket] = {}
        self._events: list[tuple[datetime, int, Callable[[], None]]] = []
        self._order = count()

    def run(self) -> None:
        for minutes in self._arrivals():
            self._after(minutes, self._join)
        while self._events:
            now, _, action = heapq.heappop(self._events)
            self._snapshot = replace(self._snapshot, now=now)
            action()
            while self._idle and self._snapshot.line.waiting:
                self._call()

    def _arrivals(self) -> Iterator[float]:
        rate = LOAD * self._scenario.servers / self._scenario.real_minutes
        for day in range(DAYS):
            minute = 0.0
            while (minute := minute + self._random.expovariate(rate)) < OPEN_MINUTES:
                yield day * 24 * 60 + minute

    def _join(self) -> None:
        if self._snapshot.space_left:
            self._save(self._snapshot.new_ticket(f"tkt_{len(self._tickets)}", GUEST, None))

    def _call(self) -> None:
        snapshot, scenario = self._snapshot, self._scenario
        ticket = snapshot.called(self._tickets[snapshot.next_ticket_id()], desk=None)
        self._save(ticket)
        self._idle -= 1
        waited = (snapshot.now - ticket.joined_at) / timedelta(minutes=1)
        formula = snapshot.queue.formula_minutes(ticket.ahead_at_join)
        self._errors.formula.append(abs(formula - waited))
        self._errors.live.append(abs(ticket.quoted_minutes - waited))
        if self._random.random() < NO_SHOWS:
            minutes = closes_in = float(GRACE_MINUTES)
            close = ticket.marked_no_show
        else:
            location = math.log(scenario.real_minutes) - scenario.spread**2 / 2
            minutes = self._random.lognormvariate(location, scenario.spread)
            closes_in, close = min(minutes, scenario.serves_after), ticket.served
        self._after(closes_in, lambda: self._save(close(self._snapshot.now)))
        self._after(minutes, self._free_server)

    def _free_server(self) -> None:
        self._idle += 1

    def _save(self, ticket: Ticket) -> None:
        self._tickets[ticket.id] = ticket
        self._snapshot = replace(self._snapshot, line=self._snapshot.line_after(ticket))

    def _after(self, minutes: float, action: Callable[[], None]) -> None:
        at = self._snapshot.now + timedelta(minutes=minutes)
        heapq.heappush(self._events, (at, next(self._order), action))


def score(scenario: Scenario, runs: int = RUNS) -> Errors:
    errors = Errors()
    for seed in range(runs):
        Counter(scenario, seed, errors).run()
    return errors


def main() -> None:
    print("| Counter | Tickets | Formula | Live | Less error |\n|---|--:|--:|--:|--:|")
    gains = []
    for scenario in SCENARIOS:
        errors = score(scenario)
        gains.append(errors.gain)
        print(
            f"| {scenario.name} | {len(errors.live):,} | {fmean(errors.formula):.1f} "
            f"| {fmean(errors.live):.1f} | {errors.gain:.0%} |"
        )
    print(f"\nOver these counters, live quotes have {fmean(gains):.0%} less error.")
    if fmean(gains) < TARGET:
        sys.exit(f"The target is {TARGET:.0%}.")


if __name__ == "__main__":
    main()
