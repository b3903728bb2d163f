"""The sweep that closes and refunds lapsed tickets, announces hours, and lists older tickets."""

from stanchion.paid_queue.services.closing import ClosingService
from stanchion.paid_queue.services.queues import QueueService
from stanchion.paid_queue.services.ticket_migration import ticket_migration
from stanchion.paid_queue.store import QueueStore
from stanchion.runtime.jobs import Counts, process_each
from stanchion.runtime.locator import Runtime


def sweep_queues(runtime: Runtime) -> Counts:
    queues, closing = runtime.get(QueueService), runtime.get(ClosingService)

    def lapse(ticket_id: str) -> Counts:
        return Counts(TicketsLapsed=queues.store_lapse(ticket_id))

    def check_hours(queue_id: str) -> Counts:
        closing.check(queue_id)
        return Counts(HoursChecked=1)

    lapsed = process_each(runtime.get(QueueStore).tickets.due_ids(runtime.clock()), lapse)
    checked = process_each(closing.due_ids(), check_hours)
    return lapsed + checked + Counts(TicketsIndexed=runtime.get(ticket_migration).advance())
