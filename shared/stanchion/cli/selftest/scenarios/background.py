"""The schedules, the stream and the metrics, as CloudWatch reports them."""

from datetime import datetime, timedelta
from functools import partial

from stanchion.cli.selftest.errors import Failure
from stanchion.cli.selftest.run import Run
from stanchion.reference.catalog import JOBS
from stanchion.runtime.jobs import FAILURES, SWEEPS_FINISHED


def start_idle_workers(run: Run) -> None:
    """Each starts, looks for an item that does not exist, and so sends nothing."""
    for worker in ("send_text", "pay_refund", "send_callback"):
        run.invoke(worker, {"id": "selftest"})


def run_on_schedule(run: Run) -> None:
    """The selftest invokes no sweep, so every run of one is its schedule's."""
    jobs = [job.__name__ for job in JOBS if job.__name__ in run.resources.functions]
    since = _next_minute(run)
    for job in jobs:
        invocations = partial(run.resources.function_metric, job, "Invocations", since)
        run.wait_for(job, "run", invocations, advice="Check its rule in EventBridge.")
    for job in jobs:
        if run.resources.function_metric(job, "Errors", since):
            raise Failure(job, "failed when its schedule ran it.")


def relay_the_stream(run: Run) -> None:
    """The outbox's sweep would do the stream's work too, but counts it under another name."""
    relayed = partial(run.resources.stack_metric, "OutboxRelayed", _first_minute(run))
    run.wait_for("relay_outbox", "report a record from the table's stream", relayed)


def publish_metrics(run: Run) -> None:
    count = partial(run.resources.stack_metric, since=_next_minute(run))
    run.wait_for(None, f"show the metric {SWEEPS_FINISHED}", lambda: count(SWEEPS_FINISHED))
    if failures := count(FAILURES):
        raise Failure(None, f"The metric {FAILURES} is {failures:.0f}: background work is failing.")


def _first_minute(run: Run) -> datetime:
    return run.started_at.replace(second=0, microsecond=0)


def _next_minute(run: Run) -> datetime:
    """Metrics are by the minute, and the first may hold an error that has just been mended."""
    return _first_minute(run) + timedelta(minutes=1)
