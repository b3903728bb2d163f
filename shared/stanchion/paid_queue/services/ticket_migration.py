"""Adding the tickets that an earlier release stored to their queues' lists."""

from stanchion.paid_queue.rules.ticket import Ticket
from stanchion.paid_queue.store import QueueStore, index_place
from stanchion.runtime.locator import Runtime
from stanchion.store.index_migration import IndexMigration


def ticket_migration(runtime: Runtime) -> IndexMigration[Ticket]:
    store = runtime.get(QueueStore)
    return IndexMigration(
        clock=runtime.clock,
        commit=store.commit,
        progress=store.ticket_migrations,
        records=store.tickets,
        index=store.tickets_by_queue,
        place=index_place,
        add_write=store.index_ticket_write,
    )
