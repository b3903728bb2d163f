"""Reading a day's tickets and their refunds."""

from datetime import date
from itertools import takewhile
from zoneinfo import ZoneInfo

from stanchion.core.clock import iso
from stanchion.paid_queue.errors import ReportNotReady
from stanchion.paid_queue.rules.line import Line
from stanchion.paid_queue.rules.report import DayReport, Visit, day_bounds
from stanchion.paid_queue.rules.ticket import Ticket
from stanchion.paid_queue.services.queues import QueueService
from stanchion.paid_queue.services.ticket_migration import ticket_migration
from stanchion.paid_queue.store import QueueStore
from stanchion.runtime.locator import Runtime


class ReportService:
    def __init__(self, runtime: Runtime) -> None:
        self._retention = runtime.settings.guest_data_retention
        self._store = runtime.get(QueueStore)
        self._queues = runtime.get(QueueService)
        self._migration = runtime.get(ticket_migration)

    def get(self, queue_id: str, day: date | None) -> DayReport:
        """Without `day`, today's."""
        snapshot = self._queues.snapshot(queue_id)
        zone, now = ZoneInfo(snapshot.venue.timezone), snapshot.now
        day = day or now.astimezone(zone).date()
        start, end = day_bounds(day, zone, now - self._retention)
        self._require_indexed(snapshot.line)
        since_start = self._store.tickets_by_queue.records(queue_id, after=iso(start))
        tickets = [each.as_of(now) for each in takewhile(lambda t: t.joined_at < end, since_start)]
        paid_back = self._ids_with_paid_refund(tickets)
        visits = [Visit(ticket, ticket.id in paid_back) for ticket in tickets]
        return DayReport(queue_id=queue_id, day=day, zone=zone, visits=visits)

    def _require_indexed(self, line: Line) -> None:
        if line.last_sequence and not line.is_indexed and not self._migration.has_scanned_once():
            raise ReportNotReady(retry_after=60)

    def _ids_with_paid_refund(self, tickets: list[Ticket]) -> set[str | None]:
        keys = ({"id": each.payment.id} for each in tickets if each.payment and each.is_refunded)
        return {refund.ticket_id for refund in self._store.refunds.get_many(keys) if refund.is_paid}
