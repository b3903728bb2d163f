"""Adding the tickets that an earlier release stored to their queues' lists."""

from stanchion.paid_queue.rules.ticket import Ticket
from stanchion.paid_queue.store import QueueStore, index_place
from stanchion.runtime.locator import Runtime
from stanchion.store.index_migration import IndexMigration


def ticket_migration(runtime: Runtime) -> IndexMigration[Ticket]:
    store = runtime.get(QueueStore)

    def add_missing(tickets: list[Ticket]) -> int:
        listed = store.tickets_by_queue.ids_at(map(index_place, tickets))
        writes = [store.index_ticket_write(each) for each in tickets if each.id not in listed]
        store.commit(*writes)
        return len(writes)

    return IndexMigration(
        clock=runtime.clock,
        progress=store.ticket_migrations,
        records=store.tickets,
        add_missing=add_missing,
    )
