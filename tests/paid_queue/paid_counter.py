"""A counter that takes payments, and an audit of its records against the chains' own ledger."""

from collections import Counter as Sums

from stanchion.config.loader import parse_config
from stanchion.config.planner import plan
from stanchion.paid_queue.rules.dollars import from_dollars
from stanchion.paid_queue.services.refunds import RefundService
from stanchion.paid_queue.store import QueueStore
from tests.support.chains import PAY_TO, REFUND_WALLETS, account_of
from tests.support.counter import Counter
from tests.support.stack import ok

PRICE = 10_000
PENDING = (503, "SETTLEMENT_PENDING")


class PaidCounter(Counter):
    def __init__(self, stack, fake, *, rpc=True, wallet=True, **config):
        settings = fake.settings | (fake.refund_settings(stack) if wallet else {})
        if not rpc:
            settings |= {"evm_rpc_url": None, "solana_rpc_url": None}
        stack.restart(**settings)
        super().__init__(stack, **config)
        self.fake = fake

    @property
    def refunds(self):
        return self.stack.runtime.get(RefundService)

    def sign_payment(self, rail="evm", amount=PRICE):
        return self.fake.payer(rail).pay(amount)

    def buy(self, rail="evm", **body):
        return ok(self.try_join(self.sign_payment(rail).headers(), **body))

    def position(self, ticket):
        return ok(self.stack.http.get(f"/position/{ticket['token']}"))

    def try_close(self, how, ticket):
        """`how` is claim, leave, serve, remove, cancel, put-back or no-show."""
        if how in ("claim", "leave"):
            return self.stack.http.post(f"/{how}/{ticket['token']}")
        return self.operator.post(f"/{how}/{ticket['ticketId']}")

    def try_call_next(self, **request):
        return self.operator.post("/call-next/desk", **request)

    def try_call(self, ticket, headers=None, **body):
        return self.try_call_next(json={"ticketId": ticket["ticketId"], **body}, headers=headers)

    def try_add(self, headers=None, **body):
        body = {"name": "Walk-in"} | body
        return self.operator.post("/queues/desk/tickets", json=body, headers=headers)

    def set_price(self, price):
        self.configure(f'[hold_policy]\njoin_price = "{price}"')

    def configure(self, text):
        plan(self.stack.runtime, parse_config(text, "the test's configuration")).store()

    def debts(self):
        return ok(self.operator.get("/refunds"))["refunds"]

    def tickets(self):
        keys = [item["pk"]["S"].partition("#") for item in self.stack.items()]
        ids = [{"id": id} for kind, _, id in keys if kind == "ticket"]
        return self.stack.runtime.get(QueueStore).tickets.get_many(ids)

    def received(self):
        """What the venue received, by the payer's account."""
        sums = Sums()
        for transfer in self.fake.ledger.transfers:
            if transfer.destination == account_of(PAY_TO[transfer.rail]):
                sums[transfer.source] += transfer.amount
        return sums

    def sent_back(self):
        sums = Sums()
        for transfer in self.fake.ledger.transfers:
            if transfer.payer == REFUND_WALLETS[transfer.rail]:
                sums[transfer.destination] += transfer.amount
        return sums

    def wait(self, **time):
        """Lands slow settlements, expires every signed payment, and runs the sweeps."""
        self.fake.catch_up()
        self.fake.expire()
        self.stack.advance(**time)
        self.stack.sweep()

    def decide_from_ledger(self):
        """Decides each undecided payment, as an operator would with a block explorer."""
        for debt in self.debts():
            if debt["status"] == "undecided":
                self.refunds.decide(
                    debt["id"], landed=account_of(debt["wallet"]) in self.received()
                )
        self.stack.deliver()

    def audit(self):
        """For each payer, who pays once: what came in is held, forfeited, refunded or owed."""
        kept, owed, refunded = Sums(), Sums(), self.sent_back()
        for ticket in self.tickets():
            is_forfeited = ticket.status == "no-show" and not ticket.no_show_refunded
            if ticket.payment and (ticket.status in ("waiting", "called") or is_forfeited):
                kept[account_of(ticket.payment.payer)] += ticket.amount
        for debt in self.debts():
            account = account_of(debt["wallet"])
            assert debt["status"] != "undecided"
            if not (debt["mayHaveBeenSent"] and account in refunded):
                owed[account] += from_dollars(debt["amount"])
        assert self.received() == kept + refunded + owed
        return {"kept": kept.total(), "refunded": refunded.total(), "owed": owed.total()}
