"""Starting a worker for each outbox item that is due.

The stored item decides what is due. The table's stream only starts its worker sooner than the sweep
would, and a worker that is started twice finds nothing to do the second time.
"""

from collections.abc import Iterable
from datetime import timedelta
from itertools import chain
from typing import Any

from stanchion.delivery.store import DeliveryStore
from stanchion.runtime.jobs import Counts, process_in_threads
from stanchion.runtime.locator import Runtime
from stanchion.runtime.workers import STARTS_AT_ONCE, WorkerInvoker
from stanchion.store.due import index_keys, to_milliseconds

WORKER_FOR = {
    "text": "send_text",
    "notice": "fan_out_notice",
    "refund": "pay_refund",
    "delivery": "send_webhook",
    "callback": "send_callback",
}
"""The worker for each kind of item, in the order in which the sweep starts them."""
RELAYED_KEYS = [key for kind in WORKER_FOR for key in index_keys(kind)]
"""The keys of the due index that the stream's filter lets through."""
CLOCK_SKEW = timedelta(seconds=1)


def relay_outbox(runtime: Runtime, event: dict[str, Any]) -> Counts:
    """Never fails a batch, which would block the stream's shard. The sweep finds what is missed."""
    items = [record["dynamodb"].get("NewImage", {}) for record in event["Records"]]
    due_by_ms = to_milliseconds(runtime.clock() + CLOCK_SKEW)
    due = [
        item["pk"]["S"]
        for item in items
        if item.get("due_kind", {}).get("S") in RELAYED_KEYS
        and int(item["due_at"]["N"]) <= due_by_ms
    ]
    return _start_workers(runtime, due, "OutboxRelayed")


def sweep_outbox(runtime: Runtime) -> Counts:
    """Also reports how late the oldest item is. One that is leased or awaits a retry is not due."""
    store, now = runtime.get(DeliveryStore), runtime.clock()
    counts = Counts()
    for kind in WORKER_FOR:
        due = store.due_by(kind, now)
        if oldest := next(due, None):
            partitions = (f"{kind}#{each.id}" for each in chain([oldest], due))
            counts += _start_workers(runtime, partitions, "OutboxSwept")
            age = (to_milliseconds(now) - oldest.milliseconds) // 1000
            counts |= Counts({"OutboxAgeSeconds": age})  # The union keeps the greater.
    return counts


def _start_workers(runtime: Runtime, partitions: Iterable[str], metric: str) -> Counts:
    def start(partition: str) -> Counts:
        kind, _, item_id = partition.partition("#")
        runtime.get(WorkerInvoker).start(WORKER_FOR[kind], item_id)
        return Counts({metric: 1})

    return process_in_threads(partitions, start, STARTS_AT_ONCE)
