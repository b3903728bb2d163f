"""How much the relay and the sweeps get through in a minute.

Each job is run through botocore, with no network. Its CPU, calls and threads are measured, and its
time is modelled from them: threads share the waiting, but not the function's one core.
"""

import re
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

from botocore.awsrequest import AWSResponse

from benchmarks.crowd.bill import TEMPLATE, megabytes
from benchmarks.crowd.buyers import Shop
from benchmarks.crowd.dynamo import ASSUMED_LATENCY
from benchmarks.crowd.handlers import BATCH_READ_SECONDS
from benchmarks.crowd.meter import Meter, total
from benchmarks.crowd.stub_transport import StubTransport
from stanchion.delivery.jobs.relay import relay_outbox, sweep_outbox
from stanchion.runtime.jobs import Counts
from stanchion.runtime.locator import Runtime
from stanchion.runtime.settings import Settings
from stanchion.runtime.workers import WorkerInvoker
from stanchion.store.index_migration import MigrationProgress
from stanchion.ticketing.jobs import sweep_tickets
from stanchion.ticketing.store import TicketingStore

BUYERS = 320
MEGABYTES_A_CORE = 1769
# Assumed, as only a deployment can measure them.
INVOKE_SECONDS, SLOWER_CORE = 0.030, 2
SECONDS_A_WRITE = 0.001
"""What each write adds to a transaction."""


@dataclass(frozen=True)
class JobCost:
    cpu: float
    seconds: float
    write_units: float
    """The table's and the index's."""

    def over(self, count: float) -> "JobCost":
        return JobCost(self.cpu / count, self.seconds / count, self.write_units / count)


def relay() -> JobCost:
    """For each buyer, if the table's stream has only one shard and its batches are full."""
    shop = Shop()
    shop.sell(BUYERS, seconds=10)
    function, size = _Function(shop, "relay_outbox"), _stream_setting("BatchSize")
    costs = []
    for start in range(0, len(shop.records), size):
        batch = {"Records": shop.records[start : start + size]}
        costs.append(function.run(partial(relay_outbox, event=batch))[1])
    assert function.started == shop.workers_started
    seconds = sum(INVOKE_SECONDS + cost.seconds for cost in costs)
    at_once = _stream_setting("ParallelizationFactor")
    return JobCost(sum(cost.cpu for cost in costs), seconds / at_once, 0).over(BUYERS)


def outbox_sweep() -> JobCost:
    """For each worker that it starts, in the quickest of three runs. No worker is run."""
    shop = Shop()
    for _ in range(BUYERS):
        shop.order(shop.hold(shop.admit()))
    function = _Function(shop, "sweep_outbox")
    costs = [function.run(sweep_outbox)[1] for _ in range(3)]
    assert function.started == 3 * BUYERS
    return min(costs, key=lambda cost: cost.seconds).over(BUYERS)


def lapse(*, ordered: bool) -> JobCost:
    """For each hold, or each unpaid order."""
    shop = Shop()
    for _ in range(BUYERS):
        hold_id = shop.hold(shop.admit())
        if ordered:
            shop.order(hold_id)
    migrated = MigrationProgress(first_scan_ended_at=shop.simulation.clock(), is_finished=True)
    shop.simulation.instance().get(TicketingStore).order_migrations.save(migrated)
    shop.simulation.dynamo.now += 3600
    counts, cost = _Function(shop, "sweep_tickets").run(sweep_tickets)
    assert counts == {"OrdersLapsed" if ordered else "HoldsLapsed": BUYERS}
    return cost.over(BUYERS)


class _Function:
    """A warm instance, with the memory that the template gives it."""

    def __init__(self, shop: Shop, handler: str) -> None:
        self.started = 0
        self._dynamo = shop.simulation.dynamo
        self._share_of_a_core = min(1, megabytes(handler) / MEGABYTES_A_CORE)
        self._waiting, self._threads = 0.0, 1
        self._lock = threading.Lock()
        self._transport = StubTransport(self._answer)
        self._runtime = runtime = Runtime(Settings(), shop.simulation.clock)
        events: Any = runtime.aws.events  # Its stub allows a hook no answer.
        events.register("before-send.dynamodb", self._transport)
        events.register("before-send.lambda", self._accept)
        runtime.get(TicketingStore)
        runtime.get(WorkerInvoker)

    def run(self, job: Callable[[Runtime], Counts]) -> tuple[Counts, JobCost]:
        self._waiting, self._threads = 0.0, 1
        self._dynamo.meter = meter = Meter()
        start = self._transport.cpu()
        with patch("stanchion.runtime.jobs.ThreadPoolExecutor", self._pool):
            counts = job(self._runtime)
        cpu = self._transport.cpu() - start
        computing = cpu * SLOWER_CORE / self._share_of_a_core
        seconds = max(computing, (computing + self._waiting) / self._threads)
        return counts, JobCost(cpu, seconds, total(meter.writes))

    def _pool(self, threads: int) -> ThreadPoolExecutor:
        self._threads = threads
        return ThreadPoolExecutor(threads)

    def _answer(self, operation: str, request: dict[str, Any]) -> object:
        with self._lock:
            self._waiting += _latency(operation, request)
            return getattr(self._dynamo, operation)(**request)

    def _accept(self, request: Any, **_: object) -> AWSResponse:
        with self._lock:
            self._waiting += INVOKE_SECONDS
            self.started += 1
        headers: Any = {}
        return AWSResponse(request.url, 202, headers, SimpleNamespace(stream=lambda: [b""]))


def _latency(operation: str, request: dict[str, Any]) -> float:
    if operation == "transact_write_items":
        return ASSUMED_LATENCY.transaction + SECONDS_A_WRITE * len(request["TransactItems"])
    return BATCH_READ_SECONDS if operation == "batch_get_item" else ASSUMED_LATENCY.call


def _stream_setting(name: str) -> int:
    (value,) = re.findall(rf"{name}: (\d+)", TEMPLATE)
    return int(value)
