"""The counter, a challenge to pay, and a paid join with its refund."""

from datetime import datetime
from zoneinfo import ZoneInfo

from stanchion.cli.selftest.answers import Answer
from stanchion.cli.selftest.errors import Failure
from stanchion.cli.selftest.payer import Payer
from stanchion.cli.selftest.run import Run
from stanchion.paid_queue.rules.dollars import in_dollars
from stanchion.paid_queue.rules.refund import Payout

PRICE = 10_000
GUEST = {"name": "Selftest"}


def work_the_counter(run: Run) -> None:
    queue, key = run.objects.queue(join_price="$0", grace_minutes=0)
    operator = run.caller(key)
    run.call("get_info").expect_text("rails")
    listed = run.call("list_queues")
    if any(each["id"] == queue for each in listed["queues"]):
        raise listed.failure("lists a throwaway queue. Deploy this release first.")
    operator("close_queue", queue).expect("open", False)
    operator("open_queue", queue).expect("open", True)

    served = run.call("join_queue", json=GUEST | {"queue": queue})
    absent, removed, cancelled, leaving = (
        operator("add_ticket", queue, json=GUEST) for _ in range(4)
    )
    run.call("get_board", queue).expect_text(queue)
    operator("list_tickets", queue).expect("tickets.0.ticketId", served["ticketId"])
    run.call("get_position", leaving["token"]).expect("status", "waiting")
    run.call("claim_refund", served["token"], status=409).expect("error", "REFUND_NOT_DUE")

    operator("serve_ticket", served["ticketId"]).expect("status", "served")
    operator("call_next", queue).expect("called.ticketId", absent["ticketId"])
    operator("write_off_ticket", absent["ticketId"]).expect("status", "no-show")
    operator("remove_ticket", removed["ticketId"]).expect("status", "left")
    run.call("leave_queue", leaving["token"]).expect("status", "left")
    chosen = cancelled["ticketId"]
    operator("get_ticket", chosen).expect("positionUrl", cancelled["positionUrl"])
    operator("call_next", queue, json={"ticketId": chosen}).expect("called.ticketId", chosen)
    operator("put_back_ticket", chosen).expect("status", "waiting")
    operator("cancel_ticket", chosen).expect("status", "left")

    zone = ZoneInfo(listed["venue.timezone"])
    day = {"day": datetime.fromisoformat(served["joinedAt"]).astimezone(zone).date()}
    operator("get_queue_report", queue, params=day).expect("served", 1)
    operator("get_queue_report_csv", queue, params=day).expect_text(served["ticketId"])

    operator("list_refunds", params={"limit": 1}).expect_text("nextCursor")
    operator("retry_refund", queue, status=404).expect("error", "REFUND_NOT_FOUND")


def ask_for_payment(run: Run) -> None:
    settings = run.deployment.runtime.settings
    run.call("get_manifest").expect_text("x402Version")
    if settings.pay_to_address or settings.solana_pay_to_address:
        queue, _ = run.objects.queue(join_price=in_dollars(PRICE))
        _challenge(run, queue).expect_text("accepts")
    else:
        run.progress.skipped("A challenge to pay: the stack has no address to be paid at.")


def pay_and_be_refunded(payer: Payer, run: Run) -> None:
    queue, key = run.objects.queue(join_price=in_dollars(PRICE))
    operator = run.caller(key)
    payment = payer.pay(_challenge(run, queue), PRICE)
    ticket = run.call("join_queue", json=GUEST | {"queue": queue}, headers=payment)
    run.progress.note(f"Paid {in_dollars(PRICE)} on {payer.network.name}.")
    operator("serve_ticket", ticket["ticketId"]).expect("refunded", True)

    def transaction() -> str | None:
        payout = run.call("get_position", ticket["token"])["refund.payout"]
        if payout["status"] == Payout.PAID:
            return payout["transaction"] or "a transaction that the facilitator did not name"
        for debt in operator("list_refunds")["refunds"]:
            # The worker would go on trying an empty wallet for two hours.
            is_stuck = debt["status"] != Payout.PENDING or "insufficient" in (debt["note"] or "")
            if is_stuck and debt["ticketId"] == ticket["ticketId"]:
                raise Failure("pay_refund", f"left the refund {debt['status']}: {debt['note']}")
        return None

    advice = "`stanchion refunds list` says why."
    refund = run.wait_for("pay_refund", "pay the refund", transaction, advice=advice, always=True)
    run.progress.note(f"Refunded in {refund}.")
    run.call("claim_refund", ticket["token"]).expect("alreadyIssued", True)


def _challenge(run: Run, queue: str) -> Answer:
    return run.call("join_queue", json=GUEST | {"queue": queue}, status=402)
