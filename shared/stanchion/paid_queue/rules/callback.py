"""Telling a ticket's holder, at a URL that its join named.

Anyone can name any URL, so a callback makes few attempts and repeats nothing that a guest typed.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from stanchion.core.records import Record

RETRY_DELAYS = (timedelta(seconds=30), timedelta(minutes=2))
"""Each is longer than the worker can run, so the wait for a retry is also an attempt's lease."""
KEPT_FOR = timedelta(days=1)


class CallbackType(StrEnum):
    CALLED = "ticket.called"
    PUT_BACK = "ticket.put_back"
    CLOSED = "ticket.closed"
    REFUND_PAID = "refund.paid"


@dataclass(frozen=True, kw_only=True)
class Callback(Record):
    """The URL and the secret stay on the ticket, so erasing them there stops every callback."""

    id: str
    type: CallbackType
    ticket_id: str
    created_at: datetime
    data: dict[str, Any]
    due_at: datetime | None
    attempts: int = 0

    def is_due(self, now: datetime) -> bool:
        return self.due_at is not None and self.due_at <= now

    def attempted(self, now: datetime) -> "Callback":
        """Stored before the POST, so that a worker which is cut off has still used an attempt."""
        has_retry = self.attempts < len(RETRY_DELAYS)
        due_at = now + RETRY_DELAYS[self.attempts] if has_retry else None
        return replace(self, attempts=self.attempts + 1, due_at=due_at)

    def finished(self) -> "Callback":
        return replace(self, due_at=None)
