"""Adding callbacks to the outbox. Commit each write with the change that it reports."""

from stanchion.core.records import new_id
from stanchion.paid_queue.payloads import CallbackRefund, CallbackTicket
from stanchion.paid_queue.rules.callback import Callback, CallbackType
from stanchion.paid_queue.rules.refund import Refund
from stanchion.paid_queue.rules.ticket import Status, Ticket
from stanchion.paid_queue.store import QueueStore
from stanchion.runtime.locator import Runtime
from stanchion.store.database import Write

_TYPE_WHILE_OPEN = {Status.CALLED: CallbackType.CALLED, Status.WAITING: CallbackType.PUT_BACK}


class CallbackOutbox:
    def __init__(self, runtime: Runtime) -> None:
        self._clock = runtime.clock
        self._callbacks = runtime.get(QueueStore).callbacks

    def ticket_writes(self, changed: Ticket) -> list[Write]:
        if changed.callback is None:
            return []
        type = _TYPE_WHILE_OPEN.get(changed.status, CallbackType.CLOSED)
        return [self._write(type, CallbackTicket.of(changed))]

    def refund_writes(self, changed: Refund) -> list[Write]:
        if not (changed.has_callback and changed.is_paid):
            return []
        return [self._write(CallbackType.REFUND_PAID, CallbackRefund.of(changed))]

    def _write(self, type: CallbackType, data: CallbackTicket | CallbackRefund) -> Write:
        now = self._clock()
        callback = Callback(
            id=new_id("cbk"),
            type=type,
            ticket_id=data.ticket_id,
            created_at=now,
            data=data.model_dump(mode="json"),
            due_at=now,
        )
        return self._callbacks.put(callback)
