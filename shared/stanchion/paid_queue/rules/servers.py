"""What a queue's servers are doing, how long their turns take, and the wait that follows.

A turn is a ticket's service, from its call until it is served, and the changeover before it, since
that server's last ticket was served. Staff who press Serve as a guest sits down have a short
service and a long changeover.
"""

import heapq
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from statistics import median

from stanchion.paid_queue.rules.ticket import Status, Ticket
from stanchion.paid_queue.rules.venue import Queue

MAX_LIVE_SERVERS = 50
MAX_CALLED_AHEAD = 10
"""Each server and each call takes room in the queue's line, which every poll reads."""
TURNS_TO_TRUST = 5
TURNS_REMEMBERED = 30
SHORTEST_TURN_MINUTES = 0.25
"""Anything quicker is staff clearing the list."""
LONGEST_TURN = 3
"""In usual turns. Anything slower is likely to be a break, or a ticket that nobody closed."""
SERVED_ON_ARRIVAL = 0.15
"""Of the configured time. A shorter service means that Serve was pressed as the work began."""
LEAST_REMAINING = 0.2
"""In usual services. Someone who runs over is not about to finish at every moment."""


@dataclass(frozen=True, kw_only=True)
class TurnTimes:
    """What has been learned, in minutes."""

    configured: int = 0
    """The `avg_serve_minutes` that it started from."""
    count: int = 0
    mean: float = 0
    changeovers: tuple[float, ...] = ()

    @property
    def turn(self) -> float:
        return self.configured + (self.mean - self.configured) * min(1, self.count / TURNS_TO_TRUST)

    @property
    def changeover(self) -> float:
        """A median of the last few, so that one lunch does not count and a new habit soon does."""
        return min(self.turn, median((*self.changeovers, *[0] * TURNS_TO_TRUST)[:TURNS_TO_TRUST]))

    def with_turn(self, service: float, changeover: float | None) -> "TurnTimes":
        """A changeover is seen only while someone waits, and is otherwise guessed."""
        if changeover is None:
            changeover = self.turn - service if self._is_served_on_arrival(service) else 0
        if (turn := min(service + changeover, LONGEST_TURN * self.turn)) < SHORTEST_TURN_MINUTES:
            return self
        count = min(self.count + 1, TURNS_REMEMBERED)
        return replace(
            self,
            count=count,
            mean=round(self.mean + (turn - self.mean) / count, 3),
            changeovers=(round(max(0, changeover), 2), *self.changeovers)[:TURNS_TO_TRUST],
        )

    def _is_served_on_arrival(self, service: float) -> bool:
        """It is very short, or it is short and a recent changeover was longer."""
        is_like_recent = service < min(self.turn / 2, max(self.changeovers, default=0))
        return is_like_recent or service < self.configured * SERVED_ON_ARRIVAL


@dataclass(frozen=True)
class Turn:
    ticket_id: str
    started_at: datetime
    idle_since: datetime | None = None
    """When its server finished the ticket before, if that is known."""


@dataclass(frozen=True, kw_only=True)
class Servers:
    turns: tuple[Turn, ...] = ()
    """The open calls, oldest first. Those beyond the number of servers were made ahead of time."""
    idle_since: tuple[datetime, ...] = ()
    """Oldest first. A server that is in neither list is free at once."""
    times: TurnTimes = TurnTimes()

    def as_configured(self, queue: Queue) -> "Servers":
        """A new `avg_serve_minutes` says that the work has changed, so learning starts again."""
        if queue.avg_serve_minutes == self.times.configured:
            return self
        return replace(self, times=TurnTimes(configured=queue.avg_serve_minutes))

    def wait_minutes(self, ahead: int, count: int, now: datetime) -> int:
        """Each guest ahead goes to whichever of the `count` servers is free first."""
        turn, changeover = self.times.turn, self.times.changeover
        least = changeover + LEAST_REMAINING * (turn - changeover)
        ages = (_minutes(now - each.started_at) for each in self.turns)
        busy = [max(turn - age, least) for age in ages if age < LONGEST_TURN * turn]
        idle = [max(0, changeover - _minutes(now - since)) for since in reversed(self.idle_since)]
        free_in = sorted([*busy, *idle, *[0.0] * count][:count])
        for _ in range(len(busy[count:]) + ahead):
            heapq.heapreplace(free_in, free_in[0] + turn)
        return round(free_in[0])

    def after(self, changed: Ticket, count: int, now: datetime) -> "Servers":
        if count > MAX_LIVE_SERVERS:
            return Servers()
        turn = next((each for each in self.turns if each.ticket_id == changed.id), None)
        match changed.status:
            case Status.CALLED:
                return self._started(changed, count, now)
            case Status.SERVED if turn:
                return self._finished(turn, changed, count, now)
            case Status.SERVED if changed.called_at is None and len(self.turns) < count:
                return self._started(changed, count, now).after(changed, count, now)
        return self._undone(turn, count) if turn else self

    def _started(self, ticket: Ticket, count: int, now: datetime) -> "Servers":
        # A server that has never been seen goes first. If it is in fact not working, each call then
        # pairs with an earlier finish, and the longer changeovers make up for it.
        is_all_known = len(self.turns) + len(self.idle_since) >= count
        taken = self.idle_since[:1] if is_all_known else ()
        turns = (*self.turns, Turn(ticket.id, now, *taken))[-count - MAX_CALLED_AHEAD :]
        return replace(self, turns=turns, idle_since=self.idle_since[len(taken) :])

    def _finished(self, turn: Turn, ticket: Ticket, count: int, now: datetime) -> "Servers":
        changeover = None
        if turn.idle_since and ticket.joined_at <= turn.idle_since:
            changeover = _minutes(turn.started_at - turn.idle_since)
        times = self.times.with_turn(_minutes(now - turn.started_at), changeover)
        turns = [each for each in self.turns if each is not turn]
        if turn in self.turns[:count] and len(turns) >= count:
            # The first guest who was called ahead of time takes this server now.
            turns[count - 1] = Turn(turns[count - 1].ticket_id, now, now)
        return Servers(turns=tuple(turns), idle_since=self.idle_since, times=times)._freed(
            now, count
        )

    def _undone(self, turn: Turn, count: int) -> "Servers":
        """A call that served nobody leaves its server as it found it."""
        others = replace(self, turns=tuple(each for each in self.turns if each is not turn))
        return others._freed(turn.idle_since, count) if turn.idle_since else others

    def _freed(self, since: datetime, count: int) -> "Servers":
        newest_first = sorted((*self.idle_since, since), reverse=True)
        idle = newest_first[: max(0, count - len(self.turns))]
        return replace(self, idle_since=tuple(reversed(idle)))


def _minutes(duration: timedelta) -> float:
    return duration / timedelta(minutes=1)
