from functools import cache

from stanchion.delivery.services.egress import Egress
from stanchion.paid_queue.store import QueueStore
from tests.deployment.sample_setup.delivery import AcceptingEgress
from tests.support.counter import Counter
from tests.support.facilitator import Facilitator, drops_reply
from tests.support.stack import ok


@cache
def shared_facilitator():
    """One facilitator serves every sample, each of which has a payer of its own."""
    return Facilitator().__enter__()


def _counter(stack, *, refund_wallets=True):
    stack.provide(Egress, AcceptingEgress(stack.runtime))
    wallets = shared_facilitator().refund_settings(stack) if refund_wallets else {}
    stack.restart(**shared_facilitator().settings, **wallets)
    return Counter(stack)


def _join_with_payment(counter):
    payment = shared_facilitator().payer().pay().headers()
    return counter.try_join(payment, callbackUrl="https://agent.example.com/turn")


def set_up(stack, *, refund_wallets=True):
    """One guest has paid and is waiting, and another has signed a payment."""
    ticket = ok(_join_with_payment(_counter(stack, refund_wallets=refund_wallets)))
    return {
        "API_KEY": stack.key(),
        "TICKET_ID": ticket["ticketId"],
        "TICKET_TOKEN": ticket["token"],
        "SIGNED_PAYMENT": shared_facilitator().payer().pay().header(),
    }


def _with_served_ticket(stack, *, refund_wallets=True):
    values = set_up(stack, refund_wallets=refund_wallets)
    operator = stack.client(values["API_KEY"])
    ok(operator.post(f"/serve/{values['TICKET_ID']}"))
    (refund,) = ok(operator.get("/refunds"))["refunds"]
    return values | {"REFUND_ID": refund["id"]}


list_refunds = pay_refund = _with_served_ticket


def retry_refund(stack):
    return _with_served_ticket(stack, refund_wallets=False)


def claim_refund(stack):
    values = set_up(stack)
    stack.advance(minutes=31)
    return values


def _with_called_ticket(stack):
    values = set_up(stack)
    ok(stack.client(values["API_KEY"]).post("/call-next/desk"))
    callbacks = stack.runtime.get(QueueStore).callbacks
    return values | {"CALLBACK_ID": next(callbacks.due_ids(stack.now))}


put_back_ticket = send_callback = _with_called_ticket


def write_off_ticket(stack):
    values = _with_called_ticket(stack)
    stack.advance(minutes=6)
    return values


def sweep_queues(stack):
    set_up(stack)
    stack.advance(days=1)
    return {}


def reconcile_payments(stack):
    shared_facilitator().script("settle", drops_reply)
    ok(_join_with_payment(_counter(stack)), 503)
    stack.advance(minutes=3)
    return {}
