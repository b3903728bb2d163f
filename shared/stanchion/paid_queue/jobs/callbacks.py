"""The worker that makes one attempt at a callback."""

from contextlib import suppress

from stanchion.delivery.services.egress import Egress, Unreachable
from stanchion.delivery.services.signatures import signed_headers
from stanchion.paid_queue.payloads import CallbackEvent
from stanchion.paid_queue.rules.callback import Callback
from stanchion.paid_queue.rules.ticket import CallbackTarget
from stanchion.paid_queue.store import QueueStore
from stanchion.runtime.jobs import Counts
from stanchion.runtime.locator import Runtime
from stanchion.store.retries import Conflict


def send_callback(runtime: Runtime, callback_id: str) -> Counts:
    store, now = runtime.get(QueueStore), runtime.clock()
    callback = store.callbacks.get(id=callback_id)
    if callback is None or not callback.is_due(now):
        return Counts()
    ticket = store.tickets.get(id=callback.ticket_id)
    try:
        if ticket is None or ticket.callback is None:
            store.callbacks.save(callback.finished())
            return Counts()
        callback = store.callbacks.save(callback.attempted(now))
        if not _post(runtime.get(Egress), ticket.callback, callback):
            return Counts({"CallbacksPending" if callback.due_at else "CallbacksFailed": 1})
        store.callbacks.save(callback.finished())
    except Conflict:
        return Counts()  # Another worker has this attempt.
    return Counts(CallbacksDelivered=1)


def _post(egress: Egress, target: CallbackTarget, callback: Callback) -> bool:
    body = CallbackEvent.model_validate(callback).model_dump_json().encode()
    with suppress(Unreachable):
        status = egress.post(target.url, body, signed_headers(target.secret, callback.id, body))
        return 200 <= status < 300
    return False
