"""The refund worker, which alone can read the refund keys."""

from dataclasses import replace

from stanchion.paid_queue.rules.refund import Refund
from stanchion.paid_queue.services.callback_outbox import CallbackOutbox
from stanchion.paid_queue.store import QueueStore
from stanchion.payments.chains import ChainReader
from stanchion.payments.errors import (
    AccountRefused,
    CannotRefund,
    FacilitatorUnavailable,
    PaymentsNotConfigured,
)
from stanchion.payments.rules import ChainStatus
from stanchion.payments.wallets import RefundWallets
from stanchion.runtime.jobs import Counts
from stanchion.runtime.locator import Runtime
from stanchion.store.retries import Conflict


def pay_refund(runtime: Runtime, refund_id: str) -> Counts:
    refunds, now = runtime.get(QueueStore).refunds, runtime.clock()
    refund = refunds.get(id=refund_id)
    if refund is None or not refund.is_due(now):
        return Counts()
    try:
        refund = _attempt(runtime, refunds.save(refund.leased(now)))
        refunds.save(refund, *runtime.get(CallbackOutbox).refund_writes(refund))
    except Conflict:
        return Counts()  # Another worker holds the lease.
    return Counts({f"Refunds{refund.status.title()}": 1})


def _attempt(runtime: Runtime, refund: Refund) -> Refund:
    """Never signs a transfer that could land in addition to an earlier one."""
    wallets, chains, problem = runtime.get(RefundWallets), runtime.get(ChainReader), None
    if refund.transfer:
        lookup = chains.look_up(refund.transfer.payment, refund.pending_transaction, refund.search)
        if lookup.status is ChainStatus.LANDED:
            return refund.paid(lookup.transaction)
        if lookup.progress.is_further_than(refund.search):
            return refund.still_searching(lookup.progress, runtime.clock())
        refund, problem = replace(refund, search=lookup.progress), lookup.problem
        if lookup.status is ChainStatus.NEVER:
            refund = refund.without_transfer()
    if refund.is_out_of_attempts:
        return refund.left_to_operator(problem or refund.note)
    try:
        transfer = wallets.sign(refund.payment, refund.transfer)
    except (CannotRefund, PaymentsNotConfigured) as error:
        return refund.left_to_operator(error.message)
    except AccountRefused as refusal:
        return refund.postponed(str(refusal), runtime.clock())
    except FacilitatorUnavailable as error:
        return refund.rescheduled(error.message, runtime.clock())
    refund = runtime.get(QueueStore).refunds.save(replace(refund, transfer=transfer))
    return refund.after_settlement(wallets.send(transfer), runtime.clock())
